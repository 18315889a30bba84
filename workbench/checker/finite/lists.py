"""Sheets that list points by name: a set on each line, or an edge on each line."""

import itertools
import re
from collections.abc import Sequence
from decimal import Decimal

import numpy as np
from flint import fmpq

from ...language.errors import InputError
from .names import Name, name_of, numbered
from .sheets import COMMENT_MARKS, MOST_TITLES, NUMBER, Sheet, bad_line
from .systems import SetSystem

_SEPARATORS = re.compile(r"[\s,;|]+")
_BRACKETS = ("{}", "[]", "()")
_END_HEADINGS = re.compile(
    r"(?i)(source|src|from|target|tgt|dst|dest|destination|to)[ _]?(node|vertex)?[ _]?(id)?"
    r"|(node|vertex|id)[ _]?[12ab]"
)
_PADDED = re.compile(r"0\d.*|.*\.\d*[1-9]0+")


def cell_name(cell: str) -> Name:
    """A number, if the cell spells one, and otherwise its text."""
    if not NUMBER.fullmatch(cell):
        return cell
    return int(cell) if cell.isdigit() else name_of(fmpq(*Decimal(cell).as_integer_ratio()))


def _is_numeric(row: Sequence[str]) -> bool:
    return all(map(NUMBER.fullmatch, row))


def _names(lines: list[int], rows: list[list[str]]) -> dict[str, Name]:
    """The name that each cell spells. 7 is 7.0; but 007 and 7, or 1.10 and 1.1, might be different labels."""
    names = {cell: cell_name(cell) for cell in dict.fromkeys(itertools.chain.from_iterable(rows))}
    spellings: dict[Name, str] = {}
    for cell, name in names.items():
        if (other := spellings.setdefault(name, cell)) != cell and any(map(_PADDED.fullmatch, (cell, other))):
            line = next(line for line, row in zip(lines, rows, strict=True) if cell in row)
            raise bad_line(line, f"{cell} and {other} could be one point or two", "Spell each point one way.")
    return names


def _filled(row: list[str]) -> list[str]:
    """The cells before any comment; numbers are split whatever separates them."""
    cells: list[str] = []
    for cell in itertools.takewhile(lambda cell: not cell.startswith(COMMENT_MARKS), row):
        parts = _SEPARATORS.split(cell.partition(" #")[0].strip(" ,;|"))
        cells += parts if _is_numeric(parts) else [cell.partition(" #")[0].strip()]
    return [cell for cell in cells if cell]


def _bare(row: list[str]) -> tuple[list[str], bool]:
    """The members in a row such as `h1: {1, 2}`, and whether they stood in brackets."""
    text = "\n".join(_filled(row))
    text = re.sub(r"^[^{\[(:]*?\s*(:\s+|:$|[:=]?\s*(?=\{))", "", text, count=1)
    bracketed = text[:1] + text[-1:] in _BRACKETS
    text = "" if text == "∅" else text
    return _filled([cell.strip(" '") for cell in (text[1:-1] if bracketed else text).split("\n")]), bracketed


def _refuse_stray_words(lines: list[int], rows: list[list[str]]) -> None:
    """Among numbers, words at the top, at the bottom or down the left are more likely labels than points."""
    worded = [not _is_numeric(row) for row in rows]
    heads = {row[0] for row in rows if row and not NUMBER.fullmatch(row[0]) and _is_numeric(row[1:])}
    if len(heads) == len(rows) > 1 and any(len(row) > 1 for row in rows):
        fix = "Put a colon after the name of each set, or put each set in braces."
        raise bad_line(lines[0], f"{rows[0][0]!r} could name the set or a point", fix)
    runs = [key for key, _ in itertools.groupby(worded)]
    if True in runs and runs.count(False) == 1 and any(row and _is_numeric(row) for row in rows):
        position = worded.index(True)
        cause = f"{' '.join(rows[position])[:60]!r} could be a title or a set"
        raise bad_line(lines[position], cause, "Start the line with #, or put each set in braces.")


