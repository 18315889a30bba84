"""The tables and trees that go with a result."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..checker.terms import Call, Text
from ..prover.explanations import told
from ..results.result import Result
from ..results.vectors import gathered

MOST_ROWS = 32
_FEWEST_LISTED = 16  # labelings; a reader finds the concepts for fewer at a glance
_MOST_RUNGS = 8
_MOST_LEVELS = 4


def cell_text(cell: Any) -> str:
    """A term, a concept's parameters, or anything else that a step shows."""
    if isinstance(cell, Mapping) and cell.keys() == {"concept"}:
        return cell_text(cell["concept"])
    if isinstance(cell, Mapping):
        return ", ".join(f"{name} = {cell_text(part)}" for name, part in cell.items())
    if isinstance(cell, list | tuple):
        return f"({', '.join(map(cell_text, cell))})"
    return cell.value if isinstance(cell, Text) else "" if cell is None else str(cell)


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[list[str]]
    left_out: int = 0

    @property
    def widths(self) -> list[int]:
        """Of each column, in characters."""
        return [
            max(map(len, column)) for column in itertools.zip_longest(self.columns, *self.rows, fillvalue="")
        ]


@dataclass(frozen=True)
class Tree:
    """A mistake tree: a point over the subtrees for the labels 0 and 1, or a concept over none."""

    text: str
    children: tuple["Tree", ...] = ()

    @property
    def depth(self) -> int:
        return 1 + self.children[0].depth if self.children else 0

    @property
    def lines(self) -> list[str]:
        """The text with each parameter on a line of its own, for where leaves stand side by side."""
        return re.split(r", (?=\w+ = )", self.text)


def _table(columns: Sequence[Any], rows: Sequence[Sequence[Any]], whole: bool) -> Table:
    kept = rows if whole else rows[:MOST_ROWS]
    cells = [[cell_text(cell) for cell in row] for row in kept]
    return Table([cell_text(column) for column in columns], cells, len(rows) - len(kept))


def tree_of(shown: Mapping[str, Sequence[Any]], whole: bool = False) -> Tree:
    """Unless it is wanted whole, a deep tree is cut off, and each cut is marked."""
    nodes, leaves = shown["nodes"], shown["leaves"]
    is_cut = not whole and len(nodes).bit_length() > _MOST_LEVELS

    def below(position: int) -> Tree:
        if position >= len(nodes):
            return Tree(cell_text(leaves[position - len(nodes)]) if leaves else "")
        if is_cut and (position + 1).bit_length() == _MOST_LEVELS:
            return Tree(f"{cell_text(nodes[position])} ...")
        return Tree(cell_text(nodes[position]), (below(2 * position + 1), below(2 * position + 2)))

    return below(0)


def exhibits(result: Result, whole: bool = False) -> Iterator[tuple[str, Table | Tree]]:
    """Each with its caption. `whole` lifts the limits on size."""
    shows = gathered(result.shows, result.vectors)
    tables = [gathered(step.shows.get("table"), result.vectors) for _, step in told(result.steps)]
    for position, table in enumerate(tables):
        if table and table not in tables[:position]:
            yield "", _table(table["columns"], table["rows"], whole)
    labelings = shows.get("labelings", {})
    are_asked_for = isinstance(result.question, Call) and result.question.name == "shatters"
    is_the_point = (1 if are_asked_for else _FEWEST_LISTED) <= len(
        labelings
    ) <= MOST_ROWS and "missing" not in shows
    if labelings and (whole or is_the_point):
        yield "a concept for each labeling:", _table(["labels", "concept"], sorted(labelings.items()), whole)
    tree, ladder = shows.get("tree"), shows.get("ladder")
    if tree and ladder and not whole:
        is_about_ladders = isinstance(result.question, Call) and result.question.name in ("ladder", "stable")
        tree, ladder = (None, ladder) if is_about_ladders else (tree, None)
    if ladder and ladder["points"]:
        points = ladder["points"] if whole else ladder["points"][:_MOST_RUNGS]
        concepts = ladder["concepts"][: len(points)]
        rows = [[concept, *(int(i < j) for i in range(len(points)))] for j, concept in enumerate(concepts)]
        table = replace(
            _table(["concept", *points], rows, whole), left_out=len(ladder["points"]) - len(points)
        )
        yield "a ladder, with 1 where the point lies in the concept:", table
    if tree and tree["nodes"]:
        yield "a shattered tree, with labels on its edges:", tree_of(tree, whole)
