"""Proved bounds on an integral that has no closed form."""

import functools
import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from flint import arb

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.calculus import derivative, smoothness
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import folded
from workbench.checker.terms import Call, Num, Term, Var, app, substitute
from workbench.prover.citing import Citation, Given, function
from workbench.prover.instances import CLOSED

from .cases import INFINITIES, holds, number
from .estimates import (
    FASTEST,
    NOWHERE,
    STRIDES,
    WAYS,
    WIDTH,
    Bounds,
    Envelope,
    approximate,
    bound_of,
    exactly,
    power_law,
    rounded,
)
from .pieces import Piece, smooth_pieces
from .plans import cited, opened, planned, shown, with_value

_MOST_PANELS, _MOST_GROUPS = 64, 80


class _Quadrature:
    """Simpson's rule on a smooth piece, with a comparison near each end that is infinite or singular."""

    def __init__(self, f: Term, name: str, piece: Piece) -> None:
        self.f, self.name, self.piece = f, name, piece
        self.slopes = [piece.formula]
        for _ in range(4):
            self.slopes.append(cancelled(derivative(self.slopes[-1], name)))

    def _is_regular(self, end: Term) -> bool:
        smooth = app("and", *(smoothness(each, self.name) for each in self.slopes[:4]))
        return end not in INFINITIES and holds(CLOSED, substitute(smooth, {self.name: end}))

    def _beside(self, side: int) -> tuple[list[Term], list[Bounds]]:
        """Knots from the middle toward an end, and bounds on the integral past the last."""
        end, x, middle = self.piece.end(side), Var(self.name), folded(self.piece.middle)
        if self._is_regular(end):
            return [end], []
        is_far = end in INFINITIES
        origin = folded(middle + side) if is_far else end
        distance, reach = (
            (origin - x if is_far == (side > 0) else x - origin),
            folded(side * (origin - middle) * (1 if is_far else -1)),
        )

        def knot(u: Fraction | int) -> Term:
            return folded(origin - side * reach * u if is_far else origin + side * reach / u)

        inner = substitute(
            self.piece.formula,
            {self.name: origin - side * reach * x if is_far else origin + side * reach / x},
        )
        power = power_law(inner, self.name, Fraction)
        require(power > (1 if is_far else -1), "the integrand is too large at an end")
        power = Fraction(2) if power == FASTEST else power
        model, scaled = distance ** (-power if is_far else power), x**-power
        for count in range(1, _MOST_GROUPS):
            span = (knot(2**count), end) if side < 0 else (end, knot(2**count))
            size = approximate(
                (reach * x if is_far else reach / x) ** (1 - power if is_far else 1 + power)
                / abs(power + (-1 if is_far else 1)),
                self.name,
                2**count,
            )
            fit = Envelope.of(
                inner,
                scaled * reach ** (-power if is_far else power),
                self.name,
                [2**count * stride for stride in STRIDES],
                size,
            )
            if fit.width < WIDTH:
                break
        values: dict[str, Given] = {
            "f": self.f,
            "g": function(self.name, self.piece.formula),
            "a": span[0],
            "b": span[1],
        }
        bounds = []
        for way, c in zip(WAYS, fit.multiples, strict=True):
            h = function(self.name, c * model)
            v = planned(CLOSED, Call("integral", (h, *span))).value
            bounds.append(cited(CLOSED, "integral_comparison", values | {"h": h, "way": way, "v": v}))
        return [knot(2**i) for i in range(1, count + 1)], [bounds]

    def _groups(
        self, low: Term, high: Term, budget: float, depth: int = 0
    ) -> Iterator[tuple[Term, int, Num]]:
        """Each with its upper end, its number of panels and a bound on the fourth derivative."""
        places = (low + (high - low) * Fraction(i, 16) for i in range(17))
        most = rounded(
            2
            * max(abs(float(number(self.slopes[4], NOWHERE, **{self.name: approximate(p)}))) for p in places)
            + 1e-30,
            -1,
            1,
        )
        length = float(approximate(high - low))
        panels = math.ceil((length**5 * most.value / (2880 * budget)) ** 0.25)
        if panels <= _MOST_PANELS or depth == 6:
            # The looser the bound, the sooner it is proved.
            panels = min(2 * panels + 2, _MOST_PANELS)
            yield high, panels, rounded(max(float(most.value), 2880 * budget * panels**4 / length**5), -1, 1)
        else:
            for ends in pairwise((low, folded((low + high) / 2), high)):
                yield from self._groups(*ends, budget / 2, depth + 1)

    def _simpson(self, knots: list[Term]) -> Bounds:
        groups = [group for ends in pairwise(knots) for group in self._groups(*ends, WIDTH / len(knots))]
        x, total, error = [knots[0], *(end for end, _, _ in groups)], arb(0), 0.0
        for (low, high), (_, n, most) in zip(pairwise(map(approximate, x)), groups, strict=True):
            heights = (
                number(self.piece.formula, NOWHERE, **{self.name: low + (high - low) * j / (2 * n)})
                for j in range(2 * n + 1)
            )
            total += (
                sum(h * (1 if j in (0, 2 * n) else 2 + 2 * (j % 2)) for j, h in enumerate(heights))
                * (high - low)
                / (6 * n)
            )
            error += float(high - low) ** 5 * most.value / (2880 * n**4)
        functions = {
            key: function(self.name, each)
            for key, each in zip(("g", "d1", "d2", "d3", "d4"), self.slopes, strict=True)
        }
        ends = {"low": rounded(total - 1.01 * error, 1), "high": rounded(total + 1.01 * error, -1)}
        rule = Citation(
            "simpson",
            f=self.f,
            k=len(groups),
            x=x,
            n=[g[1] for g in groups],
            M=[g[2] for g in groups],
            **functions,
            **ends,
        )
        return [rule.step(claim=part, prover=shown) for part in rule.instance.parts]

    def parts(self) -> list[Bounds]:
        (left, before), (right, after) = self._beside(1), self._beside(-1)
        return [*before, self._simpson([*reversed(left), folded(self.piece.middle), *right]), *after]


def _joined(first: Bounds, second: Bounds) -> Bounds:
    (f, a, c), (_, _, b) = (each[0].claim.children[0].children for each in (first, second))
    values: dict[str, Given] = {"f": f, "a": a, "c": c, "b": b, "finite": True}
    return [
        cited(
            CLOSED,
            "integral_in_parts",
            values | {"way": way, "u": bound_of(u), "v": bound_of(v), "w": bound_of(u) + bound_of(v)},
            u,
            v,
        )
        for way, u, v in zip(WAYS, first, second, strict=True)
    ]


def integral_bounds(query: Call) -> Bounds:
    f, a, b = query.args
    name, formula = opened(f, CLOSED)
    require(holds(CLOSED, app("<", a, b)), "the ends are in reverse order")
    parts: list[Bounds] = []
    for piece in smooth_pieces(CLOSED, name, Piece(a, b, formula)):
        try:
            parts.append(exactly(query.rebuilt((f, piece.low, piece.high))))
        except Rejected:
            parts += _Quadrature(f, name, piece).parts()
    why = "by Simpson's rule, with a bound on the fourth derivative"
    found = zip(WAYS, functools.reduce(_joined, parts), strict=True)
    return [
        with_value(CLOSED, step, rounded(approximate(bound_of(step)), way)).explained(why)
        for way, step in found
    ]
