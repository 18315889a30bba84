"""The search for a proof and that for a counterexample get the same time, whatever their steps cost."""

import functools

from workbench import clock
from workbench.prover.goals import Findings, Goal, Method

_SECONDS = 0.25


def in_stretches(method: Method) -> Method:
    @functools.wraps(method)
    def stretched(goal: Goal) -> Findings:
        credit, start = _SECONDS, clock.work()
        for finding in method(goal):
            credit -= clock.work() - start
            yield from [finding] if finding else ()
            while credit <= 0:
                credit += _SECONDS
                yield None
            start = clock.work()

    return stretched
