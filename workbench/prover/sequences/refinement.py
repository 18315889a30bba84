"""Prove a statement about sums or expectations from one about real numbers that stand for them.

Each counterexample to the real statement calls for one more fact that rules it out, until none is left.
"""

import contextlib
import functools
from collections.abc import Iterable, Iterator, Sequence

from workbench import clock
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.steps import Step
from workbench.checker.terms import Binder

from ..assembly import specialised
from ..explanations import counterexample_in
from ..reals.counterexamples import Values, breaks, evident_failure, suspects
from ..reals.effort import Effort
from ..reals.linear import linear_attempt
from .problems import Fact, Problem, Supply

_MOST_ROUNDS = 24
_MOST_SETBACKS = 2
_SECONDS_FOR_REALS = 10.0


def _connected(statement: Binder) -> Binder:
    """Without the conditions that share no variable with the body, directly or through others."""
    names = statement.body.free
    for _ in statement.conditions:
        names = names.union(*(c.free for c in statement.conditions if not names.isdisjoint(c.free)))
    variables = tuple(pair for pair in statement.variables if pair[0] in names)
    kept = tuple(c for c in statement.conditions if c.free <= names)
    return Binder("forall", variables, kept, statement.body) if variables else statement


@functools.lru_cache(maxsize=1 << 8)
def _suspect(statement: Binder) -> Values | None:
    """A point at which the statement is false or has no value, if samples show one."""
    suspected = (values for values in suspects(statement, 60) if breaks(statement, values))
    return evident_failure(statement) or next(suspected, None)


class _Remembered:
    """A generator that may be read from its start again and again."""

    def __init__(self, source: Iterable[Fact]) -> None:
        self._source, self._seen = iter(source), list[Fact]()

    def __iter__(self) -> Iterator[Fact]:
        yield from list(self._seen)
        for fact in self._source:
            self._seen.append(fact)
            yield fact


class Refinement:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.deduction, self._proved = problem, problem.deduction, set[Fact]()

    def at_once(self, effort: Effort) -> Step | None:
        """With no fact about a total."""
        problem = self.problem
        if isinstance(found := self._tried(_connected(problem.statement([])), Effort.QUICK), Step):
            return self._concluded([], found)
        facts = list(problem.instances((problem.sequent.body, *problem.conditions)))
        found = self._tried(problem.statement(facts), effort)
        return self._concluded(facts, found) if isinstance(found, Step) else None

    def by_facts(self, supply: Supply) -> Step:
        problem = self.problem
        seen = (problem.sequent.body, *problem.conditions, *(law.body for law in supply.laws))
        facts, pool = [*problem.instances(seen), *supply.laws], _Remembered(supply.candidates)
        used, dropped, setbacks = set(facts), list[Fact](), 0
        for _ in range(_MOST_ROUNDS):
            found = self._tried(problem.statement(facts), Effort.ROUTINE)
            if isinstance(found, Step):
                if not (failed := next((fact for fact in facts if not self._learnt(fact)), None)):
                    return self._concluded(facts, found)
                facts.remove(failed)
                continue
            if found is None:  # the last fact leaves too hard a statement, and another may not
                require(
                    facts and facts[-1].why and (setbacks := setbacks + 1) < _MOST_SETBACKS, "it stays open"
                )
                facts.pop()
                continue
            helpful = (f for f in pool if f not in used and problem.is_broken(f, found) and f.is_plausible())
            if not (fact := next(helpful, None)):
                break
            facts.append(fact)
            used.add(fact)
            if fact.why and not _suspect(problem.statement(facts)):
                for idle in [
                    each for each in facts[:-1] if each.why and each not in (*supply.laws, *dropped)
                ]:
                    if not _suspect(problem.statement(fewer := [each for each in facts if each is not idle])):
                        facts = fewer
                        used.remove(idle)
                        dropped.append(idle)
        raise Undecided("no further fact was found")

    def _learnt(self, fact: Fact) -> bool:
        with contextlib.suppress(Rejected):
            if fact not in self._proved:
                step = fact.proof()
                self.deduction.learn(step.explained(fact.why()) if fact.why else step.as_routine())
                self._proved.add(fact)
        return fact in self._proved

    def _tried(self, statement: Binder, effort: Effort) -> Step | Values | None:
        """A proof; or a point at which the statement is false or has no value."""
        with contextlib.suppress(Rejected):
            if isinstance(found := linear_attempt(statement, 40), Step):
                return found
            point = {name: found[name] for name in statement.names}
            if breaks(statement, point):
                return point
        if effort == Effort.QUICK:
            return None
        if failure := _suspect(statement):
            return failure
        with clock.attempt(_SECONDS_FOR_REALS):
            for each in dict.fromkeys((_connected(statement), defined(statement), statement)):
                step = self.deduction.decide(
                    each, effort if each == defined(statement) else self.deduction.effort
                )
                if step and step.claim == each and each != defined(statement):
                    return step
                if step and (values := counterexample_in(step)).keys() >= set(statement.names):
                    return values
        return None

    def _concluded(self, facts: Sequence[Fact], general: Step) -> Step:
        problem = self.problem
        require(all(map(self._learnt, facts)), "an assumption could not be used")
        step = specialised(general.as_routine(), problem.sequent, self.deduction.show, **problem.naming.terms)
        step = self.deduction.restated(problem.sequent.statement, step)
        reasons = [fact.why() for fact in facts if fact.why]
        return step.explained("; ".join(reasons)) if reasons else step
