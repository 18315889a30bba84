"""The best classifier and the best threshold, against brute force in Python's fractions."""

import contextlib
import itertools
import random
from fractions import Fraction

import pytest
from scale import cases

from workbench.checker.errors import Rejected
from workbench.checker.steps import derive
from workbench.checker.terms import app, term_of
from workbench.prover.scheduler import ScheduledGoal
from workbench.reading.conventions import read
from workbench.reading.parser import parse

F1 = "2*TP/(2*TP + FP + FN)"
METRICS = {
    "TP*TN": lambda tp, fp, fn, tn: tp * tn,
    "TP*TN/(FP*FN)": lambda tp, fp, fn, tn: tp * tn / (fp * fn),
    "min(TP/(TP + FP), TP/prior)": lambda tp, fp, fn, tn: min(tp / (tp + fp), tp / (tp + fn)),
}


def goal(text):
    return ScheduledGoal(read(parse(text)), {})


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("seed", range(cases(10)))
def test_every_classifier_is_tried(metric, seed):
    rng = random.Random(seed)
    weights = [rng.randint(k == 0, 3) for k in range(rng.randint(1, 5))]
    mass, eta = (
        [Fraction(w, sum(weights)) for w in weights],
        [Fraction(rng.randint(0, 3), 3) for _ in weights],
    )
    values = []
    for labels in itertools.product((0, 1), repeat=len(mass)):
        rates = (
            sum(m * (q if truth else 1 - q) * (h == label) for m, q, h in zip(mass, eta, labels, strict=True))
            for label, truth in ((1, 1), (1, 0), (0, 1), (0, 0))
        )
        with contextlib.suppress(ZeroDivisionError):
            values.append(METRICS[metric](*rates))
    listed = [", ".join(map(str, entries)) for entries in (mass, eta)]
    query = goal(f"best_utility({metric}, mass=[{listed[0]}], eta=[{listed[1]}])").term
    claims = [app("undefined", query), *(app("==", query, term_of(v)) for v in sorted(set(values)))]
    assert derive("every_classifier", claims.pop())
    for claim in (*claims, app("==", query, 1000)):
        with pytest.raises(Rejected):
            derive("every_classifier", claim)


def test_no_classifier_is_tried_on_what_is_no_distribution():
    with pytest.raises(Rejected):
        derive("every_classifier", goal("best_utility(TP, mass=[1, 1], eta=[1, 1])").equals(term_of(2)))


@pytest.mark.parametrize("seed", range(cases(6)))
def test_at_the_threshold_a_point_changes_nothing(ask, seed):
    rng = random.Random(seed)
    a0, b0, c0, a1, b1, c1 = (rng.randint(1, 9) for _ in range(6))
    level = Fraction(rng.randint(1, 10), 11)
    found = ask(f"best_threshold(({a0}*TP - {b0}*FP + {c0})/({a1}*TP + {b1}*FP + {c1}), U={level})")
    gains = [(a0 - level * a1) * eta - (b0 + level * b1) * (1 - eta) for eta in (0, 1)]
    assert found.value_term == term_of(gains[0] / (gains[0] - gains[1]))


def test_a_pole_that_cancels_at_one_prior_leaves_a_threshold_there(ask):
    query = "best_threshold(((prior - 1/2)*(TP + FP) + 1)/(2*TP + FP + 1), U=0, prior={})"
    assert ask(query.format("1/2")).value_term == term_of(-1)
    assert ask(query.format("1/3")).status == "undefined"


def test_a_threshold_assumes_only_that_there_is_one():
    assumed = goal("best_threshold(1 + a*TP, U=1/2, prior=1/2)").equals(term_of(0)).conditions
    assert list(map(str, assumed)) == ["a != 0"]
    assert len(goal(f"best_threshold({F1})").equals(term_of(0)).conditions) == 2  # the ranges of U and prior
