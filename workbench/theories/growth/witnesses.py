"""Prove that for all values there is a concept with some property, from a formula for its parameters."""

from collections.abc import Sequence

from workbench.checker.rules.restatements import parts_of
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step, checked
from workbench.checker.terms import Binder, Term, is_op
from workbench.prover.proving import prove


def in_parts(statement: Term) -> Step:
    """The prover gets each conjunct on its own, with the quantifiers in front."""
    body = Sequent.of(statement).body
    if (
        isinstance(statement, Binder)
        and (is_op(body, "and") or isinstance(body, Binder))
        and parts_of(statement)
    ):
        return checked("parts", statement, {}, (), in_parts)
    return prove(statement)


def asks_for_a_concept(statement: Term) -> bool:
    return isinstance(body := Sequent.of(statement).body, Binder) and body.kind == "exists"


def by_concept(statement: Term, parameters: Sequence[Term]) -> Step:
    return checked("example", statement, {"values": list(parameters)}, (), in_parts).as_routine()
