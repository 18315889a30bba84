"""The sheet of labelings: one concept in each panel, and the missing labelings crossed out."""

import contextlib
import functools
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ...analysis.arrays import Array, as_float, on_arrays
from ...checker.errors import Rejected
from ...checker.evaluate import items
from ...checker.families import coordinates, family_of, labeling, point_values
from ...language.terms import (
    COMPARISONS,
    Call,
    Family,
    Term,
    Var,
    all_of,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)
from ..exhibits import cell_text
from .canvas import FAINT, SHADE, blank_axes, class_label, label, titled
from .subject import NoFigure, Subject

_MOST_PANELS = 32
_MOST_POINTS = 16
_MOST_POINTS_TO_COUNT = 6
_GAP, _CAPTION = 0.1, 0.3  # inches
_DOUBLING = [term_of(2**power) for power in range(4)]

Concept = Mapping[str, Term]


@dataclass(frozen=True)
class _Sheet:
    points: Sequence[Term]
    concepts: Mapping[str, Concept]
    missing: frozenset[str]


def _sheet_of(subject: Subject) -> _Sheet:
    """A labeling is crossed out only if it is proved missing."""
    call, shows = subject.call, subject.shows
    points = items(call.args[1]) if len(call.args) > 1 else shows.get("points", _DOUBLING)
    if not 0 < len(points) <= _MOST_POINTS:
        raise NoFigure(f"a sheet of labelings has 1 to {_MOST_POINTS} points")
    own = shows if list(shows.get("points", points)) == list(points) else {}
    concepts, named = dict(own.get("labelings", {})), own.get("missing", [])
    missing = {named} if isinstance(named, str) else set(named)
    if len(concepts) + len(missing) < 2 ** len(points) and len(points) <= _MOST_POINTS_TO_COUNT:
        counted = subject.ask(Call("labelings", (call.args[0], app("list", *points))))
        concepts = counted.shows.get("labelings", {}) | concepts
        if counted.value_term == term_of(len(concepts)):
            missing = {"".join(bits) for bits in itertools.product("01", repeat=len(points))} - set(concepts)
    if not concepts and not missing:
        raise NoFigure("the answer names no labeling")
    return _Sheet(points, concepts, frozenset(missing))


def _margin(formula: Term, values: Mapping[str, Array]) -> Array:
    """Positive inside the set, and continuous where it can be, so that outlines come out smooth."""
    if is_op(formula, "and", "or"):
        parts = [_margin(part, values) for part in formula.children]
        return functools.reduce(np.minimum if is_op(formula, "and") else np.maximum, parts)
    inside = on_arrays(formula, values)
    size = np.abs(_difference(formula, values)) if is_op(formula, "<", "<=", ">", ">=") else 1.0
    return np.where(inside, 1, -1) * np.clip(np.nan_to_num(size), 1e-12, 1e12)


def _difference(comparison: Term, values: Mapping[str, Array]) -> Array:
    return on_arrays(comparison.children[0] - comparison.children[1], values)


def _equations(formula: Term) -> list[Term]:
    return [node for node in subterms(formula) if is_op(node, "==")]


class _Row:
    """Points in a row, for a class that has no picture. A panel is `size` inches, with its corner at 0."""

    def __init__(self, points: Sequence[Term]) -> None:
        self.size = (max(1.6, 0.25 * len(points)), 0.35)
        across = (np.arange(len(points)) + 0.5) / len(points)
        self.places = np.column_stack((across, np.full(len(points), 0.5))) * self.size

    def draw(self, axes: Axes, corner: Array, concept: Concept) -> None:
        pass


class _Line(_Row):
    """A subset of the line is a shaded band. A periodic formula is drawn as its wave too."""

    def __init__(self, points: Sequence[Term], family: Family) -> None:
        self.family = family
        self.is_wave = is_op(family.body, *COMPARISONS) and any(
            is_op(node, "sin", "cos") for node in subterms(family.body)
        )
        self.size = (3.4, 0.55) if self.is_wave else (1.8, 0.35)
        given = np.array([as_float(point) for point in points])
        reach = 0.12 * np.ptp(given) + 0.3 * (np.ptp(given) or 3) / len(points)
        self.low, self.span = given.min() - reach, np.ptp(given) + 2 * reach
        self.places = np.column_stack(((given - self.low) / self.span, np.full(len(points), 0.5))) * self.size

    def draw(self, axes: Axes, corner: Array, concept: Concept) -> None:
        (name, domain), formula = self.family.point[0], substitute(self.family.body, concept)
        (left, bottom), (width, height) = corner, self.size
        x = self.low + self.span * np.linspace(0, 1, 1500)
        if not is_op(domain, "R"):
            x = np.unique(np.round(x))[1:-1]
        across = left + width * (x - self.low) / self.span
        inside = on_arrays(all_of([app("in", Var(name), domain), formula]), {name: x})
        if is_op(domain, "R"):
            edges = np.flatnonzero(np.diff(np.concatenate(([0], inside, [0])))).reshape(-1, 2)
            bands = [(across[start], across[end - 1] - across[start]) for start, end in edges]
            axes.broken_barh(bands, (bottom, height), color=SHADE, linewidth=0)
            for equation in _equations(formula):
                crossings = np.diff(np.sign(_difference(equation, {name: x}))) != 0
                axes.vlines(across[1:][crossings], bottom, bottom + height, color=FAINT)
        else:
            axes.vlines(across[inside], bottom, bottom + height, color=SHADE, linewidth=3)
        axes.hlines(bottom + height / 2, left, left + width, color=FAINT, linewidth=0.5)
        if self.is_wave:
            wave = np.nan_to_num(_difference(formula, {name: x}))
            axes.plot(across, bottom + height * (0.5 + 0.42 * wave / (np.abs(wave).max() or 1)), "k", lw=0.8)


