"""The prover as a method for statements."""

import itertools

from workbench.checker.sorts import has_query

from ..goals import Findings, Goal
from ..proving import Effort, deciding


def by_prover(goal: Goal) -> Findings:
    if has_query(goal.term):
        return
    work = deciding(goal.term, Effort.THOROUGH)
    try:
        while True:
            yield from itertools.repeat(None, next(work))
    except StopIteration as finished:
        yield finished.value or "neither a proof nor a counterexample was found"
