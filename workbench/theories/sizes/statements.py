"""Yes-or-no queries and statements about classes of every size, from their closed forms and bounds."""

import itertools
from collections.abc import Generator, Iterator

from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.operators import MIRRORED
from workbench.checker.rewriting import rewritten
from workbench.checker.rules.restatements import parts_of
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_query, is_query
from workbench.checker.statements import denied, negation
from workbench.checker.steps import Step, derive
from workbench.checker.terms import (
    FALSE,
    NATURALS,
    OO,
    TRUE,
    ZERO,
    App,
    Binder,
    Call,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.assembly import linked, specialised
from workbench.prover.citing import by_cases, by_definition, cite, concluded
from workbench.prover.contexts import ranges_of
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by, decide
from workbench.prover.reals.witnesses import listed, succeeds
from workbench.reading.conventions import at_sizes

from .closed_forms import at_value
from .embeddings import known_end
from .families import shown

_DIMENSIONS = {"nip": "vc", "pac_learnable": "vc", "stable": "ldim", "online_learnable": "ldim"}
_LAWS = {"pac_learnable": "pac_learnability", "online_learnable": "online_learnability"}
_MOST_SCANNED = 5000
_MOST_WRITTEN_OUT = 4


def by_dimension(goal: Goal) -> Findings:
    """Whether the dimension is finite."""
    query, context = goal.call, ranges_of(goal.term)
    require(query.free, "the class has no size")
    yield from (part := goal.about(dimension := Call(_DIMENSIONS[query.name], query.args))).pursue()
    if not (known := known_end(part, "<=")):
        return
    (end, bound), finite = known, app("<", dimension, OO)
    answer: Term
    if OO not in subterms(end):
        answer, fact = TRUE, linked(context, finite, shown, bound, app("<", end, OO))
    elif end == OO:
        answer, fact = FALSE, bound
    else:  # it is finite at the first sizes alone
        answer = app("<=", Var(*end.free), sum(is_op(node, "if") for node in subterms(end)))
        fact = by("substitution", context.under(app("iff", finite, answer)), bound, facts=[bound.claim])
    meaning = concluded(context.under(app("iff", finite, answer)), fact)
    if query.name in _LAWS:
        law = cite(_LAWS[query.name], context, H=query.args[0])
        step = derive("rewriting", goal.equals(answer), law, meaning, equations=[(query, finite)])
    else:
        step = by_definition(goal.equals(answer), query.name, lambda _: meaning)
    name = "VC" if dimension.name == "vc" else "Littlestone"
    yield step.explained(f"the {name} dimension is {'at most ' * (part.value is None)}{end}")


def by_littlestone_dimension(goal: Goal) -> Findings:
    """Whether there is a tree of some depth; trees of every depth hold ladders of every length."""
    query, context = goal.call, ranges_of(goal.term)
    subject, count = query.args
    require(subject.free, "the class has no size")
    yield from (part := goal.about(dimension := Call("ldim", (subject,)))).pursue()
    if part.value is None:
        return
    known, why = specialised(part.facts[0], context, shown), f"the Littlestone dimension is {part.value}"
    if query.name == "ladder":
        require(part.value == OO, "ladders have some bounded length")
        endless = concluded(context.under(app(">=", dimension, OO)), known)
        yield concluded(
            goal.equals(TRUE), cite("unstable_formula", context, endless, H=subject, k=count)
        ).explained(why)
        return
    answer = TRUE if part.value == OO else app(">=", part.value, count)
    meaning = by(
        "substitution",
        context.under(app("iff", deep := app(">=", dimension, count), answer)),
        *part.facts,
        facts=[part.facts[0].claim],
    )
    law = cite("trees_by_ldim", context, H=subject, d=count)
    yield derive("rewriting", goal.equals(answer), law, meaning, equations=[(query, deep)]).explained(why)


def _sized_queries(statement: Term) -> list[Call]:
    calls = (node for node in subterms(statement) if isinstance(node, Call) and is_query(node))
    return list(dict.fromkeys(call for call in calls if call.args[0].free))


def _proof(goal: Goal, statement: Term) -> Generator[None, None, Step]:
    step = yield from goal.decide(statement)
    if step is None or step.claim != statement:
        raise Undecided("a case is not proved")
    return step


def _with_zero_apart(goal: Goal, claim: Sequent, name: str) -> Findings:
    """Closed forms start at 1, but a statement may be about the size 0 too."""
    test, others = app(">=", Var(name), 1), tuple(each for each in claim.variables if each[0] != name)
    at_zero = Sequent(
        others,
        tuple(substitute(each, {name: ZERO}) for each in claim.conditions if each.free != {name}),
        substitute(claim.body, {name: ZERO}),
    )
    first = yield from _proof(goal, at_zero.statement)
    later = yield from _proof(goal, claim.assuming(test).statement)
    first = at_value(claim.assuming(denied(test)), name, ZERO, first.explained(f"it holds at {name} = 0"))
    yield by_cases(goal.term, test, later, first)


def _in_rising_order(count: int) -> Iterator[tuple[int, ...]]:
    for total in itertools.count():
        yield from (
            (*first, total - sum(first))
            for first in itertools.product(range(total + 1), repeat=count - 1)
            if sum(first) <= total
        )


def _least_failure(claim: Sequent) -> dict[str, int]:
    """The least values at which a statement about numbers fails, if they are near."""
    for row in itertools.islice(_in_rising_order(len(claim.names)), _MOST_SCANNED):
        allowed, body = claim.at(dict(zip(claim.names, map(term_of, row), strict=True)))
        if succeeds(holds, app("and", allowed, negation(body))):
            return dict(zip(claim.names, row, strict=True))
    return {}


def _substituted(claim: Term, parts: list[Goal], simpler: Step) -> Step:
    facts = [step for part in parts for step in part.facts]
    return derive("substitution", claim, *facts, simpler, facts=[fact.claim for fact in facts])


def _refutation(statement: Term, parts: list[Goal], simpler: Step) -> Step:
    """From the closed forms, and the refutation of what they turn the statement into."""
    if not (sizes := _least_failure(Sequent.of(negation(simpler.claim)))):
        return _substituted(negation(statement), parts, simpler)
    values = {name: term_of(size) for name, size in sizes.items()}
    example = by("example", simpler.claim, values=list(values.values())).as_routine()
    is_small = all(0 < size <= _MOST_WRITTEN_OUT for size in sizes.values())
    queries = (at_sizes(part.term, sizes) if is_small else substitute(part.term, values) for part in parts)
    numbers = (literal(value(substitute(part.value or ZERO, values))) for part in parts)
    there = map("`{}` is {}".format, queries, numbers)
    why = f"it first fails at {listed(values)}, where {' and '.join(there)}"
    return _substituted(negation(statement), parts, example).explained(why, counterexample=values)


def _by_chain(claim: Sequent, goal: Goal) -> Step:
    """A comparison needs only a bound on each side."""
    if not (isinstance(claim.body, App) and claim.body.op in ("<", "<=", ">=", ">")):
        raise Undecided("the statement is no inequality")
    ends, links = [], []
    for side, op in zip(
        claim.body.args, (claim.body.op[0] + "=", MIRRORED[claim.body.op[0] + "="]), strict=True
    ):
        known = known_end(goal.about(side), op) if is_query(side) else None
        require(known or not has_query(side), "a side has no bound")
        ends.append(known[0] if known else side)
        links.append([specialised(known[1], claim, shown)] if known else [])
    return linked(
        claim, claim.body, shown, *links[0], shown(claim.under(app(claim.body.op, *ends))), *links[1]
    )


def for_every_size(goal: Goal) -> Findings:
    statement, queries = goal.term, _sized_queries(goal.term)
    require(isinstance(statement, Binder) and statement.kind == "forall", "it is not about every size")
    claim = Sequent.of(statement)
    require(all(is_op(over, "N", "Z", "R") for _, over in claim.variables) and queries, "it is about no size")
    for name in (
        name
        for name, over in claim.variables
        if over == NATURALS and any(name in query.free for query in queries)
    ):
        if not succeeds(shown, claim.under(app(">=", Var(name), 1))):
            yield from _with_zero_apart(goal, claim, name)
            return
    if isinstance(claim.body, Binder) and claim.body.kind == "forall":
        (merged,) = parts_of(statement)  # type: ignore[arg-type]
        yield derive("parts", statement, (yield from _proof(goal, merged)))
    parts = list(map(goal.about, queries))
    for part in parts:
        yield from part.pursue()
    if all(part.value is not None for part in parts):
        simpler = rewritten(statement, (step.claim for part in parts for step in part.facts))
        if not has_query(simpler) and (step := decide(simpler)):
            yield (
                _substituted(statement, parts, step.as_routine())
                if step.claim == simpler
                else _refutation(statement, parts, step)
            )
    elif is_op(claim.body, "and"):
        steps = []
        for each in parts_of(statement):  # type: ignore[arg-type]
            steps.append((yield from _proof(goal, each)))
        yield derive("parts", statement, *steps)
    else:
        yield _by_chain(claim, goal)
