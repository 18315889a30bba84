"""Growth against Sauer's bound and 2^n; sample sizes against eps; deviations against n."""

from collections.abc import Iterable
from fractions import Fraction

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from workbench.checker.evaluate import integer_of
from workbench.checker.terms import Call, Num, Term, Var, app, term_of
from workbench.prover.reals.arrays import as_float, on_arrays
from workbench.results.result import Result

from ..phrases import as_typed
from .canvas import FAINT, class_label, graph_axes, label, legend, titled
from .subject import NoFigure, Subject

_FEWEST_POINTS, _MOST_POINTS = 10, 40
_ERRORS = [Fraction(1, bottom) for bottom in (100, 50, 20, 10, 5, 2)]
_SIZES = [factor * 10**power for power in range(2, 6) for factor in (1, 3)]


def proved_points(axes: Axes, answers: Iterable[tuple[float, Result]], name: str, line: str = "") -> bool:
    """A dot for each exact answer and a bar for each pair of bounds. It says whether there was any."""
    ends = np.array(
        [
            (at, as_float(low), as_float(high))
            for at, answer in answers
            if (low := answer.value_term or answer.lower_term)
            and (high := answer.value_term or answer.upper_term)
        ]
    ).reshape(-1, 3)
    places, lows, highs = ends[np.isfinite(ends[:, 2])].T
    if len(places):
        bars = (highs - lows, np.zeros(len(places))) if (highs > 1.001 * lows).any() else None
        axes.errorbar(places, highs, bars, fmt=f"ko{line}", markersize=4, linewidth=1, label=name)
    return bool(len(places))


def growth(subject: Subject) -> Figure:
    asked, size = subject.call.args
    dimension = subject.ask(Call("vc", (asked,)), 1 / 3).value_term
    law = subject.ask(Call("growth", (asked, size if isinstance(size, Var) else Var("n"))), 1 / 2).value_term
    d = integer_of(dimension) if isinstance(dimension, Num) else None
    sizes = np.arange(1.0, 1 + min(_MOST_POINTS, max(_FEWEST_POINTS, 2 * (d or 0) + 4)))
    figure = titled(class_label(subject), 5.5, 4.6)
    axes = graph_axes(figure, "number of points, n", "labelings")
    axes.plot(sizes, 2**sizes, ":", color="black", label="all labelings, $2^n$")
    if d is not None and d >= 0:
        bound = on_arrays(app("sauer", Var("n"), d), {"n": sizes})
        axes.plot(
            sizes, bound, "s--", color=FAINT, mfc="white", ms=8, label=f"Sauer's bound for dimension {d}"
        )
    if law is not None:
        counts = on_arrays(law, dict.fromkeys(law.free, sizes)) + 0 * sizes
        axes.plot(sizes, counts, "ko-", markersize=4, linewidth=1, label=f"growth, {label(law)}")
    else:
        answers = ((n, subject.ask(Call("growth", (asked, term_of(int(n)))), 1 / 3)) for n in sizes)
        proved_points(axes, answers, "growth, where it is proved")
    axes.set_yscale("log", base=2)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    legend(axes)
    return figure


def _against(subject: Subject, option: str, values: Iterable[Fraction | int], across: str, up: str) -> Figure:
    call = subject.call
    given = call.option(option)
    places: list[Term] = [term_of(number) for number in values]
    figure = titled(label(as_typed(call.with_options(**{option: Var(option)})), 200), 5.5, 4.2)
    axes = graph_axes(figure, across, up)
    if (rest := call.with_options(**{option: None})).free:
        raise NoFigure(f"it needs a number for {', '.join(sorted(rest.free))}")
    answers = ((as_float(at), subject.ask(call.with_options(**{option: at}), 1 / 3)) for at in places)
    if not proved_points(axes, answers, "proved values", "-"):
        raise NoFigure("no finite value is proved")
    if given and not given.free and (found := subject.ask(call).value_term):
        said = f"{as_float(found):,.0f}" if option == "eps" else f"about {as_float(found):.4g}"
        name = f"{said} at {label({option: given})}"
        axes.plot(as_float(given), as_float(found), "ko", mfc="none", markersize=11, label=name)
    axes.set(xscale="log", yscale="log")
    axes.set_xticks([as_float(at) for at in places])
    axes.xaxis.set(major_formatter=FuncFormatter(lambda at, _: f"{at:,g}"), minor_formatter=NullFormatter())
    legend(axes)
    return figure


def sample_size(subject: Subject) -> Figure:
    return _against(subject, "eps", _ERRORS, "error, ε", "sample size")


def deviation(subject: Subject) -> Figure:
    return _against(subject, "n", _SIZES, "sample size, n", "true minus empirical risk")
