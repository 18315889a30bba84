"""The laws of sin and cos, for the normal form."""

import functools
import itertools
from fractions import Fraction

from flint import fmpq

from ..forms import form
from ..terms import ONE, PI, ZERO, App, Num, Term, app, is_op
from .polynomials import Ring, atoms, cancelled, monomial, to_term, whole, with_atoms

SINES = {
    Fraction(0): "0",
    Fraction(1, 6): "1/2",
    Fraction(1, 4): "sqrt(2)/2",
    Fraction(1, 3): "sqrt(3)/2",
    Fraction(1, 2): "1",
}
_MAX_MULTIPLE = 8
_MAX_SUMMANDS = 4
Pair = tuple[Term, Term]  # the sine and the cosine of one angle


def _sine(half_turns: Fraction) -> Term:
    acute = min(half_turns % 1, 1 - half_turns % 1)
    size = form(SINES[acute]) if acute in SINES else app("sin", Num(acute) * PI)
    return size if half_turns % 2 < 1 else -size


def _added(first: Pair, second: Pair) -> Pair:
    return first[0] * second[1] + first[1] * second[0], first[1] * second[1] - first[0] * second[0]


def _multiple(angle: Term, count: int) -> Pair:
    return functools.reduce(_added, [(app("sin", angle), app("cos", angle))] * count)


def _of_monomial(coefficient: fmpq, powers: dict[Term, int]) -> Pair:
    if powers == {PI: 1}:
        half_turns = to_term(coefficient).value
        return _sine(half_turns), _sine(half_turns + Fraction(1, 2))
    count = abs(int(coefficient.p)) if powers and abs(coefficient.p) <= _MAX_MULTIPLE else 1
    total = _multiple(monomial(abs(coefficient) / count, powers), count)
    return total[0] if coefficient > 0 else -total[0], total[1]


def sine_and_cosine(angle: Term) -> Pair:
    """Both, by the addition formulas, for an angle in normal form."""
    ring = Ring(angle)
    top, bottom = ring.fraction(angle)
    if not bottom.is_one() or len(top) > _MAX_SUMMANDS:
        return app("sin", angle), app("cos", angle)
    total = ZERO, ONE
    for parts in ring.monomials(top):
        total = _added(total, _of_monomial(*parts))
    return total


def over_common_angles(term: Term) -> Term:
    """sin(x) and cos(x/2) in terms of the sine and cosine of x/2."""
    angles = dict.fromkeys(
        atom.children[0] for atom in atoms(term) if is_op(atom, "sin", "cos") and atom.free
    )
    for angle, part in itertools.permutations(angles, 2):
        if 1 < (count := whole(cancelled(angle / part)) or 0) <= _MAX_MULTIPLE:
            sine, cosine = _multiple(part, count)
            changes = {app("sin", angle): sine, app("cos", angle): cosine}
            return with_atoms(term, changes)
    return term


def of_inverse(op: str, angle: Term) -> Term | None:
    """sin or cos of an arcsine or an arctangent."""
    match op, angle:
        case _, App("asin", (inner,)):
            return inner if op == "sin" else form("sqrt(1 - u^2)", u=inner)
        case _, App("atan", (inner,)):
            return form("u/sqrt(1 + u^2)" if op == "sin" else "1/sqrt(1 + u^2)", u=inner)
    return None
