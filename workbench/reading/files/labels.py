"""A sheet whose labels may be any numbers or words, perhaps with titles, a header and names of rows."""

import collections
import contextlib
import copy
import itertools
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..contents import Contents, Name, bad_line
from ..errors import InputError
from .names import NAME_HEADINGS, NUMBER, plain_name, point_name
from .sheets import Sheet
from .tables import (
    point_names,
    read_table,
    refuse_doubtful_rows,
    spelled_out,
    with_names_first,
    without_notes,
)

_FEW_LABELS = 4  # so many numbers in a row could as well be labels as the names of points
_NEARLY_A_NUMBER = re.compile(r"(?i)\W*\d[\d\W]*|.*\d\.\d.*|[+-]?inf(inity)?")
_THOUSANDS_POINT = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,(\d{1,2}|\d{4,})")


def _label(cell: str, sheet: Sheet) -> Name:
    if not cell:
        raise InputError("a label is missing", fix="Give every row one label for each point.")
    if _DECIMAL_COMMA.fullmatch(cell):
        return plain_name(cell.replace(",", "."))
    label = point_name(cell, cell in sheet.quoted)
    if isinstance(label, tuple) or (isinstance(label, str) and _NEARLY_A_NUMBER.fullmatch(label)):
        raise InputError(f"{cell[:60]!r} is not a plain number or a word", fix="Write a number as 1234.5.")
    return label


def _refuse_twin(cell: str, spellings: dict[str, str]) -> None:
    if _DECIMAL_COMMA.fullmatch(cell) or _THOUSANDS_POINT.fullmatch(cell):
        first = spellings.setdefault(",.", cell)
        if ("," in first) != ("," in cell):
            raise InputError(f"in {first} and {cell}, the point could mark thousands", fix="Write 1234.5.")
    other = spellings.setdefault(unicodedata.normalize("NFKC", cell).casefold().rstrip("."), cell)
    if len(cell) > 1 and plain_name(other) != plain_name(cell):
        raise InputError(f"{other[:60]} and {cell[:60]} could be one label or two", fix="Spell each one way.")


def _is_number(cell: str) -> bool:
    return not isinstance(plain_name(cell.replace(",", ".")), str)


def _counts(cells: Sequence[str], start: int) -> bool:
    return list(cells) == [str(start + place) for place in range(len(cells))]


def _as_sets(sheet: Sheet, has_header: bool | None) -> Contents | None:
    """The table of 0s and 1s that `vc` would read, unless that drops what could be a row of labels."""
    with contextlib.suppress(InputError):
        found = read_table(other := copy.deepcopy(sheet), has_header)
        width, rows = len(found.points), sheet.trimmed()
        dropped = [row for row in rows[: len(rows) - len(found.concepts)] if len(row) >= max(2, width)]
        is_short = any(len(row) <= _FEW_LABELS and all(map(NUMBER.fullmatch, row)) for row in dropped)
        if len(dropped) > 1 or (is_short and has_header is None and not sheet.headed):
            return None
        sheet.skipped = other.skipped
        if any(
            plain_name(cell) == -1
            for cell in {*itertools.chain(*(row[-width:] for row in rows[len(dropped) :]))}
        ):
            codes = np.zeros((len(found.concepts), width), np.int64)
            codes[found.rows, found.columns] = 1
            return replace(found, columns=codes.ravel(), labels=(-1, 1))
        return found
    return None


def _has_header(sheet: Sheet, position: int, first: list[str], body: list[list[str]]) -> bool:
    if sheet.headed is not None or len(set(first)) < len(first):
        return bool(sheet.headed)
    if (is_named := first[0].lower() in NAME_HEADINGS) or not body:
        return is_named
    cells = first if any(_is_number(row[0]) for row in (first, *body)) else first[1:]  # past a row's name
    if cells and all(map(_is_number, cells)):
        could_count = _counts(cells, 0) or (len(cells) > 2 and _counts(cells, 1))
        return could_count and sheet.settle_header(position)
    words, below = {cell for cell in first if not _is_number(cell)}, {cell for row in body for cell in row}
    if not words.isdisjoint(below):
        return False
    is_apart = len(words) == len(first) and all(_is_number(cell) for row in body for cell in row[1:])
    return is_apart or sheet.settle_header(position)


