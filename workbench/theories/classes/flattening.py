"""Rewrite a formula as sign conditions, so that point and parameters meet only in sums and products.

Where the formula is defined, the result has its truth value, whatever value an undefined subterm is given.
A function that mixes point and parameters stays in place if no rewriting fits it.
"""

import functools
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction

from workbench.checker.arithmetic.polynomials import Polynomial, Ring, cancelled, monomial
from workbench.checker.definedness import defined, truly
from workbench.checker.errors import Rejected, TooLarge, Undecided, Undefined
from workbench.checker.evaluate import holds, literal, members, value
from workbench.checker.operators import COMPARISONS, HOLDS_AT, MIRRORED, QUANTIFIERS
from workbench.checker.statements import all_of, any_of, conjuncts, negation
from workbench.checker.terms import (
    FALSE,
    REALS,
    TRUE,
    ZERO,
    App,
    Binder,
    E,
    Family,
    Num,
    Term,
    Var,
    app,
    fresh,
    is_op,
    substitute,
)
from workbench.prover.reals.roots import coefficients_by_degree
from workbench.reading.parser import form

from .families import require_real
from .procedures.conditions import both, either, junction, leaves, opposite

_MAX_COMPARISONS = 1500
_MAX_LISTED = 64
_PIECEWISE = ("abs", "min", "max", "clip", "sign", "if")
_NEVER_NEGATIVE = ("exp", "abs", "sqrt", "cosh")
# Increasing functions: when c lies below all their values, when above, and the inverse at any other c.
_INCREASING = {
    "exp": ("c <= 0", "false", "log(c)"),
    "log": ("false", "false", "exp(c)"),
    "log2": ("false", "false", "2^c"),
    "sinh": ("false", "false", "asinh(c)"),
    "asinh": ("false", "false", "sinh(c)"),
    "atanh": ("false", "false", "tanh(c)"),
    "tanh": ("c <= -1", "c >= 1", "atanh(c)"),
    "atan": ("c <= -pi/2", "c >= pi/2", "tan(c)"),
}
_OF_A_SUM = {
    "exp": "exp(u)*exp(v)",
    "sin": "sin(u)*cos(v) + cos(u)*sin(v)",
    "cos": "cos(u)*cos(v) - sin(u)*sin(v)",
}


def powers_of(ring: Ring, polynomial: Polynomial, atom: Term) -> list[Term]:
    """The coefficient of each power of the atom, from the 0th."""
    parts = coefficients_by_degree(ring, polynomial, atom)
    return [parts.get(degree, ZERO) for degree in range(max(parts, default=0) + 1)]


def _at(coefficients: list[Term], argument: Term) -> Term:
    return app("+", *(c * argument**degree if degree else c for degree, c in enumerate(coefficients)))


def _is_never_negative(ring: Ring, polynomial: Polynomial) -> bool:
    return all(
        coefficient > 0 and all(n % 2 == 0 or is_op(atom, *_NEVER_NEGATIVE) for atom, n in powers.items())
        for coefficient, powers in ring.monomials(polynomial)
    )


def _in_basic_functions(term: Term) -> Term:
    match term:
        case App("abs", (inner,)):
            return app("max", inner, -inner)
        case App("clip", (inner, low, high)):
            return app("min", app("max", inner, low), high)
        case App("^", (base, exponent)) if base == E:
            return app("exp", exponent)
        case App("^", (Num(base), exponent)) if base > 0:
            return app("exp", exponent * app("log", base))
        case App("^", (base, Num(exponent))) if exponent.denominator == 2:
            return app("sqrt", base) ** exponent.numerator
    return term


def membership(element: Term, domain: Term) -> Term:
    """`element in domain`, by comparisons."""
    match domain:
        case App("R"):
            return TRUE
        case App("set", options):
            return any_of(app("==", element, option) for option in options)
        case App("Z" | "N" | "range"):
            return all_of([app("==", element, app("floor", element)), within(element, domain)])
    raise Undecided(f"{domain} is not a set of real numbers")


def within(element: Term, domain: Term) -> Term:
    """What a domain says of an element, apart from its being whole."""
    if is_op(domain, "range"):
        return form("low <= u <= high", low=domain.children[0], u=element, high=domain.children[1])
    return (
        app(">=", element, 0)
        if is_op(domain, "N")
        else TRUE
        if is_op(domain, "Z")
        else membership(element, domain)
    )


