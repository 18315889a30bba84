"""Text as numbered rows of cells, without its comments and blank lines."""

import csv
import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..contents import bad_line, counted
from ..errors import InputError
from .brackets import BRACKET, masked, unmasked
from .names import NUMBER, SEPARATORS, is_numeric

MOST_TITLES = 20  # lines above a header
COMMENT_MARKS = ("#", "%", "//", "```", "sep=")
FAILED_FORMULA = re.compile(r"#(N/A|DIV/0!|REF!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|CALC!)")

_DELIMITERS = "\t;,|"
_SAMPLED_LINES = 1000
_MOST_NAMED = 4  # skipped things that an answer names
_QUOTED = re.compile(r'"((?:[^"\n]|"")*)"')
_RULE = re.compile(r"(?=.*(?:---|===))[-+=|: ]+")
_REMARK = re.compile(r'"[^"]*"|(?<=[\s,;])(#|//|%(?= ))')
_SPACES = str.maketrans({"−": "-", "\xa0": " ", "\u202f": " ", "\u200b": None, "\ufeff": None, "\x1a": None})


@dataclass
class Sheet:
    """`rows[i]` stands on line `lines[i]`. Readers add to `skipped` as they go."""

    lines: list[int] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    delimiter: str | None = ","  # None for spaces
    quoted: Container[str] = ()  # cells that are protected, and so may be any text
    headed: bool | None = None  # whether the first row is a header, if the format says
    comments: dict[int, str] = field(default_factory=dict)
    remarks: int = 0  # comments at the ends of lines
    blanks: int = 0
    skipped: list[str] = field(default_factory=list)

    def add(self, line: int, row: list[str]) -> None:
        if any(row):
            self.lines.append(line)
            self.rows.append(row)
        else:
            self.blanks += 1

    def trimmed(self) -> list[list[str]]:
        """The rows without an empty margin on the left, and without empty cells at their ends."""
        margin = min(next((i for i, cell in enumerate(row) if cell), len(row)) for row in self.rows)
        ends = (len(row) - next((i for i, cell in enumerate(reversed(row)) if cell), 0) for row in self.rows)
        return [row[margin:end] for row, end in zip(self.rows, ends, strict=True)]

    def skip(self, position: int, kind: str) -> None:
        self.skipped.append(f"the {kind} on line {self.lines[position]}")

    def skip_titles(self, count: int) -> None:
        for position in range(count):
            self.skip(position, "title")

    def all_skipped(self) -> tuple[str, ...]:
        more = [f"{len(self.skipped) - _MOST_NAMED:,} more"] * (len(self.skipped) > _MOST_NAMED)
        counts = {"comment": len(self.comments) + self.remarks, "blank line": self.blanks}
        return (*self.skipped[:_MOST_NAMED], *more, *(counted(n, noun) for noun, n in counts.items() if n))

    def settle_header(self, position: int) -> bool:
        """For a row that could be a header or data, where the class depends on which."""
        if self.headed is None:
            cause = f"{shown(self.rows[position])} could be a header or data"
            raise bad_line(self.lines[position], cause, "Add header=true or header=false to load.")
        return self.headed

    @cached_property
    def _is_one_column(self) -> bool:
        return all(sum(map(bool, row)) == 1 for row in self.rows)

    def cells(self, line: int, row: Sequence[str]) -> list[str]:
        """The filled cells of a list of points. A line of numbers may have a separator of its own."""
        filled = [bare for cell in row if (bare := cell if cell in self.quoted else cell.strip(" ,;|"))]
        for cell in filled:
            if len(parts := SEPARATORS.split(cell)) > 1 and is_numeric(parts):
                if len(filled) == 1 and (cell not in self.quoted or self._is_one_column):
                    return parts
                fix = "Separate all cells by the same mark. Write a decimal as 1.5, and a pair as (1, 5)."
                raise bad_line(line, f"{cell[:60]!r} could be one point or several", fix)
        return filled

    def refuse_marked_words(self, rows: Iterable[Sequence[str]]) -> None:
        """Among points that are words, `#ml` could well be one."""
        doubts = [(line, text) for line, text in self.comments.items() if re.match(r"[#%]\w", text)]
        has_several = any(re.search(r"[\s,;][#%]\w", text) for _, text in doubts)
        words = (row for row in rows if not is_numeric(row) and not BRACKET.search(row[0]))
        if doubts and (has_several or any(words)):
            fix = "Put a space after the mark of a comment, or put the name in double quotes."
            raise bad_line(doubts[0][0], f"{doubts[0][1][:60]!r} could be a comment or data", fix)


