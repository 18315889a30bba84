"""psi and excess from any delta in closed form: its lower convex hull, and the inverse of that."""

import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from flint import arb

from workbench.checker.arithmetic.balls import precision
from workbench.checker.calculus import derivative
from workbench.checker.equivalence import same
from workbench.checker.errors import Undecided
from workbench.checker.rules.theories import unfolded
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_query
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, OO, TRUE, ZERO, App, Call, Term, Var, app, fresh, substitute
from workbench.prover.assembly import body_of, by_covering, cited, linked, specialised
from workbench.prover.citing import by_definition, unfolding
from workbench.prover.contexts import Interval, context_of, split_at_infinity
from workbench.prover.curves.cases import cases, piecewise
from workbench.prover.curves.curves import Curve, Piece, limit_spot, value_at, zeros
from workbench.prover.curves.infima import Function
from workbench.prover.curves.numeric import BITS, Point, at, order
from workbench.prover.curves.parameter_cells import Mark, Sample, difference, vanishes
from workbench.prover.curves.printing import printed
from workbench.prover.instances import Given, Instantiation, Prover, function_of
from workbench.prover.reals.roots import roots

from .infinite_values import in_both_ranges
from .lemmas import by, equal_by_bounds, shown
from .margins import point_of
from .problems import Problem, Solution
from .wording import Chord, with_distribution


def _variable_of(law: Step) -> str:
    if not (
        isinstance(query := body_of(law).children[0], Call) and isinstance(point := point_of(query), Var)
    ):
        raise Undecided("the law must be about a variable point")
    return point.name


def curve_of(law: Step) -> tuple[Function, Term]:
    """For `forall ...: query(at=x) == value`: the finite values, and the greatest x that has one."""
    name, (finite, value) = _variable_of(law), split_at_infinity(body_of(law).children[1])
    match finite:
        case App("true"):
            top = ONE
        case App("<=", (left, top)) if left == Var(name) and name not in top.free:
            pass
        case _:
            raise Undecided("the law does not say where its value is finite")
    return lambda point: substitute(value, {name: point}), top


def _is_capped(law: Step) -> bool:
    """Whether the value is oo from some place on."""
    return split_at_infinity(body_of(law).children[1])[0] != TRUE


def law_at(law: Step, context: Sequent, point: Term) -> Step:
    return specialised(law, context, shown, **{_variable_of(law): point})


def _as_needed(step: Step, need: Term, *queries: str) -> Step:
    """A step about queries, with their definitions unfolded on either side until it is what is needed."""
    if same(step.claim, need) or not queries:
        return step
    name, *others = queries
    step = step if unfolded(step.claim, name) == step.claim else unfolding(step, name)
    if unfolded(need, name) == need:
        return _as_needed(step, need, *others)
    return by_definition(need, name, lambda other: _as_needed(step, other, *others))


def _citing(
    theorem: str, problem: Problem, context: Sequent, body: Term, show: Prover, **values: Given
) -> Step:
    """psi and excess are defined from a calibration function, which the theorem takes as it stands."""

    def on_curve(claim: Term) -> Step:
        meaning = context_of(claim)[1]
        curve, top, _ = meaning.children[0].children
        needs = Instantiation(theorem, context, D=curve, top=top, **values).instance.hypotheses
        told = map(show, filter(has_query, needs))  # as premises, they keep their explanations
        return cited(theorem, context, meaning, shown, *told, D=curve, top=top, **values)

    return by_definition(context.under(body), problem.call.name, on_curve)


def _by_law(theorem: str, problem: Problem, law: Step, context: Sequent, body: Term, **values: Given) -> Step:
    def show(need: Term) -> Step:
        inner = context_of(need)[0]
        return _as_needed(law_at(law, inner, Var(inner.names[-1])), need, "psi", "delta")

    function, reach = curve_of(law)
    formula = function_of(problem.score.name, function(problem.score))
    return _citing(theorem, problem, context, body, show, g=formula, reach=reach, **values)


class _Corner(NamedTuple):
    """A point of the graph at which the hull may leave it."""

    x: Mark
    y: Mark


class _Line(NamedTuple):
    height: Term
    slope: Term
    chord: Chord | None


