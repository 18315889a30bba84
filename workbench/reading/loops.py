"""A short loop over given integers is read as its terms, which every method can see."""

import math
from collections.abc import Sequence
from dataclasses import replace

from ..checker.evaluate import unrolled, worked_out
from ..checker.operators import LOOPS
from ..checker.terms import FALSE, TRUE, App, Binder, Num, Term, app, substitute, subterms, term_of
from .indices import integer

_SPELLED = ("sum", "min", "max")
MAX_TERMS = 64
_MAX_NODES = 5000  # loops inside loops multiply


def _integers(domain: Term) -> range:
    match domain:
        case App("range", (Num(low), Num(high))) if low.denominator == high.denominator == 1:
            return range(int(low), int(high) + 1) if high - low < MAX_TERMS else range(0)
    return range(0)


def spelled_out(loop: Term) -> Term:
    """A loop that has been read. One without variables is left to arithmetic."""
    if not (isinstance(loop, Binder) and loop.kind in _SPELLED and loop.free and not loop.conditions):
        return loop
    ranges = [_integers(domain) for _, domain in loop.variables]
    count = math.prod(map(len, ranges))
    if not 0 < count <= MAX_TERMS or count * sum(1 for _ in subterms(loop.body)) > _MAX_NODES:
        return loop
    return _with_inner_loops(unrolled(loop)).at(loop.place)


def _with_inner_loops(term: Term) -> Term:
    """An inner range that ended at the outer variable now has a number there."""
    return spelled_out(term.map(_with_inner_loops))


def item_at(items: Sequence[Term], index: Term, first: int = 0) -> Term:
    """The item at an index that is in range, by cases."""
    if not (half := len(items) // 2):
        return items[0]
    halves = item_at(items[:half], index, first), item_at(items[half:], index, first + half)
    return app("if", app("<", index, first + half), *halves)


def _members(domain: Term) -> list[Term] | None:
    match domain.map(worked_out):
        case App("range", ends):
            low, high = map(integer, ends)
            if low is not None and high is not None and high - low < MAX_TERMS:
                return [term_of(member) for member in range(low, high + 1)]
        case App("set", members) if all(isinstance(member, Num) for member in members):
            return sorted(set(members), key=lambda member: member.value)  # type: ignore[attr-defined]
    return None


def instances(loop: Binder) -> list[tuple[Term, Term]] | None:
    """The condition and the body at each value of the variables, if these are few and given."""
    if not loop.variables:
        condition = app("and", *(test for each in loop.conditions if (test := worked_out(each)) != TRUE))
        return [] if condition == FALSE else [(condition, loop.body)]
    if (members := _members(loop.variables[0][1])) is None:
        return None
    rest, found = replace(loop, variables=loop.variables[1:]), list[tuple[Term, Term]]()
    for member in members:
        more = instances(substitute(rest, {loop.names[0]: member}))  # type: ignore[arg-type]
        if more is None or len(found := found + more) > MAX_TERMS**2:
            return None
    return found


def joined(loop: Binder, cases: Sequence[tuple[Term, Term]]) -> Term | None:
    """The loop from its instances. An open condition leaves no way to write out a list or an extreme."""
    op = LOOPS[loop.kind]
    if op in ("min", "max", "list") and not (cases and all(test == TRUE for test, _ in cases)):
        return None

    def guarded(test: Term, body: Term) -> Term:
        if op in ("and", "or"):
            return app("implies" if op == "and" else "and", test, body)
        return app("if", test, body, app(op))

    return app(op, *(body if test == TRUE else guarded(test, body) for test, body in cases), place=loop.place)
