"""Where a function of one variable is least, by branch and bound, and a proof of how low it goes."""

import contextlib
import heapq
import math
from fractions import Fraction

from flint import arb

from workbench import clock
from workbench.checker.arithmetic.balls import enclose, precision
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.terms import Num, Term
from workbench.theories.analysis.procedures.regions import TaylorBox, hull

from .lines import middle_of, position_of
from .witnesses import shrunk

_FAR = 2**50
_MOST_CELLS = 600


def least_point(term: Term, name: str, low: Term, high: Term, width: Fraction) -> Term:
    """A simple point of [low, high] at which the term seems to be within `width` of its infimum.

    The ends may be infinite. Only a proof of the lower bound makes this an enclosure.
    """

    def box(left: Term, right: Term) -> TaylorBox:
        return TaylorBox({name: hull(enclose(left), enclose(right))})

    def height(point: Term) -> arb:
        with contextlib.suppress(Rejected):
            return box(point, point).bounds(term)[1]
        return arb.pos_inf()

    def floor(left: Fraction, right: Fraction) -> arb:
        with contextlib.suppress(Rejected):
            cell = box(Num(left), Num(right))
            return rough if (rough := cell.bounds(term)[0]) >= least - slack else cell.close_bounds(term)[0]
        return arb.neg_inf()

    with precision(128):
        slack = enclose(Num(width / 2))
        first, last = (Fraction(max(-_FAR, min(_FAR, position_of(end)))) for end in (low, high))
        ends = [
            end if math.isfinite(position_of(end)) else Num(near)
            for end, near in ((low, first), (high, last))
        ]
        best = min(ends, key=height)
        least = height(best)
        cells = [(0, -math.inf, first, last)] if first < last else []
        for _ in range(_MOST_CELLS):
            if not cells:
                break
            clock.check()
            depth, _, left, right = heapq.heappop(cells)
            if (bound := floor(left, right)) >= least - slack:
                continue
            middle = middle_of(left, right)
            if (found := height(Num(middle))) < least:
                best, least = Num(middle), found
            # Depth counts first, since far-out cells can have the lowest bounds for ever.
            for half in ((left, middle), (middle, right)):
                heapq.heappush(cells, (depth + 1 + (abs(middle) > 64), float(bound), *half))
        if not least.is_finite():
            raise Undecided("the term has no value at any point tried")

        def will_do(values: dict[str, Term]) -> bool:
            return first <= position_of(values[name]) <= last and bool(height(values[name]) <= least + slack)

        return shrunk({name: best}, will_do)[name]
