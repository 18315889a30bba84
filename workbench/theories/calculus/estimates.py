"""The numbers that an enclosure is built from: decimals, and models that are fitted to a function far out."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from flint import arb

from workbench.checker.errors import require
from workbench.checker.steps import Step
from workbench.checker.terms import Num, Term, app, term_of
from workbench.prover.curves.parameter_cells import Sample
from workbench.prover.instances import CLOSED

from .cases import number
from .plans import by, planned

WIDTH = 2e-8  # sought of each part
NOWHERE = Sample({}, {})
WAYS = (1, -1)
_DIGITS = 11
FASTEST = Fraction(8)
STRIDES = [Fraction(2) ** (i * i // 6) * (1 + Fraction(i % 5, 5)) for i in range(24)]
Bounds = Sequence[Step]  # from below, and from above


def approximate(term: Term, name: str = "", place: Fraction | int = 0) -> arb:
    return number(term, NOWHERE, **{name: number(term_of(place), NOWHERE)})


def rounded(ball: arb | float, way: int, digits: int = _DIGITS) -> Num:
    """A decimal below the number if `way` is 1, and else above it."""
    require(math.isfinite(size := float(ball)), "a number is out of range")
    unit = Fraction(10) ** (math.floor(math.log10(abs(size) or 1e-30)) - digits)
    return Num((round(Fraction(size) / unit) - way) * unit)


def bound_of(step: Step) -> Term:
    return step.claim.children[1]


def exactly(query: Term) -> Bounds:
    step = planned(CLOSED, query).proof()
    return [by("chain", app(op, *step.claim.children), step, links=[step.claim]) for op in (">=", "<=")]


class Envelope(NamedTuple):
    """The function lies between two multiples of a model, whose sum or integral has this size."""

    multiples: tuple[Num, Num]
    width: float

    @classmethod
    def of(cls, formula: Term, model: Term, name: str, places: Sequence[Fraction], size: arb) -> "Envelope":
        balls = (approximate(formula / model, name, place) for place in places)
        ratios = [float(ball) for ball in balls if ball.rad() < 1e-12]  # far out, digits may be lost
        require(ratios and all(map(math.isfinite, ratios)), "the model does not fit")
        low, high = min(ratios), max(ratios)
        margin = (high - low) / 4 + WIDTH / 100 / max(abs(float(size)), 1e-30)
        digits = min(14, 2 + max(0, round(math.log10(max(abs(low), abs(high), margin) / margin))))
        return cls(
            (rounded(low - margin, 1, digits), rounded(high + margin, -1, digits)),
            (high - low + 2 * margin) * abs(float(size)),
        )


def power_law(formula: Term, name: str, place: Callable[[int], Fraction]) -> Fraction:
    """The p for which the formula falls like u^-p at `place(u)`, or a little more slowly."""
    first, second = (
        max(abs(approximate(formula, name, place(2**bits + i))).upper() for i in range(8))
        for bits in (40, 80)
    )
    exponent = float((first / second).log() / arb(2**40).log()) if second > 1e-80 else math.inf
    if not exponent < FASTEST:
        return FASTEST
    simple = Fraction(exponent).limit_denominator(12)
    return simple if abs(simple - exponent) < 1e-6 else Fraction(math.floor(8 * exponent - 0.5), 8)