@dataclass(frozen=True)
class _Flattener:
    point: frozenset[str]
    parameters: frozenset[str]
    work: Iterator[int]
    thorough: bool = False  # also split products, and the cases of functions that mix nothing
    # What it took for granted: equations; each `f(u) < v` in which it moved f to the other side; and
    # [u, v, w] for each u + v*sqrt(w) that it squared.
    laws: dict[Term, None] = field(default_factory=dict)

    def is_mixed(self, term: Term) -> bool:
        return not (term.free <= self.point or term.free <= self.parameters)

    def _must_go(self, atom: Term) -> bool:
        return not isinstance(atom, Var) and (
            self.is_mixed(atom) or (self.thorough and is_op(atom, *_PIECEWISE))
        )

    def formula(self, term: Term) -> Term:
        match term:
            case App("true" | "false"):
                return term
            case App("not", (inner,)):
                return opposite(self.formula(inner))
            case App("and" | "or" as op, parts):
                return junction(op, map(self.formula, parts))
            case App("implies", (condition, conclusion)):
                return either(opposite(self.formula(condition)), self.formula(conclusion))
            case App("iff", (left, right)):
                return self.formula(app("if", left, right, negation(right)))
            case App("if", (condition, chosen, other)):
                test = self.formula(condition)
                return either(both(test, self.formula(chosen)), both(opposite(test), self.formula(other)))
            case App("in", (element, domain)):
                return self.formula(membership(element, domain))
            case App(op, (left, right)) if op in COMPARISONS:
                return self.sign(left - right, op)
            case Binder(kind) if kind in QUANTIFIERS:
                body = term.body if kind == "exists" else negation(term.body)
                found = self._exists(term, all_of([*term.conditions, body]))
                return found if kind == "exists" else opposite(found)
        raise Undecided(f"{str(term)[:80]} is not a formula about real numbers")

    def sign(self, term: Term, op: str) -> Term:
        """`term op 0`."""
        if next(self.work) > _MAX_COMPARISONS:
            raise TooLarge("the formula has too many cases")
        ring = Ring(term)
        try:
            top, bottom = ring.fraction(term)
        except Undefined:
            return FALSE  # a guard excludes this case
        # The divisor is not 0, so only the signs of its odd factors matter.
        content, factors = (1, []) if op in ("==", "!=") or bottom.is_one() else bottom.factor()
        odd = [factor for factor, n in factors if n % 2 and not _is_never_negative(ring, factor)]
        mixed = [factor for factor in odd if self.is_mixed(ring.term(factor))]
        top = math.prod((factor for factor in odd if factor not in mixed), start=top * content)
        if mixed:
            above, below = (self.sign(ring.term(side * top), op) for side in (1, -1))
            return self._by_sign_of(ring.term(math.prod(mixed, start=top**0)), above, FALSE, below)
        if top.is_constant():
            return TRUE if holds(app(op, ring.term(top), 0)) else FALSE
        lead = top.leading_coefficient()
        top, op = top / lead, op if lead > 0 else MIRRORED[op]
        present = [atom for atom, degree in zip(ring.atoms, top.degrees(), strict=False) if degree > 0]
        for atom in filter(self._must_go, present):
            if (result := self._without(atom, powers_of(ring, top, atom), op)) is not None:
                return result
        factor = top.factor()[1][0][0] if self.thorough else top
        if factor.total_degree() < top.total_degree():
            above, zero, below = (self.sign(ring.term(side * top / factor), op) for side in (1, 0, -1))
            return self._by_sign_of(ring.term(factor), above, zero, below)
        return _settled(app(op, ring.term(top), 0))

    def _by_sign_of(self, term: Term, positive: Term, zero: Term, negative: Term) -> Term:
        cases = ((">", positive), ("==", zero), ("<", negative))
        return either(*(both(self.sign(term, op), outcome) for op, outcome in cases))

    def _without(self, atom: Term, coefficients: list[Term], op: str) -> Term | None:
        """`c0 + c1*atom + c2*atom^2 + ... op 0` with the atom's function gone, if that can be done."""

        def at(argument: Term | int) -> Term:
            return self.sign(_at(coefficients, ZERO + argument), op)

        if (basic := _in_basic_functions(atom)) != atom:
            return at(self._equal(atom, basic) if is_op(atom, "^") else basic)
        slope = coefficients[1] if len(coefficients) == 2 else None
        match atom:
            case App("max" | "min" as name, options) if isinstance(slope, Num) and op not in ("==", "!="):
                some = (name == "max") == ((slope.value > 0) == (1 in HOLDS_AT[op]))
                return junction("or" if some else "and", map(at, options))
            case App("max" | "min" as name, (first, *rest)):
                if not rest:
                    return at(first)
                rival = app(name, *rest) if len(rest) > 1 else rest[0]
                return at(app("if", app(">=" if name == "max" else "<=", first, rival), first, rival))
            case App("if", (condition, chosen, other)):
                test = self.formula(condition)
                return either(both(test, at(chosen)), both(opposite(test), at(other)))
            case App("sign", (inner,)):
                outcomes = {sign: at(sign) for sign in (1, 0, -1)}
                for name, signs in HOLDS_AT.items():
                    if all(outcome == (TRUE if s in signs else FALSE) for s, outcome in outcomes.items()):
                        return self.sign(inner, name)
                return self._by_sign_of(inner, *outcomes.values())
            case App("sqrt", (inner,)):
                even, odd_part = _at(coefficients[::2], inner), _at(coefficients[1::2], inner)
                if len(coefficients) > 2:
                    self._equal(_at(coefficients, atom), even + odd_part * atom)
                self.laws[app("list", even, odd_part, inner)] = None
                return self._root_sign(even, odd_part, inner, op)
            case App("^", (base, Num(exponent))):
                root = Var(fresh("w", app("list", base, *coefficients).free))
                equation = app("==", root**exponent.denominator, base)
                body = all_of(
                    [app(">=", root, 0), equation, app(op, _at(coefficients, root**exponent.numerator), 0)]
                )
                return self.formula(Binder("exists", ((root.name, REALS),), (), body))
            case App(name, (inner,)):
                if name in _INCREASING and slope is not None and not self.is_mixed(coefficients[0] / slope):
                    above, below = (
                        self._inverted(name, inner, cancelled(-coefficients[0] / slope), o)
                        for o in (op, MIRRORED[op])
                    )
                    return self._by_sign_of(slope, above, self.sign(coefficients[0], op), below)
                if name in _OF_A_SUM and (parts := self._separated(inner)):
                    return at(self._equal(atom, form(_OF_A_SUM[name], u=parts[0], v=parts[1])))
        return None

    def _equal(self, term: Term, other: Term) -> Term:
        if term != other:
            self.laws[app("==", term, other)] = None
        return other

    def _root_sign(self, rest: Term, slope: Term, radicand: Term, op: str) -> Term:
        """`rest + slope*sqrt(radicand) op 0`."""
        gap = rest**2 - slope**2 * radicand
        if op in ("==", "!="):
            zero = both(self.sign(rest * slope, "<="), self.sign(gap, "=="))
            return zero if op == "==" else opposite(zero)
        if op in ("<", ">="):
            rest, slope = -rest, -slope
        positive = either(
            both(self.sign(rest, ">"), either(self.sign(slope, ">="), self.sign(gap, ">"))),
            both(self.sign(slope, ">"), self.sign(gap, "<")),
        )
        return positive if op in ("<", ">") else opposite(positive)

    def _inverted(self, name: str, inner: Term, level: Term, op: str) -> Term:
        """`name(inner) op level`, for an increasing function."""
        low, high, inverse = (form(text, c=level) for text in _INCREASING[name])
        for outside, sign in ((low, 1), (high, -1)):
            if self.formula(outside) == TRUE:
                return TRUE if sign in HOLDS_AT[op] else FALSE
        self.laws[app("<", app(name, inner), level)] = None
        inverse = inverse if inverse.free else self._equal(inverse, literal(value(inverse)))
        compared = self.sign(inner - inverse, op)
        for outside, sign in ((self.formula(low), 1), (self.formula(high), -1)):
            compared = (
                either(outside, compared) if sign in HOLDS_AT[op] else both(opposite(outside), compared)
            )
        return compared

    def _separated(self, term: Term) -> tuple[Term, Term] | None:
        """The term as a function of the point plus a function of the parameters."""
        ring = Ring(term)
        top, bottom = ring.fraction(term)
        parts = [monomial(*part) for part in ring.monomials(top)]
        if not bottom.is_one() or any(map(self.is_mixed, parts)):
            return None
        of_point = [part for part in parts if part.free & self.point]
        return app("+", *of_point), app("+", *(part for part in parts if part not in of_point))

    def _exists(self, binder: Binder, body: Term) -> Term:
        (name, domain), *later = binder.variables
        inner = replace(self, point=self.point - {name}, parameters=self.parameters - {name})
        if name in domain.free:
            raise Undecided("a domain mentions the name of its own variable")
        flat = inner._exists(replace(binder, variables=tuple(later)), body) if later else inner.formula(body)
        if is_op(domain, "set"):
            options = list(domain.children)
        elif (
            is_op(domain, "range")
            and not domain.free
            and holds(form("b - a < n", a=domain.children[0], b=domain.children[1], n=_MAX_LISTED))
        ):
            options = [literal(member) for member in members(domain)]
        else:
            flat = both(inner.formula(within(Var(name), domain)), flat)
            if (tests := test_points(flat, name, whole=domain != REALS)) is None:
                return Binder("exists", ((name, domain),), (), flat)
            return either(
                *(self.formula(all_of([guard, substitute(flat, {name: at})])) for guard, at in tests)
            )
        return either(*(self.formula(substitute(flat, {name: option})) for option in options))


