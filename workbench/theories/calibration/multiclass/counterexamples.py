"""Find a small distribution at which scores that predict a worse class are optimal."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

from flint import fmpq

from workbench.checker.arithmetic.polynomials import to_term
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import holds, value
from workbench.checker.statements import all_of
from workbench.checker.steps import Step
from workbench.checker.terms import FALSE, ONE, ZERO, Num, Term, app, substitute, term_of
from workbench.prover.citing import Citation, by_definition
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by
from workbench.prover.reals.linear_forms import term_of_form
from workbench.prover.reals.simplifying import simplified
from workbench.prover.reals.witnesses import succeeds
from workbench.prover.wording import in_brackets

from ..procedures.stationarity import degree
from .folding import Fold, folds
from .inequalities import prove_hypothesis
from .optimality import StationaryAt, multipliers, optimality
from .problems import EPS, Problem, Vector
from .questions import Model, lower_bound_for, model_of, problem_for, verdict

_LARGEST_WEIGHT = 7
_MOST_ROUNDINGS = 60
_PATTERNS = ((2, 1, 1), (3, 2, 1), (5, 4, 1), (7, 6, 5), (1, 0, 0), (2, 1, 0))  # two classes, and the rest


def margin_of(goal: Goal) -> Term | None:
    """The regret that a counterexample must reach; any will do against calibration."""
    at = goal.call.option("at")
    return ONE if at == EPS else at


def refuted_by(goal: Goal, cited: Citation, *premises: Step) -> Step:
    """That the loss is not calibrated, or that delta is 0, by a theorem that concludes `fails_up_to`."""
    at, (fails, vanishes) = goal.call.option("at"), cited.instance.parts
    step = cited.step(
        lower_bound_for(goal), *premises, claim=fails if at is None else vanishes, prover=prove_hypothesis
    )
    if at is None:
        return verdict(goal, step, FALSE)
    return by_definition(
        goal.equals(ZERO), "delta", lambda claim: by("instance", claim, step, general=vanishes, values=[at])
    )


def worst_prediction(probabilities: Sequence[Term], scores: Sequence[Term]) -> int:
    top = app("max", *dict.fromkeys(scores))
    tied = [k for k, score in enumerate(scores) if holds(app("==", score, top))]
    return min(tied, key=lambda k: value(probabilities[k]))


def small_distributions(fold: Fold, near: Sequence[Term] = ()) -> Iterator[Vector]:
    """Distributions with small denominators: all the smallest, if they are few, and then roundings."""
    weights: list[Sequence[int]] = []
    if fold.size <= 3:
        weights += itertools.product(range(_LARGEST_WEIGHT, -1, -1), repeat=fold.size)
    elif not near:
        pairs = itertools.islice(itertools.permutations(range(fold.size), 2), _MOST_ROUNDINGS)
        for (i, j), (a, b, rest) in itertools.product(pairs, _PATTERNS):
            weights.append([a if k == i else b if k == j else rest for k in range(fold.size)])
    if near and all(isinstance(entry, Num) for entry in near):
        scales = (*range(2, _MOST_ROUNDINGS), *(digit * 10**n for n in range(2, 6) for digit in range(1, 10)))
        weights += (
            [round(scale * entry.value) for entry in near if isinstance(entry, Num)] for scale in scales
        )
    totals = [sum(count * w for count, w in zip(fold.counts, row, strict=True)) for row in weights]
    found = (
        tuple(Fraction(weight, total) for weight in row)
        for total, row in sorted(zip(totals, weights, strict=True), key=lambda pair: pair[0])
        if total
    )
    return (list(map(term_of, entries)) for entries in dict.fromkeys(found))


def _smallest(fold: Fold, found: Vector, scores: Vector, margin: Term | None) -> Vector:
    """A simpler distribution that meets the same wishes, and for which the same scores are stationary."""
    system = StationaryAt(fold, scores)
    met = [wish for wish in fold.wishes if fold.meets(wish, found)]
    wanted = all_of([*met, fold.wrong(margin), fold.allowed])
    for trial in small_distributions(fold, found):
        if fold.meets(wanted, trial, scores) and system.solution_at(fold, trial) is not None:
            return trial
    return found


def refutation(goal: Goal, fold: Fold, found: Vector, scores: Vector, shrink: bool = True) -> Step | None:
    """The step that settles the goal, if these scores prove optimal here or at a simpler distribution."""
    problem, margin = fold.problem, margin_of(goal)
    trials = [found]
    with contextlib.suppress(Rejected):
        if shrink and (simpler := _smallest(fold, found, scores, margin)) != found:
            trials.insert(0, simpler)
    f = fold.unfolded(scores)
    for p in map(fold.unfolded, trials):
        if optimal := optimality(problem, p, f):
            label, least = worst_prediction(p, f), problem.risk_at(p, f)
            cited = problem.citation("wrong_scores_are_optimal", p=p, j=label, f=f, lowest=least, rate=0)
            step, best = refuted_by(goal, cited, optimal), max(range(len(p)), key=lambda k: value(p[k]))
            why = (
                f"at p = {in_brackets(p)} the scores {in_brackets(f)} have the least risk, "
                f"{simplified(least)}, and may predict class {label}, though class {best} is likelier"
            )
            return step.explained(why, probabilities=p, scores=f, **multipliers(problem, p, f))
    return None


def _most_telling(fold: Fold, conditions: list[Term]) -> Model | None:
    names = [*fold.probabilities, *fold.scores]
    if (plain := model_of(conditions, names)) is None:
        return None
    for wish in fold.wishes:
        if model := plain if holds(substitute(wish, plain)) else model_of([*conditions, wish], names):
            return model
    return plain


def _walls(fold: Fold) -> list[tuple[Fraction, Fraction]]:
    """The highest and the lowest score, if the constraints name them."""
    sides = (side for constraint in fold.constraints for side in constraint.children)
    ends = [side.value for side in sides if isinstance(side, Num)]
    return [(max(ends), min(ends))] if ends else []


def _trial_scores(fold: Fold, is_linear: bool) -> Iterator[Vector]:
    """Ties between all classes; and, where no solver will look further, ties between the first two."""
    levels: list[int | Fraction] = [0, Fraction(1, fold.problem.classes), -1, 1]
    rest = fold.problem.classes - 2
    shapes = [(level, level) for level in levels[: 1 if is_linear else None]]
    if rest and not is_linear:
        shapes += [(1, 0), (1, -1), (Fraction(1, 2), 0), (2, 0), (1, Fraction(-2, rest))]
    shapes += [] if is_linear else _walls(fold)
    for top, other in dict.fromkeys(shapes):
        scores = list(map(term_of, [top, top, *[other] * (fold.size - 2)]))
        if succeeds(fold.meets, all_of(fold.constraints), (), scores):
            yield scores


def _at_trial_scores(fold: Fold, scores: Vector, margin: Term | None) -> tuple[Vector, Vector] | None:
    point = fold.problem.point((), scores)
    rows = StationaryAt(fold, scores).rows
    forms = (
        ({atom: to_term(fmpq(c)) for atom, c in {**form, ONE: rest}.items()}, op) for form, rest, op in rows
    )
    linear = [app(op, term_of_form(form), 0) for form, op in forms]
    model = _most_telling(fold, [fold.allowed, substitute(fold.wrong(margin), point), *linear])
    return None if model is None else (fold.split(model)[0], scores)


def _anywhere(fold: Fold, margin: Term | None) -> tuple[Vector, Vector] | None:
    model = _most_telling(fold, [fold.allowed, fold.wrong(margin), *fold.stationarity.conditions])
    return None if model is None else fold.split(model)


def _candidates(fold: Fold, margin: Term | None) -> Iterator[tuple[Vector, Vector]]:
    """Distributions with wrong stationary scores. Those that meet every wish come first."""
    is_linear, put_off = max(degree(loss) for _, loss in fold.weighted) <= 1, []
    for scores in [*_trial_scores(fold, is_linear), *([None] if is_linear else [])]:
        found = None
        with contextlib.suppress(Rejected):
            found = _anywhere(fold, margin) if scores is None else _at_trial_scores(fold, scores, margin)
        if found and fold.rank(found[0]):
            put_off.append(found)
        elif found:
            yield found
    yield from sorted(put_off, key=lambda found: fold.rank(found[0]))


def among_stationary_scores(goal: Goal) -> Findings:
    problem: Problem = problem_for(goal)
    lower_bound_for(goal)
    fold = next(folds(problem))
    for probabilities, scores in _candidates(fold, margin_of(goal)):
        if step := refutation(goal, fold, probabilities, scores):
            yield step
            return
