"""The error of writing a term of one sort where another is needed."""

from ..checker.sorts import Domains, sort_of
from ..checker.terms import Term
from ..checker.theory import Sort
from .errors import InputError

_WORDS = {
    "valued": "a class of functions",
    "truth": "a statement",
    "text": "quoted text",
    "domain": "a range",
    "tuple": "a point",
}


def expect(term: Term, sort: Sort, bound: Domains, fix: str = "") -> Term:
    if (found := sort_of(term, bound)) != sort:
        is_, needed = (_WORDS.get(name, f"a {name}") for name in (found, sort))
        if not fix and (found, sort) == ("number", "truth"):
            fix = "Compare it with something, as in `... >= 0`."
        elif not fix and (found, sort) == ("truth", "number"):
            fix = "For its indicator, write (1 if ... else 0)."
        raise InputError(f"{str(term)[:80]} is {is_}, where {needed} is needed", term.place, fix)
    return term
