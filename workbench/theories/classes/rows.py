"""Steps about the rows of a pattern: that they have concepts, or that they cannot."""

import contextlib
from collections.abc import Iterable, Mapping, Sequence

from workbench.checker.errors import Rejected
from workbench.checker.steps import Step, checked, derive
from workbench.checker.terms import Term
from workbench.prover.instances import Prover

from .periods import OnePeriod, proved_on_one_period
from .plain_forms import Restated, forms_to_evaluate, forms_to_solve

_MANY_LABELS = 1000


def by_solver(statement: Term) -> Step:
    """For a statement that has too many cases for a certificate."""
    reduced = OnePeriod(statement)
    with contextlib.suppress(Rejected):
        return reduced.carried_over(derive("solver", reduced.statement))
    return proved_on_one_period(statement)


def in_some_form(
    procedure: str,
    claim: Term,
    forms: Iterable[Restated],
    *premises: Step,
    prover: Prover = proved_on_one_period,
    **data: object,
) -> Step:
    """The step, with the first of the forms in which all that it needs can be proved."""
    refusal = Rejected("the class has no such form")
    for restated in forms:
        steps = (*premises, *(step.as_routine() for step in restated.steps))
        try:
            return checked(procedure, claim, {**data, "form": restated.form}, steps, prover)
        except Rejected as error:
            refusal = error
    raise refusal


def realised(
    claim: Term, subject: Term, concepts: Mapping[str, Sequence[Term]], points: Sequence[Sequence[Term]] = ()
) -> Step:
    """That a pattern exists, or that listed points have so many labelings, from a concept for each row."""
    forms = forms_to_evaluate(subject, in_bulk=sum(map(len, concepts)) > _MANY_LABELS)
    rows = {row: list(concept) for row, concept in concepts.items()}
    return in_some_form("realised_rows", claim, forms, concepts=rows, points=list(map(list, points)))


def excluded(claim: Term, subject: Term, rows: Sequence[str]) -> Step:
    """That a pattern does not exist, since no concepts give these rows."""
    return in_some_form("impossible_rows", claim, forms_to_solve(subject), rows=list(rows))
