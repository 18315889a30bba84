"""Lower bounds on the growth of thresholds, for every n: points in a row, with the thresholds between them.

A witness on a few points shows in which gap each threshold lies. The same thresholds, put in the gaps after
the points t1, t2, ..., serve any number of points.
"""

import contextlib
import itertools
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial

from flint import fmpq
from flint.utils.flint_exceptions import DomainError

from workbench.checker.arithmetic.polynomials import Ring, cancelled
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import Values, literal, value
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import ZERO, Family, Num, Term, Var, is_op, substitute, subterms, term_of
from workbench.prover.citing import Citation, Given, function
from workbench.prover.reals.witnesses import approximately
from workbench.prover.wording import plural
from workbench.reading.parser import form

from ..classes.configurations import alternating
from ..classes.inverses import inverse
from ..classes.labelings import witness
from ..classes.lifting import combination, echelon, lift_of, pivot
from ..classes.membership import specialised
from ..classes.procedures.conditions import sides_read
from .counts import N, Recipe, runs_count, sauer_count, variables_named
from .witnesses import asks_for_a_concept, by_concept, in_parts

# Where the point number z of n lies. The last one keeps to the unit interval.
_PLACES = ("z", "-z", "z/(n + 1)")
_MOST_RUNS = 24
_MOST_NAMED = 4


def _without_square_roots(term: Term) -> Term:
    """Either root of a square will do, since only the square of the parameter was asked for."""
    term = term.map(_without_square_roots)
    if is_op(term, "sqrt"):
        ring = Ring(term.children[0])
        with contextlib.suppress(DomainError):
            top, bottom = (ring.term(part.sqrt()) for part in ring.fraction(term.children[0]))
            return top / bottom
    return term


def _with_fixed_slopes(family: Family, concept: Mapping[str, Term]) -> Family:
    """The parameters that multiply the point keep their values, so that only thresholds remain."""
    lift = lift_of(family)
    slopes = {
        lift.weights[i] for matrix in lift.matrices.values() for i, row in enumerate(matrix) if any(row[:-1])
    }
    return specialised(family, {name: concept[name] for weight in slopes for name in weight.free})


def _parameters_for(
    family: Family, targets: Mapping[Term, Term], sample: Mapping[str, Term]
) -> dict[str, Term]:
    """Each term's part in the parameters gets its target, as far as can be; the first have their way.

    Weights that this leaves free keep their values in the sample.
    """
    lift = lift_of(family)
    weights, hidden = lift.weights[:-1], variables_named("#", len(targets))
    kept = [literal(value(substitute(weight, sample))) for weight in weights]
    # The last columns are eliminated last, so that is where the first targets stand.
    rows = [
        [
            *(row[-1] for row in lift.matrices[term][:-1]),
            *(fmpq(int(other == term)) for other in reversed([*targets])),
        ]
        for term in targets
    ]
    wishes = {}
    for row in echelon(rows, len(weights) + len(targets)):
        if (leading := pivot(row)) < len(weights):
            others = [-entry * (i != leading) for i, entry in enumerate(row[: len(weights)])]
            wishes[weights[leading]] = combination(
                [*others, *row[len(weights) :]], [*kept, *reversed(hidden)]
            )
    solved = inverse(family.parameter_names, list(wishes.items()), list(zip(weights, kept, strict=True)))
    values = {variable.name: target for variable, target in zip(hidden, targets.values(), strict=True)}
    terms = (cancelled(_without_square_roots(substitute(term, values))) for term in solved)
    return dict(zip(family.parameter_names, terms, strict=True))


