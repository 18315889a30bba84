"""Signs of sines and cosines as remainders: sin(pi*u) > 0 exactly when u % 2 lies in (0, 1)."""

import contextlib
import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from workbench.checker.arithmetic.polynomials import Ring, cancelled, to_term
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.evaluate import holds
from workbench.checker.operators import MIRRORED
from workbench.checker.rules.logic import replaced_in
from workbench.checker.statements import all_of
from workbench.checker.terms import (
    ONE,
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
    app,
    fresh,
    is_op,
    substitute,
    subterms,
)
from workbench.reading.parser import form

from .flattening import flattened, require_real
from .lifting import are_linear
from .procedures.conditions import sides_read

# The angle, in half turns, at which the sine first takes each value.
_ARCSINES = {
    Fraction(2 * sign, size): Fraction(sign, part) for size, part in ((2, 2), (4, 6)) for sign in (1, -1)
}
_ARCSINES[Fraction(0)] = Fraction(0)
# u counts half turns from the start of a crest that lasts w.
_ABOVE_LEVEL = {
    **{">": "0 < u % 2 < w", ">=": "u % 2 <= w", "==": "u % 2 == 0 or u % 2 == w"},
    **{"<=": "not (0 < u % 2 < w)", "<": "u % 2 > w", "!=": "u % 2 != 0 and u % 2 != w"},
}


def sine_comparison(comparison: Term) -> tuple[Term, str, Fraction, Term, Fraction] | None:
    """It says `wave op level`, for wave = sin(pi*(u + s)) and level = sin(pi*s). Those five are returned."""
    waves = [node for node in subterms(comparison) if is_op(node, "sin", "cos") and node.free]
    if not (waves and isinstance(comparison, App) and comparison.op in MIRRORED):
        return None
    ring = Ring(difference := comparison.args[0] - comparison.args[1])
    is_alone = ring.atoms == waves[:1] and defined(comparison) == TRUE
    if not is_alone or (line := ring.polynomial(difference)).total_degree() != 1:
        raise Undecided("the sine is not compared with a number")
    if (start := _ARCSINES.get(level := to_term(-line(0) / line.coefficient(0)).value)) is None:
        raise Undecided("the angle is no multiple of pi")
    half_turns, shift = cancelled(waves[0].children[0] / PI), Fraction(is_op(waves[0], "cos"), 2) - start
    op = comparison.op if line.coefficient(0) > 0 else MIRRORED[comparison.op]
    return waves[0], op, level, half_turns + shift if shift else half_turns, start


def _as_remainders(term: Term) -> Term:
    if not is_op(term, *MIRRORED):
        return term.map(_as_remainders)
    if not (found := sine_comparison(term)):
        return term
    _, op, _, half_turns, start = found
    if PI in subterms(half_turns):
        raise Undecided("the angle is no multiple of pi")
    return form(_ABOVE_LEVEL[op], u=half_turns, w=1 - 2 * start)


@functools.lru_cache(maxsize=256)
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
    conditions = tuple(by_sign(substitute(part, scaled)) for part in family.conditions)
    result = replace(family, conditions=conditions, body=_as_remainders(substitute(family.body, scaled)))
    return result, [scaled.get(name, Var(name)) for name in family.parameter_names]


def by_sign(condition: Term) -> Term:
    """`pi*a > 0` is `a > 0`."""
    match condition:
        case App("and" | "or" | "not"):
            return condition.map(by_sign)
        case App(op, (App("*", (first, rest)), right)) if op in MIRRORED and first == PI and right == ZERO:
            return app(op, rest, 0)
        case App(op, (left, App("*", (first, rest)))) if op in MIRRORED and first == PI and left == ZERO:
            return app(op, 0, rest)
    return condition


def _slope(term: Term, name: str, periods: list[Term]) -> Term:
    """The c such that shifting the variable by T adds c*T to the term, for T a multiple of all `periods`."""
    if name not in term.free or isinstance(term, Var):
        return ONE if term == Var(name) else ZERO
    if not isinstance(term, App):
        raise Undecided("the variable stands under a quantifier")
    slopes = [_slope(arg, name, periods) for arg in term.args]
    moving = [position for position, slope in enumerate(slopes) if slope != ZERO]
    if not moving or (term.op in MIRRORED and cancelled(slopes[0] - slopes[1]) == ZERO):
        return ZERO
    if term.op in ("+", "neg"):
        return cancelled(app(term.op, *slopes))
    first = moving[0]
    if not any(arg.free for position, arg in enumerate(term.args) if position != first):
        if term.op == "*" or (term.op == "/" and first == 0):
            return cancelled(app(term.op, *term.args[:first], slopes[first], *term.args[first + 1 :]))
        if term.op in ("floor", "ceil"):
            periods.append(1 / slopes[0])
            return slopes[0]
        if term.op in ("%", "sin", "cos", "tan") and first == 0:
            periods.append((term.args[1] if term.op == "%" else 2 * PI) / slopes[0])
            return ZERO
    raise Undecided("the formula is not periodic in the variable")


