"""Whether a statement holds throughout a region, from the signs that its terms can take there."""

import contextlib
import functools
from collections.abc import Mapping

from flint import arb

from ..arithmetic.balls import enclose
from ..errors import TooLarge, Undecided
from ..evaluate import holds, literal, value
from ..forms import longhand
from ..kleene import by_connective
from ..operators import CONNECTIVES, HOLDS_AT
from ..terms import ZERO, App, Term, Var
from .intervals import Interval, applied, hull

BITS = 256


def signs_between(low: arb, high: arb) -> frozenset[int]:
    possible = {-1: not low >= 0, 0: not (low > 0 or high < 0), 1: not high <= 0}
    return frozenset(sign for sign in possible if possible[sign])


def outcome(op: str, signs: frozenset[int]) -> bool | None:
    return True if signs.issubset(HOLDS_AT[op]) else False if signs.isdisjoint(HOLDS_AT[op]) else None


class Region:
    def signs(self, term: Term) -> frozenset[int]:
        """The signs that a term may take. It raises unless the term is defined throughout."""
        raise NotImplementedError

    def compared(self, op: str, difference: Term) -> bool | None:
        return outcome(op, self.signs(difference))

    def verdict(self, statement: Term) -> bool | None:
        """The truth value that a statement has throughout, or None. It raises unless that is defined."""
        if not statement.free:
            with contextlib.suppress(TooLarge):
                return holds(statement)
        match statement:
            case App("if", (condition, *branches)) if self.verdict(condition) is None:
                chosen, other = map(self.verdict, branches)
                return chosen if chosen == other else None
            case App(op) if op in (*CONNECTIVES, "if"):
                return by_connective(statement, self.verdict)
            case App(op, (left, right)) if op in HOLDS_AT:
                return self.compared(op, _difference(left, right))
        raise Undecided(f"{str(statement)[:80]} cannot be followed through a region")


@functools.lru_cache(maxsize=1 << 10)
def _difference(left: Term, right: Term) -> Term:
    return left if right == ZERO else left - right


class Box(Region):
    """A closed interval for each variable."""

    def __init__(self, sides: Mapping[str, Interval]) -> None:
        self.sides = sides
        self._known: dict[Term, Interval] = {Var(name): side for name, side in sides.items()}

    def bounds(self, term: Term) -> Interval:
        if term not in self._known:
            self._known[term] = self._bounds(term)
        return self._known[term]

    def _bounds(self, term: Term) -> Interval:
        match term:
            case _ if not term.free:
                return hull(enclose(_constant(term)))
            case App("if", (condition, chosen, other)):
                found = self.verdict(condition)
                reached = [
                    branch for branch, unless in ((chosen, False), (other, True)) if found is not unless
                ]
                return hull(*(end for branch in reached for end in self.bounds(branch)))
            case App("clip"):
                return self.bounds(longhand(term))
            case App(op, args):
                return applied(op, [self.bounds(arg) for arg in args])
        raise Undecided(f"{str(term)[:80]} has no bounds")

    def signs(self, term: Term) -> frozenset[int]:
        return signs_between(*self.bounds(term))


@functools.lru_cache(maxsize=1 << 12)
def _constant(term: Term) -> Term:
    """A closed term that balls can follow. They also reach powers that have too many digits to write out."""
    try:
        return literal(value(term))
    except TooLarge:
        return term.map(_constant)
