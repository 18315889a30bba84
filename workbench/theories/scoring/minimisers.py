"""The score of least risk: in closed form, enclosed, or shown to be missing or not alone."""

import contextlib
import functools
from collections.abc import Iterator
from fractions import Fraction

from flint import arb

from workbench.checker.arithmetic.balls import precision
from workbench.checker.calculus import derivative
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, OO, ZERO, Num, Term, Var, app, is_op, substitute, subterms
from workbench.prover.assembly import body_of, by_covering, linked
from workbench.prover.citing import cite
from workbench.prover.contexts import context_of
from workbench.prover.curves.branches import first_choice
from workbench.prover.curves.cases import cases, piecewise
from workbench.prover.curves.curves import Curve, Spot, Unbounded, substituted
from workbench.prover.curves.numeric import BITS, Point, at, order
from workbench.prover.curves.parameter_cells import Mark, ParameterCells, Sample, in_order, middle
from workbench.prover.curves.printing import printed
from workbench.prover.goals import Findings, Goal
from workbench.prover.instances import Given, function_of
from workbench.prover.reals.witnesses import listed

from ..calibration.binary.enclosures import decimal, width_of
from ..calibration.binary.estimates import Estimates
from ..calibration.binary.lemmas import by, equal_by_bounds, knowing, reaching, shown
from ..calibration.binary.problems import NoValue, Problem, learning
from ..calibration.binary.undefined import at_values
from ..calibration.binary.verdicts import convex_loss
from ..calibration.binary.wording import in_cases
from ..calibration.procedures.stationarity import degree
from .stationarity import Side, Sides, link_values, margin_problem, without_value

_MOST_WITNESSES = 3
Surroundings = tuple[tuple[Side, bool], ...]  # each side of a score, and whether the risk has a slope


