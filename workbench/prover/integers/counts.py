"""Whether a statement is about counts, and which terms in it are unknowns."""

from collections.abc import Iterator

from workbench.checker.terms import App, Binder, Scope, Term, is_op, subterms
from workbench.checker.unknowns import is_unknown


def _is_sum(term: Term) -> bool:
    return isinstance(term, Binder) and term.kind == "sum"


def has_sum(term: Term) -> bool:
    return any(map(_is_sum, subterms(term)))


def is_counted(term: Term) -> bool:
    """Whether it holds a sum, a binomial or a factorial whose number of terms or factors varies."""
    return any(
        (_is_sum(node) and any(is_op(part, "range") and part.free for part in node.children))
        or (is_op(node, "sauer", "binomial", "factorial") and node.children[-1].free)
        for node in subterms(term)
    )


def is_discrete(statement: Term) -> bool:
    """Whether it holds a sum, a binomial or a factorial, or a power with a whole variable above."""
    scopes = (node for node in subterms(statement) if isinstance(node, Scope))
    counts = {name for scope in scopes for name, over in scope.variables if is_op(over, "N", "Z", "range")}
    return any(
        _is_sum(node)
        or is_op(node, "binomial", "sauer", "factorial")
        or (is_op(node, "^") and not counts.isdisjoint(node.children[1].free))
        for node in subterms(statement)
    )


def unknowns_in(term: Term) -> Iterator[Term]:
    """Those of a canonical term, outermost first. What a sum or a quantifier holds is not looked into."""
    if is_unknown(term):
        yield term
    if isinstance(term, App):
        for part in term.args:
            yield from unknowns_in(part)
