"""delta of a piecewise-linear loss, for any target and any piecewise-linear rule."""

from workbench.checker.errors import require
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step, derive
from workbench.checker.terms import ONE, REALS, ZERO, Term, app
from workbench.prover.assembly import linked, specialised
from workbench.prover.citing import CLOSED, Citation, Given, by_definition
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import prove
from workbench.prover.reals.simplex import Form

from ..calibration.multiclass.linear_delta import Rivals, whole_delta
from ..calibration.multiclass.problems import EPS, Vector
from .optima import Optima
from .problems import TargetProblem
from .questions import problem_for
from .rooms import as_functions, cells_of, direction_into, room_of


class _TargetRivals(Rivals):
    problem: TargetProblem

    def __init__(self, problem: TargetProblem) -> None:
        self.cells = cells_of(problem)
        self.rooms = as_functions(problem, list(map(room_of, self.cells)))
        super().__init__(problem, problem.reports)

    def gaps(self, report: int) -> dict[int, Form]:
        p, gaps = self.problem.probabilities, self.problem.gaps[report]
        return {other: dict(zip(p, map(value, gap), strict=True)) for other, gap in gaps.items()}

    def lower_bound(self, context: Sequent, finite: Term, height: Term) -> Citation:
        values: dict[str, Given] = {"rooms": self.rooms, "rivals": list(self.rivals.values()), "eps": EPS}
        return self.problem.citation(
            "rivals_beat_each_report", context, finite=finite, bound=height, **values
        )

    def upper_bound(self, scores: Vector, report: int, **values: Given) -> Citation:
        direction = direction_into(self.cells[report], scores)
        return self.problem.citation("delta_below_chord", f=scores, d=direction, j=report, **values)

    def cite(self, cited: Citation, *premises: Step, claim: Term | None = None) -> Step:
        return self.problem.cite(cited, *premises, claim=claim)


def delta(goal: Goal) -> Findings:
    problem, at = problem_for(goal), dict(goal.call.options)["at"]
    require(problem.degree <= 1 and not problem.parameters.names, "the loss is not piecewise linear")
    problem.require_floor()
    if at == EPS:
        yield (yield from whole_delta(_TargetRivals(problem), Sequent.of(goal.equals(ONE)), goal.term))
    elif not at.free and holds(app(">=", at, 1)):  # the range of a free eps may end at 1
        positive = Sequent((("eps", REALS),), (app(">", EPS, 0),))
        law = yield from whole_delta(_TargetRivals(problem), positive, goal.call.with_options(at=EPS))
        there = specialised(law, CLOSED, prove, eps=at)
        height = literal(value(formula := there.claim.children[1]))
        yield linked(CLOSED, goal.equals(height), prove, there, app("==", formula, height))


def at_zero(goal: Goal) -> Findings:
    """Optimal scores make some report, whose regret is not negative."""
    problem = problem_for(goal)
    require(goal.call.option("at") == ZERO and not problem.parameters.names, "eps is not 0")
    if found := Optima(problem).find():
        p, f = found
        report = next(r for r in problem.reports if holds(problem.at(problem.regions[r], f)))
        values: dict[str, Given] = {"d": [0] * len(f), "lowest": problem.risk_at(p, f), "eps": 0, "bound": 0}
        cited = problem.citation("delta_below_regret", p=p, r=report, f=f, **values)
        bounds = [problem.cite(cited, claim=part) for part in cited.instance.parts]
        step = by_definition(goal.equals(ZERO), "delta", lambda claim: derive("parts", claim, *bounds))
        yield step.explained("optimal scores have no regret")
