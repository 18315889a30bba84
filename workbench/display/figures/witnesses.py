"""Concepts that are easy to see, in place of those that a proof happened to use. Each is checked exactly."""

import contextlib
import itertools
from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from workbench.checker.errors import Rejected
from workbench.checker.terms import PI, Family, Term, term_of
from workbench.prover.reals.arrays import Array, as_float
from workbench.theories.classes.families import coordinates, point_values
from workbench.theories.classes.membership import labeling
from workbench.theories.classes.sampling import Sampler, as_array

from .panels import Concept, Line, Plane

_ROUNDS, _KEPT, _PROBES = 10, 3, 240
_CLEAR = 0.1  # of the frame: the distance from a boundary beyond which a point is plainly on its side
_MOST_DIGITS = 12


def _probes(layout: Line | Plane) -> tuple[Array, Array]:
    """Places throughout the frame, in no pattern that a wave could hide in; and places along its edge."""
    low, span = np.atleast_1d(layout.low), np.atleast_1d(layout.span)
    unit = np.random.default_rng(0).random((_PROBES, len(low)))
    edge = np.vstack(
        [
            np.where(np.arange(len(low)) == axis, end, unit[:16])
            for axis in range(len(low))
            for end in (0.04, 0.96)
        ]
    )
    return low + span * unit[np.argsort(unit[:, 0])], low + span * edge


def _flaws(sampler: Sampler, layout: Line | Plane, rows: Array) -> Array:
    """A concept should be seen, end within the frame, keep clear of the points, and have round parameters."""
    within, edge = (sampler.inside(rows, places) for places in _probes(layout))
    share = within.mean(axis=1)
    flaws = 3.0 * ((share < 0.03) | (share > 0.97)) + edge.any(axis=1) + 2 * edge.mean(axis=1) + 0.3 * share
    if isinstance(layout, Line):
        flaws += 0.2 * np.diff(within, axis=1).sum(axis=1)
    with contextlib.suppress(Rejected), np.errstate(all="ignore"):
        clearance = np.abs(sampler.depths(sampler.family.body, rows)).min(axis=1) / np.max(layout.span)
        flaws += 2 * (1 - np.minimum(clearance / _CLEAR, 1)) + 5 * (clearance < 1e-9)
    digits = sum((rows * 2**place % 1 != 0).astype(float) for place in range(_MOST_DIGITS))
    return flaws + 0.1 * (digits + (rows < 0) / 4 + np.log2(1 + np.abs(rows))).mean(axis=1)


def _gives(family: Family, concept: Sequence[Term], points: Sequence[Term]) -> str | None:
    with contextlib.suppress(Rejected):
        return labeling(family, concept, [point_values(family, coordinates(point)) for point in points])
    return None


def readable(
    layout: Line | Plane, points: Sequence[Term], concepts: Mapping[str, Concept]
) -> dict[str, Concept]:
    """A labeling keeps its own concept if no better one is found."""
    family, chosen = layout.family, dict(concepts)
    with contextlib.suppress(Rejected):
        sampler = Sampler(family, as_array([*map(coordinates, points)], family.dimension))
        given = [
            [as_float(concept[name]) for name in family.parameter_names] for concept in concepts.values()
        ]
        rows, wanted = (
            np.concatenate([np.array(given), sampler.pool]),
            np.array([[*map(int, each)] for each in concepts]),
        )
        for _ in range(_ROUNDS):
            rows = np.concatenate([rows, sampler.variants(rows)])
            fits = (sampler.inside(rows, sampler.points)[:, None] == wanted).all(axis=2)
            flaws = np.where(fits, _flaws(sampler, layout, rows)[:, None], np.inf)
            rows = rows[np.argsort(flaws, axis=0, kind="stable")[:_KEPT].ravel()]
        for labels, row in zip(concepts, rows, strict=False):
            if _gives(family, concept := sampler.exact_concept(row), points) == labels:
                chosen[labels] = dict(zip(family.parameter_names, concept, strict=True))
    return chosen


def binary_expansions(family: Family, points: Sequence[Term]) -> dict[str, tuple[Concept, str]]:
    """On points that double, the binary digits of a wave's frequency are its labels. Each has its caption."""
    places, count = sorted(map(as_float, points)), len(points)
    if (
        len(family.parameters) != 1
        or places[0] <= 0
        or any(b != 2 * a for a, b in itertools.pairwise(places))
    ):
        return {}
    (name,), first = family.parameter_names, min(points, key=as_float)
    for period, written in ((2 * PI, "2π·"), (term_of(2), "2·"), (term_of(1), "")):
        found: dict[str, tuple[Concept, str]] = {}
        for number in range(1 << count):
            frequency = period * Fraction(2 * number + 1, 2 << count) / first
            caption = f"{name} = {written}0.{number:0{count}b}1₂{f'/({first})' * (places[0] != 1)}"
            found[_gives(family, [frequency], points) or ""] = {name: frequency}, caption
        if len(found) == 1 << count and "" not in found:
            return found
    return {}
