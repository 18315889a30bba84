"""Dimensions that need orders of points, thresholds in an intersection, rotations or a curved boundary."""

import itertools
import random

import pytest

from workbench.checker.terms import Num
from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.theories.classes.realiser import Realiser
from workbench.theories.growth.procedures.orders import orders_above
from workbench.theories.growth.thresholds import as_thresholds, axes_of


def family(text):
    return read(parse(f"vc({text})")).args[0]


@pytest.mark.parametrize(
    ("text", "dimension", "cited"),
    [
        ("{(x, y): x <= a and (x - c)^2 + (y - d)^2 <= r}", 4, "theorem:thresholds_in_a_meet"),
        ("{(x, y): x < a or x > a + 2*s or y < b or y > b + s}", 3, "theorem:windows_of_one_width"),
        ("{(x, y): a <= x <= b and c <= y <= d or x >= f and y >= g}", 8, "procedure:orders_along_axes"),
        (
            "{(x, y): exists s where 0 <= s <= 1: x == a + s*c and y == b + s*d}",
            None,
            "theorem:images_of_a_polytope",
        ),
    ],
)
def test_an_upper_bound(ask, text, dimension, cited):
    result = ask(f"vc({text}) == {dimension}" if dimension else f"vc({text}) <= 5")
    assert result.status == "proved"
    assert cited in result.rests_on


@pytest.mark.parametrize("seed", range(6))
def test_the_shattered_orders_are_those_that_thresholds_on_a_grid_shatter(seed):
    draw = random.Random(seed)
    sides = [f"{axis} {draw.choice(['<', '>='])} {name}" for axis, name in zip("xyxy", "abcd", strict=True)]
    ops = [draw.choice(["and", "or"]) for _ in range(3)]
    text = f"({sides[0]} {ops[0]} {sides[1]}) {ops[1]} ({sides[2]} {ops[2]} {sides[3]})"
    holds, cuts = eval(f"lambda x, y, a, b, c, d: {text}"), list(itertools.product(range(5), repeat=4))
    expected = {
        order
        for order in itertools.permutations(range(4))
        if len({tuple(holds(x, y, *cut) for y, x in enumerate(order)) for cut in cuts}) == 16
    }
    subject = family(f"{{(x, y): {text}}}")
    assert list(map(str, axes_of(subject))) == ["x", "y"]
    assert {order for _, order in orders_above(as_thresholds(subject), 4, 15)} == expected


def test_sampled_rotations_lie_exactly_on_their_sphere():
    points = [tuple(parse(str(c)) for c in point) for point in ((1, 0, 0), (0, 1, 0), (0, 0, 1))]
    realiser = Realiser(family("{(x, y, z): u*x + v*y + w*z >= 1 where 2*u^2 + 2*v^2 + 2*w^2 == 18}"), points)
    realiser.sample(3)
    assert len(realiser.found) == 8
    for concept in realiser.found.values():
        assert all(isinstance(entry, Num) for entry in concept)
        assert sum(entry.value**2 for entry in concept) == 9
