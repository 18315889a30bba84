"""Loops over one range, and names for the loops and entries of a statement."""

import functools
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.equivalence import normal_key
from workbench.checker.terms import (
    App,
    Binder,
    Num,
    Scope,
    Term,
    Var,
    app,
    fresh,
    is_op,
    substitute,
    subterms,
)

from ..instances import function_of

KINDS = ("sum", "prod", "max", "min")  # in the order in which the theory numbers them
_HIGH = 12  # the least exponent of a power that is not expanded


class Loop(NamedTuple):
    kind: str
    name: str
    first: Term
    last: Term
    body: Term

    @property
    def term(self) -> Binder:
        return Binder(self.kind, ((self.name, app("range", self.first, self.last)),), (), self.body)

    @property
    def function(self) -> Term:
        return function_of(self.name, self.body)

    @property
    def length(self) -> Term:
        return cancelled(self.last - self.first + 1)

    @property
    def values(self) -> dict[str, Term]:
        """As the theorems name them."""
        return {"a": self.first, "b": self.last, "f": self.function}

    def at(self, index: Term) -> Term:
        return substitute(self.body, {self.name: index})

    def covers(self, index: Term) -> Term:
        return app("and", app("<=", self.first, index), app("<=", index, self.last))


def loop_of(term: Term) -> Loop | None:
    match term:
        case Binder(kind, ((name, App("range", (first, last))),), (), body):
            return Loop(kind, name, first, last, body)
    return None


def _is_unit_sum(term: Term) -> bool:
    loop = loop_of(term)
    tests = (node.children[0] for node in subterms(term) if is_op(node, "if"))
    return bool(loop and term.free) and any(is_op(t, "==") and loop and loop.name in t.free for t in tests)


@functools.lru_cache(maxsize=1 << 14)
def has_sequence(term: Term) -> bool:
    return is_op(term, "entry", "sequence") or _is_unit_sum(term) or any(map(has_sequence, term.children))


def is_aggregate(term: Term) -> bool:
    return isinstance(term, Binder) and term.kind in KINDS


def is_high_power(term: Term) -> bool:
    if not (is_op(term, "^") and term.free and isinstance(exponent := term.children[1], Num)):
        return False
    return exponent.value >= _HIGH


def in_sight(terms: Iterable[Term]) -> Iterator[Term]:
    """The entries and the sums, products and extremes that stand inside no binder."""
    for term in terms:
        if is_op(term, "entry") or is_aggregate(term):
            yield term
        elif isinstance(term, App):
            yield from in_sight(term.args)


class Naming:
    """A real variable for each entry and each loop, however its index is spelled."""

    def __init__(self, taken: Iterable[str], is_total: Callable[[Term], bool]) -> None:
        self._taken, self._is_total = set(taken), is_total
        self._names: dict[Hashable, Var] = {}
        self.terms: dict[str, Term] = {}
        self.labels: dict[str, Term] = {}  # what people read in place of a variable

    def new(self, stem: str) -> Var:
        self._taken.add(name := fresh(stem, self._taken))
        return Var(name)

    def plain(self, term: Term, bound: frozenset[str] = frozenset()) -> Term:
        if (is_op(term, "entry") or self._is_total(term)) and bound.isdisjoint(term.free):
            if (key := normal_key(term)) not in self._names:
                self._names[key] = self.new("u" if is_op(term, "entry") else "S")
                self.terms[self._names[key].name] = term
            return self._names[key]
        inner = bound.union(term.names) if isinstance(term, Scope) else bound
        return term.map(lambda child: self.plain(child, inner))

    def concrete(self, term: Term) -> Term:
        return substitute(term, self.terms)

    def shown(self, term: Term) -> Term:
        return substitute(self.concrete(term), self.labels)
