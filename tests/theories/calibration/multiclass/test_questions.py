"""Multiclass questions as users put them, each beside a near miss."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp

from workbench import InputError
from workbench.prover.reals.arrays import on_arrays

CS = "max(0, 1 - f[y] + max(f[j] for j != y))"
WW = "sum(max(0, 1 - f[y] + f[j]) for j != y)"
LLW = "sum(max(0, 1 + f[j]) for j != y)"
CE = "log(sum(exp(f[j]) for j)) - f[y]"
ZERO_SUM = "subject_to=sum(f[j] for j) == 0"
SIMPLEX = "subject_to=sum(f[j] for j) == 1 and min(f[j] for j) >= 0"


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("-log(exp(2*f[y])/sum(exp(2*f[j]) for j)), classes=4", "proved"),
        ("log(sum(exp(-f[j]) for j)) + f[y], classes=3", "refuted"),
        ("log2(1 + sum(exp(1 + f[j] - f[y]) for j != y)), classes=4", "proved"),
        ("log(sum(exp(f[j] + j) for j)) - f[y] - y, classes=3", "refuted"),
        ("sum((j + 1)*(f[j] - (1 if j == y else 0))^2 for j), classes=3", "proved"),
        (f"(1 - f[y])^2, classes=3, {ZERO_SUM}", "refuted"),
        (f"exp(-f[y]), classes=2, {ZERO_SUM}", "proved"),
        (f"-f[y], classes=3, {SIMPLEX}", "proved"),
        ("-f[y], classes=3, scores=1", "refuted"),
        ("sum((1 - f[y] + f[j] if f[y] - f[j] < 1 else 0) for j != y), classes=2", "proved"),
        ("1 if f[y] < max(f[j] for j != y) else 0, classes=3", "refuted"),
        (f"{CS}, classes=3, assuming=p[0] == 1/5 and p[1] == 1/5", "proved"),
        (f"{CS}, classes=3, assuming=p[0] == 1/5 and p[1] == 1/3", "refuted"),
        (f"{CE}, classes=3, subject_to=f[2] == 0", "proved"),
        (f"{CE}, classes=3, subject_to=f[2] == f[1]", "refuted"),
        (f"{CE}, classes=3, scores=1", "refuted"),
        ("sum(exp(f[j]) for j) - f[y], classes=3", "proved"),
        ("max(0, 1 - f[y]), classes=3, subject_to=forall j in 0..2: f[j] <= 0", "refuted"),
        (f"{CS}, classes=3, assuming=exists j in 0..2: p[j] > 1/2", "proved"),
        ("-f[y], classes=3", "undefined"),
        ("-log(f[y]), classes=3", "undefined"),
        (f"{CE} - f[y], classes=3", "undefined"),
        (f"{CS}, classes=K", "exact"),
    ],
)
def test_verdicts(ask, arguments, status):
    assert ask(f"calibrated({arguments})").status == status


@pytest.mark.parametrize("loss", [CS, WW, f"{CS}^2", f"(y + 1)*({CE})"])
@pytest.mark.parametrize("classes", [3, 6])
def test_counterexamples_are_small_inside_and_have_one_best_class(ask, loss, classes):
    result = ask(f"calibrated({loss}, classes={classes})")
    p = [entry.value for entry in result.steps[0].shows["probabilities"]]
    assert sum(p) == 1 and min(p) > 0 and p.count(max(p)) == 1
    assert max(entry.denominator for entry in p) < 150
    assert {"solver", "search"}.isdisjoint(result.rests_on)


@pytest.mark.parametrize(
    ("arguments", "closed_form"),
    [
        (f"{CS}, classes=3, assuming=max(p[j] for j) > 3/5", "max(1/5, 2*eps - 1)"),
        (f"{CS}, classes=3, assuming=max(p[j] for j) < 4/5", "max(0, 2*eps - 1) if eps < 4/5 else oo"),
        (f"{CS}, classes=3, assuming=max(p[j] for j) <= 4/5", "max(0, 2*eps - 1) if eps <= 4/5 else oo"),
        (f"min(1, {CS}), classes=3", "eps"),
        ("exp(-f[y]), classes=3", "0"),
    ],
)
def test_delta_minds_assumptions_and_infima(ask, arguments, closed_form):
    assert str(ask(f"delta({arguments})").value_term) == closed_form


def test_a_margin_is_a_unit(ask):
    loss = "sum(max(0, m + f[j]) for j != y)"
    assert str(ask(f"calibrated({loss}, classes=3, {ZERO_SUM})").value_term) == "m > 0"
    scaled = ask(f"delta({loss}, classes=3, {ZERO_SUM}, assuming=m > 0)").value_term
    assert on_arrays(scaled, {"m": 3.0, "eps": 0.8}) == pytest.approx(3 * 1.2)


SMOOTH = {
    CE: lambda f: logsumexp(f) - f,
    "log(1 + exp(-f[y])) + sum(log(1 + exp(f[j])) for j != y)": lambda f: np.logaddexp(0, f).sum() - f,
    "max(0, 1 - f[y])^2 + sum(max(0, 1 + f[j])^2 for j != y)": lambda f: (
        np.maximum(0, 1 - f) ** 2 + (np.maximum(0, 1 + f) ** 2).sum() - np.maximum(0, 1 + f) ** 2
    ),
}


def regret_of_a_tie(losses, p):
    def least(scores, size):
        return minimize(lambda free: p @ losses(scores(free)), np.zeros(size), tol=1e-10).fun

    return least(lambda free: free[[0, 0, 1]], 2) - least(lambda free: free, 3)


@pytest.mark.parametrize("loss", SMOOTH)
def test_smooth_delta_agrees_with_numerical_minima(ask, loss):
    delta = ask(f"delta({loss}, classes=3)").value_term
    for p in np.random.default_rng(0).dirichlet(np.ones(3), size=8):
        p = np.sort(p)[::-1]
        assert on_arrays(delta, {"eps": p[0] - p[1]}) <= regret_of_a_tie(SMOOTH[loss], p) + 1e-7
    on_edge = regret_of_a_tie(SMOOTH[loss], np.array([0.8, 0.2, 0]))
    assert on_arrays(delta, {"eps": 0.6}) == pytest.approx(on_edge, abs=1e-5)


def test_a_wrong_sign_is_refuted_without_its_best_scores(ask):
    assert ask("calibrated(exp(f[y]), classes=3, subject_to=sum(f[j] for j) == 0)").status == "refuted"


def test_cross_entropy_on_many_classes(ask):
    assert ask("calibrated(log(sum(exp(f[j]) for j)) - f[y], classes=30)").status == "proved"


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (f"calibrated({CS})", "needs classes="),
        (f"calibrated({CS}, classes=1)", "from 2 to 100"),
        (f"calibrated({CS}, classes=10^9)", "from 2 to 100"),
        (f"delta({CS}, classes=3, cost=1/3)", "cost= is for binary losses"),
        (f"min_risk({CS}, classes=3)", "binary losses"),
        ("calibrated(max(0, 1 - t), classes=3)", "need a multiclass loss"),
        ("calibrated(f[y + 1], classes=3)", "the index 3"),
        ("calibrated(f + f[y], classes=3)", "where a vector is needed"),
        ("calibrated(p[y]*f[y], classes=3)", "cannot be indexed"),
        (f"calibrated({CS}, classes=3, assuming=1/p[0] < 3/2)", "assuming= has no value"),
        (f"calibrated({CS}, classes=3, subject_to=log(f[0]) > 0)", "subject_to= has no value"),
        (f"calibrated({CS}, classes=3, assuming=f[0] > 0)", "probabilities"),
        (f"calibrated({CS}, classes=3, subject_to=p[0] > 0)", "scores"),
        (f"calibrated({CS}, classes=3, assuming=min(p[j] for j) > 1/3)", "contradict"),
        (f"calibrated({LLW}, classes=3, subject_to=f[0] > f[1] and f[1] > f[0])", "no scores"),
    ],
)
def test_bad_input_names_its_cause(ask, question, cause):
    with pytest.raises(InputError, match=cause):
        ask(question)
