"""Whether a loss is convex: by the curvature of its pieces, and its slopes where they meet."""

import functools
import itertools
from collections.abc import Iterator
from fractions import Fraction

from workbench.checker.arithmetic.balls import precision
from workbench.checker.calculus import derivative
from workbench.checker.errors import Undecided
from workbench.checker.sequents import Sequent
from workbench.checker.statements import negation
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, OO, ZERO, Call, Num, Term, app, subterms
from workbench.checker.unknowns import is_opaque
from workbench.prover.assembly import by_covering, cited
from workbench.prover.citing import by_definition
from workbench.prover.contexts import Interval
from workbench.prover.curves.cases import cases, condition
from workbench.prover.curves.curves import Curve, Piece, stationary
from workbench.prover.curves.infima import Germ
from workbench.prover.curves.numeric import BITS, Point, at
from workbench.prover.curves.parameter_cells import Mark, Sample, difference, in_order, middle
from workbench.prover.curves.printing import printed
from workbench.prover.explanations import told
from workbench.prover.instances import Given, function_of
from workbench.prover.proving import decide
from workbench.prover.reals.tidying import shortest
from workbench.prover.wording import in_words

from .lemmas import shown
from .problems import Problem
from .slopes import Germs, germ_of, one_sided_slope, slope_of
from .wording import in_cases

Shape = tuple[tuple[Term, ...], tuple[Term, ...], tuple[Term | None, ...]]  # knots, formulas, slopes
Bulge = tuple[tuple[Term, ...], tuple[Germ, Germ] | None]
_HALVINGS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100)


class _BulgeSearch:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.cells, self.name = problem, problem.cells(), problem.score.name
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
        step = decide(inner.assuming(inside).under(app(">=", bend, 0)))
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
        self.cells.add(*borders)
        slopes = (self._support(left.high, left, right, point) for left, right in itertools.pairwise(pieces))
        shape = tuple(p.high.term for p in pieces[:-1]), tuple(p.formula for p in pieces), tuple(slopes)
        return shape, bulges


def _slopes_at(problem: Problem, knot: Term, germs: Germs) -> tuple[list[Step], dict[str, Term]]:
    slopes = [slope_of(germ, problem.score.name, knot) for germ in germs]
    steps = [
        one_sided_slope(problem, problem.setting.loss, knot, side, germs, slope)
        for side, slope in zip((-1, 1), slopes, strict=True)
    ]
    return steps, {"k": knot, "left": slopes[0], "right": slopes[1]}


def _bending(shape: Shape, name: str) -> str:
    knots, formulas, _ = shape
    slopes = [shortest(derivative(formula, name)) for formula in formulas]
    if not knots:
        return f"the second derivative, {shortest(derivative(slopes[0], name))}, is never negative"
    return f"the slope never falls: it is {', then '.join(map(str, slopes))}, changing at {in_words(knots)}"


def _by_pieces(call: Call, shape: Shape, context: Sequent) -> Step:
    """Each piece is convex, and is joined to those before it."""
    (knots, formulas, supports), problem = shape, Problem(context, call)
    name, loss, ends = problem.score.name, problem.setting.loss, [-OO, *knots, OO]

    def between(theorem: str, low: Term, high: Term, *premises: Step, **values: Given) -> Step:
        body = Call("convex_between", (loss, low, high))
        return cited(theorem, context, body, shown, *premises, f=loss, a=low, b=high, **values)

    pieces = []
    for (low, high), formula in zip(itertools.pairwise(ends), formulas, strict=True):
        slope = derivative(formula, name)
        g, d, bend = (function_of(name, each) for each in (formula, slope, derivative(slope, name)))
        pieces.append(between("second_derivative_test", low, high, g=g, d=d, bend=bend))
    joined = pieces[0]
    for i, (knot, support) in enumerate(zip(knots, supports, strict=True)):
        before, after, both = ends[i], ends[i + 2], (joined, pieces[i + 1])
        if support is None:
            left, right = knot - 1 if before == -OO else before, knot + 1 if after == OO else after
            steps, values = _slopes_at(problem, knot, ((left, formulas[i]), (right, formulas[i + 1])))
            joined = between("convex_across_knot", -OO, after, *both, *steps, **values)
        else:
            joined = between("convex_across_support", -OO, after, *both, near=before, k=knot, s=support)
    return by_definition(context.under(call), "convex", lambda _: joined)


def _by_bulge(call: Call, bulge: Bulge, context: Sequent) -> Step:
    (points, germs), problem = bulge, Problem(context, call)
    steps, values = (
        _slopes_at(problem, points[0], germs) if germs else ([], dict(zip("xyz", points, strict=True)))
    )
    theorem = "concave_kink" if germs else "above_a_chord"
    return problem.citing(theorem, negation(call), shown, None, *steps, f=problem.setting.loss, **values)


def _bulge_sentence(points: tuple[Term, ...]) -> str:
    if len(points) == 1:
        return f"the slope drops at {points[0]}"
    return "at {1} the loss lies above its chord from {0} to {2}".format(*points)


def convexity(problem: Problem, or_not: bool = True) -> tuple[Term, list[Step]]:
    """The condition for convexity, with the steps for where it holds and where it fails.

    Without `or_not`, it raises `Undecided` unless the loss is always convex.
    """
    problem.require_defined()
    with precision(BITS):
        search = _BulgeSearch(problem)
        outcomes = search.cells.explore(search.observe)
        if not or_not and any(bulges for _, (_, bulges) in outcomes):
            raise Undecided("the loss is not convex")
        region = condition(search.cells, [(sample, not bulges) for sample, (_, bulges) in outcomes])
        shapes = cases(search.cells, [(s, [shape]) for s, (shape, bulges) in outcomes if not bulges])
        faults = cases(search.cells, [(s, bulges) for s, (_, bulges) in outcomes if bulges])
    steps = []
    if shapes:
        ways = [(when, functools.partial(_by_pieces, problem.call, shape)) for when, shape in shapes]
        step = by_covering(problem.where(region).context, problem.call, ways, shown)
        why = in_cases([(when, _bending(shape, problem.score.name)) for when, shape in shapes])
        steps.append(step.explained(why))
    if faults:
        ways = [(when, functools.partial(_by_bulge, problem.call, bulge)) for when, bulge in faults]
        step = by_covering(problem.unless(region).context, negation(problem.call), ways, shown)
        steps.append(
            step.explained(in_cases((when, _bulge_sentence(points)) for when, (points, _) in faults))
        )
    return region, steps
