"""The one type of finite class, and its builders. Memory follows the number of 1s in its table."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
import scipy  # it loads `sparse` on first use
from numpy.typing import NDArray

from workbench.checker.errors import TooLarge, Undecided, require
from workbench.checker.terms import Term
from workbench.reading.points import Name, distinct_points, named, no_such_point, numbered

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]
Sparse: TypeAlias = "scipy.sparse.csr_array"  # of truth values; it stores just those that are true

MAX_ENTRIES = 1 << 27


def within_limit(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise TooLarge(f"the table of this class is past the limit of {MAX_ENTRIES:,} entries")


def sparse(rows: Indices, columns: Indices, shape: tuple[int, int]) -> Sparse:
    return scipy.sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape)


def dense(matrix: Sparse) -> Flags:
    within_limit(matrix.shape[0] * matrix.shape[1])
    return matrix.toarray()


def distinct(matrix: Sparse) -> tuple[Indices, Indices]:
    """The rows that equal no earlier one; and for each row, which of those it equals."""
    matrix.sort_indices()
    data, seen = matrix.indices.tobytes(), dict[bytes, int]()
    ends = itertools.pairwise((matrix.indptr.astype(np.int64) * matrix.indices.itemsize).tolist())
    kinds = np.array([seen.setdefault(data[start:stop], len(seen)) for start, stop in ends], np.int64)
    return np.unique(kinds, return_index=True)[1], kinds


@dataclass(frozen=True, eq=False)
class SetSystem:
    """Distinct concepts on named points. Build one with `SetSystem.of`."""

    points: Sequence[Name]
    concepts: Sparse
    row_names: Sequence[Name]  # of the rows as they were listed, with their repeats
    rows: Indices  # the concept that each of those is
    open_ended: bool = False  # any other name is a point in no concept, as in a list of sets
    is_sampled: bool = False  # its concepts have more names than are listed
    primal: SetSystem | None = None  # of a dual, some of whose points have several names

    @staticmethod
    def of(points: Sequence[Name], rows: Sparse | Flags, names: Sequence[Name] = ()) -> SetSystem:
        """Rows may repeat. They are named by their positions, unless `names` are given."""
        firsts, kinds = distinct(matrix := scipy.sparse.csr_array(rows))
        return SetSystem(points, matrix[firsts], names or range(len(kinds)), kinds)

    def __len__(self) -> int:
        return self.concepts.shape[0]

    @cached_property
    def holders(self) -> Sparse:
        """The concepts that hold each point; and a last row, for the points that lie in none."""
        (holders := self.concepts.T.tocsr()).resize(len(self.points) + 1, len(self))
        return holders

    @cached_property
    def names(self) -> list[Name]:
        """The first name of each concept."""
        return [self.row_names[row] for row in np.unique(self.rows, return_index=True)[1].tolist()]

    @cached_property
    def _positions(self) -> dict[Name, int]:
        places = self.primal.rows.tolist() if self.primal else range(len(self.points))
        return dict(zip(self.primal.row_names if self.primal else self.points, places, strict=True))

    def position(self, point: Term) -> int:
        """Where the point stands. One that an open-ended class does not mention stands past the last."""
        name, known = named(point), self._positions
        if name in known:
            return known[name]
        if (place := numbered([name], list(known))[1][0]) < len(known):
            return list(known.values())[place]
        if self.open_ended:
            return len(self.points)
        if self.primal and self.primal.is_sampled:
            raise Undecided(f"{point} is not among the points that stand for the others")
        raise no_such_point(point, self.points)

    def traces(self, points: Sequence[Term]) -> Sparse:
        """A row for each concept, with a column for each of these points."""
        return self.holders[[*map(self.position, points)]].T.tocsr()

    def labelings(self, points: Sequence[Term]) -> dict[str, int]:
        """Each labeling of the points, as 0s and 1s, with the first concept that gives it."""
        firsts = distinct(traces := self.traces(points))[0]
        digits = dense(traces[firsts]).astype(np.uint8) + ord("0")
        return {row.tobytes().decode(): first for row, first in zip(digits, firsts.tolist(), strict=True)}

    def leaves(self, nodes: Sequence[Term]) -> Indices:
        """The leaf that each concept reaches in a tree of points, in level order, label-0 child first."""
        require(len(nodes) & len(nodes) + 1 == 0, "a tree has 2^d - 1 nodes")
        points, reached = np.array([*map(self.position, nodes)]), np.zeros(len(self), np.int64)
        for _ in range(len(nodes).bit_length() if len(self) else 0):
            reached = 2 * reached + 1 + self.holders[points[reached], np.arange(len(self))]
        return reached - len(nodes)

    def restrict(self, points: Sequence[Term]) -> SetSystem:
        points = distinct_points(points)
        traces = SetSystem.of([*map(named, points)], self.traces(points))
        rows = traces.rows[self.rows]
        return replace(traces, row_names=self.row_names, rows=rows, is_sampled=self.is_sampled)

    def dual(self) -> SetSystem:
        primal = self if len(self.rows) > len(self) or self.is_sampled else None
        swapped = SetSystem.of(self.names, self.holders[:-1], self.points)
        return replace(swapped, is_sampled=self.primal is not None, primal=primal)

    def complement(self) -> SetSystem:
        return replace(self, concepts=scipy.sparse.csr_array(~dense(self.concepts)), open_ended=False)

    def combined(self, operation: str, other: SetSystem) -> SetSystem:
        """On the points of either. `union` lists its own concepts first; `meet` and `join` list the pairs."""
        if self.primal is not None or other.primal is not None:
            raise Undecided(f"{operation} cannot match up the points of a dual, if some have several names")
        points, places = numbered(other.points, self.points)
        (a, x), (b, y) = self.concepts.nonzero(), other.concepts.nonzero()
        shape = len(self) + len(other), len(points)
        rows = sparse(np.append(a, len(self) + b), np.append(x, np.array(places, np.int64)[y]), shape)
        if operation != "union":
            within_limit(len(other) * (len(self) + len(a)) + len(self) * len(b))
            a, b = np.indices((len(self), len(other))).reshape(2, -1)
            rows = rows[a] + rows[len(self) + b] if operation == "join" else rows[a] * rows[len(self) + b]
        return replace(SetSystem.of(points, rows), open_ended=self.open_ended and other.open_ended)
