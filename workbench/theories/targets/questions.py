"""What every method here starts from and ends with: a well-put question, and its answer in its own words."""

from workbench import clock
from workbench.checker.answers import for_all_values
from workbench.checker.errors import Undecided, require
from workbench.checker.rules.theories import unfolded
from workbench.checker.sequents import Sequent
from workbench.checker.statements import any_of
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, ZERO, Call, app, substitute
from workbench.prover.citing import CLOSED, Given, by_definition, function
from workbench.prover.contexts import without_variable
from workbench.prover.explanations import counterexample_in
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by, decide
from workbench.reading.errors import InputError
from workbench.reading.targets import has_target

from ..calibration.multiclass import questions as multiclass
from ..calibration.multiclass.problems import Vector
from ..calibration.multiclass.undefined import ill_posed
from ..calibration.procedures.stationarity import always
from .problems import TargetProblem, target_problem

FEW_CLASSES = 4
_REACH = (
    "with a target or a rule, delta is found for continuous piecewise-linear losses and for squared ones, "
    "with a piecewise-linear rule and no parameters",
    "with a target or a rule, continuous piecewise-linear losses are decided, and most smooth convex ones",
)


def _parameters(call: Call) -> Sequent:
    context = Sequent.of(for_all_values(call)) if call.free else CLOSED
    for name in set(context.names) - call.with_options(at=None, width=None).free:
        context = without_variable(context, name)
    return Sequent(context.variables, context.conditions)


def _refuse_bad_rule(problem: TargetProblem, call: Call) -> None:
    if not (rule := call.option("predict") or call.option("threshold")) or not problem.rule:
        return
    claim = always(problem.constraints, any_of(problem.regions), problem.parameters)
    with clock.attempt(clock.remaining() / 4):
        if (step := decide(claim)) and step.claim == claim:
            problem.proved[claim] = step.as_routine()
        elif step:
            point = counterexample_in(step)
            scores = problem.of_scores([point.get(str(score), ZERO) for score in problem.scores])
            cause = f"predict= makes none of the reports 0 to {len(problem.reports) - 1} at {scores}"
            raise InputError(cause, rule.place, "A report is the number of a row of target=, counted from 0.")


def _validated(goal: Goal) -> TargetProblem | str:
    if not has_target(call := goal.call):
        multiclass.check_options(call)
    if call.option("classes"):
        multiclass.refuse_misused_vectors(call)
    problem = multiclass.written_problem(call, lambda each: _written(each, _parameters(call)))
    if isinstance(problem, TargetProblem):
        if not problem.parameters.names:
            multiclass.refuse_bad_conditions(problem, call)
        _refuse_bad_rule(problem, call)
    return problem


def _written(call: Call, parameters: Sequent) -> TargetProblem:
    problem = target_problem(call, parameters)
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
    if problem.floor is not None:
        return
    eps = ONE / 2 if (at := goal.call.option("at")) is None or at.free else at
    claim = app("undefined", substitute(goal.term, {"eps": eps}))
    meaning = unfolded(claim, goal.call.name).children[0]

    def no_value(p: Vector, scores: Vector, label: int | None, start: int) -> Step:
        values: dict[str, Given] = {
            "p": p,
            "f": function("s", scores),
            "falls": label is None,
            "y": label or 0,
        }
        top = meaning.children[1] if goal.call.name in ("psi", "excess") else ONE
        cited = problem.citation(
            "ill_posed_target", regions=problem.rule or [], top=top, eps=eps, start=start, **values
        )
        step = by_definition(claim, goal.call.name, lambda part: problem.cite(cited, claim=part))
        return by("example", goal.undefined(), step, values=[eps]) if goal.term.free else step

    if not problem.parameters.names:
        yield from ill_posed(problem, no_value)
