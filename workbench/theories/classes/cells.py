"""Labelings as cells in the space of weights, and parameters inside a cell."""

import contextlib
import functools
import math
from collections.abc import Iterator, Sequence
from typing import Self

from flint import fmpq, fmpq_mat

from workbench.checker.arithmetic.polynomials import to_term
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import Values, compiled, value
from workbench.checker.operators import COMPARISONS
from workbench.checker.statements import all_of
from workbench.checker.terms import FALSE, ONE, REALS, Family, Term, Var, is_op
from workbench.prover.reals.witnesses import approximately

from . import arrangements
from .arrangements import Block, Place, SignTable
from .flattening import flattened
from .inverses import inverse, rescaled
from .lifting import Lift, are_linear, lift_of
from .membership import finite_cases
from .procedures.conditions import leaves, sides_read
from .procedures.signs import Vector, integral

_DENOMINATORS = (1, 2, 10, 10**3, 10**6, 10**12, 10**30)
_FEATURE_DENOMINATOR = 10**6


def point_weights(lift: Lift) -> list[int]:
    """The positions of the weights that stand in a term with the point."""
    varying = [lift.matrices[term] for term in sides_read(lift.body) if lift.varies(term)]
    return [i for i in range(len(lift.weights) - 1) if any(any(matrix[i]) for matrix in varying)]


@functools.lru_cache(maxsize=256)
def is_faithful(family: Family) -> bool:
    """Whether the parameters are the weights, up to a linear map, so that every cell holds a concept."""
    all_lifted = all(is_op(leaf, *COMPARISONS) for leaf in leaves(all_of(flattened(family).conditions)))
    return (
        all_lifted
        and are_linear(lift_of(family).weights)
        and all(over == REALS for _, over in family.parameters)
    )


@functools.lru_cache(maxsize=256)
def _parameters_by_weights(family: Family) -> list[Term]:
    lift = lift_of(family)
    wishes = [(weight, Var(f"#{i}")) for i, weight in enumerate(lift.weights[:-1])]
    return inverse(family.parameter_names, [wishes[i] for i in point_weights(lift)], wishes)


@functools.lru_cache(maxsize=64)
def _dual_basis(planes: tuple[Vector, ...]) -> tuple[list[int], list[list[fmpq]]]:
    columns = arrangements.leading_columns(planes)
    return columns, fmpq_mat([[plane[column] for column in columns] for plane in planes]).inv().tolist()


def _dominated(table: SignTable, ray: Vector, near: Vector) -> Vector:
    """`near` plus enough of the ray for all the ray's signs to show."""
    positive, negative = table.signs(ray)
    factor = 1
    while True:
        moved = tuple(factor * far + close for far, close in zip(ray, near, strict=True))
        above, below = table.signs(moved)
        if above & positive == positive and below & negative == negative:
            return moved
        factor *= max(2, factor // 2)


def _located(block: Block, place: Place, deep: bool) -> Vector:
    """A vector in the cell: a short one, or one that keeps well away from the walls."""
    rays, planes, sides = place
    start = [fmpq(0)] * len(block.weights)
    if planes:
        for column, row in zip(*_dual_basis(planes), strict=True):
            start[column] = sum((entry * side for entry, side in zip(row, sides, strict=True)), fmpq(0))
    vector = integral(start)
    for ray in reversed(rays):
        scale = 1 + deep * max(map(abs, ray)) // max(1, *map(abs, vector))
        vector = _dominated(block.arrangement.table, ray, tuple(scale * entry for entry in vector))
    return vector


def _blocks(lift: Lift, features: list[list[fmpq]]) -> list[Block]:
    weights = [*(Var(f"#{i}") for i in range(len(lift.weights) - 1)), ONE]
    forms = {
        term: [
            {w: fmpq(n) for w, n in zip(weights, row, strict=True) if n} for row in lift.rows(term, features)
        ]
        for term in lift.matrices
    }
    return arrangements.blocks_of(lift.body, lift.condition, forms)


def _rays_to_try(block: Block) -> int:
    planes = list(block.arrangement.planes)
    return math.comb(len(planes), len(arrangements.leading_columns(planes)) - 1) if planes else 1


class Cells:
    """Once `enumerated`, `labelings` has every labeling of the points, if `exact`: no feature was rounded."""

    def __init__(self, family: Family, points: Sequence[Values]) -> None:
        require(points, "there are no points")
        self.family, self.exact = family, True
        self._cases = []
        for fixed, case in finite_cases(family):
            lift = lift_of(case)
            if len(point_weights(lift)) > len(case.parameters) + 1:
                raise Undecided("the weights are too far from free")
            features = [[self._rational(value(f, point)) for f in lift.features] for point in points]
            self._cases.append((fixed, case, _blocks(lift, features)))
        self._count = len(points)
        self._weights: dict[tuple[Block, int], dict[str, fmpq]] = {}

    def _rational(self, number: fmpq | Term) -> fmpq:
        if not isinstance(number, Term):
            return number
        self.exact = False
        return fmpq(round(approximately(number) * _FEATURE_DENOMINATOR), _FEATURE_DENOMINATOR)

    def cost(self) -> int:
        return sum(_rays_to_try(block) for _, _, blocks in self._cases for block in blocks)

    @property
    def cases(self) -> list[tuple[dict[str, Term], Term]]:
        """Each setting of the parameters that have few values, with the constraint that the cells heed."""
        return [(fixed, lift_of(case).condition) for fixed, case, _ in self._cases]

    def enumerated(self) -> Self:
        self._found = [
            {}
            if lift_of(case).condition == FALSE
            else arrangements.labelings(lift_of(case).body, blocks, self._count)
            for _, case, blocks in self._cases
        ]
        self.labelings = set[str]().union(*self._found)
        return self

    @property
    def faithful(self) -> bool:
        return self.exact and all(is_faithful(case) for _, case, _ in self._cases)

    def _weights_in(self, block: Block, place: Place, pattern: int) -> dict[str, fmpq]:
        if (block, pattern) not in self._weights:
            vector = _located(block, place, deep=not self.exact)
            scale = vector[-1] if block.is_affine else 1
            self._weights[block, pattern] = {
                str(weight): fmpq(entry, scale) for weight, entry in zip(block.weights, vector, strict=True)
            }
        return self._weights[block, pattern]

    def guesses(self, labels: str) -> Iterator[list[Term]]:
        """Parameters that may give this labeling, the simplest first."""
        for (fixed, case, _), found in zip(self._cases, self._found, strict=True):
            if labels not in found:
                continue
            weights = {f"#{i}": fmpq(0) for i in range(len(lift_of(case).weights))}
            for cause in found[labels]:
                weights |= self._weights_in(*cause)
            with contextlib.suppress(Rejected):
                numbers = [compiled(term)(weights) for term in _parameters_by_weights(case)]
                for values in _rounded(numbers):
                    chosen = fixed | dict(zip(case.parameter_names, values, strict=True))
                    yield from rescaled(self.family, [chosen[name] for name in self.family.parameter_names])


def _rounded(numbers: Sequence[fmpq | Term]) -> Iterator[list[Term]]:
    exact = [number if isinstance(number, Term) else to_term(number) for number in numbers]
    close = {i: approximately(number) for i, number in enumerate(numbers) if isinstance(number, Term)}
    for denominator in _DENOMINATORS if close else ():
        near = {i: to_term(fmpq(round(number * denominator), denominator)) for i, number in close.items()}
        yield [near.get(i, term) for i, term in enumerate(exact)]
    yield exact
