"""A statement in one whole variable, by interval arithmetic over long ranges."""

import contextlib
import itertools
from collections.abc import Iterator

from flint import arb, fmpq

from workbench.checker.arithmetic.balls import ends, precision
from workbench.checker.definedness import is_whole
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds, integer_of, literal, members, value
from workbench.checker.registry import Need, procedure
from workbench.checker.sequents import Sequent, sequent_of
from workbench.checker.sorts import has_query
from workbench.checker.statements import all_of, implication
from workbench.checker.terms import App, Term, Var, app, is_op, substitute, term_of
from workbench.checker.unknowns import summation, summed

from .regions import Interval, applied, hull
from .taylor import TaylorBox


class _WholeNumbers(TaylorBox):
    """The whole numbers between two ends. On these, counts that only rise or only fall have bounds."""

    def __init__(self, name: str, low: int, high: int) -> None:
        super().__init__({name: (arb(low), arb(high))})
        self.whole = frozenset({name})

    def _sum(self, index: str, first: Term, last: Term, summand: Term) -> Interval:
        """Term by term if the range is fixed; otherwise the shortest sum, and any number of later terms."""
        start = integer_of(first)
        if not last.free:
            places = members(app("range", first, last))
            terms = (substitute(summand, {index: literal(place)}) for place in places)
            return self.bounds(app("+", *terms))
        require(is_whole(last, self.whole) and summand.free <= {index}, "the terms change with the range")
        low, high = (max(start - 1, end) for end in _whole_ends(self.bounds(last)))
        shortest = self.bounds(summed(index, first, term_of(low), summand))
        later = _WholeNumbers(index, low + 1, high).bounds(summand) if low < high else ()
        return applied("+", [shortest, hull(arb(0), *((high - low) * end for end in later))])

    def _bounds(self, term: Term) -> Interval:
        if term.free and (parts := summation(term)):
            return self._sum(*parts)
        if not (isinstance(term, App) and term.free and term.op in ("sauer", "binomial", "factorial")):
            return super()._bounds(term)
        require(all(is_whole(part, self.whole) for part in term.args), "a count may be no whole number")
        require(term.op != "binomial" or not term.args[1].free, "a binomial rises and falls along a row")
        corners = list(zip(*(_whole_ends(self.bounds(part)) for part in term.args), strict=True))
        require(corners[0][0] >= 0, "a count may be negative")
        return hull(*(arb(value(term.rebuilt(map(term_of, corner)))) for corner in corners))


def _whole_ends(interval: Interval) -> tuple[int, int]:
    return int(ends(interval[0])[0].ceil()), int(ends(interval[1])[1].floor())


def _as_comparisons(condition: Term) -> Term:
    match condition:
        case App("in", (Var() as number, App("range", (first, last)))) if not first.free | last.free:
            return app("and", app("<=", integer_of(first), number), app("<=", number, integer_of(last)))
    return condition


def holds_between(sequent: Sequent, low: int, high: int) -> bool:
    """Whether a statement in one whole variable plainly holds from low to high, both included."""
    (name,) = sequent.names
    statement = implication(all_of(map(_as_comparisons, sequent.conditions)), sequent.body)
    with contextlib.suppress(Rejected), precision(64 + 2 * max(abs(low), abs(high)).bit_length()):
        if (verdict := _WholeNumbers(name, low, high).verdict(statement)) is not None:
            return verdict
    return low == high and holds(statement, {name: fmpq(low)})


@procedure
def whole_ranges(claim: Term, cuts: list[int]) -> Iterator[Need]:
    """The variable lies from the first cut to before the last, and the claim holds from each to the next."""
    sequent = sequent_of(claim)
    require(len(sequent.variables) == 1 and is_op(sequent.variables[0][1], "N", "Z"), "one whole variable")
    require(cuts and cuts == sorted(set(cuts)), "the cuts must rise")
    name = sequent.names[0]
    for low, following in itertools.pairwise(cuts):
        if has_query(claim):
            require(following == low + 1, "a query is asked at one value at a time")
            allowed, conclusion = sequent.at({name: term_of(low)})
            yield from [conclusion] if holds(allowed) else []
        else:
            require(holds_between(sequent, low, following - 1), "the claim may fail in one of the ranges")
    inside = app("and", app("<=", cuts[0], Var(name)), app("<", Var(name), cuts[-1]))
    yield sequent.concluding(inside).statement
