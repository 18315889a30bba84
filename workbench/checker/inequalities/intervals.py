"""Bounds on a term over a box. Intervals keep their sign where wide balls would lose it."""

import functools
from collections.abc import Sequence

from flint import arb

from ..arithmetic.balls import enclose
from ..errors import Undecided
from ..operators import record
from ..terms import Term, Var, app

Interval = tuple[arb, arb]  # two exact numbers
_ZERO = arb(0)


def hull(*balls: arb) -> Interval:
    if not all(map(arb.is_finite, balls)):
        raise Undecided("the term may have no value here")
    return min(map(arb.lower, balls)), max(map(arb.upper, balls))


def as_ball(interval: Interval) -> arb:
    return interval[0].union(interval[1])


@functools.cache
def _function(op: str, count: int) -> Term:
    return app(op, *map(Var, "uv"[:count]))


def _at(op: str, *balls: arb) -> arb:
    return enclose(_function(op, len(balls)), dict(zip("uv", balls, strict=False)))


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
            return hull(*(_at(op, end) for end in (*first, *[_ZERO] * has_zero)))
        case "^":
            least, most = parts[1]
            if low > 0 or (least == most and least.is_integer()) or (low >= 0 and least > 0):
                return hull(*(_at(op, a, b) for a in (*first, *[_ZERO] * has_zero) for b in parts[1]))
        case "sin" | "cos" | "tan":
            if not _at("sin" if op == "cos" else "cos", as_ball(first)).contains(0):
                return hull(_at(op, low), _at(op, high))
            if op != "tan":
                below, above = hull(_at(op, as_ball(first)))
                return max(below, arb(-1)), min(above, arb(1))
        case _ if op == "neg" or record(op).monotone:
            return hull(_at(op, low), _at(op, high))
    raise Undecided(f"`{op}` has no bounds here")
