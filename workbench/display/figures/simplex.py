"""Where on the simplex of three classes a loss fails to be calibrated."""

import contextlib
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from workbench import clock
from workbench.checker.errors import Rejected
from workbench.checker.terms import Call, app, term_of
from workbench.prover.reals.arrays import as_float
from workbench.reading.parser import form
from workbench.reading.targets import has_target
from workbench.theories.calibration.multiclass.problems import problem_of
from workbench.theories.targets import failing_region as regions
from workbench.theories.targets.failing_region import Polytope
from workbench.theories.targets.optima import Optima
from workbench.theories.targets.problems import TargetProblem, target_problem
from workbench.theories.targets.rooms import cells_of, room_of
from workbench.theories.targets.smooth_region import smooth_failing_region

from .canvas import blank_axes, label, loss_title, titled
from .subject import NoFigure, Subject

_DIVISIONS = 12  # so that the lines p = 1/2, 1/3 and 1/4 are edges of the mesh
_WEIGHTS = (Fraction(3, 12), Fraction(4, 12), Fraction(5, 12))  # off centre, away from ties between classes
_CORNERS = np.array([(0, 0), (1, 0), (0.5, math.sqrt(3) / 2)])
_CELLS: dict[str, dict[str, Any]] = {
    "refuted": {"facecolor": "0.6", "edgecolor": "0.8", "label": "fails at a point of the cell"},
    "proved": {"facecolor": "white", "edgecolor": "0.8", "label": "is calibrated at a point of the cell"},
    "unknown": {"facecolor": "white", "hatch": "....", "edgecolor": "0.3", "label": "not settled"},
}

Triangle = list[tuple[int, int, int]]


def _mesh() -> Iterator[Triangle]:
    for i in range(_DIVISIONS):
        for j in range(_DIVISIONS - i):
            k = _DIVISIONS - 1 - i - j
            yield [(i + 1, j, k), (i, j + 1, k), (i, j, k + 1)]
            if k:
                yield [(i, j + 1, k), (i + 1, j, k), (i + 1, j + 1, k - 1)]


def _inner_point(cell: Triangle) -> tuple[Fraction, ...]:
    return tuple(
        sum((weight * corner[j] for weight, corner in zip(_WEIGHTS, cell, strict=True)), Fraction())
        / _DIVISIONS
        for j in range(3)
    )


def _cells_by_status(subject: Subject, query: Call) -> dict[str, list[Triangle]]:
    """Where the loss treats the classes alike, one answer holds for all the mirror images of a cell."""
    arranged = sorted if not has_target(query) and problem_of(query).symmetric else list
    statuses: dict[tuple[int, ...], str] = {}
    cells: dict[str, list[Triangle]] = {}
    for cell in _mesh():
        if (orbit := tuple(arranged(map(sum, zip(*cell, strict=True))))) not in statuses:
            there = form(
                "p[0] == a and p[1] == b and p[2] == c", **dict(zip("abc", _inner_point(cell), strict=True))
            )
            statuses[orbit] = subject.ask(query.with_options(assuming=there), 1 / 8).status
        cells.setdefault(statuses[orbit] if statuses[orbit] in _CELLS else "unknown", []).append(cell)
    return cells


def _in_the_plane(problem: TargetProblem, polytope: Polytope) -> Any:
    """Its corners, in their order around it."""
    points = np.array(regions.corners_of(problem, polytope), float).reshape(-1, 3) @ _CORNERS
    return points[np.argsort(np.arctan2(*(points - points.mean(axis=0)).T))] if len(points) else points


def _draw_exactly(axes: Any, problem: TargetProblem, region: list[Polytope]) -> None:
    shapes = [_in_the_plane(problem, polytope) for polytope in region]
    axes.add_collection(PolyCollection([_CORNERS], facecolor="white", edgecolor="0.8", label="is calibrated"))
    if areas := [shape for shape in shapes if len(shape) > 2]:
        axes.add_collection(PolyCollection(areas, facecolor="0.6", edgecolor="0.6", label="fails"))
    for k, shape in enumerate(shape for shape in shapes if len(shape) <= 2):
        axes.plot(*shape.T, "o-", color="0.4", linewidth=4, label=None if k else "fails just along this")


def _draw_sampled(axes: Any, subject: Subject, query: Call) -> None:
    if (cells := _cells_by_status(subject, query)).keys() == {"unknown"}:
        raise NoFigure("calibration could not be settled at any point")
    for status, triangles in sorted(cells.items()):
        shapes = np.array(triangles) / _DIVISIONS @ _CORNERS
        axes.add_collection(PolyCollection(shapes, linewidth=0.3, **_CELLS[status]))


def _exact_region(subject: Subject, problem: TargetProblem) -> list[Polytope] | None:
    with contextlib.suppress(Rejected), clock.attempt(subject.seconds_left / 2):
        if problem.degree > 1:
            return [each for each in smooth_failing_region(problem) if regions.corners_of(problem, each)[2:]]
        return regions.failing_region(Optima(problem), list(map(room_of, cells_of(problem))))
    return None


def failing_region(subject: Subject) -> Figure:
    """Exactly, if it has straight sides. Otherwise each cell of a mesh is settled at one point."""
    call = subject.call
    if call.option("classes") != term_of(3):
        raise NoFigure("the simplex is drawn for classes=3")
    query = Call("calibrated", call.args, call.options).with_options(at=None, width=None, assuming=None)
    if query.free or not (problem := target_problem(query)).rule:
        raise NoFigure("the simplex is drawn for one target and one rule")
    everywhere, figure = subject.ask(query, 1 / 4), titled(loss_title(query), 5.5, 5.4)
    axes = blank_axes(figure)
    if everywhere.status == "proved":
        _draw_exactly(axes, problem, [])
    elif everywhere.status == "refuted" and (region := _exact_region(subject, problem)):
        _draw_exactly(axes, problem, region)
    else:
        _draw_sampled(axes, subject, query)
    axes.fill(*_CORNERS.T, fill=False, edgecolor="black")
    with contextlib.suppress(Rejected):  # the lines on which the best report changes
        borders = {
            tuple(sorted(regions.corners_of(problem, [*best, app("==", *side.children)])))
            for best in ([app(">=", -problem.mean(gap), 0) for gap in gaps.values()] for gaps in problem.gaps)
            for side in best
        }
        for k, border in enumerate(filter(None, sorted(borders))):
            said = None if k else "the best report changes"
            axes.plot(*(np.array(border, float) @ _CORNERS).T, "k--", linewidth=0.8, label=said)
    for j, corner in enumerate(_CORNERS):
        axes.annotate(
            f"$p_{j} = 1$", corner, (0, 6 if j == 2 else -18), textcoords="offset points", ha="center"
        )
    if found := subject.shows.get("probabilities") or everywhere.shows.get("probabilities"):
        at = np.array([as_float(chance) for chance in found]) @ _CORNERS
        axes.plot(*at, "k*", markersize=13, mfc="white", label=f"the counterexample, p = {label(found)}")
    axes.set(aspect="equal", xlim=(-0.1, 1.1), ylim=(-0.07, 0.95))
    axes.legend(frameon=False, fontsize=9, loc="upper center", bbox_to_anchor=(0.5, 0))
    return figure
