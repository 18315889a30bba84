"""A binary question has one answer, however it is asked; and that answer is what a search in floats finds."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st
from scale import cases

from workbench.checker.evaluate import literal, value
from workbench.checker.terms import substitute, term_of
from workbench.prover.reals.arrays import as_float

SCORES = np.linspace(-12, 12, 9601)
SHAPES = {
    "exp(-({}))": lambda u: np.exp(-u),
    "(1 - ({}))^2": lambda u: (1 - u) ** 2,
    "max(0, 1 - ({}))^2": lambda u: np.maximum(0, 1 - u) ** 2,
    "1/(1 + exp({}))": lambda u: 1 / (1 + np.exp(u)),
    "max(0, 1 - ({0}), 1 - 2*({0}))": lambda u: np.maximum(0, np.maximum(1 - u, 1 - 2 * u)),
}
few = settings(max_examples=cases(3), suppress_health_check=[HealthCheck.function_scoped_fixture])


def number(result, **values):
    assert result.status == "exact", result.reason
    return as_float(literal(value(substitute(result.value_term, {k: term_of(v) for k, v in values.items()}))))


def searched(loss, weight, target, cuts, noise, eps):
    """The least regret on a grid. The reports follow one another along the line, and change at the cuts."""
    etas = np.array([eta for eta in np.linspace(0, 1, 241) if abs(2 * eta - 1) >= noise - 1e-12])
    risks = np.outer(etas, weight * loss(SCORES)) + np.outer(1 - etas, loss(-SCORES))
    costs = np.array([[(1 - eta) * row[0] + eta * row[1] for row in target] for eta in etas], float)
    ends, found = [-np.inf, *cuts, np.inf], np.inf
    for report in range(len(target)):
        makes = (ends[report] - 1e-9 <= SCORES) & (ends[report + 1] + 1e-9 >= SCORES)
        wrong = costs[:, report] - costs.min(axis=1) >= eps - 1e-12
        found = min(found, (risks[:, makes].min(axis=1) - risks.min(axis=1))[wrong].min(initial=np.inf))
    return found


@few
@given(st.sampled_from(sorted(SHAPES)), st.sampled_from([1, 1, 2]), st.sampled_from([0, Fraction(1, 2)]))
def test_a_margin_loss_and_two_classes_agree(ask, shape, weight, noise):
    on_eta, on_p = (f", assuming=abs(2*{p} - 1) >= {noise}" * bool(noise) for p in ("eta", "p[1]"))
    margin = f"{weight}*{shape.format('t')}, negative={shape.format('t')}{on_eta}"
    classes = f"[1, {weight}][y]*{shape.format('f[y] - f[1 - y]')}, classes=2{on_p}"
    assert ask(f"calibrated({margin})").status == ask(f"calibrated({classes})").status != "unknown"
    one, other = (ask(f"delta({question})") for question in (margin, classes))
    for eps in (Fraction(1, 4), Fraction(3, 4)):
        expected = searched(SHAPES[shape], weight, [[0, 1], [1, 0]], [0], noise, eps)
        assert (
            number(one, eps=eps) == pytest.approx(number(other, eps=eps)) == pytest.approx(expected, abs=1e-4)
        )


@few
@given(
    st.sampled_from(sorted(SHAPES)[:4]),
    st.sampled_from([Fraction(1, 4), Fraction(1, 3)]),
    st.sampled_from([1, 2]),
)
def test_rejection_agrees_with_a_search(ask, shape, cost, halves):
    cut, eps = Fraction(halves, 2), Fraction(1, 6)
    rule = f"predict=(0 if t < -{cut} else 1 if t <= {cut} else 2)"
    result = ask(f"delta({shape.format('t')}, target=[[0, 1], [{cost}, {cost}], [1, 0]], {rule}, at={eps})")
    expected = searched(SHAPES[shape], 1, [[0, 1], [cost, cost], [1, 0]], [-cut, cut], 0, eps)
    assert number(result) == pytest.approx(expected, abs=1e-4)
