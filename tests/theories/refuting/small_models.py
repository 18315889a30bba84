"""The values that the text of a theory speaks of, kept small enough to list: domains, classes and queries."""

import functools
import itertools
import math
from dataclasses import dataclass

import finite_oracles as oracles

OO, INEXACT = math.inf, (float, complex)


class NoValue(Exception):
    pass


def need(condition):
    if not condition:
        raise NoValue


def equal(one, other):
    """Numbers are floats of a few binary digits, so a tolerance hides only rounding."""
    return one == other or ((type(one) in INEXACT or type(other) in INEXACT) and abs(one - other) < 1e-9)


def is_whole(number):
    return isinstance(number, int) or (
        isinstance(number, float) and math.isfinite(number) and equal(number, round(number))
    )


def whole(number):
    if type(number) is int:
        return number
    need(is_whole(number))
    return round(number)


@dataclass(frozen=True)
class Domain:
    """`kind` is the domain's name in the text. A finite one is a tuple instead."""

    kind: str
    parts: tuple = ()


class Class:
    """Each label is open until it is set or read. One that is read first comes from `unforced`."""

    def __init__(self, points, concepts, unforced, strays=()):
        self.points, self.concepts, self.strays = tuple(points), tuple(concepts), tuple(strays)
        self.unforced, self.labels = unforced, {}

    def __call__(self, concept, point):
        if (label := self.labels.get((concept, point))) is None:
            label = self.labels[concept, point] = bool(self.unforced(concept, point))
        return label

    def __repr__(self):
        rows = ["".join(map(str, self.row(concept, self.points))) for concept in self.concepts]
        return f"Class({self.points}, {dict(zip(self.concepts, rows, strict=True))})"

    def row(self, concept, points):
        return tuple([int(self(concept, point)) for point in points])

    def traces(self, points):
        return frozenset(self.row(concept, points) for concept in self.concepts)

    @property
    def rows(self):
        return self.traces(self.points)


def table(rows, width):
    return Class(range(width), range(len(rows)), lambda h, x: rows[h][x], strays=[-1])


def power_set(width):
    return table(list(itertools.product((0, 1), repeat=width)), width)


def sauer(n, d):
    need(whole(n) >= 0)
    return 2**n if d == OO else sum(math.comb(whole(n), i) for i in range(whole(d) + 1))


def on_rows(oracle, empty):
    cached = functools.cache(oracle)
    return lambda H, *more: cached(rows, *more) if (rows := H.rows) else empty


vc, ldim, growth = on_rows(oracles.vc, -1), on_rows(oracles.ldim, -1), on_rows(oracles.growth, 0)


def mistakes(H, learner, rounds=OO):
    return oracles.mistakes(H.rows, learner, max(0, min(rounds, 99))) if H.concepts else 0


def log_growth(H, n):
    return math.log(2 * (max(1, growth(H, n)) if isinstance(H, Class) else sauer(n, H)))


def deviation(H, n, delta):
    need(n >= 1 and 0 < delta < 1)
    return math.sqrt(8 * log_growth(H, n) / n) + math.sqrt(-math.log(delta) / (2 * n))


@functools.lru_cache(maxsize=256)
def sample_size(H, eps, delta, bound="growth"):
    need(0 < eps < 1 and 0 < delta < 1 and H != -OO)
    if bound == "growth":
        return next((n for n in range(1, 1000) if 2 * deviation(H, n, delta) <= eps), OO)
    if bound == "blumer":
        dimension = vc(H) if isinstance(H, Class) else H
        asked = max(4 * math.log2(2 / delta), 8 * dimension * math.log2(13 / eps)) / eps
        return OO if asked == OO else math.ceil(asked)
    need(isinstance(H, Class))
    odds = max(1, len(H.rows)) / delta
    return math.ceil(math.log(odds) / eps if bound == "finite" else 2 * math.log(2 * odds) / eps**2)


def shatters_tree(H, x):
    def below(concepts, node):
        if node >= len(x):
            return bool(concepts)
        return all(below([h for h in concepts if H(h, x[node]) == y], 2 * node + 1 + y) for y in (0, 1))

    return below(H.concepts, 0)


def erm(H, x, y):
    return min(sum(a != (b == 1) for a, b in zip(row, y, strict=True)) for row in H.traces(x)) / len(x)


QUERIES = {
    "vc": vc,
    "ldim": ldim,
    "growth": growth,
    "size": lambda H: len(H.rows),
    "labelings": lambda H, x: len(H.traces(x)),
    "shatters": lambda H, x: len(H.traces(x)) == 2 ** len(x),
    "shattered_sets": on_rows(lambda rows: len(oracles.shattered(rows)), 0),
    "shatters_tree": shatters_tree,
    "tree": lambda H, d: ldim(H) >= d,
    "ladder": lambda H, k: k == 0 or (bool(H.concepts) and oracles.ladder(H.rows, k)),
    "mistakes": mistakes,
    "sample_size": sample_size,
    "deviation": deviation,
    "erm": erm,
}
