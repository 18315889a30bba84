"""Counts of labelings as users want to read them."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass

from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import Ring
from workbench.checker.evaluate import integer_of, literal, value
from workbench.checker.steps import Step
from workbench.checker.terms import Call, Term, Var, app, is_op, substitute, term_of
from workbench.prover.proving import by
from workbench.reading.conventions import closure

from ..classes.procedures.families import family_of
from ..classes.procedures.periodicity import on_circle


@dataclass(frozen=True)
class Recipe:
    """A bound on the growth function as a term in n, the rule and data that show it, and the argument."""

    count: Term
    rule: str
    data: Mapping[str, object]
    why: str

    def step(self, op: str, subject: Term, size: Term, *premises: Step) -> Step:
        claim = bound_claim(op, subject, size, self.count)
        return by(self.rule, claim, *premises, **self.data).explained(self.why)

    def at(self, size: int) -> int:
        return integer_of(substitute(self.count, {"n": term_of(size)}))


@dataclass(frozen=True)
class OnCircle(Recipe):
    """A recipe for the class in which an angle has become a point of the unit circle."""

    def step(self, op: str, subject: Term, size: Term, *premises: Step) -> Step:
        inner = super().step(op, on_circle(family_of(subject)), size).as_routine()
        return by("growth_on_circle", bound_claim(op, subject, size, self.count), inner).explained(self.why)


@functools.lru_cache(maxsize=256)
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
