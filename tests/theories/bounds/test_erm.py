"""erm against trying every concept, and its procedure against near misses."""

import itertools
import random
from fractions import Fraction

import pytest
from scale import cases

from workbench.checker.errors import Rejected
from workbench.prover.proving import by
from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.theories.bounds.procedures.empirical_risk import fewest_negative

BETWEEN = "{x: a <= x <= b}"
LINE = f"erm({BETWEEN}, [1, 2, 3], [1, 0, 1])"
XOR = "[(0, 0), (1, 1), (0, 1), (1, 0)], [1, 1, 0, 0]"


def fewest_with_intervals(points, labels, count):
    cuts = [place - 0.5 for place in range(max(points) + 2)]
    return min(
        sum(label != sum(cut < x for cut in ends) % 2 for x, label in zip(points, labels, strict=True))
        for ends in itertools.combinations_with_replacement(cuts, 2 * count)
    )


@pytest.mark.parametrize("seed", range(cases(6)))
def test_erm_on_the_line_agrees_with_trying_every_concept(seed, ask):
    chance, count = random.Random(seed), 1 + seed % 2
    points = [chance.randrange(9) for _ in range(chance.randint(1, 14))]
    labels = [chance.randrange(2) for _ in points]
    result = ask(f"erm(intervals({count}), {points}, {labels})")
    fewest = fewest_with_intervals(points, labels, count)
    assert result.value == Fraction(fewest, len(points))
    assert len(result.witness["misclassified"]) == fewest


@pytest.mark.parametrize("seed", range(cases(2)))
def test_erm_of_rectangles_agrees_with_trying_every_concept(seed, ask):
    chance = random.Random(seed)
    points = [(chance.randrange(4), chance.randrange(4)) for _ in range(9)]
    labels = [chance.randrange(2) for _ in points]

    def wrong(a, b, c, d):
        return sum(
            label != (a <= x <= b and c <= y <= d) for (x, y), label in zip(points, labels, strict=True)
        )

    result = ask(f"erm({{(x, y): a <= x <= b and c <= y <= d}}, {points}, {labels})")
    fewest = min(itertools.starmap(wrong, itertools.product(range(4), repeat=4)))
    assert result.value == Fraction(fewest, len(points))
    assert wrong(**{name: float(at) for name, at in result.witness["minimiser"].items()}) == fewest


def fewest_on_a_grid(points, labels, slopes):
    """Half-planes with these normals give every labeling of a grid of 4 by 4."""
    heights = ([a * x + b * y for x, y in points] for a in range(-6, 7) for b in slopes)
    return min(
        sum(label != (height >= cut) for height, label in zip(each, labels, strict=True))
        for each in heights
        for cut in (*each, 99)
    )


@pytest.mark.parametrize("seed", range(cases(4)))
def test_erm_of_half_planes_agrees_with_trying_every_concept(seed, ask):
    chance = random.Random(seed)
    subject, slopes = [("halfspaces(2)", range(-6, 7)), ("{(x, y): y < a*x + b}", range(-6, 0))][seed % 2]
    points = [(chance.randrange(4), chance.randrange(4)) for _ in range(90 if seed == 2 else 14)]
    labels = [chance.randrange(2) for _ in points]
    result = ask(f"erm({subject}, {points}, {labels})")
    assert result.value == Fraction(fewest_on_a_grid(points, labels, slopes), len(points))
    assert result.rests_on == ("checker", "search", "procedure:counted_errors")


@pytest.mark.parametrize("seed", range(cases(60)))
def test_the_sweep_finds_the_best_open_cell(seed):
    chance, width = random.Random(seed), 1 + seed % 3
    rows = [row for _ in range(7) if any(row := tuple(chance.choices((-1, 0, 1), k=width)))]
    weights = itertools.product(range(-4, 5), repeat=width)
    values = ([sum(map(int.__mul__, row, w)) for row in rows] for w in weights)
    assert fewest_negative(rows) == min(sum(v < 0 for v in each) for each in values if all(each))


def counted(claim, **data):
    concepts = {row: [read(parse(str(n))) for n in each] for row, each in data.pop("concepts").items()}
    return by("counted_errors", read(parse(claim)), concepts=concepts, **data)


WIDE, ALL = {"111": (1, 3)}, {"1111": (0, 0, 1)}
# A right claim with its data, and then claims or data that must be refused in their place.
STEPS = [
    (
        (f"{LINE} <= 1/3", {"concepts": WIDE}),
        {"concepts": {"101": (1, 3)}},
        {"concepts": {}},
        f"{LINE} <= 0",
        f"{LINE} == 1/3",
        "erm({x: a <= x <= b where a > 5}, [1, 2, 3], [1, 0, 1]) <= 1/3",
        f"erm({BETWEEN}, [1, 2, 3], [1, 0]) <= 1/2",
        f"erm({BETWEEN}, [1, 2, 3], [1, 0, -1]) <= 1",
    ),
    ((f"{LINE} >= 1/3", {"concepts": WIDE}), {"concepts": {}}, {"parts": 1}, f"{LINE} >= 2/3"),
    ((f"{LINE} >= 1/3", {"concepts": WIDE, "runs": (3, 2)}), {"runs": (2, 1)}, f"{LINE} >= 2/3"),
    (
        (f"erm(halfspaces(2), {XOR}) >= 1/4", {"concepts": ALL, "parts": 1}),
        {"parts": 2},
        {"parts": -1},
        f"erm(halfspaces(2), {XOR}) >= 1/2",
        f"erm({{(x, y): a*(x - y)^2 + b*x + c >= 0}}, {XOR}) >= 1/4",
        f"erm({{(x, y): a*x + b*y + c != 0}}, {XOR}) >= 1/4",
    ),
    (
        ("erm([{1}, {1, 2}], [1, 2], [0, 1]) == 1/2", {"concepts": {}, "samples": []}),
        "erm([{1}, {1, 2}], [1, 2], [0, 1]) == 1",
        "erm([{1}, {1, 2}], [1, 2], [0, 1]) == 0",
    ),
]


@pytest.mark.parametrize(("step", "change"), [(step, each) for step, *changes in STEPS for each in changes])
def test_a_near_miss_is_refused(step, change):
    claim, data = step
    counted(claim, **data)
    with pytest.raises(Rejected):
        counted(change, **data) if isinstance(change, str) else counted(claim, **data | change)


def test_runs_must_be_limited_from_both_labels():
    # No concept has a 0 before a 1, which says nothing of the rows that start with 1.
    with pytest.raises(Rejected):
        counted("erm({x: x <= a}, [1, 2], [1, 1]) >= 1", concepts={"11": (5,)}, runs=(1,))
