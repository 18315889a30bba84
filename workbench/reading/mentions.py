"""Where a typed text has vectors and indices, as far as its spelling shows."""

from ..checker.operators import COMPARISONS
from ..checker.sorts import sort_of
from ..checker.terms import REALS, App, Call, Scope, Term, Var, app, is_op, subterms
from .named import OF_VECTORS


def names_of(term: Term) -> set[str]:
    """Every variable, bound or free."""
    return set(term.free).union(*(node.names for node in subterms(term) if isinstance(node, Scope)))


def taken_for_vectors(term: Term) -> list[Term]:
    """The names that a node takes for vectors."""
    if is_op(term, "index") or (is_op(term, "min", "max") and len(term.children) == 1):
        return [whole for whole in term.children[:1] if isinstance(whole, Var)]
    if not is_op(term, *OF_VECTORS):
        return []
    return [node for part in term.children for node in _outside_lists(part) if isinstance(node, Var)]


def _outside_lists(term: Term) -> list[Term]:
    return (
        [term]
        if not is_op(term, "+", "neg", "*", "/")
        else [n for c in term.children for n in _outside_lists(c)]
    )


def spaces(term: Term) -> list[Term]:
    return [domain for _, domain in term.variables if is_op(domain, "^")] if isinstance(term, Scope) else []


def with_indices(term: Term, names: frozenset[str]) -> Term:
    """`a_i` as `a[i]` for these i, so that a number can be put for i."""
    if isinstance(term, Var):
        stem, _, subscript = term.name.rpartition("_")
        if subscript in names and stem.isidentifier():
            whole = with_indices(Var(stem, place=term.place), names)
            return app("index", whole, Var(subscript), place=term.place)
    if isinstance(term, Scope):
        names = names.difference(name.rpartition("_")[2] for name in term.names if "_" in name)
    return term.map(lambda child: with_indices(child, names))


def has_coordinates(term: Term) -> bool:
    subscripts, bound = set(), set()
    for node in subterms(term):
        if isinstance(node, App):
            is_arithmetic = node.op in ("+", "*", "min", "max", *COMPARISONS)
            if node.op in ("index", "entry", *OF_VECTORS) or (node.op == "in" and is_op(node.args[1], "^")):
                return True
            if taken_for_vectors(node):
                return True
            if is_arithmetic and any(sort_of(part) in ("list", "tuple") for part in node.args):
                return True
        elif isinstance(node, Scope):
            if node.kind in ("prod", "all", "any") or spaces(node):
                return True
            bound |= {name for name, domain in node.variables if domain != REALS or node.kind == "->"}
        elif isinstance(node, Var) and "_" in node.name:
            subscripts.add(node.name.rpartition("_")[2])
        elif isinstance(node, Call):
            if node.name == "on_vectors":
                return True
            bound |= {"y"} if node.option("classes") else set()
    return not bound.isdisjoint(subscripts)
