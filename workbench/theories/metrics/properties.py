"""Prove or refute a surrogate utility's sign conditions, lower bound and quasiconcavity."""

import contextlib
from collections.abc import Callable, Iterator
from fractions import Fraction

from workbench import clock
from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.rules.logic import instance_of
from workbench.checker.sequents import Sequent
from workbench.checker.statements import conjuncts, forall, negation
from workbench.checker.steps import Step
from workbench.checker.terms import FALSE, REALS, TRUE, Binder, Call, Term, app, term_of
from workbench.prover.citing import Citation, by_definition, cite, concluded
from workbench.prover.contexts import ranges_of
from workbench.prover.explanations import counterexample_in
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by, decide, prove
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.parser import form

from .coefficients import (
    FP,
    PRIOR,
    TP,
    Coefficients,
    are_coefficients,
    by_algebra,
    coefficients,
    coefficients_at,
)
from .examples import Example, dips, excesses
from .questions import answered, obstacle, parameters_in
from .utilities import Ratio, Surrogate

_SECONDS = 1.0
_SPARE_PRIORS = (Fraction(1, 2), Fraction(1, 3), Fraction(1, 10), Fraction(9, 10))


def _on_all_rates(context: Sequent, body: Term) -> Term:
    rates = [(rate.name, REALS) for rate in (PRIOR, TP, FP)]
    positive = form("0 < TP < prior and 0 < FP < 1 - prior")
    return forall((*context.variables, *rates), (*context.conditions, positive), body)


def _scaled(context: Sequent, metric: Term) -> Coefficients:
    """The coefficients, with a denominator that is nowhere negative for a classifier that tosses a coin."""
    found = coefficients(metric)
    scale = cancelled(found.denominator(PRIOR / 2, (1 - PRIOR) / 2))
    if succeeds(prove, _on_all_rates(context, app(">", scale, 0))):
        return found
    return Coefficients(*(scale * part for part in found))


def _sign_conditions(found: Coefficients) -> dict[str, Term]:
    return {
        "a0 >= 0": app(">=", found.a0, 0),
        "b0 <= 0": app("<=", found.b0, 0),
        "a1 >= 0": app(">=", found.a1, 0),
        "b1 >= 0": app(">=", found.b1, 0),
        "numerator >= 0": app(">=", found.numerator(), 0),
        "denominator > 0": app(">", found.denominator(), 0),
    }


def _signs_hold(context: Sequent, metric: Term) -> Step:
    return Citation("sign_conditions", context, M=metric, F=_scaled(context, metric).of_prior).step(
        prover=by_algebra
    )


def _signs_fail(metric: Term, prior: Term) -> Step:
    """By the definition, at the coefficients for this prior."""
    values, premise = [prior, *coefficients_at(metric, prior)], are_coefficients(metric, prior)

    def by_example(statement: Term) -> Step:
        always = conjuncts(negation(statement))[0]
        if not isinstance(always, Binder):
            raise Undecided("the definition has another shape")
        allowed, body = instance_of(always, values)
        failure = prove(negation(body))
        return concluded(
            statement, by("example", negation(always), concluded(allowed, premise), failure, values=values)
        )

    claim = negation(Call("has_surrogate_signs", (metric,)))
    return by_definition(claim, "has_surrogate_signs", by_example).as_routine()


def signs(goal: Goal) -> Findings:
    metric, context = goal.call.args[0], ranges_of(goal.term)
    if why_not := obstacle(goal.call, metric):
        yield why_not
        return
    conditions = _sign_conditions(_scaled(context, metric))
    with contextlib.suppress(Rejected):
        yield answered(goal, TRUE, _signs_hold(context, metric)).explained(
            f"wherever all four rates are positive, {', '.join(conditions)}"
        )
    for name, condition in conditions.items():
        step = decide(statement := _on_all_rates(context, condition))
        if step is None or (step.claim != statement and goal.call.free):
            yield f"{name} was not shown for all values of the parameters; narrow them with assuming="
            return
        if step.claim != statement:
            point = counterexample_in(step)
            for prior in filter(None, (point.get("prior"), *map(term_of, _SPARE_PRIORS))):
                with contextlib.suppress(Rejected):
                    failure = answered(goal, FALSE, _signs_fail(metric, prior))
                    why = f"at prior = {prior} the condition {name} fails: it says that {condition}"
                    yield failure.explained(why, counterexample=point)


def _refuted(goal: Goal, theorem: str, search: Callable[[Term, Term], Iterator[Example]]) -> Findings:
    if goal.call.free:
        yield parameters_in(goal.call)
        return
    metric, loss = goal.call.args
    for distribution, values, why in search(metric, loss):
        with contextlib.suppress(Rejected):
            step = Surrogate(Ratio(metric, distribution), loss).cite(theorem, **values)
            mass, eta = distribution.mass, distribution.eta
            yield answered(goal, FALSE, step).explained(
                f"with mass = {mass} and eta = {eta}, {why}", counterexample={"mass": mass, "eta": eta}
            )
    yield "its usual hypotheses were not proved, and no counterexample was found on two points"


def below(goal: Goal) -> Findings:
    (metric, loss), context = goal.call.args, ranges_of(goal.term)
    if why_not := obstacle(goal.call, metric, loss):
        yield why_not
        return
    with contextlib.suppress(Rejected):
        step = cite("surrogate_below_metric", context, _signs_hold(context, metric), M=metric, L=loss)
        yield answered(goal, TRUE, step).explained(
            "the loss is above the 0-1 loss, so by the sign conditions it lowers the metric's numerator "
            "and raises its denominator"
        )
    yield from _refuted(goal, "surrogate_above_somewhere", excesses)


def quasiconcave(goal: Goal) -> Findings:
    (metric, loss), context = goal.call.args, ranges_of(goal.term)
    if why_not := obstacle(goal.call, metric, loss):
        yield why_not
        return
    convex = context.under(Call("convex", (loss,)))
    if not loss.free and (step := (yield from goal.decide(convex))) and step.claim == convex:
        with contextlib.suppress(Rejected):
            found = _scaled(context, metric).of_prior
            step = Citation("concave_over_convex", context, M=metric, L=loss, F=found).step(
                step, prover=by_algebra
            )
            yield answered(goal, TRUE, step).explained(
                "the loss is convex, so by the signs of the coefficients the numerator is concave, "
                "and the denominator convex and positive"
            )
    yield from _refuted(goal, "surrogate_dips_somewhere", dips)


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
