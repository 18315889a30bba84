"""The algorithms of Gosper and Zeilberger. They propose the partial sums that `telescoping` checks."""

import functools
from collections.abc import Sequence
from typing import Any

from workbench import clock
from workbench.checker.arithmetic.polynomials import Polynomial, Ring, cancelled
from workbench.checker.errors import require
from workbench.checker.terms import ONE, ZERO, Term, Var, substitute

from .hypergeometric import Product, factors_of, is_rational, ratio

_LONGEST_SHIFT = 40
_SPARE_DEGREES = 2
_HIGHEST_DEGREE = 40


class _InIndex:
    """Polynomials in the index, with coefficients that are polynomials in everything else."""

    def __init__(self, index: str, *terms: Term) -> None:
        self.ring = Ring(Var(index), *terms)
        self.k, self.position = self.ring.generators[Var(index)], self.ring.atoms.index(Var(index))

    def shifted(self, polynomial: Polynomial, shift: int) -> Polynomial:
        return polynomial.compose(*(g + shift if g == self.k else g for g in self.ring.context.gens()))

    def degree(self, polynomial: Polynomial) -> int:
        return int(polynomial.degrees()[self.position])

    def coefficients(self, polynomial: Polynomial, count: int) -> list[Polynomial]:
        found: list[dict[tuple[int, ...], Any]] = [{} for _ in range(count)]
        for powers, coefficient in polynomial.terms():
            rest = tuple(0 if i == self.position else power for i, power in enumerate(powers))
            found[powers[self.position]][rest] = coefficient
        return [self.ring.context.from_dict(terms) for terms in found]

    def gosper_form(self, top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial, Polynomial]:
        """a, b, c with top/bottom = a(k)/b(k)*c(k + 1)/c(k), where no shift of b has a factor of a."""
        c = self.ring.context.constant(1)
        for shift in range(_LONGEST_SHIFT):
            if self.degree(common := top.gcd(self.shifted(bottom, shift))) > 0:
                top, bottom = top / common, bottom / self.shifted(common, -shift)
                for lag in range(1, shift + 1):
                    c *= self.shifted(common, -lag)
        return top, bottom, c


def _primitive(row: list[Polynomial]) -> list[Polynomial]:
    common = functools.reduce(lambda left, right: left.gcd(right), row)
    return row if common.is_zero() else [entry / common for entry in row]


def _dependence(rows: list[list[Polynomial]], first: int, one: Polynomial) -> list[Polynomial] | None:
    """A solution of a homogeneous system in which some unknown from `first` on is not 0."""
    pivots: dict[int, int] = {}
    for column in range(len(rows[0])):
        clock.check()
        usable = [i for i, row in enumerate(rows) if i not in pivots.values() and not row[column].is_zero()]
        if not usable and column >= first:
            scale = functools.reduce(lambda product, c: product * rows[pivots[c]][c], pivots, one)
            solved = {c: -rows[i][column] * (scale / rows[i][c]) for c, i in pivots.items()} | {column: scale}
            return _primitive([solved.get(c, one - one) for c in range(len(rows[0]))])
        if usable:
            lead = rows[(pivot := pivots.setdefault(column, min(usable, key=lambda i: len(rows[i][column]))))]
            for i, row in enumerate(rows):
                if i != pivot and not row[column].is_zero():
                    rows[i] = _primitive(
                        [a * lead[column] - b * row[column] for a, b in zip(row, lead, strict=True)]
                    )
    return None


def telescoper(
    summand: Product, index: str, multiples: Sequence[Term] = (ONE,)
) -> tuple[list[Term], Product] | None:
    """Weights, free of the index, and G with the summand times the weighted multiples = G(k + 1) - G(k)."""
    step = ratio(substitute(summand.kernel, {index: Var(index) + 1}), summand.kernel)
    shares = [cancelled(summand.coefficient * multiple) for multiple in multiples]
    require(all(is_rational(part, frozenset({index})) for part in (step, *shares)), "not hypergeometric")
    space = _InIndex(index, step, *shares)
    ring, fractions = space.ring, [space.ring.fraction(share) for share in shares]
    common = functools.reduce(
        lambda left, right: left * right / left.gcd(right), (low for _, low in fractions)
    )
    top, bottom = ring.fraction(step)
    a, b, c = space.gosper_form(top * common, bottom * space.shifted(common, 1))
    b = space.shifted(b, -1)
    targets = [-c * high * (common / low) for high, low in fractions]
    degree = max(map(space.degree, targets)) + _SPARE_DEGREES
    require(degree <= _HIGHEST_DEGREE, "the degree is too high")
    columns = [a * (space.k + 1) ** i - b * space.k**i for i in range(degree + 1)] + targets
    count = max(map(space.degree, columns)) + 1
    rows = [list(row) for row in zip(*(space.coefficients(column, count) for column in columns), strict=True)]
    if (found := _dependence(rows, degree + 1, ring.context.constant(1))) is None:
        return None
    x = sum(coefficient * space.k**i for i, coefficient in enumerate(found[: degree + 1]))
    weights = [ring.term(weight) for weight in found[degree + 1 :]]
    scale = next(factors_of(next(weight for weight in reversed(weights) if weight != ZERO)))[0]
    partial = Product(cancelled(ring.term(b * x) / ring.term(c * common) / scale), summand.powers)
    return [cancelled(weight / scale) for weight in weights], partial.absorbed(frozenset({index}))
