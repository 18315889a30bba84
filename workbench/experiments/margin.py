"""A linear classifier under any margin loss of the language."""

import joblib
import numpy as np

from .gradients import Array, Loss, margin_loss
from .linear import LinearClassifier, minimiser, pulled_back, scores

_START = "log(1 + exp(-t))"
_MOST_KEPT = 32
_recent_fits: dict[str, tuple[Array, int]] = {}  # a search over settings repeats many a fit


class MarginClassifier(LinearClassifier):
    """Minimise the mean of `loss` over the margins, plus `alpha/2` times the squared norm.

    A false positive costs `cost`, and a false negative `1 - cost`. With `unit_norm`, the coefficients
    have length 1 and there is no offset, as in the robust target. The search is local, and starts from
    logistic regression.
    """

    def __init__(
        self,
        loss: str = "max(0, 1 - t)",
        *,
        alpha: float = 1e-3,
        cost: float = 0.5,
        unit_norm: bool = False,
        max_iter: int = 200,
    ) -> None:
        self.loss, self.alpha, self.cost, self.unit_norm, self.max_iter = (
            loss,
            alpha,
            cost,
            unit_norm,
            max_iter,
        )

    def _descended(
        self, loss: Loss, X: Array, signs: Array, start: Array, unit_norm: bool
    ) -> tuple[Array, int]:
        shares = 2 * np.where(signs > 0, 1 - self.cost, self.cost) / len(signs)

        def length(weights: Array) -> float:
            return float(np.linalg.norm(weights[:-1]) or 1) if unit_norm else 1.0

        def objective(free: Array) -> tuple[float, Array]:
            weights = free / length(free)
            values, slopes = loss(signs * scores(X, weights))
            coefficients = np.concatenate((weights[:-1], [0.0]))
            gradient = pulled_back(X, shares * slopes * signs) + self.alpha * coefficients
            if unit_norm:
                gradient = np.append((gradient - (gradient @ weights) * weights)[:-1], 0) / length(free)
            return shares @ values + self.alpha / 2 * coefficients @ coefficients, gradient

        start = np.append(start[:-1], 0) if unit_norm else start
        found, iterations = minimiser(objective, start / length(start), self.max_iter)
        return found / length(found), iterations

    def _trained(self, X: Array, signs: Array) -> tuple[Array, int]:
        if not (0 < self.cost < 1 and self.alpha >= 0):
            raise ValueError("cost must lie in (0, 1), and alpha must not be negative")
        key = joblib.hash((type(self).__name__, self.get_params(), X, signs))
        if not (fit := _recent_fits.get(key)):
            start, _ = self._descended(margin_loss(_START), X, signs, np.zeros(X.shape[1] + 1), False)
            fit = self._descended(margin_loss(self.loss), X, signs, start, self.unit_norm)
            if len(_recent_fits) >= _MOST_KEPT:
                _recent_fits.clear()
            _recent_fits[key] = fit
        return fit[0].copy(), fit[1]
