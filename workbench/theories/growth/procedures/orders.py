"""The most labelings of n points by thresholds, over every order of the points along each of some axes.

Each threshold is taken to move freely, and then ties between points gain nothing.
"""

import functools
import itertools
import operator
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from workbench import clock
from workbench.checker.errors import require
from workbench.checker.evaluate import integer_of
from workbench.checker.expansion import Expansion
from workbench.checker.operators import COMPARISONS
from workbench.checker.registry import Need, Search, procedure
from workbench.checker.sequents import sides
from workbench.checker.statements import forall
from workbench.checker.terms import ZERO, Term, app, is_op

from ...classes.procedures.conditions import Signs, leaves, sides_read, where_true
from ...classes.procedures.families import arguments_of

Orders = tuple[tuple[int, ...], ...]  # the points in their order along each axis
Table = Any  # an array with a row for each set of points
_MOST_POINTS = 15  # so that a product of two sums fits in 32 bits
_CELLS = 1 << 16


def axes_read(formula: Term) -> list[Term]:
    """The formula compares terms `axis + threshold` with 0. A guard has the axis 0."""
    return [*dict.fromkeys(term.children[0] for term in sides_read(formula) if term.children[0] != ZERO)]


@functools.lru_cache(maxsize=1 << 10)
def _shared(formula: Term) -> list[Term]:
    """The terms that several operands of a junction read."""
    readers = Counter(term for part in formula.children for term in sides_read(part))
    return [term for term, count in readers.items() if count > 1]


def _subset_sums(table: Table, sign: int) -> Table:
    """The sum over the subsets of each mask, in place; with the sign -1, its inverse."""
    for point in range(len(table).bit_length() - 1):
        halves = table.reshape(-1, 2, table.shape[1] << point)
        halves[:, 1] += sign * halves[:, 0]
    return table


def _masks(formula: Term, options: Mapping[Term, Sequence[Signs]], blank: Table) -> Table:
    """In each column, 1 at the sets of points at which the formula can hold as each term takes its signs."""
    if not is_op(formula, "and", "or"):
        found, cases = (
            blank.copy(),
            ([{term: signs} for signs in options[term]] for term in formula.children[:1]),
        )
        for case in next(cases, [{}]):
            found[where_true(formula, case, len(blank) - 1), range(blank.shape[1])] = 1
        return found
    clock.check()
    if tied := next((term for term in _shared(formula) if len(options[term]) > 1), None):
        return functools.reduce(
            operator.or_, (_masks(formula, {**options, tied: [one]}, blank) for one in options[tied])
        )
    # The sums of the unions of two sets are the products of their sums. Turned over, those are intersections.
    way = -1 if is_op(formula, "and") else 1
    found, *others = (_masks(part, options, blank)[::way].copy() for part in formula.children)
    for masks in others:
        found = _subset_sums(_subset_sums(found, 1) * _subset_sums(masks, 1), -1).clip(0, 1)
    return found[::way]


def _counts(formula: Term, size: int, types: Iterable[Orders]) -> Iterator[tuple[int, Orders]]:
    """How many labelings the points have under each choice of orders."""
    import numpy as np

    axes, everywhere, types = axes_read(formula), (1 << size) - 1, iter(types)
    require(size <= _MOST_POINTS, "there are too many points")
    while batch := list(itertools.islice(types, max(1, _CELLS >> size))):
        options, before = dict[Term, list[Signs]](), (1 << np.array(batch, int).T).cumsum(axis=0)
        for term, asked in sides_read(formula).items():
            axis = term.children[0]  # `first` is where the term may be negative, or at most 0
            first = [0, everywhere] if axis == ZERO else [0, *before[:, axes.index(axis)]]
            ends = (
                itertools.combinations_with_replacement(first, 2)
                if len(asked) > 1
                else zip(first, first, strict=True)
            )
            options[term] = [(everywhere ^ high, low) for low, high in ends]
        table = _masks(formula, options, np.zeros((1 << size, len(batch)), np.int32))
        yield from zip(table.sum(axis=0).tolist(), batch, strict=True)


@functools.lru_cache(maxsize=16)
def best_orders(formula: Term, size: int) -> tuple[int, Orders]:
    """The most labelings, and an order along each axis that has them."""
    axes = range(len(axes_read(formula)))
    orders = (itertools.permutations(range(size)) if axis else [tuple(range(size))] for axis in axes)
    return max(_counts(formula, size, itertools.product(*orders)))


def _without(orders: Orders, point: int) -> Orders:
    return tuple(tuple(other - (other > point) for other in order if other != point) for order in orders)


@functools.lru_cache(maxsize=16)
def shattered_orders(formula: Term, size: int) -> list[Orders]:
    """Each part of a shattered set is shattered, so these grow from smaller ones by a point that is last."""
    if not size:
        return [((),) * len(axes_read(formula))]
    smaller, new = dict.fromkeys(shattered_orders(formula, size - 1)), size - 1
    larger = (
        tuple(
            (*order[:place], new, *order[place:])
            for order, place in zip(orders, (new, *places), strict=False)
        )
        for orders in smaller
        for places in itertools.product(range(size), repeat=max(0, len(orders) - 1))
    )
    likely = (orders for orders in larger if all(_without(orders, point) in smaller for point in range(new)))
    return [orders for count, orders in _counts(formula, size, likely) if count == 1 << size]


def _at_most(formula: Term, size: int, bound: int) -> bool:
    if bound == (1 << size) - 1:
        return not shattered_orders(formula, size)
    return best_orders(formula, size)[0] <= bound


@procedure
def orders_along_axes(claim: Term, formula: Term) -> Iterator[Need]:
    """`growth(H, n) <= c`, where H is the formula: `and` and `or` over comparisons of `axis + threshold`
    with 0, in which an axis depends only on the point, and a threshold only on the concept."""
    query, bound = sides(claim, "<=")
    subject, size = arguments_of(query, "growth")
    point, concept, body = Expansion({}).indexed(subject)
    for leaf in leaves(formula):
        require(is_op(leaf, *COMPARISONS) and leaf.children[1] == ZERO, "that is no comparison with 0")
        axis, threshold = sides(leaf.children[0], "+")[0], leaf.children[0].children[1:]
        fits = axis.free <= set(point.names) and all(part.free <= set(concept.names) for part in threshold)
        require(fits, "an axis reads the concept, or a threshold the point")
    require(integer_of(size) >= 1, "there must be a point")
    yield forall(*(point + concept), app("iff", body, formula))
    yield Search(_at_most, (formula, integer_of(size), integer_of(bound)))
