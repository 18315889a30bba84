"""Dimensions that need orders of points, thresholds in an intersection, rotations or a curved boundary."""

import itertools
import random

import pytest
from small_interpreter import Interpreter

from workbench.checker.terms import Num
from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.reading.schemas import read_schema
from workbench.theories.classes.realiser import Realiser
from workbench.theories.growth.procedures.orders import orders_above
from workbench.theories.growth.thresholds import as_thresholds, axes_of
from workbench.theories.library import entries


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


@pytest.mark.parametrize("lines", [False, True])
def test_the_types_of_the_theorem_allow_all_real_points_and_cuts(lines):
    draw, read = random.Random(0), Interpreter()
    text = read_schema(
        "is_type(lines, quadruples(5, t)) and are_cuts(lines, c, triples(5, t), quadruples(5, t))",
        entries(),
        ("lines", "t", "c"),
    )
    for _ in range(60):
        places = list(itertools.product(range(3), repeat=2))
        points = draw.sample(places, 5) if lines else sorted((draw.random(), draw.random()) for _ in range(5))
        colex = sorted(itertools.combinations(points, 3), key=lambda three: [*map(points.index, three)][::-1])
        areas = [(q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]) for p, q, r in colex]
        sides = [[draw.randint(-2, 2) for _ in range(3)] for _ in range(30)]
        cuts = tuple(tuple(a * x + b * y + c / (2 - lines) for x, y in points) for a, b, c in sides if a or b)
        given = {"t": [int(not area) for area in areas], "c": tuple(tuple(map(abs, cut)) for cut in cuts)}
        assert read(text, {"lines": lines} | (given if lines else {"t": areas, "c": cuts}))
