"""Whether a statement holds throughout a region, from the signs that its terms can take there.

Over a box, intervals keep their sign where wide balls would lose it, and Taylor's theorem narrows them.
"""

import contextlib
import functools
import math
import operator
from collections.abc import Callable, Mapping, Sequence

from flint import arb, arb_series

from workbench.checker.arithmetic.balls import enclose, image
from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.pieces import resolved
from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.errors import TooLarge, Undecided
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.kleene import by_connective
from workbench.checker.operators import CONNECTIVES, HOLDS_AT, record
from workbench.checker.statements import form, longhand
from workbench.checker.terms import ONE, ZERO, App, Term, Var

Interval = tuple[arb, arb]  # two exact numbers
_ZERO = arb(0)


def hull(*balls: arb) -> Interval:
    if not all(map(arb.is_finite, balls)):
        raise Undecided("the term may have no value here")
    return min(map(arb.lower, balls)), max(map(arb.upper, balls))


def as_ball(interval: Interval) -> arb:
    return interval[0].union(interval[1])


def _product(left: Interval, right: Interval) -> Interval:
    return hull(*(a * b for a in left for b in right))


def applied(op: str, parts: Sequence[Interval]) -> Interval:
    """The image of intervals under an operation. It raises unless that is defined throughout."""
    low, high = first = parts[0]
    has_zero = low <= 0 <= high
    match op:
        case "+":
            return hull(*(sum(side, arb(0)) for side in zip(*parts, strict=True)))
        case "*":
            return functools.reduce(_product, parts)
        case "/" if not parts[1][0] <= 0 <= parts[1][1]:
            return hull(*(a / b for a in first for b in parts[1]))
        case "min" | "max":
            choose = min if op == "min" else max
            return choose(part[0] for part in parts), choose(part[1] for part in parts)
        case "abs" | "cosh":
            return hull(*(image(op, end) for end in (*first, *[_ZERO] * has_zero)))
        case "^":
            least, most = parts[1]
            if low > 0 or (least == most and least.is_integer()) or (low >= 0 and least > 0):
                return hull(*(image(op, a, b) for a in (*first, *[_ZERO] * has_zero) for b in parts[1]))
        case "sin" | "cos" | "tan":
            if not image("sin" if op == "cos" else "cos", as_ball(first)).contains(0):
                return hull(image(op, low), image(op, high))
            if op != "tan":
                below, above = hull(image(op, as_ball(first)))
                return max(below, arb(-1)), min(above, arb(1))
        case _ if op == "neg" or record(op).monotone:
            return hull(image(op, low), image(op, high))
    raise Undecided(f"`{op}` has no bounds here")


BITS = 256


def signs_between(low: arb, high: arb) -> frozenset[int]:
    possible = {-1: not low >= 0, 0: not (low > 0 or high < 0), 1: not high <= 0}
    return frozenset(sign for sign in possible if possible[sign])


def outcome(op: str, signs: frozenset[int]) -> bool | None:
    return True if signs.issubset(HOLDS_AT[op]) else False if signs.isdisjoint(HOLDS_AT[op]) else None


class Region:
    def signs(self, term: Term) -> frozenset[int]:
        """The signs that a term may take. It raises unless the term is defined throughout."""
        raise NotImplementedError

    def compared(self, op: str, difference: Term) -> bool | None:
        return outcome(op, self.signs(difference))

    def verdict(self, statement: Term) -> bool | None:
        """The truth value that a statement has throughout, or None. It raises unless that is defined."""
        if not statement.free:
            with contextlib.suppress(TooLarge):
                return holds(statement)
        match statement:
            case App("if", (condition, *branches)) if self.verdict(condition) is None:
                chosen, other = map(self.verdict, branches)
                return chosen if chosen == other else None
            case App(op) if op in (*CONNECTIVES, "if"):
                return by_connective(statement, self.verdict)
            case App(op, (left, right)) if op in HOLDS_AT:
                return self.compared(op, _difference(left, right))
        raise Undecided(f"{str(statement)[:80]} cannot be followed through a region")


@functools.lru_cache(maxsize=1 << 10)
def _difference(left: Term, right: Term) -> Term:
    return left if right == ZERO else left - right


class Box(Region):
    """A closed interval for each variable."""

    def __init__(self, sides: Mapping[str, Interval]) -> None:
        self.sides = sides
        self._known: dict[Term, Interval] = {Var(name): side for name, side in sides.items()}

    def bounds(self, term: Term) -> Interval:
        if term not in self._known:
            self._known[term] = self._bounds(term)
        return self._known[term]

    def _bounds(self, term: Term) -> Interval:
        match term:
            case _ if not term.free:
                return hull(enclose(_constant(term)))
            case App("if", (condition, chosen, other)):
                found = self.verdict(condition)
                reached = [
                    branch for branch, unless in ((chosen, False), (other, True)) if found is not unless
                ]
                return hull(*(end for branch in reached for end in self.bounds(branch)))
            case App("clip"):
                return self.bounds(longhand(term))
            case App(op, args):
                return applied(op, [self.bounds(arg) for arg in args])
        raise Undecided(f"{str(term)[:80]} has no bounds")

    def signs(self, term: Term) -> frozenset[int]:
        return signs_between(*self.bounds(term))


@functools.lru_cache(maxsize=1 << 12)
def _constant(term: Term) -> Term:
    """A closed term that balls can follow. They also reach powers that have too many digits to write out."""
    try:
        return literal(value(term))
    except TooLarge:
        return term.map(_constant)


_ANALYTIC = ("exp", "log", "sqrt", "sin", "cos", "asin", "atan", "erf", "erfc")
TAYLOR_ORDER = 5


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
        order = TAYLOR_ORDER if len(balls) == 1 else 1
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
