"""The scores that maximise a surrogate utility, in floating point. They only suggest what to prove."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from workbench.checker.errors import require
from workbench.checker.terms import Term, applied, term_of
from workbench.prover.reals.arrays import Array, as_float, on_arrays

from .coefficients import Coefficients
from .utilities import SCORE, Surrogate

_SIZES = np.unique(np.concatenate([np.arange(0, 12, 1 / 12), np.geomspace(1e-3, 1e5, 65)]))
GRID = np.concatenate([_SIZES[:1], np.column_stack([_SIZES[1:], -_SIZES[1:]]).ravel()])  # the smallest first
_ZOOMS, _ROUNDS = 14, 40
_DENOMINATORS = (1, 2, 4, 12, 100, 10**4, 10**6, 10**9)
_STARTS = (0, *np.geomspace(1e-4, 100, 13))  # at the level 0 alone, scores may run off to no purpose
_SLACK = 1e-13


def losses_at(loss: Term, scores: Array) -> tuple[Array, Array]:
    """L(t) and L(-t), kept finite so that a weight of 0 cancels them."""
    values = (on_arrays(applied(loss, SCORE), {"t": side * scores}) for side in (1, -1))
    first, second = (np.nan_to_num(value, nan=1e200, posinf=1e200, neginf=-1e200) for value in values)
    return first, second


@dataclass(frozen=True)
class FloatSurrogate:
    """Many distributions at once: the last axis of `positive` and `negative` runs over the points."""

    loss: Term
    form: Sequence[Array]
    positive: Array
    negative: Array

    @staticmethod
    def of(surrogate: Surrogate) -> "FloatSurrogate":
        positive, negative = np.array(
            [[as_float(x) for x in point] for point in surrogate.ratio.distribution.points]
        ).T
        return FloatSurrogate(
            surrogate.loss, [as_float(part) for part in surrogate.ratio.form], positive, negative
        )

    @staticmethod
    def on_many(form: Coefficients, loss: Term, mass: Array, eta: Array) -> "FloatSurrogate":
        prior = (mass * eta).sum(axis=-1)
        return FloatSurrogate(
            loss, [on_arrays(part, {"prior": prior}) for part in form], mass * eta, mass * (1 - eta)
        )

    def _quotient(self, above: Array, below: Array, false: Array) -> tuple[Array, Array]:
        a0, b0, c0, a1, b1, c1 = self.form
        return a0 * above + b0 * false + c0, a1 * below + b1 * false + c1

    def parts(self, scores: Array) -> tuple[Array, Array]:
        """The numerator and the denominator."""
        on_positive, on_negative = losses_at(self.loss, scores)
        prior, missed = self.positive.sum(axis=-1), (self.positive * on_positive).sum(axis=-1)
        return self._quotient(prior - missed, prior + missed, (self.negative * on_negative).sum(axis=-1))

    def at(self, scores: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.divide(*self.parts(scores))

    def metric(self, labels: Array) -> Array:
        tp = (self.positive * labels).sum(axis=-1)
        with np.errstate(all="ignore"):
            return np.divide(*self._quotient(tp, tp, (self.negative * labels).sum(axis=-1)))

    def costs(self, level: Array, scores: Array) -> Array:
        """The cost of each point at each of the scores along the last axis."""
        a0, b0, _, a1, b1, _ = self.form
        on_positive, on_negative = losses_at(self.loss, scores)
        first, second = (np.asarray(weight)[..., None] for weight in (a0 + level * a1, level * b1 - b0))
        return (first * self.positive)[..., None] * on_positive + (second * self.negative)[
            ..., None
        ] * on_negative

    def cheapest(self, level: float, side: Array | None = None) -> tuple[Array, Array]:
        """For one distribution: each point's least cost and its score, which has the sign `side` or is 0.

        It zooms in on a grid. SciPy's `find_minimum` takes five times as long at a kink, and needs a bracket,
        which a flat loss, a jump or a least cost at 0 does not give.
        """
        rows = np.arange(len(self.positive))
        signs = np.zeros(len(rows)) if side is None else side
        trials, reach = np.tile(GRID, (len(rows), 1)), None
        for _ in range(_ZOOMS):
            costs = np.where(trials * signs[:, None] >= 0, self.costs(level, trials), np.inf)
            best = costs.argmin(axis=1)
            scores, least = trials[rows, best], costs[rows, best]
            reach = np.maximum(abs(scores) / 2, 1 / 12) if reach is None else reach / 8
            trials = scores[:, None] + reach[:, None] * np.array([0, *np.linspace(-1, 1, 16)])
        return least, scores

    def supremum(self) -> tuple[float, Array]:
        """For one distribution, by Dinkelbach's iteration."""
        starts = np.array([GRID[self.costs(level, GRID).argmin(axis=-1)] for level in _STARTS])
        scores = starts[np.nan_to_num(self.at(starts), nan=-np.inf).argmax()]
        level = float(self.at(scores))
        for _ in range(_ROUNDS):
            trial = self.cheapest(level)[1]
            found = float(self.at(trial))
            require(np.isfinite(found), "the surrogate utility overflows")
            if found <= level + _SLACK:
                return max(level, found), trial if found >= level - _SLACK else scores
            level, scores = found, trial
        return level, scores

    def simplest(self, level: float, scores: Array) -> list[Term]:
        """For each point, the simplest nearby rational score that costs no more."""
        nearby = [
            [Fraction(0), *(Fraction(score).limit_denominator(size) for size in _DENOMINATORS)]
            for score in scores
        ]
        costs = self.costs(level, np.column_stack([np.array(nearby, dtype=float), scores]))
        as_cheap = costs[:, :-1] <= costs[:, -1:] + _SLACK
        as_cheap[:, -1] = True
        return [term_of(row[k]) for row, k in zip(nearby, as_cheap.argmax(axis=1), strict=True)]
