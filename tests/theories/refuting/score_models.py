"""Grids for the theorems about one score, forecasts and symmetric losses. They hold the trial optima."""

import itertools
import math

import numpy as np
from loss_interpreter import FAR, TOLERANCE, need
from loss_models import APPLY, Line, Multiclass, simplex, steps

from workbench.checker.theory import library

NEAR = 2**-12


def lies_in(region, f):
    try:
        return APPLY(region, f)
    except TypeError:  # a region of one score reads a number
        return region(f[0])


class Rules:
    """A score is near a region if a short step along an axis reaches it."""

    def _makes(self, regions):
        def makes(f, r):
            moved = ((*f[:j], f[j] + d, *f[j + 1 :]) for j in range(len(f)) for d in (0, NEAR, -NEAR))
            return any(lies_in(regions[r], g) for g in moved)

        return makes

    def _problem(self, K, m, S, L, M, regions, P):
        allowed = (f for f in self.grid("f", m, {}) if APPLY(S, f))
        need(len(regions) == len(M) and all(any(lies_in(each, f) for each in regions) for f in allowed))
        return K, m, S, L, M, self.makers.setdefault(regions, self._makes(regions)), P

    def of_target_delta(self, *problem_and_eps):
        return self.of_calibration_function(*self._problem(*problem_and_eps[:-1]), problem_and_eps[-1])

    def of_target_calibrated(self, *problem):
        return self.of_is_calibrated(*self._problem(*problem))

    def of_some_rule_works(self, K, m, S, L, M, P):
        """Each score has a report that is best wherever the score is."""
        self.regrets(K, m, S, L, M, lambda f, r: True, P)  # it raises if ill posed
        ps = np.array([p for p in self.distributions(K) if APPLY(P, p)]).reshape(-1, K)
        risks = ps @ np.array([[L(f, y) for f in self.grid("f", m, {}) if APPLY(S, f)] for y in range(K)])
        costs = ps @ np.array(M).T
        is_best, is_wrong = (x - x.min(axis=1, keepdims=True) > TOLERANCE for x in (risks, costs))
        return all(not is_wrong[~column].any(axis=0).all() for column in is_best.T)


class OneScore(Rules, Line):
    line = (-FAR, *steps(-2, 2, 8), FAR)

    def __init__(self):
        super().__init__()
        self.makers = {}

    def grid(self, name, length, values):
        if length == 2 and name == "f":
            return [(shift, shift + t) for t in self.line for shift in (0, 1)]
        special = {"s": steps(0, 1, 2) if "far" in values else self.line, "eta": steps(0, 1, 8)}
        return special[name] if length is None and name in special else super().grid(name, length, values)

    def distributions(self, size):
        return simplex(size, 8)

    def of_margin_minimiser(self, *arguments):
        """A far point stands for a limit, and is no score."""
        (definition,) = library().definitions("margin_minimiser")
        found = self(definition.body, dict(zip(definition.parameters, arguments, strict=True)))
        need(abs(found) < FAR)
        return found


class Forecasts(Line):
    def grid(self, name, length, values):
        return list(itertools.product((-1, 0, 1) if name == "v" else (0.25, 0.375, 0.5, 0.75), repeat=length))


class Scores(Rules, Multiclass):
    axis = (-1, -0.5, 0, 0.25, 0.5, 0.75, 1, 2)

    def __init__(self):
        super().__init__()
        self.makers = {}

    def grid(self, name, length, values):
        if length is None:
            return {"t": (-2, -1, 0, 0.25, 0.5, 1), "z": steps(0, 1, 4)}.get(name, (-1, 0, 0.5, 1))
        if name in "pq":
            return list(itertools.product(steps(0, 1, 4), repeat=length))
        return list(itertools.product(self.axis if length < 3 else (-1, 0, 1), repeat=length))

    def distributions(self, size):
        return simplex(size, 4)


class Softmax(Scores):
    """The scores are the logarithms of a grid on the simplex, and that grid itself."""

    def grid(self, name, length, values):
        if length is None:
            return (0, 0.5, 1) if name in ("z", "eps") else (0.25, 0.5, 0.75, 1)
        if name in "pq":
            return super().grid(name, length, values)
        logarithms = [tuple(math.log(max(x, 1e-11)) for x in q) for q in simplex(length, 8)]
        return [*logarithms, *simplex(length, 4)]


class Sphere(Scores):
    """It holds the best unit vector for each distribution."""

    def grid(self, name, length, values):
        if length is None or name in "pq":
            return super().grid(name, length, values)
        units = [tuple(x / math.hypot(*p) for x in p) for p in simplex(length, 4)]
        return [(0,) * length, *units, *(tuple(-x for x in u) for u in units), (2,) * length]
