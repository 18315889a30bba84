"""Random piecewise-linear losses, against SciPy's linear programs at single distributions."""

import itertools
import random
from fractions import Fraction

import numpy as np
import pytest
from scale import cases
from scipy.optimize import linprog

from workbench.checker.evaluate import value
from workbench.checker.steps import in_order
from workbench.checker.terms import OO
from workbench.reading.parser import parse

CLOSE = 1e-7


def unit(classes, k):
    return np.eye(classes)[k]


# The text of a summand with the margin m, and for each label its maxima, as lists of (slopes, constant).
SUMMANDS = {
    "max(0, {m} - f[y] + max(f[j] for j != y))": lambda n, y, m: [
        [(unit(n, j) - unit(n, y), m) for j in range(n) if j != y]
    ],
    "sum(max(0, {m} - f[y] + f[j]) for j != y)": lambda n, y, m: [
        [(unit(n, j) - unit(n, y), m)] for j in range(n) if j != y
    ],
    "sum(max(0, {m} + f[j]) for j != y)": lambda n, y, m: [[(unit(n, j), m)] for j in range(n) if j != y],
    "max(0, {m} - f[y])": lambda n, y, m: [[(-unit(n, y), m)]],
    "max(0, {m} + y/2 - f[y])": lambda n, y, m: [[(-unit(n, y), m + y / 2)]],
}


class RandomLoss:
    def __init__(self, seed):
        rng = random.Random(seed)
        self.classes, self.zero_sum = rng.choice((2, 3, 3, 3, 4)), rng.random() < 0.5
        shapes = list(SUMMANDS)[: 4 if self.classes == 4 else 5]
        chosen = rng.sample(shapes, 1 if self.classes == 4 else rng.choice((1, 2)))
        self.parts = [(shape, rng.randint(1, 3), Fraction(rng.randint(0, 4), 2)) for shape in chosen]
        formula = " + ".join(f"{weight}*{shape.format(m=m)}" for shape, weight, m in self.parts)
        self.text = f"{formula}, classes={self.classes}" + ", subject_to=sum(f[j] for j) == 0" * self.zero_sum

    def least_risk(self, p, top=None):
        n = self.classes
        maxima = [
            (weight * float(p[y]), pieces)
            for shape, weight, m in self.parts
            for y in range(n)
            for pieces in SUMMANDS[shape](n, y, float(m))
        ]
        size = len(maxima)
        rows = [([*a, *-unit(size, k)], -b) for k, (_, pieces) in enumerate(maxima) for a, b in pieces]
        if top is not None:
            rows += [([*(unit(n, j) - unit(n, top)), *[0] * size], 0) for j in range(n)]
        equation = {"A_eq": [[1] * n + [0] * size], "b_eq": [0]} if self.zero_sum else {}
        costs, bounds = [0] * n + [weight for weight, _ in maxima], [(None, None)] * n + [(0, None)] * size
        return linprog(costs, *zip(*rows, strict=True), bounds=bounds, **equation).fun

    def regrets(self, p):
        """The target regret and the least surrogate regret of each wrong prediction."""
        least = self.least_risk(p)
        return [(max(p) - p[j], self.least_risk(p, j) - least) for j in range(self.classes) if p[j] < max(p)]

    def distributions(self, count):
        rng = random.Random(0)
        rows = [row for row in itertools.product(range(7), repeat=self.classes) if len(set(row)) > 1]
        return [[Fraction(entry, sum(row)) for entry in row] for row in rng.sample(rows, count)]


def fractions(terms):
    return [term.value for term in terms]


def at(closed_form, eps):
    number = value(closed_form, {"eps": value(parse(str(eps)))})
    return np.inf if number == OO else float(number)


@pytest.mark.parametrize("seed", range(cases(10)))
def test_calibration_agrees_with_linear_programs(ask, seed):
    loss = RandomLoss(seed)
    result = ask(f"calibrated({loss.text})")
    if result.status == "refuted":
        p = fractions(result.steps[0].shows["probabilities"])
        assert sum(p) == 1 and min(surrogate for _, surrogate in loss.regrets(p)) < CLOSE
    else:
        assert result.status == "proved"
        assert all(surrogate > CLOSE for p in loss.distributions(8) for _, surrogate in loss.regrets(p))


@pytest.mark.parametrize("seed", range(cases(4)))
def test_delta_is_a_lower_bound_and_is_attained(ask, seed):
    loss = RandomLoss(1000 + seed)
    result = ask(f"delta({loss.text})")
    for p in loss.distributions(8):
        for target, surrogate in loss.regrets(p):
            assert target == 1 or at(result.value_term, target) <= surrogate + CLOSE
    for eps in (Fraction(1, 5), Fraction(1, 2), Fraction(4, 5)):
        found = [
            surrogate
            for p in on_segments(result.steps, eps)
            for target, surrogate in loss.regrets(p)
            if target >= eps
        ]
        assert min(found) == pytest.approx(at(result.value_term, eps), abs=CLOSE)


def on_segments(steps, eps):
    """The distributions at which the answer says that a regret of eps is cheapest."""
    for chord in (s.data["values"] for s in in_order(steps) if s.data.get("name") == "regret_below_chord"):
        start, end = fractions(chord["u"].children), fractions(chord["v"].children)
        best, label = int(chord["i"].value), int(chord["j"].value)
        low, high = (p[best] - p[label] for p in (start, end))
        if eps <= high:
            share = max(0, (eps - low) / (high - low)) if low < high else 1
            yield [a + share * (b - a) for a, b in zip(start, end, strict=True)]
