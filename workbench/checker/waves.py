"""Signs of sines and cosines as remainders: sin(pi*u) > 0 exactly when u % 2 lies in (0, 1)."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from ..language.parser import form
from ..language.terms import (
    MIRRORED,
    PI,
    REALS,
    TRUE,
    ZERO,
    App,
    Declaration,
    Family,
    Num,
    Term,
    Var,
    all_of,
    app,
    is_op,
    substitute,
    subterms,
)
from .definedness import defined
from .errors import Undecided
from .polynomials import Ring, cancelled, to_term

_SIGN_OF_SINE = {
    **{">": "0 < u % 2 < 1", ">=": "u % 2 <= 1", "==": "u % 1 == 0"},
    **{"<=": "not (0 < u % 2 < 1)", "<": "u % 2 > 1", "!=": "u % 1 != 0"},
}


def _as_remainders(term: Term) -> Term:
    match term:
        case App(op, (App("sin" | "cos" as wave, (angle,)), right)) if op in MIRRORED and right == ZERO:
            half_turns = cancelled(angle / PI)
            if PI in subterms(half_turns) or defined(angle) != TRUE:
                raise Undecided("the angle is no multiple of pi")
            return form(_SIGN_OF_SINE[op], u=half_turns + Fraction(1, 2) if wave == "cos" else half_turns)
        case App(op, (left, App("sin" | "cos") as right)) if op in MIRRORED and left == ZERO:
            return _as_remainders(app(MIRRORED[op], right, left))
    return term.map(_as_remainders)


def unwound(family: Family) -> tuple[Family, list[Term]]:
    """The same concepts with no sine in the formula, and the old parameters in terms of the new.

    Parameters inside an angle are measured in units of pi, which permutes their real domain.
    A family with no sine comes back as it is.
    """
    angles = [
        node for node in subterms(family.body) if is_op(node, "sin", "cos") and PI not in subterms(node)
    ]
    inside = frozenset().union(*(angle.free for angle in angles))
    scaled = {
        name: PI * Var(name) for name, domain in family.parameters if name in inside and domain == REALS
    }
    if any(not domain.free.isdisjoint(scaled) for _, domain in family.parameters):
        raise Undecided("a domain depends on a frequency")
    conditions = tuple(_by_sign(substitute(part, scaled)) for part in family.conditions)
    result = replace(family, conditions=conditions, body=_as_remainders(substitute(family.body, scaled)))
    return result, [scaled.get(name, Var(name)) for name in family.parameter_names]


def _by_sign(condition: Term) -> Term:
    """`pi*a > 0` is `a > 0`."""
    match condition:
        case App("and", parts):
            return all_of(map(_by_sign, parts))
        case App(op, (App("*", (first, rest)), right)) if op in MIRRORED and first == PI and right == ZERO:
            return app(op, rest, 0)
        case App(op, (left, App("*", (first, rest)))) if op in MIRRORED and first == PI and left == ZERO:
            return app(op, 0, rest)
    return condition


def periods(term: Term, name: str) -> Iterator[Fraction]:
    """Shifts of the variable whose common multiples leave the term as it is."""
    match term:
        case _ if name not in term.free:
            return
        case App("%", (top, Num(modulus))) if modulus:
            ring = Ring(top)
            slopes = [
                (c, p) for c, p in ring.monomials(ring.polynomial(top)) if any(name in a.free for a in p)
            ]
            for slope, powers in slopes:
                if powers != {Var(name): 1}:
                    raise Undecided("the remainder is not of a linear term")
                yield abs(modulus / to_term(slope).value)
        case App(_, args):
            for arg in args:
                yield from periods(arg, name)
        case _:
            raise Undecided("the variable stands outside a remainder")


def within_one_period(variables: Sequence[Declaration], formulas: Sequence[Term]) -> list[Term]:
    """Bounds that lose no truth values of the formulas, for real variables in which they are periodic.

    Without them a solver searches the integers for ever.
    """
    bounds: list[Term] = []
    whole = app("list", *formulas, *(domain for _, domain in variables if domain.free))
    if not any(is_op(node, "%") for node in subterms(whole)) or defined(whole) != TRUE:
        return bounds
    for name in (name for name, domain in variables if domain == REALS):
        with contextlib.suppress(Undecided):
            if found := list(periods(whole, name)):
                top, bottom = (
                    math.lcm(*(p.numerator for p in found)),
                    math.gcd(*(p.denominator for p in found)),
                )
                bounds.append(form("0 <= u < period", u=Var(name), period=Fraction(top, bottom)))
    return bounds
