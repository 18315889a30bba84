"""Prove the side conditions of the multiclass rules. They have more variables than the prover expects."""

import contextlib
import itertools
from typing import Any

from workbench.checker.errors import Rejected, require
from workbench.checker.statements import universal_parts
from workbench.checker.steps import Step, checked
from workbench.checker.terms import ZERO, App, Binder, Term, Var, app, is_op, subterms
from workbench.prover.proving import by, prove
from workbench.prover.reals.search import Signs

from ...analysis.procedures import convexity  # noqa: F401  (so that the other subjects' rules need not load)
from ..procedures.scores import always, summands

_MOST_ORDERS = 2
_MOST_EXPANDED = 8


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


def _is_bystander(term: Term) -> bool:
    return is_op(term, "exp") and term.free.isdisjoint(("f0", "f1"))


def _by_lumping(statement: Binder) -> Step:
    """The exponentials of all other scores act as one positive number, and spare a long expansion."""
    total = next(
        (
            node
            for node in subterms(statement.body)
            if is_op(node, "+") and sum(map(_is_bystander, node.children)) > _MOST_EXPANDED
        ),
        None,
    )
    if total is None:
        raise Rejected("there is no long sum")
    rest = Var("rest")
    short = app("+", *itertools.filterfalse(_is_bystander, total.children), rest)

    def lumped(term: Term) -> Term:
        return short if term == total else term.map(lumped)

    body = lumped(statement.body)
    general = always([*(c for c in statement.conditions if c.free <= body.free), app(">", rest, 0)], body)
    lump = app("+", *filter(_is_bystander, total.children))
    values = [lump if name == rest.name else Var(name) for name, _ in universal_parts(general)[0]]
    return by("instance", statement, proved(general), general=general, values=values)


_SHORTCUTS = {
    ">=": (_by_greatest_exponent, _by_identity),
    "==": (_by_identity,),
    "<=": (_by_lumping, _by_coefficients),
}


def proved(statement: Term) -> Step:
    if isinstance(statement, Binder) and isinstance(statement.body, App):
        for shortcut in _SHORTCUTS.get(statement.body.op, ()):
            with contextlib.suppress(Rejected):
                return shortcut(statement)
    return prove(statement)


def established(rule: str, claim: Term, /, *premises: Step, **data: Any) -> Step:
    """Like `prover.by`."""
    return checked(rule, claim, data, premises, proved)
