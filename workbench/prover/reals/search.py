"""The search for a proof of a universal statement: tactics in order, within a budget of work."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from workbench import clock
from workbench.checker.arithmetic.normal import Laws
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import literal, value
from workbench.checker.rules.restatements import changed
from workbench.checker.sequents import under
from workbench.checker.steps import Step, checked, derive
from workbench.checker.terms import ZERO, Binder, Term, is_op, substitute, subterms
from workbench.checker.unknowns import is_opaque

from .counterexamples import Fails, breaks, evaluated, evident_failure
from .linear import linear_attempt

_SIGN_CASES = 24
_MOST_RELATED = 4


@functools.lru_cache(maxsize=1 << 10)
def opaque_parts(term: Term) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(filter(is_opaque, subterms(term))))


@dataclass(frozen=True)
class Budget:
    """Counts, so that a search repeats exactly. Only the solver's share is a time."""

    depth: int = 0  # of nested derivatives and substitutions; the less promising ones count twice
    goals: int = 30
    cells: int = 600
    solver_seconds: float = 0.3


class Spent(Exception):
    """The budget's goals are used up."""


class Signs:
    """Says what plainly follows from a statement's conditions, and keeps the proof of each such fact."""

    def __init__(self, statement: Binder) -> None:
        self.statement = statement
        self.proved: dict[Term, Step] = {}
        self.laws = Laws(self)

    def __call__(self, fact: Term) -> bool:
        if (question := under(self.statement, fact)).free:  # it is of a sum's index, and no step can say it
            return False
        if evident_failure(question):
            return False
        for related in (False, True)[: 1 + (1 < len(opaque_parts(fact)) <= _MOST_RELATED)]:
            with contextlib.suppress(Rejected):
                if fact not in self.proved and isinstance(
                    found := linear_attempt(question, _SIGN_CASES, related), Step
                ):
                    self.proved[fact] = found.as_routine()
        return fact in self.proved


class Search:
    """It may be run again with a larger budget, and then repeats no work."""

    def __init__(self, tactics: Sequence[Tactic]) -> None:
        self.tactics, self.budget = tactics, Budget()
        self.normal: set[Term] = set()  # statements that need no normal form
        self.root: Binder | None = None
        self.solver_failures = 0
        self._goals = 0
        self._settled: dict[Term, Step | Fails] = {}
        self._open: set[tuple[Term, int]] = set()
        self._under_way: set[object] = set()
        self._tried: set[tuple[Any, ...]] = set()

    def run(self, statement: Binder, budget: Budget) -> Step | None:
        """It raises `Fails` at a point where the statement is false or undefined."""
        self.root, self.budget, self._goals = statement, budget, budget.goals
        self._open.clear()
        self.solver_failures = 0
        with contextlib.suppress(Spent):
            return self.show(statement, budget.depth)
        return None

    def is_new(self, *attempt: Any) -> bool:
        """Whether an attempt that will always end the same way is now made for the first time."""
        known = attempt in self._tried
        self._tried.add(attempt)
        return not known

    @contextlib.contextmanager
    def once(self, move: object) -> Iterator[None]:
        """Refuse to make a move again in the course of the goal that it has set."""
        if move in self._under_way:
            raise Undecided("this move is already under way")
        self._under_way.add(move)
        try:
            yield
        finally:
            self._under_way.remove(move)

    def show(self, statement: Term, depth: int) -> Step | None:
        """A proof, or None. It raises `Fails` like `run`."""
        clock.check()
        if is_op(statement, "and"):
            facts = list(statement.children)
            return self.by("consequence", statement, depth, facts=facts)
        if not (isinstance(statement, Binder) and statement.kind == "forall"):
            require((step := evaluated(statement)).claim == statement, "the claim evaluates to false")
            return step
        if depth and (plain := self.show(statement, 0)):
            return plain
        if statement not in self._settled and (statement, depth) not in self._open:
            with self.once(statement):
                self._attack(statement, depth)
        if isinstance(found := self._settled.get(statement), Fails):
            raise found
        return found

    def _attack(self, statement: Binder, depth: int) -> None:
        for position, tactic in enumerate(self.tactics):
            # What the first two tactics settle costs next to nothing, and is not counted.
            if position == 2 and self.is_new(statement):
                self._goals -= 1
                if self._goals < 0:
                    self._tried.remove((statement,))
                    raise Spent
            try:
                if step := tactic(self, statement, depth):
                    self._settled[statement] = step
                    return
            except Fails as failure:
                values = {name: failure.values.get(name, ZERO) for name in statement.names}
                if breaks(statement, values):
                    self._settled[statement] = Fails(values)
                    return
            except Rejected:
                continue
        self._open.add((statement, depth))

    def need(self, statement: Term, depth: int) -> Step:
        if step := self.show(statement, depth):
            return step
        raise Undecided(f"no proof was found that {str(statement)[:200]}")

    def attempt(self, statement: Term, depth: int) -> Step | None:
        """A proof of a statement that may well be false."""
        with contextlib.suppress(Fails, Rejected):
            return self.show(statement, depth)
        return None

    def by(self, rule: str, claim: Term, depth: int, /, *premises: Step, **data: Any) -> Step:
        return checked(rule, claim, data, premises, lambda statement: self.need(statement, depth))

    def after_change(self, statement: Binder, name: str, formula: Term, depth: int) -> Step:
        """A proof with a formula in place of a variable. A failure is told in the old variables."""
        try:
            return self.need(changed(statement, name, formula), depth)
        except Fails as failure:
            old = literal(value(substitute(formula, failure.values)))
            raise Fails(failure.values | {name: old}) from None

    def from_lemmas(self, statement: Binder, lemmas: Sequence[Step]) -> Step:
        """The statement, by little more than algebra from others under the same conditions."""
        bodies = [lemma.claim.children[-1] for lemma in lemmas]
        rest = linear_attempt(under(statement, statement.body, *bodies))
        if not isinstance(rest, Step):
            raise Undecided("the lemmas do not suffice")
        return derive("cut", statement, *lemmas, rest.as_routine(), lemmas=bodies)


# A tactic returns None or raises `Rejected` if it does not help. It may raise `Fails` on a mere suspicion.
Tactic = Callable[[Search, Binder, int], Step | None]
