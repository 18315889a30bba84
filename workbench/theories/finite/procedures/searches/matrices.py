"""A set system arranged for the searches, with the outcomes of those that are complete."""

import functools
import weakref
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from ..systems import Incidence, Indices, SetSystem
from .native import Array

Arguments = ParamSpec("Arguments")
Outcome = TypeVar("Outcome")


def remembered(
    search: Callable[Concatenate[SetSystem, Arguments], Outcome],
) -> Callable[Concatenate[SetSystem, Arguments], Outcome]:
    """A method's last search is its rule's obligation. Set systems never change, so it need not run twice."""
    known: weakref.WeakKeyDictionary[SetSystem, dict[Any, Outcome]] = weakref.WeakKeyDictionary()

    @functools.wraps(search)
    def recall(system: SetSystem, /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Outcome:
        outcomes, key = known.setdefault(system, {}), (arguments, *options.items())
        if key not in outcomes:
            outcomes[key] = search(system, *arguments, **options)
        return outcomes[key]

    return recall


class Matrix:
    """The points are renumbered by `order`: those that split the concepts most evenly come first."""

    def __init__(self, system: SetSystem) -> None:
        counts = np.bincount(system.concepts.entries, minlength=len(system.points))
        minorities = np.minimum(counts, len(system) - counts)
        self.order = np.argsort(-minorities, kind="stable")
        self.minorities = minorities[self.order]
        self.height, self.cells = len(system), len(system) * len(system.points)
        self._given = system.concepts

    def splitting(self, need: int) -> int:
        """How many points leave this many concepts on each side."""
        return int(np.count_nonzero(self.minorities >= need))

    @functools.cached_property
    def holders(self) -> Incidence:
        return self._given.transposed.taken(self.order)

    @functools.cached_property
    def concepts(self) -> Incidence:
        return self.holders.transposed

    @functools.cached_property
    def distinct(self) -> Indices:
        """The points that have other holders than every earlier one."""
        return self.holders.distinct()

    @functools.cached_property
    def overlaps(self) -> int:
        """The work of counting, through the concepts, the holders that each two points share."""
        return int(np.square(self._given.sizes).sum())

    @functools.cached_property
    def bits(self) -> Array:
        """The holders of each point that splits the concepts. Similar concepts stand side by side."""
        count = self.splitting(1)
        ranks = np.empty(len(self.order), np.int64)
        ranks[self.order] = np.minimum(np.arange(len(self.order)), count)
        points, concepts = ranks[self._given.entries], self._given.owners
        keys = np.zeros(self.height, np.int64)
        np.add.at(keys, concepts, np.where(points < 62, 1 << 61 - np.minimum(points, 61), 0))
        places = np.empty(self.height, np.int64)
        places[np.argsort(keys, kind="stable")] = np.arange(self.height)
        return packed(points, places[concepts], count + 1, self.height)[:count]


def packed(rows: Indices, places: Indices, height: int, count: int) -> Array:
    """The bit matrix with these entries, which must be distinct wherever the result is used."""
    width = (count + 63) >> 6
    bits = np.zeros(height * width, np.int64)
    np.add.at(bits, rows * width + (places >> 6), 1 << (places & 63))
    return bits.reshape(height, width)


@remembered
def matrix_of(system: SetSystem) -> Matrix:
    return Matrix(system)
