"""A distribution at which optimal scores make a wrong report, as a step and in words."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.checker.errors import Undecided
from workbench.checker.steps import Step
from workbench.checker.terms import ZERO, Term
from workbench.prover.goals import Goal
from workbench.prover.reals.arrays import as_float
from workbench.prover.reals.simplifying import simplified

from ..calibration.multiclass.optimality import multipliers, optimality
from ..calibration.multiclass.problems import Vector
from .problems import TargetProblem
from .questions import concluded


@dataclass(frozen=True)
class Witness:
    """Each short step from the scores in the direction makes the report. It is strict if no optimum is right."""

    probabilities: Vector
    scores: Vector
    report: int
    direction: Vector
    is_strict: bool = False


def least_risk(problem: TargetProblem, probabilities: Sequence[Term], scores: Sequence[Term]) -> Step:
    if (step := optimality(problem, probabilities, scores)) is None:
        raise Undecided("the scores were not proved optimal")
    return step


def _in_words(problem: TargetProblem, witness: Witness) -> str:
    p, report, ending = witness.probabilities, witness.report, "s" * (problem.dimension == 1)
    costs = [simplified(problem.at(problem.mean(row.children), (), p)) for row in problem.target.children]
    best = min(problem.reports, key=lambda each: as_float(costs[each]))
    makes = f"{'name' if problem.is_ranking else 'make'}{ending}"
    makes = makes if set(witness.direction) == {ZERO} else f"lie{ending} on a border with"
    return (
        f"at {problem.of_distribution(p)} {problem.of_scores(witness.scores)} {'has' if ending else 'have'} the "
        f"least risk, {simplified(problem.risk_at(p, witness.scores))}, and {makes} {problem.of_report(report)}, "
        f"at the cost {costs[report]}, though {problem.of_report(best)} would cost {costs[best]}"
        + "; all optimal scores there are wrong"
        * witness.is_strict
    )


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
        _in_words(problem, witness), probabilities=p, scores=scores, **multipliers(problem, p, scores)
    )
