"""least, sample_size and deviation against plain search."""

import itertools
import math
import random

import mpmath as mp
import pytest
from scale import cases

import workbench as wb

PLANES, INTERVALS = "{(x, y): w1*x + w2*y + b >= 0}", "{x: a <= x <= b}"
SEARCHES = [
    ("{a}*sauer(2*n, {b}) < 2^n", lambda n, a, b: a * sum(math.comb(2 * n, i) for i in range(b + 1)) < 2**n),
    ("abs(n - {a}*{b}) < 1 or n > 10^6", lambda n, a, b: n == a * b),
    ("sin(n*{b}) > 1 - 1/{a}^2", lambda n, a, b: mp.sin(n * b) > 1 - mp.mpf(1) / a**2),
    ("n >= {a}*log(n + {b} + 1)", lambda n, a, b: n >= a * mp.log(n + b + 1)),
    ("sum(k^{b} for k in 1..n) >= {a}^3", lambda n, a, b: sum(k**b for k in range(1, n + 1)) >= a**3),
    ("binomial(n, {b}) > {a}*n", lambda n, a, b: math.comb(n, b) > a * n),
]


@pytest.mark.parametrize("seed", range(cases(6)))
def test_least_agrees_with_counting_up(seed, ask):
    chance = random.Random(seed)
    text, test = SEARCHES[seed % len(SEARCHES)]
    a, b, start = chance.randint(5, 60), chance.randint(2, 5), chance.randint(0, 9)
    result = ask(f"least(n in N where n >= {start}: {text.format(a=a, b=b)})")
    assert result.value == next(n for n in itertools.count(start) if test(n, a, b))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("least(m in N: (1 - 1e-6)^m <= 1e-3)", "6907752"),
        ("least(n in Z: n^3 >= -100)", "-4"),
        ("least(x: x^2 >= 2 and x > 0)", "sqrt(2)"),
        ("least(m in N: m >= c)", "max(0, ceil(c))"),
        ("least(n in {3, 5, 1}: n > 2)", "3"),
        (f"least(n in 1..9: not shatters({INTERVALS}, 1..n))", "3"),
        ("sample_size(0, eps=0.5, delta=0.5, bound='blumer')", "16"),
        ("sample_size(oo, eps=0.1, delta=0.1)", "oo"),
        ("sample_size([{}, {1}, {2}], eps=0.1, delta=0.05, bound='finite')", "41"),
        (f"erm({INTERVALS}, [1, 2, 2, 4, 5], [1, -1, 1, 1, -1])", "1/5"),
        ("erm([{}, {1}, {1, 2}], [1, 2, 2], [0, 1, 1])", "1/3"),
        (f"erm({PLANES}, [(0, 0), (1, 1), (0, 1), (1, 0)], [1, 1, 0, 0])", "1/4"),
    ],
)
def test_values_replay(text, expected, ask, replays):
    result = ask(text)
    assert str(result.value_term) == expected
    assert replays(result)


def sauer(n, d):
    return sum(math.comb(n, i) for i in range(d + 1))


@pytest.mark.parametrize("seed", range(cases(6)))
def test_the_agnostic_sample_size_is_the_first_that_meets_the_formula(seed, ask):
    chance = random.Random(seed)
    d, eps, delta = chance.randint(0, 4), chance.randint(50, 99) / 100, chance.randint(1, 99) / 100

    def meets(n):
        return (
            4 * math.sqrt(2 * math.log(2 * sauer(n, d)) / n) + math.sqrt(2 * math.log(1 / delta) / n) <= eps
        )

    assert ask(f"sample_size({d}, eps={eps}, delta={delta})").value == next(filter(meets, itertools.count(1)))


def test_the_table_has_a_row_for_each_theorem(ask, replays):
    result = ask(f"sample_size({PLANES}, eps=0.1, delta=0.05)")
    table = result.to_dict()["witness"]["table"]
    assert table["columns"] == ["bound", "value", "formula", "assumes", "source"]
    assert [row[1] for row in table["rows"]] == ["1686", "89190", *["needs a finite class"] * 2]
    assert replays(result)


def test_a_huge_dimension_is_bounded(ask, replays):
    result = ask("sample_size(10^6, eps=0.1, delta=0.05, bound='growth')")
    assert result.status == "bounded"
    assert 0.9 < result.lower / result.upper < 1
    assert replays(result)


@pytest.mark.parametrize(("size", "vacuous"), [(20, True), (5000, False)])
def test_deviation_says_when_it_is_vacuous(size, vacuous, ask):
    result = ask(f"deviation({INTERVALS}, n={size}, delta=0.1)")
    expected = 2 * math.sqrt(2 * math.log(2 * sauer(size, 2)) / size) + math.sqrt(math.log(10) / (2 * size))
    assert float(result.value) == pytest.approx(expected, rel=1e-12)
    assert ("vacuous" in repr(result)) == vacuous


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sample_size(3, eps=1, delta=0.05)", "eps must"),
        ("sample_size(3, eps=0.1, delta=0, bound='blumer')", "delta must"),
        ("sample_size(-1, eps=0.1, delta=0.1)", "VC dimension must"),
        ("sample_size(3, eps=0.1, delta=0.1, bound='finite')", "needs a finite class"),
        ("deviation(3, n=0, delta=0.1)", "n must"),
        (f"erm({INTERVALS}, [1, 2], [1])", "2 point.*, but 1"),
        (f"erm({INTERVALS}, [1, 2], [0, -1])", "labels must"),
        (f"erm({INTERVALS}, [], [])", "no examples"),
        ("erm({x: x > a where a > 1, a < 0}, [1], [1])", "no concept"),
    ],
)
def test_bad_input_names_its_cause(text, cause, ask):
    with pytest.raises(wb.InputError, match=cause):
        ask(text)
