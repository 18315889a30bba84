"""A finite class as one word of text, which is how large Python objects enter a query and its certificate.

The word is the Base64 of the zlib stream of a line of JSON, followed by little-endian 32-bit integers:
the size of each row, and then the positions of the points in each row.
"""

import base64
import json
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from .contents import Contents, Indices
from .errors import InputError
from .parser import parse
from .points import Name, name_of, named, numbered, term_for

_INTEGER = np.dtype("<u4")
_MAX_BYTES = 1 << 30


def _spelled(name: Name) -> Any:
    """JSON has integers, strings and lists. Any other number is an object that holds its text."""
    if type(name) is tuple:
        return list(map(_spelled, name))
    return name if type(name) in (int, str) else {"number": str(term_for(name))}


def _name(spelled: Any) -> Name:
    if type(spelled) is list:
        return name_of(tuple(map(_name, spelled)))
    return spelled if type(spelled) in (int, str) else named(parse(spelled["number"]))


def packed(
    points: Sequence[Name], sizes: Indices, columns: Indices, *, graph: bool = False, open_ended: bool = False
) -> str:
    """In a `graph`, each row is named by the point in the same position."""
    head = {"points": list(map(_spelled, points)), "rows": len(sizes), "graph": graph, "open": open_ended}
    body = np.concatenate((sizes, columns)).astype(_INTEGER).tobytes()
    return base64.b64encode(zlib.compress(json.dumps(head).encode() + b"\n" + body, 1)).decode()


def unpacked(word: str) -> Contents:
    try:
        stream = zlib.decompressobj()
        line, _, body = stream.decompress(base64.b64decode(word), _MAX_BYTES).partition(b"\n")
        head, integers = json.loads(line), np.frombuffer(body, _INTEGER).astype(np.int64)
        points, places = numbered(map(_name, head["points"]))
        sizes, columns = integers[: head["rows"]], integers[head["rows"] :]
        if not stream.eof or len(sizes) != head["rows"] or sizes.sum() != len(columns):
            raise ValueError("its sizes do not add up")
        if head["graph"] and not len(sizes) == len(points) == len(places):
            raise ValueError("its rows are not its vertices")
        pairs = np.repeat(np.arange(len(sizes)), sizes), np.array(places, np.int64)[columns]
        return Contents(
            points, points if head["graph"] else range(len(sizes)), *pairs, open_ended=head["open"]
        )
    except (ValueError, LookupError, TypeError, zlib.error) as error:
        raise InputError(f"this is not a packed class: {error}") from None


def signs_as_sets(word: str) -> str | None:
    """A packed table of labels as the class of its +1s, if each other label is -1."""
    data = unpacked(word)
    if not all(isinstance(pair, tuple) and pair[1:] in ((1,), (-1,)) for pair in data.points):
        return None
    points, places = numbered(point for point, _ in data.points)
    kept = np.array([label == 1 for _, label in data.points], bool)[data.columns]
    sizes = np.bincount(data.rows[kept], minlength=len(data.concepts))
    return packed(points, sizes, np.array(places, np.int64)[data.columns[kept]])
