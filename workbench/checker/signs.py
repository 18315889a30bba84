"""The exact sign of a closed term: by balls, and where it may be zero, by algebra."""

import functools
import math

from ..language.terms import App, Num, Term, subterms
from .balls import enclose, ends, precision, root_polynomial
from .errors import Undecided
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


def _separation(term: Term) -> int | None:
    """Liouville's inequality: an algebraic term is zero or at least 2^-bits in size."""
    try:
        return _height(term) * _degree(term)
    except Undecided:
        return None


def _without_abs(term: Term) -> Term:
    term = term.map(_without_abs)
    if isinstance(term, App) and term.op == "abs":
        return term.args[0] if sign(term.args[0]) >= 0 else -term.args[0]
    return term


@functools.lru_cache(maxsize=1 << 14)
def sign(term: Term) -> int:
    """-1, 0 or 1, for a closed term that is known to be defined."""
    bits, separation = 64, None
    while bits <= (_MAX_PRECISION if separation else _MAX_PRECISION >> 3):
        if isinstance(term, Num):
            return (term.value > 0) - (term.value < 0)
        with precision(bits):
            ball = enclose(term)
        if ball > 0 or ball < 0:
            return 1 if ball > 0 else -1
        if separation and ball.is_finite() and max(map(abs, ends(ball))) * (1 << separation) < 1:
            return 0
        if bits == 64:
            term = _without_abs(normal(term))
            separation = _separation(term)
            separation = separation if separation and separation < _MAX_PRECISION else None
        bits *= 2
    raise Undecided(f"the sign of {str(term)[:200]} could not be settled")
