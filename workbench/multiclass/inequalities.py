"""Prove the side conditions of the multiclass rules. They have more variables than the prover expects."""

import contextlib
from typing import Any

from ..analysis.prover import by, prove
from ..analysis.search import Signs
from ..checker.errors import Rejected, require
from ..checker.rules import planes  # noqa: F401  (so that the other subjects' rules need not load)
from ..checker.scores import summands
from ..core.steps import Step
from ..language.terms import ZERO, App, Binder, Term, is_op, subterms
from ..verify import checked

_MOST_ORDERS = 2


def _by_greatest_exponent(statement: Binder) -> Step:
    total, floor = statement.body.children
    require(not floor.free and any(is_op(atom, "log") for atom in summands(total)), "there is no logarithm")
    return by("log_sum_above_max", statement)


def _by_identity(statement: Binder) -> Step:
    (left, right), signs = statement.body.children, Signs(statement)
    require(right.free or is_op(statement.body, "=="), "the sides are not likely to be equal")
    require(signs.laws.normal(left - right) == ZERO, "the normal forms differ")
    return by("identity", statement, *signs.proved.values(), signs=tuple(signs.proved))


def _by_coefficients(statement: Binder) -> Step:
    require(any(is_op(node, "exp") for node in subterms(statement.body)), "there is no exponential")
    orders = [condition for condition in statement.conditions if is_op(condition, ">=")]
    for order in orders[:_MOST_ORDERS]:
        with contextlib.suppress(Rejected):
            return by("exponential_coefficients", statement, order=order)
    return by("exponential_coefficients", statement, order=None)


_SHORTCUTS = {">=": (_by_greatest_exponent, _by_identity), "==": (_by_identity,), "<=": (_by_coefficients,)}


def proved(statement: Term) -> Step:
    if isinstance(statement, Binder) and isinstance(statement.body, App):
        for shortcut in _SHORTCUTS.get(statement.body.op, ()):
            with contextlib.suppress(Rejected):
                return shortcut(statement)
    return prove(statement)


def established(rule: str, claim: Term, /, *premises: Step, **data: Any) -> Step:
    """Like `prover.by`."""
    return checked(rule, claim, data, premises, proved)
