"""A sheet with a set on each line."""

import collections
import itertools
import re
from collections.abc import Iterator

from ..contents import Contents, bad_line
from .brackets import as_group, is_group, members
from .names import NAME_HEADINGS, NUMBER, is_numeric, named_rows
from .sheets import Sheet, shown

_NAME_OF_SET = re.compile(r"[^{\[(:=]*?(:\s+|:$|[:=]\s*(?=[{\[(∅]|set\(|frozenset\()|=\s)")
_HABITS_OF_PROSE = (r"\w \w+ \w", r"^[A-Z][a-z]", r"[^\W\d_]{4}", r"\w[.!?]$")


def _without_name(sheet: Sheet, row: list[str]) -> tuple[list[str], bool]:
    """A row such as `h1: 1 2` or `h1 = {1, 2}`, and whether it had a name."""
    text = "\n".join(row)
    found = None if row[0] in sheet.quoted and not row[0].endswith(":") else _NAME_OF_SET.match(text)
    if found is None or (sheet.delimiter and "\n" in found[0].strip()):
        return row, False
    return text[found.end() :].split("\n"), True


def _group(cells: list[str], round_too: bool) -> str | None:
    """The one set in brackets that the row holds, perhaps after its name."""
    group = as_group(cells[-1]) if cells else ""
    if len(cells) == 1 and is_group(group) and (round_too or group[0] != "("):
        return group
    is_named = len(cells) == 2 and not is_group(as_group(cells[0]))
    return group if is_named and is_group(group) and group[0] != "(" else None


def _bracketed(sheet: Sheet, lines: list[int], rows: list[list[str]]) -> list[list[str]] | None:
    """The members of each set, if the sets stand in brackets. Otherwise only the empty set may."""
    round_too = all(len(row) == 1 and is_group(as_group(row[0])) for row in rows)
    groups = [_group(row, round_too) for row in rows]
    if not any(group and group[1:-1].strip() for group in groups):
        return None
    if None in groups:
        cause = "this line is not one set in braces"
        fix = "Write one set on each line. Start a title with #, or add header=true."
        raise bad_line(lines[groups.index(None)], cause, fix)
    texts = list(filter(None, groups))
    if len(texts) == 1 and all(as_group(part)[0] in "{[" for part in members(texts[0])):
        texts = list(map(as_group, members(texts[0])))  # the whole class, on one line
        lines *= len(texts)
    elif len(texts) == 1 and texts[0][0] == "[" and all(map(is_group, members(texts[0]))):
        raise bad_line(lines[0], "the tuples could be points or sets", "Put each set in braces.")
    by_spaces = not any("," in text for text in texts)
    return [sheet.cells(line, members(text, by_spaces)) for line, text in zip(lines, texts, strict=True)]


def _refuse_stray_words(lines: list[int], rows: list[list[str]]) -> None:
    """Words around numbers, or numbers down the left of words, are more likely labels than points."""
    worded = [not is_numeric(row) for row in rows]
    heads = {row[0] for row in rows if row and not NUMBER.fullmatch(row[0]) and is_numeric(row[1:])}
    if not any(NUMBER.fullmatch(cell) for row in rows for cell in row[1:]):
        heads |= {row[0] for row in rows if len(row) > 1 and NUMBER.fullmatch(row[0])}
    glued = all(row and ":" in row[0] and ":" not in "".join(row[1:]) for row in rows)
    if (len(heads) == len(rows) > 1 or glued) and any(len(row) > 1 for row in rows):
        fix = "Put a colon and a space after the name of each set, or put each set in braces."
        raise bad_line(lines[0], f"{rows[0][0]!r} could name the set or a point", fix)
    runs = [key for key, _ in itertools.groupby(worded)]
    if True in runs and runs.count(False) == 1 and any(row and is_numeric(row) for row in rows):
        position = worded.index(True)
        fix = "Start the line with #, or put each set in braces. For a header add header=true."
        raise bad_line(lines[position], f"{shown(rows[position])} could be a title or a set", fix)


