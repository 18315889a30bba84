"""The least share of listed examples that a concept gets wrong, for samples too long to be written out."""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from workbench.checker.arithmetic.numbers import compare
from workbench.checker.arithmetic.signs import is_complex
from workbench.checker.domains import Block, Indexed
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import items, literal, value
from workbench.checker.registry import Need, procedure, tolerating
from workbench.checker.sequents import Sequent, sides
from workbench.checker.statements import negation
from workbench.checker.terms import TRUE, Call, Num, Term, Var, app

from ...classes.procedures.patterns import (
    Form,
    Pattern,
    Point,
    at_listed,
    formula,
    impossible,
    labelled,
    never,
    well_posed,
    witnessed,
)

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


def _sample(claim: Term, op: str) -> tuple[Pattern, str, Fraction]:
    """The points, the labels, and the number of mistakes that the claim speaks of."""
    match sides(claim, op):
        case Call("erm", (_, _, listed), ()) as query, Num(risk):
            pattern, labels = at_listed(query), labels_of(listed)
            require(0 < len(labels) == pattern.size, "there must be examples, and a label for each")
            return pattern, labels, risk * len(labels)
    raise Rejected("this is about a rational bound on erm")


def no_fit(family: Indexed, points: Sequence[Point], labels: str, most: int) -> Term:
    """That no concept makes at most so many mistakes."""
    concept = [*map(Var, family.concept.names)]
    right = (labelled(family, concept, point, label) for point, label in zip(points, labels, strict=True))
    return never(family.concept, app("<=", app("+", *(app("if", each, 0, 1) for each in right)), most))


def no_alternation(subject: Term, family: Indexed, first: int, count: int) -> Term:
    """That no concept gives points on the line, from left to right, so many alternating labels."""
    row = "".join(str((first + i) % 2) for i in range(count))
    statement, points = impossible(Pattern(subject, "set", count), family, [row])
    order = (app("<", left, right) for (left,), (right,) in itertools.pairwise(points.values()))
    return never(Block(Sequent.of(statement).variables), *order, negation(Sequent.of(statement).body))


def along_the_line(points: Sequence[Point], labels: str) -> list[tuple[Point, list[int]]]:
    """The distinct points from left to right, each with how often it has the label 0, and 1."""
    require(all(len(point) == 1 for point in points), "the points do not lie on the line")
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


def most_runs(lengths: tuple[int, int]) -> list[tuple[int, int]]:
    """Each first label, with the most runs that can then follow."""
    return [(first, runs) for first in (0, 1) if (runs := min(lengths[first] - 1, lengths[1 - first]))]


@procedure
@tolerating(nonreal=True)
def counted_errors(claim: Term, row: str, concept: list[Term], form: Form | None = None) -> Iterator[Need]:
    """`erm <= r`: the concept gives this row, which is wrong at no greater share of the examples."""
    pattern, labels, most = _sample(claim, "<=")
    yield from witnessed(pattern, formula(pattern.subject, form), pattern.given or (), {row: concept})
    require(mistakes(row, labels) <= most, "the concept does worse")
    yield from well_posed(claim, pattern, form)


@procedure
@tolerating(nonreal=True)
def forced_errors(claim: Term, lengths: tuple[int, int] | None, form: Form | None = None) -> Iterator[Need]:
    """`erm >= r`: there is a concept, and none does better.

    On the line it is enough that none alternates `lengths[b]` times from the label b, if few runs fit badly.
    """
    pattern, labels, fewest = _sample(claim, ">=")
    family, points = formula(pattern.subject, form), pattern.given or ()
    yield from (app("<=", claim.children[0], 1), *well_posed(claim, pattern, form))
    if lengths is None:
        yield no_fit(family, points, labels, math.ceil(fewest) - 1) if fewest > 0 else TRUE
        return
    require(min(lengths) > 0 and not any(map(is_complex, family.point.terms)), "there are no such runs")
    counts = [pair for _, pair in along_the_line(points, labels)]
    require(all(best_runs(counts, *shape)[0] >= fewest for shape in most_runs(lengths)), "runs can do better")
    yield from (no_alternation(pattern.subject, family, *shape) for shape in enumerate(lengths))


@procedure
@tolerating(nonreal=True)
def best_listed_labeling(claim: Term, samples: list[list[list[Term]]]) -> Iterator[Need]:
    """erm == r, from all the labelings that the class gives the points."""
    from ...finite.procedures.classes import completeness, system_of

    (_, labels, fewest), (subject, points, _) = _sample(claim, "=="), claim.children[0].children
    traces = Call("restrict", (subject, points))
    found = system_of(traces, samples).labelings(items(points))
    require(found and min(mistakes(each, labels) for each in found) == fewest, "the least risk is another")
    yield from completeness(traces, samples)
