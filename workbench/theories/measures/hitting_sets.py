"""Few columns that hit every row of a matrix, or a proof that more are needed."""

from typing import NamedTuple

import numpy as np

from workbench import clock

from ..finite.procedures.systems import Flags

_SCALE = 1 << 20
_MOST_NODES = 200


class Outcome(NamedTuple):
    """The columns, or else None and the nodes of a proof, as `needs_more` reads them."""

    columns: list[int] | None
    proof: list[list[int]]


def greedy(sets: Flags) -> list[int]:
    chosen, gains, left = [], sets.sum(axis=0), np.ones(len(sets), bool)
    while left.any():
        clock.check()
        chosen.append(column := int(gains.argmax()))
        gains -= sets[hit := left & sets[:, column]].sum(axis=0)
        left &= ~hit
    return chosen


def by_integer_program(sets: Flags) -> list[int] | None:
    from scipy.optimize import LinearConstraint, milp
    from scipy.sparse import csr_array

    options = {"node_limit": _MOST_NODES, "time_limit": min(clock.remaining() / 4, 60)}
    hits = LinearConstraint(csr_array(sets.astype(np.int8)), lb=1)
    found = milp(np.ones(sets.shape[1]), constraints=hits, integrality=1, bounds=(0, 1), options=options)
    return None if found.x is None else np.flatnonzero(found.x > 0.5).tolist()


def leaf(weights: np.ndarray) -> list[int]:
    rows = np.flatnonzero(weights)
    return np.column_stack((rows, weights[rows])).ravel().tolist()


def bound_by(sets: Flags, weights: np.ndarray) -> int:
    """A column hits rows of at most some weight, so this many are needed."""
    return -(-int(weights.sum()) // max(1, int(np.einsum("i,ij", weights, sets).max())))


def disjoint_rows(sets: Flags, enough: float = np.inf) -> np.ndarray:
    """The weight 1 on rows that no column hits two of."""
    weights, left = np.zeros(len(sets), np.int64), np.argsort(sets.sum(axis=1), kind="stable")
    while len(left) and enough > 0:
        clock.check()
        weights[left[0]], enough = 1, enough - 1
        left = left[1:][~sets[np.ix_(left[1:], sets[left[0]])].any(axis=1)]
    return weights


def relaxed(sets: Flags) -> tuple[np.ndarray, np.ndarray]:
    """The best fractional columns, and the weights of the rows that show them to be best."""
    from scipy.optimize import linprog
    from scipy.sparse import csr_array

    hits, options = -csr_array(sets.astype(np.int8)), {"time_limit": min(clock.remaining() / 2, 60)}
    found = linprog(np.ones(sets.shape[1]), hits, -np.ones(len(sets)), options=options)
    if not found.success:
        return sets.sum(axis=0), np.ones(len(sets), np.int64)
    return found.x, (-found.ineqlin.marginals * _SCALE).round().clip(0).astype(np.int64)


def searched(sets: Flags, most: int, relaxing: bool) -> Outcome:
    """Branch and bound. Without `relaxing`, it needs no linear program."""
    proof: list[list[int]] = []
    while True:
        clock.check()
        if most < 0 or not len(sets):
            return Outcome(None, [*proof, []]) if most < 0 else Outcome([], [])
        sizes, gains = sets.sum(axis=1), sets.sum(axis=0)
        if not sizes[rarest := int(sizes.argmin())] or not most:
            return Outcome(None, [*proof, [rarest, 1]])
        if most == 1 and gains.max() == len(sets):
            return Outcome([int(gains.argmax())], [])
        if most * gains.max() < len(sets):
            return Outcome(None, [*proof, leaf(np.ones(len(sets), np.int64))])
        if (weights := disjoint_rows(sets, most + 1)).sum() <= most and relaxing:
            gains, weights = relaxed(sets)
        if bound_by(sets, weights) > most:
            return Outcome(None, [*proof, leaf(weights)])
        column = int(np.where(sets[rarest], gains, -1).argmax())
        if (rest := searched(sets[~sets[:, column]], most - 1, relaxing)).columns is not None:
            return Outcome([column, *rest.columns], [])
        proof += [[column], *rest.proof]
        sets = sets & (np.arange(sets.shape[1]) != column)
