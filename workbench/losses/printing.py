"""Formulas as a paper would print them."""

import functools

from ..analysis.simplifying import simplified
from ..checker.contexts import Context
from ..language.terms import OO, Num, Term, Var


@functools.lru_cache(maxsize=1 << 12)
def printed(term: Term, context: Context | None = None) -> Term:
    """A term that is equal to this one throughout the context."""
    if isinstance(term, Num | Var) or term in (OO, -OO):
        return term
    return simplified(term, context.conditions if context and term.free else ())
