"""A statement about sums or expectations, the same about real numbers, and facts that may join them."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.definedness import truly
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.evaluate import holds
from workbench.checker.rules.logic import instance_of
from workbench.checker.sequents import Sequent, whole_names
from workbench.checker.sorts import has_quantifier, has_query
from workbench.checker.statements import all_of, conjuncts, memberships, negation
from workbench.checker.steps import Step
from workbench.checker.terms import (
    ONE,
    REALS,
    TRUE,
    ZERO,
    Binder,
    Declaration,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
)

from ..assembly import specialised
from ..instances import Given, Instantiation
from ..reals.counterexamples import Values
from ..reals.linear import linear_attempt
from ..reals.witnesses import succeeds
from ..reals.zeros import linear_in
from .loops import Naming, has_sequence, in_sight, is_aggregate

if TYPE_CHECKING:
    from .deduction import Deduction

_MOST_INSTANCES = 16


@dataclass(frozen=True, eq=False)
class Fact:
    """Something that may hold throughout a context. It is proved only once it is needed."""

    body: Term
    proof: Callable[[], Step]
    why: Callable[[], str] | None = None
    is_plausible: Callable[[], bool] = lambda: True


@dataclass
class Supply:
    """The facts that are always worth stating, and those to try, the likeliest first."""

    laws: list[Fact] = field(default_factory=list)
    candidates: Iterable[Fact] = ()


def is_plain(condition: Term) -> bool:
    """Whether it can be said of real numbers. An induction's hypothesis is first used, and then said."""
    is_hypothesis = is_op(condition, "implies") and any(map(is_aggregate, in_sight([condition])))
    return not (is_hypothesis or has_query(condition) or has_quantifier(condition))


class Problem:
    """A sequent with no quantifier in its body, and the same about real numbers."""

    def __init__(self, deduction: Deduction, sequent: Sequent) -> None:
        self.deduction, self.sequent, self.naming = (
            deduction,
            sequent,
            Naming(sequent.names, deduction.is_total),
        )
        self.conditions = [
            c for c in sequent.conditions if is_plain(c) and c not in memberships(sequent.variables)
        ]
        self.integers = whole_names(sequent.variables)

    def real(self, conditions: Iterable[Term], body: Term, *more: tuple[str, Term]) -> Binder:
        """With a real variable for each entry and loop. Totals come first, since they bound entries."""
        *stated, body = (self.naming.plain(part) for part in (*conjuncts(*conditions), body))
        free = body.free.union(*(part.free for part in stated))
        named = sorted(self.naming.terms, key=lambda name: not is_aggregate(self.naming.terms[name]))
        declared = (*self.sequent.variables, *more, *((name, REALS) for name in named))
        variables = tuple(pair for pair in declared if pair[0] in free) or declared[:1]
        return Binder("forall", variables, tuple(dict.fromkeys(c for c in stated if c != TRUE)), body)

    def follows(self, fact: Term, *assumed: Term, more: Sequence[Declaration] = ()) -> bool:
        """Whether linear reasoning gets the fact from the conditions."""
        with contextlib.suppress(Rejected):
            stated = (c for c in self.conditions if self.truly(c) == self.naming.plain(c))
            return isinstance(linear_attempt(self.real((*stated, *assumed), fact, *more), 24), Step)
        return False

    def indices(self, terms: Iterable[Term]) -> list[Term]:
        """Those of the entries in sight, and the variables that are confined to a range."""
        found = [term.children[1] for term in in_sight(terms) if is_op(term, "entry")]
        ranged = (c.children for c in self.conditions if is_op(c, "in"))
        return list(dict.fromkeys((*found, *(index for index, over in ranged if is_op(over, "range")))))

    def cases(
        self, general: Term, indices: Sequence[Term], *assumed: Term, more: Sequence[Declaration] = ()
    ) -> Iterator[tuple[list[Term], Term]]:
        """An assumption about every index, at those values in its range that bear on the given indices."""
        if not (isinstance(general, Binder) and general.kind == "forall"):
            return
        positions = [node.children[1] for node in subterms(general) if is_op(node, "entry")]

        def values(name: str) -> Iterable[Term]:
            shifts = (cancelled(at - Var(name)) for at in positions if linear_in(at, name))
            shifted = (cancelled(i - s) for s in shifts if not s.free and s != ZERO for i in indices)
            return dict.fromkeys((*indices, *shifted))

        for chosen in itertools.islice(itertools.product(*map(values, general.names)), _MOST_INSTANCES):
            allowed, body = instance_of(general, list(chosen))
            if is_plain(allowed) and self.follows(allowed, *assumed, more=more):
                yield list(chosen), body

    def instances(self, terms: Iterable[Term]) -> Iterator[Fact]:
        """What the assumptions say of the entries in sight, which agree where their indices do."""
        terms = list(terms)
        for general in self.sequent.conditions:
            for values, body in self.cases(general, self.indices(terms)):
                if is_plain(body):
                    claim, data = self.sequent.under(body), {"general": general, "values": values}
                    yield Fact(body, lambda c=claim, d=data: self.deduction.by("instance", c, **d))  # type: ignore[misc]
                    terms.append(body)
        entries = dict.fromkeys(term for term in in_sight(terms) if is_op(term, "entry"))
        for one, other in itertools.combinations(entries, 2):
            (a, i), (b, j) = one.children, other.children
            if a == b and not self.follows(app("!=", i, j)):
                equal = app("==", one, other)
                is_known = self.follows(app("==", i, j)) and succeeds(self._by_congruence, equal)
                body = equal if is_known else app("implies", app("==", i, j), equal)
                yield Fact(body, lambda b=body: self._by_congruence(b))  # type: ignore[misc]

    def _by_congruence(self, body: Term) -> Step:
        whole = (c for c in self.conditions if c.free <= self.integers and not has_sequence(c))
        found = linear_attempt(Sequent(self.sequent.variables, tuple(whole), body).statement, 40, True)
        if not isinstance(found, Step):
            raise Undecided("the entries may differ")
        return specialised(found, self.sequent, self.deduction.show)

    def cite(self, name: str, *guards: Term, **values: Given) -> Fact:
        """A theorem's conclusion, wherever the guards hold."""
        context = self.sequent.assuming(*guards)
        theorem = Instantiation(name, context, **values)
        body = Sequent.of(theorem.instance.conclusion).body
        return self.guarded(guards, body, lambda: theorem.shown_by(self.deduction.show))

    def guarded(self, guards: Sequence[Term], body: Term, proof: Callable[[], Step], **rest: Any) -> Fact:
        if not (guards := [guard for guard in conjuncts(*guards) if guard != TRUE]):
            return Fact(body, proof, **rest)
        whole = app("implies", all_of(guards), body)
        return Fact(whole, lambda: self.deduction.by("parts", self.sequent.under(whole), proof()), **rest)

    def statement(self, facts: Sequence[Fact]) -> Binder:
        known = (*self.conditions, *(fact.body for fact in facts))
        return self.real(map(self.truly, known), self.sequent.body)

    def truly(self, known: Term) -> Term:
        """With the condition for a value, which the real numbers would not meet by themselves."""
        return (
            known
            if is_op(known, "implies") and known not in self.conditions
            else truly(self.naming.plain(known), self.integers)
        )

    def is_broken(self, fact: Fact, point: Values) -> bool:
        """Whether the fact rules out the point. A variable of the sequent that the point lacks is 1."""
        body = self.naming.plain(fact.body)
        free = dict.fromkeys(body.free.intersection(self.sequent.names), ONE)
        return succeeds(holds, negation(substitute(body, free | point)))