def _settled(condition: Term) -> Term:
    if condition.free:
        return condition
    try:
        return TRUE if holds(condition) else FALSE
    except Rejected:
        return condition


def test_points(flat: Term, name: str, whole: bool) -> list[tuple[Term, Term]] | None:
    """Guarded values, at one of which the formula holds if it ever does; None if it is not linear."""
    guards: dict[Term, list[Term]] = {}
    for leaf in (leaf for leaf in leaves(flat) if name in leaf.free):
        if not is_op(leaf, *COMPARISONS):
            return None
        ring = Ring(leaf.children[0])
        line = powers_of(ring, ring.polynomial(leaf.children[0]), Var(name))
        if len(line) != 2 or any(name in part.free for part in line):
            return None
        root, guard = cancelled(-line[0] / line[1]), _settled(truly(app("!=", line[1], 0)))
        guard = both(defined(line[0]), guard)
        if is_op(leaf, "==") and leaf in conjuncts(flat) and isinstance(line[1], Num) and not whole:
            return [(guard, root)]
        guards.setdefault(root, []).append(guard)
    # Lines with different slopes may share a root, which matters as long as one of them is not level.
    roots = {root: either(*own) for root, own in guards.items()}
    tests = [
        (guard, (app("floor", r) if whole else r) + step) for r, guard in roots.items() for step in (-1, 0, 1)
    ]
    if not whole:
        pairs = itertools.combinations(roots, 2)
        tests += [(all_of([roots[r], roots[s]]), (r + s) * Fraction(1, 2)) for r, s in pairs]
    # The formula does not depend on the variable if every guard fails.
    return tests + [(TRUE, ZERO)] * (TRUE not in roots.values())


