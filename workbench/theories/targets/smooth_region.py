"""Where a smooth loss fails on three labels, if the optimal scores cross each wall of the rule on a line.

Floats suggest the line. On either side of it, a descent rules out the scores on one side of the wall.
"""

import numpy as np

from workbench.checker.errors import Undecided, require
from workbench.checker.terms import Term, app, term_of
from workbench.prover.reals.arrays import Array

from ..calibration.multiclass.floats import rational_near
from .descent import Descents, Gap
from .failing_region import Polytope
from .problems import TargetProblem
from .rooms import cells_of

_SAMPLES, _HALVINGS = 60, 30


def _line(descents: Descents, wall: Term) -> Gap:
    """A gap whose mean is positive where the optimal scores are beyond the wall."""

    def is_beyond(distributions: Array) -> Array:
        return descents.slopes.at([wall], descents.slopes.optima(distributions))[:, 0] < 0

    samples = np.random.default_rng(0).dirichlet([1, 1, 1], _SAMPLES)
    beyond, within = samples[(sides := is_beyond(samples))][:2], samples[~sides][:2]
    require(len(beyond) == len(within) == 2, "the optimal scores hardly cross the wall")
    first = beyond[0]
    for _ in range(_HALVINGS):
        crossed = is_beyond(middle := (beyond + within) / 2)[:, None]
        beyond, within = np.where(crossed, middle, beyond), np.where(crossed, within, middle)
    normal = np.cross(*beyond)
    costs = [rational_near(cost) for cost in normal * np.sign(normal @ first) / np.abs(normal).max()]
    if None in costs:
        raise Undecided("the optimal scores cross the wall on no simple line")
    return tuple(term_of(cost or 0) for cost in costs)


def smooth_failing_region(problem: TargetProblem) -> list[Polytope]:
    """Up to the edges of the polytopes, some of which may be empty."""
    descents, cells, sides = Descents(problem), cells_of(problem), dict[Term, Term]()
    for wall in dict.fromkeys(wall for each in cells for cell in each for wall in cell.walls):
        gap = _line(descents, wall)
        for costs, room in ((gap, wall), (tuple(-cost for cost in gap), -wall)):
            descents.ruled_out(descents.moves[descents.move_for(costs, app(">=", room, 0), [room])])
        sides[wall] = app(">=", -problem.mean(gap), 0)
    return [
        [*map(sides.__getitem__, cell.walls), app(">", problem.mean(gap), 0)]
        for each, gaps in zip(cells, problem.gaps, strict=True)
        for cell in each
        for gap in gaps.values()
    ]
