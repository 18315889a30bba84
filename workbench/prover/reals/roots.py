"""Closed forms for the zeros of a smooth term. Some may be spurious, and some missing."""

import contextlib
import functools
import math
from collections.abc import Iterator
from fractions import Fraction

from flint import fmpq_poly

from workbench.checker.arithmetic.normal import factored, normal
from workbench.checker.arithmetic.pieces import replaced
from workbench.checker.arithmetic.polynomials import Polynomial, Ring, atoms, cancelled, monomial, to_fmpq
from workbench.checker.errors import Rejected
from workbench.checker.terms import (
    ONE,
    ZERO,
    App,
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

from ...checker.arithmetic.balls import complex_roots
from .univariate import root_of

_INVERSES = {"exp": "log(v)", "log": "exp(v)", "sqrt": "v^2", "atan": "tan(v)", "asin": "sin(v)"}
_DEEPEST = 6


@functools.lru_cache(maxsize=1 << 14)
def is_rational(term: Term) -> bool:
    return all(isinstance(atom, Var) for atom in atoms(term))


def canonical(term: Term) -> Term:
    return cancelled(term) if is_rational(term) else normal(term)


@functools.lru_cache(maxsize=1 << 14)
def factors(term: Term) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """The irreducible factors above and below the line."""
    try:
        found = factored(term if is_rational(term) else normal(term))[1]
    except Rejected:
        return (), ()
    return tuple(f for f, power in found if power > 0), tuple(f for f, power in found if power < 0)


@functools.lru_cache(maxsize=1 << 14)
def roots(term: Term, name: str, depth: int = 0) -> tuple[Term, ...]:
    if name not in term.free or depth >= _DEEPEST:
        return ()
    # A normal form would expand a power such as (1 - t)^p, whose logarithm is simple.
    if any(_is_awkward_power(node, name) for node in subterms(term)):
        with contextlib.suppress(Rejected):
            if by_logarithms := _of_powers(term, name, depth):
                return by_logarithms
    found: list[Term] = []
    for factor in (factor for factor in factors(term)[0] if name in factor.free):
        with contextlib.suppress(Rejected):
            solved = list(_of_factor(factor, name, depth + 1))
            found += solved or (_of_powers(term, name, depth) if is_rational(factor) else ())
    return tuple(dict.fromkeys(found))


def _is_awkward_power(term: Term, name: str) -> bool:
    if not (is_op(term, "^") and name in term.children[0].free):
        return False
    exponent = canonical(term.children[1])
    return not isinstance(exponent, Num) or (
        is_rational(term.children[0]) and abs(exponent.value) not in (0, 1, 2)
    )


def _logarithm(term: Term) -> Term:
    """log|term|, taken apart as far as it is a product as written."""
    match term:
        case App("*", args):
            return app("+", *map(_logarithm, args))
        case App("/", (top, bottom)):
            return _logarithm(top) - _logarithm(bottom)
        case App("neg", (inner,)):
            return _logarithm(inner)
        case App("^", (base, exponent)):
            return exponent * _logarithm(base)
        case App("+", args) if len(kept := [arg for arg in args if not _vanishes(arg)]) == 1:
            return _logarithm(kept[0])
    return app("log", app("abs", term))


def _vanishes(term: Term) -> bool:
    return term == ZERO or (is_op(term, "*", "neg") and any(map(_vanishes, term.children)))


def _of_powers(term: Term, name: str, depth: int) -> tuple[Term, ...]:
    """Two products of powers cancel where their logarithms agree."""
    parts = [part for part in term.children if name in part.free and not _vanishes(part)]
    if constants := [part for part in term.children if name not in part.free and not _vanishes(part)]:
        parts.append(app("+", *constants))
    if not (is_op(term, "+") and len(parts) == 2):
        return ()
    found = roots(_logarithm(parts[0]) - _logarithm(parts[1]), name, depth + 1)
    # Logarithms do not see where both products vanish.
    return found and found + tuple(
        root for root in roots(parts[0], name, depth + 1) if root in roots(parts[1], name, depth + 1)
    )


def coefficients_by_degree(ring: Ring, polynomial: Polynomial, atom: Term) -> dict[int, Term]:
    grouped: dict[int, list[Term]] = {}
    for coefficient, powers in ring.monomials(polynomial):
        degree = powers.pop(atom, 0)
        grouped.setdefault(degree, []).append(monomial(coefficient, powers))
    return {degree: app("+", *parts) for degree, parts in grouped.items()}


def _of_factor(factor: Term, name: str, depth: int) -> Iterator[Term]:
    ring = Ring(factor)
    polynomial, varying = ring.polynomial(factor), [atom for atom in ring.atoms if name in atom.free]
    if len(varying) == 1:
        for value in _of_polynomial(coefficients_by_degree(ring, polynomial, varying[0])):
            yield from _inverted(varying[0], value, name, depth)
    elif radical := next((atom for atom in varying if is_op(atom, "sqrt")), None):
        yield from roots(factor * replaced(factor, radical, -radical), name, depth)
    elif varying and all(is_op(atom, "exp") for atom in varying) and len(polynomial) == 2:
        yield from roots(_logarithm(factor.children[0]) - _logarithm(factor.children[1]), name, depth)
    elif any(is_op(atom, "log") for atom in varying):
        yield from _of_logarithms(ring, polynomial, varying, name, depth)


def _of_polynomial(coefficients: dict[int, Term]) -> Iterator[Term]:
    degree = max(coefficients)
    a, b, c = (coefficients.get(power, ZERO) for power in (degree, 1, 0))
    if degree == 1:
        yield canonical(-c / a)
    elif coefficients.keys() == {0, degree}:
        for power in (canonical(-c / a), canonical(c / a))[: 1 + degree % 2]:
            size = app("sqrt", power) if degree == 2 else power ** Fraction(1, degree)
            yield from (size, -size)
    elif degree == 2:
        spread = app("sqrt", canonical(b**2 - 4 * a * c))
        yield from ((-b + spread) / (2 * a), (-b - spread) / (2 * a))
    elif all(isinstance(cancelled(part), Num) for part in coefficients.values()):
        numbers = (cancelled(coefficients.get(power, ZERO)) for power in range(degree + 1))
        exact = fmpq_poly([to_fmpq(n.value) for n in numbers if isinstance(n, Num)])
        count = sum(root.imag.is_zero() for root in complex_roots(exact))
        yield from (root_of(exact, index) for index in range(count))


def _inverted(atom: Term, value: Term, name: str, depth: int) -> tuple[Term, ...]:
    """Where the atom has this value."""
    match atom:
        case Var():
            return (value,)
        case App("exp") if isinstance(value, Num) and value.value <= 0:
            return ()
        case App("abs", (inner,)):
            return roots(inner - value, name, depth) + roots(inner + value, name, depth)
        case App("^", (base, exponent)) if name not in exponent.free:
            return roots(base - (value if value in (ZERO, ONE) else value ** (1 / exponent)), name, depth)
        case App("erf", (inner,)) if value == ZERO:
            return roots(inner, name, depth)
        case App(op, (inner,)) if op in _INVERSES:
            return _preimages(inner, form(_INVERSES[op], v=value), name, depth)
    return ()


def _preimages(term: Term, value: Term, name: str, depth: int) -> tuple[Term, ...]:
    """Where the term has a value, which stays as it is written."""
    if value in (app("log", 1), app("exp", 0)):
        return roots(term - normal(value), name, depth)
    unknown = fresh("v", {name, *term.free})
    return tuple(substitute(root, {unknown: value}) for root in roots(term - Var(unknown), name, depth))


def _ratios(terms: list[Term]) -> tuple[Term, list[int]] | None:
    """A unit of which all the terms are whole multiples, and the multiples."""
    ratios = [ratio.value for term in terms if isinstance(ratio := canonical(term / terms[0]), Num)]
    if len(ratios) < len(terms):
        return None
    scale = math.lcm(*(ratio.denominator for ratio in ratios))
    return canonical(terms[0] / scale), [int(ratio * scale) for ratio in ratios]


def _of_logarithms(
    ring: Ring, polynomial: Polynomial, varying: list[Term], name: str, depth: int
) -> Iterator[Term]:
    """c1*log(u1) + c2*log(u2) + ... + c vanishes where u1^c1*u2^c2*... is exp(-c)."""
    weights = [coefficients_by_degree(ring, polynomial, atom).get(1, ZERO) for atom in varying]
    rest = cancelled(
        ring.term(polynomial) - app("+", *(w * a for w, a in zip(weights, varying, strict=True)))
    )
    if name in app("+", rest, *weights).free or not (shared := _ratios(weights)):
        return
    unit, multiples = shared
    bases = (_unsigned(atom.children[0]) if is_op(atom, "log") else app("exp", atom) for atom in varying)
    product = app("*", *(base**multiple for base, multiple in zip(bases, multiples, strict=True)))
    size = app("exp", canonical(-rest / unit))
    yield from _preimages(product, size, name, depth) + _preimages(-product, size, name, depth)


def _unsigned(term: Term) -> Term:
    return term.children[0] if is_op(term, "abs") else term
