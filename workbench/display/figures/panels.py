"""One concept with its points, in a small panel. Lengths are in inches."""

import contextlib
import functools
import re
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon, Rectangle
from scipy.optimize import nnls
from scipy.spatial import ConvexHull

from workbench.checker.errors import Rejected
from workbench.checker.operators import COMPARISONS
from workbench.checker.statements import all_of
from workbench.checker.terms import Family, Term, Var, app, is_op, substitute, subterms
from workbench.prover.reals.arrays import Array, as_float, on_arrays
from workbench.results.vectors import Vectors, gathered
from workbench.theories.classes.families import coordinates, family_of, point_values
from workbench.theories.classes.membership import labeling

from .canvas import FAINT, SHADE, label
from .subject import NoFigure

Concept = Mapping[str, Term]

_CHARACTERS_PER_INCH = 17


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


class Row:
    """Points in a row, for a class that has no picture. A panel is `size` inches, with its corner at 0."""

    def __init__(self, points: Sequence[Term]) -> None:
        self.size = (max(1.6, 0.25 * len(points)), 0.35)
        across = (np.arange(len(points)) + 0.5) / len(points)
        self.places = np.column_stack((across, np.full(len(points), 0.5))) * self.size

    def draw(self, axes: Axes, corner: Array, concept: Concept) -> None:
        pass


class Line(Row):
    """A subset of the line is a shaded band. A periodic formula is drawn as its wave too."""

    def __init__(self, points: Sequence[Term], family: Family) -> None:
        self.family = family
        self.is_wave = is_op(family.body, *COMPARISONS) and any(
            is_op(node, "sin", "cos") for node in subterms(family.body)
        )
        self.size = (3.4, 0.55) if self.is_wave else (1.8, 0.35)
        given = np.array([as_float(point) for point in points])
        reach = 0.12 * np.ptp(given) + 0.8 * (np.ptp(given) or 3) / len(points)
        self.low, self.span = given.min() - reach, np.ptp(given) + 2 * reach
        self.places = np.column_stack(((given - self.low) / self.span, np.full(len(points), 0.5))) * self.size

    def draw(self, axes: Axes, corner: Array, concept: Concept) -> None:
        (name, domain), formula = self.family.point[0], substitute(self.family.body, concept)
        (left, bottom), (width, height) = corner, self.size
        x = self.low + self.span * np.linspace(0, 1, 3000)
        if not is_op(domain, "R"):
            x = np.unique(np.round(x))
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
            half = 0.4 * width / self.span
            ends = np.clip(across[inside, None] + (-half, half), left, left + width)
            axes.broken_barh(
                [(low, high - low) for low, high in ends], (bottom, height), color=SHADE, linewidth=0
            )
        axes.hlines(bottom + height / 2, left, left + width, color=FAINT, linewidth=0.5)
        if self.is_wave:
            wave = np.nan_to_num(_difference(formula, {name: x}))
            axes.plot(across, bottom + height * (0.5 + 0.42 * wave / (np.abs(wave).max() or 1)), "k", lw=0.5)


class Plane(Row):
    def __init__(self, points: Sequence[Term], family: Family) -> None:
        self.family, self.size = family, (1.35, 1.35)
        given = np.array([[as_float(part) for part in coordinates(point)] for point in points])
        spans = np.ptp(given, axis=0)
        # Circles stay round, unless that would squeeze the points together.
        self.span = 2.0 * (
            spans if spans.min() and spans.max() > 4 * spans.min() else np.full(2, spans.max() or 1)
        )
        self.low = given.min(axis=0) + (spans - self.span) / 2
        self.places = (given - self.low) / self.span * self.size

    def draw(self, axes: Axes, corner: Array, concept: Concept) -> None:
        formula, unit = substitute(self.family.body, concept), np.meshgrid(*[np.linspace(0, 1, 140)] * 2)
        values = {
            name: self.low[i] + self.span[i] * unit[i] for i, name in enumerate(self.family.point_names)
        }
        grid = [corner[i] + self.size[i] * unit[i] for i in range(2)]
        margin = _margin(formula, values)
        axes.contourf(*grid, margin, levels=[0, np.inf], colors=SHADE)
        for outline in (margin, *(_difference(equation, values) for equation in _equations(formula))):
            if np.nanmin(outline) < 0 < np.nanmax(outline):
                axes.contour(*grid, outline, levels=[0], colors="black", linewidths=0.7)


