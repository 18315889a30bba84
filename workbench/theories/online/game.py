"""The online game: the adversary names a point, the learner predicts its label, and the label is shown."""

from __future__ import annotations

import math
from typing import Protocol

from workbench.checker.terms import Term
from workbench.reading.errors import InputError

LEARNERS = ("consistent", "halving", "soa")


class VersionSpace(Protocol):
    """The concepts that agree with the labels so far. It never changes: `given` makes a new one."""

    def given(self, point: Term, label: int) -> VersionSpace:
        """It raises `InputError` for what is not a point of the class."""

    def is_empty(self) -> bool: ...

    def size(self) -> float:
        """A whole number, or infinity."""

    def dimension(self) -> float:
        """The Littlestone dimension. It raises `Undecided` if that is not known."""

    def challenge(self, rounds: int) -> Term | None:
        """A point both of whose labels leave a dimension of min(dimension, rounds) - 1; None below 1."""

    def concepts(self, most: int) -> list[dict[str, Term]]:
        """Some of the concepts, each by its parameters or its points; at least one, if there is any."""


def score(learner: str, space: VersionSpace) -> float:
    """Consistent, Halving and SOA each predict the label whose side of the version space scores highest."""
    if learner != "halving":
        return space.dimension() if learner == "soa" else not space.is_empty()
    if (size := space.size()) == math.inf:
        raise InputError("Halving counts concepts, and these cannot be listed", fix='Use "soa".')
    return size


def scores(learner: str, space: VersionSpace, point: Term) -> tuple[float, float]:
    return score(learner, space.given(point, 0)), score(learner, space.given(point, 1))


def predictions(zero: float, one: float) -> tuple[int, ...]:
    """The labels that a learner with these scores may predict: both, if they tie."""
    return (0, 1) if zero == one else (int(one > zero),)


class Opponent(Protocol):
    space: VersionSpace

    def ask(self, rounds: int) -> Term | None:
        """The next point, when so many rounds are left; None once there is nothing to win."""

    def answer(self, point: Term, predictions: tuple[int, ...]) -> tuple[int, int]:
        """Its pick among the predictions that the learner may make, and the label."""


class TreeAdversary:
    """It follows a shattered tree and contradicts each prediction: min(T, ldim) mistakes from any learner."""

    def __init__(self, space: VersionSpace) -> None:
        self.space = space

    def ask(self, rounds: int) -> Term | None:
        return self.space.challenge(rounds)

    def answer(self, point: Term, predictions: tuple[int, ...]) -> tuple[int, int]:
        prediction = predictions[0]
        label = prediction if self.space.given(point, 1 - prediction).is_empty() else 1 - prediction
        self.space = self.space.given(point, label)
        return prediction, label


class PreparedAdversary:
    """It plays examples that it chose beforehand, for a learner whose rule it knows."""

    def __init__(self, space: VersionSpace, examples: list[tuple[Term, int]]) -> None:
        self.space, self._examples = space, examples[::-1]

    def ask(self, rounds: int) -> Term | None:
        return self._examples[-1][0] if self._examples else None

    def answer(self, point: Term, predictions: tuple[int, ...]) -> tuple[int, int]:
        label = self._examples.pop()[1]
        self.space = self.space.given(point, label)
        return 1 - label if 1 - label in predictions else label, label
