"""A short `sum`, `min` or `max` over given integers is read as its terms, which every method can see."""

import itertools
import math

from ..checker.terms import App, Binder, Num, Term, app, substitute, subterms, term_of

_OPERATIONS = {"sum": "+", "min": "min", "max": "max"}
_MAX_TERMS = 64
_MAX_NODES = 5000  # loops inside loops multiply


def _integers(domain: Term) -> range:
    match domain:
        case App("range", (Num(low), Num(high))) if low.denominator == high.denominator == 1:
            return range(int(low), int(high) + 1) if high - low < _MAX_TERMS else range(0)
    return range(0)


def spelled_out(loop: Term) -> Term:
    """A loop that has been read. One without variables is left to arithmetic."""
    if not (isinstance(loop, Binder) and loop.kind in _OPERATIONS and loop.free and not loop.conditions):
        return loop
    ranges = [_integers(domain) for _, domain in loop.variables]
    count = math.prod(map(len, ranges))
    if not 0 < count <= _MAX_TERMS or count * sum(1 for _ in subterms(loop.body)) > _MAX_NODES:
        return loop
    chosen = (
        dict(zip(loop.names, map(term_of, values), strict=True)) for values in itertools.product(*ranges)
    )
    terms = (_with_inner_loops(substitute(loop.body, values)) for values in chosen)
    return app(_OPERATIONS[loop.kind], *terms, place=loop.place)


def _with_inner_loops(term: Term) -> Term:
    """An inner range that ended at the outer variable now has a number there."""
    return spelled_out(term.map(_with_inner_loops))
