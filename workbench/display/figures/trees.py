"""Mistake trees and ladders."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from workbench.checker.terms import Call, term_of
from workbench.results.vectors import gathered

from ..tables import Tree, tree_of
from .canvas import FAINT, SHADE, blank_axes, class_label, label, titled
from .subject import NoFigure, Subject

_MOST_RUNGS = 12
_MOST_LINES, _LONGEST_TEXT = 12, 24
_SAMPLE_DEPTH, _SAMPLE_LENGTH = 3, 5


def _shown(subject: Subject, kind: str, size: int) -> Any:
    """Where trees or ladders of every size are proved to exist, a small one stands for them."""
    shown = subject.shows.get(kind)
    if shown is None and len(subject.call.args) == 1:
        shown = subject.ask(Call(kind, (subject.call.args[0], term_of(size)))).shows.get(kind)
    if not shown or not any(shown.get(part) for part in ("nodes", "points")):
        raise NoFigure(f"the answer holds no {kind}")
    return shown


def _branch(axes: Axes, tree: Tree, x: float, level: int) -> None:
    if not tree.children:
        text = "\n".join(label(line, _LONGEST_TEXT) for line in tree.lines[:_MOST_LINES])
        axes.text(x, -level - 0.05, text, ha="center", va="top", fontsize=8)
        return
    box = {"boxstyle": "round,pad=0.3", "facecolor": "white", "edgecolor": "black"}
    axes.text(x, -level, label(tree.text, _LONGEST_TEXT), ha="center", va="center", fontsize=9, bbox=box)
    for bit, child in enumerate(tree.children):
        below = x + (bit - 0.5) / 2 ** (level + 1)
        axes.plot((x, below), (-level, -level - 1), "k", linestyle=("--", "-")[bit], linewidth=0.9)
        _branch(axes, child, below, level + 1)


def _level(tree: Tree, level: int) -> list[Tree]:
    return [node for child in tree.children for node in _level(child, level - 1)] if level else [tree]


def _inches(tree: Tree, level: int) -> float:
    """The width that the texts of one level need."""
    nodes = _level(tree, level)
    longest = max(len(line) for node in nodes for line in node.lines)
    return len(nodes) * (0.07 * min(longest, _LONGEST_TEXT) + 0.25)


def mistake_tree(subject: Subject) -> Figure:
    shown = _shown(subject, "tree", _SAMPLE_DEPTH)
    tree, depth = tree_of(gathered(shown, subject.result.vectors)), len(shown["nodes"]).bit_length()
    lines = min(_MOST_LINES, max(len(leaf.lines) for leaf in _level(tree, tree.depth)))
    figure = titled(
        f"{class_label(subject)}\n"
        f"{'a' if depth == tree.depth else 'the top of a'} shattered tree of depth {depth}\n"
        "dashed edges carry the label 0, and solid edges 1",
        max(5.0, _inches(tree, tree.depth), 1.2 * _inches(tree, tree.depth - 1)),
        1.2 + 0.75 * tree.depth + 0.13 * lines,
    )
    axes = blank_axes(figure)
    _branch(axes, tree, 0.5, 0)
    axes.set(xlim=(0, 1), ylim=(-tree.depth - 0.2, 0.3))
    return figure


def ladder(subject: Subject) -> Figure:
    shown = _shown(subject, "ladder", _SAMPLE_LENGTH)
    points, concepts = shown["points"][:_MOST_RUNGS], shown["concepts"][:_MOST_RUNGS]
    count = len(points)
    figure = titled(
        f"{class_label(subject)}\n"
        f"{'a' if count == len(shown['points']) else 'the start of a'} ladder of length "
        f"{len(shown['points'])}\na black point lies in the concept of its row",
        3 + 0.5 * count,
        1.6 + 0.45 * count,
    )
    axes = figure.add_subplot()
    for j in range(count):
        axes.broken_barh([(-0.5, j)], (j - 0.5, 1), color=SHADE, linewidth=0)
        axes.axhline(j, color=FAINT, linewidth=0.5)
        colours = ["black" if i < j else "white" for i in range(count)]
        axes.scatter(range(count), [j] * count, s=60, c=colours, edgecolors="black", zorder=3)
    names = [label(point, 24) for point in points]
    slant: dict[str, Any] = {"rotation": 40, "ha": "right"} if max(map(len, names)) > 5 else {}
    axes.set_xticks(range(count), names, **slant)
    axes.set_yticks(
        range(count), [label(gathered(concept, subject.result.vectors), 48) for concept in concepts]
    )
    axes.tick_params(length=0, labelsize=9)
    axes.spines[:].set_visible(False)
    axes.set(xlim=(-0.5, count - 0.5), ylim=(count - 0.5, -0.5), xlabel="point", aspect="equal")
    return figure
