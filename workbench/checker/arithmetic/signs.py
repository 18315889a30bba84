"""The exact sign of a closed term: by balls, and where it may be zero, by algebra."""

import contextlib
import functools
import math

from ..errors import Undecided
from ..terms import App, Num, Term, app, subterms
from .balls import enclose, ends, precision, root_polynomial
from .normal import normal

_MAX_PRECISION = 1 << 17


def _height(term: Term) -> int:
    """An upper bound, in bits, on the Weil height of an algebraic term."""
    match term:
        case Num(value):
            return max(abs(value.numerator), value.denominator).bit_length()
        case App("+", args):
            return sum(map(_height, args)) + len(args).bit_length()
        case App("*" | "/" | "neg" | "abs" | "sqrt", args):
            return sum(map(_height, args))
        case App("^", (base, Num(exponent))):
            return math.ceil(abs(exponent) * _height(base))
        case App("root", (function, _)):
            return int(sum(abs(c) for c in root_polynomial(function).coeffs()).bit_length())
    raise Undecided("not algebraic")


def _degree(term: Term) -> int:
    """An upper bound on the degree of the field that the term's radicals generate."""
    degree = 1
    for node in set(subterms(term)):
        match node:
            case App("sqrt"):
                degree *= 2
            case App("^", (_, Num(exponent))):
                degree *= exponent.denominator
            case App("root", (function, _)):
                degree *= root_polynomial(function).degree()
    return degree


def separation(term: Term) -> int | None:
    """Liouville's inequality: an algebraic term is zero or at least 2^-bits in size."""
    try:
        return _height(term) * _degree(term)
    except Undecided:
        return None


def _simplified(term: Term) -> Term:
    """A term of the same sign, which is algebraic if the laws of exp and log make it so."""
    with contextlib.suppress(Undecided):
        term = normal(term)
        if separation(term) is None and separation(power := normal(app("exp", term) - 1)) is not None:
            return power
    return term


@functools.lru_cache(maxsize=1 << 14)
def sign(term: Term) -> int:
    """-1, 0 or 1, for a closed term that is known to be defined."""
    bits, gap = 64, None
    while bits <= (_MAX_PRECISION if gap else _MAX_PRECISION >> 3):
        if isinstance(term, Num):
            return (term.value > 0) - (term.value < 0)
        with precision(bits):
            ball = enclose(term)
        if ball > 0 or ball < 0:
            return 1 if ball > 0 else -1
        if gap and ball.is_finite() and max(map(abs, ends(ball))) * (1 << gap) < 1:
            return 0
        if bits == 128:
            gap = separation(term := _simplified(term))
            gap = gap if gap and gap < _MAX_PRECISION else None
        bits *= 2
    raise Undecided(f"the sign of {str(term)[:200]} could not be settled")
