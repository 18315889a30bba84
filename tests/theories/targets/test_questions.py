"""Answers with a target or a rule: their witnesses, their words, and bad input."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp

from workbench.checker.evaluate import holds, value
from workbench.checker.statements import all_of, any_of
from workbench.checker.terms import substitute, term_of
from workbench.prover.explanations import told
from workbench.queries.arguments import call
from workbench.reading.conventions import read
from workbench.reading.errors import InputError
from workbench.reading.parser import parse
from workbench.reading.signatures import SIGNATURES
from workbench.theories.targets.problems import target_problem
from workbench.theories.targets.smooth_region import smooth_failing_region

REJECT = "target=[[0, 1], [1, 0], [1/4, 1/4]]"
BAND = "predict=(1 if t > 1/2 else (0 if t < -1/2 else 2))"
COSTS = [[0, 1, 4], [2, 0, 1], [3, 1, 0]]


def at(term, **values):
    return substitute(term, {name: term_of(Fraction(number)) for name, number in values.items()})


def test_a_counterexample_is_strict_and_shows_its_multipliers_and_its_region(ask):
    result = ask(f"calibrated(max(0, 1 - t, 1 - 2*t), {REJECT}, {BAND})")
    first, second, *_ = (step.why for _, step in told(result.steps))
    assert first.endswith("all optimal scores there are wrong")
    # The score 0 is optimal from 1/3 to 2/3, and rejecting is best from 1/4 to 3/4.
    assert second == "it fails exactly where eta < 3/4 and eta >= 2/3; or eta <= 1/3 and eta > 1/4"
    rows = result.shows["table"]["rows"]
    slopes = (value(at(piece, t=1) - at(piece, t=0)) * value(size) for _, piece, size in rows)
    assert sum(slopes) == 0 and sum(value(size) for *_, size in rows) == 1


def test_a_smooth_counterexample_is_optimal_and_wrong(ask):
    shows = ask(f"calibrated(logsumexp(f) - f[y], classes=3, target={COSTS})").shows
    p = np.array([float(entry.value) for entry in shows["probabilities"]])
    best = minimize(lambda f: logsumexp(f) - p @ f, np.zeros(3)).x
    assert (COSTS @ p)[best.argmax()] > (COSTS @ p).min() + 1e-3


def test_a_square_fails_where_the_mean_and_the_median_part():
    options = "classes=3, dimension=1, target=[[0, 1, 2], [1, 0, 1]], predict=(0 if f[0] < 1/2 else 1)"
    problem = target_problem(read(parse(f"calibrated((f[0] - y)^2, {options})")))
    region = any_of(map(all_of, smooth_failing_region(problem)))
    for p in np.random.default_rng(0).dirichlet([1, 1, 1], 30):
        assert holds(at(region, p0=p[0], p1=p[1], p2=p[2])) == ((p[1] + 2 * p[2] < 1 / 2) != (p[0] > 1 / 2))


def test_the_rule_that_is_shown_works_when_typed(ask):
    question = f"calibrated(max(0, 1 - t, 1 - 3*t), {REJECT}, predict={{}})"
    assert ask(question.format(ask(question.format("any")).shows["predict"])).status == "proved"


def test_a_region_is_where_the_optimal_score_changes_with_the_best_report(ask):
    options = f"target=[[0, 1], [1, 0], [d, d]], {BAND}, assuming=a >= 1 and 0 < d < 1/2"
    region = ask(f"calibrated(max(0, 1 - t, 1 - a*t), {options})").value_term
    for a in range(1, 6):
        for d in (Fraction(1, k) for k in range(3, 8)):
            assert holds(at(region, a=a, d=d)) == (d == Fraction(1, 1 + a))


def test_that_no_threshold_repairs_a_loss_is_said_in_words(ask):
    result = ask(f"calibrated(hinge(t), {REJECT}, predict=(1 if t > s else (0 if t < -s else 2)))")
    assert result.status == "refuted" and "no value of s" in str(result)


def test_delta_of_a_square_is_the_least_squared_distance(ask):
    loss = "(f[0] - 2*y + 1)^2, classes=2, dimension=1"
    formula = ask(f"delta({loss}, {REJECT}, {BAND.replace('t ', 'f[0] ')})").value_term
    eta = np.linspace(0, 1, 401)
    costs, mean = np.array([eta, 1 - eta, 0 * eta + 1 / 4]), 2 * eta - 1
    regrets = np.array([(mean - mean.clip(*ends)) ** 2 for ends in ((-9, -0.5), (0.5, 9), (-0.5, 0.5))])
    for eps in (0.1, 0.5, 0.8):
        least = regrets[costs - costs.min(axis=0) >= eps - 1e-9].min()
        assert float(value(at(formula, eps=eps))) == pytest.approx(least)


@pytest.mark.parametrize(
    "question", ["calibrated(-f[y], classes=3, top=2)", "psi(log(t), target=[[0, 2], [1, 0]])"]
)
def test_an_ill_posed_problem_has_no_answer(ask, question):
    assert ask(question).status == "undefined"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("hinge(t), predict=sign(t)", "none of the reports 0 to 1 at the score -"),
        ("hinge(t), predict=(1 if z > 0 else 0)", "does not mention the score t"),
        ("hinge(t), target=[[0, 1, 1], [1, 0, 1]]", "3 entries, but there are 2 labels"),
        ("hinge(t), target=[0, 1]", "must be a matrix"),
        ("hinge(t), target=[[0, oo], [1, 0]]", "no real number"),
        ("hinge(t), target=[[0, 1], [1, 0]], cost=1/4", "a target of its own"),
        ("hinge(t), predict=0, threshold=1", "a rule of its own"),
        ("hinge(t), top=1", "for multiclass losses"),
        ("hinge(f[y]), top=2", "needs classes="),
        ("hinge(f[y]), classes=3, top=3", "from 1 to 2"),
        ("hinge(f[y]), classes=40, top=20", "at most"),
        ("hinge(f[y]), classes=3, predict=y", "not the label"),
        ("hinge(f[y]), classes=3, predict=f[3]", "index 3"),
        ("abs(f[0] - y), classes=3, dimension=1", "does not fit"),
    ],
)
def test_bad_input_names_its_cause(ask, arguments, cause):
    with pytest.raises(InputError, match=cause):
        ask(f"calibrated({arguments})")


def test_delta_needs_one_rule(ask):
    with pytest.raises(InputError, match="depends on the rule"):
        ask(f"delta(hinge(t), {REJECT}, predict=any)")


def test_python_takes_an_array_and_the_builtin_any():
    options = {"target": np.array([[0, 1], [1, 0], [0.25, 0.25]]), "predict": any}
    assert (
        str(call(SIGNATURES["calibrated"], ["hinge(t)"], options))
        == f"calibrated(hinge(t), {REJECT}, predict=any)"
    )
