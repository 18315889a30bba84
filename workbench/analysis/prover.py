"""Decide closed statements about numbers. Every subject proves its side conditions here."""

import contextlib
from collections.abc import Callable
from typing import Any

from .. import clock
from ..backends import smt
from ..checker.abstraction import abstracted, is_opaque
from ..checker.errors import Rejected, Undecided
from ..checker.evaluate import holds
from ..checker.kleene import truth
from ..checker.rules.algebra import failure
from ..core.steps import Step
from ..language.terms import (
    CONNECTIVES,
    QUANTIFIERS,
    Binder,
    Term,
    is_op,
    negation,
    subterms,
)
from ..verify import checked, derive
from .counterexamples import refutation, small_points
from .linear import linear_attempt
from .witnesses import listed


def by(rule: str, claim: Term, /, *premises: Step, **data: Any) -> Step:
    """Like `derive`, but whatever else the rule needs is proved here."""
    return checked(rule, claim, data, premises, prove)


def prove(statement: Term) -> Step:
    """The step for a closed statement with no query in it. It raises `Rejected` if there is none."""
    step = decide(statement)
    if step is None:
        raise Undecided(f"no proof was found that {str(statement)[:300]}")
    if step.claim != statement:
        raise Rejected(f"it is false that {str(statement)[:300]}")
    return step


def decide(statement: Term) -> Step | None:
    """A step that concludes the statement or its negation, or None if it stays open."""
    clock.check()
    for strategy in _STRATEGIES:
        with contextlib.suppress(Rejected):
            if step := strategy(statement):
                return step
    return None


def _evaluate(statement: Term) -> Step:
    step = derive("evaluation", statement if holds(statement) else negation(statement))
    return step.explained("by exact arithmetic")


def _by_parts(statement: Term) -> Step | None:
    if is_op(statement, "not"):
        return decide(negation(statement))
    if not is_op(statement, *CONNECTIVES):
        return None
    known: dict[Term, Step] = {}
    for part in statement.children:
        if step := decide(part):
            known[step.claim] = step
        if (outcome := truth(statement, known)) is not None:
            claim = statement if outcome else negation(statement)
            return derive("consequence", claim, *known.values(), facts=list(known))
    return None


def _by_duality(statement: Term) -> Step | None:
    if not (isinstance(statement, Binder) and statement.kind == "exists"):
        return None
    step = decide(Binder("forall", statement.variables, statement.conditions, negation(statement.body)))
    if step is not None and not is_op(step.claim, "not"):
        return derive("duality", negation(statement), step)
    if step is None or step.rule != "example":
        return None
    values = step.data["values"]
    found = dict(zip(statement.names, values, strict=True))
    proved = derive("example", statement, *step.premises, values=values)
    return proved.explained(f"it holds at {listed(found)}", example=found)


def _small_counterexample(statement: Term) -> Step | None:
    if isinstance(statement, Binder) and statement.kind == "forall":
        return next(filter(None, (refutation(statement, values) for values in small_points(statement))), None)
    return None


def _identity(statement: Term) -> Step | None:
    if isinstance(statement, Binder) and statement.kind == "forall":
        return by("identity", statement).explained("both sides have the same normal form")
    return None


def _linear(statement: Term) -> Step | None:
    if not (isinstance(statement, Binder) and statement.kind == "forall"):
        return None
    found = linear_attempt(statement)
    return found if isinstance(found, Step) else refutation(statement, found)


def _solve(statement: Term) -> Step | None:
    if not any(isinstance(node, Binder) and node.kind in QUANTIFIERS for node in subterms(statement)):
        return None
    opaque = any(map(is_opaque, subterms(statement)))
    for normalise in (False, True)[: 1 + opaque]:
        with contextlib.suppress(Rejected), clock.attempt(clock.remaining() / 3):
            values = smt.model(*abstracted(*failure(statement), normalise))
            if values is None:
                step = derive("solver", statement, normalise=normalise)
                return step.explained("Z3 shows that no values make it fail")
            if isinstance(statement, Binder) and statement.kind == "forall":
                if found := refutation(statement, values):
                    return found
                if not opaque:
                    return by("example", negation(statement), values=[values[n] for n in statement.names])
            elif not opaque:
                return derive("solver", negation(statement))
    return None


_STRATEGIES: tuple[Callable[[Term], Step | None], ...] = (
    _evaluate,
    _by_parts,
    _by_duality,
    _linear,
    _small_counterexample,
    _identity,
    _solve,
)
