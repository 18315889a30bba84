"""Boolean circuits: counting in them, and going through the settings of their inputs.

A wire is an integer: 0 is false, 1 is true, 2v is node v, and `wire ^ 1` is the negation of a wire.
Nodes 1 to `inputs` are the inputs; each later one is the conjunction of earlier wires.
"""

import functools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from workbench import clock
from workbench.checker.errors import TooLarge

Wire = int
Count = Sequence[Wire]  # wire i says that a number is at least i; the number is less than the length
Symmetries = tuple[tuple[int, ...], ...]  # permutations of the inputs that leave an output as it is

OFF, ON = 0, 1
MAX_STEPS = 600_000
LOGIC = "QF_FD"
AT_ONCE, MAX_INPUTS = 16, 32  # of an enumeration


def at_least(count: Count, number: int) -> Wire:
    return count[number] if number < len(count) else OFF


class Circuit:
    def __init__(self, inputs: int) -> None:
        self.inputs, self._steps = inputs, 0
        self.gates: dict[tuple[Wire, ...], Wire] = {}
        self._counts: dict[tuple[tuple[Wire, ...], int], Count] = {}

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

    def count(self, wires: Iterable[Wire], most: int | None = None) -> Count:
        """How many of the wires are on, or `most` if that is less."""
        if len(counted := tuple(wire for wire in wires if wire != OFF)) < 2:
            return (ON, *counted)
        most = len(counted) if most is None else min(most, len(counted))
        if (counted, most) not in self._counts:
            half = len(counted) // 2
            left, right = self.count(counted[:half], most), self.count(counted[half:], most)
            ways = (zip(left[max(0, n + 1 - len(right)) :], right[n::-1]) for n in range(most + 1))  # noqa: B905
            self._counts[counted, most] = [self.any_of(map(self.all_of, pairs)) for pairs in ways]
        return self._counts[counted, most]

    def at_most(self, left: Count, right: Count) -> Wire:
        return self.all_of(self.any_of((wire ^ 1, at_least(right, i))) for i, wire in enumerate(left))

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
