"""The slopes and the optimal scores of a smooth loss, in floating point. They only suggest what to prove."""

import functools
from collections.abc import Sequence

import numpy as np

from workbench import clock
from workbench.checker.calculus import derivative
from workbench.checker.errors import require
from workbench.checker.terms import Term, app, is_op, subterms
from workbench.prover.reals.arrays import Array, as_float, on_arrays
from workbench.prover.reals.tangents import plain

from ..calibration.multiclass.floats import eliminated
from ..calibration.multiclass.folding import Fold
from ..calibration.procedures.stationarity import KINKS
from .problems import TargetProblem

_ROUNDS = 40
_LENGTHS = 0.5 ** np.arange(12)
_SAMPLES = 3000


def floats(rows: Sequence[Sequence[Term]]) -> Array:
    return np.array([list(map(as_float, row)) for row in rows])


class Slopes:
    """Arrays have a row for each point, in the `names` of the scores that the constraints leave free."""

    def __init__(self, problem: TargetProblem) -> None:
        has_kink = any(
            is_op(node, *KINKS) and node.free for loss in problem.losses for node in subterms(loss)
        )
        require(problem.degree > 1 and not has_kink, "the loss is not smooth")
        self.problem, (self.scores, self.walls) = problem, eliminated(Fold(problem, problem.classes))
        self.names = sorted(app("tuple", *self.scores).free)
        self._losses = [problem.at(plain(loss), self.scores) for loss in problem.losses]
        self._slopes = [derivative(loss, name) for loss in self._losses for name in self.names]

    def _of(self, terms: Sequence[Term], points: Array) -> Array:
        values = {name: points[:, k] for k, name in enumerate(self.names)}
        return np.stack([np.broadcast_to(on_arrays(term, values), len(points)) for term in terms], axis=1)

    def at(self, terms: Sequence[Term], points: Array) -> Array:
        """A column for each term in the scores."""
        return self._of([self.problem.at(term, self.scores) for term in terms], points)

    def gradients(self, points: Array) -> Array:
        """For each point, a row for each label."""
        return self._of(self._slopes, points).reshape(len(points), self.problem.classes, -1).astype(float)

    def residuals(self, distributions: Array, points: Array) -> Array:
        found: Array = np.einsum("ny,nyj->nj", distributions, self.gradients(points))
        return found

    def optima(self, distributions: Array) -> Array:
        """By Newton's method, with the shortest step where the risk is level in some direction."""
        count, size = len(distributions), len(self.names)
        points, nudges = np.zeros((count, size)), 1e-5 * np.eye(size)
        with np.errstate(all="ignore"):
            for _ in range(_ROUNDS):
                clock.check()
                slopes = np.nan_to_num(self.residuals(distributions, points))
                if np.abs(slopes).max() < 1e-14:
                    break
                changes = (
                    self.residuals(distributions, points + h) - self.residuals(distributions, points - h)
                    for h in nudges
                )
                bends = np.nan_to_num(np.stack(list(changes), axis=1) / 2e-5)
                steps = -np.einsum("nij,nj->ni", np.linalg.pinv(bends, 1e-8), slopes)
                trials = points + _LENGTHS[:, None, None] * np.clip(steps, -8, 8)
                losses = self._of(self._losses, trials.reshape(-1, size)).reshape(len(_LENGTHS), count, -1)
                risks = np.nan_to_num((losses * distributions).sum(axis=2), nan=np.inf)
                points = trials[(risks <= risks.min(axis=0) + 1e-13).argmax(axis=0), np.arange(count)]
        return points

    @functools.cached_property
    def samples(self) -> Array:
        scales = np.geomspace(0.05, 16, _SAMPLES)[:, None]
        return np.random.default_rng(0).normal(size=(_SAMPLES, len(self.names))) * scales


def on_border(gap: Array, count: int) -> Array:
    """Distributions inside the simplex at which a gap of both signs has the mean 0."""
    weights = np.random.default_rng(0).uniform(0.3, 1, size=(count, len(gap)))
    above, below = weights @ gap.clip(0), weights @ (-gap).clip(0)
    weights *= np.where(
        gap > 0, below[:, None], np.where(gap < 0, above[:, None], (above + below)[:, None] / 2)
    )
    found: Array = weights / weights.sum(axis=1, keepdims=True)
    return found
