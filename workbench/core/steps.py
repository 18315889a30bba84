"""A derivation is a graph of steps. verify.py is the only maker of one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..language.terms import Term

_TRUST_ORDER = ("checker", "solver", "search")


@dataclass(frozen=True, eq=False, repr=False)
class Step:
    """A closed `claim` that `rule` accepts with this `data`, given the premises.

    `why` is a sentence for people, and `shows` holds what they may want to see: terms, text, numbers,
    and lists and dicts of those. Neither is trusted. A `routine` step is left out of explanations.
    """

    rule: str
    claim: Term
    data: Mapping[str, Any]
    premises: tuple[Step, ...]
    kinds: frozenset[str]
    why: str = ""
    shows: Mapping[str, Any] = field(default_factory=dict)
    routine: bool = False

    def __repr__(self) -> str:
        return f"<{self.rule}: {self.claim}>"

    def explained(self, why: str, /, **shows: Any) -> Step:
        return replace(self, why=why, shows={**self.shows, **shows})

    def as_routine(self) -> Step:
        return replace(self, routine=True)


def in_order(conclusions: Iterable[Step]) -> Iterator[Step]:
    """Each step of a derivation once, after its premises."""
    seen: set[Step] = set()
    stack = [(step, False) for step in reversed(list(conclusions))]
    while stack:
        step, ready = stack.pop()
        if ready:
            yield step
        elif step not in seen:
            seen.add(step)
            stack += [(step, True), *((premise, False) for premise in reversed(step.premises))]


def rests_on(conclusions: Iterable[Step]) -> tuple[str, ...]:
    kinds = frozenset().union(*(step.kinds for step in in_order(conclusions)))
    return (*(kind for kind in _TRUST_ORDER if kind in kinds), *sorted(kinds.difference(_TRUST_ORDER)))


def told(conclusions: Iterable[Step]) -> Iterator[tuple[int, Step]]:
    """The steps that have something to say or show, conclusions first, each with its depth among them."""
    seen: set[Step] = set()
    stack = [(0, step) for step in reversed(list(conclusions))]
    while stack:
        depth, step = stack.pop()
        if step not in seen and not step.routine:
            seen.add(step)
            if step.why or step.shows:
                yield depth, step
            stack += [(depth + bool(step.why), premise) for premise in reversed(step.premises)]
