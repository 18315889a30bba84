"""What the rules of every subject take for granted of a claim and its data, checked once for them all."""

import functools
from collections.abc import Mapping
from typing import Any

from ..language.sorts import sort_of
from ..language.terms import COMPLEX, OO, App, Binder, Num, Term, is_op, subterms
from .arithmetic.complex_numbers import has_nonreal_root, is_complex
from .errors import require


def _is_finite_number(term: Term) -> bool:
    return sort_of(term) == "number" and OO not in subterms(term)


@functools.lru_cache(maxsize=1 << 14)
def _obstacle(term: Term) -> str:
    """Why algebra cannot take some part of the term for a number, though `defined` asks nothing of it."""
    match term:
        case App("root", (_, index)) if not isinstance(index, Num):
            return "the index of a root must be written as a number"
        case Binder(kind) if kind != "list":
            for _, domain in term.variables:
                if kind in ("sum", "min", "max") and is_op(domain, "R", "Z", "N", "C"):
                    return f"a {kind} over all of {domain} may have no value"
                if is_op(domain, "set") and not all(map(_is_finite_number, domain.children)):
                    return "a variable ranges over something that is not a finite number"
    return next(filter(None, map(_obstacle, term.children)), "")


def _holds_nonreal(data: Any) -> bool:
    if isinstance(data, Term):
        return has_nonreal_root(data)
    if isinstance(data, Mapping):
        return any(map(_holds_nonreal, data.values()))
    # The items of a list have one type, so a long list of integers or labels need not be read.
    if isinstance(data, list) and data and isinstance(data[0], int | str):
        return False
    return isinstance(data, list | tuple) and any(map(_holds_nonreal, data))


def admit(subject: str, claim: Term, data: Mapping[str, Any]) -> None:
    """`subject` is the module of the rule. Those of logic hold whatever the terms stand for."""
    require(not claim.free, "a claim must bind all its variables")
    if subject == "logic":
        return
    require(not _obstacle(claim), _obstacle(claim))
    if subject != "complex_field":
        require(not is_complex(claim), "this rule is about real numbers")
        # A class over C may stand in the claim, and then its points and parameters in the data.
        require(not _holds_nonreal(data) or COMPLEX in subterms(claim), "a hint is not a real number")
