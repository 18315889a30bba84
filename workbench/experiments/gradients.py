"""A loss of the language on arrays of floats, with slopes by the checker's own rules of differentiation."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from ..checker.calculus import derivative
from ..checker.errors import Undecided
from ..checker.terms import App, Binder, Call, Num, Term, Var, app
from ..prover.reals.arrays import OPERATIONS, on_arrays
from ..reading.doubts import read_typed
from ..reading.errors import InputError
from ..reading.parser import parse

Array = Any
Dual = tuple[Array, Array]  # values and slopes
Loss = Callable[[Array], Dual]


def _chosen(condition: Array, first: Dual, second: Dual) -> Dual:
    return np.where(condition, first[0], second[0]), np.where(condition, first[1], second[1])


def _function(term: Term, names: list[str]) -> Callable[..., Array]:
    """A term as a function of these variables, with no walk through it if it is constant or one operation."""
    if not term.free:
        constant = float(on_arrays(term))
        return lambda *_: constant
    if isinstance(term, App) and term.op in OPERATIONS and term.args == (*map(Var, names),) and not names[2:]:
        return OPERATIONS[term.op]
    return lambda *values: on_arrays(term, dict(zip(names, values, strict=True)))


def _chained(term: App) -> Loss:
    """The chain rule, with the partial derivatives of the outermost operation taken symbolically."""
    names, parts = [f"u{i}" for i in range(len(term.args))], list(map(_compiled, term.args))
    varying = [i for i, arg in enumerate(term.args) if arg.free]
    outer = term.rebuilt(Var(names[i]) if i in varying else arg for i, arg in enumerate(term.args))
    function = _function(term.rebuilt(map(Var, names)), names)
    partials = [(i, _function(derivative(outer, names[i]), names)) for i in varying]

    def at(margins: Array) -> Dual:
        values, slopes = zip(*[part(margins) for part in parts], strict=True)
        return function(*values), sum([partial(*values) * slopes[i] for i, partial in partials])

    return at


def _softplus(power: Dual, unit: float) -> Dual:
    """log(1 + exp(u)) overflows long before its value does."""
    return np.logaddexp(0, power[0]) / unit, special.expit(power[0]) * power[1] / unit


def _compiled(term: Term) -> Loss:
    match term:
        case _ if not term.free:
            constant = float(on_arrays(term)), 0.0
            return lambda _: constant
        case Var():
            return lambda margins: (margins, 1.0)
        case App("floor" | "ceil" | "sign"):
            return lambda margins: (on_arrays(term, dict.fromkeys(term.free, margins)), 0.0)
        case App("log" | "log2", (App("+", (Num(1), App("exp", (u,))) | (App("exp", (u,)), Num(1))),)):
            power, unit = _compiled(u), np.log(2) if term.op == "log2" else 1
            return lambda margins: _softplus(power(margins), unit)
        case App("abs", (inner,)):
            return _compiled(app("max", inner, -inner))
        case App("clip", (inner, low, high)):
            return _compiled(app("min", app("max", inner, low), high))
        case App("if", (condition, chosen, other)):
            first, second = _compiled(chosen), _compiled(other)
            return lambda t: _chosen(on_arrays(condition, dict.fromkeys(term.free, t)), first(t), second(t))
        case App("min" | "max" as op, args):
            first, rest = _compiled(app(op, *args[:-1]) if args[2:] else args[0]), _compiled(args[-1])
            wins = np.greater_equal if op == "max" else np.less
            return lambda t: _chosen(wins((one := first(t))[0], (other := rest(t))[0]), one, other)
        case App():
            return _chained(term)
    raise Undecided(f"{term} has no slope")


@functools.lru_cache(maxsize=64)
def margin_loss(source: str) -> Loss:
    """The function from margins to the loss and its slope. At a kink, the slope is that of one side."""
    loss = read_typed(Call("convex", (parse(source),))).children[0]
    if not isinstance(loss, Binder) or len(loss.names) != 1 or loss.free:
        raise InputError(f"a loss to train must be a function of the margin alone: {source}")

    def at(margins: Array) -> Dual:
        with np.errstate(all="ignore"):
            values, slopes = (p if np.ndim(p) else np.full_like(margins, p) for p in compiled(margins))
            # Far out, a slope such as that of 1/(1 + exp(t)) comes out as 0*inf.
            return values, slopes if math.isfinite(slopes.sum()) else np.nan_to_num(slopes)

    try:
        compiled = _compiled(loss.body)
        at(np.zeros(1))
    except Undecided as error:
        raise InputError(f"this loss cannot be trained: {error}") from None
    return at
