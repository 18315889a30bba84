"""A margin loss with its delta and psi, and the conditional risk at a counterexample."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from workbench.checker.terms import ONE, Binder, Call, Term, Var, applied, term_of
from workbench.prover.reals.arrays import Array, as_float, on_arrays
from workbench.reading.signatures import SIGNATURES

from ..phrases import as_typed
from .canvas import FAINT, SHADE, formula, graph_axes, label, legend, loss_title, titled
from .counts import proved_points
from .curves import SAMPLES, curve
from .subject import NoFigure, Subject

_LETTERS = {"delta": "δ", "psi": "ψ", "eps": "ε", "eta": "η"}
_ACROSS = {"delta": "target regret, ε", "excess": "surrogate excess risk, ε", "min_risk": "η"}
_ENVELOPE = {"linestyle": "--", "color": FAINT, "linewidth": 3, "zorder": 1}
_REACH = 3.0
_LONGEST_FORMULA = 56
_ENCLOSED_AT = [Fraction(tenths, 10) for tenths in (1, 3, 5, 7, 9)]


def _values(function: Term, places: Array) -> Array:
    return on_arrays(applied(function, Var("#")), {"#": places})


def _number(call: Call, option: str, default: float) -> float:
    return default if (given := call.option(option)) is None else as_float(given)


def _scores(call: Call, beyond: float = 0.0) -> Array:
    reach = 1.0 if call.option("robust") else _number(call, "scores", max(_REACH, 1.5 * abs(beyond)))
    return np.linspace(-reach, reach, SAMPLES)


def _loss(axes: Axes, call: Call) -> None:
    margins = _scores(call)
    is_wrong = margins <= _number(call, "threshold", 0.0) + _number(call, "robust", 0.0)
    if not cast(Call, as_typed(call)).option("target"):
        curve(axes, margins, is_wrong, color=FAINT, linestyle=":", label="0-1 loss")
    curve(axes, margins, heights := _values(call.args[0], margins), label="loss")
    if negative := call.option("negative"):
        curve(axes, margins, _values(negative, margins), linestyle="--", label="loss on negative examples")
    # An exponential would flatten the part that matters.
    if (middle := np.nanmax(np.abs(heights[SAMPLES // 3 : 2 * SAMPLES // 3]))) < np.inf:
        top = min(axes.get_ylim()[1], 2 * max(middle, 1))
        axes.set_ylim(min(0, np.nanmin(heights)) - 0.05 * top, top)
    legend(axes)


def _function(subject: Subject, name: str, style: Mapping[str, object]) -> Callable[[Axes], object] | None:
    """What draws a closed form as a line; failing that, enclosures at a few places, if any are proved."""
    call, variable = subject.call, SIGNATURES[name].variable
    shared = {option.name: call.option(option.name) for option in SIGNATURES[name].options}
    query = Call(name, call.args).with_options(**shared | {"at": Var(variable), "width": None})
    letter = f"{_LETTERS.get(name, name.replace('_', ' '))}({_LETTERS[variable]})"
    if (found := subject.ask(query, 1 / 3).value_term) is not None:
        cost = _number(call, "cost", 0.0)
        places = np.linspace(0, max(cost, 1 - cost) if name in ("delta", "psi") else 1, SAMPLES)[1:-1]
        text = f"{letter} = {formula(found)}" if len(str(found)) <= _LONGEST_FORMULA else letter
        return lambda axes: curve(axes, places, on_arrays(found, {variable: places}), label=text, **style)
    places_asked = _ENCLOSED_AT * (name != "psi")
    answers = [(float(at), subject.ask(query.with_options(at=term_of(at)), 1 / 4)) for at in places_asked]
    if any(answer.status in ("exact", "bounded") for _, answer in answers):
        return lambda axes: proved_points(axes, answers, f"{letter}, where it is enclosed")
    return None


def _risk(axes: Axes, call: Call, shows: Mapping[str, Term]) -> None:
    eta, score = shows["eta"], shows.get("score")
    chance, at = as_float(eta), np.inf if score is None else as_float(score)

    def risk(scores: Array) -> Array:
        negative = call.option("negative") or call.args[0]
        return chance * _values(call.args[0], scores) + (1 - chance) * _values(negative, -scores)

    scores = _scores(call, at if np.isfinite(at) else 0.0) * as_float(shows.get("norm", ONE))
    curve(axes, scores, risks := risk(scores), label=f"risk at η = {label(eta)}")
    threshold, gamma = _number(call, "threshold", 0.0), _number(call, "robust", 0.0)
    side = np.sign(chance - _number(call, "cost", 0.5))
    wrong = (scores[0] if side > 0 else threshold - gamma, scores[-1] if side < 0 else threshold + gamma)
    axes.axvspan(*wrong, color=SHADE, linewidth=0, label="scores with target regret")
    if np.isfinite(at):
        axes.plot(at, risk(np.array(at)), "ko", label=f"the score {label(score)}")
    low, usual = np.nanmin(risks), np.nanquantile(risks, 0.7)
    if usual > low and np.nanmax(risks) > low + 3 * (usual - low):
        axes.set_ylim(low - 0.15 * (usual - low), low + 3 * (usual - low))
    legend(axes)


def margin_loss(subject: Subject) -> Figure:
    call = subject.call
    if open_names := call.with_options(at=None).free:
        raise NoFigure(f"it needs a number for {', '.join(sorted(open_names))}")
    if call.option("metric") or not (isinstance(loss := call.args[0], Binder) and len(loss.names) == 1):
        raise NoFigure("only margin losses and three-class losses are drawn, and not against a metric")
    first = call.name if call.name in _ACROSS else "delta"
    lacks_norm = call.option("robust") and not call.option("min_norm")
    has_functions = call.name not in ("convex", "discrepancy") and not (first == "delta" and lacks_norm)
    styles = {first: {"linewidth": 1.3}} | ({"psi": _ENVELOPE} if first == "delta" else {})
    functions = [
        draw for name in styles if has_functions and (draw := _function(subject, name, styles[name]))
    ]
    count = 1 + bool(functions) + ("eta" in subject.shows)
    figure = titled(loss_title(call), max(4.5, 3.5 * count), 3.9)
    _loss(graph_axes(figure, f"margin, {label(loss.names[0])}", position=(count, 1)), call)
    if functions:
        axes = graph_axes(figure, _ACROSS[first], position=(count, 2))
        for draw in functions:
            draw(axes)
        legend(axes)
    if "eta" in subject.shows:
        axes = graph_axes(figure, "score", position=(count, count))
        _risk(axes, call, subject.shows)
    return figure
