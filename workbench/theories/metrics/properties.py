"""Prove or refute a surrogate utility's sign conditions, lower bound and quasiconcavity."""

import contextlib
from collections.abc import Iterator

from workbench.checker import clock
from workbench.checker.errors import Rejected
from workbench.checker.statements import negation
from workbench.checker.steps import Step, derive
from workbench.checker.terms import FALSE, TRUE, Call
from workbench.prover.explanations import told
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by, decide

from ..analysis.procedures.verdicts import answer_in
from .procedures.confusion import sign_conditions
from .procedures.metrics import on_all_rates
from .questions import obstacle, parameters_in

_SECONDS = 1.0


def signs(goal: Goal) -> Findings:
    if why_not := obstacle(goal.call, goal.call.args[0]):
        yield why_not
        return
    answer, steps = answer_in(goal.equals(TRUE), "surrogate_signs", "assuming"), list[Step]()
    conditions = sign_conditions(goal.call.args[0])
    for name, condition in conditions.items():
        step = decide(statement := on_all_rates(answer, condition))
        if step is None or (step.claim != statement and goal.call.free):
            yield f"{name} was not shown for all values of the parameters; narrow them with assuming="
            return
        if step.claim != statement:
            point: object = next(
                (part.shows["counterexample"] for _, part in told([step]) if "counterexample" in part.shows),
                {},
            )
            failure = derive("coefficient_signs", goal.equals(FALSE), step.as_routine(), failing=name)
            yield failure.explained(f"it is not always so that {name}", counterexample=point)
        steps.append(step.as_routine())
    step = derive("coefficient_signs", goal.equals(TRUE), *steps, failing=None)
    yield step.explained(f"wherever all four rates are positive, {', '.join(conditions)}")


def _refuted(goal: Goal, rule: str, examples: Iterator[tuple[dict[str, object], str]]) -> Findings:
    for data, why in examples:
        with contextlib.suppress(Rejected):
            step = derive(rule, negation(goal.term), **data)
            where = {name: data[name] for name in ("mass", "eta")}
            yield step.explained(
                f"with mass = {data['mass']} and eta = {data['eta']}, {why}", counterexample=where
            )
    yield "its usual hypotheses were not proved, and no counterexample was found on two points"


def below(goal: Goal) -> Findings:
    if why_not := obstacle(goal.call, *goal.call.args):
        yield why_not
        return
    with contextlib.suppress(Rejected):
        yield by("surrogate_below_by_signs", goal.equals(TRUE)).explained(
            "the loss is above the 0-1 loss, so by the sign conditions it lowers the metric's numerator "
            "and raises its denominator"
        )
    from .examples import excesses

    yield from (
        [parameters_in(goal.call)]
        if goal.call.free
        else _refuted(goal, "surrogate_exceeds", excesses(*goal.call.args))
    )


def quasiconcave(goal: Goal) -> Findings:
    if why_not := obstacle(goal.call, *goal.call.args):
        yield why_not
        return
    convex = Call("convex", goal.call.args[1:])
    if not convex.free and (step := (yield from goal.decide(convex))) and step.claim == convex:
        with contextlib.suppress(Rejected):
            yield by("concave_over_convex", goal.equals(TRUE), step).explained(
                "the loss is convex, so by the signs of the coefficients the numerator is concave, "
                "and the denominator convex and positive"
            )
    from .examples import dips

    yield from (
        [parameters_in(goal.call)]
        if goal.call.free
        else _refuted(goal, "surrogate_dips", dips(*goal.call.args))
    )


def verdicts(goal: Goal) -> list[list[str]]:
    """What can be proved soon of the metric and the loss of a surrogate utility."""
    metric, loss = goal.call.args
    questions = {
        "sign conditions": Call("surrogate_signs", (metric,)),
        "below the metric": Call("surrogate_below", (metric, loss)),
        "quasiconcave": Call("surrogate_quasiconcave", (metric, loss)),
    }
    rows = []
    for name, question in questions.items():
        other = goal.about(question)
        with clock.attempt(min(_SECONDS, clock.remaining() / 8)):
            for _ in other.pursue():
                pass
        rows.append(
            [name, "unknown" if other.value is None else "proved" if other.value == TRUE else "refuted"]
        )
    return rows
