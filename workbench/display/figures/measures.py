"""The witnesses of the further measures: functions around their levels, and traces with their neighbours."""

import itertools
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import networkx as nx
import numpy as np
from matplotlib.figure import Figure

from workbench.checker.arithmetic.balls import enclose
from workbench.checker.errors import Rejected
from workbench.checker.terms import REALS, Family, Term, substitute, term_of

from ..phrases import headline
from .canvas import FAINT, SHADE, blank_axes, class_label, graph_axes, label, titled
from .subject import NoFigure, Subject

_MOST_TRACES = 32
_SAMPLES = 200
_STYLES = ("-", "--", "-.", ":")


def _float(term: Term) -> float:
    try:
        return float(enclose(term).mid())
    except Rejected:
        return np.nan


def _title(subject: Subject) -> str:
    return f"{class_label(subject)}\n{headline(subject.ask(subject.call))}"


def _witness(subject: Subject) -> tuple[Sequence[Term], Sequence[Sequence[Any]]]:
    """The points, and a row for each concept: its name, and then its labels."""
    table = subject.shows.get("table")
    if not table or not 1 < len(table["rows"]) <= _MOST_TRACES:
        raise NoFigure(f"it takes a witness of 2 to {_MOST_TRACES} concepts")
    return table["columns"][1:], table["rows"]


def _curves(formula: Family, concepts: Sequence[Mapping[str, Term]], across: np.ndarray) -> list[list[float]]:
    places = [{formula.point_names[0]: term_of(Fraction(x))} for x in across]
    return [[_float(substitute(formula.body, {**concept, **x})) for x in places] for concept in concepts]


def levels(subject: Subject) -> Figure:
    """One function for each way to pass above or below the levels."""
    formula, shows = subject.call.args[0], subject.shows
    on_line = isinstance(formula, Family) and [domain for _, domain in formula.point] == [REALS]
    if "levels" in shows:
        (points, rows), heights = _witness(subject), shows["levels"]
        concepts = [row[0] for row in rows]
    elif on_line and 1 < len(shows.get("labelings", ())) <= _MOST_TRACES:
        points, heights = zip(*(point.children for point in shows["points"]), strict=True)
        concepts = list(shows["labelings"].values())
    else:
        raise NoFigure("it takes a table, or functions on the line, with a few shattered points")
    figure = titled(_title(subject), 6.4, 4.2)
    axes = graph_axes(figure, "point", "value")
    up = np.array(list(map(_float, heights)))
    margin = _float(subject.call.args[1]) if subject.call.name == "fat" else 0
    if (
        on_line
        and isinstance(formula, Family)
        and all(set(formula.parameter_names) <= set(c) for c in concepts)
    ):
        at = np.array(list(map(_float, points)))
        across = np.linspace(at.min() - (pad := max(np.ptp(at), 2) / 4), at.max() + pad, _SAMPLES)
        curves, reach = _curves(formula, concepts, across), np.ptp(up) + 2 * margin + 2
        seen = np.array(_curves(formula, concepts, at))
        axes.set_ylim(
            max(seen.min(), up.min() - 4 * reach) - reach / 4,
            min(seen.max(), up.max() + 4 * reach) + reach / 4,
        )
    elif "levels" in shows:
        at = across = np.arange(len(points))
        curves = [list(map(_float, row[1:])) for row in rows]
        axes.set_xticks(at, list(map(label, points)))
    else:
        raise NoFigure("the witness names other parameters")
    for curve, style, concept in zip(curves, itertools.cycle(_STYLES), concepts, strict=False):
        axes.plot(
            across,
            curve,
            style,
            color="black",
            linewidth=1,
            marker="." * (across is at),
            label=label(concept),
        )
    axes.vlines(at, up - margin, up + margin, color=SHADE, linewidth=12, zorder=1)
    axes.plot(at, up, "o", color="black", markerfacecolor="white", markersize=8, label="levels")
    if len(curves) <= len(_STYLES):
        figure.legend(loc="outside right center", frameon=False, fontsize=9)
    return figure


def neighbours(subject: Subject) -> Figure:
    """The traces on the witness's points. An edge joins two that differ at one point, which it names."""
    points, rows = _witness(subject)
    graph: nx.Graph[tuple[Term, ...]] = nx.Graph()
    for one, other in itertools.combinations((tuple(row[1:]) for row in rows), 2):
        if len(apart := [x for x, a, b in zip(points, one, other, strict=True) if a != b]) == 1:
            graph.add_edge(one, other, point=apart[0])
    key = "a box has the labels of one concept; an edge joins two that differ at one point"
    figure = titled(f"{_title(subject)}\n{key}", 6.6, 5)
    axes, places = blank_axes(figure), nx.kamada_kawai_layout(graph)
    for one, other in graph.edges:
        point = graph.edges[one, other]["point"]
        ends = np.array([places[one], places[other]])
        axes.plot(*ends.T, color=FAINT, linewidth=1)
        plain = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        axes.annotate(
            f"at {label(point)}", ends.mean(axis=0), ha="center", va="center", fontsize=8, bbox=plain
        )
    for trace, place in places.items():
        boxed = {"boxstyle": "round", "facecolor": "white"}
        axes.annotate(
            " ".join(map(label, trace)),
            (place[0], place[1]),
            ha="center",
            va="center",
            fontsize=11,
            bbox=boxed,
        )
    axes.set_aspect("equal")
    axes.margins(0.12)
    return figure
