"""Sets of points worth trying, those that a lecturer would draw first."""

import contextlib
import itertools
import math
import random
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from workbench.checker.errors import Rejected
from workbench.checker.evaluate import literal, members
from workbench.checker.terms import Term, is_op, term_of
from workbench.prover.reals.witnesses import approximately

from .families import Point, family_of, require_point

Place = Sequence[int | Fraction]


def _on_a_line(size: int) -> Iterator[list[int] | list[Fraction]]:
    counted = range(1, size + 1)
    yield list(counted)
    yield [i - (size + 1) // 2 for i in counted]
    yield [Fraction(i, size + 1) for i in counted]
    yield [2 ** (i - 1) for i in counted]
    yield [Fraction(3 * i, 4) for i in counted]
    yield [i - size - 1 for i in counted]


def _polygon(corners: int) -> Sequence[Place]:
    radius, turns = max(2, corners**2 // 10 + 1), (2 * math.pi * i / corners for i in range(corners))
    return [(round(radius * math.sin(turn)), round(radius * math.cos(turn))) for turn in turns]


def _in_space(size: int, dimension: int) -> Iterator[Sequence[Place]]:
    axes = [[int(i == axis) for i in range(dimension)] for axis in range(dimension)]
    steps = [i - size // 2 for i in range(size)]
    yield [[0] * dimension, *axes]
    yield axes
    yield [*axes, *([-entry for entry in axis] for axis in axes)]
    yield _polygon(size)
    yield _polygon(size + 1) if size > 5 else []
    yield [[step**power for power in range(1, dimension + 1)] for step in steps]
    yield [(i, size + 1 - i) for i in range(1, size + 1)]
    yield [[i] * dimension for i in range(1, size + 1)]
    yield [[Fraction(i, size + 1) ** power for power in range(1, dimension + 1)] for i in range(1, size + 1)]
    yield [[1 + entry for entry in axis] for axis in (*axes, [0] * dimension)]
    yield [[1 - entry for entry in axis] for axis in (*axes, [0] * dimension)]


def _valid(subject: Term, size: int, sets: Iterable[Sequence[Place]]) -> Iterator[list[Point]]:
    dimension, seen = family_of(subject).dimension, set()
    for places in sets:
        points = [tuple(map(term_of, (*place, *[0] * (dimension - len(place))))) for place in places[:size]]
        if len(key := frozenset(points)) == size and key not in seen:
            seen.add(key)
            with contextlib.suppress(Rejected):
                for point in points:
                    require_point(subject, point)
                yield points


def plain_sets(subject: Term, size: int) -> Iterator[list[Point]]:
    dimension = family_of(subject).dimension
    sets = _in_space(size, dimension) if dimension > 1 else ([[x] for x in xs] for xs in _on_a_line(size))
    return _valid(subject, size, sets)


def tidier_sets(subject: Term, points: Sequence[Point]) -> Iterator[list[Point]]:
    """Figures like this one with simpler coordinates: their ranks, then roundings."""
    places = [[approximately(part) for part in point] for point in points]
    axes = [sorted(set(axis)) for axis in zip(*places, strict=True)]
    least = [axis[0] for axis in axes]
    scale = math.lcm(*(entry.denominator for place in places for entry in place))

    def figures() -> Iterator[list[list[int | Fraction]]]:
        yield [[axis.index(entry) for axis, entry in zip(axes, place, strict=True)] for place in places]
        for fineness in (*(f for f in (1, 2, 4, 8) if f < scale), scale):
            yield [
                [round((e - low) * fineness) for e, low in zip(place, least, strict=True)] for place in places
            ]
            yield [[Fraction(round(entry * fineness), fineness) for entry in place] for place in places]

    return _valid(subject, len(points), map(sorted, figures()))


def grid_sets(subject: Term, size: int, count: int) -> Iterator[list[Point]]:
    """Random points of small grids, where collinear points and shared coordinates are common."""
    family, source = family_of(subject), random.Random(size)
    least = max(2, math.ceil(size ** (1 / family.dimension)))

    def coordinates(domain: Term, side: int) -> Sequence[int | Fraction]:
        if is_op(domain, "set") and not domain.free:
            return [getattr(literal(member), "value", 0) for member in members(domain)] or [0]
        low = getattr(domain.children[0], "value", 0) if is_op(domain, "range") else 0
        return [low + i - side // 2 * is_op(domain, "R", "Z") for i in range(side)]

    def drawn(side: int) -> Sequence[Place]:
        axes = [coordinates(domain, side) for _, domain in family.point]
        places = dict.fromkeys(tuple(map(source.choice, axes)) for _ in range(4 * size))
        return sorted(list(places)[:size])

    sides = itertools.cycle((least, least + 1, least + 2, 2 * least + 2, 4 * least + 4))
    return _valid(subject, size, map(drawn, itertools.islice(sides, count)))
