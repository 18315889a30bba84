"""Close in on a greatest value: witnesses from below, and searches that fail from above."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from workbench import clock
from workbench.checker.steps import Step
from workbench.checker.terms import Term, app
from workbench.prover.goals import Findings, Goal

from .counting import Counted, first_upper_bound
from .tabulation import Tabulated

Witness = TypeVar("Witness")
_QUICK_SECONDS = 1.0
_DESCENT_SHARE = 1 / 8


@dataclass(frozen=True)
class Climb(Generic[Witness]):
    """`search(v)` gives a witness of at least v, whose `worth` may be more, or None if there is none."""

    search: Callable[[int], Witness | None]
    worth: Callable[[Witness, int], int]
    lower_step: Callable[[Term, Witness], Step]
    counted: Counted
    why_searched: Callable[[int], str]  # given the value that is out of reach


def climb(
    goal: Goal,
    table: Tabulated,
    plan: Climb[Witness],
    start: Witness,
    lower: int,
    upper_bounds: Iterable[Step] = (),
) -> Findings:
    """Bounds are sent only before a search that may be long, since a deadline may fall within it."""

    best, upper = start, plan.counted.sharp

    def searched(bound: int) -> Step:
        return table.checked(app("<=", goal.term, bound)).explained(plan.why_searched(bound + 1))

    def advance() -> None:
        nonlocal best, lower, upper
        if (found := plan.search(lower + 1)) is None:
            upper = lower
        else:
            best, lower = found, plan.worth(found, lower + 1)

    yield first_upper_bound(goal.call, table, plan.counted)
    yield plan.lower_step(app(">=", goal.term, lower), best)
    yield from upper_bounds
    upper = min(upper, int(goal.upper))
    proved_lower, proved_upper, is_quick = lower, upper, True
    while lower < upper:
        if is_quick:
            with clock.attempt(min(_QUICK_SECONDS, clock.remaining() / 4)):
                while lower < upper:
                    advance()
        else:
            advance()
        if lower > proved_lower:
            yield plan.lower_step(app(">=", goal.term, proved_lower := lower), best)
        if is_quick and lower < upper:
            # The higher the value, the sooner its search fails.
            with clock.attempt(min(_QUICK_SECONDS, clock.remaining() * _DESCENT_SHARE)):
                while upper > lower + 1 and plan.search(middle := (lower + upper + 3) // 2) is None:
                    upper = middle - 1
        if upper < proved_upper:
            yield searched(proved_upper := upper)
        is_quick = False