class _Plane(_Row):
    def __init__(self, points: Sequence[Term], family: Family) -> None:
        self.family, self.size = family, (1.35, 1.35)
        given = np.array([[as_float(part) for part in coordinates(point)] for point in points])
        spans = np.ptp(given, axis=0)
        # Circles stay round, unless that would squeeze the points together.
        self.span = 1.8 * (
            spans if spans.min() and spans.max() > 4 * spans.min() else np.full(2, spans.max() or 1)
        )
        self.low = given.min(axis=0) + (spans - self.span) / 2
        self.places = (given - self.low) / self.span * self.size

    def draw(self, axes: Axes, corner: Array, concept: Concept) -> None:
        formula, unit = substitute(self.family.body, concept), np.meshgrid(*[np.linspace(0, 1, 90)] * 2)
        values = {
            name: self.low[i] + self.span[i] * unit[i] for i, name in enumerate(self.family.point_names)
        }
        grid = [corner[i] + self.size[i] * unit[i] for i in range(2)]
        margin = _margin(formula, values)
        axes.contourf(*grid, margin, levels=[0, np.inf], colors=SHADE)
        for outline in (margin, *(_difference(equation, values) for equation in _equations(formula))):
            if np.nanmin(outline) < 0 < np.nanmax(outline):
                axes.contour(*grid, outline, levels=[0], colors="black", linewidths=0.7)


def _layout(subject: Term, sheet: _Sheet) -> _Row:
    with contextlib.suppress(Rejected):
        family = family_of(subject)
        names, domains = family.parameter_names, [domain for _, domain in family.point]
        points = [point_values(family, coordinates(point)) for point in sheet.points]
        # A witness may belong to another formula for the class, and must then not be drawn with this one.
        if all(
            set(concept) >= set(names)
            and labeling(family, [concept[name] for name in names], points) == labels
            for labels, concept in itertools.islice(sheet.concepts.items(), _MOST_PANELS)
        ):
            if len(domains) == 1 and is_op(domains[0], "R", "Z", "N", "range"):
                return _Line(sheet.points, family)
            if len(domains) == 2 and all(is_op(domain, "R", "Z", "N", "range") for domain in domains):
                return _Plane(sheet.points, family)
    return _Row(sheet.points)


def _panel(axes: Axes, layout: _Row, corner: Array, labels: str, concept: Concept | None) -> None:
    (left, bottom), (width, height) = corner, layout.size
    axes.add_patch(Rectangle((left, bottom), width, height, fill=False, edgecolor=FAINT, linewidth=0.6))
    if concept is None:
        for ends in ((bottom, bottom + height), (bottom + height, bottom)):
            axes.plot((left, left + width), ends, "k", linewidth=1.5)
    else:
        with contextlib.suppress(Rejected):  # a formula with a quantifier has its points alone
            layout.draw(axes, corner, concept)
    colours = ["black" if bit == "1" else "white" for bit in labels]
    axes.scatter(*(corner + layout.places).T, s=24, c=colours, edgecolors="black", zorder=3)
    caption = "no concept" if concept is None else label(concept, int(44 * width)).replace(" = ", "=")
    lines = caption.split(", ")
    half = len(lines) if len(caption) < 20 * width else math.ceil(len(lines) / 2)
    text = f"{', '.join(lines[:half])}\n{', '.join(lines[half:])}"
    axes.text(left + width / 2, bottom - 0.04, text, ha="center", va="top", fontsize=6)


def sheet(subject: Subject) -> Figure:
    found, asked = _sheet_of(subject), subject.call.args[0]
    layout = _layout(asked, found)
    known = [*sorted(found.missing), *sorted(found.concepts)]
    shown = sorted(known[:_MOST_PANELS], key=lambda labels: (labels.count("1"), labels[::-1]))
    step = np.add(layout.size, (_GAP, _CAPTION))
    columns = min(len(shown), 2 if step[0] > 3 else 8 if len(shown) > 16 and step[0] < 1.5 else 4)
    width, height = step * (columns, math.ceil(len(shown) / columns))
    every = 2 ** len(found.points)
    extent = "" if len(shown) == every else f"{len(shown)} of "
    crossed = ", and a crossed labeling is proved missing" * bool(found.missing)
    figure = titled(
        f"{class_label(subject.call)}\n{extent}the {every:,} labelings of {label(', '.join(map(cell_text, found.points)), 160)}\n"
        f"a black point lies in the concept{crossed}",
        max(width, 4),
        height + 0.75,
    )
    axes = blank_axes(figure)
    for position, labels in enumerate(shown):
        row, column = divmod(position, columns)
        corner = np.array((column * step[0], -row * step[1] - layout.size[1]))
        _panel(axes, layout, corner, labels, found.concepts.get(labels))
    axes.set(xlim=(-_GAP / 2, width - _GAP / 2), ylim=(-height, 0.02), aspect="equal")
    return figure
