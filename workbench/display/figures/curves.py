"""Graphs of terms in one variable: a closed form, or the two sides of a comparison."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from workbench.checker.operators import COMPARISONS
from workbench.checker.statements import all_of, universal_parts
from workbench.checker.terms import Term, Var, app, is_op, substitute
from workbench.prover.reals.arrays import Array, as_float, on_arrays
from workbench.reading.conventions import closure

from .canvas import formula as formula_text, graph_axes, label, legend, titled
from .subject import NoFigure, Subject

SAMPLES = 801
_JUMP = 0.05  # of the whole height, between neighbouring samples
_FEWEST_DEFINED = 3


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


def formula(subject: Subject) -> Figure:
    value = subject.result.value_term
    statement = closure(subject.question if value is None else app("==", subject.question, value))
    variables, conditions, body = universal_parts(statement)
    if not variables or not is_op(body, *COMPARISONS) or (len(variables) > 1 and not subject.case):
        raise NoFigure("only a comparison or a closed form in one variable is drawn")
    (name, domain), *others = variables
    fixed = {other: subject.case[other] for other, _ in others if other in subject.case}
    places = _places(name, domain, substitute(all_of(conditions), fixed), subject.case)
    where = f", at {label(fixed)}" if fixed else ""
    verdict = f"{subject.result.status}: " if value is None else ""
    figure = titled(f"{verdict}{formula_text(subject.question)}{where}", 5.5, 4)
    axes = graph_axes(figure, label(name))
    sides = body.children if value is None else [value]
    for side, line, marker in zip(sides, ("-", "--"), "os", strict=False):
        heights = on_arrays(substitute(side, fixed), {name: places}) + 0 * places
        if is_op(domain, "R"):
            curve(axes, places, heights, linestyle=line, label=label(side))
        else:
            axes.plot(places, heights, f"k{marker}{line}", markersize=4, mfc="white", label=label(side))
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if axes.dataLim.ymin > 0 and axes.dataLim.ymax > 1000 * max(axes.dataLim.ymin, 1):
        axes.set_yscale("log")
    if name in subject.case:
        at = subject.case[name]
        axes.axvline(as_float(at), color="black", linestyle=":", label=f"it fails at {label({name: at})}")
    legend(axes)
    return figure
