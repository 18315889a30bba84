"""Terms of a derivation in the form that a reader would write."""

import contextlib

from workbench.checker.errors import Rejected
from workbench.checker.evaluate import holds, literal
from workbench.checker.operators import COMPARISONS
from workbench.checker.terms import ONE, ZERO, App, Term, app, is_negative, is_op, subterms
from workbench.checker.unknowns import is_unknown
from workbench.prover.reals.linear_forms import addends
from workbench.prover.reals.tidying import shortest


def is_readable(term: Term) -> bool:
    """A formula says with 1/0 where it has no value."""
    return ONE / ZERO not in subterms(term)


def _side(parts: list[Term]) -> Term:
    return app("+", *parts) if parts else ZERO


def folded(term: Term) -> Term:
    """With the arithmetic done that an instance leaves, as in (n + 1) - 1 and 1*x^0."""
    match term := term.map(folded):
        case App("^", (base, exponent)) if exponent in (ZERO, ONE):
            return ONE if exponent == ZERO else base
        case App("+" | "*" | "/" | "neg") if not any(map(is_unknown, subterms(term))):
            return shortest(term)
        case App("*", factors):
            kept = [factor for factor in factors if factor != ONE]
            return ZERO if ZERO in kept else app("*", *kept)
        case App("+", parts):
            return _side([part for part in parts if part not in (ZERO, -ZERO)])
    if is_op(term, *COMPARISONS) and not term.free and not any(map(is_unknown, subterms(term))):
        with contextlib.suppress(Rejected):
            return literal(holds(term))
    return term


def tidy(statement: Term) -> Term:
    """A comparison of a sum with 0 has the terms of each sign on a side of their own."""
    if isinstance(statement, App) and statement.op in COMPARISONS and statement.args[1] == ZERO:
        parts = addends(statement.args[0])
        if low := [-part for part in parts if is_negative(part)]:
            return app(statement.op, _side([part for part in parts if not is_negative(part)]), _side(low))
    return statement
