"""Close in on a greatest value: witnesses from below, and searches that fail from above."""

from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

from workbench import clock
from workbench.checker.steps import Step
from workbench.checker.terms import app
from workbench.prover.goals import Findings, Goal, pause

from .tabulation import Tabulated

Witness = TypeVar("Witness")
_QUICK_SECONDS = 0.5
_MOST_TURNS_GIVEN = 60


class Climb(NamedTuple, Generic[Witness]):
    """`search(v)` gives a witness of at least v, whose `worth` may be more, or None if there is none.

    `refute(v)` is the step for the upper bound v, or None if that is false. It is asked first, since it is
    the longest search and need then run only once.
    """

    search: Callable[[int], Witness | None]
    worth: Callable[[Witness, int], int]
    lower_step: Callable[[Witness, int], Step]
    refute: Callable[[int], Step | None]


def searched(
    goal: Goal, table: Tabulated, search: Callable[[int], object], what: Callable[[int], str]
) -> Callable[[int], Step | None]:
    """A `refute` for a search that is remembered, so that its step costs no second one."""

    def refute(bound: int) -> Step | None:
        if search(bound + 1) is not None:
            return None
        step = table.checked(app("<=", goal.term, bound))
        return step.explained(f"an exhaustive search finds no {what(bound + 1)}")

    return refute


def _risen(goal: Goal, plan: Climb[Witness], seconds: float | None) -> Iterable[Step]:
    """As far as so many seconds reach; or else by one search, however long."""
    lower, best, bound = int(goal.lower), None, None
    with clock.attempt(seconds or float("inf")):
        while lower < goal.upper and (seconds or best is None) and not (bound := plan.refute(lower)):
            found = plan.search(lower + 1)
            assert found is not None
            best, lower = found, plan.worth(found, lower + 1)
    return [*([] if best is None else [plan.lower_step(best, lower)]), *([bound] if bound else [])]


def climb(goal: Goal, plan: Climb[Witness]) -> Findings:
    """From the goal's bounds. Better ones are sent before a long search, in which the deadline may fall."""
    yield from _risen(goal, plan, _QUICK_SECONDS)
    upper, looser = int(goal.upper), None
    with clock.attempt(_QUICK_SECONDS):  # the higher a bound, the sooner it is proved
        while (middle := (int(goal.lower) + upper + 1) // 2) < upper and (step := plan.refute(middle)):
            upper, looser = middle, step
    yield looser
    yield from pause(2 * _QUICK_SECONDS, _MOST_TURNS_GIVEN)
    while goal.lower < goal.upper:
        yield from _risen(goal, plan, None)
