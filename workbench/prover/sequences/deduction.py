"""Prove a statement about sums or expectations from one about real numbers that stand for them.

Each counterexample to the real statement calls for one more fact that rules it out, until none is left.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any

from workbench import clock
from workbench.checker.definedness import defined
from workbench.checker.equivalence import normal_key, same
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import unrolled
from workbench.checker.operators import QUANTIFIERS
from workbench.checker.rules.logic import instance_of
from workbench.checker.rules.restatements import read_off
from workbench.checker.sequents import Sequent, sequent_of, whole_names
from workbench.checker.sorts import has_quantifier
from workbench.checker.statements import conjuncts, denied, memberships
from workbench.checker.steps import Step, checked
from workbench.checker.terms import (
    FALSE,
    INTEGERS,
    REALS,
    TRUE,
    ZERO,
    App,
    Binder,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
)

from ..instances import Instantiation
from ..reals.counterexamples import Values, breaks, evident_failure, suspects
from ..reals.effort import Effort
from ..reals.linear import linear_attempt
from ..reals.witnesses import succeeds
from .loops import in_sight, is_aggregate, loop_of
from .problems import Fact, Problem, Supply, is_plain

Decide = Callable[[Term, Effort], Step | None]
_DEEPEST = 4  # of searches for facts within each other
_MOST_ROUNDS = 24
_MOST_SETBACKS = 2
_MOST_INSTANCES = 16
_SECONDS_FOR_REALS = 10.0


def _connected(statement: Binder) -> Binder:
    """Without the conditions that share no variable with the body, directly or through others."""
    names = statement.body.free
    for _ in statement.conditions:
        names = names.union(*(c.free for c in statement.conditions if not names.isdisjoint(c.free)))
    variables = tuple(pair for pair in statement.variables if pair[0] in names)
    kept = tuple(c for c in statement.conditions if c.free <= names)
    return Binder("forall", variables, kept, statement.body) if variables else statement


class Deduction:
    """`supply` gives the facts of a subject. `means` are variables about which it may know something."""

    def __init__(
        self,
        decide: Decide,
        supply: Callable[[Problem], Supply],
        means: frozenset[str] = frozenset(),
        is_total: Callable[[Term], bool] = is_aggregate,
        effort: Effort = Effort.ROUTINE,
    ) -> None:
        self.effort = max(effort, Effort.ROUTINE)
        self.decide, self.supply, self.means, self.is_total = decide, supply, means, is_total
        self._known: dict[Hashable, Step | None] = {}
        self._depth = 0

    def by(self, rule: str, claim: Term, /, *premises: Step, **data: Any) -> Step:
        return checked(rule, claim, data, premises, self.show)

    def learn(self, step: Step) -> Step:
        """A conjunction is known by its parts."""
        self._known[normal_key(step.claim)] = step
        sequent = Sequent.of(step.claim)
        for part in sequent.body.children if is_op(sequent.body, "and") else ():
            assumed = self.by("consequence", sequent.assuming(sequent.body).under(part), facts=[])
            self.learn(self.by("cut", sequent.under(part), step, assumed, lemmas=[sequent.body]))
        return step

    def can_show(self, statement: Term) -> bool:
        return succeeds(self.show, statement)

    def show(self, statement: Term) -> Step:
        """A step for the statement as it is spelled. One that is under way counts as not shown."""
        clock.check()
        if (key := normal_key(statement)) not in self._known:
            self._known[key] = None
            try:
                self._known[key] = self._attack(statement)
            except clock.OutOfTime:
                del self._known[key]
                raise
        if (step := self._known[key]) is None:
            raise Undecided(f"no proof was found that {str(statement)[:300]}")
        return self._restated(statement, step)

    def _restated(self, statement: Term, step: Step) -> Step:
        return step if step.claim == statement else self.by("cut", statement, step, lemmas=[])

    def specialised(self, step: Step, context: Sequent, **values: Term) -> Step:
        general = step.claim
        assert isinstance(general, Binder)
        listed = [values.get(name, Var(name)) for name in general.names]
        if same(claim := context.under(instance_of(general, listed)[1]), general):
            return step
        return self.by("instance", claim, step, general=general, values=listed)

    def _proved(self, statement: Term, effort: Effort = Effort.ROUTINE) -> Step:
        if (step := self.decide(statement, effort)) is None or step.claim != statement:
            raise Undecided(f"no proof was found that {str(statement)[:300]}")
        return step

    def _attack(self, statement: Term) -> Step:
        if is_op(statement, "and"):
            return self.by("consequence", statement, facts=list(statement.children))
        if not (isinstance(statement, Binder) and statement.kind == "forall"):
            return self._proved(statement)
        if read_off(statement) != statement:
            return self.by("entries", statement)
        stated = conjuncts(*memberships(statement.variables), *statement.conditions)
        parts = conjuncts(statement.body)
        if parts[1:] or parts[0] in stated:
            return self.by("consequence", statement, facts=[part for part in parts if part not in stated])
        if twin := next((part for part in stated if same(part, statement.body)), None):
            return self._restated(
                statement, self.by("consequence", Sequent.of(statement).under(twin), facts=[])
            )
        if (sequent := sequent_of(statement)).statement != statement:
            flat = self._attack if same(sequent.statement, statement) else self.show
            return self.by("assumed_instances", statement, flat(sequent.statement), instances=[])
        for position, condition in enumerate(sequent.conditions):
            if is_plain(condition) and sequent.body in conjuncts(
                defined(condition, whole_names(sequent.variables))
            ):
                before = Sequent(sequent.variables, sequent.conditions[:position], sequent.body)
                return self.specialised(self.show(before.statement), sequent)
        for narrower in self._narrower(sequent):
            with contextlib.suppress(Rejected):
                return self.specialised(self.show(narrower.statement), sequent)
        if (
            step := self._by_writing_out(sequent)
            or self._by_zero_product(sequent)
            or self._by_product_of_bits(sequent)
        ):
            return step
        match sequent.body:
            case App("in", (element, App("R"))) if element.free and not isinstance(element, Var):
                return Instantiation("finite_terms_are_real", sequent, x=element).shown_by(self.show)
            case Binder("exists"):
                return self._by_example(sequent)
            case App("iff" | "not" | "or") if has_quantifier(sequent.body):
                return self._by_quantifier(sequent)
            case _ if has_quantifier(sequent.body):
                return self._by_parts(statement)
        return self._by_reals(Problem(self, sequent))

    def _narrower(self, sequent: Sequent) -> Iterator[Sequent]:
        """Without idle variables; and a side condition without what is assumed of other totals."""
        own = set(map(normal_key, in_sight([sequent.body])))
        totals = ({normal_key(t) for t in in_sight([c]) if is_aggregate(t)} for c in sequent.conditions)
        kept = [
            c for c, some in zip(sequent.conditions, totals, strict=True) if some <= own or not self._depth
        ]
        free = sequent.body.free.union(*(condition.free for condition in kept))
        variables = tuple(pair for pair in sequent.variables if pair[0] in free)
        if variables and (narrower := Sequent(variables, tuple(kept), sequent.body)) != sequent:
            yield narrower

    def _by_parts(self, statement: Binder) -> Step:
        return checked("parts", statement, {}, (), self.show)

    def _by_quantifier(self, sequent: Sequent) -> Step:
        """The first quantified part of the body holds or fails, and either is then an assumption."""
        test, halves = (
            next(
                node
                for node in subterms(sequent.body)
                if isinstance(node, Binder) and node.kind in QUANTIFIERS
            ),
            [],
        )
        cases = ((test, TRUE), (denied(test), FALSE))
        for case, truth in [pair for pair in cases if pair[0] in sequent.conditions][:1] or cases:
            half = sequent.assuming(case)
            known = self.by("consequence", half.under(app("iff", test, truth)), facts=[])
            halves.append(self.by("rewriting", half.statement, known, equations=[(test, truth)]))
        return self.by("dichotomy", sequent.statement, *halves, test=test) if halves[1:] else halves[0]

    def _by_writing_out(self, sequent: Sequent) -> Step | None:
        """A quantifier of a given length gives way to its cases, and the checker unrolls other loops."""
        loops = [
            node
            for node in subterms(app("list", sequent.body, *filter(is_plain, sequent.conditions)))
            if (over := loop_of(node)) and not over.length.free
        ]
        for loop in (
            each
            for each in loops
            if isinstance(each, Binder) and each.kind in QUANTIFIERS and each.free <= {*sequent.names}
        ):
            same = self.by("finite_cases", sequent.under(app("iff", loop, cases := unrolled(loop))))
            return self.by("rewriting", sequent.statement, same, equations=[(loop, cases)])
        with contextlib.suppress(Rejected):
            if loops:
                plain = Sequent(sequent.variables, tuple(filter(is_plain, sequent.conditions)), sequent.body)
                return self.specialised(
                    checked("from_instances", plain.statement, {"instances": []}, (), self._proved), sequent
                )
        return None

    def _by_example(self, sequent: Sequent) -> Step:
        inner = sequent.body
        assert isinstance(inner, Binder)
        ends = [end for _, over in inner.variables for end in over.children]
        wholes = [Var(name) for name in reversed(sequent.names) if name in whole_names(sequent.variables)]
        guesses = dict.fromkeys((*ends[:1], *wholes, *ends))
        for values in itertools.islice(itertools.product(guesses, repeat=len(inner.names)), _MOST_INSTANCES):
            with contextlib.suppress(Rejected):
                return self.by("example", sequent.statement, values=list(values))
        return self._by_some_index(sequent, self._existential(sequent))

    def _existential(self, sequent: Sequent) -> Term:
        """An assumption that some index has a property, where none is yet known to have it."""
        for condition in sequent.conditions:
            if (
                (loop := loop_of(condition))
                and loop.kind == "exists"
                and not _has_witness(sequent, loop.function)
            ):
                return condition
        raise Undecided(f"no proof was found that {str(sequent.statement)[:300]}")

    def _by_some_index(self, sequent: Sequent, existential: Term, *premises: Step) -> Step:
        loop = loop_of(existential)
        assert loop
        theorem = Instantiation(
            "some_index", sequent, a=loop.first, b=loop.last, P=loop.function, goal=sequent.body
        )
        steps = [*premises, *map(self.show, (need for need in theorem.instance.hypotheses[-1:]))]
        return theorem.shown_by(self.show, *steps, claim=sequent.statement)

    def _by_reals(self, problem: Problem) -> Step:
        sequent = problem.sequent
        if isinstance(found := self._tried(_connected(problem.statement([])), Effort.QUICK), Step):
            return self._concluded(problem, [], found)
        facts = list(problem.instances((sequent.body, *problem.conditions)))
        found = self._tried(
            problem.statement(facts), Effort.QUICK if self._has_totals(problem) else Effort.ROUTINE
        )
        if isinstance(found, Step):
            return self._concluded(problem, facts, found)
        with contextlib.suppress(Undecided):
            existential = self._existential(sequent)
            return self._by_some_index(sequent, existential)
        if step := self._by_attained_extreme(problem):
            return step
        require(self._has_totals(problem) and self._depth < _DEEPEST, "the real statement is not proved")
        self._depth += 1
        try:
            return self._by_facts(problem)
        finally:
            self._depth -= 1

    def _has_totals(self, problem: Problem) -> bool:
        terms = (problem.sequent.body, *problem.conditions)
        return any(map(self.is_total, subterms(app("list", *terms)))) or any(
            not self.means.isdisjoint(t.free) for t in terms
        )

    def _by_zero_product(self, sequent: Sequent) -> Step | None:
        """A product that is compared with 0 beside a quantifier."""
        for side in (
            sequent.body.children if is_op(sequent.body, "iff") and has_quantifier(sequent.body) else ()
        ):
            if (
                is_op(side, "==", "!=")
                and side.children[1] == ZERO
                and (loop := loop_of(side.children[0]))
                and loop.kind == "prod"
            ):
                theorem = Instantiation("zero_product", sequent, **loop.values)
                law = theorem.shown_by(self.show, claim=theorem.instance.parts[is_op(side, "!=")])
                return self.by(
                    "rewriting",
                    sequent.statement,
                    law,
                    equations=[(side, Sequent.of(law.claim).body.children[1])],
                )
        return None

    def _by_product_of_bits(self, sequent: Sequent) -> Step | None:
        """It is the least of its factors."""
        bases = (
            loop.body.children[1]
            for loop in map(loop_of, sequent.conditions)
            if loop and is_op(loop.body, "in")
        )
        for loop in filter(None, map(loop_of, in_sight([sequent.body]))) if set(bases) - {REALS} else ():
            with contextlib.suppress(Rejected):
                require(loop.kind == "prod", "it is no product")
                law = Instantiation("product_of_bits", sequent, **loop.values).shown_by(self.show)
                return self.by(
                    "rewriting",
                    sequent.statement,
                    law,
                    equations=[(loop.term, Sequent.of(law.claim).body.children[1])],
                )
        return None

    def _by_attained_extreme(self, problem: Problem) -> Step | None:
        sequent = problem.sequent
        for term in in_sight((sequent.body, *problem.conditions)):
            if (loop := loop_of(term)) and loop.kind in ("max", "min"):
                attained = problem.cite("extreme_is_attained", kind=2 + (loop.kind == "min"), **loop.values)
                if (inner := loop_of(attained.body)) and not _has_witness(sequent, inner.function):
                    with contextlib.suppress(Rejected):
                        step = self._by_some_index(sequent, attained.body, attained.proof())
                        return step.explained(f"let j be an index at which {term} is attained")
        return None

    def _by_facts(self, problem: Problem) -> Step:
        supply = self.supply(problem)
        seen = (problem.sequent.body, *problem.conditions, *(law.body for law in supply.laws))
        facts, pool = [*problem.instances(seen), *supply.laws], _Remembered(supply.candidates)
        used, dropped, setbacks = set(facts), list[Fact](), 0
        for _ in range(_MOST_ROUNDS):
            found = self._tried(problem.statement(facts), Effort.ROUTINE)
            if isinstance(found, Step):
                if not (failed := next((fact for fact in facts if not self._learnt(fact)), None)):
                    return self._concluded(problem, facts, found)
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
            if fact not in self._known:
                step = fact.proof()
                self._known[fact] = self.learn(step.explained(fact.why()) if fact.why else step.as_routine())
        return self._known.get(fact) is not None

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
                step = self.decide(each, effort if each == defined(statement) else self.effort)
                if step and step.claim == each and each != defined(statement):
                    return step
                if step and (values := _counterexample(step)).keys() >= set(statement.names):
                    return values
        return None

    def _concluded(self, problem: Problem, facts: Sequence[Fact], general: Step) -> Step:
        require(all(map(self._learnt, facts)), "an assumption could not be used")
        step = self.specialised(general.as_routine(), problem.sequent, **problem.naming.terms)
        step = self._restated(problem.sequent.statement, step)
        reasons = [fact.why() for fact in facts if fact.why]
        return step.explained("; ".join(reasons)) if reasons else step


@functools.lru_cache(maxsize=1 << 8)
def _suspect(statement: Binder) -> Values | None:
    """A point at which the statement is false or has no value, if samples show one."""
    suspected = (values for values in suspects(statement, 60) if breaks(statement, values))
    return evident_failure(statement) or next(suspected, None)


def _counterexample(step: Step) -> Values:
    found = step.shows.get("counterexample")
    return found or next(filter(None, map(_counterexample, step.premises)), {})


def _has_witness(sequent: Sequent, predicate: Term) -> bool:
    assert isinstance(predicate, Binder)
    stated = set(map(normal_key, sequent.conditions))
    indices = (name for name, over in sequent.variables if over == INTEGERS)
    cases = (conjuncts(substitute(predicate.body, {predicate.names[0]: Var(name)})) for name in indices)
    return any(stated.issuperset(map(normal_key, parts)) for parts in cases)


class _Remembered:
    """A generator that may be read from its start again and again."""

    def __init__(self, source: Iterable[Fact]) -> None:
        self._source, self._seen = iter(source), list[Fact]()

    def __iter__(self) -> Iterator[Fact]:
        yield from list(self._seen)
        for fact in self._source:
            self._seen.append(fact)
            yield fact
