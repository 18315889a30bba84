"""Branch and bound: cover a statement's domain with cells, or come upon a point where it fails."""

import contextlib
import heapq
import itertools
import math
from collections.abc import Iterator
from fractions import Fraction

from workbench import clock
from workbench.checker.arithmetic import numbers
from workbench.checker.arithmetic.balls import enclose, precision
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.evaluate import literal, value
from workbench.checker.terms import OO, ZERO, Binder, Num, Term, Var, app, is_op, subterms, term_of
from workbench.theories.analysis.procedures.covers import INFINITE, Cell, Node, Problem
from workbench.theories.analysis.procedures.regions import BITS, Box, hull

from .counterexamples import Fails, fails_at
from .lines import Line, Position, middle_of, position_of, width
from .witnesses import approximately, succeeds
from .zeros import ends_of, stated_conditions

_MOST_LISTED = 40
_BESIDE = Fraction(1, 2**60)
# The narrowest cell and the farthest one: while a cover is still possible, and once it is not.
_LIMITS = {False: (Fraction(1, 2**110), 2**8192), True: (Fraction(1, 2**60), 2**70)}


def enclosing_cell(statement: Binder) -> Cell:
    """The bounds that the conditions put on each variable, alone or through the others."""
    problem, conditions = Problem.of(statement), stated_conditions(statement)
    found = {name: [-OO, OO] for name in problem.names}
    for name, end in [(n, end) for n in problem.names for end in ends_of(conditions, n)] * len(problem.names):
        side = not end.is_lower
        point = found[end.point.name][side] if isinstance(end.point, Var) else end.point
        if point.free or point in INFINITE:
            continue
        number, direction = value(point), 1 if end.is_lower else -1
        if name in problem.integers:
            inward = numbers.floor(number if side else numbers.negate(number)) * -direction
            number = inward + direction * (end.strict and not numbers.compare(inward, number))
        if numbers.compare(number, value(found[name][side])) == direction:
            found[name][side] = literal(number)
    return tuple((low, high) for low, high in found.values())


