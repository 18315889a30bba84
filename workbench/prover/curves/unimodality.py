"""Bound a transcendental function of one variable from below, for all values of its parameters.

It is cut into smooth pieces, each of which falls to its minimiser and then rises.
"""

import collections
import contextlib
import functools
from collections.abc import Iterator
from typing import NamedTuple

from workbench.checker.arithmetic.balls import precision
from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.calculus import derivative
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import holds
from workbench.checker.sequents import Sequent, is_finite, sides
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, OO, TRUE, Term, Var, app, is_op, subterms
from workbench.checker.unknowns import is_opaque

from ..assembly import Case, by_covering, linked, specialised
from ..contexts import Interval, context_of, without_variable
from ..instances import Instantiation, Prover, function_of
from ..reals.roots import factors
from ..reals.zeros import End, ends_of
from .branches import formula_at
from .cases import cases
from .curves import Curve, Piece, limit_spot, stationary, value_at
from .infima import limit_step
from .numeric import BITS, Point, at, sign
from .parameter_cells import Mark, ParameterCells, Sample
from .printing import printed

_MOST_FACTORINGS = 2
Factoring = tuple[Term, Term]  # a slope as weight*rising


def is_irrational(term: Term) -> bool:
    fractional = is_op(term, "^") and whole(term.children[1]) is None
    return bool(term.free) and (fractional or is_op(term, "sqrt") or is_opaque(term))


@functools.lru_cache(maxsize=1 << 6)
def range_of(context: Sequent, name: str) -> Interval:
    """Bounds that the conditions put on a variable: the last on each side, or the tighter of two numbers."""
    found: dict[bool, End] = {True: End(-OO, True, False), False: End(OO, False, False)}
    for end in ends_of(conjuncts(*context.conditions), name):
        known = found[end.is_lower].point
        if known.free or end.point.free or holds(app(">" if end.is_lower else "<", end.point, known)):
            found[end.is_lower] = end
    return Interval(found[True].point, found[False].point, found[True].strict, found[False].strict)


class _Stretch(NamedTuple):
    """A smooth piece, with the place of its infimum if it has no summit."""

    interval: Interval
    formula: Term
    bottom: Term | None = None
    signs: Term = TRUE


Shape = tuple[_Stretch, ...]


def _trial_points(piece: Piece, name: str, point: Point) -> list[Point]:
    middle = Mark(ONE, piece.inside)
    places = (Piece(piece.low, middle, ONE).inside, middle.value, Piece(middle, piece.high, ONE).inside)
    return [{**point, name: place} for place in places]


def _factorings(slope: Term, name: str, trials: list[Point], bottom: Point | None) -> Iterator[Factoring]:
    """Those that seem to work, the easiest to prove first.

    The slope may plainly keep its sign, have a monotone factor, rise, or be a sum of two parts whose ratio
    is monotone.
    """
    direction = ONE if sign(at(slope, trials[1])) >= 0 else -ONE
    steady = slope if direction == ONE else -slope, direction
    varying = [part for part in slope.children if name in part.free] if is_op(slope, "+") else []
    parts = slope.children if is_op(slope, "+") else (slope,)
    if bottom is None or len({sign(at(part, trial)) for part in parts for trial in trials} - {0}) < 2:
        yield steady
    if bottom is None:
        return
    if all(sign(at(derivative(part, name), trial)) >= 0 for part in parts for trial in trials):
        yield ONE, slope
    if not any(is_op(node, "^") and node.children[1].free for node in subterms(slope)):
        for factor in factors(slope)[0]:
            signs = {sign(at(derivative(factor, name), trial)) for trial in trials}
            if signs in ({1}, {-1}) and at(factor, bottom).contains(0):
                rising = factor if signs == {1} else -factor
                yield normal(slope / rising), rising
    for part in (ONE, *varying[:2]):
        weight = part if sign(at(part, trials[1])) > 0 else -part
        with contextlib.suppress(Rejected):
            rising = slope if part == ONE else slope / weight
            rising = rising if at(rising, bottom).is_finite() else normal(rising)
            bend = derivative(rising, name)
            if at(rising, bottom).is_finite() and not any(at(bend, trial) < 0 for trial in trials):
                yield weight, rising
    if len({sign(at(slope, trial)) for trial in trials}) < 2:
        yield steady


class _ShapeFinder:
    def __init__(self, context: Sequent, function: Term) -> None:
        self.name = context.names[-1]
        self.curve = Curve(function, self.name, range_of(context, self.name))
        self.cells = ParameterCells(without_variable(context, self.name))
        self.votes = collections.defaultdict[_Stretch, collections.Counter[Factoring]](collections.Counter)

    def _stretch(self, piece: Piece, point: Point, borders: list[Term]) -> _Stretch:
        name, formula = self.name, piece.formula
        is_open = (
            not end.value.is_finite() or formula_at(self.curve.term, {**point, name: end.value}) != formula
            for end in (piece.low, piece.high)
        )
        plain = _Stretch(Interval(piece.low.term, piece.high.term, *is_open), formula)
        turns = list(stationary(piece, name, point, borders))
        trials, slope = _trial_points(piece, name, point), derivative(formula, name)
        if len(turns) > 1 or (turns and at(derivative(slope, name), {**point, name: turns[0].value}) < 0):
            return plain
        side = 1 if sign(at(slope, trials[1])) >= 0 else -1
        bottom = turns[0] if turns else piece.low if side > 0 else piece.high
        found, there = plain._replace(bottom=bottom.term), None
        if bottom.value.is_finite():
            there = {**point, name: bottom.value}
        elif (spot := limit_spot(piece, side, name, point)) and spot.probe[1]:
            found = found._replace(signs=spot.probe[1][3])
        self.votes[found].update(dict.fromkeys(_factorings(slope, name, trials, there), 1))
        return found

    def observe(self, sample: Sample) -> Shape:
        layout, point = self.curve.layout(sample.point), sample.point
        borders = list(layout.borders)
        found = [self._stretch(piece, point, borders) for piece in layout.pieces]
        for mark, spot in layout.knots:
            covered = any(at(each.interval.holds(mark.term), point) for each in found)
            if not covered and at(self.curve.span.holds(mark.term), point):
                found.append(_Stretch(Interval(mark.term, mark.term), spot.value))
        self.cells.add(*borders)
        return tuple(found)


