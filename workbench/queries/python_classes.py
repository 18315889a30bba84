"""Arrays, sparse matrices, graphs and collections of sets, as text of the language."""

import itertools
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import Any, NamedTuple

import numpy as np

from ..checker.terms import Call, Text, app
from ..reading.errors import InputError
from ..reading.packing import packed
from ..reading.points import Name, numbered, term_for
from ..theories.finite.procedures.systems import Indices, Sparse, sparse

Naming = Callable[[Any], Name]
_READABLE_ENTRIES = 2000  # a larger class is packed into one word
_AS_SETS = "Give each concept as a set of points, or as a row of 0s and 1s."


def _rows(sizes: Sequence[int] | Indices, columns: Sequence[int] | Indices, width: int) -> Sparse:
    rows = np.repeat(np.arange(len(sizes)), np.asarray(sizes, np.int64))
    return sparse(rows, np.asarray(columns, np.int64), (len(sizes), width))


def _packed(points: Sequence[Name], rows: Sparse, **kind: bool) -> str:
    return f'packed("{packed(points, np.diff(rows.indptr), rows.indices, **kind)}")'


class Labels(NamedTuple):
    """For a query that takes any labels: how to name one, and the pairs that still stand for sets."""

    name: Naming
    of_sets: Sequence[tuple[int, int]]


def _holds_only(values: Any, low: int, high: int) -> bool:
    return values.dtype.kind in "biufO" and bool(((values == low) | (values == high)).all())


def _refuse_other_labels(values: Any) -> None:
    if values.dtype.kind not in "biufO" or np.ma.is_masked(values):
        raise InputError(
            f"a table holds labels, not {'gaps' if np.ma.is_masked(values) else values.dtype}", fix=_AS_SETS
        )
    ones, zeros, minus_ones = (np.asarray(values == label) for label in (1, 0, -1))
    if not (ones | zeros).all() and not (ones | minus_ones).all():
        strange = np.asarray(values)[~(ones | zeros | minus_ones)].tolist()
        cause = f"{strange[0]!r:.60} is not a label" if strange else "the table holds both 0 and -1"
        raise InputError(cause, fix=f"Use 1 and 0, 1 and -1, or True and False. {_AS_SETS}")


def _with_any_labels(values: Any, points: Sequence[Name] | None, name: Naming) -> str:
    """A large table is packed as the sets of its pairs (point, label)."""
    cells = np.asarray(values).ravel().tolist()
    if np.ma.is_masked(values) or any(cell is None or cell != cell for cell in cells):
        raise InputError("the table has a gap", fix="Give every row one label for each point.")
    places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
    labels = [name(int(cell) if isinstance(cell, bool) else cell) for cell in places]
    codes = np.array([places[cell] for cell in cells], np.int64).reshape(values.shape)
    if points is None and values.size <= _READABLE_ENTRIES:
        return str(Call("table", tuple(app("list", *(term_for(labels[y]) for y in row)) for row in codes)))
    pairs, columns = np.unique_inverse(codes + len(labels) * np.arange(codes.shape[1]))
    named = [
        (points[x] if points else x, labels[y]) for x, y in (divmod(p, len(labels)) for p in pairs.tolist())
    ]
    return f'packed("{packed(named, np.full(len(codes), codes.shape[1]), columns.ravel())}", labels=true)'


def _table(values: Any, points: Sequence[Name] | None = None, labels: Labels | None = None) -> str:
    if values.ndim != 2:
        raise InputError(
            f"a table has 2 axes, not {values.ndim}", fix="Give a row of labels for each concept."
        )
    if labels and values.size and not any(_holds_only(values, *pair) for pair in labels.of_sets):
        return _with_any_labels(values, points, labels.name)
    _refuse_other_labels(values)
    inside = np.asarray(values == 1)
    if points is None and 0 < inside.size <= _READABLE_ENTRIES:
        return str(
            Call("table", tuple(Text("".join("01"[label] for label in row)) for row in inside.tolist()))
        )
    rows, columns = inside.nonzero()
    return _packed(range(inside.shape[1]) if points is None else points, sparse(rows, columns, inside.shape))


