"""The weights of a linear inequality that make the fewest mistakes."""

from collections.abc import Generator, Iterable, Sequence

from flint import fmpz_mat

from ..classes.procedures.signs import Vector
from .procedures.empirical_risk import fewest_negative

_STEPS_IN_A_TURN = 50_000  # a step is one row in one sweep


def _dot(u: Iterable[int], v: Iterable[int]) -> int:
    return sum(a * b for a, b in zip(u, v, strict=True))


def are_negative(rows: Sequence[Vector], weights: Sequence[int]) -> list[bool]:
    return [_dot(row, weights) < 0 for row in rows]


def best_cell(rows: Sequence[Vector]) -> Generator[None, None, list[int]]:
    """Weights at which the fewest rows are negative, and none is 0."""
    counts = {}
    for done, facet in enumerate(dict.fromkeys(rows), 1):
        counts[facet] = fewest_negative(rows, facet)
        yield from [None] * (done % (_STEPS_IN_A_TURN // len(rows) ** max(1, len(facet) - 2) + 1) == 0)
    facet = min(counts, key=counts.__getitem__)
    kernel, nullity = fmpz_mat([facet]).nullspace()
    basis = [list(map(int, direction)) for direction in kernel.transpose().tolist()[:nullity]]
    within = [tuple(_dot(row, direction) for direction in basis) for row in rows]
    inner = (yield from best_cell(rest)) if (rest := list(filter(any, within))) else [0] * len(basis)
    # The step off the facet is too short to change the sign of a row that crosses it.
    far = 1 + max(abs(_dot(row, facet)) for row in rows)
    on = [far * _dot(inner, [direction[i] for direction in basis]) for i in range(len(facet))]
    sides = ([u + side * v for u, v in zip(on, facet, strict=True)] for side in (1, -1))
    return min(sides, key=lambda weights: sum(are_negative(rows, weights)))
