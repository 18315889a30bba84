"""Several variables that stand for one thing: a point, a concept or a vector."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .arithmetic.signs import is_complex
from .errors import require
from .evaluate import holds, items
from .statements import conjuncts
from .terms import COMPLEX, INTEGERS, REALS, TRUE, Declaration, Term, Var, app, fresh, is_op, substitute

_items = functools.lru_cache(maxsize=1 << 8)(items)


def listed(term: Term) -> Sequence[Term]:
    return term.children if is_op(term, "tuple", "list") else _items(term)


def flattened(terms: Iterable[Term]) -> list[Term]:
    """The numbers in these terms, out of their tuples and lists."""
    return [
        n for term in terms for n in (flattened(term.children) if is_op(term, "tuple", "list") else [term])
    ]


class Block(NamedTuple):
    """Variables, each with its domain, and the conditions on them."""

    variables: tuple[Declaration, ...] = ()
    conditions: tuple[Term, ...] = ()

    def __add__(self, other: Block) -> Block:  # type: ignore[override]
        stated = (part for part in conjuncts(*self.conditions, *other.conditions) if part != TRUE)
        return Block((*self.variables, *other.variables), tuple(stated))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.variables)

    @property
    def terms(self) -> tuple[Term, ...]:
        return (*(domain for _, domain in self.variables), *self.conditions)

    @property
    def value(self) -> Term:
        """The one variable, or else the tuple of them."""
        return Var(self.names[0]) if len(self.names) == 1 else app("tuple", *map(Var, self.names))

    def matched(self, element: Term) -> dict[str, Term]:
        numbers = flattened([element])
        require(len(numbers) == len(self.variables), "the number of coordinates is wrong")
        return dict(zip(self.names, numbers, strict=True))

    def at(self, element: Term) -> tuple[list[Term], list[Term]]:
        """The domains and the conditions, at an element. A domain sees only the variables before it."""
        values = list(self.matched(element).items())
        domains = [substitute(over, dict(values[:i])) for i, (_, over) in enumerate(self.variables)]
        return domains, [substitute(condition, dict(values)) for condition in self.conditions]


class Indexed(NamedTuple):
    """A class as a formula in the variables of its points and those of its concepts."""

    point: Block
    concept: Block
    body: Term


def renamed(block: Block, taken: Iterable[str]) -> Block:
    """The same block, with none of these names."""
    used, names = {*taken}, list[str]()
    for name in block.names:
        names.append(fresh(name, used))
        used.add(names[-1])
    domains, conditions = block.at(app("tuple", *map(Var, names)))
    return Block(tuple(zip(names, domains, strict=True)), tuple(conditions))


def widened(block: Block, nonreal: bool = False) -> Block:
    """The variables alone, over domains that hold their own, are not empty, and depend on nothing."""
    field = COMPLEX if nonreal or any(map(is_complex, block.terms)) else REALS

    def wide(domain: Term) -> Term:
        if is_op(domain, "range"):
            return INTEGERS if domain.free or holds(app(">", *domain.children)) else domain
        return field if domain.free or domain == app("set") else domain

    return Block(tuple((name, wide(domain)) for name, domain in block.variables))