def _refuse_prose(sheet: Sheet, lines: list[int], rows: list[list[str]]) -> None:
    """Among sets of words, a line that shares none of them, and is written unlike them, is a remark."""
    counts = collections.Counter(cell for row in rows for cell in set(row))
    habits = collections.Counter(habit for cell in counts for habit in _habits(cell))
    for line, row in zip(lines, rows, strict=True):
        if len(row) == len(counts) or not all(counts[cell] == 1 and cell not in sheet.quoted for cell in row):
            continue
        own = collections.Counter(habit for cell in set(row) for habit in _habits(cell))
        if any(own[habit] == habits[habit] for habit in own) and len(" ".join(row).split()) > 1:
            fix = "Start the line with # and a space, or put each set in braces."
            raise bad_line(line, f"{shown(row)} could be a remark or a set", fix)


def _habits(cell: str) -> Iterator[str]:
    return (habit for habit in _HABITS_OF_PROSE if re.search(habit, cell))


def _has_header(sheet: Sheet) -> bool:
    first, rest = sheet.rows[0], sheet.rows[1:]
    if not rest or any(re.search(r"[{\[(∅]|:( |$)", cell) for cell in first):
        return False
    counts = [str(column) for column in range(len(first))]
    if len(first) > 1 and not first[0] and first[1:] == counts[:-1]:
        return True  # as pandas heads its index and unnamed columns
    if all(row[-1][:1] in ("{", "[") or as_group(row[-1]) != row[-1] for row in rest):
        has_brackets = any(row[-1] not in ("{}", "[]", "∅") for row in rest)
        return has_brackets and (first == ["0"] or not is_numeric(first))
    if first == counts and sheet.delimiter and all(len(row) == len(first) for row in rest):
        return not any(set(row) == set(first) for row in rest) and sheet.settle_header(0)
    below = {cell for row in rest for cell in row if cell}
    if is_numeric(sheet.cells(sheet.lines[0], first)) or below.intersection(first):
        return False
    return bool(sheet.headed) if is_numeric(below - {"{}"}) else sheet.settle_header(0)


def read_sets(sheet: Sheet, header: bool | None) -> Contents:
    lines, rows = list(sheet.lines), sheet.rows
    if _has_header(sheet) if header is None else header:
        sheet.skip(0, "header")
        heading, lines, rows = rows[0], lines[1:], rows[1:]
        if not rows:
            raise bad_line(
                sheet.lines[0], "nothing stands below this header", "Write [] for the empty class."
            )
        is_indexed = len(heading) > 1 and heading[0].lower() in {*NAME_HEADINGS, "set"}
        # R leaves out the corner above the names of the rows.
        if is_indexed or (len(heading) > 1 and all(len(row) == len(heading) + 1 for row in rows)):
            if len({row[0] for row in rows}) < len(rows):
                raise bad_line(
                    sheet.lines[0], "the first column repeats a name", "Write one set on each line."
                )
            sheet.skipped.append("the names in the first column")
            rows = [row[1:] or [""] for row in rows]
    if not sheet.comments and all(map(str.isdigit, set(itertools.chain.from_iterable(rows)))):
        return Contents.of_sets(named_rows(lines, rows, ()))
    bare, named = zip(*(_without_name(sheet, row) for row in rows), strict=True)
    rows = [sheet.cells(line, row) for line, row in zip(lines, bare, strict=True)]
    if (sets := _bracketed(sheet, lines, rows)) is None:
        if any(named) and not all(named):
            fix = (
                "Name every set or none. Start a title with #, and put a name with a colon in double quotes."
            )
            raise bad_line(
                lines[named.index(not named[-1])], "only some lines start with a name and a colon", fix
            )
        sets = [[] if _group(row, False) else row for row in rows]
        if not any(named):
            sheet.refuse_marked_words(sets)
            _refuse_stray_words(lines, sets)
            _refuse_prose(sheet, lines, sets)
    return Contents.of_sets(named_rows(lines, sets, sheet.quoted))
