"""SymPy's closed form of a sum. It is only a proposal, and may be wrong at special values."""

import sympy

from .. import clock
from ..checker.errors import Undecided
from ..checker.terms import Declaration, Term, is_op
from .symbolic import Expression, from_sympy, heeding_the_clock, to_sympy


def _generic(expression: Expression) -> Expression:
    """The case that holds almost everywhere, or else the one that is no sum any more."""

    def chosen(*cases: Expression) -> Expression:
        usable = (case.expr for case in cases if not (case.expr.has(sympy.Sum) or case.cond.is_Equality))
        return next(usable, cases[-1].expr)

    return expression.replace(sympy.Piecewise, chosen)


def summation(total: Term, variables: tuple[Declaration, ...]) -> Term:
    """It raises `Undecided` if SymPy finds none that the language can write."""
    counts = {
        name: sympy.Symbol(name, integer=True, positive=True)
        for name, over in variables
        if is_op(over, "N", "Z")
    }
    try:
        with heeding_the_clock():
            found = _generic(to_sympy(total, counts).doit())
            found = sympy.combsimp(found).replace(sympy.gamma, lambda u: sympy.factorial(u - 1))
    except clock.OutOfTime:
        raise
    except Exception as error:  # SymPy fails in many ways, and another method can still try
        raise Undecided(f"SymPy gave up: {error}") from None
    if found.has(sympy.Sum):
        raise Undecided("SymPy found no closed form")
    return from_sympy(found)
