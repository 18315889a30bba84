"""Prove the hypotheses of the multiclass theorems, by the tactic that each is known to need."""

import contextlib
from collections.abc import Mapping

from workbench.checker.arithmetic.normal import normal
from workbench.checker.calculus import derivative
from workbench.checker.errors import Rejected, require
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step, checked
from workbench.checker.terms import ONE, ZERO, App, Binder, Call, Term, app
from workbench.prover.citing import weakened
from workbench.prover.proving import by, prove
from workbench.prover.reals.exponentials import by_coefficients
from workbench.prover.reals.linear_forms import form_of, times
from workbench.prover.reals.search import Signs
from workbench.prover.reals.tangents import by_greatest_exponent, exponentials, plain

from .symmetry import treats_alike


def slope_along(term: Term, move: Mapping[str, Term]) -> Term:
    """The derivative as each variable moves at its rate."""
    moving = ((name, rate) for name, rate in move.items() if rate != ZERO and name in term.free)
    slopes = ((rate, derivative(term, name)) for name, rate in moving)
    return app("+", *(-slope if rate == -ONE else times(rate, slope) for rate, slope in slopes))


def _by_greatest_exponent(statement: Binder) -> Step:
    total, level = statement.body.children
    is_there = not level.free and any(exponentials(atom, total.free) for atom in form_of(plain(total)))
    require(is_there, "there is no logarithm of a sum of exponentials")
    return by_greatest_exponent(statement, prove)


def _by_identity(statement: Binder) -> Step:
    (left, right), signs = statement.body.children, Signs(statement)
    require(right.free or statement.body == app("==", left, right), "the sides are not likely to be equal")
    require(
        left == right or normal(left - right) == ZERO or signs.laws.normal(left - right) == ZERO,
        "they differ",
    )
    return by("identity", statement, *signs.proved.values(), signs=tuple(signs.proved))


def _by_coefficients(statement: Binder) -> Step:
    return by_coefficients(statement, prove)


_SHORTCUTS = {">=": (_by_greatest_exponent, _by_identity), "==": (_by_identity,), "<=": (_by_coefficients,)}


def prove_hypothesis(statement: Term) -> Step:
    sequent = Sequent.of(statement)
    match sequent.body:
        case Call("treats_alike"):
            return treats_alike(statement)
        case Call("closed_and_continuous" | "piecewise_quadratic"):
            return checked("stationarity", statement, {}, (), prove)
        case App("==", (Call("derivative"), _)):
            return checked("differentiation", statement, {}, (), prove_hypothesis)
        case App(op) if sequent.variables and not sequent.body.free and op != "false":
            with contextlib.suppress(Rejected):
                return weakened(prove(sequent.body), sequent.concluding(ZERO))
        case App(op) if isinstance(statement, Binder):
            for shortcut in _SHORTCUTS.get(op, ()):
                with contextlib.suppress(Rejected):
                    return shortcut(statement)
    return prove(statement)
