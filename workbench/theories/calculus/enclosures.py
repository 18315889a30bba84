"""Proved bounds on a series, a product, an integral or an optimum that has no closed form.

Samples choose the constants, and the prover confirms each inequality.
"""

import contextlib
import functools
import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from flint import arb

from workbench.checker.arithmetic.polynomials import cancelled, whole
from workbench.checker.calculus import derivative, smoothness
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import folded
from workbench.checker.rules.theories import unfolded
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import OO, Binder, Call, Num, Term, Var, app, substitute, term_of
from workbench.prover.citing import Citation, Given, function
from workbench.prover.curves.parameter_cells import Sample

from .cases import INFINITIES, holds, number
from .compounds import require_absolute
from .methods import kind_of
from .optima import Spot, objective, unbeaten
from .pieces import Piece, smooth_pieces
from .plans import by, cited, opened, planned, shown, thoroughly, with_value
from .series import LONGEST_HEAD, Terms, logarithms

WIDTH = 2e-8  # sought of each part
_CLOSED, _NOWHERE = Sequent(), Sample({}, {})
_WAYS = (1, -1)
_DIGITS = 11
_FASTEST = Fraction(8)
_MOST_PANELS, _MOST_GROUPS = 64, 80
Bounds = Sequence[Step]  # from below, and from above


def approximate(term: Term, name: str = "", place: Fraction | int = 0) -> arb:
    return number(term, _NOWHERE, **{name: number(term_of(place), _NOWHERE)})


def rounded(ball: arb | float, way: int, digits: int = _DIGITS) -> Num:
    """A decimal below the number if `way` is 1, and else above it."""
    require(math.isfinite(size := float(ball)), "a number is out of range")
    unit = Fraction(10) ** (math.floor(math.log10(abs(size) or 1e-30)) - digits)
    return Num((round(Fraction(size) / unit) - way) * unit)


def _end(step: Step) -> Term:
    return step.claim.children[1]


def _exactly(query: Term) -> Bounds:
    step = planned(_CLOSED, query).proof()
    return [by("chain", app(op, *step.claim.children), step, links=[step.claim]) for op in (">=", "<=")]


def _bounds(query: Call) -> Bounds:
    with contextlib.suppress(Rejected):
        return _exactly(query)
    return enclosure(query)


class _Envelope(NamedTuple):
    """The function lies between two multiples of a model, whose sum or integral has this size."""

    multiples: tuple[Num, Num]
    width: float

    @classmethod
    def of(cls, formula: Term, model: Term, name: str, places: Sequence[Fraction], size: arb) -> "_Envelope":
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


def _power_law(formula: Term, name: str, place: Callable[[int], Fraction]) -> Fraction:
    """The p for which the formula falls like u^-p at `place(u)`, or a little more slowly."""
    first, second = (
        max(abs(approximate(formula, name, place(2**bits + i))).upper() for i in range(8))
        for bits in (40, 80)
    )
    exponent = float((first / second).log() / arb(2**40).log()) if second > 1e-80 else math.inf
    if not exponent < _FASTEST:
        return _FASTEST
    simple = Fraction(exponent).limit_denominator(12)
    return simple if abs(simple - exponent) < 1e-6 else Fraction(math.floor(8 * exponent - 0.5), 8)


