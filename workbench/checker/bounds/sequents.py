"""A universal statement as plain variables, conditions and a conclusion."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ...language.sorts import sort_of
from ...language.statements import all_of, conjuncts, forall, memberships
from ...language.terms import (
    INTEGERS,
    QUANTIFIERS,
    REALS,
    TRUE,
    Binder,
    Declaration,
    Term,
    Var,
    app,
    fresh,
    is_op,
    substitute,
    subterms,
)
from ..arithmetic.complex_numbers import has_nonreal_root
from ..definedness import defined
from ..errors import require
from ..universal import is_finite


@dataclass(frozen=True)
class Sequent:
    """Each variable ranges over R, Z or N. Each condition guards what follows it."""

    variables: tuple[Declaration, ...]
    conditions: tuple[Term, ...]
    body: Term

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.variables)

    @property
    def statement(self) -> Term:
        return forall(self.variables, self.conditions, self.body)

    def concluding(self, body: Term) -> "Sequent":
        return replace(self, body=body)

    def assuming(self, *conditions: Term) -> "Sequent":
        return replace(self, conditions=(*self.conditions, *conditions))

    def at(self, values: Mapping[str, Term]) -> tuple[Term, Term]:
        """That the values meet the domains and conditions; and the conclusion there."""
        allowed = all_of([*memberships(self.variables), *self.conditions])
        return substitute(allowed, values), substitute(self.body, values)

    def fixing(self, name: str, value: Term) -> "Sequent":
        """The case in which one variable has a value, which may be a term in the others."""
        others = tuple(declared for declared in self.variables if declared[0] != name)
        conditions = (app("in", Var(name), dict(self.variables)[name]), *self.conditions)
        changed = tuple(substitute(condition, {name: value}) for condition in conditions)
        return Sequent(others, changed, substitute(self.body, {name: value}))


def is_finite_real(term: Term) -> bool:
    """Whether the term is a real number wherever it has a value."""
    return sort_of(term) == "number" and is_finite(term) and not has_nonreal_root(term)


@functools.lru_cache(maxsize=1 << 10)
def sequent_of(statement: Term) -> Sequent:
    """It is defined and true exactly when the closed statement is."""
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
    nested = [p for p in parts if any(isinstance(t, Binder) and t.kind in QUANTIFIERS for t in subterms(p))]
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
