"""Whether one score is calibrated for its target, and for which values of the parameters."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from workbench import clock
from workbench.checker.arithmetic.balls import precision
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_query
from workbench.checker.statements import denied, negation
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, TRUE, ZERO, Call, Num, Term, app, is_op
from workbench.prover.assembly import by_covering
from workbench.prover.contexts import context_of
from workbench.prover.curves.cases import cases, condition
from workbench.prover.curves.curves import substituted
from workbench.prover.curves.infima import Probe
from workbench.prover.curves.numeric import BITS, at
from workbench.prover.curves.parameter_cells import Sample
from workbench.prover.curves.printing import printed
from workbench.prover.goals import Findings, Goal
from workbench.prover.instances import Given
from workbench.prover.reals.roots import roots

from ..calibration.binary.closed_forms import conditional
from ..calibration.binary.lemmas import by, knowing, shown
from ..calibration.binary.problems import Problem
from ..calibration.binary.regret_bounds import beaten
from ..calibration.binary.regrets import Regret, by_parameters, rivals_of
from ..calibration.binary.verdicts import convex_loss
from ..calibration.binary.wording import beats, in_cases, scores_of
from ..scoring.stationarity import Side, Sides, link_values
from .lines import Line, Span, is_of_one_score
from .regrets import cells_with_eta, nearly_best, span_regrets, wrong_spans

Detail = Any  # each way has its own: a rival or a best score, or the sides of the ends of a span


class _Outcome(NamedTuple):
    """At one sample: why each wrong span loses, and those that do not."""

    reasons: dict[Span, list[Detail]]
    faults: list[tuple[Span, Detail]]


Outcomes = Sequence[tuple[Sample, _Outcome]]


class _ByRegrets:
    """From the least risk of each span, in closed form."""

    def __init__(self, line: Line) -> None:
        self.line, self.cells = line, cells_with_eta(line)

    def outcomes(self) -> Outcomes:
        def outcome(regrets: list[Regret]) -> _Outcome:
            faults = [(r.zone, spot.probe) for r in regrets if r.vanishes for spot in r.wrong]
            return _Outcome({r.zone: list(rivals_of(r)) for r in regrets}, faults)

        return [(sample, outcome(found)) for sample, found in span_regrets(self.line, self.cells, False)]

    def why(self, reasons: dict[Span, list[tuple[Term, Detail]]]) -> str:
        problem, named = self.line.problem, self.line.named
        parts = (
            (when, beats(rival, problem, f"may {named(span.report)}", gap))
            for span, found in reasons.items()
            for when, (gap, rival) in found
        )
        return f"where its report is wrong, a score loses a positive amount: {in_cases(parts)}"

    def fixed(self, probe: Probe, change: Callable[[Term], Term]) -> Probe:
        return substituted(probe, change)

    def loses(self, span: Span, reason: tuple[Term, Probe | None], body: Term, context: Sequent) -> Step:
        return beaten(body.children[0], body, (TRUE, *reason), context)

    def is_best(self, span: Span, eta: Term, probe: Probe, context: Sequent) -> Step:
        body = negation(self.line.call)
        return self.line.citing("span_is_best", context, body, nearly_best(probe), eta=eta, **span.position)

    def merit(self, span: Span, eta: Term, probe: Probe) -> tuple[str, Term | None]:
        verb = "approaches" if probe[1] else "has"
        return f"{scores_of(probe, self.line.problem)} {verb} the least risk", printed(probe[0])


class _BySlopes:
    """From the slopes of the risk at the ends of each span. No minimiser need be known."""

    def __init__(self, line: Line) -> None:
        self.line, self.cells, self.guide = line, cells_with_eta(line), _guide(line)
        self.pivots = [
            root for border in self.cells.borders[line.eta.name] for root in roots(border, line.eta.name)
        ]
        self.sides = {edge: Sides(line.problem, edge, self.cells) for edge in line.edges}

    def why(self, _: object) -> str:
        return f"{self.guide.why}; wherever a report is wrong, a small step past its scores lowers the risk"

    def _observe(self, sample: Sample) -> _Outcome:
        line, outcome = self.line, _Outcome({}, [])
        for span in wrong_spans(line, sample.point):
            ends = [(side, self.sides.get(span.end(side))) for side in (-1, 1)]
            steps = [sides.towards(side, sample.point) for side, sides in ends if sides]
            if None in steps:
                raise Undecided("the loss has no slope where the report changes")
            rates = {step: step.side * step.slopes.at(line.eta) for step in steps if step}
            self.cells.add(*rates.values(), *(step.slopes.at(eta) for step in rates for eta in self.pivots))
            if gaining := [step for step, rate in rates.items() if at(rate, sample.point) < 0]:
                outcome.reasons[span] = list(gaining)
            else:
                outcome.faults.append((span, tuple(rates)))
        return outcome

    def outcomes(self) -> Outcomes:
        return self.cells.explore(self._observe)

    def fixed(self, steps: tuple[Side, ...], _: Callable[[Term], Term]) -> tuple[Side, ...]:
        return steps

    def _knowing(self, context: Sequent, *steps: Side) -> Callable[[Term], Step]:
        slopes = (known for step in steps for known in step.proved(self.line.problem, context))
        return knowing(self.guide.as_routine(), *slopes)

    def loses(self, span: Span, step: Side, body: Term, context: Sequent) -> Step:
        values: dict[str, Given] = {**span.ends, "eta": self.line.eta, "edge": step.place, "step": step.row}
        return self.line.problem.citing(
            "step_off_a_span", body, self._knowing(context, step), context, **values
        )

    def is_best(self, span: Span, eta: Term, steps: tuple[Side, ...], context: Sequent) -> Step:
        left, right = ([step.row for step in steps if step.side == side] for side in (-1, 1))
        values: dict[str, Given] = {**span.position, "eta": eta, "left": left, "right": right}
        body = negation(self.line.call)
        return self.line.citing("no_step_off_a_span", context, body, self._knowing(context, *steps), **values)

    def merit(self, span: Span, eta: Term, steps: tuple[Side, ...]) -> tuple[str, Term | None]:
        for step in steps:
            if printed(step.slopes.at(eta), self.line.context) == ZERO:
                return (
                    f"the risk is stationary at the score {step.place}, which has the least risk",
                    step.place,
                )
        return (
            f"the risk falls towards the scores with {span.scores.holds(self.line.score)}, where it is least",
            None,
        )


def _guide(line: Line) -> Step:
    """That the slopes at a score tell on which side the best scores lie."""
    setting, problem = line.setting, Problem(line.parameters, line.problem.call)
    body = Call("slopes_guide", (setting.loss, setting.negative, setting.reach))
    with contextlib.suppress(Rejected):
        convex = [convex_loss(problem, loss, 2) for loss in dict.fromkeys((setting.loss, setting.negative))]
        return problem.citing("convex_slopes_guide", body, None, None, *convex).explained(
            "the risk is convex"
        )
    with clock.attempt(clock.remaining() / 3):
        parts, why = link_values(problem)
        return problem.citing("linked_slopes_guide", body, **parts).explained(why)
    raise Undecided("the risk may have several local minima")


Way = _ByRegrets | _BySlopes


def _holds(way: Way, problem: Problem, inside: Outcomes) -> Step:
    line, spans = way.line, iter(way.line.spans)
    with precision(BITS):
        reasons = {
            span: cases(way.cells, [(s, found.reasons[span]) for s, found in inside if span in found.reasons])
            for span in line.spans
        }

    def show(need: Term) -> Step:
        if not has_query(need):
            return shown(need)
        span, (context, body) = next(spans), context_of(need)
        is_right, loses = body.children
        if not (found := reasons[span]):
            return by("consequence", need, facts=[is_right])
        wrong = context.assuming(denied(is_right))
        ways = [(when, functools.partial(way.loses, span, reason, loses)) for when, reason in found]
        return by("parts", need, by_covering(wrong, loses, ways, shown))

    return line.citing("calibrated_by_spans", problem.context, line.call, show).explained(way.why(reasons))


def _plainness(fault: tuple[Term, Span, Detail]) -> tuple[bool, int]:
    eta = fault[0]
    return eta in (ZERO, ONE), eta.value.denominator if isinstance(eta, Num) else 10**9 * eta.depth


def _fails(way: Way, problem: Problem, found: list[tuple[Term, tuple[Term, Span, Detail]]]) -> Step:
    line = way.line
    ways = [(when, functools.partial(way.is_best, span, eta, data)) for when, (eta, span, data) in found]
    step = by_covering(problem.context, negation(line.call), ways, shown)
    parts, shows = [], []
    for when, (eta, span, data) in found:
        merit, score = way.merit(span, eta, data)
        regret = ZERO if line.context.names else printed(line.regret(span.report, eta))
        fault = (
            f"whose target regret is {regret}"
            if isinstance(regret, Num) and regret != ZERO
            else "which is wrong"
        )
        parts.append((when, f"at eta = {eta} {merit}, and may {line.named(span.report)}, {fault}"))
        shows.append({"eta": eta, "score": score, "report": span.report})
    return step.explained(in_cases(parts), **shows[0])


def _without_roots(term: Term, context: Sequent) -> Term:
    """A paper writes log(x)/2 for log(sqrt(x))."""
    if is_op(term, "log") and is_op(root := term.children[0], "sqrt"):
        return app("log", printed(root.children[0], context)) / 2
    return term.map(lambda part: _without_roots(part, context))


def verdict(line: Line, kind: type[Way]) -> Step:
    """The answer, with the condition on any parameters."""
    line.require_cut()
    problem = Problem(line.context, line.call)
    with precision(BITS):
        way = kind(line)
        fibres = by_parameters(way.outcomes(), line.parameters.names)

        def faults(fibre: Outcomes) -> Iterator[tuple[Term, Span, Detail]]:
            for sample, outcome in fibre:
                fixed = functools.partial(sample.eliminated, names=[line.eta.name])
                for span, data in outcome.faults:
                    yield printed(fixed(line.eta), line.context), span, way.fixed(data, fixed)

        judged = [(fibre, sorted(faults(fibre), key=_plainness)) for fibre in fibres]
        outer = way.cells.restricted(line.parameters.names, solved=False)
        verdicts = [(fibre[0][0], not found) for fibre, found in judged]
        region = condition(outer, verdicts)
        solved = _without_roots(
            condition(way.cells.restricted(line.parameters.names), verdicts), line.context
        )
        witnesses = cases(outer, [(fibre[0][0], found) for fibre, found in judged if found])
    inside = [each for fibre, found in judged if not found for each in fibre]
    steps = [_holds(way, problem.where(region), inside)] if inside else []
    steps += [_fails(way, problem.unless(region), witnesses)] if witnesses else []
    step = conditional(problem, region, steps)
    if solved != region:
        with contextlib.suppress(Rejected), clock.attempt(clock.remaining() / 4):
            claim = line.context.under(app("iff", line.call, solved))
            return by("rewriting", claim, step, equations=[(solved, region)])
    return step


def by_slopes(line: Line) -> Step:
    """The slope of a risk is linear in the target's parameters, if it can be solved for no other."""
    with contextlib.suppress(Rejected):
        return verdict(line, _BySlopes)
    require(line.target.free and len(line.context.names) > 1, "there is no other parameter to solve for")
    line.solved_for = line.target.free
    return verdict(line, _BySlopes)


def calibrated(goal: Goal) -> Findings:
    require(is_of_one_score(goal.call), "the question has no target of its own, or has more scores")
    line = Line(Problem.about(goal.call).context, goal.call)
    yield from line.wait_if_linear()
    with contextlib.suppress(Rejected):
        yield by_slopes(line)
    yield None
    yield verdict(line, _ByRegrets)