def shown(row: Sequence[str]) -> str:
    return repr(" ".join(row).strip()[:60])


def _delimiter(lines: list[str]) -> str | None:
    """The mark that separates cells on most lines; None for spaces."""
    spread = (line.strip() for line in lines[:: len(lines) // _SAMPLED_LINES + 1])
    sample = [re.sub(r"\s#\s.*", "", _QUOTED.sub("_", line)) for line in spread]
    best = max(_DELIMITERS, key=lambda mark: sum(mark in line for line in sample))
    marked = sum(best in line for line in sample)
    spaced = sum(" " in line and best not in line for line in sample)
    return best if marked and marked >= spaced else None


def _without_remark(number: int, line: str, delimiter: str | None) -> str:
    for mark in _REMARK.finditer(line):
        if mark[1]:
            before, after = line[: mark.start()].rstrip(), line[mark.end() :]
            last = SEPARATORS.split(before)[-1]
            is_cell = line[mark.start() - 1] == delimiter or re.search(r"\s#\w", after)
            if not is_cell and (NUMBER.fullmatch(last) or last.endswith(("}", "]"))):
                return before
            if after[:1].isspace() and not (delimiter and delimiter in after):
                return before
            if delimiter is None:
                fix = "Put a space after the mark of a comment, or put the name in double quotes."
                raise bad_line(number, f"{line[mark.start() :][:60]!r} could be a comment or data", fix)
    return line


def _rows(lines: list[str], delimiter: str | None) -> list[list[str]]:
    if delimiter is None:
        if not any('"' in line for line in lines):
            return list(map(str.split, lines))
        lines = [line.replace("\t", " ").strip() for line in lines]
    reader = csv.reader((f"{line} " for line in lines), delimiter=delimiter or " ", skipinitialspace=True)
    rows: list[list[str]] = []
    try:
        for row in reader:
            spanned = lines[len(rows) : reader.line_num]
            if len(spanned) > 1 and '"' not in spanned[-1]:
                raise csv.Error("a quotation is never closed")
            row = row if delimiter or row[-1].strip() else row[:-1]
            rows += [[cell.strip() for cell in row], *[[]] * (len(spanned) - 1)]
    except csv.Error as error:
        raise bad_line(len(rows) + 1, str(error), "Check its quotation marks.") from None
    return rows


def text_sheet(text: str) -> Sheet:
    if failure := FAILED_FORMULA.search(text):
        number = text.count("\n", 0, failure.start()) + 1
        raise bad_line(number, f"{failure[0]} is a spreadsheet's error", "Correct the cell.")
    if re.match(r"\s*<[?!\w]", text):
        raise InputError("it is HTML or XML, and not GraphML or GEXF", fix="Save the data as CSV.")
    lines = (
        (text if text.isascii() else text.translate(_SPACES)).rstrip("\x1a").removesuffix("\n").split("\n")
    )
    sheet = Sheet(quoted={cell.replace('""', '"').strip() for cell in _QUOTED.findall(text)})
    for place, line in enumerate(lines):
        if line.lstrip().startswith(COMMENT_MARKS) or _RULE.fullmatch(line):
            sheet.comments[place + 1], lines[place] = line.strip(), ""
    if has_brackets := bool(BRACKET.search(text)):
        lines = list(map(masked, lines))
    sheet.delimiter = _delimiter(lines)
    if re.search("[#%]|//", text):
        whole, lines = lines, [_without_remark(n, line, sheet.delimiter) for n, line in enumerate(lines, 1)]
        sheet.remarks = sum(map(str.__ne__, whole, lines))
    for number, row in enumerate(_rows(lines, sheet.delimiter), 1):
        if number not in sheet.comments:
            sheet.add(number, list(map(unmasked, row)) if has_brackets else row)
    return sheet