def read_sets(sheet: Sheet) -> SetSystem:
    rows = sheet.rows
    if not all(map(str.isdigit, set(itertools.chain.from_iterable(rows)))):
        members, bracketed = zip(*map(_bare, rows), strict=True)
        rows = list(members)
        has_braces = any(closed and row for row, closed in zip(rows, bracketed, strict=True))
        for line, row, closed in zip(sheet.lines, rows, bracketed, strict=True):
            if (has_braces and not closed) or any("{" in cell or "}" in cell for cell in row):
                raise bad_line(line, "this line is not one set in braces", "Write one set on each line.")
        if not has_braces:
            _refuse_stray_words(sheet.lines, rows)
    names = _names(sheet.lines, rows)
    return SetSystem.of_sets([[names[cell] for cell in row] for row in rows])


def _header_of_edges(rows: list[list[str]]) -> tuple[int, list[int]] | None:
    """The position of a header that says which two columns hold the ends of the edges, and those columns."""
    over_numbers = _is_numeric(_filled(rows[-1][:2]))
    for position, row in enumerate(rows[:MOST_TITLES]):
        ends = [column for column, cell in enumerate(row) if _END_HEADINGS.fullmatch(cell)]
        if over_numbers and row[:2] == ["u", "v"]:
            ends = [0, 1]
        if len(ends) == 2:
            return position, ends
        if _is_numeric(_filled(row)):
            break
    return None


def _edge_rows(sheet: Sheet) -> tuple[list[int], list[list[str]]]:
    """The ends of each edge, without titles, the header and the columns that it says are not ends."""
    if header := _header_of_edges(sheet.rows):
        start, ends = header[0] + 1, header[1]
        rows = [row if len(row) <= ends[1] else [row[column] for column in ends] for row in sheet.rows]
    else:
        # networkx writes the attributes of an edge after it, in braces.
        start, rows = 0, [row[:2] if len(row) > 2 and row[2].startswith("{") else row for row in sheet.rows]
    for line, row in zip(sheet.lines[start:], rows[start:], strict=True):
        if len(row) == 2 and not row[0]:
            raise bad_line(line, "the first end of this edge is missing", "Put a lone vertex first.")
    rows = list(map(_filled, rows))
    numeric = [_is_numeric(row) for row in rows]
    if not header and True in numeric and all(numeric[numeric.index(True) :]):
        pairs = [row for row in rows[: numeric.index(True)] if len(row) == 2]
        if len(pairs) <= 2 and not (pairs and any(map(NUMBER.fullmatch, pairs[-1]))):
            start = numeric.index(True)
    if 0 < 2 * numeric[start:].count(False) <= len(rows) - start:
        stray = numeric.index(False, start)
        cause = f"{' '.join(rows[stray])[:60]!r} has words where most lines have numbers"
        raise bad_line(sheet.lines[stray], cause, "Start it with #, or give every vertex a number or a name.")
    return sheet.lines[start:], rows[start:]


def read_edges(sheet: Sheet, closed: bool) -> SetSystem:
    lines, rows = sheet.lines, sheet.rows
    if not all(map(str.isdigit, set(itertools.chain.from_iterable(rows)))):
        lines, rows = _edge_rows(sheet)
    if not rows:
        raise InputError("it holds no edges", fix="Write [] for the empty class.")
    for line, row in zip(lines, rows, strict=True):
        if len(row) != 2 and (len(row) != 1 or _SEPARATORS.search(row[0])):
            fix = (
                "Start a title with #. If a column holds weights, put `source target weight` above the edges."
            )
            raise bad_line(line, f"{' '.join(row)[:60]!r} is not an edge: two vertices, or one alone", fix)
    names = _names(lines, rows)
    vertices, places = numbered(
        names.values(), sorted({name for name in names.values() if type(name) is int})
    )
    place_of = dict(zip(names, places, strict=True))
    ends = np.array([place_of[cell] for row in rows if len(row) == 2 for cell in row], np.int64)
    return SetSystem.of_graph(vertices, ends[::2], ends[1::2], closed)
