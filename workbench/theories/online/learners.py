"""Consistent, Halving and SOA. Each predicts the label whose side of the version space scores highest."""

import math
from collections.abc import Callable

from workbench.checker.terms import Term
from workbench.reading.errors import InputError

from .game import VersionSpace

Score = Callable[[VersionSpace], float]


def _has_concept(space: VersionSpace) -> float:
    return not space.is_empty()


def _size(space: VersionSpace) -> float:
    if (size := space.size()) == math.inf:
        raise InputError("Halving counts concepts, and these cannot be listed", fix='Use "soa".')
    return size


def _dimension(space: VersionSpace) -> float:
    return space.dimension()


SCORES: dict[str, Score] = {"consistent": _has_concept, "halving": _size, "soa": _dimension}


def scores(learner: str, space: VersionSpace, point: Term) -> tuple[float, float]:
    return SCORES[learner](space.given(point, 0)), SCORES[learner](space.given(point, 1))


def predictions(zero: float, one: float) -> tuple[int, ...]:
    """The labels that a learner with these scores may predict: both, if they tie."""
    return (0, 1) if zero == one else (int(one > zero),)
