"""What follows from the Littlestone dimension, in any class: trees, ladders, stability and mistake bounds."""

import itertools
from collections.abc import Generator

from workbench.checker.arithmetic import numbers
from workbench.checker.errors import require
from workbench.checker.evaluate import integer_of, value
from workbench.checker.kleene import truth
from workbench.checker.sequents import Sequent
from workbench.checker.statements import negation
from workbench.checker.steps import Step
from workbench.checker.terms import OO, TRUE, ZERO, Call, Term, Text, app, is_op
from workbench.prover.citing import CLOSED, Citation, by_definition, chained, cite, concluded
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by

from ..finite.tabulation import count_in, refuse_malformed
from .queries import by_set_is_tree, ldim, least_value, rewritten

_SOA = Text("soa")
_RANK = "the Littlestone dimension (Shelah's 2-rank)"
_WHY_TRUE = {
    "stable": f"{_RANK} is finite, so ladders have bounded length",
    "online_learnable": "the Littlestone dimension is finite, and SOA makes no more mistakes than that",
    "tree": "the Littlestone dimension is at least this depth",
    "ladder": "the Littlestone dimension is infinite, so ladders have every length",
}
_WHY_FALSE = {
    "stable": f"{_RANK} is infinite, so ladders have every length",
    "online_learnable": "the Littlestone dimension is infinite: an adversary wins every round",
    "tree": "the Littlestone dimension is below this depth",
    "ladder": "binary search along such a ladder would give a deeper tree than there is",
}


def _enough_for(query: Call, affirmed: bool) -> Term:
    """A bound on ldim that shows the query, or its negation."""
    dimension = ldim(query.args[0])
    if query.name == "ladder":
        require((length := integer_of(query.args[1])) > 0, "every class has the empty ladder")
        return app(">=", dimension, OO) if affirmed else app("<", dimension, length.bit_length() - 1)
    same = app(">=", dimension, query.args[1]) if query.name == "tree" else app("<", dimension, OO)
    return same if affirmed else negation(same)


def _from_bound(query: Call, affirmed: bool, bound: Step) -> Step:
    """The query or its negation, from the step for `_enough_for`."""
    claim, subject = query if affirmed else negation(query), query.args[0]
    match query.name:
        case "stable":
            return by_definition(claim, "stable", lambda _: bound)
        case "online_learnable":
            return rewritten(claim, cite("online_learnability", H=subject), bound)
        case "tree":
            return rewritten(claim, cite("trees_by_ldim", H=subject, d=query.args[1]), bound)
    if affirmed:
        return cite("unstable_formula", CLOSED, bound, H=subject, k=query.args[1])
    return cite("trees_in_ladders", CLOSED, bound, H=subject, d=bound.claim.children[1], k=query.args[1])


def decided_by_ldim(goal: Goal) -> Generator[str | None, None, Step | None]:
    query, other = goal.call, goal.about(ldim(goal.call.args[0]))
    require(not query.free, "the query is open")
    for count in query.args[1:]:
        other.wanted.append(app("+", count_in(count, f"the size of a {query.name}")))
    enough = {affirmed: _enough_for(query, affirmed) for affirmed in (True, False)}

    def settled() -> tuple[bool, Step] | None:
        pairs = itertools.product(enough, other.facts)
        return next(((side, fact) for side, fact in pairs if truth(enough[side], [fact.claim])), None)

    yield from other.pursue(lambda: settled() is not None)
    if (found := settled()) is None:
        low, high = map(numbers.as_term, (other.lower, other.upper))
        note = f"the Littlestone dimension is only known to lie between {low} and {high}"
        yield note if other.facts else None
        return None
    affirmed, fact = found
    step = _from_bound(query, affirmed, concluded(enough[affirmed], fact))
    return step.explained((_WHY_TRUE if affirmed else _WHY_FALSE)[query.name])


def by_dimension(goal: Goal) -> Findings:
    yield (yield from decided_by_ldim(goal))


def _at_dimension(statement: Term, dimension: Goal) -> Step:
    """A statement that is about numbers alone once the dimension is put in."""
    return by("substitution", statement, *dimension.facts, facts=[fact.claim for fact in dimension.facts])


def _every_tree(goal: Goal, context: Sequent, dimension: Goal, most: Term) -> Step:
    subject, depth = goal.call.args
    answer = TRUE if most == OO else app("<=", depth, most)
    same = _at_dimension(context.under(app("iff", app(">=", dimension.term, depth), answer)), dimension)
    return rewritten(goal.equals(answer), cite("trees_by_ldim", context, H=subject, d=depth), same)