def layout_for(subject: Term, points: Sequence[Term], concepts: Mapping[str, Concept]) -> Row:
    """`concepts` holds those that will be drawn, by the labels that they give the points."""
    with contextlib.suppress(Rejected, KeyError):
        family = family_of(subject)
        places = [point_values(family, coordinates(point)) for point in points]
        is_real = all(is_op(domain, "R", "Z", "N", "range") for _, domain in family.point)
        # A witness may belong to another formula for the class, and must then not be drawn with this one.
        if (
            is_real
            and family.dimension <= 2
            and all(
                labeling(family, [concept[name] for name in family.parameter_names], places) == labels
                for labels, concept in concepts.items()
            )
        ):
            return (Line if family.dimension == 1 else Plane)(points, family)
    return Row(points)


def captions_for(concepts: Mapping[str, Concept], layout: Row, vectors: Vectors) -> dict[str, str]:
    """The parameters of each concept on two lines. If some do not fit, the pictures stand alone."""
    room, captions = int(_CHARACTERS_PER_INCH * layout.size[0]), {}
    for labels, concept in concepts.items():
        parts = re.split(r", (?![^(]*\))", label(gathered(concept, vectors), 3 * room).replace(" = ", "="))
        half = len(parts) if len(", ".join(parts)) < room else (len(parts) + 1) // 2
        captions[labels] = f"{', '.join(parts[:half])}\n{', '.join(parts[half:])}".strip()
    if all(len(line) <= room + 3 for caption in captions.values() for line in caption.split("\n")):
        return captions
    if type(layout) is Row:
        raise NoFigure("the concepts can neither be drawn nor named in a few words")
    return {}


def _hulls_meet(black: Array, white: Array) -> bool:
    weights = np.vstack(
        [np.hstack([black.T, -white.T]), np.repeat(np.eye(2), [len(black), len(white)], axis=1)]
    )
    return bool(len(black) and len(white) and nnls(weights, np.array([0, 0, 1, 1.0]))[1] < 1e-9)


def _cross_out(axes: Axes, layout: Row, corner: Array, labels: str) -> None:
    """The cross stands in a corner. If the hulls of the two colours meet, that is shown too."""
    axes.plot(*(corner + layout.size - 0.09), "kx", markersize=8, markeredgewidth=2)
    is_black = np.array([bit == "1" for bit in labels])
    colours = (corner + layout.places)[is_black], (corner + layout.places)[~is_black]
    for places, style in (
        zip(colours, ("-", "--"), strict=True) if isinstance(layout, Plane) and _hulls_meet(*colours) else ()
    ):
        outline = places[ConvexHull(places, qhull_options="QJ").vertices] if len(places) > 3 else places
        axes.add_patch(Polygon(outline, closed=len(outline) > 2, fill=False, color=FAINT, linestyle=style))


def panel(
    axes: Axes, layout: Row, corner: Array, labels: str, concept: Concept | None, caption: str = ""
) -> None:
    """With no concept, the panel is crossed out."""
    (left, bottom), (width, height) = corner, layout.size
    axes.add_patch(Rectangle((left, bottom), width, height, fill=False, edgecolor=FAINT, linewidth=0.6))
    if concept is None:
        _cross_out(axes, layout, corner, labels)
    else:
        with contextlib.suppress(Rejected):  # a formula with a quantifier has its points alone
            layout.draw(axes, corner, concept)
    colours = ["black" if bit == "1" else "white" for bit in labels]
    x, y = (corner + layout.places).T
    axes.scatter(x, y, s=24, c=colours, edgecolors="black", zorder=3)
    caption = "no concept" if concept is None else caption
    axes.text(left + width / 2, bottom - 0.04, caption, ha="center", va="top", fontsize=7)
