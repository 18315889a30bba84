"""Resolve the kinks of a term at a point."""

from collections.abc import Mapping

from ..checker.evaluate import holds
from ..checker.scores import is_kink, pieces
from ..language.terms import Term, app, is_op, substitute


def smooth_near(term: Term, values: Mapping[str, Term]) -> Term:
    """The term with each kink replaced by the piece that it equals at these values."""
    term = term.map(lambda child: smooth_near(child, values))
    if is_op(term, "abs"):
        term = app("max", term.children[0], -term.children[0])
    if is_kink(term):
        return next(piece for piece, region in pieces(term) if holds(substitute(region, values)))
    return term
