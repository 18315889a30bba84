"""Limits, derivatives, integrals and series in floats, for tame functions that are singular only at 0."""

import functools
import itertools
import math

import numpy as np
from loss_interpreter import OO, Domain, Interpreter, has_value, need, remembered
from loss_models import APPLY, Line, steps

SHIFTS = (1, 1.37, 1.91, 2.53)
NODES, WEIGHTS = (part.tolist() for part in np.polynomial.legendre.leggauss(8))


def diverging(gains):
    """oo or -oo if these last gains do not die down, and None if they do. Mixed signs have no value."""
    if abs(gains[-1]) < 1e-5 or abs(gains[-1]) < 0.9 * abs(gains[-2]) < 0.81 * abs(gains[-3]):
        return None
    need(len({gain > 0 for gain in gains}) == 1)
    return math.copysign(OO, gains[-1])


def extrapolated(sums):
    """Richardson's limit of values at 1/n, 1/(2n), ..."""
    for order in range(1, len(sums)):
        sums = [b + (b - a) / (2**order - 1) for a, b in itertools.pairwise(sums)]
    return sums[0]


class Calculus(Interpreter):
    line = (*steps(-3, 3, 8), -5, 5, 9)
    of_convex_between = Line.of_convex_between

    def __init__(self):
        super().__init__()
        self.half, self.of_series = remembered(self._half), remembered(self._series)

    def grid(self, name, length, values):
        return [(t,) for t in self.line] if length else steps(-1, 1, 1) if name == "s" else self.line

    def members(self, domain, name, values):
        if domain in (Domain("N"), Domain("Z")):
            return range(0 if domain.kind == "N" else -4, 14)
        return super().members(domain, name, values)

    def of_continuous(self, f, P):
        if f.arity == 1:
            return Line.of_continuous(self, f, P)
        pairs = list(itertools.product(steps(-2, 2, 2), repeat=2))
        return Line.of_continuous(self, lambda v: f(*v), lambda v: APPLY(P, *v), pairs)

    def of_limit(self, f, c, side):
        need(c != side * OO)
        far, near = (
            [f(-side * x / step if math.isinf(c) else c + side * x * step) for x in SHIFTS]
            for step in (2**-27, 2**-36)
        )
        if all(abs(b) > abs(a) + 1 and b * near[0] > 0 for a, b in zip(far, near, strict=True)):
            return math.copysign(OO, near[0])
        need(max(far + near) - min(far + near) < 1e-3)
        return near[0] if abs(near[0]) > 1e-9 else 0

    def of_derivative(self, f, x):
        step = 2**-17
        left, middle, right = f(x - step), f(x), f(x + step)
        need(abs(right - 2 * middle + left) < step * 1e-2 * (1 + abs(right - left) / step))
        return (right - left) / (2 * step)

    def _half(self, f, middle, end):
        """From the middle to an end, in shells that halve the distance or double it."""
        if math.isinf(end):
            marks = [middle + math.copysign(2 ** (j / 2) - 1, end) for j in range(48)]
        else:
            marks = [end + (middle - end) / 2**j for j in range(30)]
        shells = [
            (b - a) / 2 * sum(w * f((a + b + x * (b - a)) / 2) for x, w in zip(NODES, WEIGHTS, strict=True))
            for a, b in itertools.pairwise(marks)
        ]
        ratio = shells[-1] / shells[-2] if abs(shells[-1]) > 1e-14 else 0
        return diverging(shells[-6:]) or sum(shells) + shells[-1] * ratio / (1 - ratio)

    def of_integral(self, f, a, b):
        if a >= b:
            return 0 if a == b else -self.of_integral(f, b, a)
        total = 0
        for low, high in itertools.pairwise(sorted({a, b, *[0] * (a < 0 < b)})):
            middle = high - 1 if low == -OO else low + 1 if high == OO else (low + high) / 2
            total += self.half(f, middle, high) - self.half(f, middle, low)
        need(not math.isnan(total))
        return total

    def _series(self, f, start):
        terms = []
        for k in range(start, start + 1025):
            terms.append(f(k))
            if len(terms) > 30 and not 1e-15 < abs(terms[-1]) + abs(terms[-2]) < 1e9:
                return diverging(terms[-4:]) or sum(terms)
        even, odd = ([sum(terms[: 2**j + i]) for j in range(5, 11)] for i in (0, 1))
        if (infinite := diverging([b - a for a, b in itertools.pairwise(even)])) is None:
            need(abs(extrapolated(even) - extrapolated(odd)) < 1e-5)
        elif abs(terms[-1]) > 0.5:
            need(terms[-1] * terms[-2] > 0)
        return infinite or extrapolated(even)

    def of_infinite_product(self, f, start):
        head = math.prod(f(k) for k in range(start, start + 8))
        return head and head * math.exp(self.of_series(_logarithm(f), start + 8))

    def of_minimum_point(self, f, P):
        graph = sorted((f(t), t) for t in self.line if P(t))
        need(graph and abs(graph[0][1]) < 256 and not (graph[1:] and graph[1][0] - graph[0][0] < 1e-9))
        return graph[0][1]

    def of_poisson_mean(self, f, m):
        need(m > 0 and all(has_value(f, k) for k in range(60)))
        return sum(f(k) * math.exp(k * math.log(m) - m - math.lgamma(k + 1)) for k in range(60))


@functools.cache
def _logarithm(f):
    return lambda k: math.log(f(k))


class Far(Calculus):
    """For optima, which may lie at infinity."""

    line = (*Calculus.line, -(2**30), 2**30)

    def members(self, domain, name, values):
        found = super().members(domain, name, values)
        return [*found, 2**30, *[-(2**30)] * (domain == Domain("Z"))] if isinstance(found, range) else found


NEAR, FAR_OUT = Calculus(), Far()
