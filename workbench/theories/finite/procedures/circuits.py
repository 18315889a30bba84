"""Boolean circuits, and in them a class that is not known, with its quantities by their definitions.

A wire is an integer: 0 is false, 1 is true, 2v is node v, and `wire ^ 1` is the negation of a wire.
Nodes 1 to `inputs` are the inputs; each later one is the conjunction of earlier wires.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from workbench import clock
from workbench.checker.errors import TooLarge, Undecided
from workbench.checker.evaluate import items
from workbench.checker.terms import Call
from workbench.reading.label_tables import LabelTable

from ...measures.procedures.tables import balls, digits, mask, signed_sums, witnesses
from .systems import Indices, SetSystem, dense

Wire = int
Count = Sequence[Wire]  # wire i says that a number is at least i; the number is less than the length
Symmetries = tuple[tuple[int, ...], ...]  # permutations of the inputs that leave an output as it is

OFF, ON = 0, 1
MAX_STEPS = 600_000
LOGIC = "QF_FD"
AT_ONCE, MAX_INPUTS = 16, 32  # of an enumeration
Wires = list[Wire]
Rows = int  # a set of concepts of the table, as a bit mask


def at_least(count: Count, number: int) -> Wire:
    return count[number] if number < len(count) else OFF


class Circuit:
    def __init__(self, inputs: int) -> None:
        self.inputs, self._steps = inputs, 0
        self.gates: dict[tuple[Wire, ...], Wire] = {}
        self._count = functools.cache(self._by_halves)

    def all_of(self, wires: Iterable[Wire]) -> Wire:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise TooLarge(f"the circuit is past the limit of {MAX_STEPS:,} gates")
        if not self._steps % 4096:
            clock.check()
        parts = {ON}
        for wire in wires:
            if wire ^ 1 in parts:
                return OFF
            parts.add(wire)
        parts.remove(ON)
        if len(parts) < 2:
            return parts.pop() if parts else ON
        return self.gates.setdefault(tuple(sorted(parts)), 2 * (self.inputs + len(self.gates) + 1))

    def any_of(self, wires: Iterable[Wire]) -> Wire:
        return self.all_of(wire ^ 1 for wire in wires) ^ 1

    def count(self, wires: Iterable[Wire], most: int = MAX_STEPS) -> Count:
        """How many of the wires are on, or `most` if that is less."""
        counted = tuple(wire for wire in wires if wire != OFF)
        return self._count(counted, min(most, len(counted))) if counted[1:] else (ON, *counted)

    def _by_halves(self, wires: Sequence[Wire], most: int) -> Count:
        left, right = self.count(wires[: len(wires) // 2], most), self.count(wires[len(wires) // 2 :], most)
        ways = (zip(left[max(0, n + 1 - len(right)) :], right[n::-1]) for n in range(most + 1))  # noqa: B905
        return [self.any_of(map(self.all_of, pairs)) for pairs in ways]

    def needed_for(self, output: Wire) -> list[tuple[int, tuple[Wire, ...]]]:
        """The nodes on which a wire depends, with their operands, each after those that it reads."""
        needed, found = {output >> 1}, []
        for operands, wire in reversed(self.gates.items()):
            if wire >> 1 in needed:
                needed.update(operand >> 1 for operand in operands)
                found.append((wire >> 1, operands))
        return found[::-1]

    def script(self, wires: Iterable[Wire]) -> str:
        """SMT-LIB that has a model exactly when the wires can all be on. Node v is the constant `bv`."""
        gates = self.needed_for(output := self.all_of(wires))
        nodes = (*range(self.inputs + 1), *(node for node, _ in gates))
        words = {2 * v: f"b{v}" for v in nodes} | {2 * v + 1: f"(not b{v})" for v in nodes}
        lines = [f"(declare-const b{node} Bool)" for node in nodes]
        lines += [f"(assert (= b{v} (and {' '.join(words[wire] for wire in parts)})))" for v, parts in gates]
        return "\n".join((*lines, f"(assert (and {words[ON]} {words[output]}))"))


def _orbits(inputs: int, symmetries: Symmetries) -> list[int]:
    """The least setting of the first inputs in each orbit of the symmetries that keep those together."""
    least = np.arange(1 << inputs)
    bits, kept = least[:, None] >> np.arange(inputs) & 1, (each[:inputs] for each in symmetries)
    images = [bits @ (1 << np.array(each, np.int64)) for each in kept if all(to < inputs for to in each)]
    while ((lower := np.min([least, *(least[image] for image in images)], axis=0)) < least).any():
        least = lower
    return sorted(np.unique(least).tolist(), key=int.bit_count)


def truth_tables(circuit: Circuit, output: Wire, symmetries: Symmetries) -> Iterator[tuple[int, int]]:
    """Settings of all but the last 16 inputs, each with a bit for the output at each setting of those."""
    outer, gates = circuit.inputs - (inner := min(circuit.inputs, AT_ONCE)), circuit.needed_for(output)
    everywhere = (1 << (1 << inner)) - 1
    last = [everywhere // ((1 << (1 << i)) + 1) << (1 << i) for i in range(inner)]  # runs of 2^i 0s and 1s
    for done, setting in enumerate(orbits := _orbits(outer, symmetries)):
        clock.check()
        clock.report_progress(f"going through the classes: {done} of {len(orbits)} parts")
        tables = dict(enumerate([0, *(everywhere * (setting >> i & 1) for i in range(outer)), *last]))
        for node, operands in gates:
            table = everywhere
            for wire in operands:
                table = table ^ table & tables[wire >> 1] if wire & 1 else table & tables[wire >> 1]
            tables[node] = table
        yield setting, tables[output >> 1] ^ everywhere * (output & 1)


@functools.lru_cache(maxsize=4)
def is_never_on(circuit: Circuit, output: Wire, symmetries: Symmetries) -> bool:
    tables = (table for _, table in truth_tables(circuit, output, symmetries))
    return circuit.inputs <= MAX_INPUTS and not any(tables)


class UnknownClass:
    """A fixed table, with a wire for each listed row that says whether it belongs to the class.

    A dual has wires for its points too, and no names for them. Rows that belong differ on points that belong.
    """

    def __init__(self, circuit: Circuit, table: SetSystem, rows: Wires, points: Wires | None = None) -> None:
        self.circuit, self._table, self._listed, self._points = circuit, table, rows, points
        self.has_row = self.merged(rows, table.rows, len(table))
        self.has_point = [ON] * len(table.points) if points is None else points
        self.everything: Rows = (1 << len(table)) - 1
        self.holders = list(map(mask, dense(table.concepts).T))
        self._splitting = [i for i, holders in enumerate(self.holders) if holders not in (0, self.everything)]
        self.has_tree, self._errs = functools.cache(self._has_tree), functools.cache(self._forces)

    def merged(self, wires: Sequence[Wire], groups: Indices, count: int) -> list[Wire]:
        """For each group, whether one of its wires is on."""
        members: list[list[Wire]] = [[] for _ in range(count)]
        for wire, group in zip(wires, groups.tolist(), strict=True):
            members[group].append(wire)
        return list(map(self.circuit.any_of, members))

    def _wires(self, rows: Rows) -> Iterable[Wire]:
        return itertools.compress(self.has_row, map(int, reversed(f"{rows:b}")))

    @property
    def named(self) -> SetSystem:
        if self._points is not None:
            raise Undecided("the points of the dual of an unknown class have no names")
        return self._table

    def built(self, call: Call, other: UnknownClass) -> UnknownClass:
        """What a builder makes of this class, and of the other if it takes two."""
        circuit, columns, listed = self.circuit, list(zip(self.holders, self.has_point, strict=True)), []
        if call.name == "restrict":
            return UnknownClass(circuit, self.named.restrict(items(call.args[1])), self._listed)
        if call.name == "complement":
            return UnknownClass(circuit, self._table.complement(), self._listed, self._points)
        if call.name != "dual":
            pairs = map(circuit.all_of, itertools.product(self.has_row, other.has_row))
            listed = self.has_row + other.has_row if call.name == "union" else list(pairs)
            return UnknownClass(circuit, self.named.combined(call.name, other.named), listed)
        for i, (holders, wire) in enumerate(columns):  # a point counts unless an earlier one acts like it
            differs = (circuit.any_of((has ^ 1, *self._wires(holders ^ held))) for held, has in columns[:i])
            listed.append(circuit.all_of((wire, *differs)))
        return UnknownClass(circuit, self._table.dual(), listed, self.has_row)

    def _splits(self, rows: Rows) -> Iterator[tuple[Wire, Rows, Rows]]:
        for point in self._splitting:
            if (ones := rows & self.holders[point]) not in (0, rows):
                yield self.has_point[point], rows ^ ones, ones

    def size(self, rows: Rows) -> Count:
        return self.circuit.count(self._wires(rows))

    def _each(self, wire: Wire, cells: Iterable[Rows], depth: int = 0) -> Wire:
        """That the wire is on and each cell has a tree. At depth 0, that one of its rows belongs."""
        return self.circuit.all_of((wire, *(self.has_tree(cell, depth) for cell in cells)))

    def _has_tree(self, rows: Rows, depth: int) -> Wire:
        if depth >= rows.bit_count().bit_length():
            return OFF
        if depth:
            return self.circuit.any_of(self._each(w, sides, depth - 1) for w, *sides in self._splits(rows))
        _, *sides = next(self._splits(rows), [ON])  # by halves, so that cells share their gates
        return self.circuit.any_of([self.has_tree(side, 0) for side in sides] or self._wires(rows))

    def ldim_plus_one(self, rows: Rows) -> Count:
        return [ON, *(self.has_tree(rows, depth) for depth in range(rows.bit_count().bit_length()))]

    def _cells(self, size: int) -> Iterator[tuple[Wire, list[Rows]]]:
        """For each set of so many useful points: whether they belong, and the rows of each labeling."""
        for points in itertools.combinations(self._splitting, size):
            cells = [self.everything]
            for holders in (self.holders[point] for point in points):
                cells = [part for cell in cells for part in (cell & holders, cell & ~holders) if part]
            yield self.circuit.all_of(self.has_point[point] for point in points), cells

    def shattered(self) -> Iterator[list[Wire]]:
        """For each size, a wire for each set of points that might be shattered."""
        for size in range(len(self.has_row).bit_length()):
            yield [self._each(wire, cells) for wire, cells in self._cells(size) if len(cells) == 1 << size]

    def growth(self, size: int) -> Count:
        if size >= len(self._splitting):
            return self.size(self.everything)
        sets = itertools.chain(*map(self._cells, range(size if self._points is None else 0, size + 1)))
        counts = [(wire, self.circuit.count(self.has_tree(c, 0) for c in cells)) for wire, cells in sets]
        ways = (((wire, at_least(count, n)) for wire, count in counts) for n in range(len(self.has_row) + 1))
        return [self.circuit.any_of(map(self.circuit.all_of, each)) for each in ways]

    def has_ladder(self, length: int, rungs: Sequence[Rows], top: Rows) -> Wire:
        """`rungs` hold the rows that can serve each chosen point; the rows in `top` hold all those points."""
        if not all(rungs) or len(rungs) == length:
            return self._each(ON, rungs)
        rest = (self.has_ladder(length, [r & ~h for r in (*rungs, top)], top & h) for h in self.holders)
        return self.circuit.any_of(map(self.circuit.all_of, zip(self.has_point, rest, strict=True)))

    def errs(self, rows: Rows, learner: str, mistakes: int, rounds: float) -> Wire:
        """Whether the adversary, who settles free choices and ties, can force so many mistakes."""
        rounds = min(rounds, len(list(self._splits(rows))), rows.bit_count() - 1)
        if not 0 < mistakes <= rounds:
            return OFF if mistakes else ON
        return self._errs(rows, learner, mistakes, rounds)

    def _forces(self, rows: Rows, learner: str, mistakes: int, rounds: float) -> Wire:
        circuit, ways = self.circuit, []
        score = {"halving": self.size, "soa": self.ldim_plus_one, "consistent": lambda _: [ON]}[learner]
        for wire, *sides in self._splits(rows):
            is_open = self._each(wire, sides)
            for right, wrong in (sides, sides[::-1]):
                fewer, as_many = (self.errs(right, learner, m, rounds - 1) for m in (mistakes - 1, mistakes))
                votes = itertools.zip_longest(score(right), score(wrong), fillvalue=OFF)
                may_err = circuit.all_of(circuit.any_of((ours ^ 1, theirs)) for ours, theirs in votes)
                ways += [(is_open, fewer, may_err), (is_open, as_many)]
        return circuit.any_of(map(circuit.all_of, ways))


def measured(circuit: Circuit, table: LabelTable, has: list[Wire], query: Call) -> tuple[Count, int, int]:
    """A count, its start and its divisor, for the rows whose wires are on."""
    name, rows, points = query.name, np.arange(len(table)), range(len(table.points))
    all_of, any_of = circuit.all_of, circuit.any_of

    def survives(rivals: list[list[Indices]]) -> Wire:
        """That some row has a row in each of its lists, even after those that do not have been removed."""
        left = has
        for _ in range(1 if name in ("star", "teaching") else len(has)):
            left = [all_of((w, *(any_of(left[g] for g in r) for r in rivals[h]))) for h, w in enumerate(left)]
        return any_of(left)

    @functools.cache
    def takes(left: int, n: int) -> Wire:
        """That the rows that are left take n balls to cover, or hold n that are far apart."""
        if n <= 0 or n > left.bit_count():
            return ON if n <= 0 else OFF
        first, near = left.bit_length() - 1, balls(table, query.args[1])
        rest = takes(left ^ 1 << first, n)
        if name == "packing":
            return any_of((rest, all_of((has[first], takes(left & ~mask(near[first]), n - 1)))))
        ways = (any_of((has[h] ^ 1, takes(left & ~mask(near[h]), n - 1))) for h in rows[near[first]])
        return all_of((any_of((has[first], rest)), *ways))

    def reaches(n: int) -> Wire:
        if name in ("teaching", "rtd"):
            traces = [digits(table, x).sum(axis=0) for x in itertools.combinations(points, n - 1)]
            return survives([[rows[(t == t[h]) & (rows != h)] for t in traces] for h in rows])
        if name in ("star", "ds_dim"):
            parts = (table.columns[[*x]] for x in itertools.combinations(points, n))
            apart = ([part != part[:, [h]] for h in rows] for part in parts)
            return any_of(survives([[rows[x & (d.sum(axis=0) == 1)] for x in d] for d in a]) for a in apart)
        found = (cells for _, cells in witnesses(table, query, n))
        return any_of(all_of(any_of(w for h, w in enumerate(has) if c >> h & 1) for c in cs) for cs in found)

    if name == "rademacher":  # of sets: for each labeling, count the points at which the nearest row agrees
        (sums,), divisor = signed_sums(table, query, 1)
        n = divisor // len(sums)
        levels = (any_of(has[h] for h in rows[each > t]) for each in sums for t in range(-n, n, 2))
        return circuit.count(levels), -divisor // 2, divisor // 2
    if name in ("covering", "packing"):
        return [takes((1 << len(has)) - 1, n) for n in range(len(has) + 1)], 0, 1
    return [ON, *(reaches(x + 1) for x in points)], 0, 1
