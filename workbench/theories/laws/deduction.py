"""Prove a statement about all classes from cases of the theorems, with its queries as unknowns."""

import contextlib
from collections.abc import Generator, Iterable
from itertools import islice, product

from workbench.checker.definedness import defined
from workbench.checker.equivalence import same
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.rules.logic import instance_of
from workbench.checker.rules.restatements import parts_of
from workbench.checker.rules.theories import unfolded
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_quantifier, has_query, sort_of
from workbench.checker.statements import all_of, conjuncts, forall, negation
from workbench.checker.steps import Step, checked, derive
from workbench.checker.terms import ONE, TRUE, ZERO, Binder, Scope, Term, is_op, subterms
from workbench.checker.theory import library
from workbench.prover.citing import Citation
from workbench.prover.goals import Findings, Goal, pause
from workbench.prover.integers.deduction import linearly
from workbench.prover.integers.lemmas import library as lemmas
from workbench.prover.integers.proofs import attempts
from workbench.prover.proving import prove
from workbench.prover.reals.witnesses import listed

from .instances import Case, Cases, laws_of, queries_in, shipped_laws, useful
from .procedures.unknowns import CLASSES, about_numbers, prenex
from .selection import Selection
from .turns import in_stretches

_REACHES = range(3)
_MOST_ATTEMPTS = 8
_MOST_CHOICES = 3
_SECONDS_FOR_A_SEARCH, _MOST_TURNS_GIVEN = 1.5, 400
_MOST_WITNESSES = 12
Proving = Generator[None, None, Step | None]


def _plainly(need: Term) -> Step:
    """A hypothesis that the context itself assumes, or that is about numbers alone."""
    if any(is_op(node, "classes") for node in subterms(need)):
        return checked("queries_as_unknowns", need, {"facts": []}, (), _plainly)
    return linearly(need) or prove(need)


def _cited(case: Case, claim: Sequent) -> Step:
    context, cited = Sequent(claim.variables).assuming(*case.hypotheses), case.law.theorem
    citation, wanted = Citation(cited.name, context, **case.values), context.under(case.conclusion)
    part = next((part for part in citation.instance.parts if same(part, wanted)), None)
    step = citation.step(claim=part, prover=_plainly)
    given = [str(each) for each in case.hypotheses if has_query(each) and "same_points" not in str(each)]
    why = f"{case.conclusion}{' if ' * bool(given)}{' and '.join(given)}, by {cited.name}"
    return (
        step.as_routine()
        if case.law.is_routine
        else step.explained(why + f" ({cited.source.replace(' (recalled)', '')})" * bool(cited.source))
    )


def _from_cases(statement: Term, cases: Iterable[Case], *premises: Step) -> Proving:
    steps = [_cited(case, prenex(statement)) for case in cases]
    valued = (step.claim for step in premises if not has_quantifier(prenex(step.claim).body))
    facts = [*valued, *(step.claim for step in steps)]
    numbers = about_numbers(statement, facts)
    found = linearly(numbers)
    for step in islice(attempts(numbers, lemmas(), inductive=False), 0 if found else _MOST_ATTEMPTS):
        if found := step:
            break
        yield None
    if found is None:
        return None
    step = derive("queries_as_unknowns", statement, *steps, *premises, found.as_routine(), facts=facts)
    lemma = f"; {found.why}" if "lemma" in found.why else ""
    reason = (
        "it follows from these facts"
        if any(step.why for step in steps)
        else "it follows from the definitions"
    )
    return step.explained(f"{reason}, whether the dimensions are finite or not{lemma}")


def _abbreviated(statement: Term) -> str | None:
    """A query such as `stable`, whose definition is a plain statement about other queries."""
    for query in queries_in(statement):
        bodies = [definition.body for definition in library().definitions(query.name)]
        if (
            len(bodies) == 1
            and has_query(bodies[0])
            and not any(isinstance(n, Scope) for n in subterms(bodies[0]))
        ):
            return query.name
    return None


def _by_witness(goal: Goal, statement: Term, wanted: Binder) -> Proving:
    """A number that is to exist is tried at each of the statement's own, and next to it."""
    outer = Sequent.of(statement)
    own = [q for q in queries_in(statement) if sort_of(q) == "number" and q.free <= set(outer.names)]
    candidates = [*(near for query in own for near in (query + 1, query)), ZERO, ONE]
    for values in islice(product(candidates, repeat=len(wanted.names)), _MOST_WITNESSES):
        case = outer.under(all_of(instance_of(wanted, list(values))))
        if step := (yield from _proof(goal, case)):
            found = derive("example", statement, step, values=list(values))
            return found.explained(f"take {listed(dict(zip(wanted.names, values, strict=True)))}")
    return None


def _by_parts(goal: Goal, statement: Term) -> Proving:
    """For a statement with a quantifier inside."""
    if isinstance(body := Sequent.of(statement).body, Binder) and body.kind == "exists":
        return (yield from _by_witness(goal, statement, body))
    steps = []
    for part in parts_of(statement) if isinstance(statement, Binder) else ():
        if (step := (yield from _proof(goal, part))) is None:
            return None
        steps.append(step)
    return derive("parts", statement, *steps) if steps else None


def _proof(goal: Goal, statement: Term) -> Proving:
    if name := _abbreviated(statement):
        step = yield from _proof(goal, other := unfolded(statement, name))
        return step and derive("definition", statement, step, name=name, other=other)
    claim, premises = prenex(statement), []
    if has_quantifier(claim.body):
        return (yield from _by_parts(goal, statement))
    for needed in dict.fromkeys((defined(statement), *conjuncts(defined(statement)))):
        if needed == TRUE:
            break
        valued = yield from goal.decide(needed)
        if valued is None or valued.claim != needed:
            raise Undecided("it may have no value")
        premises.append(valued.as_routine())
    laws = [*(law for own in goal.hints.assumed for law in laws_of(own)), *shipped_laws()]
    selection, cases = Selection(claim), list[Case]()
    for reach in _REACHES:
        more = [case for case in useful((*cases, *Cases(claim, laws, reach)), claim) if case not in cases]
        selection.offer(more)
        cases += more
        for _ in range(_MOST_CHOICES):
            if (chosen := (yield from selection.needed())) is None:
                break
            with contextlib.suppress(Rejected):
                if step := (yield from _from_cases(statement, chosen, *premises)):
                    return step
            if not chosen:
                return None
            selection.withdraw(chosen[-1])  # it may have been enough only on the tables
    return None


@in_stretches
def _deduced(goal: Goal) -> Findings:
    statement = goal.term
    if isinstance(statement, Binder) and statement.kind == "exists":
        step = yield from _proof(
            goal, forall(statement.variables, statement.conditions, negation(statement.body))
        )
        yield step and derive("duality", negation(statement), step)
    else:
        step = yield from _proof(goal, statement)
        yield step or "it does not follow from the theorems about all classes, as far as they were tried"


def by_theorems(goal: Goal) -> Findings:
    """On k points a search comes first, since it needs no theorem."""
    yield from pause(_SECONDS_FOR_A_SEARCH, _MOST_TURNS_GIVEN) if CLASSES not in subterms(goal.term) else ()
    yield from _deduced(goal)