def _has_names(sheet: Sheet, line: int, corner: str | None, body: list[list[str]]) -> bool:
    first, others = [row[0] for row in body], {cell for row in body for cell in row[1:]}
    if corner is not None and corner.lower() in NAME_HEADINGS:
        return True
    if len(set(first)) < len(first) or len(body[0]) < 2:
        return False
    are_words = len(body) > 1 and others.isdisjoint(first) and not any(map(_is_number, first))
    if are_words and all(map(_is_number, others)):
        return True
    could_count = len(body) >= _FEW_LABELS and (_counts(first, 0) or _counts(first, 1))
    if sheet.headed is None and ((are_words and len(body) > 2) or (could_count and corner is None)):
        fix = "For names, head the column `name`. For labels, add header=true or header=false to load."
        raise bad_line(line, "the first column could hold labels or the names of the rows", fix)
    return False


def read_labels(sheet: Sheet, has_header: bool | None) -> Contents:
    if found := _as_sets(sheet, has_header):
        return found
    sheet.headed = sheet.headed if has_header is None else has_header
    rows = with_names_first(spelled_out(without_notes(sheet)))
    if len(rows[-1]) == 1:  # each row is a word, as in table("12", "32")
        rows = [
            list(row[0]) if len(row) == 1 and len(row[0]) == len(rows[-1][0]) and row[0].isalnum() else row
            for row in rows
        ]
    empty = {x for x in range(len(rows[-1])) if not any(cell for row in rows for cell in row[x : x + 1])}
    rows = [[cell for x, cell in enumerate(row) if x not in empty] for row in rows]
    widths = collections.Counter(map(len, rows))
    width = max(widths, key=lambda size: (widths[size], size))
    start = next(place for place, row in enumerate(rows) if len(row) > 1 or width == 1 or _is_number(row[0]))
    sheet.skip_titles(start)
    lines, (first, *body) = sheet.lines[start:], rows[start:]
    if len(first) == width - 1 and body and not any(map(_is_number, first)) and has_header is not False:
        first = ["", *first]  # as R leaves out the corner
    for line, row in zip(lines, (first, *body), strict=True):
        if len(row) != width:
            cause = f"this row has {len(row)} cells, where the others have {width}"
            raise bad_line(line, cause, "Give every row one label for each point, and start a title with #.")
    header = first if _has_header(sheet, start, first, body) else None
    lines, body = (lines[1:], body) if header else (lines, [first, *body])
    if not body:
        raise InputError("it holds nothing below its header", fix="Write [] for the empty class.")
    if skipped := int(_has_names(sheet, lines[0], header[0] if header else None, body)):
        refuse_doubtful_rows(sheet, width, body[-1][0])
    places, spellings = dict[str, int](), dict[str, str]()
    labels, codes = list[Name](), list[int]()
    for line, row in zip(lines, body, strict=True):
        for cell in row[skipped:]:
            if cell not in places:
                try:
                    labels.append(_label(cell, sheet))
                    _refuse_twin(cell, spellings)
                except InputError as error:
                    raise bad_line(line, error.cause, error.fix) from None
                places[cell] = len(places)
            codes.append(places[cell])
    points = point_names(sheet.lines[start], header[skipped:]) if header else range(width - skipped)
    names = [plain_name(row[0]) for row in body]
    concepts = names if skipped and len(set(names)) == len(names) else range(len(body))
    return Contents(points, concepts, np.zeros(0, np.int64), np.array(codes, np.int64), labels=labels)
