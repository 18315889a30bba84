"""Fast ball values of terms at sample points. They guide the search, and prove nothing.

Two values tie if their balls overlap, so ties need no tolerance and any scale will do.
"""

import functools
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from flint import arb

from workbench.checker.arithmetic.balls import enclose, precision
from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.errors import Undecided
from workbench.checker.operators import HOLDS_AT, TRANSCENDENTAL
from workbench.checker.terms import App, Num, Term, Var

BITS = 320
Point = Mapping[str, arb]
Compiled = Callable[[Point], Any]
_NAN = arb.nan()


def sign(ball: arb) -> int:
    return 1 if ball > 0 else -1 if ball < 0 else 0


def order(left: arb, right: arb) -> int:
    return 1 if left > right else -1 if left < right else 0


def at(term: Term, point: Point) -> Any:
    """A ball, which is not finite where the term has no value; or a truth value."""
    return _compiled(term)(point)


def _power(base: arb, exponent: arb) -> arb:
    if base.contains(0) and base.is_finite():
        return arb(0, (base.abs_upper() ** exponent).abs_upper()) if exponent > 0 else _NAN
    return base**exponent


def _whole_power(base: arb, count: int) -> arb:
    if count < 0:
        return 1 / _whole_power(base, -count)
    return base * base if count == 2 else _power(base, arb(count)) if count else arb(1)


def _is_whole(ball: arb, signed: bool) -> bool:
    return ball.is_finite() and ball.contains_integer() and (signed or not ball < 0)


def _holds(op: str, left: arb, right: arb) -> bool:
    return not (left.is_nan() or right.is_nan()) and order(left, right) in HOLDS_AT[op]


_BINARY: dict[str, Any] = {"+": operator.add, "*": operator.mul, "/": operator.truediv, "^": _power}
_BINARY |= {"min": arb.min, "max": arb.max}
_BINARY["binomial"] = lambda n, k: (n - k + 1).rising(k) * (k + 1).rgamma()
_UNARY: dict[str, Any] = {name: getattr(arb, name) for name in TRANSCENDENTAL if name != "log2"} | {
    "neg": operator.neg,
    "abs": abs,
    "factorial": lambda u: (u + 1).gamma(),
    "not": operator.not_,
    "sqrt": lambda u: _power(u, arb(0.5)),
    "log2": lambda u: u.log() / arb.const_log2(),
    "sign": lambda u: arb(sign(u)) if u.is_finite() else _NAN,
    "floor": lambda u: u.upper().floor(),
    "ceil": lambda u: u.lower().ceil(),
}


def _joined(combine: Callable[[Any, Any], Any], left: Compiled, right: Compiled) -> Compiled:
    return lambda point: combine(left(point), right(point))


@functools.lru_cache(maxsize=1 << 15)
def _compiled(term: Term) -> Compiled:
    match term:
        case Var(name):
            return operator.itemgetter(name)
        case App("true" | "false" | "oo" as name):
            constant = arb.pos_inf() if name == "oo" else name == "true"
            return lambda _: constant
        case Num() | App("pi" | "e" | "root"):
            with precision(BITS):
                ball = enclose(term)
            return lambda _: ball
        case App("in", (element, App("Z" | "N" as whole_numbers))):
            inner = _compiled(element)
            return lambda point: _is_whole(inner(point), whole_numbers == "Z")
        case App(op, args):
            return _application(op, args, [_compiled(arg) for arg in args])
    raise Undecided(f"{str(term)[:80]} is not a formula of a loss")


def _application(op: str, args: tuple[Term, ...], parts: list[Compiled]) -> Compiled:
    first = parts[0] if parts else _compiled(Num(Fraction(0)))
    if op == "^" and (count := whole(args[1])) is not None:
        return lambda point: _whole_power(first(point), count)
    if op in _BINARY or op in HOLDS_AT:
        combine = _BINARY.get(op) or functools.partial(_holds, op)
        return functools.reduce(functools.partial(_joined, combine), parts)
    if op in _UNARY:
        function = _UNARY[op]
        return lambda point: function(first(point))
    match op:
        case "and" | "or":
            quantifier = all if op == "and" else any
            return lambda point: quantifier(part(point) for part in parts)
        case "implies":
            return lambda point: not first(point) or parts[1](point)
        case "iff":
            return lambda point: first(point) == parts[1](point)
        case "if":
            return lambda point: parts[1 if first(point) else 2](point)
        case "clip":
            return lambda point: first(point).max(parts[1](point)).min(parts[2](point))
    raise Undecided(f"`{op}` is not supported in a loss")
