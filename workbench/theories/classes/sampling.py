"""Random concepts, in floats. They suggest witnesses and points, and decide nothing."""

import contextlib
import functools
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from workbench import clock
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import literal, members
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.terms import REALS, Declaration, Family, Num, Term, Var, is_op
from workbench.prover.reals.arrays import Array, as_float, on_arrays

from .families import Point
from .flattening import membership
from .membership import evaluable
from .procedures.conditions import as_labels
from .spheres import spheres_of

_MOST_POINTS = 62
_BATCH = 2000
_KEPT = 4  # concepts for each labeling
_UNITS = (4, 1, 1 / 2, 1 / 4, 1 / 16, 1 / 128)
_MOST_AIMS = 32
_STEP, _MARGIN, _FAR = 2.0**-12, 0.01, 1e6
_SMALL = np.array([0, 1, -1, 1, 2, -2, 0.5, -0.5, 3, -3, 1.5])


def exact(row: Array) -> list[Term]:
    return [Num(Fraction(float(entry))) for entry in row]


def as_array(points: Sequence[Point], dimension: int) -> Array:
    return np.array([[as_float(part) for part in point] for point in points]).reshape(len(points), dimension)


class _Space:
    """The tuples that some declarations allow. Their entries are short binary fractions."""

    def __init__(self, variables: Sequence[Declaration], random: Any) -> None:
        self.variables, self.random = variables, random

    def snapped(self, rows: Array) -> Array:
        for column, (_, domain) in enumerate(self.variables):
            entries = rows[:, column]
            if is_op(domain, "set") and not domain.free:
                options = np.array([as_float(literal(member)) for member in members(domain)] or [0.0])
                rows[:, column] = np.where(
                    np.isin(entries, options), entries, self.random.choice(options, len(rows))
                )
            elif is_op(domain, "range") and not domain.free:
                low, high = map(as_float, domain.children)
                rows[:, column] = low + (np.round(entries) - low) % max(1, high - low + 1)
            elif domain != REALS:
                rows[:, column] = np.round(np.abs(entries) if is_op(domain, "N") else entries)
        return rows

    def small(self, count: int) -> Array:
        rows = self.random.choice(_SMALL, (count, len(self.variables)))
        return self.snapped(rows[np.argsort((np.abs(rows) + rows % 1 * 3).sum(axis=1), kind="stable")])

    def _noise(self, shape: tuple[int, ...], exponents: Array) -> Array:
        return np.round(self.random.normal(size=shape) * 8) * 2.0 ** (exponents - 3)

    def drawn(self, count: int, reach: int) -> Array:
        """Entries of size up to about 2^reach; half of the rows have one scale throughout."""
        exponents = self.random.integers(-2, reach + 1, (count, len(self.variables)))
        exponents[::2] = exponents[::2, :1]
        return self.snapped(self._noise(exponents.shape, exponents))

    def near(self, rows: Array, count: int, finest: int, reach: int) -> Array:
        """Neighbours of the rows, at all scales, in some of their entries."""
        chosen = rows[self.random.integers(len(rows), size=count)]
        exponents = self.random.integers(finest, reach + 1, (count, 1)) + self.random.integers(
            -1, 2, chosen.shape
        )
        moved = self.random.random(chosen.shape) < self.random.uniform(0.2, 1.2, (count, 1))
        return self.snapped(chosen + moved * self._noise(chosen.shape, exponents))


