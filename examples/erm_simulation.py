"""A seeded simulation: the true error of ERM over intervals, beside the bound on it.

Points are uniform on [0, 1]. Those in [0.3, 0.7] have the label 1, and each label is flipped with
probability 0.1. The minimisers and the bound are exact; the averages over samples are only a simulation.
"""

import random
import statistics
from fractions import Fraction

import workbench as wb

INTERVALS = "{x: a <= x <= b}"
LOW, HIGH, NOISE, DELTA = 0.3, 0.7, 0.1, 0.05
GRID, TRIALS = 10**6, 5


def true_risk(a: float, b: float) -> float:
    a, b = max(a, 0), min(b, 1)
    shared = max(0, min(b, HIGH) - max(a, LOW))
    disagreement = max(0, b - a) + (HIGH - LOW) - 2 * shared
    return NOISE + (1 - 2 * NOISE) * disagreement


def trial(size: int, chance: random.Random) -> tuple[float, float]:
    """The empirical and the true risk of ERM on one sample."""
    points = [Fraction(chance.randrange(GRID), GRID) for _ in range(size)]
    labels = [int((LOW <= x <= HIGH) != (chance.random() < NOISE)) for x in points]
    fit = wb.erm(INTERVALS, points, labels)
    best = fit.witness["minimiser"]
    return float(fit.value), true_risk(float(best["a"]), float(best["b"]))


chance = random.Random(0)
print(f"simulated over {TRIALS} samples of each size; the best interval has risk {NOISE}")
print(f"{'n':>6} {'empirical':>10} {'true':>8} {'largest gap':>12} {'bound on the gap':>17}")
for size in (10, 100, 1000):
    empirical, true = zip(*(trial(size, chance) for _ in range(TRIALS)), strict=True)
    gap = max(t - e for e, t in zip(empirical, true, strict=True))
    bound = float(wb.deviation(INTERVALS, n=size, delta=DELTA).value)
    means = f"{statistics.fmean(empirical):10.3f} {statistics.fmean(true):8.3f}"
    print(f"{size:6} {means} {gap:12.3f} {bound:17.3f}{'  vacuous' * (bound >= 1)}")
