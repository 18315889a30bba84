"""The least empirical risk, with a minimiser."""

import functools
import itertools
import math
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from fractions import Fraction

from workbench import clock
from workbench.backends import smt
from workbench.checker.arithmetic.numbers import compare
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import items, value
from workbench.checker.rules.algebra import failure
from workbench.checker.sequents import Indexed
from workbench.checker.steps import Step
from workbench.checker.terms import Call, Family, Num, Term, app
from workbench.checker.unknowns import abstracted
from workbench.prover.citing import concluded
from workbench.prover.goals import Findings, Goal, pause
from workbench.prover.reals.witnesses import listed
from workbench.prover.wording import plural
from workbench.reading.errors import InputError

from ..classes.families import Point, family_of, point_values
from ..classes.labelings import witness
from ..classes.membership import labeling
from ..classes.periods import OnePeriod
from ..classes.plain_forms import forms_to_evaluate, forms_to_solve
from ..classes.procedures.patterns import formula, in_radicals
from ..classes.rows import by_solver, in_some_form
from ..classes.subjects import given_points
from ..finite.tabulation import is_plainly_infinite, tabulated
from .procedures.empirical_risk import (
    labels_of,
    linear_rows,
    no_fit,
    no_more_runs,
)
from .separators import are_negative, best_cell

MOST_RUNS = 41
_FIRST_SECONDS = 1.0
_HEAD_START = 2 * MOST_RUNS + 4
_TURNS_FOR_A_SECOND = 100  # what the other methods get after the solver has used up its share
_STEPS_IN_A_SECOND = 100_000  # rows in sweeps, found and then confirmed
_SMALLEST_PART, _FINER = 10, 8
_EMPTY = "the class has no concept, so none has the least risk"


@dataclass(frozen=True)
class Sample:
    """The examples of a goal whose class is a formula."""

    goal: Goal
    family: Family
    points: list[Point]
    labels: str

    @property
    def subject(self) -> Term:
        return self.goal.call.args[0]

    @property
    def plain(self) -> Indexed:
        return formula(self.subject, next(forms_to_solve(self.subject)).form)

    def labeling(self, concept: list[Term]) -> str:
        return labeling(self.family, concept, [point_values(self.family, point) for point in self.points])

    def attained(self, chosen: Iterable[int], labels: str) -> Step:
        """The upper bound from a concept that gives the chosen points these labels."""
        if (concept := witness(self.family, [self.points[i] for i in chosen], labels)) is None:
            raise Rejected("no concept gives those labels")
        wrong = _mistakes(row := self.labeling(concept), self.labels)
        forms, term = list(forms_to_evaluate(self.subject, False)), self.goal.term
        ends = [app(op, term, _risk(wrong, self.labels)) for op in (("<=",) if wrong else ("<=", ">="))]
        steps = [in_some_form("counted_errors", end, forms, concepts={row: concept}) for end in ends]
        step = steps[0] if wrong else concluded(app("==", term, 0), *steps)
        named = dict(zip(self.family.parameter_names, concept, strict=True))
        return _with_minimiser(self.goal, step, named, row, self.labels)

    def forced(self, attained: Step, count: int, why: str, **hint: object) -> Step:
        """The lower bound of so many mistakes. Any upper bound supplies a concept."""
        claim, forms = app(">=", self.goal.term, _risk(count, self.labels)), forms_to_solve(self.subject)
        concepts = attained.data["concepts"]
        step = in_some_form("counted_errors", claim, forms, prover=by_solver, concepts=concepts, **hint)
        return step.explained(f"{why} every concept makes at least {plural(count, 'mistake')}")


def _labels(goal: Goal) -> str:
    require(not goal.term.free, "the examples must be numbers")
    _, points, given = goal.call.args
    try:
        labels = labels_of(given)
    except Undecided:
        raise
    except Rejected as error:
        found = sorted(set(map(str, items(given))))[:5]
        raise InputError(f"{error}, not {', '.join(found)}", given.place) from None
    if (count := len(items(points))) != len(labels):
        cause = f"there are {count} point(s), but {len(labels)} label(s)"
        raise InputError(cause, given.place, "Give one label for each point.")
    if not labels:
        raise InputError("there are no examples, so no share of them is wrong", points.place)
    return labels


def _sample(goal: Goal) -> Sample:
    labels, (subject, given, _) = _labels(goal), goal.call.args
    require(is_plainly_infinite(subject), "the class can be listed")
    return Sample(goal, family_of(subject), list(map(in_radicals, given_points(subject, given))), labels)


def _mistakes(predicted: str, labels: str) -> int:
    return (int(predicted, 2) ^ int(labels, 2)).bit_count()


def _risk(count: int, labels: str) -> Term:
    return Num(Fraction(count, len(labels)))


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
        yield from goal.after(by_sweeps)
    table = yield from tabulated(goal, Call("restrict", (subject, points)))
    if not (found := table.system.labelings(items(points))):
        raise InputError(_EMPTY, subject.place)
    best = min(found, key=lambda predicted: _mistakes(predicted, labels))
    step = table.step("counted_errors", goal.equals(_risk(_mistakes(best, labels), labels)), concepts={})
    from ..finite.witnesses import described

    step = _with_minimiser(goal, step, described(table.subject, table.system, found[best]), best, labels)
    yield step.explained(f"{step.why}; none of the {len(found)} labelings that the class gives does better")


