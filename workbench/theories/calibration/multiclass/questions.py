"""What every multiclass method starts from: a well-put question, and a lower bound on its losses."""

import contextlib
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from workbench import clock
from workbench.checker.arithmetic import numbers
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import holds, value
from workbench.checker.statements import all_of, negation
from workbench.checker.steps import Step
from workbench.checker.terms import (
    FALSE,
    ONE,
    REALS,
    TRUE,
    ZERO,
    Binder,
    Call,
    Term,
    Var,
    app,
    is_op,
    subterms,
    term_of,
)
from workbench.prover.citing import by_definition
from workbench.prover.goals import Findings, Goal
from workbench.prover.instances import CLOSED
from workbench.prover.proving import decide
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.errors import InputError

from ..procedures.stationarity import always
from .methods import applies
from .problems import MAX_CLASSES, OPTIONS, Problem, Vector, in_unit_interval, is_multiclass, problem_of

_LOWER_BOUNDS = (ZERO, term_of(-(10**9)))
_COUNTING = "The scores f[j] and the label y count from 0."
Model = dict[str, Term]
AnyProblem = TypeVar("AnyProblem", bound=Problem)


def check_options(call: Call) -> None:
    loss, count = call.args[0], call.option("classes")
    if not is_multiclass(loss):
        cause = (
            "classes=, subject_to= and conditions on p[j] need a multiclass loss, and this one has no f[j]"
        )
        raise InputError(
            cause, loss.place, "Write it in the scores f[j] and the label y, or drop the option."
        )
    for name, given in call.options:
        if name not in (*OPTIONS, "at", "width"):
            raise InputError(f"{name}= is for binary losses, and this loss is multiclass", given.place)
    if count is None:
        raise InputError(
            "a multiclass loss needs classes=, the number of classes", call.place, "Add classes=3."
        )


def _is_shown(statement: Term) -> bool:
    with clock.attempt(clock.remaining() / 10):
        return (step := decide(statement)) is not None and step.claim == statement
    return False


def _refuse_contradiction(conditions: Sequence[Term], trials: Iterable[Term], cause: str, call: Call) -> None:
    if not any(succeeds(holds, trial) for trial in trials) and _is_shown(always(conditions, FALSE)):
        raise InputError(cause, call.place, "Correct or drop one of the conditions.")


def _refuse_undefined(conditions: Sequence[Term], name: str, call: Call) -> None:
    needed = defined(all_of(conditions))
    if needed != TRUE and _is_shown(negation(always([], needed))):
        fix = "Guard it: `A and B` looks at B only where A holds."
        raise InputError(f"{name}= has no value at some vectors", (call.option(name) or call).place, fix)


def refuse_misused_vectors(call: Call) -> None:
    loss, count = call.args[0], dict(call.options)["classes"]
    if not count.free and not 2 <= (numbers.integer(value(count)) or 0) <= MAX_CLASSES:
        raise InputError(f"classes must be a whole number from 2 to {MAX_CLASSES}, not {count}", count.place)
    for name, letter, what in (("subject_to", "f", "scores"), ("assuming", "p", "probabilities")):
        condition = call.option(name)
        if isinstance(condition, Binder) and condition.kind == "->" and condition.names != (letter,):
            fix = "Put conditions on f[j] in subject_to=, and conditions on p[j] in assuming=."
            raise InputError(f"{name}= is a condition on the {what} {letter}[j] alone", condition.place, fix)
    for node in subterms(loss):
        if (
            is_op(node, "index")
            and node.children[0].free <= call.free
            and not is_op(node.children[0], "list", "index")
        ):
            raise InputError(f"{node.children[0]} cannot be indexed in a loss, only the scores f", node.place)
    if isinstance(loss, Binder):
        scores = Var(loss.names[0])
        indexed = sum(is_op(node, "index") and node.children[0] == scores for node in subterms(loss))
        if sum(node == scores for node in subterms(loss)) > indexed:
            raise InputError(f"{scores} stands without an index", loss.place, _COUNTING)


