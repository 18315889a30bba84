"""Parameters that lie on a circle or a sphere, as those of a rotation do. Its rational points are dense."""

import contextlib
import math
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from flint import fmpq

from workbench.checker.arithmetic.polynomials import Ring, to_term
from workbench.checker.errors import Rejected, require
from workbench.checker.statements import conjuncts
from workbench.checker.terms import REALS, Family, Num, Term, is_op
from workbench.prover.reals.arrays import Array, as_float

from .flattening import flattened

_FINENESS = 256


@dataclass(frozen=True)
class Sphere:
    """The `condition` says that the squares of the parameters in these columns add up to the radius's."""

    condition: Term
    columns: list[int]
    radius: Fraction

    def _projection(self, rows: Array) -> Array:
        """Stereographic, from the farther pole, in whole multiples of the fineness."""
        length = np.linalg.norm(rows, axis=1, keepdims=True) + np.abs(rows[:, :1])
        return np.round(_FINENESS * rows[:, 1:] / np.where(length > 0, length, 1))

    def project(self, concepts: Array) -> None:
        """Move each row to a rational point of the sphere nearby, as far as floats can."""
        rows = np.nan_to_num(concepts[:, self.columns]).clip(-1e100, 1e100)
        square = ((flat := self._projection(rows) / _FINENESS) ** 2).sum(axis=1, keepdims=True)
        unit = np.hstack([np.where(rows[:, :1] < 0, -1, 1) * (1 - square), 2 * flat]) / (1 + square)
        concepts[:, self.columns] = float(self.radius) * unit

    def make_exact(self, parameters: list[Term]) -> None:
        row = np.array([[as_float(parameters[column]) for column in self.columns]])
        flat = [Fraction(int(entry), _FINENESS) for entry in self._projection(row)[0]]
        square = sum(entry**2 for entry in flat)
        unit = [(-1 if row[0, 0] < 0 else 1) * (1 - square), *(2 * entry for entry in flat)]
        for column, entry in zip(self.columns, unit, strict=True):
            parameters[column] = Num(self.radius * entry / (1 + square))


def _sphere(family: Family, condition: Term) -> Sphere:
    alone = flattened(replace(family, conditions=(condition,))).conditions
    equations = [part.children[0] for part in conjuncts(*alone) if is_op(part, "==")]
    require(is_op(condition, "==") and len(equations) == 1, "it is no equation")
    ring, free = Ring(equations[0]), [name if over == REALS else "" for name, over in family.parameters]
    terms = {
        tuple(powers.items()): factor for factor, powers in ring.monomials(ring.polynomial(equations[0]))
    }
    constant = terms.pop((), fmpq(0))
    squares = [str(powers[0][0]) for powers in terms if len(powers) == 1 and powers[0][1] == 2]
    is_round = len(squares) == len(terms) > 1 and len({*terms.values()}) == 1 and {*squares} <= {*free}
    require(is_round and constant, "it is no sphere")
    square = to_term(-constant / next(iter(terms.values()))).value
    radius = Fraction(math.isqrt(abs(square.numerator)), math.isqrt(square.denominator))
    require(radius**2 == square, "the radius is not rational")
    return Sphere(condition, [*map(free.index, squares)], radius)


def spheres_of(family: Family) -> list[Sphere]:
    """No two of them share a parameter."""
    found: list[Sphere] = []
    for condition in conjuncts(*family.conditions):
        with contextlib.suppress(Rejected):
            if is_op(condition, "==") and all(
                condition.free.isdisjoint(each.condition.free) for each in found
            ):
                found.append(_sphere(family, condition))
    return found
