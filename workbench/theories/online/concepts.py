"""Single points and concepts of a formula, in any field."""

import contextlib
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from workbench.checker.errors import Rejected, Undecided
from workbench.checker.evaluate import literal, value, worked_out
from workbench.checker.sorts import has_quantifier
from workbench.checker.statements import negation
from workbench.checker.steps import Step
from workbench.checker.terms import App, Family, Term, Var, is_op, substitute, subterms, term_of
from workbench.prover.proving import decide
from workbench.prover.reals.complex_field import attempt_over_c

from ..classes.families import Point, point_values
from ..classes.fields import is_over_c, never
from ..classes.labelings import witness
from ..classes.membership import labeling, member, parameter_values, realising
from .equations import tied
from .interpolation import Interpolation

Concept = list[Term]
_TRIALS = 5
_MOST_INTERPOLATED = 64


def is_inside(family: Family, point: Point, concept: Sequence[Term]) -> bool:
    """The label of a point. Under a quantifier, that takes a proof."""
    if not has_quantifier(family.body):
        return labeling(family, concept, [point_values(family, point)]) == "1"
    point_values(family, point)
    parameter_values(family, concept)
    if (step := decide(inside := member(family, point, concept))) is None:
        raise Undecided(f"it is not known whether {inside}")
    return step.claim == inside


class Concepts:
    """Finds concepts for labelings of some of these points."""

    def __init__(self, family: Family, points: Sequence[Point]) -> None:
        self.family, self.interpolation = family, None
        if len(set(points)) <= _MOST_INTERPOLATED and any(
            is_op(t, "==", "!=") for t in subterms(family.body)
        ):
            with contextlib.suppress(Rejected):
                self.interpolation = Interpolation(family, points)

    def giving(self, points: Sequence[Point], labels: str) -> Concept | None:
        """Parameters that give the points these labels, or None if there are none."""
        if self.interpolation and (concept := self.interpolation.concept(points, labels)) is not None:
            return concept
        if not is_over_c(self.family):
            return witness(self.family, points, labels)
        found = attempt_over_c(never(*realising(self.family, points, labels, "p")))
        return None if isinstance(found, Step) else list(found.values())


def concept_for(family: Family, points: Sequence[Point], labels: str) -> Concept | None:
    return Concepts(family, points).giving(points, labels)


def with_labels(family: Family, points: Sequence[Point], labels: str) -> Family:
    """The concepts that give the points these labels."""
    conditions = list(family.conditions)
    for point, label in zip(points, labels, strict=True):
        inside = substitute(family.body, dict(zip(family.point_names, point, strict=True)))
        conditions.append(inside if label == "1" else negation(inside))
    return replace(family, conditions=tuple(conditions))


def in_domain(number: int | Fraction, domain: Term) -> Term:
    """A value that the domain is likely to hold, which moves with the number."""
    match domain:
        case App("range", (low, _)) if not low.free:
            return literal(value(low + abs(int(number))))
        case App("set", members) if members:
            return members[int(number) % len(members)]
        case App("N"):
            return term_of(abs(int(number)))
        case App("Z"):
            return term_of(int(number))
    return term_of(number)


def scattered(family: Family, count: int) -> Iterator[list[Point]]:
    """Small points that are ever likelier to be in general position."""
    ties = {name: term for name, term in tied(family).items() if name in family.point_names}
    for trial in range(_TRIALS):
        draw, reach, points = random.Random(trial), count * trial**2 + count, []
        firsts = (
            draw.sample(range(-reach, reach + 1), count) if trial > 1 else range(1 - trial, count + 1 - trial)
        )
        for first in firsts:
            numbers = [first, *(draw.randint(-reach, reach) for _ in family.point[1:])]
            free = {name: in_domain(n, over) for (name, over), n in zip(family.point, numbers, strict=True)}
            points.append(tuple(worked_out(substitute(ties.get(name, Var(name)), free)) for name in free))
        yield points
    yield [(term_of(4**level), *point[1:]) for level, point in enumerate(points)]
