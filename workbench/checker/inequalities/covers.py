"""A cover of a statement's domain by cells, on each of which it plainly holds."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from ..arithmetic import numbers
from ..arithmetic.balls import enclose
from ..errors import Rejected, require
from ..evaluate import literal, value
from ..sequents import whole_names
from ..statements import conjuncts, universal_parts
from ..terms import OO, Term, Var, app, is_op, substitute
from .expansions import Germ
from .intervals import hull
from .regions import Box, Region

Cell = tuple[tuple[Term, Term], ...]  # the two ends for each variable; closed, where they are finite
# A node is a "cut" of the variable at that position, at a point, followed by the covers of both halves;
# or a cell on which the statement holds by a "box", or by an expansion of that length at the "low" or
# the "high" end.
Node = tuple[str, int, Term | None]
INFINITE = (-OO, OO)
BITS = 256


@dataclass(frozen=True)
class Problem:
    """A universal statement whose conditions are known to be defined."""

    names: tuple[str, ...]
    integers: frozenset[str]
    conditions: tuple[Term, ...]
    body: Term

    @staticmethod
    def of(claim: Term) -> "Problem":
        variables, conditions, body = universal_parts(claim)
        require(variables and all(is_op(over, "R", "Z", "N", "range") for _, over in variables), "not real")
        return Problem(
            tuple(name for name, _ in variables), whole_names(variables), tuple(conjuncts(*conditions)), body
        )

    def within(self, cell: Cell) -> Iterator[Term]:
        """The comparisons that put the variables in a cell."""
        for name, (low, high) in zip(self.names, cell, strict=True):
            yield from [app(">=", Var(name), low)] * (low != -OO)
            yield from [app("<=", Var(name), high)] * (high != OO)

    def halves(self, cell: Cell, position: int, point: Term) -> tuple[Cell, Cell]:
        below = above = literal(value(point))
        require(below not in INFINITE, "a cut must be finite")
        if self.names[position] in self.integers:
            below, above = (literal(numbers.floor(value(point)) + step) for step in (0, 1))
        (low, high), before, after = cell[position], cell[:position], cell[position + 1 :]
        return (*before, (low, below), *after), (*before, (above, high), *after)

    def at(self, values: dict[str, Term]) -> "Problem":
        if not values:
            return self
        *conditions, body = (substitute(part, values) for part in (*self.conditions, self.body))
        return Problem(
            tuple(n for n in self.names if n not in values), self.integers, tuple(conditions), body
        )

    def verdict(self, region: Region) -> bool | None:
        """True if the region holds no counterexample; False if the body is false throughout."""
        for condition in self.conditions:
            with contextlib.suppress(Rejected):
                if region.verdict(condition) is False:
                    return True
        return region.verdict(self.body)

    def on_cell(self, cell: Cell, kind: str = "box", length: int = 0) -> bool | None:
        sides = dict(zip(self.names, cell, strict=True))
        rest = self.at({name: low for name, (low, high) in sides.items() if low == high})
        if kind == "box":
            ranges = {
                name: hull(*map(enclose, sides[name]))
                for name in rest.names
                if set(sides[name]).isdisjoint(INFINITE)
            }
            return rest.verdict(Box(ranges))
        require(len(rest.names) == 1, "an expansion is in one variable")
        name = rest.names[0]
        end, far = sides[name] if kind == "low" else sides[name][::-1]
        found = rest.verdict(Germ(name, end, far, length, self.integers))
        return found and (end in INFINITE or rest.at({name: end}).verdict(Box({})))

    def check(self, cell: Cell, nodes: list[Node]) -> None:
        uncovered = [cell]
        for kind, number, point in nodes:
            require(uncovered, "the cover has a node too many")
            if kind == "cut" and point is not None and 0 <= number < len(self.names):
                uncovered += reversed(self.halves(uncovered.pop(), number, point))
            else:
                require(self.on_cell(uncovered.pop(), kind, number), "the statement may fail on a cell")
        require(not uncovered, "a cell is left out")
