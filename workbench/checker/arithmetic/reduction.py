"""Cancel a quotient of polynomials under the relations between its atoms: roots, exponentials and angles."""

import functools
import itertools
import math
from collections.abc import Callable
from fractions import Fraction

from flint import fmpq

from ..errors import TooLarge
from ..statements import form
from ..terms import ONE, PI, ZERO, App, Num, Term, Var, app, is_op
from .polynomials import Polynomial, Ring, atoms, cancelled, monomial, to_term, whole, with_atoms

SINES = {
    Fraction(0): "0",
    Fraction(1, 6): "1/2",
    Fraction(1, 4): "sqrt(2)/2",
    Fraction(1, 3): "sqrt(3)/2",
    Fraction(1, 2): "1",
}
_MAX_MULTIPLE = 8
_MAX_ANGLES = 4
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
    if not bottom.is_one() or len(top) > _MAX_ANGLES:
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


MAX_EXPANDED = 200
_MAX_SUMMANDS = 1000
_Family = tuple[str, Term]


def unit(family: _Family, degree: int) -> Term:
    """The atom whose `degree`-th power is exp(term), for the kind "exp", or else the term itself."""
    kind, term = family
    if kind == "exp":
        return app("exp", term if degree == 1 else cancelled(term / degree))
    return term if degree == 1 else app("sqrt", term) if degree == 2 else term ** Fraction(1, degree)


@functools.lru_cache(maxsize=1 << 12)
def as_unit(atom: Term) -> tuple[_Family, int] | None:
    match atom:
        case App("sqrt", (base,)):
            return ("root", base), 2
        case App("^", (base, Num(exponent))) if exponent.numerator == 1:
            return ("root", base), exponent.denominator
        case App("exp", (exponent,)):
            lead = Ring(exponent).fraction(exponent)[0].leading_coefficient()
            return (("exp", cancelled(exponent * int(lead.q))), int(lead.q)) if lead.p == 1 else None
    return None


def _over_common_units(term: Term) -> Term:
    """exp(x/2) and exp(x/3) as powers of exp(x/6), and likewise for roots."""
    found = {atom: described for atom in atoms(term) if (described := as_unit(atom))}
    common: dict[_Family, int] = {}
    for family, degree in found.values():
        common[family] = math.lcm(common.get(family, 1), degree)
    changed = {
        atom: unit(family, common[family]) ** (common[family] // degree)
        for atom, (family, degree) in found.items()
        if degree < common[family] <= MAX_EXPANDED
    }
    return with_atoms(term, changed) if changed else over_common_angles(term)


def _relation(atom: Term) -> tuple[int, Term] | None:
    """A power of the atom that is free of it, with its value."""
    if is_op(atom, "abs"):
        return 2, atom.children[0] ** 2
    if is_op(atom, "cos"):
        return 2, 1 - app("sin", *atom.children) ** 2
    described = as_unit(atom)
    return (described[1], described[0][1]) if described and described[0][0] == "root" else None


def _written(ring: Ring, parts: tuple[Polynomial, Polynomial], power: Callable[[Term, int], Term]) -> Term:
    def product(coefficient: fmpq, powers: dict[Term, int]) -> Term:
        return app("*", monomial(coefficient, {}), *(power(*pair) for pair in powers.items()))

    top, bottom = (app("+", *(product(*each) for each in ring.monomials(part))) for part in parts)
    return top / bottom


def _lowered(term: Term) -> tuple[Term, bool]:
    """The cancelled term, or one in which the powers of some atoms are lower; and which of the two."""
    ring = Ring(term)
    top, bottom = ring.fraction(term)
    if len(top) + len(bottom) > _MAX_SUMMANDS and not all(isinstance(atom, Var) for atom in ring.atoms):
        raise TooLarge("the normal form is too long")
    lower: dict[Term, Callable[[int], Term]] = {}
    for position, atom in enumerate(ring.atoms):
        relation, described = _relation(atom), as_unit(atom)
        if not (relation or described):
            continue
        below = min(int(exponents[position]) for exponents in bottom.monoms())
        if relation and 0 < below < relation[0] <= MAX_EXPANDED and not is_op(atom, "cos"):
            # A root that divides the denominator is not zero, and moves to the numerator.
            top, bottom = (part * ring.generators[atom] ** (relation[0] - below) for part in (top, bottom))
        used = [int(exponents[position]) for part in (top, bottom) for exponents in part.monoms()]
        if relation and max(used) >= relation[0]:
            lower[atom] = functools.partial(_by_relation, atom, *relation)
        elif described and any(used) and (shared := math.gcd(described[1], *used)) > 1:
            lower[atom] = functools.partial(
                _by_relation, atom, shared, unit(described[0], described[1] // shared)
            )
    if lower:
        return _written(ring, (top, bottom), lambda atom, n: lower.get(atom, atom.__pow__)(n)), True
    return ring.term(top) if (divisor := ring.term(bottom)) == ONE else ring.term(top) / divisor, False


def _by_relation(atom: Term, degree: int, value: Term, exponent: int) -> Term:
    whole_part, rest = divmod(exponent, degree)
    return app("*", *([value**whole_part] if whole_part else []), *([atom**rest] if rest else []))


@functools.lru_cache(maxsize=1 << 10)
def reduced(term: Term) -> Term:
    """The term as one polynomial over another. It is defined and equal wherever the term is defined."""
    for _ in range(8):
        common = _over_common_units(term)
        is_last, (term, changed) = common is term, _lowered(common)
        if is_last and not changed:
            return term
    return cancelled(term)
