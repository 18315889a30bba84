"""The form in which an explanation prints a term."""

import contextlib

from flint import fmpq

from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import Polynomial, Ring, to_term
from workbench.checker.errors import Rejected, require
from workbench.checker.terms import ONE, ZERO, Term, app, is_op

_MOST_MONOMIALS, _HIGHEST_DEGREE = 40, 12


def _factors(ring: Ring, polynomial: Polynomial) -> tuple[fmpq, list[Term]]:
    require(len(polynomial) <= _MOST_MONOMIALS and polynomial.total_degree() <= _HIGHEST_DEGREE, "too large")
    lead, factors = polynomial.factor()
    return lead, [ring.term(f) ** n if n > 1 else ring.term(f) for f, n in factors]


def factored(term: Term) -> Term:
    """As a quotient of products of polynomials in its atoms, with whole coefficients."""
    ring = Ring(term)
    (lead, above), (divisor, below) = (_factors(ring, part) for part in ring.fraction(term))
    if not (size := lead / divisor):
        return ZERO
    top, bottom = (
        app("*", *[to_term(fmpq(whole))] * (whole != 1), *parts)
        for whole, parts in ((abs(size.p), above), (size.q, below))
    )
    quotient = top if bottom == ONE else top / bottom
    return -quotient if size < 0 else quotient


def summands(term: Term) -> list[Term]:
    if is_op(term, "neg"):
        return [-part for part in summands(term.children[0])]
    return [part for child in term.children for part in summands(child)] if is_op(term, "+") else [term]


def shortest(term: Term) -> Term:
    forms = [term]
    with contextlib.suppress(Rejected):
        forms.append(app("+", *(part for part in map(factored, summands(term)) if part != ZERO)))
    with contextlib.suppress(Rejected):
        forms.append(normal(term))
        forms.append(factored(forms[-1]))
    return min(reversed(forms), key=lambda form: len(str(form)))
