"""One-sided slopes of a loss, and its discrepancy."""

import functools

from workbench.checker.arithmetic.balls import precision
from workbench.checker.calculus import derivative
from workbench.checker.errors import Undecided
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, ZERO, Call, Term, Var, app, substitute, term_of
from workbench.prover.assembly import by_covering
from workbench.prover.contexts import Interval
from workbench.prover.curves.cases import cases, piecewise
from workbench.prover.curves.curves import Curve, Piece, limit_spot, substituted, value_at
from workbench.prover.curves.infima import Function, Germ, limit_step, slope_from_germ
from workbench.prover.curves.numeric import BITS, at, sign
from workbench.prover.curves.parameter_cells import ParameterCells, Sample
from workbench.prover.curves.printing import printed
from workbench.prover.reals.witnesses import listed

from .lemmas import shown
from .problems import Problem
from .undefined import at_values
from .wording import in_cases

Germs = tuple[Germ, Germ]


def germ_of(piece: Piece, side: int) -> Germ:
    """The piece as seen from its low end (side 1) or its high end."""
    near, far = (piece.low, piece.high)[::side]
    return far.term if far.value.is_finite() else near.term + side, piece.formula


def slope_of(germ: Germ, name: str, place: Term, order: int = 1) -> Term:
    formula = germ[1]
    for _ in range(order):
        formula = derivative(formula, name)
    return value_at(formula, name, place)


def _explored(
    problem: Problem, function: Function, place: Term
) -> tuple[ParameterCells, list[tuple[Sample, list[Germs]]]]:
    cells, name, scores = problem.cells(), problem.score.name, problem.setting.scores(ONE)
    term = function(problem.score)
    halves = Curve(term, name, Interval(scores.low, place)), Curve(term, name, Interval(place, scores.high))

    def observe(sample: Sample) -> list[Germs]:
        left, right = (half.layout(sample.point) for half in halves)
        germs = germ_of(left.pieces[-1], -1), germ_of(right.pieces[0], 1)
        cells.add(*left.borders, *right.borders, slope_of(germs[0], name, place))
        return [germs]

    return cells, cells.explore(observe)


def germs_at(problem: Problem, function: Function, place: Term = ZERO) -> Germs:
    """The formulas on both sides of a place, if they are the same for all values of the parameters."""
    with precision(BITS):
        found = {germs for _, (germs,) in _explored(problem, function, place)[1]}
    if len(found) != 1:
        raise Undecided("the formula near the threshold depends on the parameters")
    return found.pop()


def one_sided_slope(
    problem: Problem, function: Term, place: Term, side: int, germs: Germs, slope: Term
) -> Step:
    claim = problem.context.under(
        app("==", Call("one_sided_derivative", (function, place, term_of(side))), slope)
    )
    return slope_from_germ(claim, problem.score.name, germs, shown).as_routine()


def _missing_ratio(problem: Problem, sample: Sample, germs: Germs) -> Step | None:
    """The step that shows that there is no ratio of slopes at this sample, if there is none."""
    name, point = problem.score.name, sample.point
    whole = Curve(problem.setting.on_positive(problem.score), name, Interval(), [ZERO])
    ends = [
        (piece, side)
        for piece, side in whole.layout(point).open_ends
        if (piece.high, piece.low)[side > 0].term == ZERO
    ]
    if not ends and sign(at(slope_of(germs[0], name, ZERO), point)):
        return None
    values, spot = problem.exact_values(sample), limit_spot(*ends[0], name, point) if ends else None
    fixed = functools.partial(substitute, values=values | {name: Var("t")})
    left, jump = (fixed(germs[0][0]), fixed(germs[0][1])), spot and substituted(spot.probe, fixed)

    def show(closed: Problem) -> Step:
        body = app("undefined", closed.call)
        if jump:
            limit, near = limit_step(closed.context, "t", jump, shown)
            return closed.citing("jump_has_no_slope", body, shown, None, limit, **near)
        flat = one_sided_slope(closed, closed.setting.loss, ZERO, -1, (left, left), ZERO)
        return closed.citing("flat_from_the_left", body, None, None, flat)

    step = at_values(problem, values, show)
    why = "the loss jumps at 0" if jump else "the left slope of the loss at 0 is 0"
    return step.explained(
        f"with {listed(values)}, {why}" if values else why, undefined_at=values | {"t": ZERO}
    )


def closed_discrepancy(problem: Problem) -> Step:
    name, written = problem.score.name, functools.partial(printed, context=problem.context)

    def slopes(germs: Germs) -> tuple[Term, Term]:
        return slope_of(germs[0], name, ZERO), slope_of(germs[1], name, ZERO)

    with precision(BITS):
        cells, outcomes = _explored(problem, problem.setting.on_positive, ZERO)
        for sample, (germs,) in outcomes:
            if step := _missing_ratio(problem, sample, germs):
                return step
        ratios = [(sample, [slopes(germs)[1] / slopes(germs)[0]]) for sample, (germs,) in outcomes]
        value, found = piecewise(cells, ratios, written), cases(cells, outcomes)
    sentence = "the slope at 0 is {} from the left, and {} from the right"
    parts = ((when, sentence.format(*map(written, slopes(germs)))) for when, germs in found)
    body = app("==", problem.call, value)

    def in_case(germs: Germs, case: Sequent) -> Step:
        there, (left, right) = Problem(case, problem.call), slopes(germs)
        steps = [
            one_sided_slope(there, there.setting.loss, ZERO, side, germs, k)
            for side, k in ((-1, left), (1, right))
        ]
        return there.citing("ratio_of_slopes", body, None, None, *steps, left=left, right=right, ratio=value)

    ways = [(when, functools.partial(in_case, germs)) for when, germs in found]
    return by_covering(problem.context, body, ways, shown).explained(in_cases(parts))
