"""Decide calibration by asking a solver whether stationary scores can be wrong."""

import contextlib
from collections.abc import Iterator, Sequence

from workbench.checker import clock
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.steps import Step
from workbench.checker.terms import ZERO, Binder, Term, app
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.decision_procedures import solver_verdict
from workbench.prover.reals.linear import linear_attempt

from ..procedures.multiclass import Problem
from ..procedures.multiclass_rules import attainment, risk_at, stationary_scores_are_right
from ..procedures.scores import continuity
from ..procedures.stationarity import Stationarity
from .counterexamples import Model, Vector, model_of, refutation
from .folding import Fold
from .inequalities import established, proved
from .optimality import is_convex
from .questions import floor_for, problem_for

_FEW_VARIABLES = 30
_FEW_CASES = 150
_FEW_CLASSES = 3
_MOST_RIVALS = 200
_REACH = 1000


def settled(statement: Term, is_linear: bool = True) -> Step | Model:
    """A step for the statement, by the checker alone if that is cheap; or values at which it may fail."""
    if is_linear and isinstance(statement, Binder) and len(statement.variables) <= _FEW_VARIABLES:
        with contextlib.suppress(Undecided):
            found = linear_attempt(statement, _FEW_CASES)
            if isinstance(found, Step):
                return found.as_routine()
    verdict = solver_verdict(statement)
    return verdict.as_routine() if isinstance(verdict, Step) else verdict


def monotonicity(problem: Problem) -> list[Step]:
    """The step that lets the solver take scores to be sorted, if there are enough for that to matter."""
    if not problem.symmetric or problem.classes <= _FEW_CLASSES or problem.degree > 1:
        return []
    found = settled(problem.monotone(), False)
    return [found] if isinstance(found, Step) else []


def entries_of(model: Model, variables: Sequence[Term]) -> Vector:
    return [model.get(str(variable), ZERO) for variable in variables]


def best_scores(problem: Problem, probabilities: Sequence[Term], convex: bool) -> Vector:
    """Optimal scores for a piecewise-linear loss that is bounded below: the best stationary ones."""
    system = Stationarity(zip(probabilities, problem.losses, strict=True), problem.constraints)
    best: Vector = []
    lower: list[Term] = []
    while not (best and convex) and (model := model_of([*system.conditions, *lower], problem.scores)):
        best = entries_of(model, problem.scores)
        lower = [app("<", system.height, risk_at(problem, probabilities, best))]
    require(best, "no scores are stationary")
    return best


def _attainment(problem: Problem) -> tuple[int | None, bool, list[Step]]:
    for reach, inside in ((None, False), (_REACH, False), (_REACH, True)):
        with contextlib.suppress(Rejected):
            return reach, inside, [proved(need).as_routine() for need in attainment(problem, reach, inside)]
    raise Undecided("the least risk may not be attained")


def _first_failure(statements: Iterator[Term], is_linear: bool) -> list[Step] | Model:
    steps = []
    for statement in statements:
        if not isinstance(found := settled(statement, is_linear), Step):
            return found
        steps.append(found)
    return steps


def calibrated(goal: Goal) -> Findings:
    problem, floor = problem_for(goal), floor_for(goal)
    is_linear = problem.degree <= 1
    continuous = [proved(need).as_routine() for need in continuity([*problem.losses, *problem.constraints])]
    reach, inside, attained = _attainment(problem)
    if not is_linear:
        yield None  # a nonlinear solver is slow to give up, so the other methods go first
    rivals: list[Vector] = []
    monotone = monotonicity(problem)
    while len(rivals) < _MOST_RIVALS:
        with clock.limit(clock.remaining() / (1 if is_linear else 2)):
            found = _first_failure(stationary_scores_are_right(problem, rivals, bool(monotone)), is_linear)
        if isinstance(found, list):
            data = {
                "rivals": rivals,
                "reach": reach,
                "inside": inside,
                "monotone": bool(monotone),
                "floor": floor.height,
            }
            premises = (*floor.steps, *continuous, *attained, *monotone, *found)
            yield established("calibrated_by_stationarity", goal.term, *premises, **data).explained(
                "the least risk is attained, and all scores that meet the conditions for a minimum "
                "put only likeliest classes first"
            )
            return
        p, scores = (entries_of(found, variables) for variables in (problem.probabilities, problem.scores))
        best = best_scores(problem, p, False) if is_linear and not is_convex(problem) else scores
        if risk_at(problem, p, best) == risk_at(problem, p, scores):
            yield refutation(goal, Fold(problem, problem.classes), p, scores)
            return
        rivals.append(best)
        yield None
