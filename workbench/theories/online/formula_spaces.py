"""The concepts of a formula that agree with the labels of a game so far."""

import functools
import math
from dataclasses import dataclass, replace

from workbench.checker.errors import Undecided
from workbench.checker.terms import OO, Call, Term, app, term_of
from workbench.prover.explanations import told
from workbench.prover.goals import Goal

from ..classes.families import Point, coordinates, family_of, point_term
from ..classes.subjects import given_points
from .concepts import Concept, concept_for, with_labels
from .curves import Curves
from .littlestone import proved_curves
from .queries import ldim


@dataclass(frozen=True)
class _Rungs:
    """The concepts from `first` up to `last` of a ladder, all of which agree with the labels so far."""

    curves: Curves
    length: int
    first: int
    last: int

    @property
    def middle(self) -> int:
        return (self.first + self.last) // 2

    @property
    def depth(self) -> int:
        return (self.last - self.first).bit_length() - 1

    def refined(self, rounds: int) -> "_Rungs":
        """Along dense curves, enough rungs for so many rounds, between the same two points."""
        if self.depth >= rounds or not self.curves.is_dense:
            return self
        scale = 2 << rounds
        return _Rungs(self.curves, self.length * scale, self.first * scale, self.last * scale - scale // 2)

    def challenge(self) -> Point:
        return self.curves.point_at(self.middle - 1, self.length)

    def given(self, point: Point, label: int) -> "_Rungs | None":
        if self.last - self.first < 2 or point != self.challenge():
            return None
        return replace(self, first=self.middle) if label else replace(self, last=self.middle)


@dataclass
class FormulaSpace:
    goal: Goal
    subject: Term
    points: tuple[Point, ...] = ()
    labels: str = ""
    rungs: _Rungs | None = None  # set by the first challenge, if the dimension is infinite

    def __post_init__(self) -> None:
        family_of(self.subject)  # or it is refused

    def given(self, point: Term, label: int) -> "FormulaSpace":
        (place,) = given_points(self.subject, app("list", point))
        rungs = self.rungs and self.rungs.given(place, label)
        return FormulaSpace(self.goal, self.subject, (*self.points, place), f"{self.labels}{label:d}", rungs)

    def _family(self) -> Term:
        return with_labels(family_of(self.subject), self.points, self.labels) if self.points else self.subject

    @functools.cached_property
    def _searched_concept(self) -> Concept | None:
        return concept_for(family_of(self.subject), self.points, self.labels)

    def _concept(self) -> Concept | None:
        if self.rungs:
            return self.rungs.curves.concept_at(self.rungs.first, self.rungs.length)
        return self._searched_concept

    def _settled(self, query: Term) -> Goal:
        for _ in (goal := self.goal.about(query)).pursue():
            pass
        if goal.value is None:
            raise Undecided(f"{query} could not be settled")
        return goal

    def is_empty(self) -> bool:
        return self._concept() is None

    def size(self) -> float:
        return 0 if self.is_empty() else math.inf

    def dimension(self) -> float:
        """On a ladder of whole numbers, it is counted only as far as the rounds that are left."""
        if self.rungs:
            return math.inf if self.rungs.curves.is_dense else self.rungs.depth
        if self.is_empty():
            return -1
        goal = self._settled(ldim(self._family()))
        return math.inf if goal.value == OO else int(goal.lower)

    def challenge(self, rounds: int) -> Term | None:
        self.rungs = self.rungs and self.rungs.refined(max(rounds, 1))
        if self.rungs and self.rungs.depth:
            return point_term(self.rungs.challenge())
        self.rungs = None
        if (dimension := self.dimension()) <= 0:
            return None
        # Along dense curves the dimension is known to stay infinite, so they come first.
        for dense in (True, False) if dimension == math.inf else ():
            if found := next(filter(None, proved_curves(self._family(), dense=dense)), None):
                self.rungs = _Rungs(found[0], length := 1 << max(rounds, 1), 0, length)
                return point_term(self.rungs.challenge())
        goal = self._settled(Call("tree", (self._family(), term_of(int(min(dimension, max(rounds, 1)))))))
        for _, step in told(goal.facts):
            if "tree" in step.shows:
                return point_term(coordinates(step.shows["tree"]["nodes"][0]))
        raise Undecided("no tree was found for the adversary to follow")

    def concepts(self, most: int) -> list[dict[str, Term]]:
        names, one = family_of(self.subject).parameter_names, self._concept()
        return [] if one is None else [dict(zip(names, one, strict=True))]
