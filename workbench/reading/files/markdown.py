"""A Markdown table, perhaps among prose."""

import re

from ..contents import bad_line
from ..errors import InputError
from .sheets import Sheet

_RULE = re.compile(r"^(?=.*\|)(?=.*-)[-|: ]+$", re.MULTILINE)
_BAR = re.compile(r"(?<!\\)\|")


def markdown_sheet(text: str) -> Sheet | None:
    if "|" not in text or not _RULE.search(text):
        return None
    from markdown_it import MarkdownIt

    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").parse(text)
    tables = [token.map for token in tokens if token.type == "table_open" and token.map]
    if not tables:
        return None
    if len(tables) > 1:
        raise InputError(f"it holds {len(tables)} tables", fix="Save one as a file of its own.")
    (start, end), lines = tables[0], text.split("\n")
    rows: dict[int, list[str]] = {}
    for token in tokens:
        if token.type == "inline" and token.map and start <= token.map[0] < end:
            cell = "".join(part.content for part in token.children or ())
            rows.setdefault(token.map[0], []).append(cell.replace("−", "-").strip())
    sheet = Sheet(headed=any(rows[start]))
    for place, line in enumerate(lines):
        if place in rows:
            # Markdown drops the cells that a row has too many.
            if len(_BAR.split(line.strip().strip("|"))) > len(rows[place]):
                raise bad_line(place + 1, "this row has more cells than the header", "Head every column.")
            sheet.add(place + 1, rows[place])
        elif line.strip() and place != start + 1:
            if line.lstrip().startswith("|"):
                raise bad_line(place + 1, "this row stands apart from the table", "Remove the blank line.")
            sheet.skipped.append(f"the text on line {place + 1}")
    return sheet
