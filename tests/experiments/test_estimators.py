import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.datasets import dump_svmlight_file, make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, jaccard_score
from sklearn.utils.estimator_checks import check_estimator

from workbench import InputError
from workbench.cli import main
from workbench.experiments import MarginClassifier, UtilityBFGS, UtilityGD
from workbench.experiments.gradients import margin_loss

X, Y = make_classification(600, 5, weights=[0.88], class_sep=0.6, random_state=3)


@pytest.mark.parametrize("kind", [MarginClassifier, UtilityGD, UtilityBFGS])
def test_scikit_learn_accepts_the_estimator(kind):
    outcomes = check_estimator(kind(max_iter=10), on_skip=None, on_fail=None)
    assert [outcome for outcome in outcomes if outcome["status"] == "failed"] == []


@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("max(0, 1 - t)^2", lambda t: np.maximum(0, 1 - t) ** 2),
        ("clip((1 - m)/2, 0, 1)", lambda t: np.clip((1 - t) / 2, 0, 1)),
        ("log2(exp(-t) + 1)/(1 + e^t)", lambda t: np.log2(1 + np.exp(-t)) / (1 + np.exp(t))),
        ("1 - t if t <= 1/2 else 1/(4*t)", lambda t: np.where(t <= 0.5, 1 - t, 1 / (4 * t))),
        ("abs(1 - t)^(3/2) + 2^t", lambda t: abs(1 - t) ** 1.5 + 2**t),
    ],
)
def test_slopes_agree_with_differences(text, function):
    margins = np.random.default_rng(0).uniform(-3, 3, 50)
    values, slopes = margin_loss(text)(margins)
    assert values == pytest.approx(function(margins))
    assert slopes == pytest.approx((function(margins + 1e-6) - function(margins - 1e-6)) / 2e-6, abs=1e-5)


def test_the_logistic_loss_gives_logistic_regression():
    ours = MarginClassifier("log(1 + exp(-t))", alpha=1 / len(Y)).fit(X, Y)
    assert ours.coef_ == pytest.approx(LogisticRegression(tol=1e-8).fit(X, Y).coef_, abs=1e-2)


def test_unit_norm():
    assert np.linalg.norm(MarginClassifier(unit_norm=True).fit(X, Y).coef_) == pytest.approx(1)


@pytest.mark.parametrize("kind", [UtilityGD, UtilityBFGS])
@pytest.mark.parametrize(
    ("metric", "score"), [("2*TP/(2*TP + FP + FN)", f1_score), ("TP/(TP + FP + FN)", jaccard_score)]
)
def test_the_utility_beats_erm_on_a_rare_class(kind, metric, score):
    assert score(Y, kind(metric).fit(X, Y).predict(X)) > score(Y, MarginClassifier().fit(X, Y).predict(X))


@pytest.mark.parametrize("estimator", [MarginClassifier("max(0, m - t)"), UtilityGD("TP/sqrt(TP + FP)")])
def test_what_cannot_be_trained_is_refused(estimator):
    with pytest.raises(InputError):
        estimator.fit(X, Y)


def test_the_comparison_reads_a_folder(tmp_path):
    dump_svmlight_file(X[:200], 2 * Y[:200] - 1, str(tmp_path / "rare.libsvm"))
    printed = CliRunner().invoke(main, ["compare-f1", str(tmp_path), "--splits", "2"]).stdout.splitlines()
    prior = Y[:200].mean()
    assert float(printed[2].split("|")[-2].split()[0]) == pytest.approx(2 * prior / (1 + prior), abs=0.03)
    (tmp_path / "notes.txt").write_text("not data")
    assert "notes.txt" in CliRunner().invoke(main, ["compare-f1", str(tmp_path)]).stderr
