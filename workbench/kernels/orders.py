"""The most labelings that thresholds give n points, over every order of the points along each axis.

Each threshold is taken to move freely, and then ties between points gain nothing.
"""

import functools
import itertools
import math

from ..checker.conditions import sides_read
from ..checker.lifting import Vector, lift_of
from ..checker.thresholds import direction
from ..language.terms import Family, Term
from .arrangements import Choice, combined

Order = tuple[int, ...]


@functools.lru_cache(maxsize=64)
def axes_of(family: Family) -> dict[Vector, list[tuple[Term, bool]]]:
    """The terms along each axis, and whether each rises along it."""
    lift, axes = lift_of(family), dict[Vector, list[tuple[Term, bool]]]()
    for term in filter(lift.varies, sides_read(lift.body)):
        vector = direction(lift, term)
        axis = max(vector, tuple(-entry for entry in vector))
        axes.setdefault(axis, []).append((term, axis == vector))
    return axes


def orders_to_try(family: Family, size: int) -> int:
    return math.factorial(size) ** max(0, len(axes_of(family)) - 1)


def _choice(term: Term, sides: set[int], rising: list[int]) -> Choice:
    """`rising` has the mask of each first few points, as the term grows."""
    everywhere = rising[-1]
    ends = (
        itertools.combinations_with_replacement(rising, 2)
        if len(sides) > 1
        else zip(rising, rising, strict=True)
    )
    return Choice(frozenset([term]), [({term: (everywhere ^ high, low)}, None) for low, high in ends])


@functools.lru_cache(maxsize=16)
def best(family: Family, size: int) -> tuple[int, tuple[Order, ...]]:
    """The most labelings, and an order along each axis that has them."""
    lift, axes = lift_of(family), list(axes_of(family).values())
    read, everywhere = sides_read(lift.body), (1 << size) - 1
    guards = [_choice(term, sides, [0, everywhere]) for term, sides in read.items() if not lift.varies(term)]

    @functools.lru_cache(maxsize=1024)
    def along(axis: int, order: Order) -> list[Choice]:
        first = [0, *itertools.accumulate(1 << point for point in order)]
        last = [everywhere ^ mask for mask in reversed(first)]
        return [_choice(term, read[term], first if rises else last) for term, rises in axes[axis]]

    def count(orders: tuple[Order, ...]) -> int:
        choices = [choice for axis, order in enumerate(orders) for choice in along(axis, order)]
        return len(combined(lift.body, [*guards, *choices], everywhere))

    options = [
        itertools.permutations(range(size)) if axis else [tuple(range(size))] for axis in range(len(axes))
    ]
    return max((count(orders), orders) for orders in itertools.product(*options))


def at_most(family: Family, size: int, bound: int) -> bool:
    return best(family, size)[0] <= bound
