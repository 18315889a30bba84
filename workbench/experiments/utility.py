"""Linear classifiers that ascend the surrogate utility of a linear-fractional metric."""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from ..checker.errors import Rejected
from ..checker.terms import Term
from ..prover.reals.arrays import on_arrays
from ..reading.errors import InputError
from ..reading.parser import parse
from ..theories.metrics.coefficients import coefficients
from .gradients import Array, Dual, margin_loss
from .linear import LinearClassifier, minimiser, pulled_back, scores
from .margin import MarginClassifier

F1 = "2*TP/(2*TP + FP + FN)"
DISCREPANT_LOGISTIC = "max(log2(1 + exp(-t)), log2(1 + exp(-t/3)))"


def _coefficients(metric: str) -> tuple[Term, ...]:
    try:
        found = coefficients(parse(metric))
    except Rejected:
        raise InputError(f"the metric is not linear-fractional in TP and FP: {metric}") from None
    if any(part.free - {"prior"} for part in found):
        raise InputError(f"a metric to train for can have no parameter: {metric}")
    return found


class _Utility:
    """The numerator N and the denominator D of the surrogate utility on one sample."""

    def __init__(self, metric: str, loss: str, X: Array, signs: Array, random_state: Any) -> None:
        self.loss, self.X, self.signs = margin_loss(loss), X, signs
        prior = float(np.mean(signs > 0))
        a0, b0, c0, a1, b1, c1 = (float(on_arrays(part, {"prior": prior})) for part in _coefficients(metric))
        # Each is a constant and a multiple of the loss at each point.
        self.constants = np.array([a0 * prior + c0, a1 * prior + c1])
        self.factors = np.where(signs > 0, [[-a0], [a1]], [[b0], [b1]]) / len(signs)
        # The halves alternate within each class, so both have the sample's prior.
        order = np.lexsort((check_random_state(random_state).random_sample(len(signs)), signs))
        self.in_first_half = np.argsort(order) % 2 == 0

    def _losses(self, weights: Array) -> Dual:
        values, slopes = self.loss(self.signs * scores(self.X, weights))
        return self.factors * values, self.factors * slopes * self.signs

    def numerator(self, weights: Array) -> Dual:
        values, slopes = self._losses(weights)
        return self.constants[0] + values[0].sum(), pulled_back(self.X, slopes[0])

    def ratio(self, weights: Array) -> Dual:
        """N/D, and (D*grad N - N*grad D)/D^2 with each product's factors from different halves."""
        values, slopes = self._losses(weights)
        first, second = (
            self.constants + 2 * values @ half for half in (self.in_first_half, ~self.in_first_half)
        )
        other = np.where(self.in_first_half, second[:, None], first[:, None])
        top, bottom = (first + second) / 2
        return top / bottom, pulled_back(self.X, other[1] * slopes[0] - other[0] * slopes[1]) / bottom**2


def _normalised(gradient: Array) -> Array:
    return gradient / (np.linalg.norm(gradient) or 1)


class _UtilityClassifier(LinearClassifier):
    def __init__(
        self,
        metric: str = F1,
        loss: str = DISCREPANT_LOGISTIC,
        *,
        learning_rate: float = 0.1,
        max_iter: int = 300,
        random_state: Any = 0,
    ) -> None:
        self.metric, self.loss, self.random_state = metric, loss, random_state
        self.learning_rate, self.max_iter = learning_rate, max_iter

    def _ascended(self, utility: _Utility, weights: Array) -> tuple[Array, int]:
        raise NotImplementedError

    def _trained(self, X: Array, signs: Array) -> tuple[Array, int]:
        utility = _Utility(self.metric, self.loss, X, signs, self.random_state)
        erm = MarginClassifier().fit(X, signs)
        weights = np.append(erm.coef_, erm.intercept_)
        # The utility is quasiconcave only where its numerator is not negative.
        for _ in range(self.max_iter):
            numerator, gradient = utility.numerator(weights)
            if numerator > 0:
                break
            weights = weights + self.learning_rate * _normalised(gradient)
        return self._ascended(utility, weights)


class UtilityGD(_UtilityClassifier):
    """U-GD: from the hinge's minimiser, `max_iter` normalised steps up the surrogate utility of `metric`."""

    def _ascended(self, utility: _Utility, weights: Array) -> tuple[Array, int]:
        best, greatest = weights, -np.inf
        for _ in range(self.max_iter):
            value, gradient = utility.ratio(weights)
            if value > greatest:
                best, greatest = weights, value
            weights = weights + self.learning_rate * _normalised(gradient)
        return best, self.max_iter


class UtilityBFGS(_UtilityClassifier):
    """U-BFGS: from the hinge's minimiser, BFGS on the surrogate utility of `metric`."""

    def _ascended(self, utility: _Utility, weights: Array) -> tuple[Array, int]:
        return minimiser(lambda at: tuple(-part for part in utility.ratio(at)), weights, self.max_iter)
