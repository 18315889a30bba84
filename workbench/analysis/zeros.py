"""Where a term may vanish, and where conditions end. All of this only guides a search."""

import contextlib
import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..checker.errors import Rejected
from ..checker.normal import factored, is_plainly_positive, normal
from ..checker.pieces import Knows, knows_nothing
from ..checker.polynomials import Ring, cancelled, monomial
from ..checker.reduction import as_unit
from ..checker.universal import gap
from ..language.terms import ZERO, App, Binder, Term, Var, app, conjuncts, is_op


def coefficients(term: Term, name: str) -> tuple[Term, list[Term]] | None:
    """The one atom that holds the variable, and the coefficients of its powers in the term's numerator."""
    ring = Ring(term)
    monomials = list(ring.monomials(ring.fraction(term)[0]))
    varying = {atom for _, powers in monomials for atom in powers if name in atom.free}
    if len(varying) != 1:
        return None
    atom, found = varying.pop(), dict[int, Term]()
    for coefficient, powers in monomials:
        degree = powers.pop(atom, 0)
        found[degree] = (
            found[degree] + monomial(coefficient, powers)
            if degree in found
            else monomial(coefficient, powers)
        )
    return atom, [found.get(degree, ZERO) for degree in range(max(found) + 1)]


def _values(polynomial: list[Term]) -> list[Term]:
    if len(polynomial) == 2:
        return [cancelled(-polynomial[0] / polynomial[1])]
    if len(polynomial) == 3:
        c, b, a = polynomial
        return [normal((side * app("sqrt", b**2 - 4 * a * c) - b) / (2 * a)) for side in (1, -1)]
    if all(each == ZERO for each in polynomial[1:-1]):
        return [app("^", -polynomial[0] / polynomial[-1], app("/", 1, len(polynomial) - 1))]
    return []


def _where(atom: Term, value: Term, name: str) -> Iterable[Term]:
    match atom:
        case Var():
            return [value]
        case App("exp" | "log" as op, (inner,)):
            return zeros(inner - app("log" if op == "exp" else "exp", value), name)
        case App("abs", (inner,)):
            return (*zeros(inner - value, name), *zeros(inner + value, name))
    described = as_unit(atom)
    return zeros(described[0][1] - value ** described[1], name) if described else []


@functools.lru_cache(maxsize=1 << 10)
def zeros(term: Term, name: str) -> tuple[Term, ...]:
    """Formulas for values of the variable at which the term may be 0 or have a pole."""
    found: list[Term] = []
    with contextlib.suppress(Rejected):
        for factor, _ in factored(normal(term))[1]:
            with contextlib.suppress(Rejected):
                if polynomial := coefficients(factor, name):
                    found += (
                        z for value in _values(polynomial[1]) for z in _where(polynomial[0], value, name)
                    )
                elif is_op(factor, "+") and sum(is_op(a, "log") for a in Ring(factor).atoms) > 1:
                    power = normal(app("exp", factor) - 1)
                    found += zeros(power, name) if "log" not in str(power) else ()
    return tuple(dict.fromkeys(found))


@dataclass(frozen=True)
class End:
    """The variable is at least `point`, or at most it."""

    point: Term
    is_lower: bool
    strict: bool


@functools.lru_cache(maxsize=1 << 12)
def linear_in(term: Term, name: str) -> tuple[Term, Term] | None:
    """The slope and the zero of a term that is linear in the variable."""
    with contextlib.suppress(Rejected):
        polynomial = coefficients(term, name)
        if polynomial and polynomial[0] == Var(name) and len(polynomial[1]) == 2:
            root = _values(polynomial[1])[0]
            if name not in (slope := cancelled(term / (Var(name) - root))).free:
                return slope, root
    return None


def stated_conditions(statement: Binder) -> list[Term]:
    """The conditions, after those that the domains impose."""
    found = []
    for name, domain in statement.variables:
        if is_op(domain, "N", "range"):
            low, *high = domain.children or (ZERO,)
            found += [app(">=", Var(name), low), *(app("<=", Var(name), end) for end in high)]
    return [*found, *conjuncts(*statement.conditions)]


def ends_of(conditions: Iterable[Term], name: str, knows: Knows = knows_nothing) -> Iterator[End]:
    """The bounds on a variable from those conditions that are linear in it."""
    for condition in conditions:
        if name not in condition.free:
            continue
        if is_op(condition, "=="):
            yield from ends_of([app(op, *condition.children) for op in ("<=", ">=")], name, knows)
        with contextlib.suppress(Rejected):
            function, op = gap(condition)
            if line := linear_in(function, name):
                for is_lower, slope in ((True, line[0]), (False, cancelled(-line[0]))):
                    if is_plainly_positive(slope) or (slope.free and knows(app(">", slope, 0))):
                        yield End(line[1], is_lower, op == ">")
