"""The form in which an explanation prints a term."""

import contextlib

from workbench.checker.arithmetic.normal import factored, normal
from workbench.checker.arithmetic.polynomials import Ring
from workbench.checker.errors import Rejected, require
from workbench.checker.terms import ZERO, Term, app

from .linear_forms import addends
from .simplifying import quotient

_MOST_MONOMIALS, _HIGHEST_DEGREE = 40, 12


def as_product(term: Term) -> Term:
    """As a quotient of products of polynomials in its atoms, with whole coefficients."""
    for part in Ring(term).fraction(term):
        require(len(part) <= _MOST_MONOMIALS and part.total_degree() <= _HIGHEST_DEGREE, "too large")
    content, factors = factored(term)
    return quotient(content, factors) if content else ZERO


def shortest(term: Term) -> Term:
    forms = [term]
    with contextlib.suppress(Rejected):
        forms.append(app("+", *(part for part in map(as_product, addends(term)) if part != ZERO)))
    with contextlib.suppress(Rejected):
        forms.append(normal(term))
        forms.append(as_product(forms[-1]))
    return min(reversed(forms), key=lambda form: len(str(form)))
