"""The sheet of labelings: one concept in each panel, and the missing labelings crossed out."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from workbench.checker.evaluate import integer_of, items
from workbench.checker.terms import Call, Term, app, term_of

from ..tables import cell_text
from .canvas import blank_axes, class_label, label, titled
from .panels import Concept, layout_for, panel
from .subject import NoFigure, Subject

_MOST_PANELS = 32
_MOST_POINTS = 16
_MOST_POINTS_TO_COUNT = 6
_GAP, _CAPTION = 0.1, 0.3  # inches
_DOUBLING = [term_of(2**power) for power in range(4)]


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


def sheet(subject: Subject) -> Figure:
    found = _sheet_of(subject)
    known = [*sorted(found.missing), *sorted(found.concepts)]
    shown = sorted(known[:_MOST_PANELS], key=lambda labels: (labels.count("1"), labels[::-1]))
    drawn = {labels: found.concepts[labels] for labels in shown if labels in found.concepts}
    layout = layout_for(subject.call.args[0], found.points, drawn)
    step = np.add(layout.size, (_GAP, _CAPTION))
    columns = min(len(shown), 2 if step[0] > 3 else 8 if len(shown) > 16 and step[0] < 1.5 else 4)
    width, height = step * (columns, math.ceil(len(shown) / columns))
    every = 2 ** len(found.points)
    extent = "" if len(shown) == every else f"{len(shown)} of "
    crossed = ", and a crossed labeling is proved missing" * bool(found.missing)
    noun = "point" if len(found.points) == 1 else "points"
    points = label(", ".join(map(cell_text, found.points)), 160)
    figure = titled(
        f"{class_label(subject)}\n{extent}the {every:,} labelings of the {noun} {points}\n"
        f"a black point lies in the concept{crossed}",
        max(width, 4),
        height + 0.75,
    )
    axes = blank_axes(figure)
    for position, labels in enumerate(shown):
        row, column = divmod(position, columns)
        corner = np.array((column * step[0], -row * step[1] - layout.size[1]))
        panel(axes, layout, corner, labels, drawn.get(labels), subject.result.vectors)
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
