"""Calibration of a smooth symmetric loss whose scores meet one smooth constraint: a sphere, or a ball."""

from workbench.checker.calculus import derivative
from workbench.checker.errors import require
from workbench.checker.terms import Term, is_op
from workbench.prover.citing import function
from workbench.prover.goals import Findings, Goal
from workbench.reading.targets import has_target

from ..calibration.multiclass.inequalities import prove_hypothesis
from ..calibration.multiclass.questions import lower_bound_for, problem_for, verdict
from ..calibration.procedures.stationarity import degree

_REACH = 10**6


def calibrated(goal: Goal) -> Findings:
    require(goal.call.option("subject_to") and not has_target(goal.call), "the scores are free")
    problem = problem_for(goal)
    require(len(problem.constraints) == 1 and problem.symmetric, "there is no one symmetric constraint")
    (constraint,), names = problem.constraints, list(map(str, problem.scores))
    require(is_op(constraint, "==", "<=", ">="), "the constraint is not closed")
    left, right = constraint.children[:: -1 if is_op(constraint, ">=") else 1]
    require(degree(left - right) > 1, "the surface is flat")

    def gradient(term: Term) -> list[Term]:
        return [function(names, derivative(term, name)) for name in names]

    bounded, slopes = lower_bound_for(goal), list(map(gradient, problem.losses))
    cited = problem.citation(
        "calibrated_on_a_surface",
        c=function(names, left - right),
        dc=gradient(left - right),
        dL=slopes,
        reach=_REACH,
        solid=not is_op(constraint, "=="),
    )
    step = cited.step(bounded, prover=prove_hypothesis)
    yield verdict(goal, step).explained(
        "at the best scores the gradients of the risk and of the constraint are parallel, and no exchange of "
        "two scores gains; all such scores put only likeliest classes first"
    )
