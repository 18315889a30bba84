"""A loss of the language on arrays of floats, with slopes by the checker's own rules of differentiation."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from scipy import special

from ..checker.calculus import derivative
from ..language.errors import InputError
from ..language.parser import parse
from ..language.reading import read
from ..language.terms import ONE, App, Binder, Call, Num, Term, Var, app, is_op

Array = Any
Dual = tuple[Array, Array]  # values and slopes
Loss = Callable[[Array], Dual]

_CONSTANTS = {"pi": np.pi, "e": np.e}
_STEPS = {
    **{"<": np.less, "<=": np.less_equal, "==": np.equal, "!=": np.not_equal, ">=": np.greater_equal},
    **{">": np.greater, "and": np.logical_and, "or": np.logical_or, "not": np.logical_not},
    **{"floor": np.floor, "ceil": np.ceil, "sign": np.sign},
}
_SMOOTH = {
    **{"+": np.add, "*": np.multiply, "/": np.divide, "^": np.power, "neg": np.negative},
    **{name: getattr(np, name) for name in ("exp", "log", "log2", "sqrt", "sin", "cos", "tan")},
    **{name: getattr(np, name) for name in ("asin", "acos", "atan", "sinh", "cosh", "tanh")},
    **{name: getattr(np, name) for name in ("asinh", "acosh", "atanh")},
    **{"erf": special.erf, "erfc": special.erfc},
}


def _folded(operation: Any, values: list[Array]) -> Array:
    return functools.reduce(operation, values) if len(values) > 1 else operation(*values)


def _chosen(condition: Array, first: Dual, second: Dual) -> Dual:
    return np.where(condition, first[0], second[0]), np.where(condition, first[1], second[1])


def _smooth(term: App, parts: list[Dual], sloped: bool) -> Dual:
    """The chain rule, with the partial derivatives of the outermost operation taken symbolically."""
    value = _folded(_SMOOTH[term.op], [part[0] for part in parts])
    if not sloped:
        return value, 0.0
    slots = [arg if isinstance(arg, Num) else Var(f"u{i}") for i, arg in enumerate(term.args)]
    inputs = {f"u{i}": part for i, part in enumerate(parts)}
    varying = (f"u{i}" for i, arg in enumerate(term.args) if arg.free)
    outer = App(term.op, tuple(slots))
    return value, sum(_dual(derivative(outer, name), inputs, False)[0] * inputs[name][1] for name in varying)


def _dual(term: Term, inputs: Mapping[str, Dual], sloped: bool = True) -> Dual:
    match term:
        case Num(number):
            return float(number), 0.0
        case Var(name):
            return inputs[name]
        case App(op, ()) if op in _CONSTANTS:
            return _CONSTANTS[op], 0.0
        case App("log" | "log2" as op, (App("+", (one, power) | (power, one)),)) if one == ONE and is_op(
            power, "exp"
        ):
            # log(1 + exp(u)) overflows long before its value does.
            (u, slope), unit = _dual(power.children[0], inputs, sloped), np.log(2) if op == "log2" else 1
            return np.logaddexp(0, u) / unit, special.expit(u) * slope / unit
        case App("abs", (inner,)):
            return _dual(app("max", inner, -inner), inputs, sloped)
        case App("clip", (inner, low, high)):
            return _dual(app("min", app("max", inner, low), high), inputs, sloped)
        case App(op, args) if op in (*_STEPS, *_SMOOTH, "if", "min", "max"):
            parts = [_dual(arg, inputs, sloped) for arg in args]
            if op in _STEPS:
                return _folded(_STEPS[op], [part[0] for part in parts]), 0.0
            if op == "if":
                return _chosen(parts[0][0], parts[1], parts[2])
            if op in _SMOOTH:
                return _smooth(term, parts, sloped)
            return functools.reduce(lambda a, b: _chosen((a[0] >= b[0]) == (op == "max"), a, b), parts)
    raise InputError(f"{term} cannot be part of a loss that is trained", term.place)


def as_float(term: Term, **values: float) -> float:
    return float(_dual(term, {name: (value, 0.0) for name, value in values.items()}, False)[0])


def margin_loss(source: str) -> Loss:
    """The function from margins to the loss and its slope. At a kink, the slope is that of one side."""
    loss = read(Call("convex", (parse(source),))).children[0]
    if not isinstance(loss, Binder) or len(loss.names) != 1 or loss.free:
        raise InputError(f"a loss to train must be a function of the margin alone: {source}")

    def at(margins: Array) -> Dual:
        with np.errstate(all="ignore"):
            values, slopes = _dual(loss.body, {loss.names[0]: (margins, 1.0)})
        # Far out, a slope such as that of 1/(1 + exp(t)) comes out as 0*inf.
        return np.broadcast_to(values, margins.shape), np.nan_to_num(np.broadcast_to(slopes, margins.shape))

    return at
