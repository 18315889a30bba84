"""`load(path)`. What is cached is keyed by the file's content, so a changed file is never mistaken."""

import functools
import os
from dataclasses import replace

import numpy as np

from ...language.errors import InputError
from ...language.reach import located
from ...language.terms import FALSE, Call, Text
from .lists import read_edges, read_sets
from .sheets import MAX_BYTES, integer_rows, sheet_of, unzipped
from .systems import Incidence, SetSystem
from .tables import read_table


@functools.lru_cache(maxsize=4)
def _system(content: bytes, layout: str, closed: bool) -> SetSystem:
    content = unzipped(content)
    if layout != "table" and (plain := integer_rows(content)) is not None:
        sizes, (names, places) = plain[0], np.unique(plain[1], return_inverse=True)
        if layout == "sets":
            return replace(
                SetSystem.of(names.tolist(), Incidence.of_sizes(sizes, places, len(names))), open_ended=True
            )
        if (sizes == 2).all():
            return SetSystem.of_graph(names.tolist(), places[::2], places[1::2], closed)
    sheet = sheet_of(content)
    if not sheet.rows:
        raise InputError("it holds no data", fix="Write [] for the empty class.")
    if layout == "edges":
        return read_edges(sheet, closed)
    return read_sets(sheet) if layout == "sets" else read_table(sheet)


def loaded(call: Call) -> SetSystem:
    path, layout = (
        part.value if isinstance(part, Text) else "table" for part in (call.args[0], call.option("format"))
    )
    if call.option("closed") is not None and layout != "edges":
        raise InputError("closed= is about the neighbourhoods of a graph", call.place, 'Add format="edges".')
    try:
        if (size := os.path.getsize(located(path))) > MAX_BYTES:
            raise InputError(f"its {size:,} bytes are past the limit of {MAX_BYTES:,}")
        with open(located(path), "rb") as stream:
            content = stream.read(size)
        return _system(content, layout, call.option("closed") != FALSE)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", call.place) from None
    except InputError as error:
        raise InputError(f"{path}: {error.cause}", call.place, error.fix) from None
