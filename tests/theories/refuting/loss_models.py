"""Grids of scores and distributions, and brute force over them for notions that need a limit or a search."""

import functools
import itertools
import math
from fractions import Fraction

import numpy as np
from loss_interpreter import (
    BOTTOMLESS,
    FAR,
    OO,
    OPERATIONS,
    TOLERANCE,
    Interpreter,
    equal,
    has_value,
    is_far,
    lowest,
    need,
    remembered,
)

AT_MOST, APPLY, STEP = OPERATIONS["<="], OPERATIONS["apply"], 2**-16


def steps(low, high, parts):
    return tuple(k / parts for k in range(round(low * parts), round(high * parts) + 1))


def with_neighbours(points, distance):
    return tuple(sorted({point + side * distance for point in points for side in (-1, 0, 1)}))


@functools.cache
def simplex(size, parts):
    rows = itertools.product(range(parts + 1), repeat=size)
    return tuple(tuple(k / parts for k in row) for row in rows if sum(row) == parts)


def moved(v, t):
    return v[0] + t, v[1] - t


class Line(Interpreter):
    """Functions of one variable, with kinks and jumps at whole numbers, and binary problems."""

    line = tuple(sorted({*steps(-3, 3, 4), *with_neighbours((-1, 0, 1), 2**-8), -FAR, FAR}))
    levels = with_neighbours(steps(0, 1, 8), 2**-12)

    def __init__(self):
        super().__init__()
        self.regrets, self.hull = remembered(self._regrets), remembered(self._hull)

    def grid(self, name, length, values):
        if length is not None:
            return [(t,) for t in self.line] if length == 1 else self.distributions(length)
        return {"eta": steps(0, 1, 16), "r": steps(0, 1, 4), "eps": steps(0, 1, 8)}.get(name, self.line)

    def distributions(self, size):
        return simplex(size, 16)

    def of_limit(self, f, c, side):
        if math.isinf(c):
            found = f(math.copysign(FAR, c))
            return found if abs(found) < -BOTTOMLESS else math.copysign(OO, found)
        far, near = f(c + side * STEP), f(c + side * STEP / 2)
        return math.copysign(OO, near) if abs(near) > 1.3 * abs(far) > 50 else 2 * near - far

    def of_continuous(self, f, P, points=None):
        def is_near(x, y):
            return not APPLY(P, y) or math.isclose(f(x), f(y), rel_tol=1e-2, abs_tol=1e-2)

        def neighbours(x):
            if not isinstance(x, tuple):
                return x, x - 2**-20, x + 2**-20
            shifts = itertools.product((0, -(2**-20), 2**-20), repeat=len(x))
            return (tuple(map(sum, zip(x, shift, strict=True))) for shift in shifts)

        points = points or self.members(P.domain, "f", {})
        inside = (x for x in points if APPLY(P, x))
        return all(has_value(f, x) and all(is_near(x, y) for y in neighbours(x)) for x in inside)

    def of_convex_between(self, f, a, b):
        graph = [(t, f(t)) for t in self.line if a <= t <= b]
        slopes = [(v - u) / (y - x) for (x, u), (y, v) in itertools.pairwise(graph)]
        return all(itertools.starmap(AT_MOST, itertools.pairwise(slopes)))

    def of_wrong_regret(self, f, a, b, B):
        wrong, every = ([(f(t), t) for t in self.line if x <= t <= y] for x, y in ((a, b), (-B, B)))
        return min(wrong, default=(OO,))[0] - lowest(every) if wrong else OO

    def _regrets(self, K, m, S, L, M, makes, P):
        """The target regrets and the surrogate regrets, for each allowed distribution and each report."""
        if not (allowed := [p for p in self.distributions(K) if APPLY(P, p)]):
            return np.zeros(0), np.zeros(0)
        need(scores := [f for f in self.grid("f", m, {}) if APPLY(S, f)])
        risks = np.array(allowed) @ np.array([[L(f, y) for f in scores] for y in range(K)], float)
        least = risks.min(axis=1)
        need(all(lowest([(x, scores[i])]) > -OO for x, i in zip(least, risks.argmin(axis=1), strict=True)))
        reports = ([bool(makes(f, r)) for f in scores] for r in range(len(M)))
        surrogate = np.array([risks[:, made].min(axis=1, initial=OO) - least for made in reports])
        target = np.array(M) @ np.array(allowed).T
        return target - target.min(axis=0), surrogate

    def of_calibration_function(self, *problem_and_eps):
        target, surrogate = self.regrets(*problem_and_eps[:-1])
        need((eps := problem_and_eps[-1]) >= 0)
        return float(surrogate[target >= eps - TOLERANCE].min(initial=OO))

    def of_is_calibrated(self, *problem):
        target, surrogate = self.regrets(*problem)
        return bool((surrogate[target > TOLERANCE] > TOLERANCE).all())

    def _hull(self, D, top):
        graph = [(0, min(0, D(1e-9)) if top > 0 else 0), *((x, D(x)) for x in self.levels if 0 < x < top)]
        graph += [(top, D(top - 1e-9))] * (top > 0)
        corners = []
        for x, u in (point for point in graph if point[1] < OO):
            while len(corners) > 1 and _height(corners[-2], (x, u), corners[-1][0]) <= corners[-1][1]:
                corners.pop()
            corners.append((x, u))
        return corners

    def of_convex_envelope(self, D, top, eps):
        corners = self.hull(D, top)
        need(eps >= 0)
        chords = (pair for pair in itertools.pairwise(corners) if pair[0][0] <= eps <= pair[1][0])
        return (
            OO
            if eps > top
            else corners[0][1]
            if eps == 0
            else next((_height(*pair, eps) for pair in chords), OO)
        )


