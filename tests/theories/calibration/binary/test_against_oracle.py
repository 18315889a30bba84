"""Random piecewise losses against an exact oracle, and the symmetries of delta."""

import itertools
import random
from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies as st
from scale import cases
from theories.calibration.binary import piecewise_oracle as oracle
from theories.calibration.binary.answers import ask, exact, status

from workbench.checker.arithmetic.polynomials import to_fmpq
from workbench.checker.evaluate import value

POINTS = [
    Fraction(1, 1000),
    Fraction(1, 7),
    Fraction(1, 3),
    Fraction(1, 2),
    Fraction(7, 11),
    Fraction(19, 20),
]
SIZES = st.sampled_from([Fraction(1, 3), Fraction(2), Fraction(7, 2)])


@settings(max_examples=cases(8))
@given(oracle.losses(quadratic=True, most_knots=2))
def test_least_risk(loss):
    found = exact(f"min_risk({loss.text()})")
    assert [found(eta=eta) for eta in POINTS] == [oracle.least_risk(loss, eta) for eta in POINTS]


@settings(max_examples=cases(8))
@given(
    oracle.losses(), st.sampled_from([None, None, Fraction(1, 3)]), st.sampled_from([None, Fraction(3, 2)])
)
def test_delta_of_piecewise_linear_losses(loss, cost, bound):
    options = f", cost={cost}" * bool(cost) + f", scores={bound}" * bool(bound)
    found = exact(f"delta({loss.text()}{options})")
    points = [eps for eps in POINTS if not cost or eps <= 1 - cost]
    assert [found(eps=eps) for eps in points] == [oracle.delta(loss, eps, cost, bound) for eps in points]


@settings(max_examples=cases(6))
@given(oracle.losses(quadratic=True, decreasing=True, most_knots=2))
def test_delta_of_piecewise_quadratic_losses(loss):
    found = exact(f"delta({loss.text()})")
    assert [found(eps=eps) for eps in POINTS] == [oracle.delta(loss, eps) for eps in POINTS]


@settings(max_examples=cases(8))
@given(oracle.losses())
def test_calibration(loss):
    calibrated = oracle.delta(loss, Fraction(1, 10**6)) > 0
    assert status(f"calibrated({loss.text()})") == ("proved" if calibrated else "refuted")


@settings(max_examples=cases(4))
@given(oracle.losses(most_knots=2))
def test_psi_is_the_lower_hull_of_delta(loss):
    found = exact(f"psi({loss.text()})")
    assert [found(eps=eps) for eps in POINTS] == [oracle.psi(loss, eps) for eps in POINTS]


@settings(max_examples=cases(15))
@given(oracle.losses(quadratic=True))
def test_convexity(loss):
    assert status(f"convex({loss.text()})") == ("proved" if oracle.is_convex(loss) else "refuted")


@settings(max_examples=cases(4))
@given(oracle.losses(quadratic=True, decreasing=True, most_knots=2), SIZES, SIZES, st.integers(-3, 3))
def test_scaling_scales_delta_and_shifting_or_rescaling_the_margin_leaves_it(loss, scale, rate, shift):
    plain = exact(f"delta({loss.text()})")
    changed = exact(f"delta({scale}*({loss.text(f'({rate}*t)')}) + {shift})")
    assert [changed(eps=eps) for eps in POINTS] == [scale * plain(eps=eps) for eps in POINTS]


@pytest.mark.parametrize("seed", range(cases(2)))
def test_delta_of_a_polygon_is_the_greatest_gain_of_a_crossing(seed):
    rng = random.Random(seed)
    places = [Fraction(k, 20) for k in rng.sample(range(-20, 30), 9)]
    lines = [(0, 0), *((2 * (x - 1), 1 - x * x) for x in (*places, Fraction(-1)))]  # tangents to (1 - t)^2
    result = ask(f"delta(max({', '.join(f'{a}*t + {b}' for a, b in lines)}))")
    assert "theorem:delta_by_best_scores" in result.rests_on

    def loss(t):
        return max(a * t + b for a, b in lines)

    crossings = [
        abs(Fraction(d - b) / (a - c)) for (a, b), (c, d) in itertools.combinations(lines, 2) if a != c
    ]
    for eps in POINTS:
        least = min((1 + eps) / 2 * loss(t) + (1 - eps) / 2 * loss(-t) for t in (0, *crossings))
        assert value(result.value_term, {"eps": to_fmpq(eps)}) == to_fmpq(loss(0) - least)
