"""The most labelings of n points by thresholds, over every order of the points along each of some axes.

Each threshold is taken to move freely, and then ties between points gain nothing.
"""

import functools
import itertools
import operator
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from workbench.checker import clock
from workbench.checker.errors import require
from workbench.checker.evaluate import integer_of
from workbench.checker.expansion import Expansion
from workbench.checker.obligations import Need, Search
from workbench.checker.operators import COMPARISONS
from workbench.checker.registry import procedure
from workbench.checker.sequents import sides
from workbench.checker.statements import forall
from workbench.checker.terms import ZERO, Term, app, is_op

from ...classes.procedures.conditions import Signs, leaves, sides_read, where_true
from ...classes.procedures.families import arguments_of

Order = tuple[int, ...]


def axes_read(formula: Term) -> list[Term]:
    """The formula compares terms `axis + threshold` with 0. A guard has the axis 0."""
    return [*dict.fromkeys(term.children[0] for term in sides_read(formula) if term.children[0] != ZERO)]


@functools.lru_cache(maxsize=1 << 10)
def _shared(formula: Term) -> list[Term]:
    """The terms that several operands of a junction read."""
    readers = Counter(term for part in formula.children for term in sides_read(part))
    return [term for term, count in readers.items() if count > 1]


def _masks(formula: Term, options: Mapping[Term, Sequence[Signs]], everywhere: int) -> set[int]:
    """The sets of points at which the formula can hold, as each term takes any of its signs."""
    if not is_op(formula, "and", "or"):
        cases = ([{term: signs} for signs in options[term]] for term in formula.children[:1])
        return {where_true(formula, case, everywhere) for case in next(cases, [{}])}
    clock.check()
    if tied := next((term for term in _shared(formula) if len(options[term]) > 1), None):
        return set().union(*(_masks(formula, {**options, tied: [one]}, everywhere) for one in options[tied]))
    found, *others = (_masks(part, options, everywhere) for part in formula.children)
    for masks in others:
        combine = operator.and_ if is_op(formula, "and") else operator.or_
        found = set(itertools.starmap(combine, itertools.product(found, masks)))
    return found


@functools.lru_cache(maxsize=16)
def best_orders(formula: Term, size: int) -> tuple[int, tuple[Order, ...]]:
    """The most labelings, and an order along each axis that has them."""
    axes, read, everywhere = axes_read(formula), sides_read(formula), (1 << size) - 1

    def count(orders: tuple[Order, ...]) -> int:
        options = dict[Term, list[Signs]]()
        for term, asked in read.items():
            steps = (
                [everywhere]
                if (axis := term.children[0]) == ZERO
                else [1 << i for i in orders[axes.index(axis)]]
            )
            first = [0, *itertools.accumulate(steps)]  # where the term may be negative, or at most 0
            ends = (
                itertools.combinations_with_replacement(first, 2)
                if len(asked) > 1
                else zip(first, first, strict=True)
            )
            options[term] = [(everywhere ^ high, low) for low, high in ends]
        return len(_masks(formula, options, everywhere))

    orders = (itertools.permutations(range(size)) if i else [tuple(range(size))] for i in range(len(axes)))
    return max((count(chosen), chosen) for chosen in itertools.product(*orders))


def _at_most(formula: Term, size: int, bound: int) -> bool:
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
