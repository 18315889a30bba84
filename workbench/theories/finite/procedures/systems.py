"""The one type of finite class. Its memory follows the number of pairs (concept, point in it)."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from workbench.checker.errors import TooLarge, Undecided
from workbench.checker.terms import Term, app
from workbench.reading.errors import InputError

from .names import Name, named, numbered, term_for

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]

MAX_ENTRIES = 1 << 27
_MIXER = -0x61C8864680B583EB
_LARGEST_SHOWN_SET = 12


def within_limit(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise TooLarge(f"the table of this class is past the limit of {MAX_ENTRIES:,} entries")


def _offsets(sizes: Indices) -> Indices:
    return np.concatenate(([0], np.cumsum(sizes))).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Incidence:
    """A sparse 0/1 matrix: row i holds `entries[starts[i]:starts[i + 1]]`, in increasing order."""

    starts: Indices
    entries: Indices
    width: int

    @staticmethod
    def of_pairs(rows: Indices, columns: Indices, height: int, width: int) -> Incidence:
        codes = np.sort(rows * width + columns)
        rows, columns = np.divmod(codes[np.diff(codes, prepend=-1) != 0], max(width, 1))
        return Incidence(_offsets(np.bincount(rows, minlength=height)), columns, width)

    @staticmethod
    def of_sizes(sizes: Sequence[int] | Indices, columns: Sequence[int] | Indices, width: int) -> Incidence:
        rows = np.repeat(np.arange(len(sizes)), np.asarray(sizes, np.int64))
        return Incidence.of_pairs(rows, np.asarray(columns, np.int64), len(sizes), width)

    @staticmethod
    def of_table(table: Flags) -> Incidence:
        return Incidence(_offsets(table.sum(axis=1)), np.nonzero(table)[1].copy(), table.shape[1])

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
        starts = _offsets(sizes)
        places = np.arange(starts[-1]) + np.repeat(self.starts[chosen] - starts[:-1], sizes)
        return Incidence(starts, self.entries[places], self.width)

    def table(self) -> Flags:
        within_limit(len(self) * self.width)
        table = np.zeros((len(self), self.width), bool)
        table[self.owners, self.entries] = True
        return table

    def _hashes(self, salt: int) -> Indices:
        mixed = np.arange(1, self.width + 1) * _MIXER + salt
        for shift in (31, 29):
            mixed = (mixed ^ mixed >> shift) * _MIXER
        return np.diff(np.append(0, np.cumsum((mixed ^ mixed >> 32)[self.entries]))[self.starts])

    def first_copies(self, salt: int = 0) -> Indices:
        """For each row, the first row that equals it. Hashes propose that, and the rows confirm it."""
        _, firsts, groups = np.unique(self._hashes(salt), return_index=True, return_inverse=True)
        copies = np.flatnonzero(firsts[groups] != np.arange(len(self)))
        left, right = self.taken(copies), self.taken(firsts[groups[copies]])
        if np.array_equal(left.starts, right.starts) and np.array_equal(left.entries, right.entries):
            return np.asarray(firsts[groups])
        return self.first_copies(salt + 1)

    def distinct(self) -> Indices:
        """The rows that equal no earlier one."""
        return np.flatnonzero(self.first_copies() == np.arange(len(self)))


@dataclass(frozen=True, eq=False)
class Naming:
    """What each listed row is called, and which distinct concept it is."""

    names: Sequence[Name]
    concepts: Indices
    parameters: tuple[str, ...] = ()  # of a formula, whose rows are named by their values
    complete: bool = True  # whether every name of a concept is listed


@dataclass(frozen=True, eq=False)
class SetSystem:
    """Distinct concepts on named points. Build one with `SetSystem.of`."""

    points: Sequence[Name]
    concepts: Incidence
    rows: Naming
    aliases: Naming | None = None  # of a dual, some of whose points have several names
    open_ended: bool = False  # any other name is a point in no concept, as in a list of sets

    @staticmethod
    def of(
        points: Sequence[Name],
        rows: Incidence,
        names: Sequence[Name] | None = None,
        parameters: tuple[str, ...] = (),
    ) -> SetSystem:
        """Rows may repeat. They are named by their positions, unless `names` are given."""
        firsts, concepts = np.unique(rows.first_copies(), return_inverse=True)
        naming = Naming(range(len(rows)) if names is None else names, concepts, parameters)
        return SetSystem(points, rows if len(firsts) == len(rows) else rows.taken(firsts), naming)

    @staticmethod
    def of_sets(sets: Sequence[Sequence[Name]], names: Sequence[Name] | None = None) -> SetSystem:
        members = list(itertools.chain.from_iterable(sets))
        whole = sorted(name for name in set(members) if type(name) is int)
        points, columns = numbered(members, whole)
        rows = Incidence.of_sizes(list(map(len, sets)), columns, len(points))
        return replace(SetSystem.of(points, rows, names), open_ended=True)

    @staticmethod
    def of_graph(vertices: Sequence[Name], tails: Indices, heads: Indices, closed: bool) -> SetSystem:
        """The neighbourhoods of an undirected graph, each named by its vertex."""
        loops = np.arange(len(vertices) if closed else 0)
        ends = np.concatenate((tails, heads, loops)), np.concatenate((heads, tails, loops))
        return SetSystem.of(vertices, Incidence.of_pairs(*ends, len(vertices), len(vertices)), vertices)

    def __len__(self) -> int:
        return len(self.concepts)

    @property
    def holders(self) -> Incidence:
        """The concepts that hold each point."""
        return self.concepts.transposed

    @cached_property
    def most_even_split(self) -> int:
        """The most concepts that a point leaves on its smaller side."""
        held = np.bincount(self.concepts.entries)
        return int(np.minimum(held, len(self) - held).max(initial=0))

    @cached_property
    def _first_rows(self) -> list[int]:
        return list(np.unique(self.rows.concepts, return_index=True)[1].tolist())

    @cached_property
    def names(self) -> list[Name]:
        """The first name of each concept."""
        return [self.rows.names[row] for row in self._first_rows]

    @cached_property
    def _positions(self) -> dict[Name, int]:
        if self.aliases is None:
            return dict(zip(self.points, itertools.count()))
        return dict(zip(self.aliases.names, self.aliases.concepts.tolist(), strict=True))

    def position(self, point: Term) -> int | None:
        """Where the point stands; None for one that an open-ended class does not mention."""
        name, known = named(point), self._positions
        if name in known:
            return known[name]
        if (place := numbered([name], list(known))[1][0]) < len(known):
            return list(known.values())[place]
        if self.open_ended:
            return None
        if self.aliases and not self.aliases.complete:
            raise Undecided(f"{point} is not among the points that stand for the others")
        some = ", ".join(str(term_for(name)) for name in self.points[:6]) + ", ..." * (len(self.points) > 6)
        raise InputError(
            f"{point} is not a point of the class", point.place, f"Its points are {some or 'none'}."
        )

    def columns(self, points: Iterable[Term]) -> Incidence:
        """The concepts that hold each of these points."""
        nowhere = len(self.points)
        padded = Incidence(
            np.append(self.holders.starts, len(self.holders.entries)), self.holders.entries, len(self)
        )
        return padded.taken([nowhere if (place := self.position(p)) is None else place for p in points])

    def labelings(self, points: Sequence[Term]) -> dict[str, int]:
        """Each labeling of the points, as 0s and 1s, with the first concept that gives it."""
        traces = self.columns(points).transposed
        firsts = traces.distinct()
        digits = traces.taken(firsts).table().astype(np.uint8) + ord("0")
        return {row.tobytes().decode(): first for row, first in zip(digits, firsts.tolist(), strict=True)}

    def leaves(self, nodes: Sequence[int | None]) -> Indices:
        """The leaf that each concept reaches in a tree of points, in level order, label-0 child first."""
        points = np.array([-1 if node is None else node for node in nodes], np.int64)
        reached = np.zeros(len(self), np.int64)
        for level in range(len(nodes).bit_length()):
            asked = np.unique(points[(1 << level) - 1 : (2 << level) - 1])
            holders = self.holders.taken(asked := asked[asked >= 0])
            inside = holders.entries[points[reached[holders.entries]] == asked[holders.owners]]
            reached = 2 * reached + 1
            reached[inside] += 1
        return reached - len(nodes)

    def point_terms(self, positions: Iterable[int]) -> list[Term]:
        return [term_for(self.points[position]) for position in positions]

    def described(self, concept: int) -> dict[str, Term]:
        """A concept for people: its parameters, or else its points if they are few, or else its name."""
        name = self.rows.names[self._first_rows[concept]]
        if parameters := self.rows.parameters:
            values = name if len(parameters) > 1 else (name,)
            return dict(zip(parameters, map(term_for, values), strict=True))
        if isinstance(self.rows.names, range) and len(self.concepts[concept]) <= _LARGEST_SHOWN_SET:
            return {"concept": app("set", *self.point_terms(self.concepts[concept].tolist()))}
        return {"row": term_for(name)}
