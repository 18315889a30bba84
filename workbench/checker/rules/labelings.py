"""Rules for the labelings that a formula gives to listed points."""

from collections.abc import Iterator, Sequence

from ...language.terms import Family, Term, all_of, any_of, negation
from ..errors import require
from ..families import (
    Point,
    admissible,
    arguments_of,
    family_of,
    labeling,
    labelled,
    point_values,
    points_of,
    realising,
    sides,
    unknowns,
)
from ..obligations import Need, unsatisfiable
from ..polynomials import whole
from ..registry import rule
from ..waves import unwound, within_one_period


def _realised(family: Family, points: Sequence[Point], witnesses: list[list[Term]]) -> set[str]:
    values = [point_values(family, point) for point in points]
    return {labeling(family, parameters, values) for parameters in witnesses}


def unrealised(family: Family, points: Sequence[Point], labels: str) -> Need:
    """No concept gives the points these labels."""
    for point in points:
        point_values(family, point)
    declared, formulas = realising(unwound(family)[0], points, labels, "p")
    return unsatisfiable(declared, [*formulas, *within_one_period(declared, formulas)])


@rule
def all_labelings(claim: Term, witnesses: list[list[Term]]) -> None:
    """shatters(H, points), by parameters for each labeling."""
    subject, listed = arguments_of(claim, "shatters")
    points = points_of(listed)
    require(
        len(_realised(family_of(subject), points, witnesses)) == 1 << len(points), "a labeling is missing"
    )


@rule
def missing_labeling(claim: Term, labels: str) -> Iterator[Need]:
    """not shatters(H, points)."""
    subject, listed = arguments_of(sides(claim, "not")[0], "shatters")
    yield unrealised(family_of(subject), points_of(listed), labels)


@rule
def labeling_count(claim: Term, witnesses: list[list[Term]]) -> Iterator[Need]:
    """labelings(H, points) == count: these are realised, and no concept avoids them all."""
    query, count = sides(claim, "==")
    subject, listed = arguments_of(query, "labelings")
    family, points = family_of(subject), points_of(listed)
    found = _realised(family, points, witnesses)
    require(len(found) == whole(count), "the witnesses give another number of labelings")
    if len(found) < 1 << len(points):
        plain = unwound(family)[0]
        declared, parameters = unknowns(plain.parameters, "p")
        seen = (
            all_of(
                labelled(plain, point, parameters, label) for point, label in zip(points, labels, strict=True)
            )
            for labels in sorted(found)
        )
        formulas = [admissible(plain, parameters), negation(any_of(seen))]
        yield unsatisfiable(declared, [*formulas, *within_one_period(declared, formulas)])
