"""Statements about growth functions."""

import itertools

from workbench.checker.errors import require
from workbench.checker.evaluate import literal
from workbench.checker.rewriting import rewritten
from workbench.checker.statements import forall, universal_parts
from workbench.checker.steps import derive
from workbench.checker.terms import FALSE, NATURALS, OO, TRUE, Call, Term, Var, app, subterms
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by

from ..growth.procedures.growth import from_zero, sauer_in_place

_TURNS_FOR_A_NUMBER = 8


def by_sauer_shelah(goal: Goal) -> Findings:
    """An upper bound on a growth function, whose own value need not be known."""
    dimension, weaker = sauer_in_place(goal.term, None)
    if dimension not in subterms(weaker):
        yield by("sauer_shelah", goal.term).explained("by the Sauer-Shelah lemma")
    require(not dimension.free, "the class depends on a variable")
    part = goal.about(dimension)
    tried: Term = OO
    for _ in itertools.chain(part.pursue(), [None]):
        if (most := literal(part.upper)) != tried:
            tried, bounded = most, (yield from goal.decide(app("<=", dimension, most)))
            step = yield from goal.decide(weaker := sauer_in_place(goal.term, most)[1])
            if bounded and step and step.claim == weaker:
                why = f"by the Sauer-Shelah lemma, since the dimension is at most {most}"
                yield derive("sauer_shelah", goal.term, bounded, step, dimension=most).explained(why)
        yield None


def by_growth_from_zero(goal: Goal) -> Findings:
    """A closed form is for n >= 1, but a statement may also be about n = 0."""
    variables, conditions, _ = universal_parts(goal.term)
    queries = [node for node in subterms(goal.term) if isinstance(node, Call) and node.name == "growth"]
    facts = {}
    for query in dict.fromkeys(queries):
        subject, size = query.args
        if (
            isinstance(size, Var)
            and (size.name, NATURALS) in variables
            and app(">=", size, 1) not in conditions
        ):
            yield from (part := goal.about(query)).pursue()
            if part.value and (filled := (yield from goal.decide(app(">=", Call("vc", (subject,)), 0)))):
                claim = forall([(size.name, NATURALS)], (), app("==", query, from_zero(part.value, size)))
                facts[claim] = derive("growth_from_zero", claim, *part.facts, filled, count=part.value)
    if facts and (step := (yield from goal.decide(simpler := rewritten(goal.term, facts)))):
        claim = goal.equals(TRUE if step.claim == simpler else FALSE)
        yield derive("substitution", claim, *facts.values(), step, facts=list(facts))
