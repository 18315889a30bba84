"""Where a term may vanish, and where conditions end. All of this only guides a search."""

import contextlib
import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from workbench.checker.arithmetic.normal import is_plainly_positive
from workbench.checker.arithmetic.pieces import Knows, knows_nothing
from workbench.checker.arithmetic.polynomials import Ring, cancelled
from workbench.checker.errors import Rejected
from workbench.checker.sequents import gap
from workbench.checker.statements import conjuncts
from workbench.checker.terms import ZERO, Binder, Term, Var, app, is_op

from .roots import factors, roots


@functools.lru_cache(maxsize=1 << 10)
def zeros(term: Term, name: str) -> tuple[Term, ...]:
    """Formulas for values of the variable at which the term may be 0 or have a pole."""
    return tuple(dict.fromkeys(root for part in (term, *factors(term)[1]) for root in roots(part, name)))


@dataclass(frozen=True)
class End:
    """The variable is at least `point`, or at most it."""

    point: Term
    is_lower: bool
    strict: bool


def linear_part(term: Term, atom: Term) -> Term | None:
    """The coefficient of an atom, if the term has degree 1 in it."""
    ring = Ring(term)
    top, bottom = ring.fraction(term)
    position = ring.atoms.index(atom) if atom in ring.atoms else None
    if position is None or top.degrees()[position] != 1 or bottom.degrees()[position] > 0:
        return None
    return cancelled(ring.term(top.derivative(position)) / ring.term(bottom))


@functools.lru_cache(maxsize=1 << 12)
def linear_in(term: Term, name: str) -> tuple[Term, Term] | None:
    """The slope and the zero of a term that is linear in the variable."""
    with contextlib.suppress(Rejected):
        if (slope := linear_part(term, Var(name))) is not None:
            root = cancelled(Var(name) - term / slope)
            return None if name in slope.free | root.free else (slope, root)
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
