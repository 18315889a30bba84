"""The variables and conditions under which a claim is made, and the intervals that bound a variable."""

from __future__ import annotations

import functools
from collections.abc import Collection
from dataclasses import dataclass

from ..checker.answers import for_all_values
from ..checker.errors import require
from ..checker.sequents import Sequent
from ..checker.statements import all_of, conjuncts, universal_parts
from ..checker.terms import FALSE, OO, TRUE, ZERO, App, Term, app, is_op


def without_variable(context: Sequent, name: str) -> Sequent:
    """A wider context: the variable goes, and with it every condition on it."""
    kept = (part for part in conjuncts(*context.conditions) if name not in part.free)
    return Sequent(tuple(pair for pair in context.variables if pair[0] != name), tuple(kept))


def context_of(claim: Term) -> tuple[Sequent, Term]:
    """The context of a claim, and what it says there."""
    variables, conditions, body = universal_parts(claim)
    require(all(is_op(domain, "R", "Z", "N") for _, domain in variables), "a variable is not real")
    return Sequent(variables, conditions), body


@dataclass(frozen=True)
class Interval:
    """It holds each finite end that is not marked open."""

    low: Term = -OO
    high: Term = OO
    open_low: bool = False
    open_high: bool = False

    @property
    def finite_ends(self) -> list[Term]:
        return [end for end, infinity in ((self.low, -OO), (self.high, OO)) if end != infinity]

    @property
    def interior(self) -> Interval:
        return Interval(self.low, self.high, True, True)

    def holds(self, point: Term) -> Term:
        above = TRUE if self.low == -OO else app("<" if self.open_low else "<=", self.low, point)
        below = TRUE if self.high == OO else app("<" if self.open_high else "<=", point, self.high)
        return all_of([above, below])


def split_at_infinity(value: Term) -> tuple[Term, Term]:
    """The condition under which a value is finite, and the value there. It is `oo` elsewhere."""
    match value:
        case App("if", (condition, finite, App("oo"))):
            return condition, finite
    return (FALSE, ZERO) if value == OO else (TRUE, value)


def ranges_of(query: Term) -> Sequent:
    """The free variables of a query, and what is assumed of them."""
    return Sequent(*universal_parts(for_all_values(query))[:2]) if query.free else Sequent()


def narrowed(context: Sequent, names: Collection[str]) -> Sequent:
    """A wider context, with no variable but these."""
    return functools.reduce(without_variable, (name for name in context.names if name not in names), context)
