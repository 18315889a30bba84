"""Cut an interval where a formula changes its branch or loses its value."""

import contextlib
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from workbench.checker.arithmetic.pieces import pieces, replaced
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected
from workbench.checker.sequents import Sequent
from workbench.checker.terms import OO, ZERO, Term, app, is_op, substitute, subterms
from workbench.prover.curves.branches import first_choice, guards
from workbench.prover.reals.roots import roots

from .cases import INFINITIES, borders_of, holds, number, samples, tidied


class Piece(NamedTuple):
    """An open interval, on which the function has this formula."""

    low: Term
    high: Term
    formula: Term

    @property
    def middle(self) -> Term:
        if self.low == -OO:
            return ZERO if self.high == OO else self.high - 1
        return self.low + 1 if self.high == OO else (self.low + self.high) / 2

    def end(self, side: int) -> Term:
        """The end that is approached from this side."""
        return self.low if side > 0 else self.high


def _zeros(border: Term, name: str, low: Term, high: Term) -> Iterable[Term]:
    is_periodic = any(is_op(node, "sin", "cos", "tan") and name in node.free for node in subterms(border))
    if (
        is_periodic
        and border.free == {name}
        and not any(end.free or end in INFINITIES for end in (low, high))
    ):
        from workbench.backends.calculus import zeros_between

        with contextlib.suppress(Rejected):
            return zeros_between(border, name, low, high)
    return roots(border, name)


def _vanishes(context: Sequent, residue: Term, root: Term) -> bool:
    balls = [number(residue, each) for each in samples(context, residue.free | root.free, root)]
    if len(outcomes := {ball.is_finite() and ball.contains(0) for ball in balls}) == 1:
        return outcomes.pop()
    return holds(context, defined(residue)) and holds(context, app("==", residue, 0))


def cuts(context: Sequent, name: str, borders: Iterable[Term], low: Term, high: Term) -> list[Term]:
    """The ends, and between them the zeros of the borders, in order."""
    found = [low, high]
    for border in dict.fromkeys(border for border in borders if name in border.free):
        for root in _zeros(border, name, low, high):
            if holds(context, app("and", defined(root), app("<", low, root), app("<", root, high))):
                place = next(i for i, other in enumerate(found) if holds(context, app("<=", root, other)))
                if holds(context, app("<", root, found[place])) and _vanishes(
                    context, substitute(border, {name: root}), root
                ):
                    found.insert(place, tidied(root, context))
    return found


def singularities(*terms: Term) -> list[Term]:
    return [border for term in terms for border in borders_of(defined(term))]


def smooth_pieces(context: Sequent, name: str, whole: Piece) -> Iterator[Piece]:
    choice = first_choice(whole.formula)
    borders = [*guards(choice), *singularities(*guards(choice))] if choice else singularities(whole.formula)
    for low, high in pairwise(cuts(context, name, borders, whole.low, whole.high)):
        piece = Piece(low, high, whole.formula)
        there = {name: piece.middle}
        taken = (value for test, value in pieces(choice or ZERO) if holds(context, substitute(test, there)))
        if choice and (branch := next(taken, None)):
            yield from smooth_pieces(context, name, Piece(low, high, replaced(whole.formula, choice, branch)))
        else:
            yield piece
