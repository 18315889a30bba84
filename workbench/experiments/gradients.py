"""A loss of the language on arrays of floats, with slopes by the checker's own rules of differentiation."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from scipy import special

from ..checker.calculus import derivative
from ..checker.errors import Undecided
from ..checker.terms import ONE, App, Binder, Call, Term, Var, app
from ..prover.reals.arrays import on_arrays
from ..reading.doubts import read_typed
from ..reading.errors import InputError
from ..reading.parser import parse

Array = Any
Dual = tuple[Array, Array]  # values and slopes
Loss = Callable[[Array], Dual]


def _chosen(condition: Array, first: Dual, second: Dual) -> Dual:
    return np.where(condition, first[0], second[0]), np.where(condition, first[1], second[1])


def _chained(term: App, parts: list[Dual]) -> Dual:
    """The chain rule, with the partial derivatives of the outermost operation taken symbolically."""
    outer = App(term.op, tuple(Var(f"u{i}") if arg.free else arg for i, arg in enumerate(term.args)))
    values = {f"u{i}": part[0] for i, part in enumerate(parts)}
    slopes = (on_arrays(derivative(outer, f"u{i}"), values) * part[1] for i, part in enumerate(parts))
    return on_arrays(outer, values), sum(slopes)


def _dual(term: Term, margin: Mapping[str, Array]) -> Dual:
    match term:
        case _ if not term.free:
            return on_arrays(term), 0.0
        case Var(name):
            return margin[name], 1.0
        case App("floor" | "ceil" | "sign"):
            return on_arrays(term, margin), 0.0
        case App("log" | "log2", (App("+", (one, App("exp", (u,))) | (App("exp", (u,)), one)),)) if (
            one == ONE
        ):
            # log(1 + exp(u)) overflows long before its value does.
            (power, slope), unit = _dual(u, margin), np.log(2) if term.op == "log2" else 1
            return np.logaddexp(0, power) / unit, special.expit(power) * slope / unit
        case App("abs", (inner,)):
            return _dual(app("max", inner, -inner), margin)
        case App("clip", (inner, low, high)):
            return _dual(app("min", app("max", inner, low), high), margin)
        case App("if", (condition, chosen, other)):
            return _chosen(on_arrays(condition, margin), _dual(chosen, margin), _dual(other, margin))
        case App("min" | "max" as op, args):
            parts = (_dual(arg, margin) for arg in args)
            return functools.reduce(lambda a, b: _chosen((a[0] >= b[0]) == (op == "max"), a, b), parts)
        case App(_, args):
            return _chained(term, [_dual(arg, margin) for arg in args])
    raise Undecided(f"{term} has no slope")


def margin_loss(source: str) -> Loss:
    """The function from margins to the loss and its slope. At a kink, the slope is that of one side."""
    loss = read_typed(Call("convex", (parse(source),))).children[0]
    if not isinstance(loss, Binder) or len(loss.names) != 1 or loss.free:
        raise InputError(f"a loss to train must be a function of the margin alone: {source}")

    def at(margins: Array) -> Dual:
        try:
            with np.errstate(all="ignore"):
                values, slopes = _dual(loss.body, {loss.names[0]: margins})
        except Undecided as error:
            raise InputError(f"this loss cannot be trained: {error}") from None
        # Far out, a slope such as that of 1/(1 + exp(t)) comes out as 0*inf.
        return np.broadcast_to(values, margins.shape), np.nan_to_num(np.broadcast_to(slopes, margins.shape))

    return at
