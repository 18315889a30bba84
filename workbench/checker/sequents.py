"""Variables with their domains and conditions: as one point or concept, and as the context of a statement."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from .arithmetic.balls import has_nonreal_root
from .arithmetic.signs import is_complex
from .definedness import defined
from .errors import Rejected, require
from .evaluate import flattened, holds
from .sorts import has_quantifier, has_query, sort_of
from .statements import all_of, conjuncts, forall, memberships
from .terms import (
    COMPLEX,
    FALSE,
    INTEGERS,
    OO,
    REALS,
    TRUE,
    ZERO,
    App,
    Binder,
    Declaration,
    Term,
    Var,
    app,
    cached_property,
    fresh,
    is_op,
    substitute,
    subterms,
)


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


@dataclass(frozen=True)
class Sequent:
    """Each condition guards what follows it. With no body of its own, it is a context for others."""

    variables: tuple[Declaration, ...] = ()
    conditions: tuple[Term, ...] = ()
    body: Term = FALSE

    @classmethod
    def of(cls, claim: Term) -> Self:
        """A `forall` or an implication, taken apart once; any other statement is its own body."""
        match claim:
            case Binder("forall", variables, conditions, body):
                return cls(variables, conditions, body)
            case App("implies", (condition, conclusion)):
                return cls((), tuple(conjuncts(condition)), conclusion)
        return cls((), (), claim)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.variables)

    @property
    def statement(self) -> Term:
        return forall(self.variables, self.conditions, self.body)

    @cached_property
    def is_meaningful(self) -> Term:
        """That the domains and conditions have values."""
        return defined(self.under(FALSE))

    def concluding(self, body: Term) -> Self:
        return replace(self, body=body)

    def under(self, body: Term) -> Term:
        """The statement that this body holds throughout."""
        return forall(self.variables, self.conditions, body)

    def assuming(self, *conditions: Term) -> Self:
        known = {TRUE, *conjuncts(*self.conditions)}
        new = dict.fromkeys(part for part in conjuncts(*conditions) if part not in known)
        return replace(self, conditions=(*self.conditions, *new))

    def declaring(self, name: str, domain: Term = REALS) -> tuple[Self, Var]:
        """The sequent with one more variable, which captures nothing."""
        name = fresh(name, self.names)
        return replace(self, variables=(*self.variables, (name, domain))), Var(name)

    def at(self, values: Mapping[str, Term]) -> tuple[Term, Term]:
        """That the values meet the domains and conditions; and the conclusion there."""
        allowed = all_of([*memberships(self.variables), *self.conditions])
        return substitute(allowed, values), substitute(self.body, values)

    def fixing(self, name: str, value: Term) -> Sequent:
        """The case in which one variable has a value, which may be a term in the others."""
        others = tuple(declared for declared in self.variables if declared[0] != name)
        conditions = (app("in", Var(name), dict(self.variables)[name]), *self.conditions)
        changed = tuple(substitute(condition, {name: value}) for condition in conditions)
        return Sequent(others, changed, substitute(self.body, {name: value}))


def sides(claim: Term, op: str) -> tuple[Term, ...]:
    require(is_op(claim, op), f"this rule concludes a statement with `{op}`")
    return claim.children


def universal(claim: Term) -> Binder:
    if not (isinstance(claim, Binder) and claim.kind == "forall"):
        raise Rejected("this rule is about a universal statement")
    real = all(is_op(domain, "R", "Z", "N", "range", "set") for _, domain in claim.variables)
    require(real and not has_query(claim), "this rule is about real numbers, with no query")
    return claim


def under(claim: Binder, body: Term, *conditions: Term) -> Binder:
    """Another body, under the claim's conditions and these. It too says that all of them are defined."""
    return replace(
        claim, conditions=tuple(dict.fromkeys(conjuncts(*claim.conditions, *conditions))), body=body
    )


def whole_names(variables: Iterable[Declaration]) -> frozenset[str]:
    return frozenset(name for name, domain in variables if is_op(domain, "Z", "N", "range"))


@functools.lru_cache(maxsize=1 << 12)
def is_finite(term: Term) -> bool:
    return not has_query(term) and OO not in subterms(term)


def gap(comparison: Term) -> tuple[Term, str]:
    """An inequality as a term and `>` or `>=`, by which that compares with 0."""
    require(
        is_op(comparison, "<", "<=", ">=", ">") and is_finite(comparison), "a finite inequality is needed"
    )
    left, right = comparison.children if is_op(comparison, ">=", ">") else comparison.children[::-1]
    return left if right == ZERO else left - right, ">" if is_op(comparison, "<", ">") else ">="


def is_finite_real(term: Term) -> bool:
    """Whether the term is a real number wherever it has a value."""
    return sort_of(term) == "number" and is_finite(term) and not has_nonreal_root(term)


@functools.lru_cache(maxsize=1 << 10)
def sequent_of(statement: Term) -> Sequent:
    """With nested quantifiers merged, and each variable over R, Z or N. It says the same."""
    variables: list[Declaration] = []
    conditions: list[Term] = []
    while is_op(statement, "implies") or (isinstance(statement, Binder) and statement.kind == "forall"):
        if not isinstance(statement, Binder):
            conditions += conjuncts(statement.children[0])
            statement = statement.children[1]
            continue
        renamed: dict[str, Term] = {}
        for name, domain in statement.variables:
            require(is_op(domain, "R", "Z", "N", "range", "set"), "the domain is not real")
            require(all(map(is_finite_real, domain.children)), "the domain may hold more than real numbers")
            plain = fresh(name, (taken for taken, _ in variables))
            if is_op(domain, "range", "set"):
                conditions.append(app("in", Var(plain), substitute(domain, renamed)))
                domain = INTEGERS if is_op(domain, "range") else REALS
            variables.append((plain, domain))
            renamed[name] = Var(plain)
        conditions += conjuncts(*(substitute(condition, renamed) for condition in statement.conditions))
        statement = substitute(statement.body, renamed)
    # `forall` drops a body of `true` with its conditions, and nothing would then say that they are defined.
    require(statement != TRUE or not conditions, "the statement concludes nothing")
    return Sequent(tuple(variables), tuple(c for c in conditions if c != TRUE), statement)


def _unnested(sequent: Sequent) -> Iterator[Sequent]:
    parts = conjuncts(sequent.body)
    nested = [p for p in parts if has_quantifier(p)]
    yield sequent.concluding(all_of(part for part in parts if part not in nested))
    for part in nested:
        inner = sequent_of(sequent.concluding(part).statement)
        yield from [inner] if inner.body == part else _unnested(inner)


def definedness(statement: Term) -> Iterator[Term]:
    """Statements with one quantifier each, which together show that a closed statement has a truth value.

    They do without assumptions that are implications, such as the hypothesis of an induction.
    """
    for part in _unnested(sequent_of(defined(statement))):
        plain = (condition for condition in part.conditions if not is_op(condition, "implies"))
        yield forall(part.variables, plain, part.body)
