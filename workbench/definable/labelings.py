"""The labelings that a formula gives to listed points."""

import itertools
from collections.abc import Iterator, Sequence

from ..analysis.witnesses import shrunk
from ..backends import smt
from ..checker.errors import Rejected, Undecided
from ..checker.families import (
    Point,
    admissible,
    family_of,
    labeling,
    labelled,
    point_term,
    point_values,
    points_of,
    realising,
    unknowns,
)
from ..checker.waves import unwound, within_one_period
from ..core.goals import Findings, Goal
from ..core.steps import Step
from ..language.errors import InputError
from ..language.terms import Call, Family, Term, all_of, app, negation, substitute, term_of
from ..verify import derive


def given_points(family: Family, listed: Term) -> list[Point]:
    """The points of a query, each seen to lie in the family's domain."""
    points = points_of(listed)
    for point in points:
        try:
            point_values(family, point)
        except Undecided:
            raise
        except Rejected as error:
            raise InputError(
                f"{point_term(point)} is not a point of the class: {error}", listed.place
            ) from None
    return points


def _original(family: Family, values: Sequence[Term]) -> list[Term]:
    """The family's own parameters, from those of its unwound form."""
    chosen = dict(zip(family.parameter_names, values, strict=True))
    return [substitute(term, chosen) for term in unwound(family)[1]]


def witness(family: Family, points: Sequence[Point], labels: str) -> list[Term] | None:
    """Small parameters that give the points these labels, or None if there are none."""
    plain = unwound(family)[0]
    declared, formulas = realising(plain, points, labels, "p")
    if (found := smt.model(declared, [*formulas, *within_one_period(declared, formulas)])) is None:
        return None
    values = [point_values(plain, point) for point in points]
    found = shrunk(found, lambda trial: labeling(plain, list(trial.values()), values) == labels)
    return _original(family, list(found.values()))


def every_labeling(count: int) -> Iterator[str]:
    """Those that change label most often come first, since they are the likeliest to be missing."""
    for changes in reversed(range(max(count, 1))):
        for places in itertools.combinations(range(1, count), changes):
            for first in (1, 0)[: 2 if count else 1]:
                yield "".join(str((first + sum(place <= i for place in places)) % 2) for i in range(count))


def shattering(subject: Term, listed: Term) -> Step:
    """`shatters(subject, listed)` or its negation."""
    family, query = family_of(subject), Call("shatters", (subject, listed))
    points, witnesses = given_points(family, listed), {}
    for labels in every_labeling(len(points)):
        if (parameters := witness(family, points, labels)) is None:
            step = derive("missing_labeling", negation(query), labels=labels)
            return step.explained(f"no concept gives the labels {labels}", missing=labels)
        witnesses[labels] = parameters
    shown = {
        labels: dict(zip(family.parameter_names, p, strict=True)) for labels, p in sorted(witnesses.items())
    }
    names = [point_term(point) for point in points]
    who = ", ".join(map(str, names)) or "no points"
    why = f"{who} take{'s' * (len(names) == 1)} all {len(shown)} labelings"
    step = derive("all_labelings", query, witnesses=list(witnesses.values()))
    return step.explained(why, points=names, labelings=shown)


def shatters(goal: Goal) -> Findings:
    yield shattering(*goal.call.args)


def count(goal: Goal) -> Findings:
    family = family_of(goal.call.args[0])
    points, plain = given_points(family, goal.call.args[1]), unwound(family)[0]
    values = [point_values(plain, point) for point in points]
    declared, parameters = unknowns(plain.parameters, "p")
    formulas = realising(plain, points, "1" * len(points), "p")[1]
    solver, witnesses = (
        smt.Solver(declared, [admissible(plain, parameters), *within_one_period(declared, formulas)]),
        [],
    )
    while (found := solver.model()) is not None:
        witnesses.append(_original(family, list(found.values())))
        labels = labeling(plain, list(found.values()), values)
        solver.add(
            negation(all_of(labelled(plain, p, parameters, b) for p, b in zip(points, labels, strict=True)))
        )
    step = derive("labeling_count", goal.equals(term_of(len(witnesses))), witnesses=witnesses)
    yield step.explained(
        f"{len(witnesses)} of the {2 ** len(points)} labelings have a witness, and no other has"
    )


def as_list(points: Sequence[Point]) -> Term:
    return app("list", *map(point_term, points))
