"""Whether a term is a number, a statement or a class, and the errors of mixing them up."""

from collections.abc import Mapping

from .errors import InputError
from .signatures import SIGNATURES, Sort
from .terms import (
    COMPARISONS,
    CONNECTIVES,
    NUMBER_SETS,
    QUANTIFIERS,
    App,
    Binder,
    Call,
    Family,
    Term,
    Text,
    Var,
    is_op,
    subterms,
)

Domains = Mapping[str, Term]  # the bound variables in scope

_WORDS = {"truth": "a statement", "text": "quoted text", "domain": "a range", "tuple": "a point"}


def sort_of(term: Term, bound: Domains | None = None) -> Sort:
    match term:
        case Text():
            return "text"
        case Family():
            return "class"
        case Var(name) if bound and name in bound and is_op(bound[name], "classes"):
            return "class"
        case Call(name):
            return SIGNATURES[name].result
        case Binder(kind) if kind in QUANTIFIERS:
            return "truth"
        case Binder("->"):
            return "function"
        case Binder("list") | App("list"):
            return "list"
        case App("tuple"):
            return "tuple"
        case App("set"):
            return "set"
        case App("if", (_, chosen, _)):
            return sort_of(chosen, bound)
        case App(op) if op in (*COMPARISONS, *CONNECTIVES, "in", "true", "false", "undefined"):
            return "truth"
        case App(op) if op in (*NUMBER_SETS, "range", "GF", "classes", "labels"):
            return "domain"
    return "number"


def expect(term: Term, sort: Sort, bound: Domains, fix: str = "") -> Term:
    if (found := sort_of(term, bound)) != sort:
        is_, needed = (_WORDS.get(name, f"a {name}") for name in (found, sort))
        if not fix and (found, sort) == ("number", "truth"):
            fix = "Compare it with something, as in `... >= 0`."
        elif not fix and (found, sort) == ("truth", "number"):
            fix = "For its indicator, write (1 if ... else 0)."
        raise InputError(f"{str(term)[:80]} is {is_}, where {needed} is needed", term.place, fix)
    return term


def is_query(term: Term) -> bool:
    """Whether the term's value takes a proof, and not just arithmetic."""
    if isinstance(term, Binder):
        return term.kind == "least"
    return isinstance(term, Call) and SIGNATURES[term.name].result != "class"


def has_query(term: Term) -> bool:
    return any(map(is_query, subterms(term)))


def has_quantifier(term: Term) -> bool:
    return any(isinstance(node, Binder) and node.kind in QUANTIFIERS for node in subterms(term))
