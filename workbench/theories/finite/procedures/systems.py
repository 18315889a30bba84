"""The one type of finite class, and its builders. Memory follows the number of 1s in its table."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from workbench.checker.errors import TooLarge, Undecided, require
from workbench.checker.terms import Term
from workbench.reading.points import Name, distinct_points, named, no_such_point, numbered

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]

MAX_ENTRIES = 1 << 27


def within_limit(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise TooLarge(f"the table of this class is past the limit of {MAX_ENTRIES:,} entries")


@dataclass(frozen=True, eq=False)
class Incidence:
    """A sparse 0/1 matrix: row i holds `entries[starts[i]:starts[i + 1]]`, in increasing order.

    SciPy has the like, but takes longer to import than most questions take to answer.
    """

    starts: Indices
    entries: Indices
    width: int

    @staticmethod
    def of_pairs(rows: Indices, columns: Indices, height: int, width: int) -> Incidence:
        codes = np.sort(rows * width + columns)
        rows, columns = np.divmod(codes[np.diff(codes, prepend=-1) != 0], max(width, 1))
        return Incidence(np.searchsorted(rows, np.arange(height + 1)), columns, width)

    @staticmethod
    def of_table(table: Flags) -> Incidence:
        return Incidence(np.append(0, table.sum(axis=1).cumsum()), table.nonzero()[1].copy(), table.shape[1])

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> Indices:
        return self.entries[self.starts[row] : self.starts[row + 1]]

    @property
    def sizes(self) -> Indices:
        return np.diff(self.starts)

    @property
    def owners(self) -> Indices:
        """The row of each entry."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def transposed(self) -> Incidence:
        return Incidence.of_pairs(self.entries, self.owners, self.width, len(self))

    def taken(self, rows: Sequence[int] | Indices) -> Incidence:
        chosen = np.asarray(rows, np.int64)
        sizes = self.starts[chosen + 1] - self.starts[chosen]
        starts = np.append(0, sizes.cumsum())
        places = np.arange(starts[-1]) + np.repeat(self.starts[chosen] - starts[:-1], sizes)
        return Incidence(starts, self.entries[places], self.width)

    def table(self) -> Flags:
        within_limit(len(self) * self.width)
        table = np.zeros((len(self), self.width), bool)
        table[self.owners, self.entries] = True
        return table

    @cached_property
    def kinds(self) -> Indices:
        """A number for each row, which equal rows share. They count up in the order of first occurrence."""
        data, seen = self.entries.astype(np.int32).tobytes(), dict[bytes, int]()
        ends = itertools.pairwise((4 * self.starts).tolist())
        return np.array([seen.setdefault(data[start:stop], len(seen)) for start, stop in ends], np.int64)

    def distinct(self) -> Indices:
        """The rows that equal no earlier one."""
        return np.unique(self.kinds, return_index=True)[1]


@dataclass(frozen=True, eq=False)
class SetSystem:
    """Distinct concepts on named points. Build one with `SetSystem.of`."""

    points: Sequence[Name]
    concepts: Incidence
    row_names: Sequence[Name]  # of the rows as they were listed, with their repeats
    rows: Indices  # the concept that each of those is
    open_ended: bool = False  # any other name is a point in no concept, as in a list of sets
    is_sampled: bool = False  # its concepts have more names than are listed
    primal: SetSystem | None = None  # of a dual, some of whose points have several names

    @staticmethod
    def of(
        points: Sequence[Name], rows: Incidence, names: Sequence[Name] = (), open_ended: bool = False
    ) -> SetSystem:
        """Rows may repeat. They are named by their positions, unless `names` are given."""
        concepts = rows if len(firsts := rows.distinct()) == len(rows) else rows.taken(firsts)
        return SetSystem(points, concepts, names or range(len(rows)), rows.kinds, open_ended)

    def __len__(self) -> int:
        return len(self.concepts)

    @property
    def holders(self) -> Incidence:
        """The concepts that hold each point."""
        return self.concepts.transposed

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

    def columns(self, points: Iterable[Term]) -> Incidence:
        """The concepts that hold each of these points."""
        starts = np.append(self.holders.starts, len(self.holders.entries))
        return Incidence(starts, self.holders.entries, len(self)).taken(list(map(self.position, points)))

    def labelings(self, points: Sequence[Term]) -> dict[str, int]:
        """Each labeling of the points, as 0s and 1s, with the first concept that gives it."""
        traces = self.columns(points).transposed
        digits = traces.taken(firsts := traces.distinct()).table().astype(np.uint8) + ord("0")
        return {row.tobytes().decode(): first for row, first in zip(digits, firsts.tolist(), strict=True)}

    def leaves(self, nodes: Iterable[int]) -> Indices:
        """The leaf that each concept reaches in a tree of points, in level order, label-0 child first."""
        points, reached = np.fromiter(nodes, np.int64), np.zeros(len(self), np.int64)
        require(len(points) & len(points) + 1 == 0, "a tree has 2^d - 1 nodes")
        for level in range(len(points).bit_length()):
            asked = np.unique(points[(1 << level) - 1 : (2 << level) - 1])
            holders = self.holders.taken(asked := asked[asked < len(self.points)])
            inside = holders.entries[points[reached[holders.entries]] == asked[holders.owners]]
            reached = 2 * reached + 1
            reached[inside] += 1
        return reached - len(points)

    def restrict(self, points: Sequence[Term]) -> SetSystem:
        points = distinct_points(points)
        traces = SetSystem.of([*map(named, points)], self.columns(points).transposed)
        rows = traces.rows[self.rows]
        return replace(traces, row_names=self.row_names, rows=rows, is_sampled=self.is_sampled)

    def dual(self) -> SetSystem:
        primal = self if len(self.rows) > len(self) or self.is_sampled else None
        swapped = SetSystem.of(self.names, self.holders, self.points)
        return replace(swapped, is_sampled=self.primal is not None, primal=primal)

    def complement(self) -> SetSystem:
        return replace(self, concepts=Incidence.of_table(~self.concepts.table()), open_ended=False)

    def combined(self, operation: str, other: SetSystem) -> SetSystem:
        """On the points of either. `union` lists its own concepts first; `meet` and `join` list the pairs."""
        if self.primal is not None or other.primal is not None:
            raise Undecided(f"{operation} cannot match up the points of a dual, if some have several names")
        (points, places), ones, others = numbered(other.points, self.points), self.concepts, other.concepts
        owners = np.append(ones.owners, len(self) + others.owners)
        columns = np.append(ones.entries, np.array(places, np.int64)[others.entries])
        rows = Incidence.of_pairs(owners, columns, len(self) + len(other), len(points))
        if operation != "union":
            within_limit(len(other) * (len(self) + len(ones.entries)) + len(self) * len(others.entries))
            firsts, seconds = np.indices((len(self), len(other))).reshape(2, -1)
            sides = rows.taken(firsts), rows.taken(len(self) + seconds)
            a, b = (side.owners * len(points) + side.entries for side in sides)
            codes = np.append(a, b) if operation == "join" else np.intersect1d(a, b, assume_unique=True)
            rows = Incidence.of_pairs(*np.divmod(codes, max(len(points), 1)), len(firsts), len(points))
        return SetSystem.of(points, rows, open_ended=self.open_ended and other.open_ended)
