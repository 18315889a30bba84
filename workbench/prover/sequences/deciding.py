"""The order of the attempts on a universal statement about sequences."""

import contextlib
from collections.abc import Iterator

from workbench import clock
from workbench.checker.errors import Rejected
from workbench.checker.sequents import sequent_of
from workbench.checker.steps import Step
from workbench.checker.terms import Term

from ..reals.effort import Effort
from .counterexamples import refutations
from .deduction import Decide, Deduction
from .induction import by_induction, lengths
from .sums import supply

_SHARE = 0.6  # of the time, so that an induction gets some


def deduced(statement: Term, decide: Decide, effort: Effort = Effort.ROUTINE) -> Step:
    return Deduction(decide, supply, effort=effort).show(statement)


def inductively(statement: Term, name: str, decide: Decide) -> Step:
    deduction = Deduction(decide, supply)
    step = by_induction(deduction, sequent_of(statement), name)
    return deduction.by("assumed_instances", statement, step, instances=[])


def inductions(statement: Term, decide: Decide) -> Iterator[Step]:
    for name in lengths(sequent_of(statement)):
        with contextlib.suppress(Rejected):
            yield inductively(statement, name, decide)


def attempts(statement: Term, effort: Effort, decide: Decide) -> Iterator[Step | None]:
    """Steps for the statement or its negation, and None for each attempt that fails."""
    if effort == Effort.THOROUGH:  # a side condition is seldom false
        yield from refutations(statement, decide, Effort.QUICK)
    step = None
    with contextlib.suppress(Rejected), clock.attempt(clock.remaining() * _SHARE):
        step = deduced(statement, decide, effort)
    yield step
    if effort == Effort.QUICK:
        return
    yield from refutations(statement, decide, Effort.ROUTINE)
    yield from inductions(statement, decide)
    if effort == Effort.THOROUGH:
        yield from refutations(statement, decide, effort)
