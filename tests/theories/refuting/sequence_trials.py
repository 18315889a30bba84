"""How each theorem about sums or distributions is tried."""

import math

from small_instances import Trial
from small_interpreter import UNDEFINED
from small_models import need


def mean_of(X, f):
    return sum(p * f(x) for x, p in X)


def has_mean(X, f, m):
    try:
        return math.isclose(mean_of(X, f), m, abs_tol=1e-9)
    except UNDEFINED:
        return False


def one_of(*values):
    return lambda v: v.chance.choice(values)


def mostly(right, wrong):
    return lambda v: right(v) if v.chance.random() < 0.8 else wrong(v)


def means(v):
    return tuple(mean_of(v.X, f) if has_values(v.X, f) else 0 for f in v.f)


def has_values(X, f):
    try:
        return mean_of(X, f) is not None
    except UNDEFINED:
        return False


def near_f(v):
    other = v.chance.randint(-2, 3)
    return lambda i: v.f(i) + (i == other)


def slope_at_infinity(f, *_):
    need(abs(f(10**9) - f(10**8)) < 1e-6)
    return round(f(10**9), 3)


LAWS = (((0, 1),), ((-1, 0.5), (1, 0.5)), ((0.5, 0.25), (2, 0.75)), ((0, 0.5), (1, 0.25), (2, 0.25)))
FUNCTIONS = (lambda x: x, lambda x: x * x, lambda x: x >= 1, math.log, lambda x: 1 / x, lambda x: 1)
TAILS = (lambda j: 1 - 3 / j, lambda j: -1, lambda j: 2 / j - 1, lambda j: -1 / j)
LAST = mostly(lambda v: v.b - 1, one_of(0, 1, 2))
TRIALS = {
    "termwise": Trial(given={"count": lambda v: v.chance.choice((0, 1, 2))}, ranges={"k": (0, 1, 2)}),
    "sums_differ_at_one_index": Trial(given={"g": near_f}, ranges={"d": (-1, 0, 1)}, cases=600),
    "sum_splits": Trial(given={"c": mostly(lambda v: v.m + 1, one_of(0, 1, 2))}),
    "last_of_the_terms": Trial(given={"m": LAST}),
    "majorant": Trial(
        given={
            "X": one_of(*LAWS),
            "f": lambda v: tuple(v.chance.choice(FUNCTIONS) for _ in range(v.l)),
            "m": mostly(means, lambda v: (-2,) * v.l),
        },
        queries={"distributed": lambda X, a, b: all(a <= x <= b for x, _ in X), "has_mean": has_mean},
    ),
    "eventually_positive": Trial(
        given={"f": one_of(*TAILS)}, ranges={"j": range(12)}, queries={"limit": slope_at_infinity}
    ),
    "sum_of_squares": Trial(ranges={"k": (0, 1, 2)}),
    "even_power": Trial(ranges={"a": (0, 1, 2, 3, 4, -2)}),
}
