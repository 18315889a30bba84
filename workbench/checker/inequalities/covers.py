"""A cover of a statement's domain by cells, on each of which it plainly holds."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from ..arithmetic import numbers
from ..arithmetic.balls import enclose, precision
from ..definedness import defined
from ..errors import Rejected, require
from ..evaluate import literal, value
from ..sequents import under, universal, whole_names
from ..statements import all_of, conjuncts, universal_parts
from ..terms import OO, TRUE, Term, Var, app, is_op, substitute
from .intervals import hull
from .regions import Box, Region

Cell = tuple[tuple[Term, Term], ...]  # the two ends for each variable; closed, where they are finite
# A node is a "cut" of the variable at that position, at a point, followed by the covers of both halves;
# or a cell on which the statement holds by a "box".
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

    @classmethod
    def of(cls, claim: Term) -> Self:
        variables, conditions, body = universal_parts(claim)
        require(variables and all(is_op(over, "R", "Z", "N", "range") for _, over in variables), "not real")
        return cls(tuple(dict(variables)), whole_names(variables), tuple(conjuncts(*conditions)), body)

    def halves(self, cell: Cell, position: int, point: Term) -> tuple[Cell, Cell]:
        below = above = literal(value(point))
        require(below not in INFINITE, "a cut must be finite")
        if self.names[position] in self.integers:
            below, above = (literal(numbers.floor(value(point)) + step) for step in (0, 1))
        (low, high), before, after = cell[position], cell[:position], cell[position + 1 :]
        return (*before, (low, below), *after), (*before, (above, high), *after)

    def at(self, values: dict[str, Term]) -> Self:
        *conditions, body = (substitute(part, values) for part in (*self.conditions, self.body))
        names = tuple(name for name in self.names if name not in values)
        return type(self)(names, self.integers, tuple(conditions), body)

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
        return rest.throughout({name: sides[name] for name in rest.names}, kind, length)

    def throughout(self, sides: Mapping[str, tuple[Term, Term]], kind: str, length: int) -> bool | None:
        require(kind == "box", "a cell must be a box")
        finite = {name: ends for name, ends in sides.items() if set(ends).isdisjoint(INFINITE)}
        return self.verdict(Box({name: hull(*map(enclose, ends)) for name, ends in finite.items()}))

    @classmethod
    def covered(cls, claim: Term, cell: Cell, nodes: list[Node]) -> Term:
        """Check the claim on each part of a cell. What is left to show is that it lies within that."""
        uncovered, problem = [cell], cls.of(statement := universal(claim))
        require(len(cell) == len(problem.names) and not app("list", *sum(cell, ())).free, "a bad cell")
        with precision(BITS):
            for kind, number, point in nodes:
                require(uncovered, "the cover has a node too many")
                if kind == "cut" and point is not None and 0 <= number < len(cell):
                    uncovered += reversed(problem.halves(uncovered.pop(), number, point))
                else:
                    require(problem.on_cell(uncovered.pop(), kind, number), "it may fail on a cell")
        require(not uncovered, "a cell is left out")
        walls = (
            app(op, Var(name), end)
            for name, ends in zip(problem.names, cell, strict=True)
            for op, end, endless in zip((">=", "<="), ends, INFINITE, strict=True)
            if end != endless
        )
        confined = under(statement, all_of(walls))
        return confined if confined.body != TRUE else defined(confined)
