"""A distribution at which optimal scores make a wrong report, as a step and in words."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.checker.errors import Undecided
from workbench.checker.evaluate import holds
from workbench.checker.steps import Step
from workbench.checker.terms import Term
from workbench.prover.goals import Goal
from workbench.prover.reals.arrays import as_float
from workbench.prover.reals.simplifying import simplified
from workbench.reading.targets import has_target

from ..calibration.multiclass.optimality import multipliers, optimality
from ..calibration.multiclass.problems import Vector
from .problems import TargetProblem
from .questions import concluded


@dataclass(frozen=True)
class Witness:
    """Each short step from the scores in the direction makes the report. If strict, no optimum is right."""

    probabilities: Vector
    scores: Vector
    report: int
    direction: Vector
    is_strict: bool = False


def least_risk(problem: TargetProblem, probabilities: Sequence[Term], scores: Sequence[Term]) -> Step:
    if (step := optimality(problem, probabilities, scores)) is None:
        raise Undecided("the scores were not proved optimal")
    return step


def _in_words(problem: TargetProblem, witness: Witness, names_classes: bool) -> str:
    p, scores, report = witness.probabilities, witness.scores, witness.report
    costs = [simplified(problem.at(problem.mean(row.children), (), p)) for row in problem.target.children]
    best = min(problem.reports, key=lambda each: as_float(costs[each]))
    made = [r for r in problem.reports if holds(problem.at(problem.regions[r], scores))]
    verb = "predict" if names_classes else "name" if problem.is_ranking else "make"
    verb = f"may {verb}" if made != [report] else verb + "s" * (problem.dimension == 1)
    if names_classes:
        fault = f"{verb} class {report}, though class {best} is likelier"
    else:
        fault = f"{verb} {problem.of_report(report)}, at the cost {costs[report]}"
        fault += f", though {problem.of_report(best)} would cost {costs[best]}"
    least = f" {simplified(problem.risk_at(p, scores))}," if problem.degree <= 2 else ""
    return (
        f"at {problem.of_distribution(p)} {problem.of_scores(scores)} "
        f"{'has' if len(scores) == 1 else 'have'} the least risk,{least} and {fault}"
    ) + "; all optimal scores there are wrong" * witness.is_strict


def refutation(goal: Goal, problem: TargetProblem, witness: Witness, remark: str = "") -> Step:
    p, scores = witness.probabilities, witness.scores
    cited = problem.citation(
        "optimal_scores_misreport",
        p=p,
        r=witness.report,
        f=scores,
        d=witness.direction,
        lowest=problem.risk_at(p, scores),
    )
    step = problem.cite(cited, least_risk(problem, p, scores), claim=cited.instance.parts[0])
    return concluded(goal, problem, step.explained(remark)).explained(
        _in_words(problem, witness, not has_target(goal.call)),
        probabilities=p,
        scores=scores,
        **multipliers(problem, p, scores),
    )
