"""Exact arithmetic on the extended reals.

A number is a rational, an infinity, or a closed term whose every operation is known to be defined.
"""

import functools
from collections.abc import Callable
from typing import TypeAlias

from flint import fmpq, fmpz

from ..errors import MAX_BITS, MAX_DIGITS, TooLarge, Undecided, Undefined
from ..operators import HOLDS_AT, TRANSCENDENTAL, record
from ..statements import conjuncts, form
from ..terms import OO, App, Num, Term, app
from .balls import enclose, ends, has_nonreal_root, precision
from .polynomials import to_fmpq, to_term
from .signs import is_real, off_zero

Number: TypeAlias = fmpq | Term
MINUS_OO = -OO
_ZERO, _ONE = fmpq(0), fmpq(1)


def as_term(number: Number) -> Term:
    if type(number) is fmpq:
        return to_term(number)
    if isinstance(number, Term):
        return number
    raise Undecided(f"{number!r} is not a number")


def is_infinite(number: Number) -> bool:
    return type(number) is not fmpq and as_term(number) in (OO, MINUS_OO)


def _finite(number: Number) -> Term:
    if is_infinite(number):
        raise Undecided("this operation is not defined for oo")
    return as_term(number)


def _within_limit(bits: int | fmpz) -> None:
    if bits > MAX_BITS:
        raise TooLarge(f"this number is past the limit of {MAX_DIGITS:,} digits")


def sign(number: Number) -> int:
    if type(number) is fmpq:
        return 1 if number > 0 else -1 if number < 0 else 0
    if is_infinite(number):
        return 1 if number == OO else -1
    if has_nonreal_root(number):
        raise Undecided("a number that is not real has no sign")
    return 0 if (ball := off_zero(number)) is None else 1 if ball.real > 0 else -1


def is_zero(number: Number) -> bool:
    """Unlike `sign`, this takes a number that is not real."""
    return off_zero(number) is None if isinstance(number, Term) and not is_infinite(number) else number == 0


def equal(left: Number, right: Number) -> bool:
    if type(left) is fmpq and type(right) is fmpq:
        return bool(left == right)
    return as_term(left) == as_term(right) or is_zero(add(left, negate(right)))


def negate(number: Number) -> Number:
    return -number if type(number) is fmpq else -as_term(number)


def add(left: Number, right: Number) -> Number:
    if type(left) is fmpq and type(right) is fmpq:
        return left + right
    infinite = {number for number in (left, right) if is_infinite(number)}
    if len(infinite) == 2:
        raise Undecided("oo - oo has no value")
    return infinite.pop() if infinite else as_term(left) + as_term(right)


def multiply(left: Number, right: Number) -> Number:
    if type(left) is fmpq and type(right) is fmpq:
        product = left * right
        _within_limit(product.height_bits())
        return product
    if is_infinite(left) or is_infinite(right):
        if not (direction := sign(left) * sign(right)):
            raise Undecided("0*oo has no value")
        return OO if direction > 0 else MINUS_OO
    if any(type(number) is fmpq and number == 0 for number in (left, right)):
        return _ZERO
    return as_term(left) * as_term(right)


def divide(top: Number, bottom: Number) -> Number:
    if is_zero(bottom):
        raise Undefined("a division by zero")
    return multiply(top, 1 / bottom if type(bottom) is fmpq else 1 / _finite(bottom))


def compare(left: Number, right: Number) -> int:
    """The sign of left - right."""
    if type(left) is fmpq and type(right) is fmpq:
        return 1 if left > right else -1 if left < right else 0
    if any(has_nonreal_root(as_term(number)) for number in (left, right)):
        raise Undecided("a number that is not real has no order")
    return 0 if as_term(left) == as_term(right) else sign(add(left, negate(right)))


def floor(number: Number) -> fmpq:
    if type(number) is fmpq:
        return fmpq(number.floor())
    for bits in (128, 1 << 10, 1 << 14, 2 * MAX_BITS):
        with precision(bits):
            ball = enclose(_finite(number))
        if ball.is_finite() and 4 * ball.rad() < 1:
            candidate = fmpq(ends(ball)[1].floor())
            return candidate if compare(number, candidate) >= 0 else candidate - 1
    raise Undecided("the floor could not be settled")


def integer(number: Number) -> int | None:
    """The number as an integer, or None if it is not one."""
    if isinstance(number, fmpq):
        return int(number.p) if number.q == 1 else None
    if is_infinite(number) or not is_real(number):
        return None
    below = floor(number)
    return None if compare(number, below) else int(below.p)


def _count(number: Number, role: str, signed: bool = False) -> int:
    count = integer(number)
    if count is None or (count < 0 and not signed):
        raise Undefined(f"{role} is not {'an integer' if signed else 'a natural number'}")
    return count


