"""A sheet with an edge on each line, or with a vertex and its neighbours."""

import itertools
import re

from ..contents import Graph, bad_line
from ..errors import InputError
from .brackets import is_group, members
from .names import NAME_HEADINGS, NUMBER, SEPARATORS, is_numeric, named_rows, plain_name
from .sheets import MOST_TITLES, Sheet, shown

ADJACENCY_COMMENT = re.compile(r"^# GMT ", re.MULTILINE)  # networkx dates its adjacency lists
DIRECTED_COMMENT = re.compile(r"^(?:# *directed\b|% *asym\b)", re.MULTILINE | re.IGNORECASE)

_TAIL = re.compile(r"(?i)(source|src|from)[ _]?(node|vertex)?[ _]?(id)?|(node|vertex|id)[ _]?[1a]")
_HEAD = re.compile(
    r"(?i)(target|tgt|dst|dest|destination|to)[ _]?(node|vertex)?[ _]?(id)?|(node|vertex|id)[ _]?[2b]"
)
_ARROWS = {"-": False, "--": False, "->": True, "→": True}
_NOT_AN_EDGE = (
    "Start a title with #. If a column holds weights, put `source target weight` above the edges. "
    'For a vertex and its neighbours on each line write format="adjacency".'
)


def _says_directed(sheet: Sheet) -> bool | None:
    return any(map(DIRECTED_COMMENT.match, sheet.comments.values())) or None


def _bare_rows(sheet: Sheet) -> tuple[list[list[str]], bool]:
    """Without brackets around an edge, a dash or an arrow within it, and networkx's data after it."""
    rows = sheet.trimmed()
    if all(len(row) == 1 and is_group(row[0]) for row in rows):
        rows = [members(row[0]) for row in rows]
        if len(rows) == 1 and all(map(is_group, rows[0])) and sheet.rows[0][0][0] != "(":
            rows = list(map(members, rows[0]))  # all the edges, on one line
            sheet.lines, sheet.rows = sheet.lines * len(rows), rows
    if any(len(row) == 3 and row[2].startswith("{") and row[2] != "{}" for row in rows):
        sheet.skipped.append("the data of the edges")
    rows = [row[:2] if len(row) == 3 and row[2].startswith("{") and is_group(row[2]) else row for row in rows]
    directed = any(len(row) == 3 and _ARROWS.get(row[1]) for row in rows)
    return [row[::2] if len(row) == 3 and row[1] in _ARROWS else row for row in rows], directed


def _named_ends(row: list[str]) -> list[int] | None:
    """The columns that a header gives to the ends of the edges."""
    ends = [[place for place, cell in enumerate(row) if end.fullmatch(cell)] for end in (_TAIL, _HEAD)]
    return [ends[0][0], ends[1][0]] if all(len(found) == 1 for found in ends) else None


def _counts_the_rest(first: list[str], rest: list[list[str]]) -> bool:
    """Many programs start with the numbers of vertices and of edges."""
    if not all(len(row) == 2 for row in rest) or not all(map(str.isdigit, itertools.chain(first, *rest))):
        return False
    top, count = max(plain_name(cell) for row in rest for cell in row), plain_name(first[0])
    if len(first) == 1:
        return bool(count == top + 1 and any("0" in row for row in rest))
    return bool(len(first) == 2 and plain_name(first[1]) == len(rest) > 1 and count in (top, top + 1))


def _could_be_header(sheet: Sheet, first: list[str], rest: list[list[str]]) -> bool:
    """Of a first row that is also an edge, and that the class depends on."""
    if first in rest or first[::-1] in rest:
        return False
    below = {cell for row in rest for cell in row}
    if first == ["0", "1"] and sheet.lines[0] == 1 and sheet.delimiter:  # as pandas heads unnamed columns
        return sheet.delimiter == "," or "0" not in below
    if is_numeric(first) and any(map(NUMBER.fullmatch, below)):
        return _counts_the_rest(first, rest)
    is_tuple = any(map(is_group, first))
    return not is_tuple and not below.intersection(first[:2])


def _data_start(sheet: Sheet, rows: list[list[str]], header: bool | None) -> tuple[int, bool]:
    """The position of the first edge, and whether a header stands just above it."""
    for position, row in enumerate(rows[:MOST_TITLES] if header is not False else ()):
        if ends := _named_ends(row):
            below = {cell for other in rows[position + 1 :] for cell in other}
            if header or not below.intersection(row[end] for end in ends) or sheet.settle_header(position):
                return position + 1, True
        if ends or is_numeric(filter(None, row)):
            break
    numeric = [is_numeric(SEPARATORS.split(" ".join(row).strip(" ,;|"))) for row in rows]
    start = numeric.index(True) if True in numeric else 0
    if start and all(numeric[start:]) and sum(len(row) == 2 for row in rows[:start]) <= 2:
        above = rows[start - 1]
        if len(above) != 2 or not (header is False or any(map(NUMBER.fullmatch, above))):
            is_header = len(above) == len(rows[start]) or all(cell in sheet.quoted for cell in above)
            return start, is_header and (header or len(above) == 2 or not above[0] or "weight" in above)
    if header is not None or len(rows) == 1:
        return int(bool(header)), bool(header)
    has_corner = len(rows[0]) > 2 and not rows[0][0] and len(rows[0]) == len(rows[1]) and bool(rows[1][0])
    is_header = has_corner or (_could_be_header(sheet, rows[0], rows[1:]) and sheet.settle_header(0))
    return int(is_header), is_header


