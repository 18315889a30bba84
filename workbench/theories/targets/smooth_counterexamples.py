"""Counterexamples for a smooth convex loss. Floats find optimal scores, and those are rounded.

Stationarity is linear in the probabilities, so the rounded scores are optimal somewhere nearby.
"""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from workbench import clock
from workbench.checker.arithmetic.polynomials import to_term
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds
from workbench.checker.statements import all_of
from workbench.checker.terms import TRUE, ZERO, Term, app, substitute, term_of
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.arrays import Array, on_arrays
from workbench.prover.reals.linear_forms import times
from workbench.prover.reals.simplex import Row, solution

from ..calibration.multiclass.cells import cell_at, row_of, values_of
from ..calibration.multiclass.folding import Fold
from ..calibration.multiclass.optimality import StationaryAt, is_convex
from ..calibration.multiclass.problems import Vector
from . import descent
from .any_rule import none_works
from .problems import TargetProblem
from .questions import asymmetric_problem_for
from .slopes import Slopes, floats, on_border
from .witnesses import Witness, refutation

_MOST_SMALL, _RANDOM, _ON_EACH_BORDER, _MOST_SUSPECTS = 300, 300, 6, 8
_DENOMINATORS = (1, 2, 3, 4, 6, 8, 12, 20, 50, *(10**digits for digits in range(2, 8)))
_EXPONENTS = (1, 2, 0, Fraction(1, 2), 3)  # exp(k*f) is taken for rational; or f itself, if k is 0


def _rounded(weights: Array, total: int) -> Vector:
    counts = [max(1, round(total * weight)) for weight in weights]
    return [term_of(Fraction(count, sum(counts))) for count in counts]


def _small_distributions(labels: int) -> Iterator[Vector]:
    for total in itertools.count(labels):
        for cuts in itertools.combinations(range(1, total), labels - 1):
            yield [
                term_of(Fraction(high - low, total)) for low, high in itertools.pairwise((0, *cuts, total))
            ]