class _Search:
    """The best scores at each case of the parameters and eta."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.cells, self.scores = problem, problem.cells(), problem.setting.scores(ONE)
        self.risk = problem.setting.risk(problem.at)
        self.curve = Curve(
            self.risk(problem.score), problem.score.name, self.scores, solve=problem.equations.roots
        )
        self.cells.add(problem.at - problem.setting.pivot)
        self.outcomes = self.cells.explore(self._observe)

    def _inner_scores(self, sample: Sample) -> Iterator[Term]:
        """Two in each piece, in case the risk is level there."""
        for piece in self.curve.layout(sample.point).pieces:
            ends = [end.term for end in (piece.low, piece.high) if end.value.is_finite()] or [ZERO]
            low = piece.low.term if piece.low.value.is_finite() else ends[0] - 2
            high = piece.high.term if piece.high.value.is_finite() else ends[-1] + 2
            yield from (centre := middle(low, high), middle(centre, high))

    def _observe(self, sample: Sample) -> tuple[list[Term], Spot]:
        """The distinct best scores, and a place where the infimum is reached or approached."""
        borders: list[Term] = []
        try:
            ((least, spots),) = self.curve.lowest(sample.point, [self.scores], borders)
        except Unbounded as found:
            return [], Spot(found.probe, -OO)
        self.cells.add(*borders)
        self.cells.contest("best", [spot.value for spot in spots])
        risks = {score: at(self.risk(score), sample.point) for score in self._inner_scores(sample)}
        lowest = functools.reduce(arb.min, risks.values(), least)
        scores = [spot.probe[0] for spot in spots if spot.probe[1] is None and not order(least, lowest)]
        scores += [score for score, risk in risks.items() if not order(risk, lowest)]
        return [mark.term for mark in in_order(Mark(s, at(s, sample.point)) for s in scores)], spots[0]


def _not_one(problem: Problem, sample: Sample, scores: list[Term], spot: Spot) -> Step:
    values = problem.exact_values(sample)
    fixed = functools.partial(substitute, values=values | {problem.score.name: Var("t")})
    probe, ends = substituted(spot.probe, fixed), [printed(fixed(score)) for score in scores]

    def show(closed: Problem) -> Step:
        body = app("undefined", closed.call)
        if ends:
            return closed.citing("two_best_scores", body, eta=closed.at, a=ends[0], b=ends[-1])
        return closed.citing("no_best_score", body, reaching(probe), eta=closed.at, v=fixed(spot.value))

    why = f"no score has the least risk: it is only approached, as the score tends to {probe[0]}"
    if ends:
        why = f"the scores {ends[0]} and {ends[-1]} both have the least risk"
    place = listed(values | {"eta": printed(fixed(problem.at))})
    return at_values(problem, values, show).explained(f"at {place}, {why}", undefined_at=values)


def _undoing_tangents(need: Term) -> Step:
    context, body = context_of(need)
    for node in subterms(body):
        if is_op(node, "atan") and is_op(tangent := node.children[0], "tan"):
            law = cite("atan_of_tan", context, x=tangent.children[0])
            return by("rewriting", need, law, equations=[body_of(law).children])
    return shown(need)


def _by_link(problem: Problem, context: Sequent, low: Term, high: Term) -> tuple[Step, Step]:
    """The two bounds, for a smooth loss whose link rises."""
    parts, why = link_values(problem)
    values: dict[str, Given] = dict(parts)
    values |= {"eta": problem.at, "low": low, "high": high}
    values |= {
        "from_end": low == printed(-problem.setting.reach),
        "to_end": high == printed(problem.setting.reach),
    }
    lower, upper = (
        problem.citing("minimiser_by_link", app(op, problem.call, end), _undoing_tangents, context, **values)
        for op, end in ((">=", low), ("<=", high))
    )
    return lower.explained(why), upper


def _surroundings(problem: Problem, cells: ParameterCells, score: Term, point: Point) -> Surroundings:
    """Only a curved loss in pieces needs them."""
    loss = problem.setting.tilt(1)(problem.score)
    if not first_choice(loss) or degree(loss) <= 2:
        return ()
    sides = (Sides(problem, score, cells).towards(side, point) for side in (-1, 1))
    return tuple((side, bool(order(at(side.slopes.at(problem.at), point), arb(0)))) for side in sides if side)


def _by_convexity(problem: Problem, score: Term, sides: Surroundings, context: Sequent) -> Step:
    setting, name, eta = problem.setting, problem.score.name, problem.at
    outer = Problem(problem.parameters, problem.call)
    convex = (convex_loss(outer, loss, 4) for loss in dict.fromkeys((setting.loss, setting.negative)))
    values: dict[str, Given] = {"eta": eta, "m": score, "left": [], "right": []}
    fars, kinks = [ZERO, ZERO], [False, False]
    for side, is_kink in sides:
        (far, own), (other_far, other) = side.germs
        slope = derivative(formula := eta * own + (1 - eta) * other, name)
        row = [function_of(name, part) for part in (formula, slope, derivative(slope, name))]
        values["right" if side.side > 0 else "left"] = [row]
        fars[side.side > 0] = (
            app("min" if side.side > 0 else "max", far, other_far) if far != other_far else far
        )
        kinks[side.side > 0] = is_kink
    equation = app("==", problem.call, score)
    return problem.citing(
        "convex_minimiser", equation, knowing(*convex), context, **values, fars=fars, kinks=kinks
    )


def _only_best(problem: Problem, score: Term, sides: Surroundings, value: Term, context: Sequent) -> Step:
    equation, step = app("==", problem.call, score), None
    with contextlib.suppress(Rejected):
        if sides:
            step = _by_convexity(problem, score, sides, context)
        else:
            step = equal_by_bounds(context, equation, *_by_link(problem, context, score, score))
    step = step or problem.citing("only_best_score", equation, shown, context, eta=problem.at, m=score)
    return linked(context, app("==", problem.call, value), shown, step, app("==", score, value))


def _merit(problem: Problem, score: Term) -> str:
    risk = printed(problem.setting.risk(problem.at)(score), problem.context)
    is_plain = not any(is_op(node, "tan") for node in subterms(risk))
    return f"the score {score} alone has the least risk" + f", {risk}" * is_plain


def closed_minimiser(problem: Problem) -> Step:
    written = functools.partial(printed, context=problem.context)
    with precision(BITS):
        search = _Search(problem)
        faults = [(sample, *found) for sample, found in search.outcomes if len(found[0]) != 1]
        faults = [fault for fault in faults if not fault[0].extreme]
        for fault in sorted(faults, key=lambda fault: not fault[0].is_generic)[:_MOST_WITNESSES]:
            with contextlib.suppress(Rejected):
                return _not_one(problem, *fault)
        require(not faults, "the best score seems to be missing somewhere, or not to be alone")
        outcomes = [(sample, scores) for sample, (scores, _) in search.outcomes if len(scores) == 1]
        named = [
            (when, printed(m, problem.context.assuming(when))) for when, m in cases(search.cells, outcomes)
        ]
        # Each is shorter in its own case, and may then serve for others.
        outcomes = [(s, [m for when, m in named if at(when, s.point)]) for s, _ in outcomes]
        value = piecewise(search.cells, outcomes, written)
        labelled = [(s, [(m, _surroundings(problem, search.cells, m, s.point))]) for s, (m, *_) in outcomes]
        found = cases(search.cells, labelled)
    ways = [(when, functools.partial(_only_best, problem, *label, value)) for when, label in found]
    step = by_covering(problem.context, app("==", problem.call, value), ways, shown)
    parts = ((when, _merit(problem.where(when), score)) for when, score in named)
    places = (score for _, (scores, _) in search.outcomes for score in scores)
    return problem.equations.credited(step.explained(in_cases(parts)), *places)


def _enclosure(problem: Problem) -> tuple[Step, Step]:
    """Near its minimum the risk is level, so its estimate needs twice the digits."""
    width, reach = width_of(problem), problem.setting.reach
    best = Estimates(problem, min(width, Fraction(1)) ** 2 / 10**6).best(problem.at, ONE).score
    if not isinstance(best, Num):
        raise Undecided("the best score was not found")
    low, high = (decimal(best.value, width, up) for up in (False, True))
    with precision(BITS):
        ends = -reach if at(low + reach, {}) < 0 else low, reach if at(high - reach, {}) > 0 else high
    return _by_link(problem, problem.context, *ends)


def minimiser(goal: Goal) -> Findings:
    problem = margin_problem(goal.call)
    try:
        problem.require_defined()
        yield learning(closed_minimiser, problem)
    except NoValue as found:
        yield without_value(problem, found)
    except Rejected:
        yield "no closed form was proved; link(...) gives the inverse, and at= encloses a value"
        if not problem.context.names:
            yield from _enclosure(problem)
