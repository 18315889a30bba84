"""The least empirical risk, with a minimiser."""

from collections.abc import Generator
from fractions import Fraction

from workbench import clock
from workbench.backends import smt
from workbench.checker.domains import Indexed
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import items
from workbench.checker.rules.algebra import failure
from workbench.checker.steps import Step
from workbench.checker.terms import ZERO, Call, Family, Num, Term, app
from workbench.checker.unknowns import abstracted
from workbench.prover.citing import concluded
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.witnesses import listed
from workbench.reading.errors import InputError

from ..classes.labelings import witness
from ..classes.membership import labeling
from ..classes.periods import OnePeriod
from ..classes.plain_forms import Restated, forms_to_evaluate, forms_to_solve
from ..classes.procedures.families import Point, family_of, point_values
from ..classes.procedures.patterns import formula, in_radicals
from ..classes.rows import by_solver, in_some_form
from ..classes.subjects import given_points
from ..finite.tabulation import is_plainly_infinite, tabulated
from .procedures.empirical_risk import (
    along_the_line,
    best_runs,
    labels_of,
    mistakes,
    most_runs,
    no_alternation,
    no_fit,
)

MOST_RUNS = 42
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
    step = table.step("best_listed_labeling", goal.equals(_risk(mistakes(best, labels), labels)))
    from ..finite.witnesses import described

    step = _with_minimiser(goal, step, described(table.subject, table.system, found[best]), best, labels)
    yield step.explained(f"{step.why}; none of the {len(found)} labelings that the class gives does better")


def _formula(goal: Goal) -> tuple[Family, list[Point]]:
    subject, given, _ = goal.call.args
    require(is_plainly_infinite(subject), "the class can be listed")
    return family_of(subject), given_points(subject, given)


def _plain(goal: Goal) -> Indexed:
    return formula(goal.call.args[0], next(forms_to_solve(goal.call.args[0])).form)


def _forced(goal: Goal, attained: Step, risk: Term, lengths: tuple[int, int] | None = None) -> Step:
    """`erm >= risk`, where a step that attains some risk shows that there is a concept."""
    has_value = concluded(app("<=", goal.term, 1), attained).as_routine()
    claim, forms = (
        app(">=", goal.term, risk),
        forms_to_solve(goal.call.args[0]) if risk != ZERO else [Restated()],
    )
    return in_some_form("forced_errors", claim, forms, has_value, prover=by_solver, lengths=lengths)


def _counterexample(statement: Term) -> dict[str, Term] | None:
    reduced = OnePeriod(statement)
    found = smt.model(*abstracted(*failure(reduced.statement)))
    return None if found is None else reduced.original_values(found)


def _attained(goal: Goal, labels: str, points: list[Point], parameters: list[Term] | None) -> Step:
    if parameters is None:
        raise Rejected("no concept gives those labels")
    family = family_of(goal.call.args[0])
    predicted = labeling(family, parameters, [point_values(family, point) for point in points])
    wrong = mistakes(predicted, labels)
    claim, forms = app("<=", goal.term, _risk(wrong, labels)), forms_to_evaluate(goal.call.args[0], False)
    step = in_some_form("counted_errors", claim, forms, row=predicted, concept=parameters)
    if not wrong:
        step = concluded(app("==", goal.term, 0), step, _forced(goal, step, ZERO))
    concept = dict(zip(family.parameter_names, parameters, strict=True))
    return _with_minimiser(goal, step, concept, predicted, labels)


def _shortest_impossible(
    subject: Term, family: Indexed, first: int, points: int
) -> Generator[None, None, int]:
    """A pattern that is longer than the sample rules out nothing."""
    for length in range(1, min(points + 1, MOST_RUNS) + 1):
        found = None
        with clock.attempt(_FIRST_SECONDS):
            found = _counterexample(no_alternation(subject, family, first, length)) or length
        if found == length:
            return length
        require(found, "the solver is too slow")
        yield None
    raise Rejected("the labels can alternate too often")


def by_runs(goal: Goal) -> Findings:
    """On the line, a class whose labels can alternate only so often is fitted in one pass over the points."""
    labels, (family, points) = _labels(goal), _formula(goal)
    require(family.dimension == 1, "the points do not lie on the line")
    subject, plain = goal.call.args[0], _plain(goal)
    from_zero = yield from _shortest_impossible(subject, plain, 0, len(points))
    lengths = from_zero, (yield from _shortest_impossible(subject, plain, 1, len(points)))
    if not most_runs(lengths):
        raise InputError(_EMPTY, goal.call.args[0].place)
    line, counts = zip(*along_the_line(points, labels), strict=True)
    (fewest, starts), first = min((best_runs(counts, *shape), shape[0]) for shape in most_runs(lengths))
    ends = sorted({0, len(line) - 1, *starts, *(start - 1 for start in starts if start)})
    at_ends = "".join(str((first + sum(start <= end for start in starts)) % 2) for end in ends)
    yield (step := _attained(goal, labels, points, witness(family, [line[end] for end in ends], at_ends)))
    bound = _forced(goal, step, _risk(fewest, labels), lengths)
    patterns = ["".join(str((b + i) % 2) for i in range(length)) for b, length in enumerate(lengths)]
    never = " or ".join(pattern for pattern in patterns if len(pattern) == min(lengths))
    yield bound.explained(f"no concept has the labels {never} from left to right, so {_at_least(fewest)}")


def by_descent(goal: Goal) -> Findings:
    """Ask a solver for parameters that do better, until there are none."""
    labels, (family, points) = _labels(goal), _formula(goal)
    plain, exact = _plain(goal), list(map(in_radicals, points))
    fewest, most, seconds = 0, len(labels) + 1, _FIRST_SECONDS
    best: Step | None = None
    yield from [None] * (_HEAD_START if family.dimension == 1 else 0)
    while fewest < most:
        target, found, ended = (fewest + most - 1) // 2 if fewest else 0, None, False
        with clock.attempt(seconds):
            found, ended = _counterexample(no_fit(plain, exact, labels, target)), True
        if found is not None:
            concept, values = (
                [found[name] for name in plain.concept.names],
                [point_values(family, p) for p in points],
            )
            predicted = labeling(family, concept, values)
            require(mistakes(predicted, labels) <= target, "the solver's concept does worse than it seems")
            most = mistakes(predicted, labels)
            yield (best := _attained(goal, labels, points, witness(family, points, predicted)))
        elif ended:
            fewest = target + 1
        if best and (fewest == most or (ended and found is None)):
            step = _forced(goal, best, _risk(fewest, labels))
            yield step.explained(f"Z3 shows that {_at_least(fewest)}")
        if not ended:
            seconds *= 2
            yield from [None] * round(_TURNS_FOR_A_SECOND * seconds)
    raise InputError(_EMPTY, goal.call.args[0].place)
