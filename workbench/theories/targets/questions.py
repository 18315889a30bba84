"""What every method here starts from and ends with: a well-put question, and its answer in its own words."""

from workbench import clock
from workbench.checker.errors import Undecided, require
from workbench.checker.sequents import Sequent
from workbench.checker.statements import any_of
from workbench.checker.steps import Step
from workbench.checker.terms import ZERO, Call, app
from workbench.prover.citing import by_definition
from workbench.prover.contexts import narrowed, ranges_of
from workbench.prover.explanations import counterexample_in
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by, decide
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.errors import InputError
from workbench.reading.targets import has_target

from ..calibration.citing import verdict_of
from ..calibration.multiclass import questions as multiclass
from ..calibration.multiclass.undefined import ill_posed
from ..calibration.procedures.stationarity import always
from .problems import TargetProblem, target_problem

FEW_CLASSES = 4
_REACH = (
    "with a target or a rule, delta is found for continuous piecewise-linear losses and for squared ones, "
    "with a piecewise-linear rule and no parameters",
    "with a target or a rule, continuous piecewise-linear losses are decided, and most smooth convex ones",
)


def _refuse_bad_rule(problem: TargetProblem, call: Call) -> None:
    if not (rule := call.option("predict") or call.option("threshold")) or not problem.rule:
        return
    claim = always(problem.constraints, any_of(problem.regions), problem.parameters)
    with clock.attempt(clock.remaining() / 4):
        if not succeeds(problem.prove, claim) and (step := decide(claim)):
            point = counterexample_in(step)
            scores = problem.of_scores([point.get(str(score), ZERO) for score in problem.scores])
            cause = f"predict= makes none of the reports 0 to {len(problem.reports) - 1} at {scores}"
            raise InputError(cause, rule.place, "A report is the number of a row of target=, counted from 0.")


def _validated(goal: Goal) -> TargetProblem | str:
    if not has_target(call := goal.call):
        multiclass.check_options(call)
    if call.option("classes"):
        multiclass.refuse_misused_vectors(call)
    problem = multiclass.written_problem(call, _written)
    if isinstance(problem, TargetProblem):
        if not problem.parameters.names:
            multiclass.refuse_bad_conditions(problem, call)
        _refuse_bad_rule(problem, call)
    return problem


def _written(call: Call) -> TargetProblem:
    problem = target_problem(call, narrowed(ranges_of(call), verdict_of(call).free))
    require(problem.regions or not problem.rule, "there is no report")
    return problem


def validate(goal: Goal) -> Findings:
    if has_target(goal.call) and isinstance(obstacle := goal.cached(_validated), str):
        yield obstacle
    elif has_target(goal.call) and goal.call.option("classes"):
        yield _REACH[goal.call.name == "calibrated"]


def problem_for(goal: Goal) -> TargetProblem:
    if isinstance(problem := goal.cached(_validated), str):
        raise Undecided(problem)
    return problem


def asymmetric_problem_for(goal: Goal) -> TargetProblem:
    """One with no parameter. A default question has methods of its own if it is large or symmetric."""
    if not has_target(goal.call):
        default = multiclass.problem_for(goal)
        require(default.classes <= FEW_CLASSES and not default.everywhere.symmetric, "others do better")
    require(not problem_for(goal).parameters.names, "this method is for one problem")
    return problem_for(goal)


def concluded(goal: Goal, problem: TargetProblem, step: Step) -> Step:
    """The step's claim about `target_calibrated` or `some_rule_works`, as one about the query."""
    context = Sequent.of(step.claim)
    claim = context.under(goal.term if isinstance(context.body, Call) else app("not", goal.term))
    if has_target(goal.call):
        return by_definition(claim, "calibrated", lambda _: step)
    same = problem.cite(problem.citation("argmax_is_a_rule", context))
    pair = Sequent.of(same.claim).body.children
    return by_definition(
        claim, "calibrated", lambda each: by("rewriting", each, same, step, equations=[pair])
    )


def without_value(goal: Goal) -> Findings:
    require(has_target(goal.call), "the multiclass methods see to this")
    problem = problem_for(goal)
    if problem.floor is None and not problem.parameters.names:
        yield from ill_posed(goal, problem, "ill_posed_target")