def _sparse(matrix: Any) -> str:
    if matrix.ndim != 2:
        raise InputError(f"a table has 2 axes, not {matrix.ndim}")
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    if rows.shape[0] * rows.shape[1] <= max(_READABLE_ENTRIES, rows.nnz):
        return _table(rows.toarray())
    _refuse_other_labels(np.append(rows.data, 0))
    return _packed(range(rows.shape[1]), _rows(np.diff(rows.indptr), rows.indices, rows.shape[1]))


def _distinct_names(points: Iterable[Any], name: Naming) -> list[Name]:
    names = list(map(name, points))
    if len(numbered(names)[0]) < len(names):
        raise InputError("two points have the same name", fix="Give each point its own number or string.")
    return names


def _graph(graph: Any, name: Naming) -> str:
    """Closed neighbourhoods."""
    if graph.is_directed():
        raise InputError(
            "the graph is directed", fix="Give G.to_undirected(), or a set of points for each vertex."
        )
    places = {vertex: place for place, vertex in enumerate(graph)}
    neighbours = dict(graph.adjacency())
    sizes = [len(neighbours[vertex]) + 1 for vertex in places]
    members = itertools.chain.from_iterable((vertex, *neighbours[vertex]) for vertex in places)
    rows = _rows(sizes, np.fromiter(map(places.__getitem__, members), np.int64), len(places))
    return _packed(_distinct_names(places, name), rows, graph=True)


def _sets(concepts: Sequence[Any], name: Naming) -> str:
    members = list(itertools.chain.from_iterable(concepts))
    names = {member: name(member) for member in dict.fromkeys(members)}
    # Python's order within a set of strings differs from run to run.
    order = sorted(
        names, key=lambda m: (0, names[m], "") if type(names[m]) is int else (1, 0, repr(names[m]))
    )
    places = {member: place for place, member in enumerate(order)}
    rows = _rows(list(map(len, concepts)), [places[member] for member in members], len(order))
    if len(members) + len(concepts) > _READABLE_ENTRIES:
        return _packed([names[member] for member in order], rows, open_ended=True)
    sets = ((term_for(names[order[place]]) for place in row) for row in rows.tolil().rows)
    return str(app("list", *(app("set", *points) for points in sets)))


def class_text(given: Any, name: Naming, labels: Labels | None = None) -> str:
    """`name` gives the name of a point from the Python object that stands for it."""
    networkx, sparse = sys.modules.get("networkx"), sys.modules.get("scipy.sparse")
    if networkx and isinstance(given, networkx.Graph):
        return _graph(given, name)
    if sparse and sparse.issparse(given):
        is_binary = not labels or _holds_only(given.tocsr().data, 0, 1)
        return _sparse(given) if is_binary else _table(given.toarray(), None, labels)
    if hasattr(given, "columns") and hasattr(given, "to_numpy"):
        return _table(given.to_numpy(), _distinct_names(given.columns, name), labels)
    if isinstance(given, np.ndarray) and not (given.ndim == 1 and given.dtype.kind in "OU"):
        return _table(given, None, labels)
    concepts = list(given.values() if isinstance(given, Mapping) else given)
    if isinstance(given, Set):
        concepts.sort(key=lambda c: (len(c), sorted(map(repr, c))) if isinstance(c, Set) else (0, [repr(c)]))
    # `{}` is a dict, but whoever writes it here means the empty set.
    if all(
        isinstance(concept, Set | range) or (isinstance(concept, dict) and not concept)
        for concept in concepts
    ):
        return _sets(concepts, name)
    if all(isinstance(concept, str) for concept in concepts):
        return str(Call("table", tuple(map(Text, map(str, concepts)))))
    if not all(isinstance(concept, list | tuple | np.ndarray) for concept in concepts):
        raise InputError("these are not all sets, and not all rows of labels", fix=_AS_SETS)
    if len(lengths := sorted(set(map(len, concepts)))) > 1:
        raise InputError(f"some rows have {lengths[0]} labels, and some have {lengths[-1]}", fix=_AS_SETS)
    return _table(np.array(concepts, object), None, labels)
