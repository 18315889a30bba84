"""Random piecewise losses against an exact oracle, and the symmetries of delta."""

from fractions import Fraction

from hypothesis import given, settings, strategies as st
from scale import cases
from theories.calibration.binary import piecewise_oracle as oracle
from theories.calibration.binary.answers import exact, status

POINTS = [
    Fraction(1, 1000),
    Fraction(1, 7),
    Fraction(1, 3),
    Fraction(1, 2),
    Fraction(7, 11),
    Fraction(19, 20),
]
SIZES = st.sampled_from([Fraction(1, 3), Fraction(2), Fraction(7, 2)])


@settings(max_examples=cases(12))
@given(oracle.losses(quadratic=True, most_knots=2))
def test_least_risk(loss):
    found = exact(f"min_risk({loss.text()})")
    assert [found(eta=eta) for eta in POINTS] == [oracle.least_risk(loss, eta) for eta in POINTS]


@settings(max_examples=cases(12))
@given(
    oracle.losses(), st.sampled_from([None, None, Fraction(1, 3)]), st.sampled_from([None, Fraction(3, 2)])
)
def test_delta_of_piecewise_linear_losses(loss, cost, bound):
    options = f", cost={cost}" * bool(cost) + f", scores={bound}" * bool(bound)
    found = exact(f"delta({loss.text()}{options})")
    points = [eps for eps in POINTS if not cost or eps <= 1 - cost]
    assert [found(eps=eps) for eps in points] == [oracle.delta(loss, eps, cost, bound) for eps in points]


@settings(max_examples=cases(8))
@given(oracle.losses(quadratic=True, decreasing=True, most_knots=2))
def test_delta_of_piecewise_quadratic_losses(loss):
    found = exact(f"delta({loss.text()})")
    assert [found(eps=eps) for eps in POINTS] == [oracle.delta(loss, eps) for eps in POINTS]


@settings(max_examples=cases(12))
@given(oracle.losses())
def test_calibration(loss):
    calibrated = oracle.delta(loss, Fraction(1, 10**6)) > 0
    assert status(f"calibrated({loss.text()})") == ("proved" if calibrated else "refuted")


@settings(max_examples=cases(6))
@given(oracle.losses(most_knots=2))
def test_psi_is_the_lower_hull_of_delta(loss):
    found = exact(f"psi({loss.text()})")
    assert [found(eps=eps) for eps in POINTS] == [oracle.psi(loss, eps) for eps in POINTS]


@settings(max_examples=cases(15))
@given(oracle.losses(quadratic=True))
def test_convexity(loss):
    assert status(f"convex({loss.text()})") == ("proved" if oracle.is_convex(loss) else "refuted")


@settings(max_examples=cases(6))
@given(oracle.losses(quadratic=True, decreasing=True, most_knots=2), SIZES, SIZES, st.integers(-3, 3))
def test_scaling_scales_delta_and_shifting_or_rescaling_the_margin_leaves_it(loss, scale, rate, shift):
    plain = exact(f"delta({loss.text()})")
    changed = exact(f"delta({scale}*({loss.text(f'({rate}*t)')}) + {shift})")
    assert [changed(eps=eps) for eps in POINTS] == [scale * plain(eps=eps) for eps in POINTS]
