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


def predictions(learner: str, space: VersionSpace, point: Term) -> tuple[int, ...]:
    """The labels that the learner may predict: both, if they tie."""
    zero, one = (SCORES[learner](space.given(point, label)) for label in (0, 1))
    return (0, 1) if zero == one else (int(one > zero),)
