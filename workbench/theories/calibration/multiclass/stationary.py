"""Decide calibration by asking a solver whether stationary scores can be wrong."""

import contextlib
from collections.abc import Sequence

from workbench import clock
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.registry import needs
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step, checked, rests_on
from workbench.checker.terms import TRUE, ZERO, Binder, Call, Term, app, substitute
from workbench.prover.citing import Citation
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.decision_procedures import solver_verdict
from workbench.prover.reals.linear import linear_attempt

from .counterexamples import refutation
from .folding import Fold
from .inequalities import prove_hypothesis
from .optimality import is_convex
from .problems import Problem, Vector
from .questions import Model, lower_bound_for, model_of, problem_for, verdict

_FEW_VARIABLES = 30
_FEW_CASES = 150
_FEW_CLASSES = 3
_MOST_RIVALS = 200
_REACH = 1000


def _settled(statement: Term, is_linear: bool) -> Step | Model:
    """A step for the statement, by the checker alone if that is cheap; or values at which it may fail."""
    if is_linear and isinstance(statement, Binder) and len(statement.variables) <= _FEW_VARIABLES:
        with contextlib.suppress(Undecided):
            found = linear_attempt(statement, _FEW_CASES)
            if isinstance(found, Step):
                return found.as_routine()
    found = solver_verdict(statement)
    return found.as_routine() if isinstance(found, Step) else found


def claims_about_minima(cited: Citation) -> list[Term]:
    """The theorem's hypotheses `at_minima(...)`, one for each class that may be predicted."""
    bodies = ((need, Sequent.of(need).body) for need in cited.instance.hypotheses)
    return [need for need, body in bodies if isinstance(body, Call) and body.name == "at_minima"]


def at_minima(claim: Term, is_linear: bool) -> Step | Model:
    """The step for such a claim, or stationary scores and a distribution at which it may fail."""
    *regular, last = [need for need in needs("stationarity", claim, {}) if isinstance(need, Term)] or [TRUE]
    premises = [prove_hypothesis(need).as_routine() for need in regular]
    found = _settled(last, is_linear)
    return checked("stationarity", claim, {}, (*premises, found)) if isinstance(found, Step) else found


def about_minima(steps: Sequence[Step], fault: str) -> str:
    """The sentence for steps by which no scores of least risk have a fault."""
    who = "Z3" if "solver" in rests_on(steps) else "an exact search through the cases of the kinks"
    return (
        "the least risk is attained. There the slopes of the active pieces, weighted by p, cancel, up to "
        f"multipliers of the constraints; it is left to {who} that no allowed p and scores do so {fault}"
    )


def monotonicity(problem: Problem) -> list[Step]:
    """The step that lets the solver take scores to be sorted, if there are enough for that to matter."""
    if not problem.symmetric or problem.classes <= _FEW_CLASSES or problem.degree > 1:
        return []
    ordered = problem.context.assuming(app(">=", problem.scores[1], problem.scores[0]))
    found = _settled(ordered.under(app(">=", *problem.losses[:2])), False)
    return [found] if isinstance(found, Step) else []


def entries_of(model: Model, variables: Sequence[Term]) -> Vector:
    return [model.get(str(variable), ZERO) for variable in variables]


def best_scores(problem: Problem, probabilities: Sequence[Term], convex: bool) -> Vector:
    """Optimal scores for a piecewise-linear loss that is bounded below: the best stationary ones."""
    system, given = problem.stationarity, problem.point(probabilities)
    *conditions, height = (substitute(part, given) for part in (*system.conditions, system.height))
    best: Vector = []
    lower: list[Term] = []
    while not (best and convex) and (model := model_of([*conditions, *lower], problem.scores)):
        best = entries_of(model, problem.scores)
        lower = [app("<", height, problem.risk_at(probabilities, best))]
    require(best, "no scores are stationary")
    return best


def attainment(problem: Problem, bounded: Step) -> Step:
    """That there are best scores among those that predict any one class."""
    if problem.degree <= 2:
        return problem.citation("frank_wolfe").step(bounded, prover=prove_hypothesis).as_routine()
    for inside in (False, True):
        with contextlib.suppress(Rejected):
            alike = problem.everywhere.symmetric
            cited = problem.citation("bounded_scores_attain", alike=alike, inside=inside, reach=_REACH)
            return cited.step(bounded, prover=prove_hypothesis).as_routine()
    raise Undecided("the least risk may not be attained")


def calibrated(goal: Goal) -> Findings:
    problem, bounded = problem_for(goal), lower_bound_for(goal)
    is_linear, attained = problem.degree <= 1, attainment(problem, bounded)
    if not is_linear:
        yield None  # a nonlinear solver is slow to give up, so the other methods go first
    rivals: list[Vector] = []
    monotone = monotonicity(problem)
    while len(rivals) < _MOST_RIVALS:
        cited = problem.citation(
            "optimal_scores_are_right", alike=problem.symmetric, sorts=bool(monotone), rivals=rivals
        )
        steps: list[Step] = []
        with clock.limit(clock.remaining() / (1 if is_linear else 2)):
            for claim in claims_about_minima(cited):
                if not isinstance(found := at_minima(claim, is_linear), Step):
                    break
                steps.append(found)
        if isinstance(found, Step):
            yield verdict(
                goal, cited.step(bounded, attained, *monotone, *steps, prover=prove_hypothesis)
            ).explained(about_minima(steps, "with a less likely class on top"))
            return
        p, scores = (entries_of(found, variables) for variables in (problem.probabilities, problem.scores))
        best = best_scores(problem, p, False) if is_linear and not is_convex(problem) else scores
        if problem.risk_at(p, best) == problem.risk_at(p, scores):
            yield refutation(goal, Fold(problem, problem.classes), p, scores)
            return
        rivals.append(best)
        yield None
