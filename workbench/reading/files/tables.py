"""A sheet with a row of labels for each concept, perhaps with titles, a header and names of rows."""

import collections
import functools
import itertools
import re
from collections.abc import Sequence

import numpy as np

from ..contents import Contents, Indices, Name, bad_line
from ..errors import InputError
from .brackets import is_group, members
from .names import NAME_HEADINGS, NUMBER, SEPARATORS, plain_name, point_name
from .sheets import MOST_TITLES, Sheet, shown

_WORDS = {"true": 1, "false": 0, "yes": 1, "no": 0, "t": 1, "f": 0}
_NOTES = re.compile(r"(?i)(note|remark|comment|description)s?")
_OTHER_FORMATS = 'For a set on each line write format="sets", and for a graph format="edges".'
_LEAST_PLAIN_INDEX = 4  # fewer numbers than this in a first column may be a slip among labels


@functools.lru_cache(maxsize=1 << 10)
def _label(cell: str) -> int | None:
    """1, 0 or -1; None for a cell that is no label."""
    has_decimal_comma = len(cell.partition(",")[2]) != 3  # 1,000 is no label
    number = plain_name(cell.replace(",", ".") if has_decimal_comma else cell)
    return number if type(number) is int and abs(number) <= 1 else _WORDS.get(cell.lower())


def _labels_in(cells: Sequence[str]) -> int:
    return sum(_label(cell) is not None for cell in cells)


def _are_words(cells: Sequence[str]) -> bool:
    """Mostly: a row can well be called f."""
    return 2 * sum(_label(cell) is None and not NUMBER.fullmatch(cell) for cell in cells if cell) > len(cells)


def _is_header(row: Sequence[str]) -> bool:
    """Names of points can include 0 and 1, as in 0, 1, 2; a row of labels with a slip is not a header."""
    names = [plain_name(cell) for cell in row if NUMBER.fullmatch(cell)]
    counts = len(names) >= len(row) - 1 and all(b == a + 1 for a, b in itertools.pairwise(names))
    if row[0].lower() in NAME_HEADINGS and counts and (len(names) > 1 or row[1:] == ["0"]):
        return True
    if counts and len(names) > 1 and _label(row[-1]) is None and NUMBER.fullmatch(row[-1]):
        return True
    return 2 * _labels_in(row) < len(row) - (_label(row[0]) is None) or not _labels_in(row)


def with_names_first(rows: list[list[str]]) -> list[list[str]]:
    """A column that is headed as names, and holds no labels, is moved to the front."""
    for position, header in enumerate(rows[:MOST_TITLES]):
        for column, heading in enumerate(header[1:], 1):
            if heading and heading.lower() in NAME_HEADINGS and header[0].lower() not in NAME_HEADINGS:
                below = rows[position:]
                if all(len(row) == len(header) for row in below) and _are_words(
                    [row[column] for row in below]
                ):
                    return rows[:position] + [
                        [row[column], *row[:column], *row[column + 1 :]] for row in below
                    ]
    return rows


def without_notes(sheet: Sheet) -> list[list[str]]:
    """A column that is headed as notes, and holds no label, is not a point."""
    for position, header in enumerate(sheet.rows[:MOST_TITLES]):
        for column, heading in enumerate(header):
            if _NOTES.fullmatch(heading) and len(header) > 1:
                below = sheet.rows[position:]
                if not _labels_in([row[column] for row in below if len(row) > column]):
                    sheet.skipped.append(f"the column {heading!r}")
                    sheet.rows[position:] = [[*row[:column], *row[column + 1 :]] or [""] for row in below]
                    return sheet.trimmed()
    return sheet.trimmed()


def spelled_out(rows: list[list[str]]) -> list[list[str]]:
    """Rows such as 0110 or [0, 1, 1, 0], as cells."""
    if len(rows[-1]) > 1:
        return rows
    if is_group(rows[-1][0]):
        if len(rows) == 1 and all(map(is_group, members(rows[0][0]))):
            raise InputError(
                "its one line holds a list of lists, and is not JSON", fix="Put each row on a line."
            )
        return [(members(row[0]) or row) if len(row) == 1 and is_group(row[0]) else row for row in rows]
    return [list(row[0]) if len(row) == 1 and row[0] and not row[0].strip("01") else row for row in rows]


def _labels_are_header(sheet: Sheet, position: int, rows: list[list[str]]) -> bool:
    """Labels can name points: pandas heads two unnamed columns 0 and 1, and T and F are good names."""
    first, rest = rows[position], rows[position + 1 :]
    if not rest or len(set(first)) < len(first) or len(sheet.rows[position]) < len(first):
        return False
    below = {cell for row in rest for cell in row}
    if first in (["0"], ["0", "1"]):
        if "0" not in below and (below - {"1"}):
            return True
        return first not in rest and sheet.settle_header(position)
    is_apart = not any(map(NUMBER.fullmatch, first)) and all(map(NUMBER.fullmatch, below))
    return (is_apart or first == ["-1", "0", "1"]) and sheet.settle_header(position)


def _lacks_corner(sheet: Sheet, position: int, header: list[str], first: list[str]) -> bool:
    """R and pandas can leave out the corner above the names of the rows, so that a header is one short."""
    if _labels_in(first) < len(first):
        return len(header) > 1 or header[0] in sheet.quoted or header == ["0"]
    could_count = first in (["0"], ["1"], ["0", "1"])
    return could_count and (header[0] == "0" or sheet.settle_header(position))


