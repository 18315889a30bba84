"""How far an operator reaches, and what its variable is."""

import pytest

import workbench as wb


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (r"\frac{d}{dx} x^2 - 2x", "0"),
        (r"\sum_{0 \le k < 5/2} 1", "3"),
        (r"\sum_{1/2 \le k \le 7/2} k", "6"),
        (r"\max_{m \in [0, 1]} m \cdot (1 - m)", "1/4"),
        (r"\max_{m = 0}^{1} m \cdot (1 - m)", "0"),
    ],
)
def test_it_is_read_as_a_mathematician_would(text, value):
    assert str(wb.ask(text, timeout=120).value) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("forall x: derivative(a*x^2, x) == 2*a*x", "which is the variable"),
        (r"\max_{0 \le m \le 1} m \cdot (1 - m)", "whole or a real"),
        (r"\frac{\pi}{1 - \pi} < 0", "probability"),
    ],
)
def test_two_readings_are_refused(text, cause):
    with pytest.raises(wb.InputError, match=cause):
        wb.ask(text)
