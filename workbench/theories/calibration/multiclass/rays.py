"""Rays of scores, along which a risk may fall without end, or tend to an infimum that it never attains."""

import itertools
from collections.abc import Iterator

from workbench.checker.evaluate import holds, value
from workbench.checker.terms import ONE, ZERO, Term, term_of

from ..procedures.multiclass import Problem, feasible
from ..procedures.scores import summed
from .counterexamples import Vector, model_of


def directions(classes: int, first: int, second: int) -> Iterator[list[int]]:
    """Directions that single out two classes, the simplest first. Those that sum to 0 are among them."""
    steps = dict.fromkeys((0, 1, -1, classes - 1, 1 - classes, classes - 2, -2, 2))
    for a, b, rest in sorted(
        itertools.product(steps, repeat=3), key=lambda row: (abs(row[2]), sum(map(abs, row)))
    ):
        if a or b or rest:
            yield [a if k == first else b if k == second else rest for k in range(classes)]


def origin_of(problem: Problem) -> Vector:
    """Some scores that meet the constraints."""
    zeros = [ZERO] * problem.classes
    model = None if holds(feasible(problem, zeros)) else model_of(problem.constraints, problem.scores)
    return [model[str(score)] for score in problem.scores] if model else zeros


def ray(origin: Vector, direction: list[int], distance: Term) -> Vector:
    parts = (
        {ONE: value(start), distance: value(term_of(step))}
        for start, step in zip(origin, direction, strict=True)
    )
    return [summed({atom: size for atom, size in part.items() if size != 0}) for part in parts]
