"""The six coefficients of a linear-fractional metric, scaled as one would write them."""

import contextlib
from fractions import Fraction

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import holds
from workbench.checker.terms import Term, app, substitute, term_of
from workbench.reading.losses import read_metric

from .procedures.confusion import Coefficients, coefficients_of

_TYPICAL = {"TP": Fraction(1, 4), "FP": Fraction(1, 4)}
_TYPICAL_PARAMETER = Fraction(1, 2)


def typical_values(term: Term) -> dict[str, Term]:
    return {name: term_of(_TYPICAL.get(name, _TYPICAL_PARAMETER)) for name in term.free}


def coefficients(metric: Term) -> Coefficients:
    """(a0, b0, c0, a1, b1, c1) as terms in `prior`, with the denominator positive at a typical point.

    The metric may be read or only parsed. It raises `Rejected` if no such form is found.
    """
    found = coefficients_of(read_metric(metric, {}))
    denominator = found.denominator()
    with contextlib.suppress(Rejected):
        if holds(app("<", substitute(denominator, typical_values(denominator)), 0)):
            return Coefficients(*(cancelled(-part) for part in found))
    return found
