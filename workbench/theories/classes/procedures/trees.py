"""Rules for the trees, ladders and shattered sets of a formula, in any field."""

from collections.abc import Iterator, Sequence

from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds, integer_of
from workbench.checker.obligations import Need
from workbench.checker.registry import procedure, tolerating
from workbench.checker.sequents import sides
from workbench.checker.sorts import has_quantifier
from workbench.checker.statements import negation
from workbench.checker.terms import Term

from .families import (
    Point,
    arguments_of,
    family_of,
    labeling,
    labelled,
    parameter_values,
    point_values,
    points_of,
    realising,
    require_point,
)
from .labelings import dead_ends, unrealised
from .patterns import MAX_LEVELS, MAX_RUNGS, excluded, is_over_c, never, pattern_of, plain_family


def no_concept(subject: Term, points: Sequence[Point], labels: str) -> Need:
    family = family_of(subject)
    for point in points:
        require_point(subject, point)
    if is_over_c(family):
        return never(*realising(family, points, labels, "p"))
    return unrealised(family, points, labels)


@procedure
@tolerating(nonreal=True)
def every_row(
    claim: Term, concepts: list[list[Term]], points: list[list[Term]] | None = None
) -> Iterator[Need]:
    """The pattern exists: here are its points, unless the claim lists them, and a concept for each row."""
    pattern = pattern_of(claim)
    family = plain_family(pattern.subject)
    require(pattern.size <= (MAX_RUNGS if pattern.shape == "ladder" else MAX_LEVELS), "it is too large")
    chosen = [tuple(point) for point in points or ()] if pattern.given is None else pattern.given
    count = pattern.size if pattern.shape == "ladder" else 1 << pattern.size
    require(len(chosen) == pattern.point_count and len(concepts) == count, "a point or a concept is missing")
    # Elsewhere each point lies in some concept, and so is seen to be a point of a dual.
    for point in chosen[-1:] if pattern.shape == "ladder" else ():
        require_point(pattern.subject, point)
    values = [point_values(family, point) for point in chosen]
    is_quantified = has_quantifier(family.body)
    for labels, parameters in zip(pattern.rows(), concepts, strict=True):
        concept = parameter_values(family, parameters)
        for position, label in zip(pattern.positions(labels), labels, strict=True):
            if is_quantified:
                yield labelled(family, chosen[position], parameters, label)
            elif holds(family.body, {**concept, **values[position]}) != (label == "1"):
                raise Rejected(f"the concept for {labels[:100]} gives other labels")


@procedure
@tolerating(nonreal=True)
def missing_rows(claim: Term, rows: list[str]) -> Iterator[Need]:
    """The pattern does not exist, since some of its rows already cannot."""
    pattern = pattern_of(negation(claim))
    if pattern.given is None:
        yield excluded(pattern, rows)[0]
    else:
        require(len(rows) == 1, "at given points, one row is missing")
        yield no_concept(pattern.subject, [pattern.given[at] for at in pattern.positions(rows[0])], rows[0])


@procedure
@tolerating(nonreal=True)
def labelings_by_prefixes(claim: Term, witnesses: list[list[Term]]) -> Iterator[Need]:
    """labelings(H, points) == count: these are realised, and each way to leave them is not."""
    query, count = sides(claim, "==")
    subject, listed = arguments_of(query, "labelings")
    family, points = family_of(subject), points_of(listed)
    for point in points:
        require_point(subject, point)
    values = [point_values(family, point) for point in points]
    found = {labeling(family, parameters, values) for parameters in witnesses}
    require(len(found) == integer_of(count), "the witnesses give another number of labelings")
    for start in (pattern.rstrip("*") for pattern in dead_ends(found, len(points))):
        yield no_concept(subject, points[: len(start)], start)
