"""Statements about growth functions."""

import itertools

from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import holds, literal
from workbench.checker.rewriting import rewritten
from workbench.checker.sequents import Sequent
from workbench.checker.statements import denied, universal_parts
from workbench.checker.steps import Step, derive
from workbench.checker.terms import (
    FALSE,
    NATURALS,
    OO,
    TRUE,
    ZERO,
    App,
    Call,
    Term,
    Var,
    app,
    substitute,
    subterms,
)
from workbench.prover.citing import Citation, by_cases, chained, weakened
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by, prove
from workbench.prover.reals.witnesses import succeeds

from .counts import growth_of


def _bounded_growth(statement: Term) -> tuple[Call, Term, str]:
    """Of an upper bound on a growth function: the query, the bound, and `<=` or `<`."""
    match statement:
        case App("<=" | "<" as op, (Call("growth") as query, bound)):
            return query, bound, op
        case App(">=" | ">" as op, (bound, Call("growth") as query)):
            return query, bound, op.replace(">", "<")
    raise Undecided("this is no upper bound on a growth function")


def by_sauer_shelah(goal: Goal) -> Findings:
    """An upper bound on a growth function, whose own value need not be known."""
    context = Sequent(*universal_parts(goal.term))
    query, bound, op = _bounded_growth(context.body)
    subject, size = query.args
    if op == "<=" and bound == app("sauer", size, Call("vc", (subject,))):
        lemma = Citation("sauer_shelah", context, H=subject, d=OO, n=size).step(claim=goal.term)
        yield lemma.explained("by the Sauer-Shelah lemma")
    require(not subject.free, "the class depends on a variable")
    part = goal.about(dimension := Call("vc", (subject,)))
    tried: Term = OO
    for _ in itertools.chain(part.pursue(), [None]):
        if (most := literal(part.upper)) != tried:
            tried, bounded = most, (yield from goal.decide(app("<=", dimension, most)))
            step = yield from goal.decide(weaker := context.under(app(op, app("sauer", size, most), bound)))
            if bounded and step and step.claim == weaker:
                citation = Citation("sauer_shelah", context, H=subject, d=most, n=size)
                lemma = citation.step(weakened(bounded, context), claim=citation.instance.parts[0])
                why = f"by the Sauer-Shelah lemma, since the dimension is at most {most}"
                links = (lemma, step) if context.body.children[0] == query else (step, lemma)
                yield chained(goal.term, *links).explained(why)
        yield None


def _from_zero(positive: Step, at_zero: Step) -> Step:
    """The value of growth(H, n) for all n, from its closed form for n >= 1 and its value at 0."""
    some = Sequent.of(positive.claim)
    (query, count), first = some.body.children, at_zero.claim.children[1]
    size, (test,) = query.children[1], some.conditions
    fits = succeeds(holds, app("==", substitute(count, {some.names[0]: ZERO}), first))
    whole = Sequent(some.variables, (), app("==", query, count if fits else app("if", test, count, first)))
    if not fits:
        positive = chained(
            some.under(whole.body), positive, prove(some.under(app("==", count, whole.body.children[1])))
        )
    none = whole.assuming(denied(test))
    fixed = none.under(substitute(whole.body, {some.names[0]: ZERO}))
    start = by("substitution", fixed, at_zero, facts=[at_zero.claim])
    rest = by("rewriting", none.statement, start, equations=[(size, ZERO)])
    return by_cases(whole.statement, test, positive, rest.as_routine())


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
            and not subject.free
        ):
            yield from (part := goal.about(query)).pursue()
            if part.value is not None:
                yield from (empty := goal.about(growth_of(subject, 0))).pursue()
                if empty.value is not None:
                    fact = _from_zero(*part.facts, *empty.facts)
                    facts[fact.claim] = fact
    if facts and (step := (yield from goal.decide(simpler := rewritten(goal.term, facts)))):
        claim = goal.equals(TRUE if step.claim == simpler else FALSE)
        yield derive("substitution", claim, *facts.values(), step, facts=list(facts))