class _Graph:
    """The finite part of the graph that a law gives, over the variables of a problem."""

    def __init__(self, problem: Problem, law: Step) -> None:
        function, self.top = curve_of(law)
        self.name, self.at, self.cells = problem.score.name, problem.at, problem.cells()
        self.curve = Curve(function(problem.score), self.name, Interval(ZERO, self.top))
        self.solve = problem.equations.roots
        self.written = functools.partial(printed, context=problem.context)

    def printed(self, line: _Line) -> _Line:
        chord = line.chord and (
            self.written(line.chord[0]),
            self.written(line.chord[1]),
            self.written(line.chord[2]),
        )
        return _Line(self.written(line.height), self.written(line.slope), chord)

    def pieces(self, point: Point) -> list[Piece]:
        layout = self.curve.layout(point)
        self.cells.add(*layout.borders)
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
        self.cells.add(*borders)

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
        self.cells.add(difference(self.at, self.top))
        if here > at(self.top, point):
            return []
        pieces, origin = self.pieces(point), Mark(ZERO, arb(0))
        corners = [_Corner(origin, origin), *(self.corner(piece, piece.high, point) for piece in pieces)]
        corners += self._tangent_points(pieces, corners[:], point)
        self.cells.add(*(difference(self.at, corner.x.term) for corner in corners))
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
        self.cells.contest("psi", [line.height for line in found])
        return found

    def last_below(self, sample: Sample) -> list[Term]:
        """The greatest place at which the graph is no higher than the level `at`."""
        point, level = sample.point, at(self.at, sample.point)
        for piece in reversed(self.pieces(point)):
            end = self.corner(piece, piece.high, point)
            self.cells.add(difference(self.at, end.y.term))
            if not end.y.value > level:
                return [end.x.term]
            test = difference(piece.formula, self.at)
            marks = filter(
                None, (vanishes(test, self.name, root, point) for root in self.solve(test, self.name))
            )
            if found := [
                m.term for m in marks if not (m.value < piece.low.value or m.value > piece.high.value)
            ]:
                return found
        raise Undecided("psi has no inverse in closed form; at= gives its value at one point")


def closed_psi(problem: Problem, delta: Solution) -> Step:
    law = delta.step
    with precision(BITS):
        graph = _Graph(problem, law)
        outcomes = graph.cells.explore(graph.supports)
        finite = [(sample, lines) for sample, lines in outcomes if lines]
        heights = [(sample, [line.height for line in lines]) for sample, lines in finite]
        value = piecewise(graph.cells, heights, graph.written) if finite else OO
        if 0 < len(finite) < len(outcomes):
            value = app("if", app("<=", problem.at, graph.top), value, OO)
        supports = [(when, graph.printed(line)) for when, line in cases(graph.cells, finite)]

    def on_line(line: _Line, plain: Term, case: Sequent) -> Step:
        values: dict[str, Given] = {
            "capped": _is_capped(law),
            "eps": problem.at,
            "height": line.height,
            "rate": line.slope,
        }
        if line.chord:
            left, right, last = line.chord
            values |= {
                "left": left,
                "right": right,
                "last": last,
                "from_origin": left == ZERO,
                "to_top": right == ONE and not _is_capped(law),
            }
        theorem = "envelope_on_chord" if line.chord else "envelope_at_tangent"
        step = _by_law(theorem, problem, law, case, app("==", problem.call, line.height), **values)
        return linked(case, app("==", problem.call, plain), shown, step, app("==", line.height, plain))

    def within(context: Sequent, plain: Term) -> Step:
        ways = [(when, functools.partial(on_line, line, plain)) for when, line in supports]
        return by_covering(context, app("==", problem.call, plain), ways, shown)

    def beyond(context: Sequent) -> Step:
        return _by_law(
            "envelope_beyond_reach",
            problem,
            law,
            context,
            app("==", problem.call, OO),
            floor=0,
            eps=problem.at,
        )

    step = in_both_ranges(problem.context, app("==", problem.call, value), within, beyond)
    return with_distribution(step, delta, problem, [(when, line.chord) for when, line in supports])


def closed_excess(problem: Problem, law: Step) -> Step:
    with precision(BITS):
        graph = _Graph(problem, law)

        def observe(sample: Sample) -> list[Term]:
            graph.cells.contest("excess", found := graph.last_below(sample))
            return found

        value = piecewise(graph.cells, outcomes := graph.cells.explore(observe), graph.written)
    places = (place for _, found in outcomes for place in found)
    return problem.equations.credited(excess_against(problem, "==", value, law), *places)


def excess_against(problem: Problem, op: str, value: Term, law: Step) -> Step:
    def bound(side: str) -> Step:
        values: dict[str, Given] = {
            "capped": _is_capped(law),
            "level": problem.at,
            "v": value,
            "above": side == ">=",
        }
        return _by_law(
            "excess_by_formula", problem, law, problem.context, app(side, problem.call, value), **values
        )

    equation = app("==", problem.call, value)
    step = equal_by_bounds(problem.context, equation, bound(">="), bound("<=")) if op == "==" else bound(op)
    return step.explained(f"it inverts psi(eps) = {body_of(law).children[1]}")


def excess_by_point(problem: Problem, op: str, value: Term, known: Step) -> Step:
    """From the height of psi at the value; or anywhere, if the value is an end of [0, 1]."""
    fact = unfolding(known, "psi")

    def show(need: Term) -> Step:
        return by("consequence", need, fact, facts=[fact.claim])

    values: dict[str, Given] = {
        "level": problem.at,
        "eps": fact.claim.children[0].children[-1],
        "v": value,
        "above": op == ">=",
    }
    return _citing("excess_by_point", problem, problem.context, app(op, problem.call, value), show, **values)


def at_a_point(problem: Problem, law: Step) -> Step:
    function, top = curve_of(law)
    with precision(BITS):
        beyond = not problem.context.names and at(problem.at, {}) > at(top, {})
        value = OO if beyond else printed(function(problem.at), problem.context)
    there = law_at(law, problem.context, problem.at)
    equation = app("==", body_of(there).children[1], value)
    return linked(problem.context, app("==", problem.call, value), shown, there, equation)
