"""Exact risks and regrets of piecewise-quadratic losses, in Fractions, with nothing from the workbench."""

import itertools
from dataclasses import dataclass
from fractions import Fraction

from hypothesis import strategies as st

HALF = Fraction(1, 2)


@dataclass(frozen=True)
class Loss:
    """Piece i is a*t^2 + b*t + c, up to knot i, which it includes if `closed[i]`."""

    knots: tuple
    pieces: tuple
    closed: tuple

    def piece_at(self, t):
        passed = (
            t > knot or (t == knot and not closed)
            for knot, closed in zip(self.knots, self.closed, strict=True)
        )
        return self.pieces[sum(passed)]

    def __call__(self, t):
        a, b, c = self.piece_at(t)
        return a * t * t + b * t + c

    def text(self, t="t"):
        formulas = [
            f"({a})*{t}^2 + ({b})*{t} + ({c})" if a else f"({b})*{t} + ({c})" for a, b, c in self.pieces
        ]
        tests = [
            f"{t} {'<=' if closed else '<'} {knot}"
            for knot, closed in zip(self.knots, self.closed, strict=True)
        ]
        return (
            " ".join(f"{f} if {test} else" for f, test in zip(formulas, tests, strict=False))
            + f" {formulas[-1]}"
        )


def _pairs(loss, eta, low, high):
    """(L(t), L(-t)) at each place in [low, high] where the risk may have its infimum, limits included."""
    inner = {s * knot for knot in loss.knots for s in (1, -1)} | {Fraction(0)}
    cuts = sorted(
        {
            t
            for t in (*inner, low, high)
            if t is not None and (low is None or t >= low) and (high is None or t <= high)
        }
    )
    yield from ((loss(t), loss(-t)) for t in cuts)
    ends = [None] * (low is None) + cuts + [None] * (high is None)
    for left, right in itertools.pairwise(ends):
        inside = right - 1 if left is None else left + 1 if right is None else (left + right) / 2
        (a, b, c), (p, q, r) = loss.piece_at(inside), loss.piece_at(-inside)
        places = [t for t in (left, right) if t is not None]
        if (bend := eta * a + (1 - eta) * p) > 0:
            vertex = ((1 - eta) * q - eta * b) / (2 * bend)
            places += [vertex] * ((left is None or left < vertex) and (right is None or vertex < right))
        yield from ((a * t * t + b * t + c, p * t * t - q * t + r) for t in places)


def least_risk(loss, eta, low=None, high=None):
    return min(eta * x + (1 - eta) * y for x, y in _pairs(loss, eta, low, high))


def regret(loss, eta, side=1, bound=None):
    """Of the best score that does not predict the label `side`."""
    low, high = (-bound, bound) if bound else (None, None)
    wrong = (low, Fraction(0)) if side > 0 else (Fraction(0), high)
    return least_risk(loss, eta, *wrong) - least_risk(loss, eta, low, high)


def _kinks(loss, bound=None):
    """The eta at which two scores of a piecewise-linear loss have the same risk."""
    kinks = {Fraction(0), Fraction(1)}
    for (x, y), (u, v) in itertools.combinations(set(_pairs(loss, HALF, bound and -bound, bound)), 2):
        if (x - y) != (u - v):
            kinks.add((v - y) / ((x - y) - (u - v)))
    return kinks


def delta(loss, eps, cost=None, bound=None):
    """Exact if the loss is piecewise linear, or never increases: the worst eta is then an end or a kink."""
    kinks = _kinks(loss, bound)
    found = []
    for side in (1, -1):
        nearest = cost + side * eps if cost else HALF + side * eps / 2
        etas = [eta for eta in (nearest, *kinks) if 0 <= eta <= 1 and side * (eta - nearest) >= 0]
        found += [regret(loss, eta, side, bound) for eta in etas]
    return min(found)


def psi(loss, eps):
    """For a piecewise-linear loss: the lowest chord of the regrets at the kinks, and the origin."""
    graph = [(0, 0), *((2 * eta - 1, regret(loss, eta)) for eta in _kinks(loss) if HALF < eta <= 1)]
    chords = ((a, b) for a, b in itertools.permutations(graph, 2) if a[0] < eps <= b[0])
    return min(y + (v - y) * (eps - x) / (u - x) for (x, y), (u, v) in chords)


def is_convex(loss):
    for knot, (a, b, c), (p, q, r) in zip(loss.knots, loss.pieces, loss.pieces[1:], strict=False):
        if (a - p) * knot**2 + (b - q) * knot + c - r != 0 or 2 * a * knot + b > 2 * p * knot + q:
            return False
    return all(a >= 0 for a, _, _ in loss.pieces)


def _halves(low, high):
    return st.integers(2 * low, 2 * high).map(lambda n: Fraction(n, 2))


@st.composite
def losses(draw, quadratic=False, decreasing=False, most_knots=3):
    """Losses that are bounded below, built from the right, with kinks and sometimes jumps."""
    knots = sorted(draw(st.sets(_halves(-2, 2), min_size=1, max_size=most_knots)))
    last_slope = 0 if decreasing else draw(_halves(0, 1))
    pieces = [(Fraction(0), Fraction(last_slope), draw(_halves(0, 1)))]
    for knot in reversed(knots):
        a, b, c = pieces[0]
        outermost = knot == knots[0]
        height = (
            a * knot**2
            + b * knot
            + c
            + draw(st.sampled_from([0, 0, 0, HALF, 1] + [-HALF] * (not decreasing)))
        )
        slope = draw(_halves(-2, 0 if decreasing or outermost else 1))
        bend = draw(_halves(0, 1)) if quadratic else Fraction(0)
        pieces.insert(0, (bend, slope - 2 * bend * knot, height - slope * knot + bend * knot**2))
    return Loss(tuple(knots), tuple(pieces), tuple(draw(st.booleans()) for _ in knots))
