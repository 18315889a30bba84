"""The sheet of labelings: one concept in each panel, and the missing labelings crossed out."""

import itertools
import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from workbench.checker.evaluate import folded, integer_of, items
from workbench.checker.terms import Call, Term, app, term_of
from workbench.prover.reals.arrays import Array, as_float
from workbench.prover.wording import plural
from workbench.theories.classes.families import coordinates

from ..tables import cell_text
from .canvas import CHARACTERS_PER_INCH, blank_axes, class_label, label, titled
from .panels import Concept, Line, Plane, Row, captions_for, layout_for, panel
from .subject import NoFigure, Subject
from .witnesses import binary_expansions, readable

_MOST_PANELS = 32
_MOST_POINTS = 16
_MOST_POINTS_TO_COUNT = 6
_MOST_DIGITS = 8
_SLIDE = 16 / 9
_GAP, _CAPTION = 0.1, 0.36  # inches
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


def _points_to_shatter(subject: Subject) -> Mapping[str, Any]:
    """Where an answer names no points: those of the dimension, or a few that an infinite one shatters."""
    dimension = Call("vc", subject.call.args)
    if "points" in (shows := subject.ask(dimension, 1 / 2).shows):
        return shows
    doubling = subject.ask(Call("shatters", (*dimension.args, app("list", *_DOUBLING))), 1 / 2)
    return (doubling if doubling.status == "proved" else subject.ask(app(">=", dimension, 3))).shows


def _sheet_of(subject: Subject) -> _Sheet:
    """A labeling is crossed out only if it is proved missing."""
    call, shows = subject.call, subject.shows
    if not call.args[1:] and "points" not in shows:
        shows = dict(_points_to_shatter(subject))
    points = list(map(folded, items(call.args[1]))) if call.args[1:] else shows.get("points", ())
    if not 0 < len(points) <= _MOST_POINTS:
        raise NoFigure(f"it takes an answer that names 1 to {_MOST_POINTS} points")
    own = shows if [*map(folded, shows.get("points", points))] == [*map(folded, points)] else {}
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


def _upper_bound(subject: Subject, count: int) -> str:
    """For a dimension: why one more point is too many."""
    lines = () if subject.call.args[1:] else subject.ask(Call("vc", subject.call.args)).explanation
    reasons = (line.text.replace("`", "") for line in lines if line.label == f"at most {count}")
    return next((f"No {count + 1} points are shattered: {reason}." for reason in reasons), "")


def _one_more_point(subject: Subject, layout: Row, points: Sequence[Term]) -> tuple[Row, str] | None:
    """A labeling that is missing once a point joins in: in the middle of the plane, or next on the line."""
    if not isinstance(layout, Line | Plane) or len(points) >= _MOST_POINTS_TO_COUNT:
        return None
    axes = zip(*map(coordinates, points), strict=True)
    middle = app("tuple", *(folded(app("+", *axis) / len(points)) for axis in axes))
    more = [*points, middle if isinstance(layout, Plane) else folded(max(points, key=as_float) + 1)]
    if more[-1] in points or not (missing := _counted(subject, more)[1]):
        return None
    return type(layout)(more, layout.family), max(missing, key=lambda labels: (labels.count("1"), labels))


def _columns(count: int, step: Array, has_reason: bool) -> int:
    """So many that the sheet has nearly the shape of a slide."""

    def misfit(columns: int) -> float:
        height = step[1] * (math.ceil(count / columns) + has_reason) + 0.75
        return abs(math.log(columns * step[0] / height / _SLIDE))

    return min((columns for columns in (1, 2, 4, 8) if columns <= count), key=misfit)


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
    has_digits = bool(captions)
    captions = captions or captions_for(drawn, layout, subject.result.vectors)
    step, reason = np.add(layout.size, (_GAP, _CAPTION)), _upper_bound(subject, len(found.points))
    columns = _columns(len(shown), step, bool(reason))
    width, height = step * (columns, math.ceil(len(shown) / columns))
    beyond = _one_more_point(subject, layout, found.points) if reason else None
    margin, sheet_height = step[0] * bool(beyond), height
    if reason:
        width = max(width, margin + 3.5)
        reason = textwrap.fill(label(reason, 400), int(CHARACTERS_PER_INCH * (width - margin)))
        height += max(step[1] * bool(beyond), 0.17 * (reason.count("\n") + 2))
    every = 2 ** len(found.points)
    extent = "" if len(shown) == every else f"{len(shown)} of "
    key = "; crossed labelings are missing" * bool(found.missing)
    key += "\neach binary digit of the frequency decides the label of one point" * has_digits
    listed = label(", ".join(map(cell_text, found.points)), 200)
    points = plural(len(found.points), "point") + f": {listed}" * bool(
        len(listed) < CHARACTERS_PER_INCH * width / 2
    )
    figure = titled(
        f"{class_label(subject)}\n{extent}the {every:,} labelings of {points}\n"
        f"a black point lies in the concept{key}",
        max(width, 4),
        height + 0.75,
    )
    axes = blank_axes(figure)
    for position, labels in enumerate(shown):
        row, column = divmod(position, columns)
        corner = np.array((column * step[0], -row * step[1] - layout.size[1]))
        panel(axes, layout, corner, labels, drawn.get(labels), captions.get(labels, ""))
    if beyond:
        panel(axes, beyond[0], np.array((0, -sheet_height - layout.size[1])), beyond[1], None)
    if reason:
        axes.text(margin, -sheet_height, reason, va="top", fontsize=9)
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
        f"{class_label(subject)}\nblack is the label 1; the minimiser errs at rings",
        4.5,
        1 + min(3.5, 4.5 * layout.size[1] / layout.size[0]),
    )
    caption = captions_for(concepts, layout, subject.result.vectors).get(predicted, "")
    panel(axes := blank_axes(figure), layout, np.zeros(2), labels, concept, caption)
    x, y = layout.places[wrong].T
    axes.scatter(x, y, s=130, facecolors="none", edgecolors="black")
    axes.set(xlim=(-0.02, layout.size[0] + 0.02), ylim=(-0.1, layout.size[1] + 0.02), aspect="equal")
    return figure
