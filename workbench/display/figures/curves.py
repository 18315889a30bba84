"""Graphs of terms in one variable: a closed form, or the two sides of a comparison."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from workbench.checker.operators import COMPARISONS
from workbench.checker.sequents import gap
from workbench.checker.statements import all_of, universal_parts
from workbench.checker.terms import Term, Var, app, is_op, substitute
from workbench.prover.reals.arrays import Array, as_float, on_arrays
from workbench.reading.conventions import closure

from .canvas import FAINT, SHADE, formula as formula_text, graph_axes, label, legend, titled
from .subject import NoFigure, Subject

SAMPLES = 801
_JUMP = 0.05  # of the whole height, between neighbouring samples
_FEWEST_DEFINED = 3
_MOST_HALVINGS = 20
_LONGEST_PLACE = 16  # characters


def curve(axes: Axes, across: Array, up: Array, **style: Any) -> None:
    """A line that is broken where it jumps."""
    up = np.where(np.isfinite(up), up, np.nan)
    if np.isnan(up).all():
        return
    rises = np.abs(np.diff(up))
    beside = np.fmax(np.append(0, rises[:-1]), np.append(rises[1:], 0))
    jumps = 1 + np.flatnonzero((rises > _JUMP * (np.nanmax(up) - np.nanmin(up))) & (rises > 10 * beside))
    axes.plot(np.insert(across, jumps, np.nan), np.insert(up, jumps, np.nan), **{"color": "black", **style})


def _places(name: str, domain: Term, condition: Term, case: Mapping[str, Term]) -> Array:
    """Values near the counterexample, or near 0, that meet the condition."""
    centre = as_float(case[name]) if name in case else 0.0
    for reach in (1.0 if name in case else 2.0 if is_op(domain, "R") else 8.0, 10.0, 30.0, 300.0):
        low, high = min(0, 1.5 * centre) - reach, max(0, 1.5 * centre) + reach
        places = np.linspace(low, high, 10 * SAMPLES)
        if not is_op(domain, "R"):
            places = np.unique(np.round(np.linspace(low - reach, high + reach, SAMPLES // 10)))
        allowed = on_arrays(all_of([app("in", Var(name), domain), condition]), {name: places})
        if allowed.sum() >= _FEWEST_DEFINED:
            return np.where(allowed, places, np.nan)
    raise NoFigure(f"no values of {name} were found that meet the assumptions")


def _is_slight(failure: Term) -> bool:
    left, right = (float(on_arrays(side, {})) for side in failure.children)
    return math.isclose(left, right, rel_tol=0.1)


def _near_miss(
    gap: Term, name: str, centre: float, places: Array, is_whole: bool
) -> tuple[Array, Array] | None:
    """Places so near a failure that it can be seen, and the gap there."""
    low, high = np.nanmin(places), np.nanmax(places)
    for halvings in range(_MOST_HALVINGS):
        reach = (high - low) / 2**halvings
        near = np.linspace(max(low, centre - reach), min(high, centre + reach), SAMPLES)
        near = np.unique(np.round(near)) if is_whole else near
        heights = on_arrays(gap, {name: near}) + 0 * near
        if -np.nanmin(heights) > np.nanmax(heights) / 4:
            return near, heights
    return None


def _magnified(axes: Axes, near: Array, heights: Array) -> None:
    axes.plot(
        near,
        heights,
        "k-" if len(near) == SAMPLES else "ko-",
        label="the claimed larger side less the smaller",
    )
    axes.fill_between(near, np.minimum(heights, 0), color=SHADE, linewidth=0, label="it fails here")
    axes.axhline(0, color=FAINT, linewidth=0.6)
    axes.ticklabel_format(scilimits=(-3, 4), useMathText=True, useOffset=False)
    axes.locator_params(axis="x", nbins=4, integer=len(near) < SAMPLES)
    legend(axes)


def _sides(axes: Axes, sides: Mapping[Term, Array], places: Array, is_whole: bool) -> None:
    for (side, heights), line, marker in zip(sides.items(), ("-", "--"), "os", strict=False):
        said = formula_text(side, most=60)
        if is_whole:
            axes.plot(places, heights, f"k{marker}{line}", markersize=4, mfc="white", label=said)
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        else:
            curve(axes, places, heights, linestyle=line, label=said)
    if axes.dataLim.ymin > 0 and axes.dataLim.ymax > (200 if is_whole else 1000) * max(axes.dataLim.ymin, 1):
        axes.set_yscale("log")


def formula(subject: Subject) -> Figure:
    value = subject.result.value_term
    statement = closure(subject.question if value is None else app("==", subject.question, value))
    variables, conditions, body = universal_parts(statement)
    if not variables or not is_op(body, *COMPARISONS) or (len(variables) > 1 and not subject.case):
        raise NoFigure("only a comparison or a closed form in one variable is drawn")
    (name, domain), *others = variables
    fixed = {other: subject.case[other] for other, _ in others if other in subject.case}
    places = _places(name, domain, substitute(all_of(conditions), fixed), subject.case)
    at, is_real, miss = subject.case.get(name), is_op(domain, "R"), None
    if at is not None and is_op(body, "<=", ">=") and _is_slight(substitute(body, subject.case)):
        miss = _near_miss(substitute(gap(body)[0], fixed), name, as_float(at), places, not is_real)
    verdict = f"{subject.result.status}: " if value is None else ""
    title = f"{verdict}{formula_text(subject.question)}" + f"\nat {label(fixed)}" * bool(fixed)
    figure = titled(title, 8.5 if miss else 6, 4)
    axes = graph_axes(figure, label(name), position=(2 if miss else 1, 1))
    sides = body.children if value is None else [value]
    heights = {side: on_arrays(substitute(side, fixed), {name: places}) + 0 * places for side in sides}
    _sides(axes, heights, places, not is_real)
    if at is not None:
        there = f"{name} = {at}" if len(str(at)) <= _LONGEST_PLACE else f"{name} ≈ {as_float(at):.3g}"
        axes.axvline(as_float(at), color="black", linestyle=":", label=f"it fails at {label(there)}")
    legend(axes)
    if miss:
        _magnified(graph_axes(figure, label(name), position=(2, 2)), *miss)
    return figure
