"""A slice of a class, whose point moves with `x` and whose parameters with `u`, as a simpler predicate."""

from collections.abc import Callable, Sequence

from workbench.checker.arithmetic.polynomials import cancelled, whole
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import Values, holds, value
from workbench.checker.operators import COMPARISONS
from workbench.checker.terms import (
    FALSE,
    ONE,
    PI,
    TRUE,
    App,
    Family,
    Term,
    Var,
    app,
    is_op,
    substitute,
    term_of,
)

from .flattening import flat
from .procedures.conditions import junction

X, U, V, J = map(Var, "xuvj")


def sliced(family: Family, point: Sequence[Term], parameters: Sequence[Term]) -> Term:
    return substitute(family.body, dict(zip(family.names, (*point, *parameters), strict=True)))


def _expanded(term: Term) -> Term:
    if not isinstance(term, App):
        return term
    term = term.map(_expanded)
    if is_op(term, "%") and (modulus := term.children[1]).free:
        term = term.children[0] - modulus * app("floor", cancelled(term.children[0] / modulus))
    return cancelled(term) if is_op(term, "+", "*", "/", "neg", "^") else term


def _reduced(body: Term, sample: Values, rewrite: Callable[[Term], Term]) -> Term:
    """The slice with each term in both x and u rewritten. A condition on one of them is as at the sample."""

    def walk(formula: Term) -> Term:
        if isinstance(formula, App) and formula.op in ("and", "or"):
            return junction(formula.op, map(walk, formula.args))
        if len(formula.free) < 2:
            return TRUE if holds(formula, sample) else FALSE
        require(is_op(formula, *COMPARISONS), "a quantifier remains")
        return formula.rebuilt((rewrite(formula.children[0]), formula.children[1]))

    return walk(flat(body, frozenset("x"), frozenset("u")))


def predicate_of(body: Term, frequency: Term, place: Term, first: int, low: Term) -> Term:
    """The slice as a formula in v = u*frequency(x), where both are positive."""

    def rewrite(term: Term) -> Term:
        for scale in (ONE, U, 1 / U):
            if (result := _expanded(substitute(scale * term, {"u": V / frequency}))).free <= {"v"}:
                return result
        raise Rejected("the formula is no predicate of that product")

    return _reduced(body, {"x": value(substitute(place, {"j": term_of(first)})), "u": value(low)}, rewrite)


def remainder_in(body: Term, dividend: Term, divisor: str, first: int) -> Term:
    """The slice as a formula in the divisor and v = dividend % divisor."""
    other = {"x": U, "u": X}[divisor]
    shifts = (whole(cancelled(dividend - other)), whole(cancelled(dividend + other)))
    require(shifts != (None, None), "the dividend must pass through all the integers")

    def without_quotient(term: Term) -> Term:
        if is_op(term, "floor") and whole(cancelled(term.children[0] - dividend / Var(divisor))) is not None:
            return term.children[0] - V / Var(divisor)
        term = term.map(without_quotient) if isinstance(term, App) else term
        if is_op(term, "%", "sin", "cos") and other.name in _expanded(term).free:
            angle, *modulus = term.children
            periods = (dividend - V) / Var(divisor)  # a whole number
            return term.rebuilt((angle - (modulus[0] if modulus else 2 * PI) * periods, *modulus))
        return term

    def rewrite(term: Term) -> Term:
        result = _expanded(without_quotient(_expanded(term)))
        require(result.free <= {"v", divisor}, "the dividend stands outside the remainder")
        return result

    return _reduced(body, dict.fromkeys("xu", value(term_of(first))), rewrite)
