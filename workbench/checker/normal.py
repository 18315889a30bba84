"""A normal form under the laws of exp, log and powers.

Wherever a term is defined, its normal form is defined and has the same value. The converse fails,
so a rule that uses it must establish separately that the term is defined.
"""

import functools
import math
from fractions import Fraction

from flint import fmpq, fmpz

from ..language.parser import form
from ..language.terms import ONE, PI, ZERO, App, E, Num, Term, app, is_op
from .errors import TooLarge, Undefined
from .polynomials import Ring, cancelled, monomial, to_term, whole

_DEFINITIONS = {
    "sinh": "(exp(u) - exp(-u))/2",
    "cosh": "(exp(u) + exp(-u))/2",
    "tanh": "(exp(2*u) - 1)/(exp(2*u) + 1)",
    "asinh": "log(u + sqrt(u^2 + 1))",
    "acosh": "log(u + sqrt(u^2 - 1))",
    "atanh": "(log(1 + u) - log(1 - u))/2",
    "log2": "log(u)/log(2)",
    "erfc": "1 - erf(u)",
    "tan": "sin(u)/cos(u)",
}
_SINES = {
    Fraction(1, 6): "1/2",
    Fraction(1, 4): "sqrt(2)/2",
    Fraction(1, 3): "sqrt(3)/2",
    Fraction(1, 2): "1",
}
_MAX_EXPANDED = 200


@functools.lru_cache(maxsize=1 << 14)
def normal(term: Term) -> Term:
    """The normal form of a number-valued term."""
    result = cancelled(_rewritten(term))
    # Expansion makes new powers of roots, which reduce in turn.
    for _ in range(4):
        if (again := _rewritten(result)) == result:
            break
        result = cancelled(again)
    return result


def _rewritten(term: Term) -> Term:
    match term:
        case App("+" | "*" | "/" | "neg"):
            return term.map(_rewritten)
        case App("^", (base, exponent)):
            return _power(base, normal(exponent))
        case App("sqrt", (inner,)):
            return _power(inner, Num(Fraction(1, 2)))
        case App("e"):
            return app("exp", 1)
        case App(op, (inner,)) if op in _DEFINITIONS:
            return _rewritten(form(_DEFINITIONS[op], u=inner))
        case App("exp", (inner,)):
            return _exponential(normal(inner))
        case App("log", (inner,)):
            return _logarithm(normal(inner))
        case App("sin" | "cos" as op, (inner,)):
            return _circular(op, normal(inner))
        case App("binomial", (top, bottom)) if (count := whole(normal(bottom))) is not None:
            return _rewritten(_falling(top, count))
        case App("sauer", (size, dimension)) if (count := whole(normal(dimension))) is not None:
            if count > _MAX_EXPANDED:
                raise TooLarge("the sum is too long to expand")
            return _rewritten(app("+", *(_falling(size, i) for i in range(count + 1))))
        case App("atan" | "asin" | "erf", (inner,)) if normal(inner) == ZERO:
            return ZERO
        case App("abs" | "min" | "max" | "floor" | "ceil" | "erf" | "atan" | "asin" | "binomial" | "sauer"):
            return term.map(normal)
    return term


def _falling(top: Term, count: int) -> Term:
    if count > _MAX_EXPANDED:
        raise TooLarge("the binomial is too long to expand")
    return app("*", *(top - i for i in range(count))) / math.factorial(count) if count >= 0 else ZERO


def _power(base: Term, exponent: Term) -> Term:
    if base == E:
        return _exponential(exponent)
    if not isinstance(exponent, Num):
        base = normal(base)
        if is_op(base, "exp") or (isinstance(base, Num) and base.value > 0):
            return _exponential(normal(exponent * app("log", base)))
        return base**exponent
    ratio = exponent.value
    if ratio.denominator == 1:
        base = _rewritten(base)
        if is_op(base, "sqrt") and abs(ratio) >= 2:
            return base.children[0] ** (ratio // 2) * base ** (ratio % 2)
        return base**exponent
    base = normal(base)
    if base in (ZERO, ONE):
        return base
    if is_op(base, "exp"):
        return _exponential(normal(base.children[0] * exponent))
    root = app("sqrt", base) if ratio.denominator == 2 else base ** Fraction(1, ratio.denominator)
    return root if ratio.numerator == 1 else root**ratio.numerator


def _exponential(exponent: Term) -> Term:
    ring = Ring(exponent)
    top, bottom = ring.fraction(exponent)
    if not bottom.is_one():
        return app("exp", exponent)
    factors = []
    for coefficient, powers in ring.monomials(top):
        atom = monomial(fmpq(1), powers)
        if is_op(atom, "log"):
            factors.append(_power(atom.children[0], to_term(coefficient)))
        elif abs(coefficient.p) > _MAX_EXPANDED:
            factors.append(app("exp", monomial(coefficient, powers)))
        else:
            unit = app("exp", monomial(fmpq(1, coefficient.q), powers))
            factors.append(unit if coefficient.p == 1 else unit ** int(coefficient.p))
    return app("*", *factors)


def _logarithm(argument: Term) -> Term:
    """log |argument|, as a sum over its irreducible factors, none of which can vanish."""
    ring = Ring(argument)
    parts: list[Term] = []
    for sign, polynomial in zip((1, -1), ring.fraction(argument), strict=True):
        if polynomial.is_zero():
            raise Undefined("the logarithm of 0")
        content, factors = polynomial.factor()
        for side, integer in ((sign, abs(content.p)), (-sign, content.q)):
            parts += [side * int(n) * app("log", int(p)) for p, n in fmpz(integer).factor_smooth(16)]
        parts += [sign * int(n) * _logarithm_of_factor(ring.term(factor)) for factor, n in factors]
    return app("+", *parts)


def _logarithm_of_factor(factor: Term) -> Term:
    match factor:
        case App("exp", (inner,)):
            return inner
        case App("abs", (inner,)):
            return _logarithm(inner)
        case App("sqrt", (inner,)):
            return _logarithm(inner) / 2
        case App("^", (base, Num() as exponent)):
            return _logarithm(base) * exponent
    return app("log", app("abs", factor))


def _circular(op: str, angle: Term) -> Term:
    turns = cancelled(angle / PI)
    if not isinstance(turns, Num):
        return app(op, angle)
    half_turns = (turns.value + (Fraction(1, 2) if op == "cos" else 0)) % 2
    acute = min(half_turns % 1, 1 - half_turns % 1)
    size = form(_SINES[acute]) if acute in _SINES else app("sin", acute * PI) if acute else ZERO
    return size if half_turns < 1 else -size
