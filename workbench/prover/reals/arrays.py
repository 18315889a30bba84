"""Terms on arrays of floats. That may draw a figure or guide a search; it never decides an answer."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from workbench.checker.errors import Undecided
from workbench.checker.evaluate import unrolled
from workbench.checker.operators import TRANSCENDENTAL
from workbench.checker.statements import all_of
from workbench.checker.terms import App, Binder, Num, Term, Var, app

Array = Any

_CONSTANTS = {"pi": np.pi, "e": np.e, "oo": np.inf, "true": True, "false": False}
# Those with many arguments are folded from the left.
OPERATIONS = {
    **{"<": np.less, "<=": np.less_equal, "==": np.equal, "!=": np.not_equal},
    **{">=": np.greater_equal, ">": np.greater, "iff": np.equal},
    **{"and": np.logical_and, "or": np.logical_or, "not": np.logical_not},
    **{"+": np.add, "*": np.multiply, "/": np.divide, "^": np.power, "%": np.mod, "neg": np.negative},
    **{"min": np.minimum, "max": np.maximum, "implies": lambda a, b: np.logical_or(np.logical_not(a), b)},
    **{name: getattr(np, name) for name in ("abs", "floor", "ceil", "sign", "sqrt")},
    **{name: getattr(np, name) for name in TRANSCENDENTAL if hasattr(np, name)},
}
_SPECIAL = {"erf": "erf", "erfc": "erfc", "gamma": "gamma", "binomial": "binom", "factorial": "factorial"}
_MOST_TERMS = 1000


def _evaluated(term: Term, values: Mapping[str, Array]) -> Array:
    match term:
        case Num(number):
            return np.float64(number) if abs(number) < 10**300 else np.inf * (1 if number > 0 else -1)
        case Var(name) if name in values:
            return values[name]
        case App(op, ()) if op in _CONSTANTS:
            return _CONSTANTS[op]
        case App("root"):
            from workbench.checker.arithmetic.balls import enclose

            return float(enclose(term))
        case App("in", (element, App("R"))):
            return np.isfinite(_evaluated(element, values))
        case App("in", (element, App("Z" | "N" | "range" as domain, ends))):
            bounds = [
                app("<=", *pair) for pair in zip((*ends[:1], element), (element, *ends[1:]), strict=False)
            ]
            inside = [app(">=", element, 0)] if domain == "N" else bounds if ends else []
            return _evaluated(all_of([app("==", element, app("floor", element)), *inside]), values)
        case App("sauer", (size, degree)):
            from scipy import special

            n, d = _evaluated(size, values), _evaluated(degree, values)
            if not (highest := np.nanmax(d)) < _MOST_TERMS:
                raise Undecided("the sum is too long to evaluate in floats")
            return sum(special.binom(n, i) * (i <= d) for i in range(int(highest) + 1))
        case Binder("sum" | "min" | "max", variables, ()) if not any(domain.free for _, domain in variables):
            return _evaluated(unrolled(term, _MOST_TERMS), values)
        case App(op, args) if op in (*OPERATIONS, *_SPECIAL, "if", "clip"):
            parts = [_evaluated(arg, values) for arg in args]
            if op in _SPECIAL:
                from scipy import special

                return getattr(special, _SPECIAL[op])(*parts)
            if op in ("if", "clip"):
                return (np.where if op == "if" else np.clip)(*parts)
            is_folded = len(parts) > 1 or op in ("min", "max")
            return functools.reduce(OPERATIONS[op], parts) if is_folded else OPERATIONS[op](*parts)
    raise Undecided(f"{str(term)[:80]} cannot be evaluated in floats")


def on_arrays(term: Term, values: Mapping[str, Array] | None = None) -> Array:
    """The term's values, in the shape of its inputs, with nan where it has none."""
    values = values or {}
    with np.errstate(all="ignore"):
        found = _evaluated(term, values)
    return np.broadcast_to(found, np.broadcast_shapes(*map(np.shape, values.values())))


def as_float(term: Term) -> float:
    return float(on_arrays(term))
