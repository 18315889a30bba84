"""Resolve the kinks of a term at a point."""

from collections.abc import Mapping

from workbench.checker.arithmetic.pieces import resolved
from workbench.checker.evaluate import holds
from workbench.checker.terms import Term, substitute


def smooth_near(term: Term, values: Mapping[str, Term]) -> Term:
    """The term with each kink replaced by the piece that it equals at these values."""
    return resolved(term, lambda condition: holds(substitute(condition, values)))