class _Covering:
    def __init__(self, statement: Binder, cells: int, persist: bool) -> None:
        self.statement, self.problem, self.cells = statement, Problem.of(statement), cells
        self._lines: dict[Cell, Line] = {}
        self._dead_ends: set[tuple[Term, int]] = set()  # with the side on which no expansion will do
        self._sizes: list[Position] = []
        self._nodes: dict[Cell, Node] = {}
        self.persist, self.stuck = persist, False

    def _seems_to_fail(self, values: dict[str, Term]) -> bool:
        try:
            point = Box({name: hull(enclose(number)) for name, number in values.items()})
            return not self.problem.verdict(point)
        except Undecided:
            return True

    def _try(self, cell: Cell, position: int, point: Term) -> None:
        """Raise `Fails` if the statement fails at this point, with the other variables inside the cell."""
        values = {}
        for index, (name, (low, high)) in enumerate(zip(self.problem.names, cell, strict=True)):
            if index == position or low == high:
                values[name] = point if index == position else low
            else:
                middle = middle_of(position_of(low), position_of(high))
                values[name] = term_of(math.floor(middle) if name in self.problem.integers else middle)
        with contextlib.suppress(Rejected):
            if self._seems_to_fail(values) and fails_at(self.statement, values):
                raise Fails(values)

    def _approach(self, cell: Cell, position: int, end: Term, side: int, far: bool) -> None:
        """Try points ever nearer to an end, and if it is known to fail there, very `far` along."""
        far = far and self.problem.names[position] not in self.problem.integers
        way = 1 if end in INFINITE else -1
        sizes: list[Term] = [
            Num(Fraction(2) ** (way * bits)) for bits in (1, 2, 4, 8, 16, 24, 32, 40, 64, 128)
        ]
        for distance in (*sizes, *(app("exp", way * 10**digits) for digits in range(2, 7) if far)):
            step = distance if side * way < 0 else -distance
            self._try(cell, position, step if end in (ZERO, *INFINITE) else literal(value(end + step)))

    def _give_up(self) -> None:
        """No cover will come of this, but a counterexample still may."""
        self.stuck, self.cells = True, self.cells if self.persist else 0

    def _on_line(self, cell: Cell, position: int) -> Node:
        key = tuple(side if index != position else INFINITE for index, side in enumerate(cell))
        if key not in self._lines:
            fixed = {
                name: low for name, (low, high) in zip(self.problem.names, cell, strict=True) if low == high
            }
            self._lines[key] = Line(self.problem.at(fixed))
        line, (low, high) = self._lines[key], cell[position]
        left, right = position_of(low), position_of(high)
        for kind, end, side, near in (("low", low, 1, right < -1), ("high", high, -1, left > 1)):
            if (near if end in INFINITE else width(left, right) < 1) and line.is_critical(end):
                if not isinstance(end, Num) and end not in INFINITE:
                    # An expansion at an irrational point is dear, and wasted if the sides merely cross there.
                    for step in (_BESIDE, -_BESIDE):
                        self._try(cell, position, Num(approximately(end) + step))
                length, found = line.length(end, kind)
                if found and line.holds_on(low, high, kind, length):
                    return kind, length, None
                if not found and (end, side) not in self._dead_ends:
                    self._dead_ends.add((end, side))
                    self._approach(cell, position, end, side, far=found is False)
                    if end not in INFINITE:
                        self._try(cell, position, end)
                    self._give_up()
        return "cut", position, line.cut(low, high)

    def _is_plain(self, cell: Cell) -> bool:
        self.cells -= 1
        if plain := succeeds(self.problem.on_cell, cell):
            self._nodes[cell] = "box", 0, None
        return plain

    def _is_hopeless(self, cell: Cell) -> bool:
        return any(not self._dead_ends.isdisjoint({(low, 1), (high, -1)}) for low, high in cell)

    def _node(self, cell: Cell) -> Node:
        spans = {
            i: (position_of(low), position_of(high)) for i, (low, high) in enumerate(cell) if low != high
        }
        if not spans:
            self._try(cell, 0, cell[0][0])
            raise Undecided("the statement has no value at a point")
        if any(low > high for low, high in spans.values()):
            raise Undecided("the cell is empty")
        return self._on_line(cell, *spans) if len(spans) == 1 else self._cut_of_box(spans)

    def _cut_of_box(self, spans: dict[int, tuple[Position, Position]]) -> Node:
        """Short ranges of whole numbers go first, and then the side that has been cut least."""
        whole = [i for i in spans if self.problem.names[i] in self.problem.integers]
        widths = {i: width(*span) for i, span in spans.items()}
        short = [i for i in whole if widths[i] < _MOST_LISTED]
        if not short and math.inf in widths.values():
            raise Undecided("boxes do not cover an unbounded domain")
        position = short[0] if short else max(spans, key=lambda i: Fraction(widths[i]) / self._sizes[i])
        low, high = spans[position]
        middle = Fraction(high) / 2 if low == 0 and high <= 8 else middle_of(low, high)
        last: Position = high - 1
        return "cut", position, term_of(Fraction(last) if position in whole and last < middle else middle)

    def _open_halves(self, cell: Cell) -> list[Cell]:
        """Settle a cell or cut it, and say which of its halves need more than a box."""
        _, position, point = self._nodes[cell] = self._node(cell)
        if point is None:
            return []
        self._try(cell, position, point)
        (low, high), (narrowest, farthest) = map(position_of, cell[position]), _LIMITS[self.stuck]
        if width(low, high) < narrowest or low > farthest or high < -farthest:
            self._give_up()
            return []
        return [half for half in self.problem.halves(cell, position, point) if not self._is_plain(half)]

    def nodes(self, root: Cell) -> list[Node]:
        self._sizes += (width(*map(position_of, side)) for side in root)
        order = itertools.count()
        waiting = [] if self._is_plain(root) else [(0, next(order), root)]
        while waiting and self.cells > 0:
            clock.check()
            forks, _, cell = heapq.heappop(waiting)
            halves = self._open_halves(cell)
            # Where only one half of a cell is left, the search is closing in on something: that goes first.
            for half in halves:
                heapq.heappush(
                    waiting, (forks + len(halves) - 1 + self._is_hopeless(half), next(order), half)
                )
        if waiting or self.stuck:
            raise Undecided("no cover was found")
        return list(self._in_order(root))

    def _in_order(self, root: Cell) -> Iterator[Node]:
        stack = [root]
        while stack:
            yield (node := self._nodes[cell := stack.pop()])
            stack += reversed(self.problem.halves(cell, node[1], node[2])) if node[2] is not None else ()


def cover_of(statement: Binder, cells: int, persist: bool = False) -> tuple[Cell, list[Node]]:
    """The data of the rule `cover`. It raises `Fails`, or `Undecided` after so many cells.

    With `persist`, it goes on looking for a counterexample once a cover is out of reach.
    """
    if any(isinstance(t, Binder) or is_op(t, "sauer") for t in subterms(statement.body) if t.free):
        raise Undecided("a loop has no enclosure")
    with precision(BITS):
        root = enclosing_cell(statement)
        return root, _Covering(statement, cells, persist).nodes(root)
