"""Phrases that the explanations of several subjects share."""

from collections.abc import Iterable, Mapping, Sequence

from ..checker.terms import OO, Term
from .goals import Goal


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def in_words(terms: Sequence[object], most: int = 12) -> str:
    shown = [*terms[: most - 2], "...", terms[-1]] if len(terms) > most else terms
    return ", ".join(map(str, shown))


def in_brackets(entries: Iterable[object]) -> str:
    return f"({', '.join(map(str, entries))})"


def known_values(goals: Mapping[Term, Goal]) -> str:
    """What has been proved of each query."""

    def known(goal: Goal) -> str:
        ends = (("at least", goal.lower), ("at most", goal.upper))
        return str(goal.value or " and ".join(f"{side} {end}" for side, end in ends if end not in (OO, -OO)))

    return ", ".join(f"{query} is {known(goal)}" for query, goal in goals.items() if goal.facts)
