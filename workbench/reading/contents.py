"""What a reader is asked, and what it gives."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..checker.terms import TRUE, Call, Text
from .errors import InputError

Name = Any  # an int, a Fraction, a str, or a tuple of names
Indices = NDArray[np.int64]

_MOST_NAMED = 10  # labels
MAX_DECLARED = 5_000_000  # rows, columns or vertices, where a file gives just their number


def bad_line(line: int, cause: str, fix: str) -> InputError:
    return InputError(f"line {line}: {cause}", fix=fix)


def check_declared(count: int) -> None:
    if count > MAX_DECLARED:
        raise InputError(f"it declares a size of {count:,}, past the limit of {MAX_DECLARED:,}")


@contextlib.contextmanager
def read_as(kind: str) -> Iterator[None]:
    """Around a library's reader: on a damaged file they raise errors of every type."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"it is damaged, or not {kind} ({str(error)[:200]})") from None


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def places_of(names: Iterable[Name]) -> dict[Name, int]:
    """Whole numbers in their order, and then the other names as they come."""
    distinct = dict.fromkeys(names)
    ordered = [*sorted(n for n in distinct if type(n) is int), *(n for n in distinct if type(n) is not int)]
    return {name: place for place, name in enumerate(ordered)}


@dataclass(frozen=True)
class Options:
    """Those of `load`. None is an option that was left out."""

    format: str | None = None
    header: bool | None = None
    closed: bool | None = None
    directed: bool | None = None
    labels: bool | None = None

    @classmethod
    def of(cls, load: Call) -> Self:
        given: dict[str, Any] = {
            name: term.value if isinstance(term, Text) else term == TRUE for name, term in load.options
        }
        return cls(**given)


@dataclass(frozen=True, eq=False)
class Contents:
    """Concept `rows[i]` holds point `columns[i]`. Concepts and pairs may repeat."""

    points: Sequence[Name]
    concepts: Sequence[Name]
    rows: Indices
    columns: Indices
    skipped: tuple[str, ...] = ()
    open_ended: bool = False  # any other name is a point in no concept
    labels: Sequence[Name] | None = None  # of a table with any labels; `columns` then index them, row by row

    @classmethod
    def of_sets(cls, sets: Sequence[Sequence[Name]]) -> Self:
        places = places_of(name for members in sets for name in members)
        rows = np.repeat(np.arange(len(sets)), np.array(list(map(len, sets)), np.int64))
        columns = np.array([places[name] for members in sets for name in members], np.int64)
        return cls(list(places), range(len(sets)), rows, columns, open_ended=True)

    def __str__(self) -> str:
        read = f"{counted(len(self.concepts), 'concept')} on {counted(len(self.points), 'point')}"
        if labels := list(map(str, dict.fromkeys(self.labels or ()))):
            read += f", with the labels {', '.join(labels[:_MOST_NAMED])}" + ", ..." * (
                len(labels) > _MOST_NAMED
            )
        return f"read {read}; skipped {', '.join(self.skipped) or 'nothing'}"


@dataclass(frozen=True, eq=False)
class Graph:
    vertices: Sequence[Name]
    tails: Indices
    heads: Indices
    directed: bool | None = None  # if the file says
    skipped: tuple[str, ...] = ()

    @classmethod
    def of_lists(cls, lists: Sequence[Sequence[Name]], directed: bool | None = None) -> Self:
        """Each list is a vertex, and then any of its neighbours."""
        places = places_of(name for names in lists for name in names)
        tails = np.array([places[names[0]] for names in lists for _ in names[1:]], np.int64)
        heads = np.array([places[name] for names in lists for name in names[1:]], np.int64)
        return cls(list(places), tails, heads, directed)

    def _is_symmetric(self) -> bool:
        size = len(self.vertices)
        return bool(np.isin(self.tails * size + self.heads, self.heads * size + self.tails).all())

    def neighbourhoods(self, options: Options) -> Contents:
        if options.directed is None and self.directed and not self._is_symmetric():
            fix = "Add directed=true for the out-neighbourhoods, or directed=false to ignore the directions."
            raise InputError("the graph is directed", fix=fix)
        if options.directed and self.directed is False:
            raise InputError("the file says that the graph is undirected", fix="Leave out directed=true.")
        loops = np.arange(0 if options.closed is False else len(self.vertices))
        rows, columns = [self.tails, loops], [self.heads, loops]
        if not options.directed:
            rows, columns = [*rows, self.heads], [*columns, self.tails]
        ends = np.concatenate(rows), np.concatenate(columns)
        return Contents(self.vertices, self.vertices, *ends, self.skipped)