def _height(left, right, x):
    return left[1] + (right[1] - left[1]) * (x - left[0]) / (right[0] - left[0])


class Envelopes(Line):
    def grid(self, name, length, values):
        return self.levels


class NearZero(Line):
    """It holds the best scores of a quadratic loss at the two places where a limit is read."""

    small = tuple(side * 2**-k for k in range(12, 23) for side in (1, -1))
    line = tuple(sorted((*Line.line, *small)))

    def distributions(self, size):
        return (*simplex(size, 16), *((0.5 - d, 0.5 + d) for d in self.small))

    def grid(self, name, length, values):
        return Line.line if length is None else super().grid(name, length, values)


class Multiclass(Line):
    def grid(self, name, length, values):
        if length is None:
            special = {
                "c": (BOTTOMLESS,),
                "eps": steps(0, 1, 4),
                "t": (-1, 0, 0.25, 0.5, 1),
                "s": (0, 2**-8, 0.5, FAR),
            }
            return special.get(name, steps(0, 1, 8 if name in "ab" else 4))
        if name == "p":
            return self.distributions(length)
        axis = steps(0, 1, 8) if name == "q" else (-FAR, *steps(-1, 1, 4 if length < 3 else 1), FAR)
        return list(itertools.product(axis, repeat=length))

    def distributions(self, size):
        return simplex(size, 8)

    def _table(self, K, L, S):
        need(K > 0)
        scores = [f for f in self.grid("f", K, {}) if APPLY(S, f)]
        losses = np.array([[L(f, y) for f in scores] for y in range(K)], float)
        return scores, zip(self.distributions(K), np.array(self.distributions(K)) @ losses, strict=True)

    def of_treats_alike(self, K, L, S, P):
        def outcome(f, y):
            return L(f, y) if APPLY(S, f) and has_value(L, f, y) else OO

        for order in itertools.permutations(range(K)):
            for test, points in ((P, self.distributions(K)), (S, self.grid("f", K, {}))):
                if any(APPLY(test, v) != APPLY(test, tuple(v[k] for k in order)) for v in points):
                    return False
            pairs = ((f, tuple(f[k] for k in order), y) for f in points for y in range(K))
            if not all(equal(outcome(f, order[y]), outcome(g, y)) for f, g, y in pairs):
                return False
        return True

    def of_attains_least(self, K, L, S, P):
        """Scores that only a far point or a neighbour of the grid improves on are not the best."""
        scores, risks = self._table(K, L, S)
        tops = [np.array([f[j] == max(f) for f in scores], bool) for j in range(K)]
        near = np.array([not is_far(f) for f in scores], bool)
        return all(
            AT_MOST(row[top & near].min(initial=OO), row[top].min(initial=OO))
            for p, row in risks
            for top in tops
            if APPLY(P, p)
        )

    def of_closed_and_continuous(self, K, L, S):
        points = self.grid("f", K, {})
        beside = (
            (*f[:j], f[j] + d, *f[j + 1 :])
            for f in points
            if not APPLY(S, f)
            for j in range(K)
            for d in (1e-4, -1e-4)
        )
        return not any(APPLY(S, f) for f in beside) and all(
            self.of_continuous(lambda f, y=y: L(f, y), S, points) for y in range(K)
        )

    def of_at_minima(self, K, L, S, Q):
        scores, risks = self._table(K, L, S)
        best = (
            (p, i, row[i]) for p, row in risks for i in np.flatnonzero(row <= row.min(initial=OO) + TOLERANCE)
        )
        return all(Q(p, scores[i], float(risk)) for p, i, risk in best)

    def of_bends_at_most(self, g, s, a, b):
        def holds(v, t):
            bound = max(a + b * g(moved(v, t * x)) for x in (0, 0.5, 1))
            return AT_MOST(s(moved(v, t)) - s(v), bound * t)

        return all(
            all(
                equal(self.of_limit(lambda t, v=v: (g(moved(v, t)) - g(v)) / t, 0, side), s(v))
                for side in (1, -1)
            )
            and holds(v, 0.25)
            and holds(v, 1)
            for v in itertools.product(steps(-1, 1, 2), repeat=2)
        )