def _trials(problem: TargetProblem) -> list[Vector]:
    """Allowed distributions inside the simplex: small, random, and ever nearer to where reports tie."""
    fold, generator = Fold(problem, problem.classes), np.random.default_rng(0)
    found = list(itertools.islice(_small_distributions(problem.classes), _MOST_SMALL))
    found += (
        _rounded(weights, 12 + k // 2)
        for k, weights in enumerate(generator.dirichlet([0.7] * problem.classes, _RANDOM))
    )
    gaps = floats(list({tuple(gap): None for gaps in problem.gaps for gap in gaps.values()})[:60])
    for digits, gap in itertools.product((2, 3, 5), gaps):
        for weights in on_border(gap, _ON_EACH_BORDER) if gap.min() < 0 < gap.max() else ():
            found.append(_rounded(weights + np.sign(gap) / 10**digits, 10**digits))
    assumed = all_of(problem.assumptions)
    return [p for p in found if fold.meets(assumed, p)]


def _closed_forms(slopes: Slopes, point: Array) -> Iterator[tuple[Vector, bool]]:
    """Scores ever nearer to the point, and whether they seem to be the very point. Such scores come first."""
    here, shifted = slopes.at(slopes.problem.losses, np.stack([point, point + 1]))
    point = point - point.min() if np.allclose(here, shifted) else point
    roundings: list[tuple[bool, list[Fraction], Fraction]] = []
    for denominator, exponent in itertools.product(
        _DENOMINATORS, _EXPONENTS if slopes.problem.degree > 2 else [0]
    ):
        exact = np.exp(float(exponent) * point.clip(-30, 30)) if exponent else point
        near = [Fraction(x).limit_denominator(denominator) for x in exact]
        if all(near) or not exponent:
            is_exact = np.allclose(np.array(near, float), exact, 0, 1e-5 / denominator**2)
            roundings.append((is_exact, near, Fraction(exponent)))
    for is_exact, near, exponent in sorted(roundings, key=lambda each: not each[0]):
        free = (term_of(x) if not exponent else ZERO if x == 1 else app("log", x) for x in near)
        named = {
            name: times(term_of(1 / (exponent or Fraction(1))), x)
            for name, x in zip(slopes.names, free, strict=True)
        }
        yield [slopes.problem.at(substitute(score, named)) for score in slopes.scores], is_exact


def stationary_where(problem: TargetProblem, scores: Vector, sides: Sequence[Row]) -> Vector | None:
    """A distribution at which the scores are stationary, and that meets these rows."""
    system = StationaryAt(Fold(problem, problem.classes), scores)
    if (found := solution([*system.rows, *sides])) is None:
        return None
    return [to_term(found[chance]) for chance in problem.probabilities]


def _rows_at(problem: TargetProblem, condition: Term, p: Vector) -> list[Row]:
    return list(map(row_of, cell_at(all_of([*problem.allowed, condition]), values_of(problem.point(p)))))


def _clearly_in(regions: Sequence[Term], scores: Array) -> Array:
    """Whether each row of scores stays in each region after any small push, and so rests on no tie."""
    pushed = scores + 1e-8 * np.random.default_rng(0).normal(size=(12, 1, scores.shape[1]))
    values = {f"f{k}": pushed[..., k] for k in range(scores.shape[1])}
    found = (np.broadcast_to(on_arrays(region, values), pushed.shape[:2]) for region in regions)
    return np.stack([inside.all(axis=0) for inside in found], axis=1)


def witnesses(problem: TargetProblem, slopes: Slopes, trials: list[Vector]) -> Iterator[Witness]:
    """Strict ones, which are yet to be proved."""
    optima = slopes.optima(chances := floats(trials))
    costs = chances @ floats([row.children for row in problem.target.children]).T
    is_wrong = costs > costs.min(axis=1, keepdims=True) + 1e-12
    is_wrong &= _clearly_in(problem.regions, slopes.at(problem.scores, optima).astype(float))
    is_level = np.abs(slopes.residuals(chances, optima)).max(axis=1) < 1e-9
    for k, report in itertools.islice(np.argwhere(is_wrong & is_level[:, None]).tolist(), _MOST_SUSPECTS):
        inside = all_of([problem.wrong[report], *(app(">", chance, 0) for chance in problem.probabilities)])
        rows, region = _rows_at(problem, inside, trials[k]), problem.regions[report]
        for scores, is_exact in _closed_forms(slopes, optima[k]):
            clock.check()
            with contextlib.suppress(Rejected):
                is_inside = holds(problem.feasible(scores)) and _clearly_in([region], floats([scores])).all()
                if is_inside and (p := trials[k] if is_exact else stationary_where(problem, scores, rows)):
                    yield Witness(p, scores, report, [ZERO] * len(scores))


def _without_common_report(
    problem: TargetProblem, slopes: Slopes, trials: list[Vector]
) -> Iterator[tuple[Vector, list[Vector]]]:
    allowed = _rows_at(problem, TRUE, trials[0])

    def spoiler(scores: Vector, gaps: dict[int, Vector]) -> Vector | None:
        rows = ([*allowed, row_of(app(">", problem.mean(gap), 0))] for gap in gaps.values())
        return next(filter(None, (stationary_where(problem, scores, each) for each in rows)), None)

    for point in slopes.optima(floats(trials)[:: max(1, len(trials) // 40)]):
        for scores, _ in itertools.islice(_closed_forms(slopes, point), 0, 20, 5):
            found = itertools.takewhile(bool, (spoiler(scores, gaps) for gaps in problem.gaps))
            if len(ps := list(filter(None, found))) == len(problem.gaps):
                yield scores, ps


def counterexample(goal: Goal) -> Findings:
    problem = asymmetric_problem_for(goal)
    problem.require_floor()
    yield from () if problem.rule else goal.after(descent.calibrated)
    search = problem, Slopes(problem), _trials(problem)
    require(search[2] and is_convex(problem), "the loss is not convex, or no distribution was found")
    if problem.rule:
        for witness in itertools.islice(witnesses(*search), _MOST_SUSPECTS):
            with contextlib.suppress(Rejected):
                yield refutation(goal, problem, witness)
    else:
        for scores, distributions in itertools.islice(_without_common_report(*search), 3):
            with contextlib.suppress(Rejected):
                yield none_works(goal, problem, scores, distributions)
