"""Ball arithmetic: an enclosure of a term's value, or a ball that is not finite where it may have none."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import cast

from flint import acb, arb, ctx, fmpq, fmpq_poly, fmpz_poly

from ..errors import Undecided, Undefined
from ..operators import TRANSCENDENTAL
from ..terms import App, Binder, Num, Term, Var, is_op
from .polynomials import Polynomial, Ring, to_fmpq, whole

MAX_PRECISION = 1 << 17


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


def in_one_unknown(polynomial: Polynomial) -> fmpq_poly:
    coefficients = {sum(exponents): value for exponents, value in polynomial.terms()}
    return fmpq_poly([coefficients.get(degree, 0) for degree in range(max(coefficients, default=0) + 1)])


def root_polynomial(function: Term) -> fmpz_poly:
    """The integer polynomial inside `root(...)`."""
    if not isinstance(function, Binder) or (ring := Ring(function.body)).atoms != [Var(function.names[0])]:
        raise Undecided("root needs a polynomial with rational coefficients")
    return in_one_unknown(ring.polynomial(function.body)).numer()


def complex_roots(polynomial: fmpz_poly | fmpq_poly) -> list[acb]:
    # flint's stubs leave out the multiplicity that comes with each root.
    found = cast(list[tuple[acb, int]], polynomial.complex_roots()) if polynomial.degree() > 0 else []
    return [root for root, _ in found]


def real_roots(polynomial: fmpq_poly) -> list[tuple[fmpq, fmpq]]:
    """An interval around each, upward. flint keeps apart only roots of the same multiplicity."""
    return sorted(ends(root.real) for root in complex_roots(polynomial) if root.imag.is_zero())


@functools.lru_cache(maxsize=1 << 10)
def roots(function: Term, bits: int = 64) -> tuple[acb, ...]:
    """Balls around the distinct roots: the real ones upward, then the rest by real and imaginary part."""
    polynomial = root_polynomial(function)
    while bits <= max(MAX_PRECISION, ctx.prec):
        with precision(bits):
            found = complex_roots(polynomial)
            # e is transcendental, so no two algebraic numbers tie, and refinement ends.
            keys = [root.real + root.imag * arb(-100).exp() for root in found]
        ranked = sorted((not root.imag.is_zero(), *ends(keys[i]), i) for i, root in enumerate(found))
        if all(a[0] != b[0] or a[2] < b[1] for a, b in itertools.pairwise(ranked)):
            return tuple(found[position] for *_, position in ranked)
        bits *= 2
    raise Undecided("the roots could not be told apart")


def root_ball(term: Term, bits: int = 64) -> acb:
    found, index = roots(term.children[0], bits), whole(term.children[1])
    if index is None or not 0 <= index < len(found):
        raise Undefined(f"the polynomial has {len(found)} distinct root(s), counted from 0")
    return found[index]


@functools.lru_cache(maxsize=1 << 14)
def has_nonreal_root(term: Term) -> bool:
    if not is_op(term, "root"):
        return any(map(has_nonreal_root, term.children))
    try:
        return not root_ball(term).imag.is_zero()
    except Undefined:
        return False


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
    return _compiled(term, ctx.prec)(values or {})


def _power(base: arb, exponent: arb) -> arb:
    if exponent.is_integer() and abs(exponent) < 2**64:
        return _whole_power(base, int(ends(exponent)[0]))
    return base if base.is_zero() and exponent > 0 else (base.log() * exponent).exp()


_OPERATIONS: dict[str, Callable[..., arb]] = {
    **{op: getattr(arb, op) for op in (*TRANSCENDENTAL, "sqrt", "floor", "ceil") if op != "log2"},
    **{"+": arb.__add__, "*": arb.__mul__, "/": arb.__truediv__, "neg": arb.__neg__, "^": _power},
    **{"min": arb.min, "max": arb.max, "abs": abs, "sign": arb.sgn, "pi": arb.pi, "e": arb.const_e},
    "log2": lambda ball: ball.log() / arb.const_log2(),
}


def image(op: str, *balls: arb) -> arb:
    if op not in _OPERATIONS or not all(map(arb.is_finite, balls)):
        return arb.nan()
    is_chained = op in ("+", "*", "min", "max")
    return functools.reduce(_OPERATIONS[op], balls) if is_chained else _OPERATIONS[op](*balls)


def _variable(name: str, values: Mapping[str, arb]) -> arb:
    if name not in values:
        raise Undecided(f"{name} has no enclosure")
    return values[name]


@functools.lru_cache(maxsize=1 << 14)
def _compiled(term: Term, bits: int) -> Callable[[Mapping[str, arb]], arb]:
    match term:
        case Var(name):
            return functools.partial(_variable, name)
        case Num(value):
            constant = arb(to_fmpq(value))
        case App("root") if not has_nonreal_root(term):
            constant = root_ball(term, bits).real
        case App(op, args) if op in _OPERATIONS:
            parts = [_compiled(arg, bits) for arg in args]
            if term.free:
                return lambda values: image(op, *[part(values) for part in parts])
            constant = image(op, *(part({}) for part in parts))
        case _:
            raise Undecided(f"{str(term)[:80]} has no enclosure")
    return lambda _: constant