def flat_by_laws(
    formula: Term, point: frozenset[str], parameters: frozenset[str], thorough: bool = False
) -> tuple[Term, tuple[Term, ...]]:
    flattener = _Flattener(point, parameters, itertools.count(), thorough)
    return flattener.formula(formula), tuple(flattener.laws)


def flat(formula: Term, point: frozenset[str], parameters: frozenset[str], thorough: bool = False) -> Term:
    return flat_by_laws(formula, point, parameters, thorough)[0]


@functools.lru_cache(maxsize=256)
def _flattened(family: Family, thorough: bool) -> tuple[Family, tuple[Term, ...]] | None:
    """None is remembered too, since finding out that there are too many cases takes longest."""
    names = frozenset(family.point_names), frozenset(family.parameter_names)
    try:
        condition, laws = flat_by_laws(all_of(family.conditions), *names, thorough)
        body, more = flat_by_laws(family.body, *names, thorough)
    except TooLarge:
        return None
    return replace(family, conditions=(condition,) * (condition != TRUE), body=body), (*laws, *more)


def flattened(family: Family, thorough: bool = False) -> Family:
    """The same concepts, under the same parameters, with a flat formula and one flat constraint."""
    require_real(family)
    if (plain := _flattened(family, thorough)) is None:
        raise TooLarge("the formula has too many cases")
    return plain[0]


def laws_used(family: Family, thorough: bool = False) -> tuple[Term, ...]:
    """The laws of transcendental functions by which the flat formula says the same."""
    return found[1] if (found := _flattened(family, thorough)) else ()
