"""An xlsx workbook with one filled sheet."""

import io
import re
import warnings
import zipfile
from typing import Any

from ..contents import bad_line, read_as
from ..errors import InputError
from .names import NUMBER
from .sheets import COMMENT_MARKS, FAILED_FORMULA, Sheet
from .unpacking import check_size

# openpyxl's quick reader does not report these.
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+(\d+):[A-Z]+(\d+))""")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_UNCALCULATED = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")


def _filled_sheets(content: bytes, stored: bool) -> dict[str, tuple[str, list[tuple[Any, ...]]]]:
    """The part of the archive and the rows of each, with formulas or else their `stored` values."""
    import openpyxl

    found = {}
    with warnings.catch_warnings(action="ignore"):
        for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=stored).worksheets:
            sheet.reset_dimensions()
            rows = list(sheet.values)
            if any(cell not in (None, "") for row in rows for cell in row):
                found[sheet.title] = sheet._worksheet_path, rows
    return found


def _refuse_missing_values(written: list[Any], stored: list[Any], stale: bool) -> None:
    """Programs that cannot calculate store nothing, or a 0 and a request to calculate on opening."""
    for line, row in enumerate(written, 1):
        for column, cell in enumerate(row):
            kept = stored[line - 1][column] if stored else None
            if cell != kept and (kept is None or (stale and kept == 0)):
                cause = f"the formula in column {column + 1} has no stored value"
                raise bad_line(line, cause, "Open the workbook in a spreadsheet, and save it.")


def _merged_titles(xml: bytes, rows: list[list[str]]) -> set[int]:
    """Their lines. Any other merged cell could stand for one cell or for all that it covers."""
    top = next((n for n, row in enumerate(rows, 1) if sum(map(bool, row)) > 1), 0)
    titles: set[int] = set()
    for cells, first, last in _MERGED.findall(xml):
        covered = [cell for row in rows[int(first) - 1 : int(last)] for cell in row if cell]
        if covered and (int(last) >= top or any(map(NUMBER.fullmatch, covered))):
            raise bad_line(
                int(first), f"the cells {cells.decode()} are merged", "Unmerge them, and fill each."
            )
        titles.update([int(first)] if covered else [])
    return titles


def workbook_sheet(content: bytes) -> Sheet:
    with read_as("an xlsx workbook"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        check_size(sum(part.file_size for part in archive.infolist()))
        filled = _filled_sheets(content, stored=False)
        if len(filled) > 1:
            fix = "Save one as a file of its own."
            raise InputError(f"several sheets hold data: {', '.join(filled)}", fix=fix)
        if not filled:
            return Sheet()
        ((title, (part, values)),) = filled.items()
        if _FORMULA.search(xml := archive.read(part)):
            written, values = values, _filled_sheets(content, stored=True).get(title, (part, []))[1]
            _refuse_missing_values(
                written, values, bool(_UNCALCULATED.search(archive.read("xl/workbook.xml")))
            )
    rows = [["" if cell is None else " ".join(str(cell).split()) for cell in row] for row in values]
    titles = _merged_titles(xml, rows)
    sheet = Sheet(quoted={cell for row in rows for cell in row})
    for line, row in enumerate(rows, 1):
        if failure := next(filter(FAILED_FORMULA.fullmatch, row), None):
            raise bad_line(line, f"{failure} is a spreadsheet's error", "Correct the cell.")
        if line in titles:
            sheet.skipped.append(f"the title on line {line}")
        elif row and row[0].startswith(COMMENT_MARKS):
            sheet.comments[line] = ",".join(row)
        else:
            sheet.add(line, row)
    return sheet
