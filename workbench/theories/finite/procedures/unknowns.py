"""A class that is not known, as wires of a circuit, and its quantities by their definitions."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

from workbench.checker.errors import Undecided

from .circuits import OFF, ON, Circuit, Count, Wire, at_least
from .names import Name, numbered

Rows = int  # a set of rows of the table, as a bit mask


def _members(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


class UnknownClass:
    """A fixed table, with a wire for each row and each column that says whether it belongs to the class.

    `rows[i]` is the mask of the points in row i. Rows that belong differ on the points that belong.
    Where the points have `names`, they all belong.
    """

    def __init__(
        self,
        circuit: Circuit,
        rows: Sequence[int],
        has_row: Sequence[Wire],
        has_point: Sequence[Wire],
        names: Sequence[Name] | None,
    ) -> None:
        self.circuit, self.rows, self.has_row, self.has_point = circuit, rows, has_row, has_point
        self._names = names
        self.everything: Rows = (1 << len(rows)) - 1
        self.holders = [
            sum(1 << i for i, row in enumerate(rows) if row >> point & 1) for point in range(len(has_point))
        ]
        self._splitting = [i for i, holders in enumerate(self.holders) if holders not in (0, self.everything)]
        self._trees: dict[tuple[Rows, int], Wire] = {}
        self._games: dict[tuple[Rows, str, int, float], Wire] = {}

    @staticmethod
    def on(circuit: Circuit, names: Sequence[Name], concepts: Iterable[tuple[int, Wire]]) -> UnknownClass:
        """From the masks of concepts, which may repeat, and the wires that say whether they belong."""
        copies: dict[int, list[Wire]] = {}
        for mask, wire in concepts:
            copies.setdefault(mask, []).append(wire)
        rows = sorted(copies)
        return UnknownClass(
            circuit, rows, [circuit.any_of(copies[row]) for row in rows], [ON] * len(names), names
        )

    @property
    def names(self) -> Sequence[Name]:
        if self._names is None:
            raise Undecided("the points of the dual of an unknown class have no names")
        return self._names

    def moved(self, places: Mapping[int, int]) -> Iterator[tuple[int, Wire]]:
        """Each concept, with the points in `places` renumbered and the others dropped."""
        for row, wire in zip(self.rows, self.has_row, strict=True):
            yield sum(1 << places[point] for point in _members(row) if point in places), wire

    def restrict(self, names: Sequence[Name]) -> UnknownClass:
        known, places = numbered(names, self.names)
        if len(known) > len(self.names):
            raise Undecided(f"{known[-1]} is not a point of the class, whose points count from 0")
        kept = {place: position for position, place in enumerate(dict.fromkeys(places))}
        return UnknownClass.on(self.circuit, [known[place] for place in kept], self.moved(kept))

    def complement(self) -> UnknownClass:
        flipped = [row ^ (1 << len(self.has_point)) - 1 for row in self.rows]
        return UnknownClass(self.circuit, flipped, self.has_row, self.has_point, self._names)

    def dual(self) -> UnknownClass:
        def differ(left: Rows, right: Rows) -> Wire:
            return self.circuit.any_of(self.has_row[row] for row in _members(left ^ right))

        columns = list(zip(self.holders, self.has_point, strict=True))
        is_first_copy = [
            self.circuit.all_of(
                (
                    wire,
                    *(
                        self.circuit.any_of((other ^ 1, differ(mask, earlier)))
                        for earlier, other in columns[:i]
                    ),
                )
            )
            for i, (mask, wire) in enumerate(columns)
        ]
        return UnknownClass(self.circuit, self.holders, is_first_copy, self.has_row, None)

    def combined(self, operation: str, other: UnknownClass) -> UnknownClass:
        names, places = numbered(other.names, self.names)
        left, right = zip(self.rows, self.has_row, strict=True), other.moved(dict(enumerate(places)))
        if operation == "union":
            return UnknownClass.on(self.circuit, names, (*left, *right))
        pairs = (
            (g & h if operation == "meet" else g | h, self.circuit.all_of((has_g, has_h)))
            for (g, has_g), (h, has_h) in itertools.product(left, right)
        )
        return UnknownClass.on(self.circuit, names, pairs)

    def _splits(self, rows: Rows) -> Iterator[tuple[Wire, Rows, Rows]]:
        for point in self._splitting:
            if (ones := rows & self.holders[point]) not in (0, rows):
                yield self.has_point[point], rows ^ ones, ones

    def size(self, rows: Rows) -> Count:
        return self.circuit.count(self.has_row[row] for row in _members(rows))

    def has_tree(self, rows: Rows, depth: int) -> Wire:
        """At depth 0 this says that one of the rows belongs."""
        if depth >= rows.bit_count().bit_length():
            return OFF
        if (rows, depth) not in self._trees:
            if depth:
                ways = [
                    self.circuit.all_of(
                        (wire, self.has_tree(zeros, depth - 1), self.has_tree(ones, depth - 1))
                    )
                    for wire, zeros, ones in self._splits(rows)
                ]
            elif split := next(self._splits(rows), None):
                ways = [self.has_tree(side, 0) for side in split[1:]]
            else:
                ways = [self.has_row[row] for row in _members(rows)]
            self._trees[rows, depth] = self.circuit.any_of(ways)
        return self._trees[rows, depth]

    def ldim_plus_one(self, rows: Rows) -> Count:
        return [ON, *(self.has_tree(rows, depth) for depth in range(rows.bit_count().bit_length()))]

    def _cells(self, size: int) -> Iterator[tuple[Wire, list[Rows]]]:
        """For each set of so many useful points: whether they belong, and the rows of each labeling."""
        for points in itertools.combinations(self._splitting, size):
            cells = [self.everything]
            for point in points:
                holders = self.holders[point]
                cells = [part for cell in cells for part in (cell & holders, cell & ~holders) if part]
            yield self.circuit.all_of(self.has_point[point] for point in points), cells

    def shattered(self) -> list[list[Wire]]:
        """For each size, a wire for each set of points that might be shattered."""
        return [
            [
                self.circuit.all_of((wire, *(self.has_tree(cell, 0) for cell in cells)))
                for wire, cells in self._cells(size)
                if len(cells) == 1 << size
            ]
            for size in range(len(self.rows).bit_length())
        ]

    def growth(self, size: int) -> Count:
        if size >= len(self._splitting):
            return self.size(self.everything)
        options = [
            (wire, self.circuit.count(self.has_tree(cell, 0) for cell in cells))
            for fewer in range(size if self._names is not None else 0, size + 1)
            for wire, cells in self._cells(fewer)
        ]
        return [
            self.circuit.any_of(
                self.circuit.all_of((wire, at_least(count, number))) for wire, count in options
            )
            for number in range(len(self.rows) + 1)
        ]

    def follows(self, nodes: Sequence[Name]) -> Wire:
        """Whether the tree with these nodes is shattered."""
        self.restrict(nodes)
        cells = [self.everything]
        for node, place in enumerate(numbered(nodes, self.names)[1]):
            cells += [cells[node] & ~self.holders[place], cells[node] & self.holders[place]]
        return self.circuit.all_of(self.has_tree(cell, 0) for cell in cells[len(nodes) :])

    def has_ladder(self, length: int, rungs: Sequence[Rows], top: Rows) -> Wire:
        """`rungs` hold the rows that can serve each chosen point; the rows in `top` hold all those points."""
        if not all(rungs) or len(rungs) == length:
            return self.circuit.all_of(self.has_tree(rung, 0) for rung in rungs)
        return self.circuit.any_of(
            self.circuit.all_of(
                (wire, self.has_ladder(length, [rung & ~holders for rung in (*rungs, top)], top & holders))
            )
            for wire, holders in zip(self.has_point, self.holders, strict=True)
        )

    def _may_prefer(self, learner: str, wrong: Rows, right: Rows) -> Wire:
        if learner == "consistent":
            return ON
        score = self.size if learner == "halving" else self.ldim_plus_one
        return self.circuit.at_most(score(right), score(wrong))

    def errs(self, rows: Rows, learner: str, mistakes: int, rounds: float) -> Wire:
        """Whether the adversary, who settles free choices and ties, can force so many mistakes."""
        splits = list(self._splits(rows))
        rounds = min(rounds, len(splits), rows.bit_count() - 1)
        if not mistakes or mistakes > rounds:
            return OFF if mistakes else ON
        if (key := (rows, learner, mistakes, rounds)) not in self._games:
            ways = []
            for wire, *sides in splits:
                is_open = self.circuit.all_of((wire, *(self.has_tree(side, 0) for side in sides)))
                for right, wrong in (sides, sides[::-1]):
                    fewer = self.errs(right, learner, mistakes - 1, rounds - 1)
                    ways.append(
                        self.circuit.all_of((is_open, fewer, self._may_prefer(learner, wrong, right)))
                    )
                    ways.append(
                        self.circuit.all_of((is_open, self.errs(right, learner, mistakes, rounds - 1)))
                    )
            self._games[key] = self.circuit.any_of(ways)
        return self._games[key]
