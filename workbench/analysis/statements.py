"""The prover as a method for statements."""

from ..core.goals import Findings, Goal
from ..language.sorts import has_query
from .prover import decide


def by_prover(goal: Goal) -> Findings:
    if not has_query(goal.term):
        yield decide(goal.term) or "neither a proof nor a counterexample was found"
