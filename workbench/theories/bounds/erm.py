"""The least empirical risk, with a minimiser."""

from collections.abc import Generator
from fractions import Fraction

from workbench.backends import smt
from workbench.checker import clock
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import items
from workbench.checker.steps import Step, derive
from workbench.checker.terms import Call, Family, Num, Term, app
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.witnesses import listed
from workbench.reading.errors import InputError

from ..classes.labelings import witness
from ..classes.procedures.families import Point, family_of, labeling, point_values
from ..classes.procedures.periodicity import simplest
from ..classes.subjects import given_points
from ..finite.tabulation import is_plainly_infinite, tabulated
from .procedures.empirical_risk import (
    MOST_RUNS,
    along_the_line,
    alternating,
    best_runs,
    fitting,
    labels_of,
    mistakes,
    most_runs,
)

_FIRST_SECONDS = 1.0
_HEAD_START = 2 * MOST_RUNS + 2
_TURNS_FOR_A_SECOND = 100  # what the other methods get after the solver has used up its share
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
        cause = f"there are {count} point(s), but {len(labels)} label(s)"
        raise InputError(cause, given.place, "Give one label for each point.")
    if not labels:
        raise InputError("there are no examples, so no share of them is wrong", points.place)
    return labels


def _risk(count: int, labels: str) -> Term:
    return Num(Fraction(count, len(labels)))


def _at_least(count: int) -> str:
    return f"every concept makes at least {count} mistake{'s' * (count != 1)}"


def _with_minimiser(goal: Goal, step: Step, concept: dict[str, Term], predicted: str, labels: str) -> Step:
    points = items(goal.call.args[1])
    wrong = [point for point, ours, theirs in zip(points, predicted, labels, strict=True) if ours != theirs]
    where = f": at {', '.join(map(str, wrong))}"[:200] if wrong else ""
    name = concept.get("concept") or listed(concept)
    why = f"{name} gets {len(wrong)} of the {len(labels)} labels wrong{where}"
    return step.explained(
        why, minimiser=concept, misclassified=wrong, points=points, labelings={predicted: concept}
    )


def by_listing(goal: Goal) -> Findings:
    """The best of all the labelings that the class gives the points."""
    labels, (subject, points, _) = _labels(goal), goal.call.args
    if is_plainly_infinite(subject):
        yield from [None] * _HEAD_START
    table = yield from tabulated(goal, Call("restrict", (subject, points)))
    if not (found := table.system.labelings(items(points))):
        raise InputError(_EMPTY, subject.place)
    best = min(found, key=lambda predicted: mistakes(predicted, labels))
    step = table.step("risk_of_best_labeling", goal.equals(_risk(mistakes(best, labels), labels)))
    step = _with_minimiser(goal, step, table.described(found[best]), best, labels)
    yield step.explained(f"{step.why}; none of the {len(found)} labelings that the class gives does better")


def _formula(goal: Goal) -> tuple[Family, list[Point]]:
    subject, given, _ = goal.call.args
    require(is_plainly_infinite(subject), "the class can be listed")
    return family_of(subject), given_points(subject, given)


def _attained(goal: Goal, labels: str, points: list[Point], parameters: list[Term] | None) -> Step:
    if parameters is None:
        raise Rejected("no concept gives those labels")
    family = family_of(goal.call.args[0])
    predicted = labeling(family, parameters, [point_values(family, point) for point in points])
    wrong = mistakes(predicted, labels)
    claim = app("<=" if wrong else "==", goal.term, _risk(wrong, labels))
    concept = dict(zip(family.parameter_names, parameters, strict=True))
    return _with_minimiser(
        goal, derive("risk_attained", claim, parameters=parameters), concept, predicted, labels
    )


def _shortest_impossible(family: Family, first: int, points: int) -> Generator[None, None, int]:
    """A pattern that is longer than the sample rules out nothing."""
    for length in range(1, min(points + 1, MOST_RUNS) + 1):
        found = None
        with clock.attempt(_FIRST_SECONDS):
            found = smt.model(*alternating(family, first, length)) or length
        if found == length:
            return length
        require(found, "the solver is too slow")
        yield None
    raise Rejected("the labels can alternate too often")


def by_runs(goal: Goal) -> Findings:
    """On the line, a class whose labels can alternate only so often is fitted in one pass over the points."""
    labels, (family, points) = _labels(goal), _formula(goal)
    require(family.dimension == 1, "the points do not lie on the line")
    plain = simplest(family)[0]
    from_zero = yield from _shortest_impossible(plain, 0, len(points))
    lengths = from_zero, (yield from _shortest_impossible(plain, 1, len(points)))
    if not most_runs(lengths):
        raise InputError(_EMPTY, goal.call.args[0].place)
    line, counts = zip(*along_the_line(points, labels), strict=True)
    (fewest, starts), first = min((best_runs(counts, *shape), shape[0]) for shape in most_runs(lengths))
    ends = sorted({0, len(line) - 1, *starts, *(start - 1 for start in starts if start)})
    at_ends = "".join(str((first + sum(start <= end for start in starts)) % 2) for end in ends)
    yield (step := _attained(goal, labels, points, witness(family, [line[end] for end in ends], at_ends)))
    claim = app(">=", goal.term, _risk(fewest, labels))
    bound = derive("risk_of_few_runs", claim, parameters=step.data["parameters"], lengths=lengths)
    patterns = ["".join(str((b + i) % 2) for i in range(length)) for b, length in enumerate(lengths)]
    never = " or ".join(pattern for pattern in patterns if len(pattern) == min(lengths))
    yield bound.explained(f"no concept has the labels {never} from left to right, so {_at_least(fewest)}")


def by_descent(goal: Goal) -> Findings:
    """Ask a solver for parameters that do better, until there are none."""
    labels, (family, points) = _labels(goal), _formula(goal)
    plain = simplest(family)[0]
    values = [point_values(plain, point) for point in points]
    fewest, most, seconds = 0, len(labels) + 1, _FIRST_SECONDS
    best: Step | None = None
    yield from [None] * (_HEAD_START if family.dimension == 1 else 0)
    while fewest < most:
        target, found, ended = (fewest + most - 1) // 2 if fewest else 0, None, False
        with clock.attempt(seconds):
            found, ended = smt.model(*fitting(plain, points, labels, target)), True
        if found is not None:
            predicted = labeling(plain, list(found.values()), values)
            most = mistakes(predicted, labels)
            yield (best := _attained(goal, labels, points, witness(family, points, predicted)))
        elif ended:
            fewest = target + 1
        if best and (fewest == most or (ended and found is None)):
            claim = app(">=", goal.term, _risk(fewest, labels))
            step = derive("risk_forced", claim, parameters=best.data["parameters"])
            yield step.explained(f"Z3 shows that {_at_least(fewest)}")
        if not ended:
            seconds *= 2
            yield from [None] * round(_TURNS_FOR_A_SECOND * seconds)
    raise InputError(_EMPTY, goal.call.args[0].place)
