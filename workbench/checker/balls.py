"""Ball arithmetic: an enclosure of a term's value, or a ball that is not finite where it may have none."""

import contextlib
import functools
from collections.abc import Iterator, Mapping
from typing import Any

from flint import arb, ctx, fmpq, fmpz_poly

from ..language.terms import TRANSCENDENTAL, App, Binder, Num, Term, Var
from .errors import Undecided, Undefined
from .polynomials import Ring, to_fmpq, whole


@contextlib.contextmanager
def precision(bits: int) -> Iterator[None]:
    before, ctx.prec = ctx.prec, bits
    try:
        yield
    finally:
        ctx.prec = before


def ends(ball: arb) -> tuple[fmpq, fmpq]:
    """The exact ends of a finite ball."""
    parts = [number.man_exp() for number in (ball.mid(), ball.rad())] if ball.is_finite() else []
    if not parts or any(abs(exponent) > 10_000_000 for _, exponent in parts):
        raise Undecided("the enclosure is too wide or too far out")
    middle, radius = (fmpq(mantissa) * fmpq(2) ** int(exponent) for mantissa, exponent in parts)
    return middle - radius, middle + radius


def root_polynomial(function: Term) -> fmpz_poly:
    """The integer polynomial inside `root(...)`."""
    if not isinstance(function, Binder):
        raise Undecided("root needs a polynomial")
    ring = Ring(function.body)
    if ring.atoms != [Var(function.names[0])]:
        raise Undecided("root needs a polynomial with rational coefficients")
    coefficients = {int(degree): value for (degree,), value in ring.polynomial(function.body).terms()}
    scale = functools.reduce(lambda product, value: product.lcm(value.q), coefficients.values(), fmpq(1).q)
    return fmpz_poly(
        [(coefficients.get(i, fmpq(0)) * scale).p for i in range(max(coefficients, default=0) + 1)]
    )


def real_root(function: Term, position: Term) -> arb:
    """A ball around one root and no other. Distinct real roots count upward from 0."""
    polynomial, index = root_polynomial(function), whole(position)
    found = polynomial.complex_roots() if polynomial.degree() > 0 else []
    roots = sorted((root.real for root, _ in found if root.imag.is_zero()), key=lambda ball: ends(ball)[0])
    if index is None or not 0 <= index < len(roots):
        raise Undefined(f"the polynomial has {len(roots)} real root(s), counted from 0")
    return roots[index]


def _whole_power(base: arb, exponent: int) -> arb:
    if exponent < 0:
        return 1 / _whole_power(base, -exponent)
    if exponent and base.contains(0):
        # flint gives nan here.
        reach = base.abs_upper()
        top = arb(0) if reach.is_zero() else reach**exponent
        return top.union(-top if exponent % 2 else arb(0))
    return base**exponent


def enclose(term: Term, values: Mapping[str, arb] | None = None) -> arb:
    """A ball that holds the term for all values in the given balls. Test it with `is_finite` first."""
    match term:
        case Num(value):
            return arb(to_fmpq(value))
        case Var(name) if values and name in values:
            return values[name]
        case App("pi"):
            return arb.pi()
        case App("e"):
            return arb.const_e()
        case App("root", (function, position)):
            return real_root(function, position)
        case App(op, args) if args:
            balls = [enclose(arg, values) for arg in args]
            if not all(ball.is_finite() for ball in balls):
                return arb.nan()
            if op == "^" and (exponent := whole(args[1])) is not None:
                return _whole_power(balls[0], exponent)
            return _apply(op, balls)
    raise Undecided(f"{term} has no enclosure")


def _apply(op: str, balls: list[Any]) -> arb:
    first = balls[0]
    match op:
        case "+" | "*" | "min" | "max":
            combine = {"+": arb.__add__, "*": arb.__mul__, "min": arb.min, "max": arb.max}[op]
            return functools.reduce(combine, balls)
        case "neg":
            return -first
        case "/":
            return first / balls[1]
        case "^":
            return (first.log() * balls[1]).exp()
        case "abs":
            return abs(first)
        case "log2":
            return first.log() / arb(2).log()
        case _ if op in (*TRANSCENDENTAL, "sqrt"):
            return getattr(first, op)()
    raise Undecided(f"`{op}` has no enclosure")