def written_problem(call: Call, write: Callable[[Call], AnyProblem]) -> AnyProblem | str:
    """The problem, or why no method can take it. An index out of range is an input error."""
    try:
        problem = write(call)
        require(problem.losses and problem.allowed and problem.context, "the problem cannot be written out")
    except Undecided as error:
        return str(error)
    except Rejected as error:
        raise InputError(str(error), call.args[0].place, _COUNTING) from None
    return problem


def refuse_bad_conditions(problem: Problem, call: Call) -> None:
    _refuse_undefined(problem.constraints, "subject_to", call)
    _refuse_undefined(problem.allowed, "assuming", call)
    ties = ([level] * problem.dimension for level in (ZERO, ONE / problem.dimension))
    trials = (problem.at(all_of(problem.constraints), tie) for tie in ties)
    _refuse_contradiction(problem.constraints, trials, "no scores meet the constraints", call)
    uniform = problem.at(all_of(problem.assumptions), (), [ONE / problem.classes] * problem.classes)
    cause = "the assumptions contradict each other: no distribution meets them"
    _refuse_contradiction(problem.allowed, [uniform], cause, call)


def _validated(goal: Goal) -> Problem | str:
    check_options(call := goal.call)
    refuse_misused_vectors(call)
    if parameters := call.with_options(at=None, width=None).free:
        return f"no answer was found for all values of {', '.join(sorted(parameters))}; try numbers"
    if isinstance(problem := written_problem(call, problem_of), Problem):
        refuse_bad_conditions(problem, call)
    return problem


def _reading(goal: Goal) -> Problem | str:
    require(applies(goal.term), "the question is not about classes")
    return goal.cached(_validated)


def validate(goal: Goal) -> Findings:
    if isinstance(obstacle := _reading(goal), str):
        yield obstacle
    elif (at := goal.call.option("at")) and succeeds(holds, negation(in_unit_interval(at))):
        yield "for a multiclass loss, delta is found only where 0 < eps < 1"


def refuse(goal: Goal) -> Findings:
    if applies(goal.term):
        cause = f"{goal.call.name} is for binary losses, in the margin t"
        raise InputError(
            cause, goal.call.place, "Of a multiclass loss, ask calibrated, delta, psi or excess."
        )
    yield from ()


def problem_for(goal: Goal) -> Problem:
    if isinstance(problem := _reading(goal), str):
        raise Undecided(problem)
    return problem


def model_of(conditions: Sequence[Term], names: Iterable[Term] = ()) -> Model | None:
    """Values that meet the conditions, for their variables and these."""
    from workbench.backends import smt

    free = sorted(app("tuple", *conditions, *names).free)
    return smt.model([(name, REALS) for name in free], conditions)


def origin_of(problem: Problem) -> Vector:
    """Some scores that meet the constraints."""
    for level in (ZERO, ONE / problem.classes, ONE, -ONE):
        if succeeds(holds, problem.feasible(tie := [level] * problem.dimension)):
            return tie
    none = decide(problem.context.statement)
    if none is None or (point := none.shows.get("counterexample")) is None:
        raise Undecided("no scores were found that meet the constraints")
    return [point[str(score)] for score in problem.scores]


def _lower_bound(goal: Goal) -> Step | None:
    problem = problem_for(goal)
    for height in _LOWER_BOUNDS:
        with contextlib.suppress(Rejected), clock.attempt(clock.remaining() / 4):
            return problem.bounded_below(CLOSED, origin_of(problem), height)
    return None


def known_lower_bound(goal: Goal) -> Step | None:
    """The step that the losses are bounded below, if there is one."""
    return goal.cached(_lower_bound)


def lower_bound_for(goal: Goal) -> Step:
    if (bounded := known_lower_bound(goal)) is None:
        raise Undecided("no lower bound on the loss was found")
    return bounded


def verdict(goal: Goal, step: Step, answer: Term = TRUE) -> Step:
    """The goal's answer, from a step that gives it in the terms of the theorems."""
    return by_definition(goal.equals(answer), goal.call.name, lambda _: step)
