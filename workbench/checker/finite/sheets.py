"""A file as numbered rows of cells, without its blank lines. Libraries do the decoding."""

import csv
import gzip
import io
import re
import zipfile
import zlib
from dataclasses import dataclass

import numpy as np

from ...language.errors import InputError
from .systems import Indices

MAX_BYTES = 200_000_000
MOST_TITLES = 20  # lines above a header
COMMENT_MARKS = ("#", "%", "//", "```", "sep=")
NUMBER = re.compile(r"[+-]?(?:\d{1,300}(?:\.\d{0,300})?|\.\d{1,300})(?:[eE][+-]?\d{1,3})?")

_DELIMITERS = "\t;,|"
_SAMPLED_LINES = 1000
_FAILED_FORMULA = re.compile(r"#(N/A|DIV/0!|REF!|VALUE!|NAME\?|NUM!|NULL!)")
_OPENING_COMMENTS = re.compile(rb"(?:[#%] [^\r\n]*[\r\n]+)+")
_QUOTED = re.compile(r'"[^"]*"')


def bad_line(line: int, cause: str, fix: str) -> InputError:
    return InputError(f"line {line}: {cause}", fix=fix)


@dataclass(frozen=True)
class Sheet:
    """`rows[i]` stands on line `lines[i]`. Comments are kept apart, by their lines."""

    lines: list[int]
    rows: list[list[str]]
    comments: dict[int, list[str]]


def _within_limit(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"it is past the limit of {MAX_BYTES:,} bytes, once unpacked")


def _workbook_rows(content: bytes) -> list[list[str]]:
    import openpyxl

    try:
        _within_limit(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()))
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        filled = {}
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            rows = [
                ["" if cell is None else " ".join(str(cell).split()) for cell in row] for row in sheet.values
            ]
            if any(map(any, rows)):
                filled[sheet.title] = rows
    except (zipfile.BadZipFile, zlib.error, KeyError, OSError, SyntaxError) as error:
        raise InputError(f"it is not an xlsx workbook ({error})") from None
    if len(filled) > 1:
        raise InputError(
            f"several sheets hold data: {', '.join(filled)}", fix="Save one as a file of its own."
        )
    return next(iter(filled.values()), [])


def _delimiter(lines: list[str]) -> str | None:
    """The mark that separates cells on most lines; None for spaces."""
    spread = (line.strip() for line in lines[:: len(lines) // _SAMPLED_LINES + 1])
    sample = [_QUOTED.sub("_", line) for line in spread if not line.startswith(COMMENT_MARKS)]
    best = max(_DELIMITERS, key=lambda mark: sum(mark in line for line in sample))
    marked, spaced = (
        sum(best in line for line in sample),
        sum(" " in line and best not in line for line in sample),
    )
    return best if marked and marked >= spaced else None


def _text_rows(text: str) -> list[list[str]]:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").replace("−", "-").split("\n")
    delimiter = _delimiter(lines)
    if delimiter is None and '"' not in text:
        return list(map(str.split, lines))
    if delimiter is None:
        lines = [line.replace("\t", " ").strip() for line in lines]
    # An open quotation in a comment must not swallow the lines below it.
    lines = [line.replace('"', "") if line.lstrip().startswith(COMMENT_MARKS) else line for line in lines]
    reader = csv.reader((f"{line} " for line in lines), delimiter=delimiter or " ", skipinitialspace=True)
    rows: list[list[str]] = []
    try:
        for row in reader:
            if reader.line_num > len(rows) + 1 and '"' not in lines[reader.line_num - 1]:
                raise csv.Error("a quotation is never closed")
            rows += [[cell.strip() for cell in row], *[[]] * (reader.line_num - len(rows) - 1)]
    except csv.Error as error:
        raise bad_line(len(rows) + 1, str(error), "Check its quotation marks.") from None
    return rows


def unzipped(content: bytes) -> bytes:
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"its gzip data are damaged ({error})") from None
    _within_limit(len(content))
    return content


def integer_rows(content: bytes) -> tuple[Indices, Indices] | None:
    """The lengths of the rows and all their cells, if below its comments the file holds just plain integers.

    Large files are mostly of this kind, and so they are read without a Python object for each cell.
    """
    body = content[found.end() :] if (found := _OPENING_COMMENTS.match(content)) else content
    if body.translate(None, b"0123456789 \t\r\n,"):
        return None
    characters = np.frombuffer(body + b"\n", np.uint8)
    ends = np.flatnonzero(np.diff(characters >= ord("0"), prepend=False))
    starts, lengths = ends[::2], ends[1::2] - ends[::2]
    if not len(starts) or lengths.max() > 18 or (characters[starts[lengths > 1]] == ord("0")).any():
        return None
    breaks = np.flatnonzero((characters == ord("\n")) | (characters == ord("\r")))
    sizes = np.diff(np.searchsorted(starts, breaks), prepend=0)
    return sizes[sizes > 0], np.fromstring(body.replace(b",", b" "), np.int64, sep=" ")


def sheet_of(content: bytes) -> Sheet:
    try:
        if content.startswith(b"PK\x03\x04"):
            text = "\n".join(map("\t".join, rows := _workbook_rows(content)))
        else:
            rows = _text_rows(text := content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise bad_line(line, "this is not UTF-8 text", "Save the file as UTF-8, or as xlsx.") from None
    if failure := _FAILED_FORMULA.search(text):
        line = text.count("\n", 0, failure.start()) + 1
        raise bad_line(line, f"{failure[0]} is a spreadsheet's error", "Correct the cell.")
    sheet = Sheet([], [], {})
    for line, row in enumerate(rows, 1):
        if row and row[0].startswith(COMMENT_MARKS):
            sheet.comments[line] = row
        elif any(row):
            sheet.lines.append(line)
            sheet.rows.append(row)
    return sheet
