"""Metrics on random distributions, against enumeration in Python's fractions."""

import itertools
import random
from fractions import Fraction

import numpy as np
import pytest
from scale import cases
from scipy.optimize import minimize

from workbench import InputError
from workbench.prover.reals.arrays import as_float

F1 = "2*TP/(2*TP + FP + FN)"
HALVES = "mass=[1/2, 1/2], eta=[3/4, 1/4]"


class RandomCase:
    """The metric a*TP/(a*TP + b*FP + c*FN), and the loss max(0, 1 - t, 1 - slope*t)."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.a, self.b, self.c = a, b, c = rng.randint(2, 4), rng.randint(1, 3), rng.randint(1, 2)
        self.slope = Fraction(1, rng.choice((1, 2, 3, 10)))
        weights = [rng.randint(1, 5) for _ in range(rng.randint(2, 4))]
        self.mass = [Fraction(weight, sum(weights)) for weight in weights]
        self.eta = [Fraction(rng.randint(k == 0, 10), 10) for k in range(len(weights))]
        self.prior = sum(m * e for m, e in zip(self.mass, self.eta, strict=True))
        self.metric, self.loss = f"{a}*TP/({a}*TP + {b}*FP + {c}*FN)", f"max(0, 1 - t, 1 - {self.slope}*t)"
        self.options = f"mass=[{', '.join(map(str, self.mass))}], eta=[{', '.join(map(str, self.eta))}]"

    def expected(self, on_positive, on_negative):
        points = list(zip(self.mass, self.eta, on_positive, on_negative, strict=True))
        return sum(m * e * x for m, e, x, _ in points), sum(m * (1 - e) * x for m, e, _, x in points)

    def utility(self, labels):
        tp, fp = self.expected(labels, labels)
        return self.a * tp / (self.a * tp + self.b * fp + self.c * (self.prior - tp))

    def best(self):
        return max(map(self.utility, itertools.product((0, 1), repeat=len(self.mass))))

    def surrogates(self):
        """The surrogate utility at each vector of kinks, which are the corners of its pieces."""
        for scores in itertools.product((0, 1 / self.slope, -1 / self.slope), repeat=len(self.mass)):
            losses = ([max(0, 1 - s * f, 1 - self.slope * s * f) for f in scores] for s in (1, -1))
            missed, false = self.expected(*losses)
            below = (self.a - self.c) * (self.prior + missed) + self.b * false + self.c * self.prior
            yield self.a * (self.prior - missed) / below, scores


@pytest.mark.parametrize("seed", range(cases(25)))
def test_utilities_and_calibration_agree_with_enumeration(ask, seed):
    case = RandomCase(seed)
    assert ask(f"best_utility({case.metric}, {case.options})").value_term.value == case.best()

    supremum = max(case.surrogates())[0]
    assert ask(f"surrogate_utility({case.metric}, {case.loss}, {case.options}) == {supremum}")

    worst = min(
        case.utility(labels)
        for utility, scores in case.surrogates()
        if utility == supremum
        for labels in itertools.product(*([0, 1] if f == 0 else [int(f > 0)] for f in scores))
    )
    assert bool(ask(f"calibrated({case.loss}, metric={case.metric}, {case.options})")) == (
        worst == case.best()
    )


@pytest.mark.parametrize("seed", range(cases(10)))
def test_the_best_threshold_gives_the_best_rule(ask, seed):
    case = RandomCase(seed)
    threshold = ask(f"best_threshold({case.metric}, U={case.best()})").value_term.value
    assert case.utility([eta > threshold for eta in case.eta]) == case.best()


def test_other_metrics_are_maximised_where_they_have_a_value(ask):
    tp, fp, prior = 3 / 8, 1 / 8, 1 / 2
    found = ask(f"best_utility(TP/sqrt(prior*(TP + FP)), {HALVES})").value_term
    assert as_float(found) == pytest.approx(max(tp / np.sqrt(prior * (tp + fp)), np.sqrt(prior)))
    assert ask("best_utility(TP/prior, mass=[1], eta=[0])").status == "undefined"


@pytest.mark.parametrize(
    ("loss", "function", "status"),
    [
        ("(1 - t)^2", lambda t: (1 - t) ** 2, "exact"),
        ("exp(-t)", lambda t: np.exp(-t), "exact"),
        ("log2(1 + exp(-t))", lambda t: np.log2(1 + np.exp(-t)), "bounded"),
    ],
)
def test_smooth_surrogates_agree_with_a_numerical_maximum(ask, loss, function, status):
    positive, negative = np.array([3 / 8, 1 / 8]), np.array([1 / 8, 3 / 8])

    def lost(f):
        return (
            -2
            * positive
            @ (1 - function(f))
            / (positive @ (1 + function(f)) + negative @ function(-f) + 1 / 2)
        )

    result = ask(f"surrogate_utility({F1}, {loss}, {HALVES})")
    assert result.status == status
    for end in filter(None, (result.value_term, result.lower_term, result.upper_term)):
        assert as_float(end) == pytest.approx(-minimize(lost, np.ones(2), tol=1e-12).fun, abs=1e-8)


def test_a_metric_with_no_value_names_the_parameter(ask):
    result = ask("forall b: best_threshold((TP + TN)/b) == 1/2")
    assert result.status == "undefined" and "at b = 0" in result.reason


def test_coefficients_are_shown(ask):
    table = ask("linear_fractional(TP/(TP + FP + FN))").steps[0].shows["table"]
    shown = dict(zip(table["columns"], map(str, table["rows"][0]), strict=True))
    assert shown == {"a0": "1", "b0": "0", "c0": "0", "a1": "0", "b1": "1", "c1": "prior"}


@pytest.mark.parametrize(
    ("question", "status"),
    [
        ("linear_fractional(TP/sqrt(prior))", "proved"),
        ("linear_fractional(sqrt(TP^2)/prior)", "proved"),
        ("linear_fractional(max(TP, 0)/(TP + FP))", "proved"),
        ("linear_fractional(min(TP, 99/100))", "refuted"),
        ("linear_fractional(TP*FP)", "refuted"),
        ("linear_fractional(min(TP/(TP + FP), TP/prior))", "refuted"),
        ("linear_fractional(TP/sqrt(prior - 1/2))", "proved"),
        ("linear_fractional(TP + a*b*FP*TP)", "exact"),
        ("best_threshold(TP + FP)", "undefined"),
        ("best_threshold(TP/(3*TP + FP), U=1/2)", "undefined"),
        ("best_threshold(TP*TN)", "unknown"),
        (f"surrogate_utility({F1}, exp(-t), mass=[1/2, 1/2], eta=[1, 0]) == 1", "proved"),
        (f"surrogate_utility({F1}, -t, {HALVES})", "undefined"),
        (f"surrogate_utility({F1}, -log(t), {HALVES})", "undefined"),
        (f"calibrated(exp(-t), metric={F1})", "refuted"),
        ("calibrated(max(0, -t), metric=TP + TN)", "refuted"),
        ("calibrated(exp(-t), metric=2*TP + TN)", "proved"),
        (f"calibrated(max(0, 1 - t), metric={F1}, mass=[1/2, 1/2], eta=[1, 0])", "proved"),
        (f"surrogate_below({F1}, exp(-a*t), assuming=a > 0)", "proved"),
        (f"surrogate_below({F1}, max(0, 1 - t)/2)", "refuted"),
        (f"surrogate_quasiconcave({F1}, 1/(1 + t^2))", "refuted"),
        ("surrogate_quasiconcave(TP/(TP + b^2*FP + FN), exp(-t))", "proved"),
        ("surrogate_signs(TP - FP)", "refuted"),
        ("surrogate_signs((1 + b^2)*TP/((1 + b^2)*TP + b^2*FN + FP))", "proved"),
    ],
)
def test_verdicts(ask, question, status):
    assert ask(question).status == status


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (f"best_utility({F1}, mass=[1/2, 1/3], eta=[1, 0])", "mass must sum to 1"),
        (f"best_utility({F1}, mass=[3/2, -1/2], eta=[1, 0])", "entry of mass"),
        (f"best_utility({F1}, mass=[1/2, 1/2], eta=[1, 2])", "entry of eta"),
        (f"best_utility({F1}, mass=[1/2, 1/2], eta=[1])", "2 entries"),
        (f"calibrated(exp(-t), metric={F1}, mass=[1])", "go together"),
        (f"calibrated(exp(-t), {HALVES})", "need metric="),
        (f"calibrated(exp(-t), metric={F1}, robust=1/2)", "does not go with"),
        (f"surrogate_utility({F1}, -f[y], {HALVES})", "binary loss"),
        (f"best_threshold({F1}, prior=1)", "prior must lie"),
        ("linear_fractional(sqrt(TP*tn))", "tn would be a parameter"),
        ("linear_fractional(precision*recall)", "does not depend on the classifier"),
    ],
)
def test_bad_input_names_its_cause(ask, question, cause):
    with pytest.raises(InputError, match=cause):
        ask(question)
