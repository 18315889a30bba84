"""Results as plain text."""

import textwrap
from collections.abc import Iterator

from ..results.result import Line, Result
from .phrases import closed_statements, decimals, echo, headline, reading, remarks, shortened
from .tables import MOST_ROWS, Table, Tree, exhibits

GAP = "     "  # after the answer
_MOST_LINES = 40
_TABLE_WIDTH, _NARROWEST_COLUMN = 116, 24


def printable(text: str) -> str:
    """Users' text cannot move the cursor or recolour the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def table_lines(table: Table) -> Iterator[str]:
    from rich import box, console, table as rich_table, text

    rule = box.Box("    \n    \n ─  \n    \n    \n    \n    \n    \n")
    drawn = rich_table.Table(box=rule, show_edge=False, pad_edge=False)
    for name in table.columns:
        drawn.add_column(text.Text(name), overflow="fold")
    for row in table.rows:
        drawn.add_row(*(text.Text(printable(cell)) for cell in row))
    width = max(_TABLE_WIDTH, sum(min(each, _NARROWEST_COLUMN) + 3 for each in table.widths))
    for line in console.Console(width=width, force_jupyter=False).render_lines(drawn):
        yield "".join(segment.text for segment in line).rstrip()
    if table.left_out:
        yield f"... and {table.left_out:,} more"


def _tree_lines(tree: Tree) -> Iterator[str]:
    yield tree.text
    for child, (branch, margin) in zip(tree.children, (("├─0─ ", "│    "), ("└─1─ ", "     ")), strict=False):
        for position, line in enumerate(_tree_lines(child)):
            yield (margin if position else branch) + line


def _wrapped(start: str, text: str, columns: int | None) -> str:
    width = max(40, columns - len(start) - 6) if columns else 0
    parts = textwrap.wrap(text, width, break_long_words=False) if width else [text]
    return start + f"\n{' ' * (len(start) + 6)}".join(parts)


def _explanation_lines(explanation: tuple[Line, ...], whole: bool, columns: int | None) -> Iterator[str]:
    kept = explanation if whole else explanation[:_MOST_LINES]
    for line in kept:
        width = max(len(each.label) for each in kept if each.depth == line.depth)
        label = f"{line.label:{width}}   " if line.label else ""
        text = line.text if whole else shortened(line.text, 600)
        yield _wrapped("  " * line.depth + label, text, columns)
    if len(kept) < len(explanation):
        yield f"... and {len(explanation) - len(kept):,} more steps"


def plain(result: Result, whole: bool = False, columns: int | None = None) -> str:
    """`whole` adds the concept behind each labeling, and cuts nothing short. Sentences wrap at `columns`."""
    from .arguments.outline import facts
    from .calculus import AsTyped

    read, echoed = (text if whole else shortened(text) for text in (reading(result), echo(result)))
    verdict = result.shows.get("verdict") if result.status in ("exact", "bounded") else None
    lines = [f"about {about}"] if (about := decimals(result)) else []
    lines += _explanation_lines(result.explanation, whole, columns)
    for caption, exhibit in exhibits(result, whole):
        drawn = table_lines(exhibit) if isinstance(exhibit, Table) else _tree_lines(exhibit)
        lines += [*filter(None, [caption]), *(f"  {line}" for line in drawn)]
    lines += (_wrapped("", f"{name}: {words}", columns) for name, words in facts(result))
    lines += remarks(result)
    if not whole and len(result.shows.get("labelings", ())) > MOST_ROWS:
        lines.append("--details lists a concept for each labeling")
    lines += [f"read as: {echoed or read}"] * bool(verdict) + [f"written out: {read}"] * bool(echoed)
    stated = map(AsTyped().show, closed_statements(result))
    lines += [f"that is: {said if whole else shortened(said)}" for said in stated]
    if result.rests_on:
        lines.append(f"rests on: {', '.join(result.rests_on)}")
    return printable("\n  ".join((f"{headline(result)}{GAP}{verdict or echoed or read}".rstrip(), *lines)))
