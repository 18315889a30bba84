"""Test F1 of the two utility methods and their baselines, over seeded splits."""

import statistics
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn import config_context
from sklearn.datasets import load_breast_cancer, load_svmlight_file
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer
from sklearn.model_selection import (
    GridSearchCV,
    StratifiedShuffleSplit,
    TunedThresholdClassifierCV,
    train_test_split,
)
from sklearn.preprocessing import MaxAbsScaler, StandardScaler

from ..reading.errors import InputError
from .gradients import Array
from .margin import MarginClassifier
from .utility import UtilityBFGS, UtilityGD

_ALPHAS = [1e-1, 1e-3, 1e-5]
_DENSE_ENOUGH = 0.3
_FEWEST_OF_A_CLASS = 10


def _f1(labels: Array, predicted: Array) -> float:
    """scikit-learn's `f1_score` spends a hundred times as long on checking its input."""
    return float(2 * (labels @ predicted) / max(1, labels.sum() + predicted.sum()))


def methods(seed: int) -> dict[str, Any]:
    """Each tunes its settings on a part of the training set, and is then fitted to all of it."""
    f1 = make_scorer(_f1)
    held_out = StratifiedShuffleSplit(1, test_size=0.2, random_state=seed)

    def tuned(estimator: Any, **grid: list[float]) -> Any:
        return GridSearchCV(estimator, grid, scoring=f1, cv=held_out, error_score="raise")

    return {
        "U-GD": tuned(UtilityGD(random_state=seed), learning_rate=[1, 1e-1, 1e-2, 1e-3, 1e-4]),
        "U-BFGS": UtilityBFGS(random_state=seed),
        "ERM": tuned(MarginClassifier(), alpha=_ALPHAS),
        "Weighted": tuned(MarginClassifier(), cost=[0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]),
        "Plug-in": TunedThresholdClassifierCV(LogisticRegression(max_iter=1000), scoring=f1, cv=3),
        "Always positive": DummyClassifier(strategy="constant", constant=1),
    }


def _loaded(path: Path) -> tuple[Array, Array]:
    try:
        X, y = load_svmlight_file(str(path))
    except (ValueError, OSError, EOFError) as error:
        raise InputError(f"{path} is not a LIBSVM file: {error}") from None
    labels, counts = np.unique(y, return_counts=True)
    if len(labels) != 2 or counts.min() < _FEWEST_OF_A_CLASS or not np.isfinite(X.data).all():
        cause = f"{path} needs finite features and two labels with {_FEWEST_OF_A_CLASS} rows each"
        raise InputError(f"{cause}; it has {len(labels)} label(s) in {len(y)} row(s)")
    X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)
    return X.toarray() if X.nnz > _DENSE_ENOUGH * np.prod(X.shape) else X, (y == labels[1]).astype(int)


def data_sets(folder: Path | None) -> dict[str, tuple[Array, Array]]:
    """Features and 0-1 labels by name. The greater label of a file is the positive one."""
    if folder is None:
        X, benign = load_breast_cancer(return_X_y=True)
        return {"wdbc": (X, 1 - benign)}
    paths = sorted(path for path in folder.iterdir() if path.is_file() and not path.name.startswith("."))
    if not paths:
        raise InputError(f"there is no file in {folder}")
    names = [path.name.removesuffix(".gz").removesuffix(".bz2").removesuffix(".libsvm") for path in paths]
    names = names if len(set(names)) == len(names) else [path.name for path in paths]
    return dict(zip(names, map(_loaded, paths), strict=True))


def _split_scores(X: Array, y: Array, seed: int) -> dict[str, float]:
    train, test, train_labels, test_labels = train_test_split(
        X, y, test_size=0.2, stratify=y, random_state=seed
    )
    # Centring would fill a sparse matrix.
    scaler = (StandardScaler() if isinstance(X, np.ndarray) else MaxAbsScaler()).fit(train)
    train, test = scaler.transform(train), scaler.transform(test)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        fitted = {name: method.fit(train, train_labels) for name, method in methods(seed).items()}
        return {name: _f1(test_labels, method.predict(test)) for name, method in fitted.items()}


def compared(
    X: Array, y: Array, seeds: range, on_split: Callable[[], None] = lambda: None
) -> dict[str, tuple[float, float]]:
    """Each method's mean test F1, with its standard error over the splits."""
    found: dict[str, list[float]] = {}
    # Two splits do not repay the start of further processes.
    in_parallel = Parallel(-1 if len(seeds) > 2 else 1, return_as="generator")
    for scores in in_parallel(delayed(_split_scores)(X, y, seed) for seed in seeds):
        for name, score in scores.items():
            found.setdefault(name, []).append(score)
        on_split()
    return {name: (statistics.mean(f1), statistics.stdev(f1) / len(f1) ** 0.5) for name, f1 in found.items()}
