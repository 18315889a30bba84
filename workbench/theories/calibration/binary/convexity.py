"""Whether a loss is convex: by the curvature of its pieces, and its slopes where they meet."""

import itertools
from collections.abc import Iterator
from fractions import Fraction

from workbench.checker.arithmetic.balls import precision
from workbench.checker.calculus import derivative
from workbench.checker.errors import Undecided
from workbench.checker.inequalities.abstraction import is_opaque
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, ZERO, Num, Term, app, subterms
from workbench.prover.explanations import told
from workbench.prover.proving import decide

from ...analysis.procedures.contexts import Interval
from ...analysis.procedures.infima import Germ
from .cases import cases, condition
from .curves import Curve, Piece, stationary
from .lemmas import by
from .numeric import BITS, Point, at
from .parameter_cells import Mark, Sample, difference, in_order, middle
from .printing import printed
from .problems import Problem
from .slopes import germ_of, slope_of
from .wording import in_cases

Shape = tuple[tuple[Term, ...], tuple[Term, ...], tuple[Term | None, ...]]  # knots, formulas, slopes
Bulge = tuple[tuple[Term, ...], tuple[Germ, Germ] | None]
_HALVINGS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100)


class _Search:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.survey, self.name = problem, problem.survey(), problem.score.name
        self.curve = Curve(problem.setting.on_positive(problem.score), self.name, Interval())

    def _above_chord(self, points: tuple[Term, ...], point: Point) -> bool:
        a, b, c = (at(term, point) for term in points)
        left, centre, right = (at(self.curve.term, {**point, self.name: x}) for x in (a, b, c))
        return bool(a < b < c and (c - a) * centre > (c - b) * left + (b - a) * right)

    def _around(self, before: Term, centre: Term, after: Term, point: Point) -> Iterator[Bulge]:
        """Three points ever nearer a centre. The lopsided ones straddle a jump."""
        for halvings in _HALVINGS:
            share = Num(Fraction(1, 2**halvings))
            left, right, near_left, near_right = (
                centre + (end - centre) * part for part in (share, share * share) for end in (before, after)
            )
            for points in ((left, centre, right), (left, near_left, centre), (centre, near_right, right)):
                if self._above_chord(points, point):
                    yield tuple(map(printed, points)), None
                    return

    def _concave_places(self, piece: Piece, point: Point, borders: list[Term]) -> Iterator[tuple[Term, ...]]:
        slope = Piece(piece.low, piece.high, derivative(piece.formula, self.name))
        bend = derivative(slope.formula, self.name)
        borders.append(bend)
        inflections = list(stationary(slope, self.name, point, borders))
        marks = [mark.term for mark in in_order([piece.low, *inflections, piece.high])] or [ZERO]
        before = [] if piece.low.value.is_finite() else [marks[0] - 2]
        after = [] if piece.high.value.is_finite() else [marks[-1] + 2]
        for low, high in itertools.pairwise([*before, *marks, *after]):
            if at(bend, {**point, self.name: at(centre := middle(low, high), point)}) < 0:
                yield low, centre, high
        if not point and any(map(is_opaque, subterms(bend))):
            yield from self._refuted_places(piece, bend)

    def _refuted_places(self, piece: Piece, bend: Term) -> Iterator[tuple[Term, ...]]:
        """The prover finds a concave stretch whose ends have no closed form."""
        inner, score = self.problem.context.declaring("t")
        inside = Interval(piece.low.term, piece.high.term).interior.holds(score)
        step = decide(inner.where(inside).states(app(">=", bend, 0)))
        for _, part in told([step] if step else []):
            if found := part.shows.get("counterexample"):
                yield found[self.name] - ONE, found[self.name], found[self.name] + ONE

    def _bulges(self, pieces: list[Piece], point: Point, borders: list[Term]) -> Iterator[Bulge]:
        for left, right in itertools.pairwise(pieces):
            knot, germs = left.high, (germ_of(left, -1), germ_of(right, 1))
            there = {**point, self.name: knot.value}
            drop = difference(*(slope_of(germ, self.name, knot.term) for germ in germs))
            borders += [drop, difference(*(slope_of(germ, self.name, knot.term, 0) for germ in germs))]
            if point and at(drop, point) > 0 and not any(self.curve.jumps(germ[1], there) for germ in germs):
                yield (knot.term,), germs
            yield from self._around(germs[0][0], knot.term, germs[1][0], point)
        for piece in pieces:
            for low, centre, high in self._concave_places(piece, point, borders):
                yield from self._around(low, centre, high, point)

    def _support(self, knot: Mark, left: Piece, right: Piece, point: Point) -> Term | None:
        """A slope to use at a knot where a formula for the derivative has no value."""
        slopes = [slope_of(germ_of(piece, 1), self.name, knot.term) for piece in (left, right)]
        known = [slope for slope in slopes if at(slope, point).is_finite()]
        return None if len(known) == 2 else known[0] if known else ZERO

    def observe(self, sample: Sample) -> tuple[Shape, list[Bulge]]:
        layout, point = self.curve.layout(sample.point), sample.point
        pieces, borders = layout.pieces, list(layout.borders)
        found = self._bulges(pieces, point, borders)
        bulges = list(found if point else itertools.islice(found, 1))
        self.survey.add(*borders)
        slopes = (self._support(left.high, left, right, point) for left, right in itertools.pairwise(pieces))
        shape = tuple(p.high.term for p in pieces[:-1]), tuple(p.formula for p in pieces), tuple(slopes)
        return shape, bulges


def _bulge_sentence(points: list[Term]) -> str:
    if len(points) == 1:
        return f"the slope drops at {points[0]}"
    return "at {1} the loss lies above its chord from {0} to {2}".format(*points)


def convexity(problem: Problem, or_not: bool = True) -> tuple[Term, list[Step]]:
    """The condition for convexity, with the steps for where it holds and where it fails.

    Without `or_not`, it raises `Undecided` unless the loss is always convex.
    """
    problem.require_defined()
    with precision(BITS):
        search = _Search(problem)
        outcomes = search.survey.explore(search.observe)
        if not or_not and any(bulges for _, (_, bulges) in outcomes):
            raise Undecided("the loss is not convex")
        region = condition(search.survey, [(sample, not bulges) for sample, (_, bulges) in outcomes])
        shapes = cases(search.survey, [(s, [shape]) for s, (shape, bulges) in outcomes if not bulges])
        faults = cases(search.survey, [(s, bulges) for s, (_, bulges) in outcomes if bulges])
    steps = []
    if shapes:
        layouts = [(when, *map(list, shape)) for when, shape in shapes]
        step = by("convex_by_pieces", problem.where(region).verdict(True), layouts=layouts)
        kinks = any(knots for _, (knots, _, _) in shapes)
        why = (
            "each piece bends upward, and the slope never drops where two meet"
            if kinks
            else "the second derivative is never negative"
        )
        steps.append(step.explained(why))
    if faults:
        listed = [(when, list(points), germs) for when, (points, germs) in faults]
        step = by("not_convex", problem.unless(region).verdict(False), bulges=listed)
        steps.append(step.explained(in_cases((when, _bulge_sentence(points)) for when, points, _ in listed)))
    return region, steps
