"""A set system arranged for the searches. They are cached, as a method's last one is its step's too."""

import functools

import numpy as np

from ..systems import Incidence, SetSystem
from .native import Arrays

DENSE_BITS = 1 << 29  # the largest bit matrix


class Matrix:
    """The points are renumbered by `order`: those that split the concepts most evenly come first."""

    def __init__(self, system: SetSystem) -> None:
        counts = np.bincount(system.concepts.entries, minlength=len(system.points))
        minorities = np.minimum(counts, len(system) - counts)
        self.order = np.argsort(-minorities, kind="stable")
        self.minorities, self._given = minorities[self.order], system.concepts
        self.height, self.cells = len(system), len(system) * len(system.points)

    def splitting(self, need: int) -> int:
        """How many points leave this many concepts on each side."""
        return int(np.count_nonzero(self.minorities >= need))

    @functools.cached_property
    def holders(self) -> Incidence:
        """The concepts are renumbered too, so that similar ones stand side by side."""
        points, concepts = np.argsort(self.order)[self._given.entries], self._given.owners
        keys = np.zeros(self.height, np.int64)
        np.add.at(keys, concepts, np.where(points < 62, 1 << 61 - np.minimum(points, 61), 0))
        places = np.argsort(np.argsort(keys, kind="stable"))
        return Incidence.of_pairs(points, places[concepts], len(self.order), self.height)

    @property
    def lists(self) -> Arrays:
        concepts = self.holders.transposed
        return concepts.starts, concepts.entries, self.holders.starts, self.holders.entries


matrix_of = functools.lru_cache(maxsize=4)(Matrix)
