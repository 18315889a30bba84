"""Lower bounds on the growth of thresholds, for every n: points in a row, with the thresholds between them.

A witness on a few points shows in which gap each threshold lies. The same thresholds, put in the gaps after
the points t1, t2, ..., serve any number of points.
"""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

from flint import fmpq

from ..checker.conditions import sides_read
from ..checker.errors import Rejected, require
from ..checker.evaluate import literal, value
from ..checker.lifting import combination, echelon, lift_of, pivot
from ..checker.polynomials import cancelled
from ..checker.rules.growth import N, alternating, runs_count, sauer_count, variables_named
from ..checker.thresholds import direction
from ..language.parser import form
from ..language.terms import ZERO, Family, Term, Var, substitute, term_of
from .cells import nearby
from .counts import Recipe
from .inverses import inverse
from .labelings import witness

# Where the point number z of n lies. The last one keeps to the unit interval.
_PLACES = ("z", "-z", "z/(n + 1)")
_MOST_RUNS = 24


class _Row:
    """Point number s is at `place(s)`. Thresholds lie at the numbers that are not whole."""

    def __init__(self, family: Family, axis: int, place: str) -> None:
        self.family, self.lift, self.axis, self.place = family, lift_of(family), axis, place
        self.terms = [term for term in sides_read(self.lift.body) if self.lift.varies(term)]
        for term in self.terms:
            direction(self.lift, term)
        self.slots = len(self.terms) + 1

    def point(self, number: Term | int, size: Term | int) -> list[Term]:
        # Scaled so that whole parameters fit between whole points.
        scale = self.slots if "n" not in self.place else 1
        along = cancelled(form(self.place, z=scale * term_of(number), n=size))
        return [along if i == self.axis else ZERO for i in range(self.family.dimension)]

    def _crossing(self, term: Term, concept: Sequence[Term], size: int) -> tuple[Fraction, int, bool]:
        """A key that orders the thresholds; how many points this one has passed, or met; whether it meets one."""
        names = self.family.names
        at = (dict(zip(names, (*self.point(s, size), *concept), strict=True)) for s in range(1, size + 2))
        heights = [nearby(literal(value(substitute(term, values)))) for values in at]
        require(slope := heights[1] - heights[0], "the row does not cross the threshold")
        return -heights[0] / slope, sum(height * slope <= 0 for height in heights[:-1]), 0 in heights[:-1]

    def concept(self, labels: str, marks: Sequence[Term]) -> list[Term]:
        """Parameters in terms of the marks, one for the gap before the points and one for each point."""
        size, family = len(labels), self.family
        found = witness(family, [tuple(self.point(s + 1, size)) for s in range(size)], labels)
        if found is None:
            raise Rejected("no concept gives these labels")
        crossings = [self._crossing(term, found, size) for term in self.terms]
        keys = sorted({key for key, _, _ in crossings})
        targets = []
        for term, (key, passed, meets) in zip(self.terms, crossings, strict=True):
            number = marks[passed] + Fraction(0 if meets else keys.index(key) + 1, self.slots)
            fixed = combination(self.lift.matrices[term][-1], self.lift.features)
            targets.append(
                -substitute(fixed, dict(zip(family.point_names, self.point(number, N), strict=True)))
            )
        return self._solved(targets, found)

    def _solved(self, targets: Sequence[Term], sample: Sequence[Term]) -> list[Term]:
        """Each term's part in the parameters gets its target. Weights that this leaves free keep their values."""
        weights, names = self.lift.weights[:-1], self.family.parameter_names
        kept = [
            literal(value(substitute(weight, dict(zip(names, sample, strict=True))))) for weight in weights
        ]
        rows = [
            [
                *(row[-1] for row in self.lift.matrices[term][:-1]),
                *(fmpq(int(other == term)) for other in self.terms),
            ]
            for term in self.terms
        ]
        hidden = variables_named("#", len(targets))
        wishes = {}
        for row in echelon(rows, len(weights) + len(targets)):
            if (leading := pivot(row)) < len(weights):
                others = [-entry * (i != leading) for i, entry in enumerate(row[: len(weights)])]
                wishes[weights[leading]] = combination([*others, *row[len(weights) :]], [*kept, *hidden])
        solved = inverse(names, list(wishes.items()), list(zip(weights, kept, strict=True)))
        values = {variable.name: target for variable, target in zip(hidden, targets, strict=True)}
        return [cancelled(substitute(term, values)) for term in solved]

    def runs(self, first: int, count: int) -> list[list[Term]]:
        return [
            self.concept(alternating(first, changes + 1), [ZERO, *variables_named("t", changes), N])
            for changes in range(count)
        ]

    def choices(self, label: int, count: int) -> list[list[Term]]:
        """Unchosen points stand between the chosen ones in the witness, and the idle thresholds before them all."""
        return [
            self.concept(
                alternating(1 - label, 2 * size + 1),
                [ZERO, *(mark for chosen in variables_named("t", size) for mark in (ZERO, chosen)), ZERO],
            )
            for size in range(count + 1)
        ]


def in_a_row(family: Family, shapes: Sequence[tuple[int, int]]) -> Iterator[Recipe]:
    """`shapes` has the numbers of runs to try for, of labelings that start with 0 and with 1."""
    for place, axis in itertools.product(_PLACES, range(min(family.dimension, 3))):
        row = _Row(family, axis, place)
        point = row.point(Var("s"), N)
        for runs in (shape for shape in shapes if max(shape) <= _MOST_RUNS):
            with contextlib.suppress(Rejected):
                data = {"point": point, "concepts": (row.runs(0, runs[0]), row.runs(1, runs[1]))}
                why = f"points in a row take every labeling that starts with 0 and has at most {runs[0]} runs, or with 1 and at most {runs[1]}"
                yield Recipe(runs_count(runs), "growth_of_runs", data, why)
            with contextlib.suppress(Rejected):
                require(abs(runs[0] - runs[1]) == 1, "the count is no Sauer sum")
                label, most = int(runs[0] > runs[1]), min(runs)
                why = f"of points in a row, any {most} or fewer can be the only ones with the label {label}"
                data = {"point": point, "label": bool(label), "concepts": row.choices(label, most)}
                yield Recipe(sauer_count(term_of(most)), "growth_of_choices", data, why)
