"""Polynomial inequalities in one unknown, by isolating the roots."""

import itertools
import math
from collections.abc import Sequence

from flint import fmpq, fmpq_poly

from ..arithmetic.balls import complex_roots, ends, in_one_unknown, precision
from ..arithmetic.polynomials import Polynomial
from ..errors import TooLarge, require
from ..operators import HOLDS_AT

_MAX_DEGREE = 300


def squarefree(polynomial: fmpq_poly) -> fmpq_poly:
    return polynomial // polynomial.gcd(polynomial.derivative())


def real_roots(polynomial: fmpq_poly) -> list[tuple[fmpq, fmpq]]:
    """An interval around each, upward. flint keeps apart only roots of the same multiplicity."""
    return sorted(ends(root.real) for root in complex_roots(polynomial) if root.imag.is_zero())


def _sign(value: fmpq) -> int:
    return int(value > 0) - int(value < 0)


def solution_interval(rows: Sequence[tuple[Polynomial, str]]) -> tuple[fmpq_poly, fmpq, fmpq] | None:
    """Where each polynomial, none of them constant, compares with 0 as its row says.

    That is at both ends of an interval if they are equal, or else at the one root of a polynomial inside it.
    """
    unknowns = {position for row, _ in rows for position, degree in enumerate(row.degrees()) if degree > 0}
    require(len(unknowns) == 1, "the rows must share one unknown")
    if sum(row.total_degree() for row, _ in rows) > _MAX_DEGREE:
        raise TooLarge("the degree is too high")
    conditions = [(in_one_unknown(row), HOLDS_AT[op]) for row, op in rows]
    product = squarefree(math.prod((polynomial for polynomial, _ in conditions), start=fmpq_poly(1)))
    with precision(64):
        roots = real_roots(product) or [(fmpq(0), fmpq(0))]
        require(all(left[1] < right[0] for left, right in itertools.pairwise(roots)), "two roots overlap")
        between = [(left[1] + right[0]) / 2 for left, right in itertools.pairwise(roots)]
        samples = [fmpq(roots[0][0].floor() - 1), *between, fmpq(roots[-1][1].ceil() + 1)]
        for sample in samples:
            if all(_sign(polynomial(sample)) in signs for polynomial, signs in conditions):
                return product, sample, sample
        simple = [squarefree(polynomial) for polynomial, _ in conditions]
        for low, high in itertools.pairwise(samples):
            # One root lies between two samples. A polynomial vanishes there or keeps its sign.
            at_root = [
                0 if s(low) * s(high) < 0 else _sign(p(low))
                for s, (p, _) in zip(simple, conditions, strict=True)
            ]
            if all(found in signs for found, (_, signs) in zip(at_root, conditions, strict=True)):
                return product, low, high
    return None
