"""Intersections and unions of parts that each have few runs along a coordinate, under every order."""

import functools
import itertools
import operator
from collections.abc import Iterator, Sequence

from workbench import clock
from workbench.checker.domains import Block, renamed
from workbench.checker.errors import require
from workbench.checker.registry import Need, Search, procedure
from workbench.checker.statements import all_of, forall, negation
from workbench.checker.terms import Family, Term, Var, app, substitute

from .families import dimension_bound

Part = tuple[Term, str, tuple[int, int]]  # a formula, a coordinate, and the most runs that start with 0 and 1


def never_alternates(family: Family, region: Term, part: Term, axis: str, first: int, size: int) -> Term:
    """That no points of the region, in order along the axis, take alternating labels from the part."""
    block, places, labels = Block(family.parameters, family.conditions), [], []
    for position in range(size):
        point = renamed(Block(family.point), block.names)
        at = Block(family.point).matched(point.value)
        block += point + Block((), (substitute(region, at),))
        places.append(substitute(Var(axis), at))
        labels.append(substitute(part if (first + position) % 2 else negation(part), at))
    ordered = (app("<=", *pair) for pair in itertools.pairwise(places))
    return forall(block.variables, (*block.conditions, *ordered), negation(all_of(labels)))


def _with_few_runs(runs: tuple[int, int], order: Sequence[int]) -> set[int]:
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


@procedure
def runs_in_parts(claim: Term, region: Term, meet: bool, parts: list[Part]) -> Iterator[Need]:
    """`vc(H) <= d`: within a fixed region, each concept is the intersection, or the union, of some parts.
    Under no orders along the axes do sets with so few runs give d + 1 points every labeling."""
    family, dimension = dimension_bound(claim)
    require(parts and dimension >= 0 and region.free <= set(family.point_names), "the hints do not fit")
    form = all_of([region, app("and" if meet else "or", *(part for part, _, _ in parts))])
    yield forall(family.variables, family.conditions, app("iff", family.body, form))
    for part, axis, runs in parts:
        require(axis in family.point_names and min(runs) >= 0, "a part needs an axis, and counts of runs")
        yield from (never_alternates(family, region, part, axis, first, runs[first] + 1) for first in (0, 1))
    yield Search(never_shattered, (meet, tuple(runs for _, _, runs in parts), dimension + 1))
