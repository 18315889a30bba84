"""A set system as one word of text, which is how large Python objects enter a query and its certificate.

The word is the Base64 of the zlib stream of a line of JSON, followed by little-endian 32-bit integers:
the size of each row, and then the positions of the points in each row.
"""

import base64
import json
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.reading.errors import InputError
from workbench.reading.parser import parse

from .names import Name, name_of, named, numbered, term_for
from .systems import MAX_ENTRIES, Incidence, SetSystem

_INTEGER = np.dtype("<u4")


def _spelled(name: Name) -> Any:
    """JSON has integers, strings and lists. Any other number is an object that holds its text."""
    if type(name) is tuple:
        return list(map(_spelled, name))
    return name if type(name) in (int, str) else {"number": str(term_for(name))}


def _name(spelled: Any) -> Name:
    if type(spelled) is list:
        return name_of(tuple(map(_name, spelled)))
    return spelled if type(spelled) in (int, str) else named(parse(spelled["number"]))


def packed(points: Sequence[Name], rows: Incidence, *, graph: bool = False, open_ended: bool = False) -> str:
    """In a `graph`, each row is named by the point in the same position."""
    head = {"points": list(map(_spelled, points)), "rows": len(rows), "graph": graph, "open": open_ended}
    body = np.concatenate((rows.sizes, rows.entries)).astype(_INTEGER).tobytes()
    return base64.b64encode(zlib.compress(json.dumps(head).encode() + b"\n" + body, 1)).decode()


def unpacked(word: str) -> SetSystem:
    try:
        stream = zlib.decompressobj()
        line, _, body = stream.decompress(base64.b64decode(word), 8 * MAX_ENTRIES).partition(b"\n")
        head, integers = json.loads(line), np.frombuffer(body, _INTEGER).astype(np.int64)
        points, places = numbered(map(_name, head["points"]))
        sizes, columns = integers[: head["rows"]], integers[head["rows"] :]
        if not stream.eof or len(sizes) != head["rows"] or sizes.sum() != len(columns):
            raise ValueError("its sizes do not add up")
        if head["graph"] and not len(sizes) == len(points) == len(places):
            raise ValueError("its rows are not its vertices")
        rows = Incidence.of_sizes(sizes, np.array(places, np.int64)[columns], len(points))
        return replace(SetSystem.of(points, rows, points if head["graph"] else None), open_ended=head["open"])
    except (ValueError, LookupError, TypeError, zlib.error) as error:
        raise InputError(f"this is not a packed class: {error}") from None
