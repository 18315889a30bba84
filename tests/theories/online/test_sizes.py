"""Classes that cannot be listed: their sizes, and the dimensions that follow."""

import operator
import random

import pytest
from scale import cases

import workbench as wb

ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("size({x: x >= a})", "oo"),
        ("size({x in C: x == a})", "oo"),
        ("size({x: a*x > 0})", "3"),
        ("size({x: x < a where a^2 < 0})", "0"),
        ("size({x in Z: (x - a) % 5 == 0 where a in Z})", "5"),
        ("growth({x in N: (x + b) % 3 != 2 where b in N}, 2)", "3"),
        ("size({x in 1..1000000: x < a})", "1000001"),
        ("ldim({x in 1..1000000: x < a})", "19"),
        ("ldim({x in 1..2^20 - 1: x >= a})", "20"),
        ("ldim({x in 1..2^20 - 2: x >= a})", "19"),
        ("ldim({x: x > 2*a where a in 1..1000000})", "19"),
        ("vc({x in {2, 3, 5}: n % x == 0 where n in N})", "3"),
        ("ldim({x: cosh(x - a) <= 1})", "1"),
    ],
)
def test_exact_values(ask, question, value):
    assert str(ask(question).value_term) == value


def test_a_periodic_ladder(ask):
    assert ask("ladder({x in 0..3: (x + b) % 3 != 2 where b in N}, 1)").status == "proved"
    assert ask("ladder({x in 0..3: (x + b) % 3 != 2 where b in N}, 2)").status == "refuted"


def test_a_table_that_would_fill_the_memory_is_not_begun():
    with pytest.raises(wb.InputError, match="only a finite class"):
        wb.shift("{x in 1..1000000: x < a}")


@pytest.mark.parametrize("seed", range(cases(4)))
def test_thresholds_on_a_long_range(ask, seed):
    draw = random.Random(seed)
    low, op = draw.randint(-9, 9), draw.choice(list(ORDERS))
    points = range(low, low + draw.randint(6000, 9000))
    cuts = range(points[0] - draw.randint(0, 1), points[-1] + draw.randint(1, 2))
    # The concepts are nested, so the places at which their edges fall tell them apart.
    shift = ORDERS[op](0, 0) == ORDERS[op](0, 1)
    edges = {min(max(cut + shift, points.start), points.stop) for cut in cuts}
    subject = f"{{x in {points[0]}..{points[-1]}: x {op} a where a in {cuts[0]}..{cuts[-1]}}}"
    assert ask(f"ldim({subject})").value == len(edges).bit_length() - 1
