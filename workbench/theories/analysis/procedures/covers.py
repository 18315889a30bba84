"""A cover of a statement's domain by cells, on each of which it plainly holds."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

from flint import arb

from workbench.checker.arithmetic import numbers
from workbench.checker.arithmetic.balls import MAX_PRECISION, enclose, ends, precision
from workbench.checker.definedness import Integers, is_whole
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import integer_of, literal, unrolled, value
from workbench.checker.registry import Need, procedure, tolerating
from workbench.checker.sequents import Sequent, whole_names
from workbench.checker.sorts import has_query
from workbench.checker.statements import all_of, conjuncts, universal_parts
from workbench.checker.terms import OO, Binder, Term, Var, app, is_op, substitute, term_of
from workbench.checker.unknowns import summation, summed

from .expansions import Germ
from .regions import BITS, Box, Interval, Region, TaylorBox, applied, hull

Cell = tuple[tuple[Term, Term], ...]  # the two ends for each variable; closed, where they are finite
# A node is a "cut" of the variable at that position, at a point, followed by the covers of both halves;
# or a cell on which the statement holds by a "box", or by an expansion of that length at the "low" or
# the "high" end.
Node = tuple[str, int, Term | None]
INFINITE = (-OO, OO)


class _Counts(TaylorBox):
    """Where some variables are whole, sums and the counts that only rise have bounds too."""

    def __init__(self, sides: Mapping[str, Interval], integers: Integers) -> None:
        super().__init__(sides)
        self.integers = integers

    def _whole_ends(self, count: Term) -> tuple[int, int]:
        require(is_whole(count, self.integers), "a count may be no whole number")
        low, high = map(ends, self.bounds(count))
        return int(low[0].ceil()), int(high[1].floor())

    def _sum(self, index: str, first: Term, last: Term, summand: Term) -> Interval:
        """The shortest sum, and any number of later terms."""
        require(summand.free <= {index}, "the terms change with the range")
        low, high = (max(integer_of(first) - 1, end) for end in self._whole_ends(last))
        tail = _Counts({index: (arb(low + 1), arb(high))}, frozenset({index}))
        later = ((high - low) * end for end in (tail.bounds(summand) if low < high else ()))
        return applied("+", [self.bounds(summed(index, first, term_of(low), summand)), hull(arb(0), *later)])

    def _bounds(self, term: Term) -> Interval:
        if isinstance(term, Binder) and term.free and (parts := summation(term)):
            return self._sum(*parts) if parts[2].free else self.bounds(unrolled(term))
        if not (term.free and is_op(term, "sauer", "binomial", "factorial")):
            return super()._bounds(term)
        require(not (is_op(term, "binomial") and term.children[1].free), "a row of binomials rises and falls")
        corners = list(zip(*map(self._whole_ends, term.children), strict=True))
        require(corners[0][0] >= 0, "a count may be negative")
        return hull(*(arb(value(term.rebuilt(map(term_of, corner)))) for corner in corners))


@dataclass(frozen=True)
class Problem:
    """A universal statement whose conditions are known to be defined."""

    names: tuple[str, ...]
    integers: Integers
    conditions: tuple[Term, ...]
    body: Term

    @classmethod
    def of(cls, claim: Term) -> Self:
        variables, conditions, body = universal_parts(claim)
        is_real = all(is_op(over, "R", "Z", "N", "range") for _, over in variables)
        require(is_real and not has_query(claim), "a variable is not real, or a query occurs")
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
        if kind == "box":
            finite = (name for name in rest.names if set(sides[name]).isdisjoint(INFINITE))
            box = {name: hull(*map(enclose, sides[name])) for name in finite}
            return rest.verdict(_Counts(box, self.integers))
        require(len(rest.names) == 1, "an expansion is in one variable")
        end, far = sides[name := rest.names[0]][:: 1 if kind == "low" else -1]
        found = rest.verdict(Germ(name, end, far, length, self.integers))
        return found and (end in INFINITE or rest.at({name: end}).verdict(Box({})))


@procedure
@tolerating("cell", "nodes")
def cover(claim: Term, cell: Cell, nodes: list[Node], bits: int = BITS) -> Iterator[Need]:
    """The conditions confine the variables to a cell, and the claim holds on each part of that."""
    uncovered, problem = [cell], Problem.of(claim)
    require(len(cell) == len(problem.names) and not app("list", *sum(cell, ())).free, "a bad cell")
    require(BITS <= bits <= MAX_PRECISION, "the precision is out of range")
    with precision(bits):
        for kind, number, point in nodes:
            require(uncovered, "the cover has a node too many")
            if kind == "cut" and point is not None and 0 <= number < len(cell):
                uncovered += reversed(problem.halves(uncovered.pop(), number, point))
            else:
                require(problem.on_cell(uncovered.pop(), kind, number), "the statement may fail on a cell")
    require(not uncovered, "a cell is left out")
    sides = list(zip(map(Var, problem.names), cell, strict=True))
    walls = [app(">=", x, low) for x, (low, _) in sides if low != -OO]
    walls += [app("<=", x, high) for x, (_, high) in sides if high != OO]
    context = Sequent(*universal_parts(claim)[:2])
    yield context.under(all_of(walls)) if walls else context.is_meaningful