class _Descent:
    """The proofs for the stretches of one case. Each borrows its lowest value from its downhill neighbour."""

    def __init__(
        self, finder: _ShapeFinder, context: Sequent, bound: Term, shape: Shape, prove: Prover
    ) -> None:
        self.name, self.votes, self.bound, self.prove = finder.name, finder.votes, bound, prove
        self.shape, self.others = shape, without_variable(context, finder.name)
        self._closed = functools.cache(self._on_closed_piece)

    def _at(self, fact: Step, context: Sequent, place: Term) -> Step:
        return specialised(fact, context, self.prove, **{Sequent.of(fact.claim).names[-1]: place})

    def _from_neighbour(self, stretch: _Stretch, end: Term) -> list[Step]:
        own = value_at(stretch.formula, self.name, end)
        for other in self.shape:
            if other != stretch and end in other.interval.finite_ends and other.bottom not in (None, end):
                with contextlib.suppress(Rejected):
                    link = app(">=", own, value_at(other.formula, self.name, end))
                    fact = self._at(self._closed(other), self.others, end)
                    return [
                        linked(self.others, app(">=", own, self.bound), self.prove, link, fact).as_routine()
                    ]
        return []

    def _by_factoring(
        self, stretch: _Stretch, bottom: Term, weight: Term, rising: Term, *known: Step
    ) -> Step:
        function, low, high = (
            functools.partial(function_of, self.name),
            stretch.interval.low,
            stretch.interval.high,
        )
        values = {
            "f": function(stretch.formula),
            "a": low,
            "b": high,
            "c": self.bound,
            "weight": function(weight),
        }
        if bottom in (OO, -OO):
            probe = bottom, (low, high, stretch.formula, stretch.signs)
            limit, found = limit_step(self.others, self.name, probe, self.prove)
            known, values = (limit,), values | {"side": found["side"], "v": found["v"]}
            theorem = Instantiation("monotone_above_limit", self.others, **values)
        else:
            place = -1 if bottom == low else int(bottom == high)
            values |= {"rising": function(rising), "bend": function(derivative(rising, self.name))}
            theorem = Instantiation(
                "first_derivative_test", self.others, bottom=bottom, place=place, **values
            )
        return theorem.shown_by(self.prove, *known, claim=theorem.instance.parts[0])

    def _on_closed_piece(self, stretch: _Stretch) -> Step:
        ends, bottom = (stretch.interval.low, stretch.interval.high), stretch.bottom
        if bottom is not None:
            borrowed = self._from_neighbour(stretch, bottom) if bottom in ends else []
            bottom = bottom if bottom in ends else printed(bottom, self.others)
            for (weight, rising), _ in self.votes[stretch].most_common(_MOST_FACTORINGS):
                with contextlib.suppress(Rejected):
                    return self._by_factoring(stretch, bottom, weight, rising, *borrowed)
        raise Undecided("the piece has no one lowest point")

    def _bounded(self, stretch: _Stretch, context: Sequent) -> Step:
        place = stretch.interval.low
        if place == stretch.interval.high and (borrowed := self._from_neighbour(stretch, place)):
            return specialised(borrowed[0], context, self.prove)
        with contextlib.suppress(Rejected):
            return self._at(self._closed(stretch), context, Var(self.name))
        return self.prove(context.under(app(">=", stretch.formula, self.bound)))

    def _on_piece(self, function: Term, stretch: _Stretch, context: Sequent) -> Step:
        links = app(">=", function, stretch.formula), self._bounded(stretch, context).as_routine()
        return linked(context, app(">=", function, self.bound), self.prove, *links)

    def cases(self, function: Term, when: Term) -> Iterator[Case]:
        for stretch in self.shape:
            inside = all_of([when, stretch.interval.holds(Var(self.name))])
            yield inside, functools.partial(self._on_piece, function, stretch)


def inequality_parts(claim: Term) -> tuple[Sequent, Term, Term]:
    """For `forall ...: function >= bound`."""
    context, body = context_of(claim)
    require(is_finite(body), "a side may be infinite")
    function, bound = sides(body, ">=")
    return context, function, bound


def by_unimodality(statement: Term, prove: Prover) -> Step:
    """`forall ..., t: function >= bound`, where only the function has the last variable."""
    context, function, bound = inequality_parts(statement)
    finder = _ShapeFinder(context, function)
    require(any(map(is_irrational, subterms(function - bound))), "the prover does better")
    with precision(BITS):
        outcomes = [(sample, [shape]) for sample, shape in finder.cells.explore(finder.observe)]
        # A case on a border is the limit of its neighbours.
        generic = [each for each in outcomes if each[0].is_generic]
        shapes = cases(finder.cells, generic or [each for each in outcomes if not each[0].extreme])
    pieces = [
        piece
        for when, shape in shapes
        for piece in _Descent(finder, context.assuming(when), bound, shape, prove).cases(function, when)
    ]
    return by_covering(context, app(">=", function, bound), pieces, prove)
