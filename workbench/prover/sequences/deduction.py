"""Take a statement about sums or expectations apart, until no quantifier stands in its body."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from workbench import clock
from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.definedness import defined
from workbench.checker.equivalence import normal_key, same
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import unrolled
from workbench.checker.operators import QUANTIFIERS
from workbench.checker.rules.logic import replaced_in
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
    App,
    Binder,
    Num,
    Term,
    Var,
    app,
    fresh,
    is_op,
    substitute,
    subterms,
)

from ..assembly import body_of, specialised
from ..instances import Instantiation, by_definedness
from ..reals.counterexample_search import proved_by
from ..reals.effort import Effort
from ..reals.witnesses import succeeds
from .loops import KINDS, in_sight, is_aggregate, loop_of
from .problems import Problem, Supply, is_plain
from .refinement import Refinement

Decide = Callable[[Term, Effort], Step | None]
_DEEPEST = 4  # of searches for facts within each other


_MOST_INSTANCES = 16
_LONGEST_WRITTEN = 64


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
        return self.restated(statement, step)

    def restated(self, statement: Term, step: Step) -> Step:
        return step if step.claim == statement else self.by("cut", statement, step, lemmas=[])

    def _proved(self, statement: Term) -> Step:
        return proved_by(lambda need: self.decide(need, Effort.ROUTINE), statement)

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
            return self.restated(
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
                return specialised(self.show(before.statement), sequent, self.show)
        for narrower in self._narrower(sequent):
            with contextlib.suppress(Rejected):
                return specialised(self.show(narrower.statement), sequent, self.show)
        of_ranges = (self._by_nesting, self._by_open_length, self._by_writing_out)
        for way in (*of_ranges, self._by_zero_product, self._by_product_of_bits):
            if step := way(sequent):
                return step
        if step := by_definedness(statement, self.show):
            return step
        match sequent.body:
            case Binder("exists"):
                return self._by_example(sequent)
            case App("iff" | "not" | "or") if has_quantifier(sequent.body):
                return self._by_quantifier(sequent)
            case _ if has_quantifier(sequent.body):
                return self.by("parts", statement)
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

    def _by_quantifier(self, sequent: Sequent) -> Step:
        """The first quantified part of the body holds or fails, and either is then an assumption."""
        test = next(t for t in subterms(sequent.body) if isinstance(t, Binder) and t.kind in QUANTIFIERS)
        cases, halves = ((test, TRUE), (denied(test), FALSE)), []
        for case, truth in [pair for pair in cases if pair[0] in sequent.conditions][:1] or cases:
            half = sequent.assuming(case)
            known = self.by("consequence", half.under(app("iff", test, truth)), facts=[])
            halves.append(self._rewritten(half, test, known))
        return self.by("dichotomy", sequent.statement, *halves, test=test) if halves[1:] else halves[0]

    def _by_nesting(self, sequent: Sequent) -> Step | None:
        """A sum over several indices is a sum of sums."""
        for total in in_sight([sequent.body]):
            match total:
                case Binder("sum", (outer, *inner), (), body) if inner:
                    nested = Binder("sum", (outer,), (), Binder("sum", tuple(inner), (), body))
                    plain = Sequent(sequent.variables, tuple(filter(is_plain, sequent.conditions)))
                    with contextlib.suppress(Rejected):
                        law = self.by("from_instances", plain.under(app("==", total, nested)), instances=[])
                        return self._rewritten(sequent, total, specialised(law, sequent, self.show))
        return None

    def _by_open_length(self, sequent: Sequent) -> Step | None:
        """A theorem would write a long range out, unless its end is a variable."""
        for loop in filter(None, map(loop_of, subterms(sequent.statement))):
            if (whole(loop.length) or 0) > _LONGEST_WRITTEN and not loop.last.free:
                n = Var(
                    fresh("n", (node.name for node in subterms(sequent.statement) if isinstance(node, Var)))
                )
                given, opened = (app("range", loop.first, end) for end in (loop.last, n))
                *stated, body = (
                    replaced_in(part, given, opened) for part in (*sequent.conditions, sequent.body)
                )
                general = Sequent(
                    (*sequent.variables, (n.name, INTEGERS)), (app("==", n, loop.last), *stated), body
                )
                with contextlib.suppress(Rejected):
                    require(loop.kind in KINDS and body != sequent.body, "no total has this range")
                    return specialised(
                        self.show(general.statement), sequent, self.show, **{n.name: loop.last}
                    )
        return None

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
            law = self.by("finite_cases", sequent.under(app("iff", loop, unrolled(loop))))
            return self._rewritten(sequent, loop, law)
        with contextlib.suppress(Rejected):
            if loops:
                plain = Sequent(sequent.variables, tuple(filter(is_plain, sequent.conditions)), sequent.body)
                step = checked("from_instances", plain.statement, {"instances": []}, (), self._proved)
                return specialised(step, sequent, self.show)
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
        refinement, has_totals = Refinement(problem), self._has_totals(problem)
        if step := refinement.at_once(Effort.QUICK if has_totals else Effort.ROUTINE):
            return step
        with contextlib.suppress(Undecided):
            return self._by_some_index(problem.sequent, self._existential(problem.sequent))
        if step := self._by_attained_extreme(problem):
            return step
        require(has_totals and self._depth < _DEEPEST, "the real statement is not proved")
        self._depth += 1
        try:
            return refinement.by_facts(self.supply(problem))
        finally:
            self._depth -= 1

    def _has_totals(self, problem: Problem) -> bool:
        terms = (problem.sequent.body, *problem.conditions)
        return any(map(self.is_total, subterms(app("list", *terms)))) or any(
            not self.means.isdisjoint(t.free) for t in terms
        )

    def _rewritten(self, sequent: Sequent, term: Term, law: Step) -> Step:
        return self.by("rewriting", sequent.statement, law, equations=[(term, body_of(law).children[1])])

    def _by_zero_product(self, sequent: Sequent) -> Step | None:
        """A product that is compared with 0 beside a quantifier."""
        for side in sequent.body.children if is_op(sequent.body, "iff") else ():
            match side:
                case App("==" | "!=" as op, (Binder("prod") as product, Num(0))) if has_quantifier(
                    sequent.body
                ):
                    if loop := loop_of(product):
                        theorem = Instantiation("zero_product", sequent, **loop.values)
                        law = theorem.shown_by(self.show, claim=theorem.instance.parts[op == "!="])
                        return self._rewritten(sequent, side, law)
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
                return self._rewritten(sequent, loop.term, law)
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


def _has_witness(sequent: Sequent, predicate: Term) -> bool:
    assert isinstance(predicate, Binder)
    stated = set(map(normal_key, sequent.conditions))
    indices = (name for name, over in sequent.variables if over == INTEGERS)
    cases = (conjuncts(substitute(predicate.body, {predicate.names[0]: Var(name)})) for name in indices)
    return any(stated.issuperset(map(normal_key, parts)) for parts in cases)