def period_of(formula: Term, name: str) -> Term:
    """A shift of the variable, other than 0, that changes neither the formula nor where it is defined."""
    periods: list[Term] = []
    if _slope(formula, name, periods) != ZERO or not periods or not holds(app("!=", periods[0], 0)):
        raise Undecided("the formula is not periodic in the variable")
    ratios = [cancelled(period / periods[0]) for period in periods]
    if not all(isinstance(ratio, Num) and ratio.value for ratio in ratios):
        raise Undecided("the periods have no common multiple")
    fractions = [ratio.value for ratio in ratios if isinstance(ratio, Num)]
    top, bottom = math.lcm(*(f.numerator for f in fractions)), math.gcd(*(f.denominator for f in fractions))
    return cancelled(periods[0] * Fraction(top, bottom))


def periods_of(variables: Sequence[Declaration], formulas: Sequence[Term]) -> dict[str, Term]:
    """The positive rational period of each real variable that the formulas round, if it has one."""
    periods: dict[str, Term] = {}
    whole = app("list", *formulas, *(domain for _, domain in variables if domain.free))
    if any(is_op(node, "%", "floor", "ceil") for node in subterms(whole)):
        for name in (name for name, domain in variables if domain == REALS):
            with contextlib.suppress(Rejected):
                if isinstance(period := period_of(whole, name), Num):
                    periods[name] = Num(abs(period.value))
    return periods


def within_one_period(variables: Sequence[Declaration], formulas: Sequence[Term]) -> list[Term]:
    """Bounds that lose no truth values. Without them a solver searches the integers for ever."""
    return [
        form("0 <= u < end", u=Var(name), end=end) for name, end in periods_of(variables, formulas).items()
    ]


def on_circle(family: Family) -> Family:
    """The same concepts, with a point of the unit circle for an angle that stands only in sin and cos."""
    plain = flattened(family)
    cosine, sine = (Var(fresh(name, plain.names)) for name in ("cosine", "sine"))
    angles = [node.children[0] for node in subterms(plain.body) if is_op(node, "sin", "cos")]
    for angle, (name, domain) in itertools.product(angles, plain.parameters):
        if not (domain == REALS and are_linear([angle]) and angle.free == cancelled(angle).free == {name}):
            continue
        parts = replaced_in(app("list", plain.body, *plain.conditions), app("cos", angle), cosine)
        body, *conditions = replaced_in(parts, app("sin", angle), sine).children
        kept = (declared for declared in plain.variables if declared[0] != name)
        variables = (*kept, (cosine.name, REALS), (sine.name, REALS))
        circle = app("==", cosine**2 + sine**2, 1)
        if not (
            found := replace(plain, variables=variables, conditions=(circle, *conditions), body=body)
        ).free:
            return found
    raise Undecided("no parameter is an angle")


def _is_linear(plain: Family) -> bool:
    return are_linear(sides_read(all_of([plain.body, *plain.conditions])))


def is_split(family: Family) -> bool:
    """Whether the formula is linear only once its products and cases are split."""
    with contextlib.suppress(Undecided):
        return not _is_linear(flattened(family)) and _is_linear(flattened(family, thorough=True))
    return False


@functools.lru_cache(maxsize=256)
def simplest(family: Family) -> tuple[Family, list[Term]]:
    """The same concepts in the form that suits a solver best, and the old parameters in terms of the new."""
    require_real(family)
    forms = [family]
    with contextlib.suppress(Undecided):
        forms = [flattened(family)]
        if not _is_linear(forms[0]):
            split = flattened(family, thorough=True)
            forms = [split] if _is_linear(split) else [*forms, split]
    for plain in forms:
        with contextlib.suppress(Undecided):
            return unwound(plain)
    return forms[0], [Var(name) for name in family.parameter_names]
