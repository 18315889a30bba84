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
from workbench.checker.registry import Need, Search, procedure
from workbench.checker.sequents import sides
from workbench.checker.statements import forall
from workbench.checker.terms import ZERO, Term, app, is_op

from ...classes.procedures.conditions import Signs, sides_read, sign_conditions, where_true
from ...classes.procedures.patterns import growth_bound, over_reals

Orders = tuple[tuple[int, ...], ...]  # the points in their order along each axis
Table = Any  # an array with a row for each set of points
_MOST_POINTS = 15  # so that a product of two sums fits in 32 bits
_CELLS = 1 << 16


def axes_read(flat: Term) -> list[Term]:
    """The formula compares terms `axis + threshold` with 0. A guard has the axis 0."""
    return [*dict.fromkeys(term.children[0] for term in sides_read(flat) if term.children[0] != ZERO)]


@functools.lru_cache(maxsize=1 << 10)
def _shared(flat: Term) -> list[Term]:
    """The terms that several operands of a junction read."""
    readers = Counter(term for part in flat.children for term in sides_read(part))
    return [term for term, count in readers.items() if count > 1]


def _subset_sums(table: Table, sign: int) -> Table:
    """The sum over the subsets of each mask, in place; with the sign -1, its inverse."""
    for point in range(len(table).bit_length() - 1):
        halves = table.reshape(-1, 2, table.shape[1] << point)
        halves[:, 1] += sign * halves[:, 0]
    return table


def _masks(flat: Term, options: Mapping[Term, Sequence[Signs]], blank: Table) -> Table:
    """In each column, 1 at the sets of points at which the formula can hold as each term takes its signs."""
    if not is_op(flat, "and", "or"):
        found, term = blank.copy(), flat.children[0]
        for signs in options[term]:
            found[where_true(flat, {term: signs}, len(blank) - 1), range(blank.shape[1])] = 1
        return found
    clock.check()
    if tied := next((term for term in _shared(flat) if len(options[term]) > 1), None):
        cases = (_masks(flat, {**options, tied: [signs]}, blank) for signs in options[tied])
        return functools.reduce(operator.or_, cases)
    # The sums of the unions of two sets are the products of their sums. Turned over, those are intersections.
    way = -1 if is_op(flat, "and") else 1
    found, *others = (_masks(part, options, blank)[::way].copy() for part in flat.children)
    for masks in others:
        found = _subset_sums(_subset_sums(found, 1) * _subset_sums(masks, 1), -1).clip(0, 1)
    return found[::way]


def _counts(flat: Term, size: int, types: Iterable[Orders]) -> Iterator[tuple[Orders, int]]:
    """How many labelings the points have under each choice of orders."""
    import numpy as np

    axes, everywhere, types = axes_read(flat), (1 << size) - 1, iter(types)
    while batch := list(itertools.islice(types, max(1, _CELLS >> size))):
        options, before = dict[Term, list[Signs]](), (1 << np.array(batch, int).T).cumsum(axis=0)
        for term, asked in sides_read(flat).items():
            axis = term.children[0]  # `first` is where the term may be negative, or at most 0
            first = [0, everywhere] if axis == ZERO else [0, *before[:, axes.index(axis)]]
            ends = itertools.combinations_with_replacement(first, len(asked))
            options[term] = [(everywhere ^ cuts[-1], cuts[0]) for cuts in ends]
        table = _masks(flat, options, np.zeros((1 << size, len(batch)), np.int32))
        yield from zip(batch, table.sum(axis=0).tolist(), strict=True)


def _without(orders: Orders, point: int) -> Orders:
    return tuple(tuple(other - (other > point) for other in order if other != point) for order in orders)


@functools.lru_cache(maxsize=32)
def orders_above(flat: Term, size: int, bound: int) -> dict[Orders, int]:
    """The orders with more labelings than the bound, and how many. The first axis numbers the points.

    A point at most doubles the labelings, so these grow from orders above half the bound, by a last point.
    """
    if not size:
        return {((),) * len(axes_read(flat)): 1} if bound < 1 else {}
    smaller, new = orders_above(flat, size - 1, bound // 2), size - 1
    larger = (
        tuple((*order[:at], new, *order[at:]) for order, at in zip(orders, (new, *places), strict=False))
        for orders in smaller
        for places in itertools.product(range(size), repeat=len(orders[1:]))
    )
    dropped = range(new if bound >> new else 0)  # below that, few would fail the test
    likely = (orders for orders in larger if all(_without(orders, point) in smaller for point in dropped))
    return {orders: count for orders, count in _counts(flat, size, likely) if count > bound}


@procedure
def orders_along_axes(claim: Term, form: Term) -> Iterator[Need]:
    """`growth(H, n) <= c`, where H has the form: `and` and `or` over comparisons of `axis + threshold`
    with 0, in which an axis depends only on the point, and a threshold only on the concept."""
    subject, size, bound = growth_bound(claim)
    (point, concept, body), flat = over_reals(subject), sign_conditions(form)
    require(size <= _MOST_POINTS and sides_read(flat), "there are too many points, or no comparison")
    for axis, *threshold in (sides(term, "+") for term in sides_read(flat)):
        fits = axis.free <= set(point.names) and all(part.free <= set(concept.names) for part in threshold)
        require(fits, "an axis reads the concept, or a threshold the point")
    yield forall(*(point + concept), app("iff", body, form))
    yield Search(lambda: not orders_above(flat, size, bound), ())
