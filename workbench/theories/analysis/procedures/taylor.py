"""Taylor's theorem, in ball arithmetic."""

import contextlib
import functools
import math
import operator
from collections.abc import Callable, Mapping

from flint import arb, arb_series

from workbench.checker.arithmetic.balls import enclose
from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.pieces import resolved
from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.errors import Undecided
from workbench.checker.operators import record
from workbench.checker.statements import form
from workbench.checker.terms import ONE, ZERO, App, Term, Var

from .regions import Box, Interval, applied, as_ball, hull, outcome, signs_between

_ANALYTIC = ("exp", "log", "sqrt", "sin", "cos", "asin", "atan", "erf", "erfc")
_TAYLOR_ORDER = 5


def taylor(term: Term, values: Mapping[str, arb], name: str, count: int) -> list[arb]:
    """The first Taylor coefficients in one variable, at every point of the balls."""

    @functools.cache
    def series(part: Term) -> arb_series:
        if name not in part.free:
            return arb_series([enclose(part, values)], prec=count)
        found = _series(part, series) if part != Var(name) else arb_series([values[name], 1], prec=count)
        if found.prec < count or not all(map(arb.is_finite, found.coeffs())):
            raise Undecided("the term may not be smooth here")
        return found

    try:
        found = series(term)
    except (ValueError, ZeroDivisionError):
        raise Undecided("the term may have no value here") from None
    return [found[degree] for degree in range(count)]


def _series(term: Term, series: Callable[[Term], arb_series]) -> arb_series:
    match term:
        case App("+", args):
            return functools.reduce(operator.add, map(series, args))
        case App("*", args):
            return functools.reduce(operator.mul, map(series, args))
        case App("neg", (inner,)):
            return -series(inner)
        case App("/", (top, bottom)):
            return series(top) * series(bottom).inv()
        case App("^", (base, exponent)) if (count := whole(exponent)) is not None and abs(count) <= 32:
            return math.prod(
                [series(base) if count > 0 else series(base).inv()] * abs(count), start=series(ONE)
            )
        case App("^", (base, exponent)):
            return (series(base).log() * series(exponent)).exp()
        case App(op, (inner,)) if op in _ANALYTIC:
            return getattr(series(inner), op)()
        case App(op, (inner,)) if record(op).definition:
            return series(form(record(op).definition, u=inner))
    raise Undecided(f"{str(term)[:80]} is not smooth")


class TaylorBox(Box):
    def _around_centre(self, term: Term) -> Interval:
        """By Taylor's theorem in one variable, and by the mean value theorem in several."""
        balls = {name: as_ball(self.sides[name]) for name in sorted(term.free)}
        centre = {name: ball.mid() for name, ball in balls.items()}
        order = _TAYLOR_ORDER if len(balls) == 1 else 1
        parts = [hull(enclose(term, centre))]
        for name, ball in balls.items():
            near = taylor(term, centre, name, order)[1:] if order > 1 else []
            for degree, coefficient in enumerate((*near, taylor(term, balls, name, order + 1)[order]), 1):
                reach = ball.rad() ** degree
                parts.append(hull(coefficient * reach, -coefficient * reach if degree % 2 else arb(0)))
        return applied("+", parts)

    def close_bounds(self, term: Term) -> Interval:
        """Closer than `bounds` on a small box, and slower."""
        low, high = self.bounds(term)
        smooth = resolved(term, lambda condition: self.verdict(condition) is True)
        with contextlib.suppress(Undecided):
            if smooth != term and normal(smooth) == ZERO:
                return arb(0), arb(0)
        with contextlib.suppress(Undecided):
            below, above = self._around_centre(smooth)
            return max(low, below), min(high, above)
        return low, high

    def compared(self, op: str, difference: Term) -> bool | None:
        found = outcome(op, self.signs(difference))
        return outcome(op, signs_between(*self.close_bounds(difference))) if found is None else found