class Row:
    """Point number s is at `place(s)` along the heading. Thresholds lie at the numbers that are not whole."""

    def __init__(self, family: Family, heading: Sequence[int], place: str) -> None:
        self.family, self.heading, self.place = family, heading, place
        self.slots = len(sides_read(lift_of(family).body)) + 1

    def point(self, number: Term | int, size: Term | int) -> list[Term]:
        # Scaled so that whole parameters fit between whole points.
        along = form(self.place, z=(1 if "n" in self.place else self.slots) * term_of(number), n=size)
        return [cancelled(step * along) for step in self.heading]

    def _at(self, term: Term, number: Term | int, size: Term | int) -> Term:
        return substitute(term, dict(zip(self.family.point_names, self.point(number, size), strict=True)))

    def _crossing(
        self, term: Term, sides: set[int], rows: Sequence[Values]
    ) -> tuple[Fraction, int, bool] | None:
        """A key that orders thresholds; how many points this one has passed; whether it meets the last."""
        heights = [approximately(literal(value(term, row))) for row in rows]
        if not (slope := heights[1] - heights[0]):
            return None
        # To an inequality, 0 is the same as the side that it does not ask about.
        signed = [height or (0 if len(sides) > 1 else -min(sides)) for height in heights[:-1]]
        return -heights[0] / slope, sum(height * slope <= 0 for height in signed), 0 in signed

    def concept(self, labels: str, marks: Sequence[Term], gaps: Sequence[Term] = ()) -> list[Term]:
        """Parameters in terms of the marks, one for the gap before the points and one for each point.

        The gap after each mark has the width 1, unless `gaps` gives another.
        """
        size, names = len(labels), self.family.parameter_names
        points = [tuple(self.point(s, size)) for s in range(1, size + 2)]
        if (found := witness(self.family, points[:-1], labels)) is None:
            raise Rejected("no concept gives these labels")
        sample = dict(zip(names, found, strict=True))
        lift = lift_of(family := _with_fixed_slopes(self.family, sample))
        rows = [
            dict(zip(family.point_names + names, map(value, (*point, *found)), strict=True))
            for point in points
        ]
        varying = {term: sides for term, sides in sides_read(lift.body).items() if lift.varies(term)}
        crossings = {term: at for term, sides in varying.items() if (at := self._crossing(term, sides, rows))}
        keys, targets = sorted({key for key, _, _ in crossings.values()}), {}
        for term in sorted(crossings, key=lambda term: crossings[term][1] in (0, size)):
            key, passed, meets = crossings[term]
            share = Fraction(0 if meets else keys.index(key) + 1, self.slots)
            number = marks[passed] + (share * gaps[passed] if gaps else share)
            targets[term] = -self._at(combination(lift.matrices[term][-1], lift.features), number, N)
        return list((sample | _parameters_for(family, targets, sample)).values())

    def runs(self, first: int, count: int) -> list[list[Term]]:
        return [
            self.concept(alternating(first, changes + 1), [ZERO, *variables_named("t", changes), N])
            for changes in range(count)
        ]

    def stretches(self, first: int, lows: Sequence[Term], highs: Sequence[Term]) -> list[Term]:
        """For the place `z`: alternating labels on the stretches between these ends."""
        marks = [lows[0] - 1, *highs]
        gaps = [(low - mark) / self.slots for low, mark in zip((*lows, highs[-1] + 1), marks, strict=True)]
        return self.concept(alternating(first, len(lows)), [mark / self.slots for mark in marks], gaps)

    def choices(self, label: int, count: int) -> list[list[Term]]:
        """In the witness, other points stand between the chosen ones. Idle thresholds go before them all."""
        return [
            self.concept(
                alternating(1 - label, 2 * size + 1),
                [ZERO, *(mark for chosen in variables_named("t", size) for mark in (ZERO, chosen)), ZERO],
            )
            for size in range(count + 1)
        ]


def _places(family: Family) -> list[str]:
    """After the usual places, the gaps between the numbers that the formula names, and beyond them."""
    named = sorted({node.value for node in subterms(family) if isinstance(node, Num)})[:_MOST_NAMED]
    ends = [named[0] - 1, *named, named[-1] + 1] if named else []
    gaps = (gap for gap in itertools.pairwise(ends) if gap != (0, 1))
    return [*_PLACES, *(f"{low} + ({high - low})*z/(n + 1)" for low, high in gaps)]


def _by_concepts(name: str, concepts: Sequence[Sequence[Term]], **values: Given) -> Step:
    """Cite a theorem that asks for these concepts in turn. Each is a formula in n and t1, t2, ..."""
    citation = Citation(name, **values)
    wanted, premises = filter(asks_for_a_concept, citation.instance.hypotheses), []
    for statement, concept in zip(wanted, concepts, strict=False):
        size, *marks = map(Var, Sequent.of(statement).names)
        names = {"n": size, **{f"t{i + 1}": mark for i, mark in enumerate(marks)}}
        premises.append(by_concept(statement, [substitute(part, names) for part in concept]))
    return citation.step(*premises, prover=in_parts)


def in_a_row(subject: Term, family: Family, shapes: Sequence[tuple[int, int]]) -> Iterator[Recipe]:
    """`shapes` has the numbers of runs to try for, of labelings that start with 0 and with 1."""
    size = family.dimension
    axes = [[int(i == axis) for i in range(size)] for axis in range(min(size, 3))]
    diagonals = [[(-1) ** i for i in range(size)], [1] * size] * (size > 1)
    for place, heading in itertools.product(_places(family), [*axes, *diagonals]):
        row = Row(family, heading, place)
        cited = partial(_by_concepts, H=subject, P=function(("s", "n"), tuple(row.point(Var("s"), N))))
        for runs in (shape for shape in shapes if max(shape) <= _MOST_RUNS):
            with contextlib.suppress(Rejected):
                concepts = [*row.runs(0, runs[0]), *row.runs(1, runs[1])]
                why = (
                    "points in a row take every labeling that starts with 0 and has at most "
                    f"{plural(runs[0], 'run')}, or with 1 and has at most {runs[1]}"
                )
                yield Recipe(
                    runs_count(runs), why, partial(cited, "growth_of_runs", concepts, runs=list(runs))
                )
            with contextlib.suppress(Rejected):
                require(abs(runs[0] - runs[1]) == 1, "the count is no Sauer sum")
                label, most = int(runs[0] > runs[1]), min(runs)
                why = f"of points in a row, any {most} or fewer can be the only ones with the label {label}"
                proof = partial(cited, "growth_of_choices", row.choices(label, most), y=label, d=most)
                yield Recipe(sauer_count(most), why, proof)
