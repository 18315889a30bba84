"""Methods for statements and numbers with sums, binomials, factorials and whole powers."""

import contextlib

from ..checker.errors import Rejected, require
from ..checker.sequents import sequent_of
from ..core.goals import Findings, Goal
from ..language.sorts import has_query
from ..language.terms import Binder, forall, is_op, negation
from ..verify import derive
from .closed_forms import closed, has_sum, size, tidied
from .lemmas import library
from .proofs import attempts, is_discrete


def by_lemmas(goal: Goal) -> Findings:
    """From the stated facts and the shipped lemmas, and by induction."""
    statement = negation(goal.term) if is_op(goal.term, "not") else goal.term
    denied = isinstance(statement, Binder) and statement.kind == "exists"
    if denied and isinstance(statement, Binder):
        statement = forall(statement.variables, statement.conditions, negation(statement.body))
    require(not has_query(statement) and is_discrete(sequent_of(statement)), "nothing here is counted")
    for step in attempts(statement, library()):
        if step and denied:
            inner = negation(goal.term) if is_op(goal.term, "not") else goal.term
            step = derive("duality", negation(inner), step)
        yield step


def closed_form(goal: Goal) -> Findings:
    require(has_sum(goal.term) and not has_query(goal.term), "there is no sum")
    context = sequent_of(goal.equals(goal.term))
    try:
        form = closed(goal.term, context)
    except Rejected as failure:
        yield f"{failure}; a statement about the sum may still be proved"
        return
    with contextlib.suppress(Rejected):
        form = min(form, tidied(form), key=size)
    yield from attempts(goal.equals(form), library())
    yield f"the sum seems to be {form}, but that could not be proved"