class Sampler:
    """A pool of concepts that give some points many labelings, and grows by mutation."""

    def __init__(self, family: Family, points: Array, seed: int = 0) -> None:
        require(len(points) <= _MOST_POINTS, "there are too many points to sample")
        self.family, self.points, self.random = evaluable(family), points, np.random.default_rng(seed)
        self._parameters, self._space = (
            _Space(family.parameters, self.random),
            _Space(family.point, self.random),
        )
        domains = (membership(Var(name), over) for name, over in family.parameters if over.free)
        self._spheres = spheres_of(self.family)
        met = [sphere.condition for sphere in self._spheres]
        self._allowed = all_of([*domains, *(c for c in conjuncts(*self.family.conditions) if c not in met)])
        self.pool = np.empty((0, len(family.parameters)))
        self.codes = np.empty(0, dtype=np.int64)
        self._add(self._parameters.small(_BATCH))

    def _evaluated(self, term: Term, concepts: Array, points: Array) -> Array:
        values = {name: concepts[:, i, None] for i, name in enumerate(self.family.parameter_names)}
        values |= {name: points[None, :, i] for i, name in enumerate(self.family.point_names)}
        return np.broadcast_to(on_arrays(term, values), (len(concepts), len(points)))

    def inside(self, concepts: Array, points: Array) -> Array:
        return self._evaluated(self.family.body, concepts, points)

    def _add(self, concepts: Array) -> Array:
        """Those rows that are concepts join the pool, and are returned."""
        clock.check()
        for sphere in self._spheres:
            sphere.project(concepts)
        allowed = on_arrays(self._allowed, dict(zip(self.family.parameter_names, concepts.T, strict=True)))
        pool = np.concatenate([self.pool, concepts := concepts[np.broadcast_to(allowed, len(concepts))]])
        codes = self.inside(pool, self.points) @ (1 << np.arange(len(self.points), dtype=np.int64))
        order = np.argsort(codes, kind="stable")
        ranked = codes[order]
        # The oldest concepts are the simplest, and the newest keep the search moving.
        early = np.arange(len(ranked)) - np.searchsorted(ranked, ranked) < _KEPT // 2
        late = np.searchsorted(ranked, ranked, side="right") - np.arange(len(ranked)) <= _KEPT // 2
        self.pool, self.codes = pool[order[early | late]], ranked[early | late]
        return concepts

    @property
    def count(self) -> int:
        return len(np.unique(self.codes))

    @property
    def _reach(self) -> int:
        return int(np.abs(self.points).max(initial=1) + 1).bit_length()

    def explore(self, rounds: int) -> None:
        for _ in range(rounds):
            if self.count == 1 << len(self.points):
                return
            fresh = self._parameters.drawn(_BATCH // 3, 2 * self._reach)
            rows = (
                self._parameters.near(self.pool, _BATCH, -4 - self._reach, self._reach + 1)
                if len(self.pool)
                else fresh
            )
            self._add(np.concatenate([fresh, rows]))
        if 2 * self.count > 1 << len(self.points):
            with contextlib.suppress(Rejected), np.errstate(all="ignore"):
                self._aim(2 * rounds)

    def depths(self, formula: Term, concepts: Array) -> Array:
        """About how far inside each concept each point lies, by the distance to the boundary's tangent."""
        if formula.free.isdisjoint(self.family.point_names):
            return np.where(self._evaluated(formula, concepts, self.points), _FAR, -_FAR)
        if is_op(formula, "not"):
            return -self.depths(formula.children[0], concepts)
        if is_op(formula, "and", "or"):
            join = np.minimum if is_op(formula, "and") else np.maximum
            return functools.reduce(join, (self.depths(part, concepts) for part in formula.children))
        require(is_op(formula, "<", "<=", ">=", ">"), "the formula has no margin")
        steps = _STEP * np.eye(self.family.dimension + 1, self.family.dimension, -1)
        gap = formula.children[0] - formula.children[1]
        here, *near = (self._evaluated(gap, concepts, self.points + step) for step in steps)
        slope = np.sqrt(sum((there - here) ** 2 for there in near)) / _STEP
        depths = np.nan_to_num(here / (slope + 1e-12)).clip(-_FAR, _FAR)
        return -depths if is_op(formula, "<", "<=") else depths

    def _aim(self, rounds: int) -> None:
        """Evolve a few concepts for each missing labeling, by how far its points are on the wrong side."""
        size, spread = len(self.points), self.points.std(axis=0).max(initial=0)
        missing = self.random.permutation(np.setdiff1d(np.arange(1 << size), self.codes))[:_MOST_AIMS]
        sides, rows = 2 * (missing[:, None] >> np.arange(size) & 1) - 1, self.pool
        for _ in range(rounds):
            if not len(sides := sides[~np.isin((sides > 0) @ (1 << np.arange(size)), self.codes)]):
                return
            depths = self.depths(self.family.body, rows) / (spread or 1)
            errors = (
                np.maximum(_MARGIN - depths, 0) @ (sides > 0).T
                + np.maximum(_MARGIN + depths, 0) @ (sides < 0).T
            )
            best = rows[np.unique(np.argsort(errors, axis=0)[:_KEPT])]
            children = self._parameters.near(best, _BATCH, -4 - self._reach, self._reach)
            rows = np.concatenate([best, self._add(children)])

    def variants(self, rows: Array) -> Array:
        """Concepts near these, and some from anywhere."""
        near = self._parameters.near(rows, _BATCH, -1 - self._reach, self._reach)
        return self._add(np.concatenate([near, self._parameters.drawn(_BATCH // 3, self._reach)]))

    def move_a_point(self) -> None:
        """Put one point where it splits the most labelings of the others."""
        if not (len(self.points) and len(self.pool)):
            return
        index = int(self.random.integers(len(self.points)))
        here = self.points[index : index + 1]
        places = np.concatenate([self._space.near(here, 80, -2, 2), self._space.drawn(20, 3), here])
        rest = self.codes & ~(1 << index)
        order = np.argsort(rest, kind="stable")
        starts = np.unique(rest[order], return_index=True)[1]
        inside = self.inside(self.pool[order], places)
        split = np.logical_or.reduceat(inside, starts) & ~np.logical_and.reduceat(inside, starts)
        self.points = self.points.copy()
        self.points[index] = places[np.argmax(split.sum(axis=0) + self.random.random(len(places)) * 1.5)]
        self._add(self.pool[:0])

    def add_a_point(self) -> None:
        self.points = np.concatenate([self.points, self._space.drawn(1, 2)])
        self._add(self.pool[:0])

    def exact_concept(self, row: Array) -> list[Term]:
        parameters = exact(row)
        for sphere in self._spheres:
            sphere.make_exact(parameters)
        return parameters

    def _rounded(self) -> Array:
        """The pool, with each entry as round as its concept's labeling allows."""
        rows, weights = self.pool.copy(), 1 << np.arange(len(self.points), dtype=np.int64)
        tied = {column for sphere in self._spheres for column in sphere.columns}
        for column in (column for column in range(rows.shape[1]) if column not in tied):
            is_open = np.ones(len(rows), bool)
            for unit in _UNITS:
                trial = rows.copy()
                trial[:, column] = np.round(rows[:, column] / unit) * unit
                allowed = on_arrays(
                    self._allowed, dict(zip(self.family.parameter_names, trial.T, strict=True))
                )
                fits = is_open & allowed & (self.inside(trial, self.points) @ weights == self.codes)
                rows[fits], is_open = trial[fits], is_open & ~fits
        return rows

    def concepts(self, rounded: bool = False) -> list[tuple[str, Array]]:
        """Each concept of the pool, with the labeling that it seems to give."""
        labels = (as_labels(code, len(self.points)) for code in self.codes.tolist())
        return list(zip(labels, self._rounded() if rounded else self.pool, strict=True))
