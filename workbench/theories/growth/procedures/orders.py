"""The most labelings of n points, over every order of the points along each of some axes.

Each threshold, or each run, is taken to move freely, and then ties between points gain nothing.
"""

import functools
import itertools
import math
import operator

from workbench.checker import clock
from workbench.checker.terms import Family, Term

from ...classes.procedures.arrangements import Choice, combined
from ...classes.procedures.conditions import sides_read
from ...classes.procedures.lifting import Vector, lift_of
from ...classes.procedures.thresholds import direction

Order = tuple[int, ...]
MOST_ORDERS = 50_000  # that a method asks for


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


def _with_few_runs(runs: tuple[int, int], order: Order) -> set[int]:
    """The masks that have at most so many runs in this order, starting with 0 and with 1."""
    later = [sum(1 << point for point in order[start:]) for start in range(len(order))]
    return {
        functools.reduce(operator.xor, changes, later[0] * first)
        for first, most in enumerate(runs)
        for count in range(most)
        for changes in itertools.combinations(later[1:], count)
    }


@functools.lru_cache(maxsize=16)
def never_shattered(meet: bool, runs: tuple[tuple[int, int], ...], size: int) -> bool:
    """Whether intersections, or unions, of a set from each part miss a labeling under all orders."""
    identity, combine = tuple(range(size)), operator.and_ if meet else operator.or_
    first = _with_few_runs(runs[0], identity)
    for orders in itertools.product(*(itertools.permutations(identity) for _ in runs[1:])):
        clock.check()
        masks = first
        for most, order in zip(runs[1:], orders, strict=True):
            masks = set(itertools.starmap(combine, itertools.product(masks, _with_few_runs(most, order))))
        if len(masks) == 1 << size:
            return False
    return True
