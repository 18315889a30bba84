"""Growth against Sauer's bound and 2^n; sample sizes against eps; deviations against n."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from workbench.checker.evaluate import integer_of
from workbench.checker.sorts import sort_of
from workbench.checker.terms import Call, Num, Term, Text, Var, app, term_of
from workbench.prover.reals.arrays import as_float, on_arrays
from workbench.results.result import Result

from .canvas import FAINT, class_label, formula, graph_axes, legend, titled
from .subject import NoFigure, Subject

_FEWEST_POINTS, _MOST_POINTS = 10, 40
_ERRORS = [Fraction(1, bottom) for bottom in (100, 50, 20, 10, 5, 2)]
_BOUNDS: dict[Term, str] = {
    Text("blumer"): "realisable, by the dimension (Blumer et al.)",
    Text("growth"): "agnostic, by the growth function",
    Text("finite"): "realisable, by the size",
    Text("finite_agnostic"): "agnostic, by the size",
}
_SIZES = [factor * 10**power for power in range(2, 6) for factor in (1, 3)]


def proved_points(axes: Axes, answers: Iterable[tuple[float, Result]], name: str, style: str = "ko") -> bool:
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
        axes.errorbar(places, highs, bars, fmt=style, markersize=4, linewidth=1, label=name)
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
        axes.plot(sizes, counts, "ko-", markersize=4, linewidth=1, label=f"growth, {formula(law, most=60)}")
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
    about = call.args[0]
    title = class_label(subject) if sort_of(about) in ("class", "list") else f"VC dimension {formula(about)}"
    confidence = formula(app("==", Var("delta"), call.option("delta") or Var("delta")))
    figure = titled(f"{title}\nwith the probability of failure {confidence}", 5.5, 4.6)
    axes = graph_axes(figure, across, up)
    if (rest := call.with_options(**{option: None})).free:
        raise NoFigure(f"it needs a number for {', '.join(sorted(rest.free))}")

    def values_of(query: Call, share: float) -> Iterator[tuple[float, Result]]:
        return ((as_float(at), subject.ask(query.with_options(**{option: at}), share)) for at in places)

    own = call.option("bound") or Text("growth")
    if not proved_points(
        axes, values_of(call, 1 / 3), _BOUNDS[own] if option == "eps" else "proved values", "ko-"
    ):
        raise NoFigure("no finite value is proved")
    others = [bound for bound in _BOUNDS if bound != own and option == "eps"]
    for bound, style in zip(others, ("ks--", "k^:", "kv-."), strict=False):
        proved_points(axes, values_of(call.with_options(bound=bound), 1 / 12), _BOUNDS[bound], style)
    if given and not given.free and (found := subject.ask(call).value_term):
        said = f"{as_float(found):,.0f}" if option == "eps" else f"about {as_float(found):.4g}"
        name = f"{said} at {formula(app('==', Var(option), given))}"
        axes.plot(as_float(given), as_float(found), "ko", mfc="none", markersize=11, label=name)
    axes.set(xscale="log", yscale="log" if axes.dataLim.ymax > 10 * axes.dataLim.ymin else "linear")
    axes.yaxis.set_major_formatter(FuncFormatter(lambda at, _: f"{at:,.10g}"))
    if option == "eps":
        axes.set_xticks([as_float(at) for at in places], [f"{as_float(at):g}" for at in places])
        axes.xaxis.set_minor_formatter(NullFormatter())
    legend(axes)
    return figure


def sample_size(subject: Subject) -> Figure:
    return _against(subject, "eps", _ERRORS, "error, ε", "sample size")


def deviation(subject: Subject) -> Figure:
    return _against(subject, "n", _SIZES, "sample size, n", "true minus empirical risk")