class Plane(Multiclass):
    def grid(self, name, length, values):
        return list(itertools.product(steps(-1, 1, 2), repeat=length))


class Metrics(Line):
    """Distributions on at most two points. The coefficients of a metric are found by linear algebra."""

    rates = (0, 1 / 16, 1 / 8, 3 / 16, 1 / 2, 1)

    def __init__(self):
        super().__init__()
        self.fitted = functools.cache(self._fitted)

    def _fitted(self, M, p):
        rows = []
        for x, y in itertools.product(steps(1 / 16, 3 / 16, 16), repeat=2):
            if has_value(M, *(rates := (x, y, p - x, 1 - p - y, p))):
                rows.append([x, y, 1, *(-M(*rates) * entry for entry in (x, y, 1))])
        if not rows:
            return [(0, 0, 0, 0, 0, 1)]
        is_constant = all(equal(row[5], rows[0][5]) for row in rows)
        found = np.array([0, 0, -rows[0][5], 0, 0, 1]) if is_constant else np.linalg.svd(rows)[2][-1]
        ratios = [Fraction(entry).limit_denominator(64) for entry in found / abs(found).max()]
        scale = math.lcm(*(ratio.denominator for ratio in ratios))
        return [tuple(int(sign * scale * ratio) for ratio in ratios) for sign in (1, -1)]

    def grid(self, name, length, values):
        match name, length:
            case "F", 6:
                given = [values[name] for name in ("p", "prior") if name in values]
                prior = given[0] if given else float(np.dot(values["mass"], values["eta"]))
                return self.fitted(values["M"], prior)
            case "U", None:
                best = self.query(
                    "surrogate_utility", values["M"], values["L"], mass=values["mass"], eta=values["eta"]
                )
                return (best - 1e-4,)
            case "f" | "g" | "eta" | "mass", int():
                axis = {"eta": (0, 0.5, 1), "mass": (1 / max(length, 1),)}.get(name, (-1, 0, 1))
                return list(itertools.product(axis, repeat=length))
        special = {
            "x": self.rates,
            "y": self.rates,
            "s": (1 / 16,),
            "p": steps(0, 1, 4),
            "w": (0.5,),
            "r": (1 / 64,),
        }
        return special.get(name, self.line)

    def _regrets(self, *problem):
        return LINE.regrets(*problem)


LINE = Line()
