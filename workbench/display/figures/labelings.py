"""The sheet of labelings: one concept in each panel, and the missing labelings crossed out."""

import itertools
import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from workbench.checker.evaluate import folded, integer_of, items
from workbench.checker.terms import Call, Term, app, term_of
from workbench.theories.classes.families import coordinates

from ..tables import cell_text
from .canvas import blank_axes, class_label, label, plain, titled
from .panels import Concept, Line, Plane, Row, layout_for, panel
from .subject import NoFigure, Subject
from .witnesses import binary_expansions, readable

_MOST_PANELS = 32
_MOST_POINTS = 16
_MOST_POINTS_TO_COUNT = 6
_MOST_DIGITS = 8
_CHARACTERS_PER_INCH = 13
_GAP, _CAPTION = 0.1, 0.3  # inches
_DOUBLING = [term_of(2**power) for power in range(4)]


@dataclass(frozen=True)
class _Sheet:
    points: Sequence[Term]
    concepts: Mapping[str, Concept]
    missing: frozenset[str]


def _counted(subject: Subject, points: Sequence[Term]) -> tuple[dict[str, Concept], set[str]]:
    """A concept for each labeling; and the other labelings, if the count proves that they have none."""
    counted = subject.ask(Call("labelings", (subject.call.args[0], app("list", *points))))
    concepts = counted.shows.get("labelings", {})
    every = {"".join(bits) for bits in itertools.product("01", repeat=len(points))}
    return concepts, every - set(concepts) if counted.value_term == term_of(len(concepts)) else set()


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
        taken, lacking = _counted(subject, points)
        concepts, missing = taken | concepts, missing | lacking
    if not concepts and not missing:
        raise NoFigure("the answer names no labeling")
    return _Sheet(points, concepts, frozenset(missing))


def _chosen(found: _Sheet, most: int = _MOST_PANELS) -> list[str]:
    """The missing labelings, and then others, evenly spread."""
    missing, taken = sorted(found.missing)[:most], sorted(found.concepts)
    places = np.unique(
        np.linspace(0, len(taken) - 1, min(len(taken), most - len(missing))).round().astype(int)
    )
    return sorted(
        [*missing, *(taken[i] for i in places)], key=lambda labels: (labels.count("1"), labels[::-1])
    )


def _one_more_point(subject: Subject, layout: Row, points: Sequence[Term]) -> tuple[Row, str, str] | None:
    """For a dimension in the plane: a labeling that is missing once the middle joins in, and the reason."""
    if not (isinstance(layout, Plane) and subject.call.name == "vc" and len(points) < _MOST_POINTS_TO_COUNT):
        return None
    reasons = [
        line.text for line in subject.ask(subject.call).explanation if line.label == f"at most {len(points)}"
    ]
    axes = zip(*map(coordinates, points), strict=True)
    more = [*points, app("tuple", *(folded(app("+", *axis) / len(points)) for axis in axes))]
    if not reasons or more[-1] in points or not (missing := _counted(subject, more)[1]):
        return None
    labels = max(missing, key=lambda labels: (labels.count("1"), labels))
    return Plane(more, layout.family), labels, f"No {len(more)} points are shattered: {reasons[0]}."


def sheet(subject: Subject) -> Figure:
    found = _sheet_of(subject)
    shown, captions = _chosen(found), {}
    drawn = {labels: found.concepts[labels] for labels in shown if labels in found.concepts}
    layout = layout_for(subject.call.args[0], found.points, drawn)
    if (is_wave := isinstance(layout, Line) and layout.is_wave) and len(shown) > _MOST_PANELS // 2:
        shown = [labels for place, labels in enumerate(shown) if place % 2 or labels in found.missing]
        drawn = {labels: drawn[labels] for labels in shown if labels in drawn}
    if (
        isinstance(layout, Line)
        and is_wave
        and len(found.points) <= _MOST_DIGITS
        and (digits := binary_expansions(layout.family, found.points))
    ):
        drawn = {labels: digits[labels][0] for labels in drawn}
        captions = {labels: digits[labels][1] for labels in drawn}
    elif isinstance(layout, Line | Plane) and drawn:
        drawn = readable(layout, found.points, drawn)
    step, beyond = np.add(layout.size, (_GAP, _CAPTION)), _one_more_point(subject, layout, found.points)
    columns = min(len(shown), 2 if step[0] > 3 else 8 if len(shown) > 16 and step[0] < 1.5 else 4)
    columns = max(columns, 4 * bool(beyond))
    width, height = step * (columns, math.ceil(len(shown) / columns) + bool(beyond))
    every = 2 ** len(found.points)
    extent = "" if len(shown) == every else f"{len(shown)} of "
    key = ", and a crossed labeling is proved missing" * bool(found.missing)
    key += "\neach binary digit of the frequency decides the label of one point" * bool(captions)
    noun = "point" if len(found.points) == 1 else "points"
    points = label(", ".join(map(cell_text, found.points)), 160)
    figure = titled(
        f"{class_label(subject)}\n{extent}the {every:,} labelings of the {noun} {points}\n"
        f"a black point lies in the concept{key}",
        max(width, 4),
        height + 0.75,
    )
    axes, vectors = blank_axes(figure), subject.result.vectors
    for position, labels in enumerate(shown):
        row, column = divmod(position, columns)
        corner = np.array((column * step[0], -row * step[1] - layout.size[1]))
        panel(axes, layout, corner, labels, drawn.get(labels), vectors, captions.get(labels, ""))
    if beyond:
        panel(axes, beyond[0], np.array((0, _CAPTION - height)), beyond[1], None, vectors)
        reason = textwrap.fill(plain(beyond[2], 400), int(_CHARACTERS_PER_INCH * (width - step[0])))
        axes.text(step[0] + _GAP, _CAPTION + layout.size[1] / 2 - height, reason, va="center", fontsize=9)
    axes.set(xlim=(-_GAP / 2, width - _GAP / 2), ylim=(-height, 0.02), aspect="equal")
    return figure


def minimiser(subject: Subject) -> Figure:
    """The sample with its own labels, under a concept of least empirical risk."""
    asked, listed, given = subject.call.args
    if not (concepts := subject.shows.get("labelings")) or not (points := items(listed)):
        raise NoFigure("the answer names no minimiser")
    labels = "".join("1" if integer_of(each) == 1 else "0" for each in items(given))
    layout, [(predicted, concept)] = layout_for(asked, points, concepts), concepts.items()
    wrong = np.array([ours != theirs for ours, theirs in zip(predicted, labels, strict=True)])
    figure = titled(
        f"{class_label(subject)}\nblack points are labelled 1; the minimiser errs on ringed ones",
        4.5,
        1 + min(3.5, 4.5 * layout.size[1] / layout.size[0]),
    )
    panel(axes := blank_axes(figure), layout, np.zeros(2), labels, concept, subject.result.vectors)
    x, y = layout.places[wrong].T
    axes.scatter(x, y, s=130, facecolors="none", edgecolors="black")
    axes.set(xlim=(-0.02, layout.size[0] + 0.02), ylim=(-0.1, layout.size[1] + 0.02), aspect="equal")
    return figure
