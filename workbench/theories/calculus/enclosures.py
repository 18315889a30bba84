"""Proved bounds on a series, a product, an integral or an optimum that has no closed form.

Samples choose the constants, and the prover confirms each inequality.
"""

import contextlib
from fractions import Fraction
from itertools import pairwise

from flint import arb

from workbench.checker.arithmetic.polynomials import cancelled, whole
from workbench.checker.calculus import derivative
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.rules.theories import unfolded
from workbench.checker.terms import OO, Binder, Call, Term, Var, app, term_of
from workbench.prover.citing import Citation, Given
from workbench.prover.instances import CLOSED
from workbench.prover.reals.infima import least_point

from .cases import INFINITIES
from .compounds import require_absolute
from .estimates import (
    FASTEST,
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
from .methods import kind_of
from .optima import Spot, objective, unbeaten
from .pieces import Piece
from .plans import by, cited, shown, thoroughly
from .quadrature import integral_bounds
from .series import LONGEST_HEAD, Terms, logarithms

_INSET = Fraction(1, 2**40)  # from an end that is left out


def _bounds(query: Call) -> Bounds:
    with contextlib.suppress(Rejected):
        return exactly(query)
    return enclosure(query)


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
    known = zip(WAYS, _bounds(pairs), strict=True)
    return term_of(2 * j), [
        cited(CLOSED, "alternating_in_pairs", values | {"way": way, "v": bound_of(step)}, step)
        for way, step in known
    ]


def _by_convexity(terms: Terms) -> tuple[Term, Bounds]:
    """For terms that fall like a power: the tail lies between two integrals."""
    require(power_law(terms.formula, terms.name, Fraction) < FASTEST, "the terms fall fast")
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
        "u": bound_of(known[0]),
        "v": bound_of(known[1]),
    }
    test = Citation("convex_terms", f=f, m=m, way=way, **values)
    return term_of(m), [test.step(*known, claim=part, prover=shown) for part in test.instance.parts[::way]]


def _by_envelope(terms: Terms) -> tuple[Term, Bounds]:
    """The size of each term is at most a multiple of the difference of two powers."""
    power, first = (
        power_law(terms.formula, terms.name, Fraction),
        max(2, whole(terms.past(terms.formula)) or 0),
    )
    require(power > 1, "the terms fall too slowly")
    model = -(Var(terms.name) ** (1 - (2 if power == FASTEST else power)))
    difference = terms.at(model, Var(terms.name) + 1) - model
    for m in (first + 2**i for i in range(11)):
        places = [*(m * stride for stride in STRIDES), *map(Fraction, range(m, m + 12))]
        fit = Envelope.of(terms.formula, difference, terms.name, places, approximate(model, terms.name, m))
        if fit.width < WIDTH:
            break
    values: dict[str, Given] = {"f": terms.function(terms.formula), "m": m, "v": 0, "finite": True}
    return term_of(m), [
        cited(
            CLOSED,
            "telescoping_series",
            values | {"G": terms.function(c * model), "way": way, "w": -terms.at(c * model, m)},
        )
        for way, c in zip(WAYS, fit.multiples, strict=True)
    ]


def _of_series(query: Call) -> Bounds:
    terms = Terms(CLOSED, query)
    smooth, borders = terms.formula, list[Term]()
    with contextlib.suppress(Rejected):
        smooth, borders = terms.resolved(terms.formula)
    tail = Terms(
        CLOSED, terms.series(smooth, terms.past(smooth, borders=tuple(borders)) if borders else terms.start)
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
            CLOSED,
            "series_from_its_tail",
            values
            | {"way": way, "v": bound_of(step), "w": rounded(total + approximate(bound_of(step)), way)},
            step,
        ).explained(why)
        for way, step in zip(WAYS, bounds, strict=True)
    ]


def _of_product(query: Call) -> Bounds:
    series, values = logarithms(Terms(CLOSED, query))
    head = approximate(values["head"])  # type: ignore[arg-type]
    return [
        cited(
            CLOSED,
            "product_by_logarithms",
            values
            | {
                "way": way,
                "v": bound_of(step),
                "finite": True,
                "w": rounded(head * approximate(bound_of(step)).exp(), way),
            },
            step,
        ).explained("bound the series of the logarithms")
        for way, step in zip(WAYS, _bounds(series), strict=True)
    ]


def _of_optimum(query: Binder) -> Bounds:
    target = objective(CLOSED, query)
    height, points = target.way * target.formula, list(filter(target.allows, target.marks))
    for piece in (Piece(low, high, height) for low, high in pairwise(target.marks)):
        if target.allows(piece.middle):
            low, high = (
                end if end in INFINITIES or target.allows(end) else end + side * _INSET
                for end, side in ((piece.low, 1), (piece.high, -1))
            )
            points.append(least_point(height, target.name, low, high, Fraction(WIDTH / 8)))
    require(points, "the set is empty")
    point = min(points, key=lambda each: float(approximate(target.at(height, each))))
    value = approximate(target.at(target.formula, point))
    reached = target.reached(query, Spot(point, rounded(value, -target.way)))
    level = app(
        ">=" if target.way > 0 else "<=", target.formula, rounded(value - target.way * WIDTH, target.way)
    )
    bound = unbeaten(CLOSED, query, thoroughly(target.inside().under(level)))
    return [bound, reached.explained(f"take {target.name} = {point}")][:: target.way]


def enclosure(query: Term) -> Bounds:
    """Steps for a lower and an upper bound on a query without variables."""
    if isinstance(query, Binder) and query.kind in ("inf", "sup"):
        return _of_optimum(query)
    require(kind_of(query) not in ("limit", "minimum_point"), "it cannot be enclosed")
    if not isinstance(query, Call):
        raise Undecided("it cannot be enclosed")
    if way := {"series": _of_series, "infinite_product": _of_product, "integral": integral_bounds}.get(
        query.name
    ):
        return way(query)
    require_absolute(CLOSED, query)
    known = enclosure(unfolded(query, query.name))
    claims = ((step, step.claim.rebuilt((query, bound_of(step)))) for step in known)
    return [by("definition", claim, step, name=query.name, other=step.claim) for step, claim in claims]
