"""Where to cut the line of one variable: at simple numbers, and exactly where the sides touch."""

import contextlib
import functools
import math
from fractions import Fraction

from workbench.checker.arithmetic.pieces import pieces
from workbench.checker.calculus import derivative
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import literal, value
from workbench.checker.operators import COMPARISONS
from workbench.checker.terms import OO, PI, ZERO, Num, Term, app, is_op, subterms, term_of
from workbench.theories.analysis.procedures.covers import INFINITE, Problem

from .simplifying import simplified, size
from .witnesses import approximately, simplest_between
from .zeros import zeros

Position = Fraction | float  # a float only if infinite
_LONGEST_SOLVED = 120
_TINY = Fraction(1, 2**100)
_FARTHEST = 10**6  # the logarithm of the farthest point at which a tail is probed
_LENGTHS = (2, 4, 6, 9)


def position_of(end: Term) -> Position:
    return math.inf if end == OO else -math.inf if end == -OO else approximately(end)


def width(low: Position, high: Position) -> Position:
    return math.inf if math.inf in (-low, high) else high - low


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


class Line:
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
        if point in INFINITE or self.name in self.problem.integers:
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
        low, high = (end, far)[::side]
        for length in _LENGTHS:
            if (found := self.holds_on(low, high, kind, length)) is not None:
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
            return term_of(math.floor(min(max(middle_of(left, right), left), right - 1)))
        if math.inf not in (-left, right):
            left, right = Fraction(left), Fraction(right)
            margin = (right - left) / 2**40
            inside: list[Term] = [Num(simplest_between(left + margin, right - margin))]
            if right - left < max(abs(left), abs(right)) / 64:
                inside += [point for near, point in self.landmarks if left + margin < near < right - margin]
            if special := next(filter(self.is_critical, inside), None):
                return special if isinstance(special, Num) else simplified(special)
        return Num(middle_of(left, right))
