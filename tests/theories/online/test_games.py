import math

import pytest

import workbench as wb


@pytest.mark.parametrize("learner", ["soa", "consistent"])
@pytest.mark.parametrize(
    ("family", "inside"),
    [
        ("{x: x >= a}", lambda x, a: x >= a),
        ("{x in N: x < a where a in N}", lambda x, a: x < a),
        ("{x: sin(a*x) > 0}", lambda x, a: math.sin(a * x) > 0),
        ("{(x, y): (x - a)^2 + (y - b)^2 <= r}", lambda p, a, b, r: (p[0] - a) ** 2 + (p[1] - b) ** 2 <= r),
    ],
)
def test_the_adversary_wins_every_round_on_an_unstable_class(family, inside, learner):
    game = wb.play(family, learner, rounds=12, timeout=300)
    assert game.mistakes == 12
    assert all(inside(played.point, **game.concept) == played.label for played in game.rounds)


@pytest.mark.parametrize(
    ("family", "dimension"),
    [
        ("{(x, y): y == m*x + c}", 2),
        ("{(x, y): (x - a)^2 + (y - b)^2 == r}", 3),
        ("{x in C: x^3 + a*x^2 + b*x + c == 0}", 3),
    ],
)
def test_soa_meets_its_bound_on_a_stable_class(family, dimension):
    assert wb.play(family, "soa", rounds=10, timeout=300).mistakes == dimension


def test_soa_learns_a_circle_from_points_that_the_adversary_did_not_choose():
    learner, mistakes = wb.SOA("{(x, y): (x - a)^2 + (y - b)^2 == r}", timeout=300), 0
    for x, y in [(0, 0), (3, 4), (1, 1), (5, 0), (2, 7), (-4, 3), (0, -5), (4, 4), (-3, -4)]:
        mistakes += learner.predict((x, y)) != (label := x * x + y * y == 25)
        learner.update((x, y), label)
    assert mistakes == 3


def test_an_adversary_on_the_reals_need_not_know_the_number_of_rounds():
    adversary, low, high = wb.Adversary("{x: x >= a}", timeout=300), -math.inf, math.inf
    for prediction in [0, 1, 1] * 10:
        point = adversary.ask(1)
        assert low < point < high
        assert adversary.answer(point, prediction) == 1 - prediction
        low, high = (point, high) if prediction else (low, point)


@pytest.mark.parametrize(
    ("game", "mistakes"),
    [
        ('{x in 1..7000: x >= a where a in 1..7000}, "consistent"', 6999),
        ('{x in 1..7000: x < a}, "consistent", rounds=50', 50),
        ('restrict({x: x > a}, [i*7 % 211 for i in 1..210]), "consistent"', 210),
    ],
)
def test_many_thresholds_need_no_table(game, mistakes, ask):
    result = ask(f"mistakes({game})")
    assert result.value == mistakes
    assert not [kind for kind in result.rests_on if kind.startswith("procedure")]
