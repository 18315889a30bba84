"""Decide closed statements about numbers. Every subject proves its side conditions here."""

import contextlib
from collections.abc import Generator
from typing import Any

from .. import clock
from ..checker.arithmetic.signs import is_complex
from ..checker.errors import Rejected, Undecided
from ..checker.kleene import by_connective, truth
from ..checker.operators import CONNECTIVES
from ..checker.rules.restatements import read_off
from ..checker.statements import negation
from ..checker.steps import Step, checked, derive
from ..checker.terms import Binder, Term, is_op, subterms
from .calculus import by_calculus
from .goals import to_the_end
from .instances import by_definedness
from .reals.counterexamples import Fails, evaluated, refutation
from .reals.effort import Effort
from .reals.long_ranges import by_linear_algebra, can_be_listed, is_long
from .reals.stages import decided_by_solver, stages
from .reals.witnesses import listed
from .sequences.loops import has_sequence, loop_of

__all__ = ["Effort", "by", "decide", "deciding", "prove"]

_SECONDS_BEFORE_LISTING = 0.3

# It yields the cost of its next stretch of work, in turns that others may take first.
Work = Generator[int, None, Step | None]


def by(rule: str, claim: Term, /, *premises: Step, **data: Any) -> Step:
    """Like `derive`, but whatever else the rule needs is proved here."""
    return checked(rule, claim, data, premises, prove)


def prove(statement: Term, effort: Effort = Effort.ROUTINE) -> Step:
    """The step for a closed statement with no query in it. It raises `Rejected` if there is none."""
    step = decide(statement, effort)
    if step is None:
        raise Undecided(f"no proof was found that {str(statement)[:300]}")
    if step.claim != statement:
        raise Rejected(f"it is false that {str(statement)[:300]}")
    return step


def decide(statement: Term, effort: Effort = Effort.ROUTINE) -> Step | None:
    """A step that concludes the statement or its negation, or None if it stays open."""
    return to_the_end(deciding(statement, effort))


def deciding(statement: Term, effort: Effort) -> Work:
    """`decide`, in stretches. Use it with `yield from`."""
    clock.check()
    if is_op(statement, "in") and has_sequence(statement) and (step := by_definedness(statement, prove)):
        return step
    if (plain := read_off(statement)) != statement:
        return (yield from _with_entries_read(statement, plain, effort))
    with contextlib.suppress(Rejected):
        if step := by_calculus(statement, prove):
            return step
    if (has_many_cases := is_long(statement)) and (step := _before_listing(statement, effort)):
        return step
    if not has_many_cases or can_be_listed(statement):
        with contextlib.suppress(Rejected):
            return evaluated(statement).explained("by arithmetic")
    with contextlib.suppress(Rejected):
        if step := (yield from _by_shape(statement, effort)):
            return step
    if effort > Effort.QUICK and not isinstance(statement, Binder) and not is_op(statement, "not"):
        return decided_by_solver(statement, decide)
    return None


def _with_entries_read(statement: Term, plain: Term, effort: Effort) -> Work:
    # What is left may show no sequence, but its loops still call for the same reasoning.
    if isinstance(plain, Binder) and not has_sequence(plain) and any(map(loop_of, subterms(plain.body))):
        from .sequences.deciding import deduced

        with contextlib.suppress(Rejected):
            return by("entries", statement, deduced(plain, decide))
    with contextlib.suppress(Rejected):
        if step := (yield from deciding(plain, effort)):
            claim = statement if step.claim == plain else negation(statement)
            return by("entries", claim, step).explained(step.why)
    return None


def _before_listing(statement: Term, effort: Effort) -> Step | None:
    """Only a user's own statement is worth the wait for an answer that needs no solver."""
    if not isinstance(statement, Binder):
        return None
    if (step := by_linear_algebra(statement)) or effort != Effort.ROUTINE or statement.kind != "forall":
        return step
    return decided_by_solver(statement, decide, _SECONDS_BEFORE_LISTING)


def _by_shape(statement: Term, effort: Effort) -> Work:
    if is_op(statement, "not"):
        return (yield from deciding(negation(statement), effort))
    if is_op(statement, *CONNECTIVES):
        return (yield from _by_connectives(statement, effort))
    if isinstance(statement, Binder) and statement.kind == "exists":
        return (yield from _by_duality(statement, effort))
    if is_complex(statement):
        from .reals.complex_field import decide_over_c

        return decide_over_c(statement)
    if isinstance(statement, Binder) and statement.kind == "forall":
        try:
            return (yield from _universal(statement, effort))
        except Fails as failure:
            return refutation(statement, failure.values)
    return None


def _by_connectives(statement: Term, effort: Effort) -> Work:
    known: dict[Term, Step] = {}
    # `truth` would go through every value of these.
    waiting = set(filter(is_long, statement.children))
    for part in statement.children:
        if step := (yield from deciding(part, effort)):
            known[step.claim] = step
            waiting.discard(part)
        outcome = by_connective(statement, lambda each: None if each in waiting else truth(each, known))
        if outcome is not None:
            claim = statement if outcome else negation(statement)
            return derive("consequence", claim, *known.values(), facts=list(known))
    return None


def _by_duality(statement: Binder, effort: Effort) -> Work:
    dual = Binder("forall", statement.variables, statement.conditions, negation(statement.body))
    step = yield from deciding(dual, effort)
    if step is not None and step.claim == dual:
        return derive("duality", negation(statement), step)
    if step is None or step.rule != "example":
        return step and next((premise for premise in step.premises if premise.claim == statement), None)
    values = step.data["values"]
    found = dict(zip(statement.names, values, strict=True))
    proved = derive("example", statement, *step.premises, values=values)
    return proved.explained(f"it holds at {listed(found)}", example=found)


def _universal(statement: Binder, effort: Effort) -> Work:
    if has_sequence(statement):
        from .sequences.deciding import attempts

        for found in attempts(statement, effort, decide):
            if found:
                return found
            yield 0
        if any(is_op(node, "entry") for node in subterms(statement)):
            return None
    for least, cost, attempt in stages(statement, effort, decide):
        if effort >= least:
            yield cost
            with contextlib.suppress(Rejected):
                if step := attempt():
                    return step
    return None
