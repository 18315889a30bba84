"""The least empirical risk, with a minimiser."""

from fractions import Fraction

from .. import clock
from ..analysis.witnesses import listed
from ..backends import smt
from ..checker.errors import Rejected, Undecided, require
from ..checker.evaluate import items
from ..checker.families import family_of, labeling, point_values
from ..checker.rules.empirical_risk import fitting, labels_of, mistakes
from ..checker.waves import unwound
from ..core.goals import Findings, Goal
from ..core.steps import Step
from ..definable.labelings import given_points, witness
from ..finite.tabulation import is_plainly_infinite, tabulated
from ..language.errors import InputError
from ..language.terms import Call, Num, Term, app
from ..verify import derive

_FIRST_SECONDS = 1.0
_EMPTY = "the class has no concept, so none has the least risk"


def _labels(goal: Goal) -> str:
    require(not goal.term.free, "the examples must be numbers")
    _, points, given = goal.call.args
    try:
        labels = labels_of(given)
    except Undecided:
        raise
    except Rejected as error:
        raise InputError(str(error), given.place) from None
    if (count := len(items(points))) != len(labels):
        raise InputError(f"there are {count} points, but {len(labels)} labels", given.place, "Give one for each.")
    if not labels:
        raise InputError("there are no examples, so no share of them is wrong", points.place)
    return labels


def _risk(count: int, labels: str) -> Term:
    return Num(Fraction(count, len(labels)))


def _with_minimiser(goal: Goal, step: Step, concept: dict[str, Term], predicted: str, labels: str) -> Step:
    points = items(goal.call.args[1])
    wrong = [point for point, ours, theirs in zip(points, predicted, labels, strict=True) if ours != theirs]
    where = f": at {', '.join(map(str, wrong))}"[:200] if wrong else ""
    why = f"{listed(concept)} gets {len(wrong)} of the {len(labels)} labels wrong{where}"
    return step.explained(why, minimiser=concept, misclassified=wrong, points=points, labelings={predicted: concept})


def by_listing(goal: Goal) -> Findings:
    """The best of all the labelings that the class gives the points."""
    labels, (subject, points, _) = _labels(goal), goal.call.args
    table = yield from tabulated(goal, Call("restrict", (subject, points)))
    if not (found := table.system.labelings(items(points))):
        raise InputError(_EMPTY, subject.place)
    best = min(found, key=lambda predicted: mistakes(predicted, labels))
    step = table.step("risk_of_best_labeling", goal.equals(_risk(mistakes(best, labels), labels)))
    step = _with_minimiser(goal, step, table.system.described(found[best]), best, labels)
    yield step.explained(f"{step.why}; none of the {len(found)} labelings that the class gives does better")


def by_descent(goal: Goal) -> Findings:
    """Ask a solver for a formula's parameters that do better, until there are none."""
    labels, (subject, listed_points, _) = _labels(goal), goal.call.args
    require(is_plainly_infinite(subject), "the class can be listed")
    family, points = family_of(subject), given_points(subject, listed_points)
    plain = unwound(family)[0]
    values = [point_values(plain, point) for point in points]
    fewest, most, seconds = 0, len(labels) + 1, _FIRST_SECONDS
    parameters: list[Term] | None = None
    while fewest < most:
        target, found, ended = (fewest + most - 1) // 2 if fewest else 0, None, False
        with clock.attempt(seconds):
            found, ended = smt.model(*fitting(plain, points, labels, target)), True
        if found is not None:
            predicted = labeling(plain, list(found.values()), values)
            most, parameters = mistakes(predicted, labels), witness(family, points, predicted)
            concept = dict(zip(family.parameter_names, parameters or (), strict=True))
            claim = app("<=" if most else "==", goal.term, _risk(most, labels))
            yield _with_minimiser(goal, derive("risk_attained", claim, parameters=parameters), concept, predicted, labels)
        fewest, seconds = (target + 1 if ended and found is None else fewest), seconds * (1 if ended else 2)
        if parameters is not None and (fewest == most or not ended):
            step = derive("risk_forced", app(">=", goal.term, _risk(fewest, labels)), parameters=parameters)
            yield step.explained(f"no parameters make fewer than {fewest} mistakes")
        yield None
    raise InputError(_EMPTY, subject.place)
