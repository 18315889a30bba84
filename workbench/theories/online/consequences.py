"""What follows from the Littlestone dimension, in any class."""

import itertools
from collections.abc import Generator

from workbench.checker.arithmetic import numbers
from workbench.checker.errors import require
from workbench.checker.evaluate import value
from workbench.checker.kleene import truth
from workbench.checker.statements import negation
from workbench.checker.steps import Step, derive
from workbench.checker.terms import OO, ZERO, Call, Term, Text, app, is_op
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by

from ..finite.tabulation import count_in, refuse_malformed
from .procedures.littlestone import count_and_value, in_terms_of_ldim, ldim

_WHY = {
    ("stable", True): "the Littlestone dimension (Shelah's 2-rank) is finite, so ladders have bounded length",
    (
        "stable",
        False,
    ): "the Littlestone dimension (Shelah's 2-rank) is infinite, so ladders have every length",
    (
        "online_learnable",
        True,
    ): "the Littlestone dimension is finite, and SOA makes no more mistakes than that",
    ("online_learnable", False): "the Littlestone dimension is infinite: an adversary wins every round",
    ("tree", True): "the Littlestone dimension is at least this depth",
    ("tree", False): "the Littlestone dimension is below this depth",
    ("ladder", True): "the Littlestone dimension is infinite, so ladders have every length",
    ("ladder", False): "binary search along such a ladder would give a deeper tree than there is",
}


def implied(claim: Term, goal: Goal) -> Step:
    """A statement that follows from what is known of a goal."""
    return derive("consequence", claim, *goal.facts, facts=[fact.claim for fact in goal.facts])


def decided_by_ldim(goal: Goal) -> Generator[str | None, None, Step | None]:
    query, other = goal.call, goal.about(ldim(goal.call.args[0]))
    require(not query.free, "the query is open")
    for count in query.args[1:]:
        other.wanted.append(app("+", count_in(count, f"the size of a {query.name}")))
    enough = {claim: in_terms_of_ldim(claim) for claim in (query, negation(query))}

    def settled() -> Term | None:
        facts = [fact.claim for fact in other.facts]
        return next((claim for claim, bound in enough.items() if facts and truth(bound, facts)), None)

    yield from other.pursue(lambda: settled() is not None)
    if (claim := settled()) is None:
        low, high = map(numbers.as_term, (other.lower, other.upper))
        yield (
            f"the Littlestone dimension is only known to lie between {low} and {high}"
            if other.facts
            else None
        )
        return None
    # Only the bound that is used belongs in the explanation.
    fact = next(fact for fact in other.facts if truth(enough[claim], [fact.claim]))
    bound = derive("consequence", enough[claim], fact, facts=[fact.claim])
    return derive("by_ldim", claim, bound).explained(_WHY[query.name, claim == query])


def by_dimension(goal: Goal) -> Findings:
    yield (yield from decided_by_ldim(goal))


def for_every_count(goal: Goal) -> Findings:
    """A closed form in the depth, the length or the number of rounds."""
    require(goal.term.free and not goal.call.args[0].free, "only the count may be open")
    yield from (other := goal.about(ldim(goal.call.args[0]))).pursue()
    if other.value is not None:
        answer = count_and_value(goal.term, other.value)[1]
        step = by("for_every_count", goal.equals(answer), *other.facts, dimension=other.value)
        yield step.explained(f"the Littlestone dimension is {other.value}")


def mistakes(goal: Goal) -> Findings:
    require(not goal.term.free, "the query is open")
    subject, learner = goal.call.args
    refuse_malformed(subject)
    rounds = goal.call.option("rounds") or OO
    limit = OO if rounds == OO else value(app("+", count_in(rounds, "rounds")))
    yield derive("mistake_bound", app(">=", goal.term, ZERO))
    yield derive("mistake_bound", app("<=", goal.term, numbers.as_term(limit))).explained(
        "one a round, at most"
    )
    other = goal.about(ldim(subject))
    other.wanted.append(rounds)
    for _ in itertools.chain([None], other.pursue(), [None]):
        if numbers.compare(forced := numbers.least(other.lower, limit), goal.lower) > 0:
            bound = implied(app(">=", other.term, numbers.as_term(forced)), other)
            yield derive("mistake_bound", app(">=", goal.term, numbers.as_term(forced)), bound).explained(
                "the adversary walks down a shattered tree, and contradicts each prediction"
            )
        most = numbers.greatest(other.upper, value(ZERO))
        if learner == Text("soa") and numbers.compare(most, goal.upper) < 0:
            bound = implied(app("<=", other.term, numbers.as_term(most)), other)
            yield derive("mistake_bound", app("<=", goal.term, numbers.as_term(most)), bound).explained(
                "each mistake of SOA lowers the Littlestone dimension of the concepts that are left"
            )
        yield None


def vc_at_most_ldim(goal: Goal) -> Findings:
    if is_op(goal.term, "<=", ">=") and all(isinstance(side, Call) for side in goal.term.children):
        step = derive("set_is_tree", goal.term)
        yield step.explained("a shattered set is a tree, with one point on each level")
