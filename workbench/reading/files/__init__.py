"""From a data file to a class as plain data. `contents_of` is the one way in."""

import functools
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

from workbench.checker.terms import Call, Text

from ..contents import Contents, Graph, Options
from ..decoding import decoded
from ..errors import InputError
from . import documents, graphs, integers, matrices
from .edges import read_adjacency, read_edges
from .labels import read_labels
from .markdown import markdown_sheet
from .sets import read_sets
from .sheets import Sheet, text_sheet
from .tables import read_table
from .unpacking import bytes_of, is_workbook, unpacked
from .workbooks import workbook_sheet

__all__ = ["Contents", "Options", "contents_of", "loaded_by"]

_READERS: dict[str, Callable[[Sheet, bool | None], Contents | Graph]] = {
    "table": read_table,
    "sets": read_sets,
    "edges": read_edges,
    "adjacency": read_adjacency,
}


def _from_sheet(sheet: Sheet, options: Options) -> Contents | Graph:
    if not sheet.rows:
        raise InputError("it holds no data", fix="Write [] for the empty class.")
    layout = options.format or "table"
    found = (read_labels if options.labels and layout == "table" else _READERS[layout])(sheet, options.header)
    return replace(found, skipped=sheet.all_skipped())


def _read(content: bytes, options: Options) -> Contents | Graph:
    if is_workbook(content):
        return _from_sheet(workbook_sheet(content), options)
    if plain := integers.read(content, options):
        return plain
    text = decoded(content).replace("\r\n", "\n").replace("\r", "\n")
    found = matrices.read(text, options) or documents.read(text, options) or graphs.read(text, options)
    found = found or markdown_sheet(text) or text_sheet(text)
    return _from_sheet(found, options) if isinstance(found, Sheet) else found


@functools.lru_cache(maxsize=4)
def _contents(content: bytes, options: Options) -> Contents:
    found = _read(unpacked(content), options)
    if isinstance(found, Graph):
        if options.format in ("table", "sets"):
            raise InputError("it holds a graph", fix='Write format="edges".')
        return found.neighbourhoods(options)
    if options.closed is not None or options.directed is not None:
        raise InputError("closed= and directed= are about a graph", fix='Add format="edges".')
    return found


def contents_of(path: str, options: Options) -> Contents:
    """The file is read on each call. Unchanged bytes give the same object, from a cache."""
    if options.format in (None, "edges") and ".adjlist" in PurePath(path).suffixes:
        options = replace(options, format="adjacency")
    content = bytes_of(path)
    try:
        return _contents(content, options)
    except InputError as error:
        raise InputError(f"{path}: {error.cause}", fix=error.fix) from None


def loaded_by(load: Call) -> Contents:
    """The same for a `load` term, with errors placed at it."""
    path = load.args[0]
    assert isinstance(path, Text)
    try:
        return contents_of(path.value, Options.of(load))
    except InputError as error:
        raise InputError(error.cause, load.place, error.fix) from None
