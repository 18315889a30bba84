"""Small distributions on which to look for counterexamples, the simplest first."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from workbench.checker.terms import Term, app, term_of
from workbench.prover.citing import Given
from workbench.prover.reals.arrays import Array
from workbench.prover.wording import in_brackets

from .coefficients import coefficients
from .maximisers import FloatSurrogate
from .utilities import Distribution

Example = tuple[Distribution, dict[str, Given], str]  # with a theorem's other values, and what they show
_SCORE_SIZES = ((1, 2), (1 / 2, 1, 2, 3, 5), (1 / 100, 1 / 10, 1 / 4, 1 / 2, 3 / 4, 1, 3 / 2, 2, 4, 10, 100))
_SAMPLES = 4000
_CLEAR = 1e-9
_MASSES: dict[int, list[tuple[int, ...]]] = {
    1: [(1,)],
    2: [(1, 1), (2, 1), (3, 1), (9, 1)],
    3: [(1, 1, 1), (2, 1, 1), (6, 3, 1), (10, 9, 1)],
}
_DENOMINATORS = {1: (2, 3, 4, 5, 10, 20), 2: (2, 3, 4, 5, 10, 20), 3: (2, 3, 5)}


@functools.cache
def small_distributions(points: int) -> tuple[Array, Array]:
    """The masses and etas of distributions on so many points, with both classes present."""
    etas = sorted({Fraction(k, n) for n in _DENOMINATORS[points] for k in range(n + 1)}, reverse=True)
    found = sorted(
        (sum(weights) + sum(entry.denominator for entry in eta), position, weights, eta)
        for position, (weights, eta) in enumerate(
            itertools.product(_MASSES[points], itertools.permutations(etas, points))
        )
        if any(eta) and min(eta) < 1
    )
    weights = np.array([entry[2] for entry in found], dtype=float)
    return weights / weights.sum(axis=1, keepdims=True), np.array([entry[3] for entry in found], dtype=float)


def rationals(row: Sequence[float]) -> list[Term]:
    return [term_of(Fraction(float(entry)).limit_denominator(1000)) for entry in row]


def listed(row: Sequence[float]) -> Term:
    return app("list", *rationals(row))


def _trials(metric: Term, loss: Term, vectors: int) -> Iterator[tuple[FloatSurrogate, Array, Array, Array]]:
    """Batches of small distributions, each with so many random vectors of small scores."""
    generator = np.random.default_rng(0)
    for points, sizes in itertools.product((1, 2), _SCORE_SIZES):
        masses, etas = small_distributions(points)
        chosen = np.sort(generator.integers(len(masses), size=_SAMPLES))
        scores = generator.choice([0, *sizes, *(-size for size in sizes)], size=(vectors, _SAMPLES, points))
        mass, eta = masses[chosen], etas[chosen]
        yield FloatSurrogate.on_many(coefficients(metric), loss, mass, eta), mass, eta, scores


def excesses(metric: Term, loss: Term) -> Iterator[Example]:
    """Scores at which the surrogate utility seems to be above the metric."""
    for floats, mass, eta, (scores,) in _trials(metric, loss, 1):
        for labels in (scores > 0, scores >= 0):
            for k in np.flatnonzero(floats.at(scores) > floats.metric(labels) + _CLEAR)[:2]:
                found, predicted = rationals(scores[k]), ", ".join("+1" if h else "-1" for h in labels[k])
                utility, metric_there = floats.at(scores)[k], floats.metric(labels)[k]
                yield (
                    Distribution(listed(mass[k]), listed(eta[k])),
                    {"f": found, "h": list(map(int, labels[k]))},
                    f"the scores {in_brackets(found)} have a surrogate utility of about {utility:.3g}, "
                    f"but may predict ({predicted}), where the metric is about {metric_there:.3g}",
                )


def dips(metric: Term, loss: Term) -> Iterator[Example]:
    """Two vectors of scores between which the surrogate utility seems to dip."""
    for floats, mass, eta, ends in _trials(metric, loss, 2):
        is_lower = floats.at(ends.mean(axis=0)) < floats.at(ends).min(axis=0) - _CLEAR
        for k in np.flatnonzero(is_lower & (floats.parts(ends)[0].min(axis=0) > 0))[:2]:
            first, second = (rationals(end[k]) for end in ends)
            between = f"the scores {in_brackets(first)} and {in_brackets(second)}"
            yield (
                Distribution(listed(mass[k]), listed(eta[k])),
                {"f": first, "g": second, "w": Fraction(1, 2)},
                f"the surrogate utility dips halfway between {between}",
            )
