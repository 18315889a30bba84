"""The value of a term with no query in it, written as simply as can be proved."""

from workbench.checker.evaluate import literal, value
from workbench.checker.sorts import has_query
from workbench.checker.terms import Num, is_op

from ..goals import Findings, Goal
from ..integers.counts import has_sum
from ..proving import decide
from .simplifying import simplified


def simplest(goal: Goal) -> Findings:
    term = goal.term
    if has_query(term) or (term.free and has_sum(term)):
        return
    plain = term if term.free else literal(value(term))
    forms = [plain] if isinstance(plain, Num) or is_op(plain, "tuple") else [simplified(plain), plain]
    for candidate in dict.fromkeys(forms):
        claim = goal.equals(candidate)
        if (step := decide(claim)) and step.claim == claim:
            yield step
            return
