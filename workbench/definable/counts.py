"""Counts of labelings as users want to read them."""

from ..checker.evaluate import literal, value
from ..checker.normal import normal
from ..checker.polynomials import Ring
from ..language.reading import closure
from ..language.terms import Call, Term, Var, app, is_op, substitute


def tidied(count: Term) -> Term:
    """Each polynomial in it, expanded over one denominator."""
    if is_op(count, "if"):
        condition, *branches = count.children
        return app("if", condition, *map(tidied, branches))
    if is_op(count, "^") and count.children[1].free:
        return count
    ring = Ring(expanded := normal(count))
    if not all(isinstance(atom, Var) for atom in ring.atoms):
        return count
    polynomial = ring.polynomial(expanded)
    scale = 1
    for coefficient in polynomial.coeffs():
        scale = coefficient.q.lcm(scale)
    return ring.term(polynomial) if scale == 1 else ring.term(polynomial * scale) / int(scale)


def bound_claim(op: str, subject: Term, size: Term, count: Term) -> Term:
    """`growth(subject, size) op count`, for a count that is a term in n."""
    query, bound = Call("growth", (subject, size)), substitute(count, {"n": size})
    return closure(app(op, query, tidied(bound) if size.free else literal(value(bound))), query)
