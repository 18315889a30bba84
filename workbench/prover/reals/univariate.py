"""A number that meets polynomial inequalities in one unknown."""

from collections.abc import Sequence

from flint import fmpq, fmpq_poly

from workbench.checker.arithmetic.balls import precision, real_roots
from workbench.checker.arithmetic.polynomials import Polynomial, monomial, to_term
from workbench.checker.farkas import solution_interval
from workbench.checker.terms import Term, Var, app

from ..instances import function_of


def root_of(polynomial: fmpq_poly, index: int) -> Term:
    """`root(x -> polynomial, index)`, which counts the real roots first, upward."""
    parts = [monomial(c, {Var("x"): n} if n else {}) for n, c in enumerate(polynomial.coeffs()) if c]
    return app("root", function_of("x", app("+", *reversed(parts))), index)


def _root_between(polynomial: fmpq_poly, low: fmpq, high: fmpq) -> Term:
    factor = next(each for each, _ in polynomial.factor()[1] if each(low) * each(high) < 0)
    if factor.degree() == 1:
        return to_term(-factor[0] / factor[1])
    return root_of(factor, sum(high < low for _, high in real_roots(factor)))


def common_solution(rows: Sequence[tuple[Polynomial, str]]) -> Term | None:
    if (found := solution_interval(rows)) is None:
        return None
    with precision(64):
        return to_term(found[1]) if found[1] == found[2] else _root_between(*found)
