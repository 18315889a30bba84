"""Inequalities that are proved by finding the lowest point along one variable."""

import pytest

from workbench import clock
from workbench.prover.curves.lower_bounds import by_lowest_point
from workbench.prover.proving import decide
from workbench.reading.conventions import read
from workbench.reading.parser import parse

KINKED = "p*(1 - t if t < 0 else exp(-t)) + (1 - p)*(1 + t if -t < 0 else exp(t))"
LEAST = "(1 - p)*(2 + log(p/(1 - p)))"


@pytest.mark.parametrize(
    ("statement", "holds"),
    [
        (f"forall (t, p) where 1/2 < p < 1: {LEAST} <= {KINKED}", True),
        (f"forall (t, p) where 1/2 < p < 1: {LEAST} + 1e-9 <= {KINKED}", False),
        ("forall (x, y) where y > 0: exp(x) + y*log(y) >= x*y + y", True),
        ("forall (x, y) where y > 0: exp(x) + y*log(y) >= x*y + 2*y", False),
    ],
)
def test_a_tight_bound_is_proved_and_no_tighter_one(statement, holds):
    claim = read(parse(statement))
    with clock.limit(60):
        step = by_lowest_point(claim, decide)
    assert (step is not None) == holds
    assert not step or step.claim == claim
