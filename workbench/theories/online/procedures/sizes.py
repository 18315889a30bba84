"""Rules for the number of concepts of a formula, where they cannot be listed."""

from collections.abc import Iterator, Sequence

from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import integer_of
from workbench.checker.obligations import Need
from workbench.checker.registry import procedure, tolerating
from workbench.checker.sequents import sides
from workbench.checker.statements import negation
from workbench.checker.terms import TRUE, Call, Family, Term, app, is_op

from ...classes.procedures.builders import resolved
from ...classes.procedures.families import (
    Point,
    admissible,
    arguments_of,
    member,
    points_of,
    require_point,
    unknowns,
)
from ...classes.procedures.patterns import never, plain_family
from ...finite.procedures.domains import settings


@procedure
def size_by_counting(claim: Term) -> None:
    """0 <= size(H) <= s: a concept takes a setting of the parameters, and is a subset of the points."""
    query, bound = sides(claim, ">=" if (is_lower := is_op(claim, ">=")) else "<=")
    family, most = resolved(arguments_of(query, "size")[0])[0], integer_of(bound)
    if is_lower:
        require(most <= 0, "a concept needs a witness")
        return
    points, concepts = settings(family.point), settings(family.parameters)
    few_subsets = points is not None and most >> points > 0
    require(few_subsets or (concepts is not None and concepts <= most), "counting does not show this")


def growth_on_all_points(subject: Term) -> Call:
    family, space = resolved(subject)
    if space != TRUE or (points := settings(family.point)) is None:
        raise Rejected("the number of points is not plain")
    return Call("growth", (subject, app("+", points)))


@procedure
def size_by_growth(claim: Term) -> Iterator[Need]:
    """size(H) <= s: the concepts are the labelings of all the points."""
    query, bound = sides(claim, "<=")
    yield app("<=", growth_on_all_points(arguments_of(query, "size")[0]), bound)


def told_apart_by(family: Family, points: Sequence[Point]) -> Term:
    """That two concepts which agree on these points agree on any other, which is v0, v1, ..."""
    declared, point = unknowns(family.point, "x")
    (first, p), (second, q) = (unknowns(family.parameters, tag) for tag in "pq")
    agreements = (app("iff", member(family, given, p), member(family, given, q)) for given in points)
    differ = (member(family, point, p), negation(member(family, point, q)))
    return never(
        [*declared, *first, *second], [admissible(family, p), admissible(family, q), *agreements, *differ]
    )


@procedure
@tolerating(nonreal=True)
def size_by_points(claim: Term, points: Term) -> Iterator[Need]:
    """size(H) == s: each concept is known by its labels on these points."""
    query, count = sides(claim, "==")
    family = plain_family(subject := arguments_of(query, "size")[0])
    for point in (listed := points_of(points)):
        require_point(subject, point)
    yield told_apart_by(family, listed)
    yield app("==", Call("labelings", (subject, points)), count)
