"""The rows of a class of functions that is given as data: `table`, `packed` or `load`."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from flint import fmpq

from ..checker.arithmetic import numbers
from ..checker.errors import TooLarge, require
from ..checker.evaluate import Value, items
from ..checker.terms import Call, Term
from .contents import Contents, Indices
from .errors import InputError
from .listed_classes import exact_names, written_or_loaded
from .points import Name, named, no_such_point, numbered

_MAX_CELLS = 1 << 27


@dataclass(frozen=True, eq=False)
class LabelTable:
    """Concept h gives point x the label `labels[columns[x, h]]`. No two concepts, or labels, are equal."""

    points: Sequence[Name]
    concepts: Sequence[Name]
    labels: Sequence[Value]  # rising, unless some are text
    columns: Indices

    @staticmethod
    def of(
        points: Sequence[Name], concepts: Sequence[Name], labels: Sequence[Name], rows: Indices
    ) -> LabelTable:
        """`rows` index the labels. Rows and labels may repeat; the first row keeps its name."""
        require(not any(y is None or isinstance(y, tuple) for y in labels), "a label is no number or word")
        require(rows.shape == (len(concepts), len(points)), "the table has another shape")
        distinct, places = numbered(labels)
        values: list[Value] = [fmpq(label) if isinstance(label, int) else label for label in distinct]
        order = list(range(len(values)))
        if not any(isinstance(label, str) for label in values):
            rank = functools.cmp_to_key(numbers.compare)
            order.sort(key=lambda place: rank(values[place]))
        codes = np.argsort(order).astype(np.min_scalar_type(len(order)))[places][rows]
        kept = sorted({row.tobytes(): h for h, row in reversed(list(enumerate(codes)))}.values())
        return LabelTable(
            points, [concepts[h] for h in kept], [values[i] for i in order], codes[kept].T.copy()
        )

    def __len__(self) -> int:
        return len(self.concepts)

    @property
    def is_numeric(self) -> bool:
        return not any(isinstance(label, str) for label in self.labels)

    def positions(self, points: Sequence[Term]) -> list[int]:
        places = numbered(map(named, points), self.points)[1]
        for point, place in zip(points, places, strict=True):
            if place >= len(self.points):
                raise no_such_point(point, self.points)
        return places

    def restricted(self, points: Sequence[Term]) -> LabelTable:
        kept = list(dict.fromkeys(self.positions(points)))
        labels = [label if isinstance(label, str) else named(numbers.as_term(label)) for label in self.labels]
        return LabelTable.of([self.points[x] for x in kept], self.concepts, labels, self.columns[kept].T)


@functools.lru_cache(maxsize=8)
def _of_contents(data: Contents, has_pairs: bool) -> LabelTable:
    """A class of sets has the labels 0 and 1. With `has_pairs`, each point is one with a label."""
    if data.labels is not None:
        rows = data.columns.reshape(len(data.concepts), len(data.points))
        return LabelTable.of(data.points, data.concepts, exact_names(data.labels), rows)
    points, labels, owners, cells = data.points, [0, 1], data.columns, np.ones_like(data.columns)
    if has_pairs:
        if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in data.points):
            raise InputError("this is not a packed table of labels")
        points, places = numbered(point for point, _ in data.points)
        labels, owners, cells = [y for _, y in data.points], np.array(places, np.int64)[owners], data.columns
    if len(data.concepts) * len(points) > _MAX_CELLS:
        raise TooLarge(f"the table of this class is past the limit of {_MAX_CELLS:,} entries")
    rows = np.full((len(data.concepts), len(points)), -has_pairs, np.int32)
    rows[data.rows, owners] = cells
    if has_pairs and (rows.size != len(cells) or (rows < 0).any()):
        raise InputError("this is not a packed table of labels")
    return LabelTable.of(points, data.concepts, labels, rows)


@functools.lru_cache(maxsize=64)
def _typed(table: Call) -> LabelTable:
    rows = list(map(items, table.args))
    require(len({*map(len, rows)}) == 1, "the rows have different lengths")
    places = {label: place for place, label in enumerate(dict.fromkeys(y for row in rows for y in row))}
    codes = np.array([[places[label] for label in row] for row in rows], np.int64)
    return LabelTable.of(range(len(rows[0])), range(len(rows)), list(map(named, places)), codes)


def label_table(data: Call) -> LabelTable:
    """A file is read anew on each call. The same term, or the same bytes, give the same object."""
    if data.name == "table":
        return _typed(data)
    require(data.name in ("load", "packed"), f"{data.name} does not build a finite class of functions")
    return _of_contents(written_or_loaded(data), data.name == "packed")
