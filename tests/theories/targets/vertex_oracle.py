"""delta of a piecewise-linear loss in two scores, by listing vertices in exact arithmetic.

It shares nothing with the product. An affine function (a, b, c) is a*f[0] + b*f[1] + c, in small integers.
"""

import itertools
import math
from dataclasses import dataclass, replace
from fractions import Fraction


def dot(row, vector):
    return sum(a * x for a, x in zip(row, vector, strict=True))


def minus(one, other):
    return tuple(a - b for a, b in zip(one, other, strict=True))


def crossings(lines):
    """Where pairs of lines through the origin of R^3 meet, in whole numbers."""
    for (a, b, c), (d, e, f) in itertools.combinations(set(lines), 2):
        yield b * f - c * e, c * d - a * f, a * e - b * d


def undominated(vectors):
    return [v for v in vectors if not any(w != v and max(minus(w, v)) <= 0 for w in vectors)]


@dataclass(frozen=True)
class Problem:
    """A loss is the least of some maxima of 0 and affine functions. The first test to pass is the report."""

    losses: tuple  # for each label, for each maximum, its affine functions
    target: tuple
    tests: tuple  # (affine function, whether the test is strict, report)
    otherwise: int

    def text(self):
        def affine(row):
            return "({}*f[0] + {}*f[1] + {})".format(*row)

        each = ([f"max(0, {', '.join(map(affine, rows))})" for rows in loss] for loss in self.losses)
        least = (f"min({', '.join(maxima)})" if maxima[1:] else maxima[0] for maxima in each)
        rule = str(self.otherwise)
        for row, is_strict, report in reversed(self.tests):
            rule = f"({report} if {affine(row)} {'>' if is_strict else '>='} 0 else {rule})"
        loss = f"[{', '.join(least)}][y]"
        return f"{loss}, classes={len(self.losses)}, dimension=2, target={[*map(list, self.target)]}", rule

    def renamed(self, order):
        target = tuple(tuple(row[y] for y in order) for row in self.target)
        return replace(self, losses=tuple(self.losses[y] for y in order), target=target)

    def _losses_at(self, f):
        return tuple(min(max(0, *(dot(row, f) for row in rows)) for rows in loss) for loss in self.losses)

    def _reports_near(self, f):
        """After a short step, a test has its sign at f, or else that of its slope. These meet every cone."""
        for step in itertools.product(range(-4, 5), range(-4, 5), [0]):
            signs = (((dot(row, f), dot(row, step)), strict, r) for row, strict, r in self.tests)
            passed = (r for sign, strict, r in signs if (sign > (0, 0) if strict else sign >= (0, 0)))
            yield next(passed, self.otherwise)

    def _scores(self):
        lines = [(1, 0, 0), (0, 1, 0), *(row for row, _, _ in self.tests)]
        for loss in self.losses:
            rows = [(0, 0, 0), *itertools.chain(*loss)]
            lines += itertools.starmap(minus, itertools.combinations(rows, 2))
        return {(Fraction(x, z), Fraction(y, z), 1) for x, y, z in crossings(lines) if z}

    def _distributions(self, best, eps):
        """The least risk is linear between them, and the least risk of a report is concave."""
        labels = len(self.losses)
        lines = [tuple(int(y == k) for y in range(labels)) for k in range(labels)]
        lines += itertools.starmap(minus, itertools.combinations(best, 2))
        for gap in itertools.starmap(minus, itertools.permutations(self.target, 2)):
            lines += [gap, tuple(cost - eps for cost in gap)]
        rays = crossings(lines) if labels == 3 else ((b, -a) for a, b in lines)
        found = {tuple(Fraction(x) / sum(ray) for x in ray) for ray in rays if sum(ray)}
        return [p for p in found if min(p) >= 0]

    def regrets(self, eps=0):
        """Pairs of a target regret and the least surrogate regret that goes with it."""
        near = {f: set(self._reports_near(f)) for f in self._scores()}
        best = undominated({self._losses_at(f) for f in near})
        reports = range(len(self.target))
        made = [undominated({self._losses_at(f) for f in near if r in near[f]}) for r in reports]
        for p in self._distributions(best, eps):
            least, costs = min(dot(v, p) for v in best), [dot(row, p) for row in self.target]
            for cost, vectors in zip(costs, made, strict=True):
                yield cost - min(costs), min((dot(v, p) - least for v in vectors), default=math.inf)

    def delta(self, eps):
        return min((regret for gap, regret in self.regrets(eps) if gap >= eps), default=math.inf)

    def is_calibrated(self):
        return all(regret > 0 for gap, regret in self.regrets() if gap > 0)

    def some_rule_works(self):
        vectors = {self._losses_at(f) for f in self._scores()}
        best, wrong = undominated(vectors), {v: set() for v in vectors}
        for p in self._distributions(best, 0):
            least, costs = min(dot(v, p) for v in best), [dot(row, p) for row in self.target]
            for v in (v for v in vectors if dot(v, p) == least):
                wrong[v] |= {r for r, cost in enumerate(costs) if cost > min(costs)}
        return all(len(reports) < len(self.target) for reports in wrong.values())
