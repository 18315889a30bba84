"""The point that a cell names. A cell with structure in it is read as that structure, or refused."""

import ast
import itertools
import re
import unicodedata
from collections.abc import Container, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

from ..contents import Name, bad_line
from ..errors import InputError
from .brackets import is_group, members

NUMBER = re.compile(r"[+-]?(?:\d{1,300}(?:\.\d{0,300})?|\.\d{1,300})(?:[eE][+-]?\d{1,3})?")
NAME_HEADINGS = {"", "id", "index", "name", "names", "row", "concept", "hypothesis", "unnamed: 0"}
SEPARATORS = re.compile(r"[\s,;|]+")

_FRACTION = re.compile(r"-?\d{1,300}/[1-9]\d{0,300}")
_PADDED = re.compile(r"0\d.*|.*\.\d*[1-9]0+|.*/.*|\d+[eE]\d+")
_NUMPY_SCALAR = re.compile(r"np\.\w+\((.*)\)")
_STRING = re.compile(r"""'.*'|".*\"""")
_STRUCTURE = re.compile(r"""[()\[\]{}<>=…→]|--|\.\.|^['"]|^-$|:$|^\d+:[\d.]+$|^[*&\\]""")
_PROSE = re.compile(r"[^\W\d][\w .'-]* \([\w .'-]+\)|\w+://\S+")  # Paris (Texas), or an address
_MISSING = {"NA", "N/A", "n/a", "nan", "NaN", "None", "null", "NULL"}


def is_numeric(row: Iterable[str]) -> bool:
    return all(map(NUMBER.fullmatch, row))


def plain_name(cell: str) -> Name:
    """A number, if the cell spells one, and otherwise its text."""
    if not (NUMBER.fullmatch(cell) or _FRACTION.fullmatch(cell)):
        return unicodedata.normalize("NFC", cell)
    if cell.isdigit():
        return int(cell)
    number = Fraction(cell if "/" in cell else Decimal(cell))
    return int(number) if number.denominator == 1 else number


def _unquoted(cell: str) -> str:
    try:
        text = ast.literal_eval(cell) if "\\" in cell else cell[1:-1]
    except (SyntaxError, ValueError):
        text = None
    return text if isinstance(text, str) else cell[1:-1]


def point_name(cell: str, protected: bool) -> Name:
    """A number, a tuple or text. Only a `protected` cell, such as one in quotation marks, can be any text."""
    if scalar := _NUMPY_SCALAR.fullmatch(cell):
        cell = scalar[1]
    if _STRING.fullmatch(cell) and not protected:
        cell, protected = _unquoted(cell), True
    if is_group(cell) and cell[0] != "{" and len(parts := members(cell, not protected)) > 1:
        return tuple(point_name(part, protected and not _STRING.fullmatch(part)) for part in parts)
    if not protected and cell in _MISSING:
        raise InputError(f"{cell} could be a missing value", fix="Remove it, or put it in double quotes.")
    if not protected and _STRUCTURE.search(cell) and not _PROSE.fullmatch(cell):
        fix = "A point is a number, a word or a tuple. Put any other name in double quotes."
        raise InputError(f"{cell[:60]!r} is not a point", fix=fix)
    return plain_name(cell)


def distinct_names(labels: Sequence[str]) -> list[Name]:
    """Of things that the file keeps apart. If 7 and 007 are among them, all are text."""
    names = [point_name(label, True) for label in labels]
    return names if len(set(names)) == len(names) else list(labels)


def named_rows(
    lines: Sequence[int], rows: Sequence[Sequence[str]], quoted: Container[str]
) -> list[list[Name]]:
    """7 is 7.0; but 007 and 7, or 1.10 and 1.1, might be different labels."""
    names: dict[str, Name] = {}
    spellings: dict[Name, str] = {}
    cells = dict.fromkeys(itertools.chain.from_iterable(rows))
    for cell in cells:
        try:
            names[cell] = name = point_name(cell, cell in quoted)
            other = spellings.setdefault(name, cell)
            if other != cell and any(map(_PADDED.fullmatch, (cell, other))):
                raise InputError(
                    f"{cell} and {other} could be one point or two", fix="Spell each point one way."
                )
            parts = SEPARATORS.split(cell) if isinstance(name, str) and cell not in quoted else []
            if len(parts) > 1 and all(part in cells for part in parts):
                fix = "Separate all cells by the same mark, or put the name in double quotes."
                raise InputError(f"{cell[:60]!r} could be one point or several", fix=fix)
        except InputError as error:
            line = next(line for line, row in zip(lines, rows, strict=True) if cell in row)
            raise bad_line(line, error.cause, error.fix) from None
    return [[names[cell] for cell in row] for row in rows]
