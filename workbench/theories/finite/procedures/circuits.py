"""Boolean circuits, and counting in them.

A wire is an integer: 0 is false, 1 is true, 2v is node v, and `wire ^ 1` is the negation of a wire.
Nodes 1 to `inputs` are the inputs; each later one is the conjunction of earlier wires.
"""

from collections.abc import Iterable, Sequence

from workbench import clock
from workbench.checker.errors import TooLarge

Wire = int
Count = Sequence[Wire]  # wire i says that a number is at least i; the number is less than the length

OFF, ON = 0, 1
MAX_STEPS = 600_000
LOGIC = "QF_FD"


def at_least(count: Count, number: int) -> Wire:
    return count[number] if number < len(count) else OFF


def _spelled(wire: Wire) -> str:
    return f"(not b{wire >> 1})" if wire & 1 else f"b{wire >> 1}"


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
        parts = set()
        for wire in wires:
            if wire == OFF or wire ^ 1 in parts:
                return OFF
            parts.add(wire)
        parts.discard(ON)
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
            self._counts[counted, most] = [
                self.any_of(
                    self.all_of((left[part], right[total - part]))
                    for part in range(max(0, total - len(right) + 1), min(total + 1, len(left)))
                )
                for total in range(most + 1)
            ]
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
        lines = [f"(declare-const b{node} Bool)" for node in nodes]
        lines += [f"(assert (= b{node} (and {' '.join(map(_spelled, parts))})))" for node, parts in gates]
        return "\n".join((*lines, f"(assert (and {_spelled(ON)} {_spelled(output)}))"))
