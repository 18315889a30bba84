"""Prove the side conditions of the multiclass rules, whose many variables the shared prover does not expect."""

import contextlib
from typing import Any

from ..analysis.prover import prove
from ..checker.errors import Rejected
from ..checker.scores import summands
from ..core.steps import Step
from ..language.terms import Binder, Term, is_op, subterms
from ..verify import checked

_MOST_ORDERS = 3


def _has_exponential(term: Term) -> bool:
    return any(is_op(node, "exp") for node in subterms(term))


def proved(statement: Term) -> Step:
    if isinstance(statement, Binder) and is_op(statement.body, ">="):
        with contextlib.suppress(Rejected):
            if any(is_op(atom, "log") for atom in summands(statement.body.children[0])):
                return checked("log_sum_above_max", statement, {}, (), prove)
    if isinstance(statement, Binder) and is_op(statement.body, "<=") and _has_exponential(statement):
        for order in [*(c for c in statement.conditions if is_op(c, ">=")), None][:_MOST_ORDERS]:
            with contextlib.suppress(Rejected):
                return checked("exponential_coefficients", statement, {"order": order}, (), prove)
    return prove(statement)


def established(rule: str, claim: Term, /, *premises: Step, **data: Any) -> Step:
    """Like `prover.by`."""
    return checked(rule, claim, data, premises, proved)
