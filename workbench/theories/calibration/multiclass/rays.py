"""Rays of scores, along which a risk may fall without end, or tend to an infimum that it never attains."""

import itertools
from collections.abc import Iterator

from workbench.checker.terms import ONE, Term, term_of
from workbench.prover.reals.linear_forms import term_of_form

from .problems import Vector


def directions(classes: int, first: int, second: int) -> Iterator[list[int]]:
    """Directions that single out two classes, the simplest first. Those that sum to 0 are among them."""
    steps = dict.fromkeys((0, 1, -1, classes - 1, 1 - classes, classes - 2, -2, 2))
    for a, b, rest in sorted(
        itertools.product(steps, repeat=3), key=lambda row: (abs(row[2]), sum(map(abs, row)))
    ):
        if a or b or rest:
            yield [a if k == first else b if k == second else rest for k in range(classes)]


def ray(origin: Vector, direction: list[int], distance: Term) -> Vector:
    pairs = zip(origin, direction, strict=True)
    return [term_of_form({ONE: start, distance: term_of(step)}) for start, step in pairs]
