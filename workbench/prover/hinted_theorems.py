"""`using name(x = ...)`, where the name is that of a theorem or an assumption."""

import contextlib
from collections.abc import Generator, Mapping

from ..checker.equivalence import same
from ..checker.errors import Rejected
from ..checker.sequents import Sequent
from ..checker.sorts import has_query, is_query, require_well_formed
from ..checker.statements import negation, universal_parts
from ..checker.steps import Step
from ..checker.terms import Binder, Call, Term, Var, subterms
from ..checker.theory import theorem
from .citing import CLOSED, Citation, by_definition, concluded
from .goals import Goal


def is_about_numbers(name: str) -> bool:
    """Such a theorem serves as any lemma does."""
    statement = theorem(name).statement
    with contextlib.suppress(Rejected):
        require_well_formed(statement)
        return not has_query(statement)
    return False


def _cited(goal: Goal, name: str, values: Mapping[str, Term]) -> Generator[None, None, Step]:
    """A variable with no value keeps its name, if the claim has one of that name."""
    if same(theorem(name).statement, goal.term):
        return Citation(name).step(claim=goal.term)
    context = Sequent.of(goal.term) if isinstance(goal.term, Binder) else CLOSED
    kept = {
        each: Var(each) for each, _ in universal_parts(theorem(name).statement)[0] if each in context.names
    }
    citation = Citation(name, context, **kept | dict(values))
    is_the_claim = any(same(goal.term, part) for part in citation.instance.parts)
    shared = []
    for needed in citation.instance.hypotheses:
        if isinstance(needed, Call) and needed.name == "same_points":
            shared.append(by_definition(needed, needed.name).as_routine())
    return (yield from citation.pursued(goal, *shared, claim=goal.term if is_the_claim else None))


def by_theorems(goal: Goal) -> Generator[None, None, Step | str]:
    """The claim or its negation, by its connectives and by bounds on its queries; or else why not."""
    facts = []
    for name, values in goal.hints.citing:
        try:
            facts.append((yield from _cited(goal, name, values)))
        except Rejected as failure:
            return f"{name} does not apply: {failure}"
    if proof := next((fact for fact in facts if fact.claim == goal.term), None):
        return proof
    queries = [goal.about(node) for node in subterms(goal.term) if is_query(node) and not node.free]
    for query in (None, *queries):
        yield from query.pursue() if query else ()
        facts += query.facts if query else ()
        for claim in (goal.term, negation(goal.term)):
            with contextlib.suppress(Rejected):
                names = " and ".join(name for name, _ in goal.hints.citing)
                return concluded(claim, *facts).explained(f"it follows from {names}")
    return "the claim could not be deduced from the theorems that it uses"
