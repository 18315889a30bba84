"""Methods for statements and numbers that are built from queries."""

import contextlib
from collections.abc import Iterator

from ..checker.errors import Rejected
from ..checker.evaluate import holds, literal, unrolled
from ..checker.kleene import interval, truth
from ..checker.operators import COMPARISONS, CONNECTIVES, QUANTIFIERS
from ..checker.rewriting import rewritten
from ..checker.rules.logic import instance_of
from ..checker.sorts import has_query, is_query, sort_of
from ..checker.statements import negation
from ..checker.steps import Step, derive
from ..checker.terms import FALSE, TRUE, Binder, Term, app, is_op, subterms
from .goals import Findings, Goal
from .proving import prove
from .reals.counterexamples import small_points
from .reals.witnesses import listed, succeeds

_MOST_INSTANCES = 12


def _outermost_queries(term: Term) -> Iterator[Term]:
    for child in term.children:
        yield from [child] if is_query(child) else _outermost_queries(child)


def _parts(goal: Goal, term: Term) -> Iterator[Goal]:
    """The goals whose bounds and truth values bear on a statement."""
    if is_op(term, *CONNECTIVES, "if"):
        for child in term.children:
            yield from _parts(goal, child)
    elif is_op(term, *COMPARISONS) and has_query(term):
        for side, other in (term.children, term.children[::-1]):
            if is_query(side) and not has_query(other):
                goal.about(side).wanted.append(other)
        yield from (goal.about(query) for query in _outermost_queries(term) if not query.free)
        if term != goal.term:
            yield goal.about(term)
    elif term != goal.term:
        yield goal.about(term)


def _facts(parts: list[Goal]) -> dict[Term, Step]:
    return {step.claim: step for part in parts for step in part.facts}


def _in_turns(parts: list[Goal]) -> Iterator[None]:
    turns = [part.pursue() for part in parts]
    yield None
    while turns:
        for turn in list(turns):
            if next(turn, True):
                turns.remove(turn)
            yield None


def by_bounds(goal: Goal) -> Findings:
    """Work on a statement's queries only until their bounds settle it."""
    if not has_query(goal.term) or isinstance(goal.term, Binder):
        return
    parts, seen = list(dict.fromkeys(_parts(goal, goal.term))), None
    for _ in _in_turns(parts):
        if (known := _facts(parts)).keys() != seen and (outcome := truth(goal.term, known)) is not None:
            claim = goal.equals(TRUE if outcome else FALSE)
            yield derive("consequence", claim, *known.values(), facts=list(known))
        seen = known.keys()
        yield None


def _replaced(term: Term, values: dict[Term, Term]) -> Term:
    return values.get(term) or term.map(lambda child: _replaced(child, values))


def by_substitution(goal: Goal) -> Findings:
    """Put the value of each inner query in its place."""
    bound = {
        name
        for node in subterms(goal.term)
        if isinstance(node, Binder)
        for name, over in node.variables
        if is_op(over, "classes")
    }
    parts = [
        goal.about(query)
        for query in dict.fromkeys(_outermost_queries(goal.term))
        if query.free.isdisjoint(bound)
    ]
    yield from _in_turns(parts)
    settled = [part for part in parts if part.value is not None]
    if not settled:
        return
    facts = _facts(settled)
    if sort_of(goal.term) == "truth" and not goal.term.free:
        step = yield from goal.decide(simpler := rewritten(goal.term, facts))
        claim = goal.equals(TRUE if step and step.claim == simpler else FALSE)
    else:
        inner = goal.about(_replaced(goal.term, {part.term: part.value or part.term for part in settled}))
        yield from inner.pursue()
        if inner.value is None:
            return
        step = yield from goal.decide(rewritten(claim := goal.equals(inner.value), facts))
    if step:
        yield derive("substitution", claim, *facts.values(), step, facts=list(facts))


def by_intervals(goal: Goal) -> Findings:
    """Bounds on a closed number from bounds on its queries."""
    if goal.term.free or is_query(goal.term) or not has_query(goal.term) or sort_of(goal.term) != "number":
        return
    parts, seen = [goal.about(query) for query in _outermost_queries(goal.term)], None
    for _ in _in_turns(parts):
        if (known := _facts(parts)).keys() != seen and any(part.value is None for part in parts):
            with contextlib.suppress(Rejected):
                low, high = interval(goal.term, known)
                for op, end in [("==", low)] if low == high else [(">=", low), ("<=", high)]:
                    yield derive(
                        "consequence", app(op, goal.term, literal(end)), *known.values(), facts=list(known)
                    )
        seen = known.keys()
        yield None


def by_cases(goal: Goal) -> Findings:
    """A quantifier over a finite range, case by case."""
    statement = goal.term
    if not (isinstance(statement, Binder) and statement.kind in QUANTIFIERS and has_query(statement)):
        return
    if step := (yield from goal.decide(cases := unrolled(statement))):
        yield derive("finite_cases", goal.equals(TRUE if step.claim == cases else FALSE), step)


def by_instances(goal: Goal) -> Findings:
    """Try a quantified statement at small values."""
    statement = goal.term
    if not (isinstance(statement, Binder) and statement.kind in QUANTIFIERS and has_query(statement)):
        return
    cases = ((values, *instance_of(statement, list(values.values()))) for values in small_points(statement))
    admitted = [case for case in cases if succeeds(holds, case[1])]
    universal = statement.kind == "forall"
    for values, allowed, body in admitted[:_MOST_INSTANCES]:
        yield None
        step = yield from goal.decide(body)
        if step and step.claim == (negation(body) if universal else body):
            claim = goal.equals(FALSE if universal else TRUE)
            found = derive("example", claim, prove(allowed).as_routine(), step, values=list(values.values()))
            shows = {"counterexample" if universal else "example": values}
            yield found.explained(f"it {'fails' if universal else 'holds'} at {listed(values)}", **shows)
