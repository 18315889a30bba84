"""Random formulas against Python's own evaluation of them, and a plain recursion for the dimension."""

import functools
import itertools
import math
import random
from fractions import Fraction

import pytest
from scale import cases

LINKS = ["x - a", "x + a - 1", "2*x - b", "x - a - b", "abs(x) - a", "x + b"]
EQUATIONS = ["{} == 0", "{} != 0", "abs({}) <= 0", "abs({}) > 0"]
OTHERS = ["x > 0", "a > 0", "x == 1", "x >= b", "x + a < 1", "max(x, a) == x"]
GRID = [Fraction(n) for n in range(-3, 4)]


def random_formula(draw):
    def atom():
        return (
            draw.choice(OTHERS) if draw.random() < 0.25 else draw.choice(EQUATIONS).format(draw.choice(LINKS))
        )

    return f"({atom()}) {draw.choice(['and', 'or'])} ({atom()})"


@functools.cache
def littlestone(concepts):
    sides = (
        [frozenset(concept for concept in concepts if (point in concept) == label) for label in (True, False)]
        for point in frozenset().union(*concepts)
    )
    return max((1 + min(map(littlestone, pair)) for pair in sides if all(pair)), default=0)


def number(term):
    return math.inf if str(term) == "oo" else Fraction(str(term))


@pytest.mark.parametrize("seed", range(cases(12)))
def test_the_dimension_bounds_each_restriction_and_the_vc_dimension(ask, seed):
    draw = random.Random(seed)
    formula = random_formula(draw)
    family = f"{{x: {formula} where (a, b) in R}}"

    def inside(x, a, b):
        return eval(formula, {"x": x, "a": a, "b": b})

    result = ask(f"ldim({family})")
    assert result.status == "exact"
    dimension = number(result.value_term)

    points = draw.sample(GRID, 5)
    traces = frozenset(
        frozenset(x for x in points if inside(x, a, b)) for a, b in itertools.product(GRID, repeat=2)
    )
    restricted = number(ask(f"ldim(restrict({family}, [{', '.join(map(str, points))}]))").value_term)
    assert littlestone(traces) <= restricted <= dimension
    assert number(ask(f"vc({family})").value_term) <= dimension

    shown = result.shows["tree"]
    depth = len(shown["nodes"]).bit_length()
    assert depth == dimension or dimension == math.inf
    for path, leaf in zip(itertools.product((0, 1), repeat=depth), shown["leaves"], strict=True):
        position = 0
        for label in path:
            assert inside(number(shown["nodes"][position]), number(leaf["a"]), number(leaf["b"])) == label
            position = 2 * position + 1 + label
