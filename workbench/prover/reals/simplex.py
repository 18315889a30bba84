"""Exact linear programming: the general simplex method of Dutertre and de Moura, with strict rows."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import fmpq

from workbench import clock

Rational = Any  # int, Fraction or fmpq
Form = Mapping[Any, Rational]  # the coefficient of each variable, whose name is anything hashable
Row = tuple[Form, Rational, str]  # form + constant is ">", ">=" or "==" 0
_Value = tuple[fmpq, fmpq]  # a + b*delta, for an infinitesimal delta > 0
_ZERO = fmpq(0)
_FLOORS = {">": (_ZERO, fmpq(1)), ">=": (_ZERO, _ZERO), "==": (_ZERO, _ZERO)}


def _meets(value: _Value, op: str) -> bool:
    return bool(value == _FLOORS[op] if op == "==" else value >= _FLOORS[op])


def _exact(number: Rational) -> fmpq:
    return fmpq(number.numerator, number.denominator) if isinstance(number, Fraction) else fmpq(number)


def _moved(value: _Value, factor: fmpq, step: _Value) -> _Value:
    return value[0] + factor * step[0], value[1] + factor * step[1]


@dataclass(frozen=True)
class Optimum:
    """objective - value is the sum of the rows, each times its multiplier. Strict rows count as weak."""

    value: fmpq
    point: dict[Any, fmpq]
    multipliers: dict[int, fmpq]


class Simplex:
    """Rows that can be switched on and off. Row i has the slack variable i; unknowns count down from -1."""

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self.active: set[int] = set()
        self.work = 0  # entries changed by pivots, weighted by their length
        self._ops: list[str] = []
        self._names: dict[Hashable, int] = {}
        self._values: dict[int, _Value] = {}
        self._tableau: dict[int, dict[int, fmpq]] = {}
        for row in rows:
            self.active.add(self.add(*row))

    def add(self, form: Form, constant: Rational, op: str) -> int:
        """The position of a new row, which is not yet active."""
        row: dict[int, fmpq] = {}
        value = (_exact(constant), _ZERO)
        for name, coefficient in form.items():
            column, factor = self._names.setdefault(name, -1 - len(self._names)), _exact(coefficient)
            value = _moved(value, factor, self._values.setdefault(column, (_ZERO, _ZERO)))
            for other, entry in self._tableau.get(column, {column: fmpq(1)}).items():
                row[other] = row.get(other, _ZERO) + factor * entry
        position = len(self._ops)
        self._ops.append(op)
        self._tableau[position], self._values[position] = {c: v for c, v in row.items() if v}, value
        return position

    def _lower_bound(self, position: int) -> _Value:
        return _FLOORS[self._ops[position]]

    def _holds(self, position: int) -> bool:
        return _meets(self._values[position], self._ops[position])

    def satisfies(self, form: Form, constant: fmpq, op: str) -> bool:
        """Whether a row, which need not have been added, holds at the current point."""
        value = constant, _ZERO
        for name, coefficient in form.items():
            if name in self._names:
                value = _moved(value, coefficient, self._values[self._names[name]])
        return _meets(value, op)

    def _can_move(self, column: int, upward: bool) -> bool:
        if column not in self.active:
            return True
        return self._ops[column] != "==" and (upward or self._values[column] > self._lower_bound(column))

    def _shift(self, column: int, step: _Value) -> None:
        self._values[column] = _moved(self._values[column], fmpq(1), step)
        for basic, row in self._tableau.items():
            if column in row:
                self._values[basic] = _moved(self._values[basic], row[column], step)

    def _pivot(self, basic: int, column: int) -> None:
        """Move `column` until `basic` is at its bound, and exchange them."""
        clock.check()
        inverse = 1 / self._tableau[basic][column]
        gap = _moved(self._lower_bound(basic), fmpq(-1), self._values[basic])
        self._shift(column, (gap[0] * inverse, gap[1] * inverse))
        solved = {c: -v * inverse for c, v in self._tableau.pop(basic).items() if c != column}
        solved[basic] = inverse
        for row in self._tableau.values():
            if (factor := row.pop(column, None)) is not None:
                self.work += len(solved) * (1 + factor.height_bits() // 128) ** 2
                for other, entry in solved.items():
                    if total := row.get(other, _ZERO) + factor * entry:
                        row[other] = total
                    else:
                        del row[other]
        self._tableau[column] = solved

    def conflict(self) -> dict[int, fmpq] | None:
        """Multipliers under which the active rows add up to a contradiction, or None if they can be met."""
        order = sorted(self.active)
        for column in order:
            if column not in self._tableau and not self._holds(column):
                self._shift(column, _moved(self._lower_bound(column), fmpq(-1), self._values[column]))
        # Taking the least index on both sides (Bland's rule) cannot cycle.
        while (
            basic := next((position for position in order if not self._holds(position)), None)
        ) is not None:
            row, rising = self._tableau[basic], self._values[basic] < self._lower_bound(basic)
            movable = [
                column for column, entry in row.items() if self._can_move(column, (entry > 0) == rising)
            ]
            if not movable:
                side = fmpq(1 if rising else -1)
                return {basic: side} | {column: -side * entry for column, entry in row.items()}
            self._pivot(basic, min(movable))
        return None

    def point(self) -> dict[Any, fmpq]:
        """Values that meet the active rows, once `conflict` has returned None."""
        delta = fmpq(1)
        for real, small in (self._values[position] for position in self.active):
            while real > 0 and real + small * delta <= 0:
                delta /= 2
        return {name: self._values[c][0] + self._values[c][1] * delta for name, c in self._names.items()}

    def descend(self, objective: int) -> dict[int, fmpq] | None:
        """Minimise an inactive row from a feasible point: its multipliers, or None if it is unbounded."""
        while True:
            costs = self._tableau[objective]
            column = min((c for c, cost in costs.items() if self._can_move(c, cost < 0)), default=None)
            if column is None:
                return dict(costs)
            side = -1 if costs[column] > 0 else 1
            limits = [(self._values[column][0], column)] if side < 0 and column in self.active else []
            for basic in self.active.intersection(self._tableau):
                rate = side * self._tableau[basic].get(column, _ZERO)
                if rate < 0 or (rate > 0 and self._ops[basic] == "=="):
                    limits.append((self._values[basic][0] / abs(rate), basic))
            if not limits:
                return None
            distance, blocking = min(limits)
            if blocking == column:
                self._shift(column, (-distance, _ZERO))
            else:
                self._pivot(blocking, column)


def solution(rows: Sequence[Row]) -> dict[Any, fmpq] | None:
    program = Simplex(rows)
    return None if program.conflict() else program.point()


def minimum(objective: Form, rows: Sequence[Row]) -> Optimum | None:
    """None if the rows have no solution, or the objective is unbounded below on them."""
    program = Simplex((form, constant, ">=" if op == ">" else op) for form, constant, op in rows)
    if program.conflict() or (multipliers := program.descend(program.add(objective, 0, ">="))) is None:
        return None
    point = program.point()
    return Optimum(sum((_exact(c) * point[name] for name, c in objective.items()), _ZERO), point, multipliers)