def power(base: Number, exponent: Number) -> Number:
    if is_infinite(exponent) and exponent == OO and compare(base, _ONE) > 0:
        return OO
    if is_infinite(base) and base == OO and sign(exponent) > 0:
        return OO
    if type(base) is not fmpq:
        _finite(base)
    if type(exponent) is not fmpq:
        _finite(exponent)
    if is_zero(base):
        if sign(exponent) < 0:
            raise Undefined("a division by zero")
        return _ZERO if sign(exponent) else _ONE
    if (count := integer(exponent)) is not None:
        if not isinstance(base, fmpq):
            return base**count
        if abs(base) == 1:
            return base ** (count % 2)
        _within_limit(abs(count) * (base.height_bits() - 1))
        result = base**count
        _within_limit(result.height_bits())
        return result
    if sign(base) < 0:
        raise Undefined("a root of a negative number")
    if type(base) is fmpq and type(exponent) is fmpq and exponent.q <= max(base.height_bits(), 2):
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return power(root, fmpq(exponent.p))
    if type(exponent) is fmpq and exponent == fmpq(1, 2):
        return app("sqrt", as_term(base))
    return as_term(base) ** as_term(exponent)


def binomial(top: Number, bottom: Number) -> Number:
    count = _count(bottom, "the lower argument of binomial", signed=True)
    size = integer(top)
    if count < 0 or (size is not None and 0 <= size < count):
        return _ZERO
    if size is not None and size >= 0:
        count = min(count, size - count)
        _within_limit(min(size, count * size.bit_length()))
        return fmpq(fmpz(size - count + 1).rising(count) // fmpz(1).rising(count))
    _within_limit(count * count.bit_length())
    factors = (divide(add(top, fmpq(-i)), fmpq(i + 1)) for i in range(count))
    return functools.reduce(multiply, [_ONE, *factors])


def sauer(size: Number, dimension: Number) -> Number:
    n = _count(size, "the first argument of sauer")
    d = n if is_infinite(dimension) and dimension == OO else _count(dimension, "the dimension", signed=True)
    if d >= n:
        return power(fmpq(2), fmpq(n))
    _within_limit(min(n, d * n.bit_length()))
    total, term = fmpz(0), fmpz(1)
    for i in range(d + 1):
        total, term = total + term, term * (n - i) // (i + 1)
    return fmpq(total)


def factorial(number: Number) -> Number:
    count = _count(number, "the argument of factorial")
    _within_limit(count * (count.bit_length() - 2))
    return fmpq(fmpz(1).rising(count))


def gamma(number: Number) -> Number:
    if sign(number) <= 0 and integer(number) is not None:
        raise Undefined("gamma at a pole")
    return app("gamma", _finite(number))


def transcendental(op: str, number: Number) -> Number:
    if op in ("exp", "log", "log2") and is_infinite(number) and number == OO:
        return OO
    argument = _finite(number)
    for condition in conjuncts(form(record(op).domain or "true", u=argument)):
        if isinstance(condition, App) and condition.args:
            sides = (to_fmpq(side.value) if isinstance(side, Num) else side for side in condition.args)
            if compare(*sides) not in HOLDS_AT[condition.op]:
                raise Undefined(record(op).outside.format(op))
    if type(number) is fmpq and number.q == 1 and int(number.p) in record(op).values:
        return fmpq(record(op).values[int(number.p)])
    return app(op, argument)


def absolute(number: Number) -> Number:
    return number if sign(number) >= 0 else negate(number)


def least(*numbers: Number) -> Number:
    return min(numbers, key=functools.cmp_to_key(compare))


def greatest(*numbers: Number) -> Number:
    return max(numbers, key=functools.cmp_to_key(compare))


OPERATIONS: dict[str, Callable[..., Number]] = {
    "+": lambda *numbers: functools.reduce(add, numbers),
    "*": lambda *numbers: functools.reduce(multiply, numbers),
    "neg": negate,
    "/": divide,
    "%": lambda top, bottom: add(top, negate(multiply(bottom, floor(divide(top, bottom))))),
    "^": power,
    "sqrt": lambda number: power(number, fmpq(1, 2)),
    "abs": absolute,
    "min": least,
    "max": greatest,
    "clip": lambda number, low, high: least(greatest(number, low), high),
    "floor": floor,
    "ceil": lambda number: -floor(negate(number)),
    "sign": lambda number: fmpq(sign(number)),
    "binomial": binomial,
    "factorial": factorial,
    "sauer": sauer,
    **{op: functools.partial(transcendental, op) for op in TRANSCENDENTAL},
    "gamma": gamma,
}
