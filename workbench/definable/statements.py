"""Statements that follow from the VC dimension, for any class."""

import itertools

from ..analysis.prover import by
from ..checker.errors import require
from ..checker.evaluate import literal
from ..checker.rewriting import rewritten
from ..checker.rules.growth import from_zero, sauer_in_place
from ..core.goals import Findings, Goal
from ..language.statements import forall, universal_parts
from ..language.terms import FALSE, NATURALS, OO, TRUE, App, Call, Term, Var, app, subterms
from ..verify import derive

_TURNS_FOR_A_NUMBER = 8


def by_dimension(goal: Goal) -> Findings:
    finite = app("<", Call("vc", goal.call.args), OO)
    if step := (yield from goal.decide(finite)):
        holds = step.claim == finite
        why = f"the VC dimension is {'finite' if holds else 'infinite'}"
        yield derive("finite_dimension", goal.equals(TRUE if holds else FALSE), step).explained(why)


def by_tameness(goal: Goal) -> Findings:
    """`vc(H) < oo`, where no number bounds the dimension."""
    match goal.term:
        case App("<", (Call("vc") as query, end)) if end == OO and not query.free:
            # An explicit bound teaches more, so those that need no search go first.
            dimension = goal.about(query)
            for _ in zip(
                range(_TURNS_FOR_A_NUMBER), dimension.pursue(lambda: dimension.upper != OO), strict=False
            ):
                yield None
            if dimension.upper == OO and dimension.lower != OO:
                yield by("tame_formula", goal.term).explained(
                    "the point meets the parameters only in algebraic operations, exp, log and their like, "
                    "so the formula lies in an o-minimal structure"
                )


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