def _first_concept(sheet: Sheet, rows: list[list[str]], width: int, header: bool | None) -> int:
    """The position of the first row of labels. Whatever stands above it must not look like one."""
    has_header = False
    for position, row in enumerate(rows):
        if len(row) == width:
            if header is False:
                return position
            if header and not has_header:
                is_short = position and len(rows[position - 1]) == width - 1 > 0 and not _is_header(row)
                return position if is_short else position + 1
            # Below a header, a row with a number in it is data, however bad.
            if has_header and any(map(NUMBER.fullmatch, row)):
                return position
            if not _is_header(row):
                return position + (not has_header and _labels_are_header(sheet, position, rows))
            has_header = width > 1
        elif 2 * _labels_in(row) > len(row) and not _is_header(row):
            if header and len(row) == width - 1:
                return position + 1
            cause = f"this row has {len(row)} cells, where the others have {width}"
            raise bad_line(sheet.lines[position], cause, "Give every row one label for each point.")
    raise bad_line(sheet.lines[0], "no row of labels such as 0 and 1 starts the table", _OTHER_FORMATS)


def _has_row_names(lines: list[int], first: list[str], corner: str | None) -> bool:
    distinct, labels = len(set(first)) == len(first), _labels_in(first)
    if corner is not None and corner.lower() in NAME_HEADINGS and (distinct or labels < len(first)):
        return True
    if labels == len(first):
        return False
    if _are_words(first):
        return True
    counted = any(first == [str(start + i) for i in range(len(first))] for start in (0, 1))
    if (counted and len(first) >= _LEAST_PLAIN_INDEX) or (distinct and not labels and corner is not None):
        return True
    line, cell = next(pair for pair in zip(lines, first, strict=True) if _label(pair[1]) is None)
    fix = f"Write 0 or 1; or, if the first column names the rows, head it `name`. {_OTHER_FORMATS}"
    raise bad_line(line, f"{cell!r} is not a label", fix)


def _labels(lines: list[int], rows: list[list[str]], skipped: int) -> tuple[Indices, ...]:
    meanings = {
        cell: _label(cell) for cell in set(itertools.chain.from_iterable(row[skipped:] for row in rows))
    }
    bad = {cell for cell, label in meanings.items() if label is None}
    cause = "is not a label"
    if not bad and {0, -1} <= set(meanings.values()):
        bad, cause = {c for c, label in meanings.items() if label == -1}, "stands in a table that also has 0s"
    for line, row in zip(lines, rows, strict=True) if bad else ():
        for column, cell in enumerate(row[skipped:], skipped + 1):
            if cell in bad:
                fix = f"Write 1 and 0, +1 and -1, or TRUE and FALSE; or add labels=true. {_OTHER_FORMATS}"
                raise bad_line(line, f"{cell!r}, in column {column}, {cause}", fix)
    inside = {cell: label == 1 for cell, label in meanings.items()}
    return np.nonzero(np.array([list(map(inside.__getitem__, row[skipped:])) for row in rows], bool))


def point_names(line: int, header: list[str]) -> list[Name]:
    names = [point_name(cell, True) for cell in header]
    if repeated := [name for name, times in collections.Counter(names).items() if times > 1]:
        raise bad_line(line, f"two columns are headed {str(repeated[0])!r}", "Give each point its own name.")
    return names


def refuse_doubtful_rows(sheet: Sheet, width: int, last_name: str) -> None:
    for line, text in sheet.comments.items():
        row = text.split(sheet.delimiter)
        if len(row) == width and _labels_in(row[1:]) == width - 1 and not SEPARATORS.search(row[0]):
            fix = "Put the name in double quotes, or a space after the mark of a comment."
            raise bad_line(line, f"{row[0]!r} could start a comment or name a row", fix)
    if last_name.lower() in ("total", "totals", "sum"):
        cause = f"{shown(sheet.rows[-1])} could be a concept or the sums of the columns"
        raise bad_line(sheet.lines[-1], cause, "Remove the row, or rename it.")


def read_table(sheet: Sheet, has_header: bool | None) -> Contents:
    lines, rows = sheet.lines, with_names_first(spelled_out(without_notes(sheet)))
    widths = collections.Counter(len(row) for row in rows if _labels_in(row[-3:]))
    if not widths:
        raise InputError("it holds no labels such as 0 and 1", fix=_OTHER_FORMATS)
    width = max(widths, key=lambda size: (widths[size], size))
    if has_header is not None:
        sheet.headed = has_header
    start = _first_concept(sheet, rows, width, has_header)
    if start == len(rows):
        raise InputError("it holds nothing below its header", fix="Write [] for the empty class.")
    header = rows[start - 1] if start and has_header is not False else []
    for line, row in zip(lines[start:], rows[start:], strict=True):
        if len(row) != width or (len(header) > width == len(header) - 1 and header[0] and all(header)):
            expected = width if len(row) != width else len(header)
            cause = f"this row has {len(row)} cells, where the table has {expected} columns"
            raise bad_line(line, cause, f"Give every row one label for each point. {_OTHER_FORMATS}")
    first = [row[0] for row in rows[start:]]
    no_corner = len(header) == width - 1 > 0 and _lacks_corner(sheet, start - 1, header, first)
    corner = header[0] if len(header) == width else "" if no_corner else None
    if has_header and corner is None:
        cause = f"this header has {len(header)} cells, where the table has {width} columns"
        raise bad_line(lines[start - 1], cause, "Head every column, and start a title with #.")
    sheet.skip_titles(start - (corner is not None))
    if skipped := int(width > 1 and _has_row_names(lines[start:], first, corner)):
        refuse_doubtful_rows(sheet, width, first[-1])
    count = width - skipped
    points = range(count) if corner is None else point_names(lines[start - 1], header[-count:])
    names = [plain_name(cell) for cell in first]
    concepts = names if skipped and len(set(names)) == len(names) else range(len(first))
    owners, columns = _labels(lines[start:], rows[start:], skipped)
    return Contents(points, concepts, owners, columns)
