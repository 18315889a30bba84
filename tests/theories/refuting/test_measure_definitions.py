"""The definitions of the further measures against their oracles, and the counts behind some theorems."""

import math
import random

import measure_oracles as oracles
import pytest
from measure_trials import LABELS, MEASURES, TRIALS, Functions, of_rows, rademacher
from scale import cases
from small_instances import blank
from small_interpreter import Interpreter
from small_models import QUERIES, growth, table

from workbench.checker.terms import Call, Var


def test_a_limit_of_concepts_takes_ever_more_examples():
    """`limit_of_concepts`, and `curve_of_limits` at each of its concepts: a sample that misses the points
    where a near concept differs fits that too."""
    for size in range(1, 6):
        singletons = {tuple(int(x == a) for x in range(size)) for a in range(-1, size)}
        assert oracles.teaching(singletons) == size


@pytest.mark.parametrize("square", [1, 4])
def test_the_complexity_of_a_disc_is_its_mean_length(square):
    """`euclidean_ball` in the plane, on a polygon."""
    angles = [2 * math.pi * step / 400 for step in range(400)]
    points = ((1, 2), (3, -1), (1, 2))
    F = Functions(points, angles, lambda t, x: square**0.5 * (x[0] * math.cos(t) + x[1] * math.sin(t)))
    search = TRIALS["euclidean_ball"].search("euclidean_ball")
    stated = search.read(search.conclusion.children[1], {"x": points, "u": points, "d": 2, "square": square})
    assert rademacher(F, points) == pytest.approx(stated, rel=1e-4)


def test_counts_behind_the_density():
    """Growth is between n + 1 and `sauer(n, vc)` until it levels off."""
    chance = random.Random(0)
    for H in (blank(chance, range(4), range(chance.randint(1, 12))) for _ in range(cases(20))):
        for n in range(5):
            assert (
                min(n + 1, len(H.rows))
                <= growth(H, n)
                <= sum(math.comb(n, i) for i in range(QUERIES["vc"](H) + 1))
            )


@pytest.mark.parametrize(
    ("name", "more"),
    [
        *((name, ()) for name in MEASURES if name not in ("fat", "covering", "packing", "rademacher", "rtd")),
        ("fat", (0.5,)),
        ("covering", (1,)),
        ("packing", (1,)),
        ("rademacher", ((0, 1, 1),)),
    ],
    ids=str,
)
def test_a_definition_gives_what_its_oracle_does(name, more):
    chance = random.Random(name)
    for size in (1, 2, 3, 3, 3):
        rows = [tuple(chance.randrange(3) for _ in range(2)) for _ in range(size)]
        for F in (of_rows(rows), table([[y % 2 for y in row] for row in rows], 2)):
            values = {f"a{place}": argument for place, argument in enumerate((F, *more))}
            read = Interpreter(LABELS | {"n": range(3)})
            assert read(Call(name, tuple(map(Var, values))), values) == pytest.approx(
                MEASURES[name](F, *more)
            ), F
