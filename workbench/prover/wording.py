"""Phrases that the explanations of several subjects share."""

from collections.abc import Iterable, Sequence


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def in_words(terms: Sequence[object], most: int = 12) -> str:
    shown = [*terms[: most - 2], "...", terms[-1]] if len(terms) > most else terms
    return ", ".join(map(str, shown))


def in_brackets(entries: Iterable[object]) -> str:
    return f"({', '.join(map(str, entries))})"
