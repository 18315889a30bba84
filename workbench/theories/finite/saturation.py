"""A closed form for a count that rises to a limit and stays there, as on a finite class it must."""

import itertools
from collections.abc import Generator, Iterator

from workbench.checker.errors import MAX_NESTING, Undecided
from workbench.checker.evaluate import integer_of
from workbench.checker.steps import Step
from workbench.checker.terms import Call, Term, Var, app, substitute, term_of
from workbench.prover.citing import Citation, function
from workbench.prover.goals import Findings, Goal

from .tabulation import tabulated


def _guesses(n: Var, count: int, values: list[int]) -> Iterator[Term]:
    """Formulas that may go on from the first of these values, which belongs to this count."""
    yield term_of(values[0])
    if len(values) > 2 and (slope := values[1] - values[0]):
        offset = values[0] - slope * count
        yield app("+", n if slope == 1 else slope * n, *[offset] * bool(offset))
    yield term_of(2) ** n
    for dimension in range(1, min(count + len(values), values[-1].bit_length())):
        yield app("+", *(app("binomial", n, i) for i in range(dimension, 1, -1)), n, 1)


def _piecewise(name: str, first: int, values: list[int]) -> Term:
    """Each piece is the guess that fits longest."""
    n, pieces, start = Var(name), [], 0

    def reach(guess: Term) -> int:
        wrong = (
            place
            for place in range(start, len(values) - 1)
            if integer_of(substitute(guess, {name: term_of(first + place)})) != values[place]
        )
        return next(wrong, len(values) - 1)

    while start < len(values) - 1:
        guess = max(_guesses(n, first + start, values[start:]), key=reach)
        pieces.append((guess, first + (start := reach(guess))))
    if len(pieces) > MAX_NESTING:
        raise Undecided("the values follow no short formula")
    closed = term_of(values[-1])
    for guess, end in reversed(pieces):
        closed = app("if", app("<", n, end), guess, closed)
    return closed


def _settled(goal: Goal, query: Term) -> Generator[None, None, tuple[int, Step]]:
    yield from (other := goal.about(query)).pursue()
    if other.value is None:
        raise Undecided(f"{query} was not settled")
    return integer_of(other.value), other.facts[0].as_routine()


def closed_form(goal: Goal) -> Findings:
    match goal.term:
        case Call("growth", (subject, Var(name))):
            theorem, given, first, limit = "growth_saturates", {}, 1, Call("size", (subject,))
        case Call("mistakes", (subject, learner), (("rounds", Var(name)),)):
            theorem, given, first = "mistakes_saturate", {"learner": learner}, 0
            limit = Call("mistakes", (subject, learner))
        case _:
            return
    yield from tabulated(goal, subject)
    most, bound = yield from _settled(goal, limit)
    values, premises = [], [bound]
    for count in itertools.count(first):
        value, step = yield from _settled(goal, substitute(goal.term, {name: term_of(count)}))
        values.append(value)
        premises.append(step)
        if value == most:
            break
    closed = _piecewise(name, first, values)
    citation = Citation(theorem, H=subject, v=values, f=function(name, closed), **given)
    step = citation.step(*premises, claim=goal.equals(closed))
    shown = {"columns": [name, goal.call.name], "rows": [list(row) for row in enumerate(values, first)]}
    yield step.explained(
        f"each value is exact, and from {name} = {count} on it is the most possible", table=shown
    )