_STRIDES = [Fraction(2) ** (i * i // 6) * (1 + Fraction(i % 5, 5)) for i in range(24)]


def _by_ratio(terms: Terms) -> tuple[Term, Bounds]:
    step = terms.term_ratio()
    require((limit := abs(float(approximate(terms.limit(step))))) < 1, "the terms fall slowly")
    r = rounded((1 + limit) / 2, 1, 3)
    m = whole(terms.past(step, borders=(step - r, step + r))) or 0
    while (size := float(abs(approximate(terms.formula, terms.name, m)) / float(1 - r.value))) > WIDTH / 1000:
        require((m := m + 1) < LONGEST_HEAD, "the terms fall slowly")
    test = Citation(
        "ratio_test",
        f=terms.function(terms.formula),
        ratio=terms.function(step),
        m=m,
        r=r,
        way=0,
        bound=rounded(size, -1, 1),
    )
    return term_of(m), [test.step(claim=part, prover=shown) for part in test.instance.parts]


def _in_pairs(terms: Terms) -> tuple[Term, Bounds]:
    size, k = terms.unsigned(), Var(terms.name)
    j = ((whole(terms.start) or 0) + 1) // 2
    pairs = terms.series(terms.at(size, 2 * k) - terms.at(size, 2 * k + 1), term_of(j))
    values: dict[str, Given] = {
        "f": terms.function(terms.formula),
        "a": terms.function(size),
        "g": pairs.args[0],
        "j": j,
        "m": 2 * j,
    }
    known = zip(_WAYS, _bounds(pairs), strict=True)
    return term_of(2 * j), [
        cited(_CLOSED, "alternating_in_pairs", values | {"way": way, "v": _end(step)}, step)
        for way, step in known
    ]


def _by_convexity(terms: Terms) -> tuple[Term, Bounds]:
    """For terms that fall like a power: the tail lies between two integrals."""
    require(_power_law(terms.formula, terms.name, Fraction) < _FASTEST, "the terms fall fast")
    bend = cancelled(derivative(slope := cancelled(derivative(terms.formula, terms.name)), terms.name))
    way, m = terms.sign(bend), (whole(terms.past(terms.formula, borders=(bend,))) or 0) + 16
    while 2 * m < LONGEST_HEAD and abs(approximate(slope, terms.name, m)) > 16 * WIDTH:
        m += m // 2
    f = terms.function(terms.formula)
    known = [
        _bounds(Call("integral", (f, term_of(m - half), OO)))[(way < 0) == (not half)]
        for half in (0, Fraction(1, 2))
    ]
    values: dict[str, Given] = {
        "d": terms.function(slope),
        "bend": terms.function(bend),
        "u": _end(known[0]),
        "v": _end(known[1]),
    }
    test = Citation("convex_terms", f=f, m=m, way=way, **values)
    return term_of(m), [test.step(*known, claim=part, prover=shown) for part in test.instance.parts[::way]]


def _by_envelope(terms: Terms) -> tuple[Term, Bounds]:
    """The size of each term is at most a multiple of the difference of two powers."""
    power, first = (
        _power_law(terms.formula, terms.name, Fraction),
        max(2, whole(terms.past(terms.formula)) or 0),
    )
    require(power > 1, "the terms fall too slowly")
    model = -(Var(terms.name) ** (1 - (2 if power == _FASTEST else power)))
    difference = terms.at(model, Var(terms.name) + 1) - model
    for m in (first + 2**i for i in range(11)):
        places = [*(m * stride for stride in _STRIDES), *map(Fraction, range(m, m + 12))]
        fit = _Envelope.of(terms.formula, difference, terms.name, places, approximate(model, terms.name, m))
        if fit.width < WIDTH:
            break
    values: dict[str, Given] = {"f": terms.function(terms.formula), "m": m, "v": 0, "finite": True}
    return term_of(m), [
        cited(
            _CLOSED,
            "telescoping_series",
            values | {"G": terms.function(c * model), "way": way, "w": -terms.at(c * model, m)},
        )
        for way, c in zip(_WAYS, fit.multiples, strict=True)
    ]


def _of_series(query: Call) -> Bounds:
    terms = Terms(_CLOSED, query)
    smooth, borders = terms.formula, list[Term]()
    with contextlib.suppress(Rejected):
        smooth, borders = terms.resolved(terms.formula)
    tail = Terms(
        _CLOSED, terms.series(smooth, terms.past(smooth, borders=tuple(borders)) if borders else terms.start)
    )
    for way in (_by_ratio, _in_pairs, _by_convexity, _by_envelope):
        with contextlib.suppress(Rejected):
            m, bounds = way(tail)
            break
    else:
        raise Undecided("no bound on the tail was found")
    count, head = terms.head(m)
    total = sum(map(approximate, head), arb(0))
    values: dict[str, Given] = {
        "f": terms.f,
        "g": terms.function(smooth),
        "start": terms.start,
        "count": count,
        "m": m,
        "finite": True,
    }
    why = f"add up the first {count} terms, and compare the rest with a series that is known"
    return [
        cited(
            _CLOSED,
            "series_from_its_tail",
            values | {"way": way, "v": _end(step), "w": rounded(total + approximate(_end(step)), way)},
            step,
        ).explained(why)
        for way, step in zip(_WAYS, bounds, strict=True)
    ]


def _of_product(query: Call) -> Bounds:
    series, values = logarithms(Terms(_CLOSED, query))
    head = approximate(values["head"])  # type: ignore[arg-type]
    return [
        cited(
            _CLOSED,
            "product_by_logarithms",
            values
            | {
                "way": way,
                "v": _end(step),
                "finite": True,
                "w": rounded(head * approximate(_end(step)).exp(), way),
            },
            step,
        ).explained("bound the series of the logarithms")
        for way, step in zip(_WAYS, _bounds(series), strict=True)
    ]


class _Quadrature:
    """Simpson's rule on a smooth piece, with a comparison near each end that is infinite or singular."""

    def __init__(self, f: Term, name: str, piece: Piece) -> None:
        self.f, self.name, self.piece = f, name, piece
        self.slopes = [piece.formula]
        for _ in range(4):
            self.slopes.append(cancelled(derivative(self.slopes[-1], name)))

    def _is_regular(self, end: Term) -> bool:
        smooth = app("and", *(smoothness(each, self.name) for each in self.slopes[:4]))
        return end not in INFINITIES and holds(_CLOSED, substitute(smooth, {self.name: end}))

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
        power = _power_law(inner, self.name, Fraction)
        require(power > (1 if is_far else -1), "the integrand is too large at an end")
        power = Fraction(2) if power == _FASTEST else power
        model, scaled = distance ** (-power if is_far else power), x**-power
        for count in range(1, _MOST_GROUPS):
            span = (knot(2**count), end) if side < 0 else (end, knot(2**count))
            size = approximate(
                (reach * x if is_far else reach / x) ** (1 - power if is_far else 1 + power)
                / abs(power + (-1 if is_far else 1)),
                self.name,
                2**count,
            )
            fit = _Envelope.of(
                inner,
                scaled * reach ** (-power if is_far else power),
                self.name,
                [2**count * stride for stride in _STRIDES],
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
        for way, c in zip(_WAYS, fit.multiples, strict=True):
            h = function(self.name, c * model)
            v = planned(_CLOSED, Call("integral", (h, *span))).value
            bounds.append(cited(_CLOSED, "integral_comparison", values | {"h": h, "way": way, "v": v}))
        return [knot(2**i) for i in range(1, count + 1)], [bounds]

    def _groups(
        self, low: Term, high: Term, budget: float, depth: int = 0
    ) -> Iterator[tuple[Term, int, Num]]:
        """Each with its upper end, its number of panels and a bound on the fourth derivative."""
        places = (low + (high - low) * Fraction(i, 16) for i in range(17))
        most = rounded(
            2
            * max(abs(float(number(self.slopes[4], _NOWHERE, **{self.name: approximate(p)}))) for p in places)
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
                number(self.piece.formula, _NOWHERE, **{self.name: low + (high - low) * j / (2 * n)})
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
            _CLOSED,
            "integral_in_parts",
            values | {"way": way, "u": _end(u), "v": _end(v), "w": _end(u) + _end(v)},
            u,
            v,
        )
        for way, u, v in zip(_WAYS, first, second, strict=True)
    ]


def _of_integral(query: Call) -> Bounds:
    f, a, b = query.args
    name, formula = opened(f, _CLOSED)
    require(holds(_CLOSED, app("<", a, b)), "the ends are in reverse order")
    parts: list[Bounds] = []
    for piece in smooth_pieces(_CLOSED, name, Piece(a, b, formula)):
        try:
            parts.append(_exactly(query.rebuilt((f, piece.low, piece.high))))
        except Rejected:
            parts += _Quadrature(f, name, piece).parts()
    why = "by Simpson's rule, with a bound on the fourth derivative"
    found = zip(_WAYS, functools.reduce(_joined, parts), strict=True)
    return [
        with_value(_CLOSED, step, rounded(approximate(_end(step)), way)).explained(why) for way, step in found
    ]


def _of_optimum(query: Binder) -> Bounds:
    from scipy.optimize import minimize_scalar

    target = objective(_CLOSED, query)

    def height(place: float) -> float:
        there = {target.name: arb(place)}
        found = (
            float(number(target.formula, _NOWHERE, **there))
            if number(target.condition, _NOWHERE, **there)
            else math.inf
        )
        return target.way * found if math.isfinite(found) else math.inf

    marks = [float(approximate(mark)) for mark in target.marks if mark not in INFINITIES]
    grid = sorted(
        {*(c + s * 2 ** (i / 8) for c in (0, *marks) for s in (1, -1) for i in range(-120, 160)), *marks, 0}
    )
    best = min(range(1, len(grid) - 1), key=lambda i: height(grid[i]))
    place = minimize_scalar(
        height, bounds=(grid[best - 1], grid[best + 1]), method="bounded", options={"xatol": 1e-10}
    ).x
    point = Num(Fraction(min(grid[best], place, key=height)).limit_denominator(10**9))
    value = approximate(target.at(target.formula, point))
    reached = target.reached(query, Spot(point, rounded(value, -target.way))).explained(
        f"take {target.name} = {point}"
    )
    level = app(
        ">=" if target.way > 0 else "<=", target.formula, rounded(value - target.way * WIDTH, target.way)
    )
    return [unbeaten(_CLOSED, query, thoroughly(target.inside().under(level))), reached][:: target.way]


def enclosure(query: Term) -> Bounds:
    """Steps for a lower and an upper bound on a query without variables."""
    if isinstance(query, Binder) and query.kind in ("inf", "sup"):
        return _of_optimum(query)
    require(kind_of(query) not in ("limit", "minimum_point"), "it cannot be enclosed")
    if not isinstance(query, Call):
        raise Undecided("it cannot be enclosed")
    if way := {"series": _of_series, "infinite_product": _of_product, "integral": _of_integral}.get(
        query.name
    ):
        return way(query)
    require_absolute(_CLOSED, query)
    known = enclosure(unfolded(query, query.name))
    claims = ((step, step.claim.rebuilt((query, _end(step)))) for step in known)
    return [by("definition", claim, step, name=query.name, other=step.claim) for step, claim in claims]
