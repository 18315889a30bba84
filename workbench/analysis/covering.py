"""Branch and bound: cover a statement's domain with cells, or come upon a point where it fails."""

import contextlib
import functools
import heapq
import itertools
import math
from collections.abc import Iterator
from fractions import Fraction

from .. import clock
from ..checker import numbers
from ..checker.balls import enclose, precision
from ..checker.calculus import derivative
from ..checker.covers import BITS, INFINITE, Cell, Node, Problem
from ..checker.errors import Rejected, Undecided
from ..checker.evaluate import literal, value
from ..checker.intervals import hull
from ..checker.pieces import pieces
from ..checker.regions import Box
from ..language.terms import COMPARISONS, OO, PI, ZERO, Binder, Num, Term, Var, app, is_op, subterms, term_of
from .counterexamples import Fails, fails_at
from .simplifying import simplified, size
from .witnesses import approximately, simplest_between, succeeds
from .zeros import ends_of, stated_conditions, zeros

Position = Fraction | float  # a float only if infinite
_MOST_LISTED = 40
_LONGEST_SOLVED = 120
_TINY = Fraction(1, 2**100)
_FARTHEST = 10**6  # the logarithm of the farthest point at which a tail is probed
_LENGTHS = (2, 4, 6, 9)
_NARROWEST = Fraction(1, 2**110)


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


def position_of(end: Term) -> Position:
    return math.inf if end == OO else -math.inf if end == -OO else approximately(end)


def middle_of(low: Position, high: Position) -> Fraction:
    """A simple number well inside an interval: by orders of magnitude, where it spans many."""
    if high <= 0:
        return -middle_of(-high, -low)
    if low < 0:
        return Fraction(0)
    if high == math.inf:
        return Fraction(max(2, math.ceil(low) ** 2))
    low, high = Fraction(low), Fraction(high)
    if high > 8 * low and (low > 0 or not Fraction(1, 8) < high < 8):
        top, bottom = (n.numerator.bit_length() - n.denominator.bit_length() for n in (high, low or high))
        return Fraction(2) ** ((top + bottom) // 2 if low else 0 if top > 0 else 2 * top)
    return simplest_between(low + (high - low) * 2 / 5, high - (high - low) * 2 / 5)


class _Line:
    """What is known of one variable's special points, with all the others fixed."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.name = problem, problem.names[0]
        self.is_critical = functools.cache(self._is_critical)
        self.length = functools.cache(self._length)

    def holds_on(self, low: Term, high: Term, kind: str = "box", length: int = 0) -> bool | None:
        with contextlib.suppress(Rejected):
            return self.problem.on_cell(((low, high),), kind, length)
        return None

    def _is_critical(self, point: Term) -> bool:
        """Whether no box around the point will do."""
        if point in INFINITE or self.problem.integers.issuperset({self.name}):
            return point in INFINITE
        near = approximately(point)
        return not self.holds_on(Num(near - _TINY), Num(near + _TINY))

    def _length(self, end: Term, kind: str) -> tuple[int, bool | None]:
        """The length at which an expansion tells whether the statement holds next to an end, and that."""
        side = 1 if kind == "low" else -1
        if end in (ZERO, *INFINITE):
            far = side * app("exp", -_FARTHEST) if end == ZERO else -side * app("exp", _FARTHEST)
        else:
            far = Num(approximately(end) + side * _TINY)
        for length in _LENGTHS:
            if (found := self.holds_on(*(end, far)[::side], kind, length)) is not None:
                return length, found
        return 0, None

    @functools.cached_property
    def landmarks(self) -> list[tuple[Fraction, Term]]:
        """Irrational points at which the sides may touch, or a case may end."""
        parts = dict.fromkeys(
            t for part in (*self.problem.conditions, self.problem.body) for t in subterms(part)
        )
        tests = [node for part in parts for test, _ in pieces(part) for node in subterms(test)]
        gaps = [t.children[0] - t.children[1] for t in (*parts, *tests) if is_op(t, *COMPARISONS)]
        functions = [*gaps, *(part for part in parts if is_op(part, "+"))]
        for function in gaps:
            with contextlib.suppress(Rejected):
                functions.append(derivative(function, self.name))
        guesses = [zero for f in functions if size(f) <= _LONGEST_SOLVED for zero in zeros(f, self.name)]
        constants = [part for part in parts if is_op(part, "e", "pi", "log", "exp", "sqrt") and not part.free]
        guesses += [guess for c in constants for guess in (c, -c, 1 / c, c**2, c - 1)]
        if any(is_op(part, "sin", "cos", "tan") for part in parts):
            guesses += [Fraction(k, 12) * PI for k in range(-48, 49) if k]
        found = []
        for guess in guesses:
            with contextlib.suppress(Rejected):
                found.append((approximately(point := literal(value(guess))), point))
        return found

    def cut(self, low: Term, high: Term) -> Term:
        left, right = position_of(low), position_of(high)
        if self.name in self.problem.integers:
            return term_of(min(max(math.floor(middle_of(left, right)), left), right - 1))
        if math.inf not in (-left, right):
            left, right = Fraction(left), Fraction(right)
            margin = (right - left) / 2**40
            inside = [Num(simplest_between(left + margin, right - margin))]
            if right - left < max(abs(left), abs(right)) / 64:
                inside += [point for near, point in self.landmarks if left + margin < near < right - margin]
            if special := next(filter(self.is_critical, inside), None):
                return special if isinstance(special, Num) else simplified(special)
        return Num(middle_of(left, right))


class _Covering:
    def __init__(self, statement: Binder, cells: int, persist: bool) -> None:
        self.statement, self.problem, self.cells = statement, Problem.of(statement), cells
        self._lines: dict[Cell, _Line] = {}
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
            self._lines[key] = _Line(self.problem.at(fixed))
        line, (low, high) = self._lines[key], cell[position]
        left, right = position_of(low), position_of(high)
        for kind, end, side, near in (("low", low, 1, right < -1), ("high", high, -1, left > 1)):
            if (near if end in INFINITE else right - left < 1) and line.is_critical(end):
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
        widths = {i: high - low for i, (low, high) in spans.items()}
        short = [i for i in whole if widths[i] < _MOST_LISTED]
        if not short and math.inf in widths.values():
            raise Undecided("boxes do not cover an unbounded domain")
        position = short[0] if short else max(spans, key=lambda i: widths[i] / self._sizes[i])
        low, high = spans[position]
        middle = Fraction(high) / 2 if low == 0 and high <= 8 else middle_of(low, high)
        return "cut", position, term_of(min(middle, Fraction(high) - 1) if position in whole else middle)

    def nodes(self, root: Cell) -> list[Node]:
        self._sizes += (position_of(high) - position_of(low) for low, high in root)
        # Where only one half of a cell is left, the search is closing in on something: that goes first.
        order = itertools.count()
        waiting = [] if self._is_plain(root) else [(0, next(order), root)]
        while waiting and self.cells > 0:
            clock.check()
            forks, _, cell = heapq.heappop(waiting)
            _, position, point = self._nodes[cell] = self._node(cell)
            if point is not None:
                self._try(cell, position, point)
                low, high = map(position_of, cell[position])
                if high - low < (_NARROWEST * 2**50 if self.stuck else _NARROWEST) or (
                    self.stuck and min(abs(low), abs(high)) > 2**70
                ):
                    self._give_up()
                else:
                    left = [
                        half
                        for half in self.problem.halves(cell, position, point)
                        if not self._is_plain(half)
                    ]
                    for half in left:
                        heapq.heappush(
                            waiting, (forks + len(left) - 1 + self._is_hopeless(half), next(order), half)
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
