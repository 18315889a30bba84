"""psi and excess from any delta in closed form: its lower convex hull, and the inverse of that."""

import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from flint import arb

from workbench.checker.arithmetic.balls import precision
from workbench.checker.calculus import derivative
from workbench.checker.errors import Undecided
from workbench.checker.steps import Step
from workbench.checker.terms import OO, ZERO, Term, Var, app, fresh
from workbench.prover.reals.roots import roots

from ...analysis.procedures.contexts import Interval
from ..procedures.envelopes import curve_of
from .cases import cases, piecewise
from .curves import Curve, Piece, limit_spot, value_at, zeros
from .lemmas import by
from .numeric import BITS, Point, at, order
from .parameter_cells import Mark, Sample, difference, vanishes
from .printing import printed
from .problems import Problem


class _Corner(NamedTuple):
    """A point of the graph at which the hull may leave it."""

    x: Mark
    y: Mark


class _Line(NamedTuple):
    height: Term
    slope: Term
    chord: tuple[Term, Term, Term] | None


class _Graph:
    """The finite part of the graph that a law gives, over the variables of a problem."""

    def __init__(self, problem: Problem, law: Step) -> None:
        function, self.top = curve_of(law.claim)
        self.name, self.at, self.survey = problem.score.name, problem.at, problem.survey()
        self.curve = Curve(function(problem.score), self.name, Interval(ZERO, self.top))
        self.written = functools.partial(printed, context=problem.context)

    def pieces(self, point: Point) -> list[Piece]:
        layout = self.curve.layout(point)
        self.survey.add(*layout.borders)
        return layout.pieces

    def corner(self, piece: Piece, place: Mark, point: Point) -> _Corner:
        height = value_at(piece.formula, self.name, place.term)
        if not at(height, point).is_finite():
            if not (spot := limit_spot(piece, -1, self.name, point)):
                raise Undecided("the limit at the largest regret was not found")
            height = spot.value
        return _Corner(place, Mark(height, at(height, point)))

    def _tangent_points(self, pieces: list[Piece], ends: list[_Corner], point: Point) -> Iterator[_Corner]:
        borders: list[Term] = []
        variable = Var(self.name)
        curved = [
            p
            for p in pieces
            if at(derivative(derivative(p.formula, self.name), self.name), {**point, self.name: p.inside}) > 0
        ]
        for piece in curved:
            slope = derivative(piece.formula, self.name)
            tests = [piece.formula - y.term - slope * (variable - x.term) for x, y in ends]
            tests += [
                test for other in curved if other != piece for test in self._common_tangents(piece, other)
            ]
            for test in tests:
                yield from (
                    self.corner(piece, mark, point) for mark in zeros(test, piece, self.name, point, borders)
                )
        self.survey.add(*borders)

    def _common_tangents(self, piece: Piece, other: Piece) -> Iterator[Term]:
        """Terms that vanish where a tangent to the piece also touches the other."""
        there = Var(fresh("u", piece.formula.free | other.formula.free))
        slope, far = derivative(piece.formula, self.name), value_at(other.formula, self.name, there)
        for parallel in roots(derivative(far, there.name) - slope, there.name):
            yield value_at(far - piece.formula - slope * (there - Var(self.name)), there.name, parallel)

    def _lines(self, pieces: list[Piece], corners: list[_Corner], point: Point) -> Iterator[_Line]:
        here = at(self.at, point)
        for piece in pieces:
            if not (here < piece.low.value or here > piece.high.value):
                parts = (piece.formula, derivative(piece.formula, self.name))
                height, slope = (value_at(part, self.name, self.at) for part in parts)
                yield _Line(height, slope, None)
        for left, right in itertools.permutations(corners, 2):
            if left.x.value < right.x.value and not (here < left.x.value or here > right.x.value):
                slope = (right.y.term - left.y.term) / (right.x.term - left.x.term)
                height = left.y.term + slope * (self.at - left.x.term)
                yield _Line(height, slope, (left.x.term, right.x.term, right.y.term))

    def supports(self, sample: Sample) -> list[_Line]:
        """The lines through the hull at this eps that stay under it."""
        point, here = sample.point, at(self.at, sample.point)
        self.survey.add(difference(self.at, self.top))
        if here > at(self.top, point):
            return []
        pieces, origin = self.pieces(point), Mark(ZERO, arb(0))
        corners = [_Corner(origin, origin), *(self.corner(piece, piece.high, point) for piece in pieces)]
        corners += self._tangent_points(pieces, corners[:], point)
        self.survey.add(*(difference(self.at, corner.x.term) for corner in corners))
        rated = [
            (line, at(line.height, point), at(line.slope, point))
            for line in self._lines(pieces, corners, point)
        ]
        least = min((height for _, height, _ in rated), key=lambda height: height.mid())
        found = [
            line
            for line, height, slope in rated
            if not order(height, least)
            and not any(y.value < height + slope * (x.value - here) for x, y in corners)
        ]
        if not found:
            raise Undecided("the convex envelope has no closed form")
        self.survey.contest("psi", [line.height for line in found])
        return found

    def last_below(self, sample: Sample) -> list[Term]:
        """The greatest place at which the graph is no higher than the level `at`."""
        point, level = sample.point, at(self.at, sample.point)
        for piece in reversed(self.pieces(point)):
            end = self.corner(piece, piece.high, point)
            self.survey.add(difference(self.at, end.y.term))
            if not end.y.value > level:
                return [end.x.term]
            test = difference(piece.formula, self.at)
            marks = filter(None, (vanishes(test, self.name, root, point) for root in roots(test, self.name)))
            if found := [
                m.term for m in marks if not (m.value < piece.low.value or m.value > piece.high.value)
            ]:
                return found
        raise Undecided("psi has no inverse in closed form; at= gives its value at one point")


def closed_psi(problem: Problem, law: Step) -> Step:
    with precision(BITS):
        graph = _Graph(problem, law)
        outcomes = graph.survey.explore(graph.supports)
        finite = [(sample, lines) for sample, lines in outcomes if lines]
        heights = [(sample, [line.height for line in lines]) for sample, lines in finite]
        value = piecewise(graph.survey, heights, graph.written) if finite else OO
        if 0 < len(finite) < len(outcomes):
            value = app("if", app("<=", problem.at, graph.top), value, OO)
        supports = [
            (when, graph.written(height), graph.written(slope), chord and tuple(map(graph.written, chord)))
            for when, (height, slope, chord) in cases(graph.survey, finite)
        ]
    return by("convex_envelope", problem.claims("==", value), law, law=law.claim, supports=supports)


def closed_excess(problem: Problem, law: Step) -> Step:
    with precision(BITS):
        graph = _Graph(problem, law)

        def observe(sample: Sample) -> list[Term]:
            graph.survey.contest("excess", found := graph.last_below(sample))
            return found

        value = piecewise(graph.survey, graph.survey.explore(observe), graph.written)
    return excess_against(problem, "==", value, law)


def excess_against(problem: Problem, op: str, value: Term, law: Step) -> Step:
    step = by("excess_by_psi", problem.claims(op, value), law, law=law.claim)
    return step.explained(f"it inverts psi(eps) = {law.claim.children[-1].children[1]}")


def at_a_point(problem: Problem, law: Step) -> Step:
    function, top = curve_of(law.claim)
    with precision(BITS):
        beyond = not problem.context.names and at(problem.at, {}) > at(top, {})
        value = OO if beyond else printed(function(problem.at), problem.context)
    return by("at_a_point", problem.claims("==", value), law, law=law.claim)