def _ends_below(sheet: Sheet, line: int, heading: list[str], rows: list[list[str]]) -> list[list[str]]:
    """The two columns that hold the ends."""
    if all(len(row) == 1 for row in rows):
        raise bad_line(line, "no edge stands below this header", "Give each edge two ends.")
    if len(heading) > 1 and all(len(row) == len(heading) + 1 for row in rows):
        # R leaves out the corner above the names of the rows, and quotes them.
        if not all(row[0] in sheet.quoted for row in rows) or len({row[0] for row in rows}) < len(rows):
            raise bad_line(line, "the rows have a column more than this header", "Head every column.")
        heading = ["", *heading]
    indexed = len(heading) > 2 and heading[0].lower() in NAME_HEADINGS
    if (ends := _named_ends(heading)) is None:
        if len(heading) - indexed > 2 and heading[indexed + 2].lower() != "weight":
            raise bad_line(line, "this header does not say which columns hold the ends", _NOT_AN_EDGE)
        ends = [int(indexed), indexed + 1]
    sheet.skipped += [f"column {column + 1}" for column in range(len(heading)) if column not in ends]
    return [
        row
        if len(row) == 1 or len(row) > len(heading)
        else [[*row, *[""] * len(heading)][end] for end in ends]
        for row in rows
    ]


def _has_weights(rows: list[list[str]]) -> bool:
    """A third column of numbers, where the vertices are words, or whole and the numbers are not."""
    if not all(len(row) == 3 and NUMBER.fullmatch(row[2]) for row in rows):
        return False
    ends = {cell for row in rows for cell in row[:2]}
    if all(map(str.isdigit, ends)):
        return all("." in row[2] for row in rows) or any(type(plain_name(r[2])) is not int for r in rows)
    return not any(map(NUMBER.fullmatch, ends))


def _refuse_what_is_no_edge(lines: list[int], rows: list[list[str]]) -> None:
    numeric = list(map(is_numeric, rows))
    if 0 < 2 * numeric.count(False) <= len(rows):
        stray = numeric.index(False)
        cause = f"{shown(rows[stray])} has words where most lines have numbers"
        raise bad_line(lines[stray], cause, "Start it with #, or give every vertex a number or a name.")
    has_edges = all(numeric) or any(len(row) == 2 for row in rows)
    for line, row in zip(lines, rows, strict=True):
        if len(row) != 2 and (len(row) != 1 or not has_edges or SEPARATORS.search(row[0])):
            raise bad_line(line, f"{shown(row)} is not an edge: two vertices, or one alone", _NOT_AN_EDGE)


def read_edges(sheet: Sheet, header: bool | None) -> Graph:
    if any(map(ADJACENCY_COMMENT.match, sheet.comments.values())):
        return read_adjacency(sheet, header)
    rows, directed = _bare_rows(sheet)
    start, has_header = _data_start(sheet, rows, header)
    sheet.skip_titles(start - has_header)
    heading, lines, rows = rows[start - 1], sheet.lines[start:], rows[start:]
    if not rows:
        raise InputError("it holds no edges", fix="Write [] for the empty class.")
    if has_header:
        sheet.skip(start - 1, "header")
        directed |= len(heading) > 2 and any("Directed" in row[2:] for row in rows)  # as Gephi says it
        rows = _ends_below(sheet, sheet.lines[start - 1], heading, rows)
    elif _has_weights(rows):
        sheet.skipped.append("the weights in column 3")
        rows = [row[:2] for row in rows]
    for line, row in zip(lines, rows, strict=True):
        if len(row) == 2 and not row[0]:
            raise bad_line(line, "the first end of this edge is missing", "Put a lone vertex first.")
    if not all(map(str.isdigit, set(itertools.chain.from_iterable(rows)))):
        rows = list(map(sheet.cells, lines, rows))
    sheet.refuse_marked_words(rows)
    _refuse_what_is_no_edge(lines, rows)
    return Graph.of_lists(named_rows(lines, rows, sheet.quoted), directed or _says_directed(sheet))


def read_adjacency(sheet: Sheet, header: bool | None) -> Graph:
    if header:
        sheet.skip(0, "header")
    lines = sheet.lines[bool(header) :]
    rows = [[*re.split(r":(?: |$)", row[0], maxsplit=1), *row[1:]] for row in sheet.rows[bool(header) :]]
    rows = list(map(sheet.cells, lines, rows))
    firsts: set[str] = set()
    for line, row in zip(lines, rows, strict=True):
        if not row or row[0] in firsts:
            fix = "Give each vertex one line, and put a name with a space in double quotes."
            raise bad_line(line, f"{shown(row)} does not start with a new vertex", fix)
        firsts.add(row[0])
    if any(map(ADJACENCY_COMMENT.match, sheet.comments.values())):
        if strays := {cell for row in rows for cell in row} - firsts:
            raise InputError(f"{min(strays)!r} has no line of its own", fix="Save the graph as GraphML.")
    else:
        sheet.refuse_marked_words(rows)
    return Graph.of_lists(named_rows(lines, rows, sheet.quoted), _says_directed(sheet))
