"""Formulas as a paper would print them."""

import collections
import contextlib
import functools
from collections.abc import Iterator

from workbench.checker.arithmetic.pieces import replaced
from workbench.checker.arithmetic.polynomials import Ring, atoms, monomial
from workbench.checker.errors import Rejected
from workbench.checker.sequents import Sequent
from workbench.checker.terms import OO, TRUE, Binder, Num, Term, Var, app, is_op

from ..reals.search import Signs
from ..reals.simplifying import simplified, size

_LONG = 60
_MOST_ATOMS = 6


def _rationalised(term: Term, signs: Signs) -> Term:
    """With no sum of a square root below the line, if its conjugate cancels."""
    ring = Ring(term)
    top, bottom = map(ring.term, ring.fraction(term))
    for root in (atom for atom in atoms(bottom) if is_op(atom, "sqrt")):
        conjugate = replaced(bottom, root, -root)
        other = signs.laws.normal(signs.laws.normal(top * conjugate) / signs.laws.normal(bottom * conjugate))
        if not is_op(other, "/") or not other.children[1].free:
            return other
    return term


def _regrouped(term: Term, context: Sequent) -> Iterator[Term]:
    """The term as a sum over the powers of one of its functions, for each of those."""
    signs = Signs(Binder("forall", context.variables, context.conditions, TRUE))
    ring = Ring(term := _rationalised(signs.laws.normal(term), signs))
    top, bottom = ring.fraction(term)
    for atom in [atom for atom in ring.atoms if atom.free and atom.children][-_MOST_ATOMS:]:
        groups = collections.defaultdict[int, list[Term]](list)
        for coefficient, powers in ring.monomials(top):
            groups[powers.get(atom, 0)].append(monomial(coefficient, powers))
        parts = (
            simplified(app("+", *group) / ring.term(bottom), context.conditions) for group in groups.values()
        )
        yield app("+", *sorted(parts, key=lambda part: is_op(part, "neg")))


@functools.lru_cache(maxsize=1 << 12)
def printed(term: Term, context: Sequent | None = None) -> Term:
    """A term that is equal to this one throughout the context."""
    if isinstance(term, Num | Var) or term in (OO, -OO):
        return term
    forms = [simplified(term, context.conditions if context and term.free else ())]
    if context and term.free and size(forms[0]) > _LONG:
        with contextlib.suppress(Rejected):
            forms += _regrouped(term, context)
    return min(forms, key=size)
