"""Large files mostly hold just plain integers. They are read without a Python object for each cell."""

import re

import numpy as np

from ..contents import Contents, Graph, Indices, Options, counted
from .edges import ADJACENCY_COMMENT, DIRECTED_COMMENT

_OPENING_COMMENTS = re.compile(rb"(?:[#%] [^\r\n]*[\r\n]+)*")
_UNEVEN_COMMAS = re.compile(rb"\d[ \t]+\d|(?:^|[\r\n])[ \t]*,")


def _cells(body: bytes) -> tuple[Indices, Indices] | None:
    """The lengths of the rows, and all their cells."""
    if body.translate(None, b"0123456789 \t\r\n,") or (b"," in body and _UNEVEN_COMMAS.search(body)):
        return None
    characters = np.frombuffer(body + b"\n", np.uint8)
    ends = np.flatnonzero(np.diff(characters >= ord("0"), prepend=False))
    starts, lengths = ends[::2], ends[1::2] - ends[::2]
    if not len(starts) or lengths.max() > 18 or (characters[starts[lengths > 1]] == ord("0")).any():
        return None
    sizes = np.diff(np.searchsorted(starts, np.flatnonzero(characters == ord("\n"))), prepend=0)
    return sizes, np.fromstring(body.replace(b",", b" "), np.int64, sep=" ")


def _may_have_header(content: bytes, sizes: Indices, cells: Indices, layout: str) -> bool:
    """The slower readers decide that."""
    if layout == "sets":
        return bool(re.match(rb"\t|0[,\t]1\b", content))
    counts_the_edges = cells[1] == len(sizes) - 1
    return bool(counts_the_edges or re.match(rb"0,1\b", content) or (not cells[0] and cells[1:].all()))


def read(content: bytes, options: Options) -> Contents | Graph | None:
    if options.format not in ("sets", "edges") or options.header:
        return None
    start = found.end() if (found := _OPENING_COMMENTS.match(content)) else 0
    body, comments = content[start:], content[:start].decode("ascii", "replace")
    if b"\r" in body:
        body = body.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if ADJACENCY_COMMENT.search(comments) or "% bip" in comments or (plain := _cells(body)) is None:
        return None
    sizes, cells = plain[0][plain[0] > 0], plain[1]
    if options.format == "edges" and (sizes != 2).any():
        return None
    if options.header is None and _may_have_header(content, sizes, cells, options.format):
        return None
    blanks = len(plain[0]) - len(sizes) - body.endswith(b"\n")
    counts = {"comment": len(re.findall(r"[^\r\n]+", comments)), "blank line": blanks}
    skipped = tuple(counted(count, noun) for noun, count in counts.items() if count)
    names, places = np.unique(cells, return_inverse=True)
    if options.format == "edges":
        directed = bool(DIRECTED_COMMENT.search(comments)) or None
        return Graph(names.tolist(), places[::2], places[1::2], directed, skipped)
    rows = np.repeat(np.arange(len(sizes)), sizes)
    return Contents(names.tolist(), range(len(sizes)), rows, places, skipped, open_ended=True)
