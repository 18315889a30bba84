"""What the linear classifiers share."""

from typing import Any, Self

import numpy as np
from scipy.optimize import minimize
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from .gradients import Array


def scores(X: Array, weights: Array) -> Array:
    """The last weight is the offset."""
    return X @ weights[:-1] + weights[-1]


def pulled_back(X: Array, slopes: Array) -> Array:
    """The gradient in the weights, from the slope in each score."""
    return np.concatenate((X.T @ slopes, [slopes.sum()]))


def minimiser(objective: Any, start: Array, max_iter: int) -> tuple[Array, int]:
    """Limited-memory BFGS on a function that returns its value and gradient."""
    found = minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": max_iter})
    if not np.isfinite(found.fun):
        raise ValueError("the loss is not finite on these data; scale the features, or change the loss")
    return found.x, max(1, found.nit)


class LinearClassifier(ClassifierMixin, BaseEstimator):
    """A binary classifier whose positive class is the greater label."""

    def _trained(self, X: Array, signs: Array) -> tuple[Array, int]:
        """The weights, and the number of iterations that they took."""
        raise NotImplementedError

    def fit(self, X: Array, y: Array) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        check_classification_targets(y)
        if (kind := type_of_target(y, input_name="y")) != "binary":
            raise ValueError(f"Only binary classification is supported. The type of the target is {kind}.")
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("training needs two classes, and the data hold only one class")
        weights, self.n_iter_ = self._trained(X, 2.0 * labels - 1)
        self.coef_, self.intercept_ = weights[None, :-1], weights[-1:]
        return self

    def decision_function(self, X: Array) -> Array:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return scores(X, np.append(self.coef_, self.intercept_))

    def predict(self, X: Array) -> Array:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        return tags
