"""The methods for goals about losses."""

import contextlib
from collections.abc import Callable
from fractions import Fraction

from workbench import clock
from workbench.checker.errors import Rejected
from workbench.checker.terms import Var
from workbench.prover.goals import Findings, Goal

from ..citing import verdict_of
from . import enclosures, near_zero
from .closed_forms import solution, with_verdict
from .envelopes import at_a_point, closed_excess, closed_psi
from .margins import is_margin_query, renamed
from .problems import NoValue, Problem, Solution, validate
from .undefined import without_value

_ENCLOSURES: dict[str, Callable[[Problem, Fraction], enclosures.Bounds]] = {
    "min_risk": enclosures.least_risk_bounds,
    "delta": enclosures.delta_bounds,
    "psi": enclosures.psi_bounds,
    "excess": enclosures.excess_bounds,
}


def _without_closed_form(problem: Problem, goal: Goal) -> Findings:
    name = problem.call.name
    if not problem.context.names and name in _ENCLOSURES:
        yield from _ENCLOSURES[name](problem, enclosures.width_of(problem))
    elif not problem.context.names and name == "calibrated":
        yield enclosures.refutation(problem)
    elif name in _ENCLOSURES:
        yield "no closed form was proved; with numbers for any parameters, at= encloses a value to any width="
    else:
        yield "no proof was found; try numbers in place of any parameters"
    if name == "delta" and problem.context.names and not problem.parameters.names:
        verdict = goal.about(verdict_of(problem.call))
        yield from verdict.pursue()
        yield from (
            f"the loss is {'' if fact.claim == verdict.term else 'not '}calibrated" for fact in verdict.facts
        )
        with contextlib.suppress(Rejected):
            yield near_zero.leading_term(problem).why
        with contextlib.suppress(Rejected):
            yield from near_zero.function_bounds(problem)


def _exact(problem: Problem) -> Solution | None:
    # Without variables, numbers are a second way, and get their share of the time.
    has_second_way = not problem.context.names and problem.call.name in (*_ENCLOSURES, "calibrated")
    try:
        with clock.attempt(clock.remaining() / (2 if has_second_way else 1)):
            return solution(problem)
    except NoValue:
        raise
    except Rejected:
        pass
    return None


def binary(goal: Goal) -> Findings:
    """A closed form if one is proved, and else bounds."""
    if not is_margin_query(goal.call):
        return
    problem = Problem.about(goal.call)
    try:
        validate(problem)
        if solved := _exact(problem):
            yield with_verdict(solved, problem)
        else:
            yield from _without_closed_form(problem, goal)
    except NoValue as found:
        yield without_value(problem, found)
    except Rejected as refusal:
        yield str(refusal)


def from_any_delta(goal: Goal) -> Findings:
    """psi, excess and single values for the losses whose delta another subject finds."""
    problem, eps = Problem.about(goal.call), Var("eps")
    name = problem.call.name
    if is_margin_query(goal.call) or (name == "delta" and problem.at == eps):
        return
    validate(problem)
    source = goal.about(renamed(goal.call, "psi" if name == "excess" else "delta", eps))
    yield from source.pursue()
    if source.value is not None:
        law = source.facts[0]
        if name == "psi":
            yield closed_psi(problem, Solution(law))
        elif name == "delta":
            yield at_a_point(problem, law)
        else:
            with contextlib.suppress(Rejected):
                yield closed_excess(problem, law)
            if not problem.context.names:
                yield from enclosures.excess_bounds(problem, enclosures.width_of(problem), law)