def _every_ladder(goal: Goal, context: Sequent, dimension: Goal, most: Term) -> Step:
    require(most == OO, "a finite dimension does not give the longest ladder")
    endless = _at_dimension(context.under(app(">=", dimension.term, OO)), dimension)
    step = cite("unstable_formula", context, endless, H=goal.call.args[0], k=goal.call.args[1])
    return concluded(goal.equals(TRUE), step)


def _every_game(goal: Goal, context: Sequent, dimension: Goal, most: Term) -> Step:
    rounds = goal.call.option("rounds") or OO
    require(most == OO or goal.call.args[1] == _SOA, "only SOA is known to meet the bound")
    answer = rounds if most == OO else app("min", rounds, most) if integer_of(most) > 0 else ZERO
    halves = []
    for op in (">=", "<="):
        bound = _by_littlestone(goal.call, op, context)
        end = Sequent.of(bound.claim).body.children[1]
        rest = [] if end == answer else [_at_dimension(context.under(app(op, end, answer)), dimension)]
        halves.append(chained(context.under(app(op, goal.term, answer)), bound, *rest))
    return by("parts", goal.equals(answer), *halves)


def for_every_count(goal: Goal) -> Findings:
    """A closed form in the depth, the length or the number of rounds."""
    require(goal.term.free and not goal.call.args[0].free, "only the count may be open")
    yield from (other := goal.about(ldim(goal.call.args[0]))).pursue()
    if other.value is not None:
        closed_form = {"tree": _every_tree, "ladder": _every_ladder, "mistakes": _every_game}[goal.call.name]
        step = closed_form(goal, Sequent.of(goal.equals(ZERO)), other, other.value)
        yield step.explained(f"the Littlestone dimension is {other.value}")


def about_game(game: Call, bound: Step) -> Step:
    """A bound on `mistakes(..., rounds=T)`, said of the game as it was written, perhaps with no rounds."""
    if game.options:
        return bound
    claim = bound.claim.rebuilt((game, bound.claim.children[1]))
    return chained(claim, cite("unlimited_rounds", H=game.args[0], learner=game.args[1]), bound)


def _by_littlestone(game: Call, op: str, context: Sequent = CLOSED) -> Step:
    """The lower or the upper bound of Littlestone's theorem."""
    subject, learner = game.args
    citation = Citation("littlestone", context, H=subject, learner=learner, T=game.option("rounds") or OO)
    return about_game(game, citation.step(claim=citation.instance.parts[op == "<="]))


def mistakes(goal: Goal) -> Findings:
    require(not goal.term.free, "the query is open")
    subject, learner = goal.call.args
    refuse_malformed(subject)
    rounds = goal.call.option("rounds") or OO
    limit = OO if rounds == OO else value(app("+", count_in(rounds, "rounds")))
    other = goal.about(ldim(subject))
    other.wanted.append(rounds)
    theorem = {op: _by_littlestone(goal.call, op) for op in (">=", "<=")}

    def bound(op: str, number: numbers.Number, *facts: Step) -> Step:
        end = numbers.as_term(number)
        rest = concluded(app(op, theorem[op].claim.children[1], end), *facts)
        return chained(app(op, goal.term, end), theorem[op], rest)

    least = least_value(other.call)
    yield bound(">=", value(ZERO), least)
    yield bound("<=", limit, least).explained("one a round, at most")
    for _ in itertools.chain([None], other.pursue(), [None]):
        if numbers.compare(forced := numbers.least(other.lower, limit), goal.lower) > 0:
            yield bound(">=", forced, *other.facts).explained(
                "the adversary walks down a shattered tree, and contradicts each prediction"
            )
        most = numbers.greatest(other.upper, value(ZERO))
        if learner == _SOA and numbers.compare(most, goal.upper) < 0:
            yield bound("<=", most, *other.facts).explained(
                "each mistake of SOA lowers the Littlestone dimension of the concepts that are left"
            )
        yield None


def vc_at_most_ldim(goal: Goal) -> Findings:
    names = {side.name for side in goal.term.children if isinstance(side, Call)}
    if is_op(goal.term, "<=", ">=") and names == {"vc", "ldim"}:
        yield by_set_is_tree(goal.term).explained("a shattered set is a tree, with one point on each level")
