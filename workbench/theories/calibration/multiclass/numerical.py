"""Counterexamples for any loss: floats suggest a distribution and scores, and the checker confirms them."""

import contextlib
import itertools
from collections.abc import Iterator
from fractions import Fraction

from workbench import clock
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds, value
from workbench.checker.steps import Step
from workbench.checker.terms import Term, app, substitute, term_of
from workbench.prover.citing import function
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.arrays import Array, as_float
from workbench.prover.reals.simplifying import simplified
from workbench.prover.reals.witnesses import succeeds
from workbench.prover.wording import in_brackets

from .counterexamples import (
    among_stationary_scores,
    margin_of,
    refutation,
    refuted_by,
    small_distributions,
    worst_prediction,
)
from .floats import least_risks, rational_near, recognised
from .folding import Fold, folds
from .inequalities import prove_hypothesis
from .problems import EPS, S, Vector
from .questions import lower_bound_for, origin_of, problem_for
from .rays import directions, ray

_INSIDE, _ON_BOUNDARY = 30, 10
_MOST_SUSPECTS = 6
_MOST_RAYS = 3
_CLOSE = 1e-6
_RATE = 10**6
_DISTANCES = (-app("log", S), -12 * app("log", S), 1 / S)
_SMALL = term_of(Fraction(1, 10**9))


def _is_enough(regret: Term, margin: Term | None) -> bool:
    return holds(app(">", regret, 0) if margin is None else app(">=", regret, margin))


def _distributions(fold: Fold, margin: Term | None) -> list[Vector]:
    """Small allowed ones on which a prediction can be wrong enough, the most telling first."""
    ranked: list[list[Vector]] = [[] for _ in range(len(fold.wishes) + 1)]
    for p in small_distributions(fold):
        is_sorted = not fold.problem.symmetric or value(p[0]) == max(map(value, p))
        if is_sorted and _is_enough(app("max", *p) - app("min", *p), margin) and fold.meets(fold.allowed, p):
            ranked[fold.rank(p)].append(p)
    return [*(ranked[0] + ranked[1])[:_INSIDE], *(ranked[2] + ranked[3])[:_ON_BOUNDARY]]


def _risk(fold: Fold, p: Vector, scores: Vector) -> float:
    return as_float(fold.problem.at(fold.problem.risk(fold.unfolded(p)), scores))


def _exact_scores(found: Array) -> Iterator[Vector]:
    """Exact scores near these. The risk may ignore a common shift, or be level far around them."""
    for scores in (found, found - found[-1], found - found.max()):
        yield [term_of(round(score)) for score in scores]
        choices = [[*itertools.islice(recognised(score), 2)] or [term_of(round(score))] for score in scores]
        yield from map(list, itertools.islice(itertools.product(*choices), 8))


def _attained(goal: Goal, fold: Fold, p: Vector, found: Array, least: float) -> Step | None:
    wrong = app("and", *fold.constraints, fold.wrong(margin_of(goal)))
    for scores in _exact_scores(found):
        if succeeds(fold.meets, wrong, p, scores) and _risk(fold, p, fold.unfolded(scores)) < least + _CLOSE:
            return refutation(goal, fold, p, scores, shrink=False)
    return None


def _rays(fold: Fold, p: Vector, margin: Term | None, least: float) -> Iterator[tuple[Vector, int]]:
    """Scores in s whose risk seems to tend to the least as s falls to 0, with the class that they predict."""
    problem, full = fold.problem, fold.unfolded(p)
    origin, best = origin_of(problem), max(range(problem.classes), key=lambda k: value(full[k]))
    worse = [k for k in range(fold.size) if k != best]
    for distance, other in itertools.product(_DISTANCES, worse):
        for direction in directions(problem.classes, best, other):
            clock.check()
            scores = ray(origin, direction, distance)
            near = ray(origin, direction, term_of(round(as_float(substitute(distance, {"s": _SMALL})))))
            label = worst_prediction(full, near)
            is_wrong = _is_enough(full[best] - full[label], margin) and holds(problem.feasible(near))
            if is_wrong and _risk(fold, p, near) < least + _CLOSE:
                yield scores, label


def _approached(goal: Goal, fold: Fold, p: Vector, found: float) -> Step | None:
    problem, full, margin = fold.problem, fold.unfolded(p), margin_of(goal)
    if (least := rational_near(found)) is None:
        return None
    for scores, label in itertools.islice(_rays(fold, p, margin, float(least)), _MOST_RAYS):
        with contextlib.suppress(Rejected), clock.attempt(clock.remaining() / 10):
            bound = prove_hypothesis(problem.risk_is_above(full, term_of(least))).as_routine()
            path = function("s", scores)
            cited = problem.citation(
                "wrong_scores_are_optimal", p=full, j=label, f=path, lowest=least, rate=_RATE
            )
            step = refuted_by(goal, cited, bound)
            why = (
                f"at p = {in_brackets(full)} the scores {in_brackets(map(simplified, scores))} "
                f"may predict class {label}, which is not a likeliest one, "
                f"and their risk tends to the infimum, {least}, as s falls to 0"
            )
            return step.explained(why, probabilities=full, scores=scores)
    return None


def _reversed(goal: Goal, fold: Fold, p: Vector) -> Step | None:
    """For a loss with the wrong sign, whose best scores need have no closed form."""
    full = fold.unfolded(p)
    label = min(range(len(full)), key=lambda k: value(full[k]))
    with contextlib.suppress(Rejected), clock.attempt(clock.remaining() / 10):
        return refuted_by(goal, fold.problem.citation("high_scores_cost_more", p=full)).explained(
            f"a higher score never has a smaller loss, so at p = {in_brackets(full)} "
            f"it does no harm to give the top score to class {label}, the least likely",
            probabilities=full,
        )
    return None


def counterexample(goal: Goal) -> Findings:
    lower_bound_for(goal)
    yield None
    fold, margin = next(folds(problem_for(goal))), margin_of(goal)
    if not (distributions := _distributions(fold, margin)):
        return
    least, _ = least_risks(fold, distributions)
    wrong, scores = least_risks(fold, distributions, fold.wrong(margin))
    suspects = [k for k in range(len(distributions)) if wrong[k] < least[k] + _CLOSE]
    for k in suspects[:_MOST_SUSPECTS]:
        p = distributions[k]
        with contextlib.suppress(Rejected):
            yield _attained(goal, fold, p, scores[k], wrong[k]) or _approached(goal, fold, p, wrong[k])
    yield _reversed(goal, fold, distributions[0])
    if suspects:
        first = in_brackets(fold.unfolded(distributions[suspects[0]]))
        yield f"in floating point, wrong scores seem optimal at p = {first}, but this was not proved"
    elif margin is None:
        yield f"no proof was found, and no counterexample on {len(distributions)} small distributions"


def delta_vanishes(goal: Goal) -> Findings:
    at = goal.call.option("at")
    require(at == EPS or (at and not at.free and holds(app(">", at, 0))), "eps is not a positive number")
    require(problem_for(goal).degree > 1, "a piecewise-linear loss has its whole delta found")
    yield from among_stationary_scores(goal)
    yield from counterexample(goal)
