"""Results as plain text."""

import itertools
import textwrap
from collections.abc import Iterator

from ..results.result import Line, Result
from .phrases import closed_statements, decimals, headline, reading, remarks, shortened
from .tables import Table, Tree, exhibits

GAP = "     "  # after the answer
_MOST_LINES = 24
_TABLE_WIDTH, _NARROWEST_COLUMN, _GUTTER = 116, 24, "   "


def printable(text: str) -> str:
    """Users' text cannot move the cursor or recolour the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def _narrowed(widths: list[int]) -> list[int]:
    """The widest columns give way, so that a row fits on a line."""
    room = _TABLE_WIDTH - len(_GUTTER) * len(widths)
    caps = range(_TABLE_WIDTH, _NARROWEST_COLUMN, -1)
    cap = next((cap for cap in caps if sum(min(width, cap) for width in widths) <= room), _NARROWEST_COLUMN)
    return [min(width, cap) for width in widths]


def table_lines(table: Table) -> Iterator[str]:
    widths = _narrowed(table.widths)
    rule = ["─" * width * bool(name) for name, width in zip(table.columns, widths, strict=False)]
    for row in (table.columns, rule, *table.rows):
        cells = (
            textwrap.wrap(cell, max(width, 1), break_long_words=False)
            for cell, width in zip(row, widths, strict=False)
        )
        for line in itertools.zip_longest(*cells, fillvalue=""):
            yield _GUTTER.join(map(str.ljust, line, widths)).rstrip()
    if table.left_out:
        yield f"... and {table.left_out:,} more"


def _tree_lines(tree: Tree) -> Iterator[str]:
    yield tree.text
    for child, (branch, margin) in zip(tree.children, (("├─0─ ", "│    "), ("└─1─ ", "     ")), strict=False):
        for position, line in enumerate(_tree_lines(child)):
            yield (margin if position else branch) + line


def _explanation_lines(explanation: tuple[Line, ...], whole: bool, columns: int | None) -> Iterator[str]:
    kept = explanation if whole else explanation[:_MOST_LINES]
    width = max((len(line.label) for line in kept), default=0)
    for line in kept:
        label = f"{line.label:{width}}   " if line.label or (width and line.depth) else ""
        text = line.text if whole else shortened(line.text, 600)
        start = "  " * line.depth + label
        parts = (
            textwrap.wrap(text, max(40, columns - len(start) - 6), break_long_words=False)
            if columns
            else [text]
        )
        yield start + f"\n{' ' * (len(start) + 6)}".join(parts)
    if len(kept) < len(explanation):
        yield f"... and {len(explanation) - len(kept):,} more steps"


def plain(result: Result, whole: bool = False, columns: int | None = None) -> str:
    """`whole` adds the concept behind each labeling, and cuts nothing short. Sentences wrap at `columns`."""
    read = reading(result) if whole else shortened(reading(result))
    verdict = result.shows.get("verdict") if result.status in ("exact", "bounded") else None
    lines = [f"about {about}"] if (about := decimals(result)) else []
    lines += _explanation_lines(result.explanation, whole, columns)
    for caption, exhibit in exhibits(result, whole):
        drawn = table_lines(exhibit) if isinstance(exhibit, Table) else _tree_lines(exhibit)
        lines += [*filter(None, [caption]), *(f"  {line}" for line in drawn)]
    lines += remarks(result)
    if verdict:
        lines.append(f"read as: {read}")
    lines += [f"that is: {said if whole else shortened(str(said))}" for said in closed_statements(result)]
    if result.rests_on:
        lines.append(f"rests on: {', '.join(result.rests_on)}")
    return printable("\n  ".join((f"{headline(result)}{GAP}{verdict or read}".rstrip(), *lines)))
