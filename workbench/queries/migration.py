"""A certificate whose rules or theorems are no longer ours: its answer is proved afresh."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..checker.errors import Rejected, Undecided
from ..checker.statements import negation
from ..checker.steps import Step
from ..checker.terms import Term
from ..prover.goals import Hints
from ..results.result import Result
from .answering import Question


class NotRederived(Undecided):
    """The answer was neither proved nor refuted."""


def rederived(document: Mapping[str, Any], question: Term, facts: Iterable[Term]) -> tuple[Step, ...]:
    """A step for each fact. Any method may find it, since the checker must accept it."""
    asked, found, status = (
        Question(Result("", "unknown", question), question, Hints()),
        [],
        document["answer"]["status"],
    )
    known = [*asked.results()][-1].steps if status in ("exact", "undefined") else ()
    for fact in facts:
        step = next((step for step in known if step.claim == fact), None) or asked.goal.about(fact).decided()
        if step is None:
            raise NotRederived(f"it could not be derived again that {fact}")
        if step.claim == negation(fact):
            raise Rejected(f"it is false that {fact}")
        found.append(step)
    return tuple(found)
