"""Short rules that join other steps: what each asks for, and what it refuses."""

import pytest

from workbench.checker.errors import Rejected
from workbench.checker.registry import needs
from workbench.checker.steps import in_order
from workbench.prover.proving import by
from workbench.reading.conventions import read
from workbench.reading.parser import parse


def term(text):
    return read(parse(text))


HINGE, RAY = "max(0, 1 - t)", "{x: x >= a}"
SQUARES = term("forall t where t >= 1: t^2 >= 1")


@pytest.mark.parametrize(
    ("rule", "true", "false"),
    [
        ("equal_from_both_sides", ("forall x: 2*x == x + x", {}), ("forall x: abs(x) == x", {})),
        ("equal_from_both_sides", ("forall x: 2*x == x + x", {}), ("forall x: x != x", {})),
        ("sides_are_equal", ("forall x: 2*x <= x + x", {}), ("forall x: 2*x < x + x", {})),
        ("exact_condition", ("forall k: 2*k > 0 iff k > 0", {}), ("forall k: 2*k >= 0 iff k > 0", {})),
        (
            "unused_variable",
            ("forall (x, y) where y > x: x^2 >= 0", {"name": "y"}),
            ("forall (x, y) where y > x: y^2 > 0", {"name": "y"}),
        ),
        (
            "bounded_by_neighbour",
            ("4 >= 1", {"fact": SQUARES, "point": term("2")}),
            ("0 >= 1", {"fact": SQUARES, "point": term("0")}),
        ),
        ("linear_over_c", ("forall z in C: z == 1 implies 2*z == 2", {}), ("forall z in C: z^2 != -1", {})),
    ],
)
def test_a_near_miss_is_refused(rule, true, false):
    assert by(rule, term(true[0]), **true[1]).claim == term(true[0])
    with pytest.raises(Rejected):
        by(rule, term(false[0]), **false[1])


@pytest.mark.parametrize(
    ("rule", "claim", "data", "cause"),
    [
        ("calibrated_by_delta", f"calibrated({HINGE}, robust=1/5)", {"bound": term("1")}, "least norm"),
        (
            "excess_by_a_point",
            f"excess({HINGE}, at=1/2) >= 1/2",
            {"fact": term("psi(exp(-t), at=1/2) <= 1/2")},
            "another psi",
        ),
    ],
)
def test_another_query_is_refused(rule, claim, data, cause):
    with pytest.raises(Rejected, match=cause):
        needs(rule, term(claim), data)


def test_a_point_needs_the_law_of_its_own_loss():
    law = term("forall eps: delta((1 - t)^2) == eps^2")
    assert law in needs("at_a_point", term("delta((1 - t)^2, at=1/2) == 1/4"), {"law": law})
    with pytest.raises(Rejected):
        needs("at_a_point", term(f"delta({HINGE}, at=1/2) == 1/4"), {"law": law})


def test_a_slope_ratio_exists_unless_the_left_slope_is_zero(ask):
    steps = in_order(ask("discrepancy(max(0, t))").steps)
    step = next(step for step in steps if step.rule == "no_slope_ratio")
    with pytest.raises(Rejected):
        by("no_slope_ratio", term(str(step.claim).replace("max(0, t)", "max(-t, t)")), **step.data)
