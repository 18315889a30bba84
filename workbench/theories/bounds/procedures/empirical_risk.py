"""Rules for erm: the least share of listed examples that a concept gets wrong."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

from workbench.checker.arithmetic.numbers import compare
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import items, literal, value
from workbench.checker.obligations import Need, unsatisfiable
from workbench.checker.registry import procedure, tolerating
from workbench.checker.sequents import sides
from workbench.checker.terms import COMPLEX, Call, Declaration, Family, Num, Term, app

from ...classes.procedures.families import (
    Point,
    admissible,
    arguments_of,
    family_of,
    labeling,
    labelled,
    point_values,
    points_of,
    realising,
    require_point,
    unknowns,
)
from ...classes.procedures.periodicity import simplest, within_one_period

Problem = tuple[list[Declaration], list[Term]]
MOST_RUNS = 42
_CODES = ({"0": "0", "1": "1"}, {"-1": "0", "1": "1"}, {"false": "0", "true": "1"})


def labels_of(listed: Term) -> str:
    """The labels as 0s and 1s."""
    given = [str(literal(value(label))) for label in items(listed)]
    for code in _CODES:
        if code.keys() >= set(given):
            return "".join(map(code.__getitem__, given))
    raise Rejected(
        f"the labels must all be 0 or 1, or all be -1 or 1, not {', '.join(sorted(set(given))[:5])}"
    )


def mistakes(predicted: str, labels: str) -> int:
    return (int(predicted, 2) ^ int(labels, 2)).bit_count()


def _sample(claim: Term, op: str) -> tuple[Term, Term, str, Fraction]:
    """The class, the points, the labels, and the number of mistakes that the claim speaks of."""
    query, risk = sides(claim, op)
    subject, points, listed = arguments_of(query, "erm")
    labels = labels_of(listed)
    if not (isinstance(risk, Num) and 0 < len(labels) == len(items(points))):
        raise Rejected("there must be examples, a label for each, and a rational risk")
    return subject, points, labels, risk.value * len(labels)


def _formula_points(subject: Term, listed: Term) -> list[Point]:
    for point in (points := points_of(listed)):
        require_point(subject, point)
    return points


def fitting(family: Family, points: Sequence[Point], labels: str, most: int) -> Problem:
    """Unknown parameters, and the formulas that say that they make at most so many mistakes."""
    declared, parameters = unknowns(family.parameters, "p")
    right = (labelled(family, point, parameters, label) for point, label in zip(points, labels, strict=True))
    wrong = app("+", *(app("if", condition, 0, 1) for condition in right))
    formulas = [admissible(family, parameters), app("<=", wrong, most)]
    return declared, [*formulas, *within_one_period(declared, formulas)]


def alternating(family: Family, first: int, count: int) -> Problem:
    """That a concept gives some points on the line, from left to right, this many alternating labels."""
    copies = [unknowns(family.point, f"x{i}") for i in range(count)]
    points, labels = [point for _, point in copies], "".join(str((first + i) % 2) for i in range(count))
    declared, formulas = realising(family, points, labels, "p")
    order = (app("<", left[0], right[0]) for left, right in itertools.pairwise(points))
    return [*(variables[0] for variables, _ in copies), *declared], [*order, *formulas]


def along_the_line(points: Sequence[Point], labels: str) -> list[tuple[Point, list[int]]]:
    """The distinct points from left to right, each with how often it has the label 0, and 1."""
    places = [value(x) for (x,) in points]
    found: list[tuple[int, list[int]]] = []
    order = functools.cmp_to_key(compare)
    for i in sorted(range(len(points)), key=lambda i: order(places[i])):
        if not found or compare(places[found[-1][0]], places[i]):
            found.append((i, [0, 0]))
        found[-1][1][int(labels[i])] += 1
    return [(points[i], counts) for i, counts in found]


def best_runs(counts: Sequence[Sequence[int]], first: int, runs: int) -> tuple[int, tuple[int, ...]]:
    """The fewest mistakes of so many runs of alternating labels, and where each later run starts.

    A run may be empty. There must be at least one.
    """
    best = [(0, (0,) * run) for run in range(runs)]
    for position, labelled_as in enumerate(counts):
        for run in range(1, runs):
            if best[run - 1][0] < best[run][0]:
                best[run] = best[run - 1][0], (*best[run - 1][1], position)
        best = [(wrong + labelled_as[1 - (first + run) % 2], at) for run, (wrong, at) in enumerate(best)]
    return min(best)


@procedure
@tolerating(nonreal=True)
def risk_attained(claim: Term, parameters: list[Term]) -> None:
    """erm <= r, by one concept; and erm == 0, if it makes no mistake."""
    subject, listed, labels, most = _sample(claim, "==" if claim == app("==", claim.children[0], 0) else "<=")
    family = family_of(subject)
    points = [point_values(family, point) for point in _formula_points(subject, listed)]
    require(mistakes(labeling(family, parameters, points), labels) <= most, "the concept does worse")


@procedure
@tolerating(nonreal=True)
def risk_forced(claim: Term, parameters: list[Term]) -> Iterator[Need]:
    """erm >= r: no parameters make fewer mistakes. The given ones show that there is a concept at all."""
    subject, listed, labels, fewest = _sample(claim, ">=")
    family, points = family_of(subject), _formula_points(subject, listed)
    labeling(family, parameters, [])
    require(fewest.denominator == 1, "the risk is no share of the examples")
    if fewest > 0:
        yield unsatisfiable(*fitting(simplest(family)[0], points, labels, int(fewest) - 1))


@procedure
@tolerating(nonreal=True)
def risk_of_few_runs(claim: Term, parameters: list[Term], lengths: tuple[int, int]) -> Iterator[Need]:
    """erm >= r on the line: no concept alternates lengths[b] times from the label b, so it has few runs.

    One that starts with b has fewer than lengths[b] runs, and at most lengths[1 - b].
    """
    subject, listed, labels, fewest = _sample(claim, ">=")
    family, points = family_of(subject), _formula_points(subject, listed)
    labeling(family, parameters, [])
    require(family.dimension == 1 and family.point[0][1] != COMPLEX, "the points do not lie on the line")
    require(all(0 < length <= MOST_RUNS for length in lengths), "a length is out of range")
    counts = [pair for _, pair in along_the_line(points, labels)]
    for first, runs in most_runs(lengths):
        require(best_runs(counts, first, runs)[0] >= fewest, "so many runs can do better")
    for first, length in enumerate(lengths):
        yield unsatisfiable(*alternating(simplest(family)[0], first, length))


def most_runs(lengths: tuple[int, int]) -> list[tuple[int, int]]:
    """Each first label, with the most runs that can then follow."""
    return [(first, runs) for first in (0, 1) if (runs := min(lengths[first] - 1, lengths[1 - first]))]


@procedure
@tolerating(nonreal=True)
def risk_of_best_labeling(claim: Term, samples: list[list[list[Term]]]) -> Iterator[Need]:
    """erm == r, from all the labelings that the class gives the points."""
    from ...finite.procedures.classes import completeness, system_of

    subject, points, labels, fewest = _sample(claim, "==")
    traces = Call("restrict", (subject, points))
    found = system_of(traces, samples).labelings(items(points))
    require(found and min(mistakes(each, labels) for each in found) == fewest, "the least risk is another")
    yield from completeness(traces, samples)