def _counterexample(statement: Term) -> dict[str, Term] | None:
    reduced = OnePeriod(statement)
    found = smt.model(*abstracted(*failure(reduced.statement)))
    return None if found is None else reduced.original_values(found)


def _most_runs(sample: Sample, first: int) -> Generator[None, None, int]:
    """More runs than there are points rule out nothing."""
    for runs in range(min(len(sample.points), MOST_RUNS) + 1):
        found = None
        with clock.attempt(_FIRST_SECONDS):
            found = [_counterexample(no_more_runs(sample.subject, sample.plain, first, runs))]
        if found == [None]:
            return runs
        require(found, "the solver is too slow")
        yield None
    raise Rejected("the labels can alternate too often")


def _best_runs(line: list[list[int]], labels: str, first: int, runs: int) -> tuple[int, int, tuple[int, ...]]:
    """The fewest mistakes of so many runs; their first label; and the places where the later ones start."""
    best = [(0, first, (0,) * run) for run in range(runs)]
    for place, examples in enumerate(line):
        for run in range(1, runs):
            if best[run - 1][0] < best[run][0]:
                best[run] = best[run - 1][0], first, (*best[run - 1][2], place)
        count = [int(labels[i]) for i in examples].count
        best = [(wrong + count((first + run + 1) % 2), first, at) for run, (wrong, _, at) in enumerate(best)]
    return min(best)


def by_runs(goal: Goal) -> Findings:
    """On the line, a class whose labels can alternate only so often is fitted in one pass over the points."""
    sample = goal.cached(_sample)
    require(sample.family.dimension == 1, "the points do not lie on the line")
    runs = (yield from _most_runs(sample, 0)), (yield from _most_runs(sample, 1))
    if not any(runs):
        raise InputError(_EMPTY, sample.subject.place)
    place = [functools.cmp_to_key(compare)(value(x)) for (x,) in sample.points].__getitem__
    line = [list(same) for _, same in itertools.groupby(sorted(range(len(sample.points)), key=place), place)]
    fewest, first, starts = min(_best_runs(line, sample.labels, y, runs[y]) for y in (0, 1) if runs[y])
    ends = sorted({0, len(line) - 1, *starts, *(start - 1 for start in starts if start)})
    at_ends = "".join(str((first + sum(start <= end for start in starts)) % 2) for end in ends)
    yield (step := sample.attained([line[end][0] for end in ends], at_ends))
    rows = ("".join(str((y + i) % 2) for i in range(runs[y] + 1)) for y in (0, 1) if runs[y] == min(runs))
    why = f"no concept has the labels {' or '.join(rows)} from left to right, so"
    yield sample.forced(step, fewest, why, runs=runs)


def by_sweeps(goal: Goal) -> Findings:
    """For a linear inequality, turn a boundary about each point. Ever larger parts give bounds on the way."""
    sample = goal.cached(_sample)
    yield from goal.after(by_runs)
    rows, count = linear_rows(sample.plain, sample.points, sample.labels), len(sample.points)
    if len(rows[0]) > 3:  # beyond the plane, a solver is the quicker on few points
        yield from pause(_FIRST_SECONDS, _HEAD_START)
    for parts in reversed([_FINER**i for i in range(7) if not i or count >= _SMALLEST_PART * _FINER**i]):
        steps = parts * math.perm(len(rows) // parts, len(rows[0]) - 1)
        require(steps <= _STEPS_IN_A_SECOND * clock.remaining(), "the sweeps would take too long")
        fewest, wrong = 0, []
        for first in range(parts):
            wrong.append(are_negative(rows, (yield from best_cell(rows[first::parts]))))
            fewest += sum(wrong[first][first::parts])
        best = min(range(parts), key=lambda first: sum(wrong[first]))
        chosen = range(best, count, parts)
        labels = "".join(str(int(sample.labels[i]) ^ wrong[best][i]) for i in chosen)
        yield (step := sample.attained(chosen, labels))
        where = f", in {parts} parts of the sample," * (parts > 1)
        why = f"a boundary can be moved until it meets an example; turning it about each{where} shows that"
        yield sample.forced(step, fewest, why, parts=parts)


def by_descent(goal: Goal) -> Findings:
    """Ask a solver for parameters that do better, until there are none."""
    sample = goal.cached(_sample)
    plain, labels = sample.plain, sample.labels
    fewest, most, seconds = 0, len(labels) + 1, _FIRST_SECONDS
    best: Step | None = None
    yield from [None] * (_HEAD_START if sample.family.dimension == 1 else 0)
    while fewest < most:
        target, found, ended = (fewest + most - 1) // 2 if fewest else 0, None, False
        with clock.attempt(seconds):
            found, ended = _counterexample(no_fit(plain, sample.points, labels, target)), True
        if found is not None:
            predicted = sample.labeling([found[name] for name in plain.concept.names])
            require((most := _mistakes(predicted, labels)) <= target, "the concept does worse than it seems")
            yield (best := sample.attained(range(len(labels)), predicted))
        elif ended:
            fewest = target + 1
        if best and (fewest == most or (ended and found is None)):
            yield sample.forced(best, fewest, "Z3 shows that")
        if not ended:
            seconds *= 2
            yield from [None] * round(_TURNS_FOR_A_SECOND * seconds)
    raise InputError(_EMPTY, sample.subject.place)
