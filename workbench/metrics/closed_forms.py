"""An algebraic closed form for the supremum of a surrogate utility. SymPy proposes it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import sympy

from ..backends.symbolic import from_sympy, to_sympy
from ..checker.errors import Undecided, require
from ..checker.scores import degree
from ..checker.utilities import SCORE, Surrogate
from ..language.terms import Term, applied, term_of
from ..multiclass.kinks import smooth_near

_T, _U = sympy.symbols("t U", real=True)
_CLOSE = 1e-6
_MOST_POINTS = 8


def _minimiser(cost: Any, level: float, score: float) -> Any:
    """As a function of U: the stationary point near the score, or else the kink that it sits on."""
    for root in sympy.solve(cost.diff(_T), _T):
        if abs(float(root.subs(_U, level)) - score) < _CLOSE:
            return root
    return sympy.Rational(Fraction(score).limit_denominator(10**4))


def solved(surrogate: Surrogate, level: float, scores: Sequence[float]) -> tuple[list[Term], Term]:
    """Exact scores and utility near these, for a piecewise quadratic loss."""
    require(len(scores) <= _MOST_POINTS, "the degree would be too high")
    a0, b0, c0, a1, b1, c1 = map(to_sympy, surrogate.ratio.form)
    surplus = (a0 - _U * a1) * to_sympy(surrogate.ratio.distribution.prior) + c0 - _U * c1
    minimisers = []
    for point, score in zip(surrogate.ratio.distribution.points, scores, strict=True):
        near = {"t": term_of(Fraction(score))}
        losses = [smooth_near(applied(surrogate.loss, side), near) for side in (SCORE, -SCORE)]
        require(max(map(degree, losses)) <= 2, "the loss is not piecewise quadratic")
        (p, q), (first, second) = map(to_sympy, point), (to_sympy(loss, {"t": _T}) for loss in losses)
        cost = (a0 + _U * a1) * p * first + (_U * b1 - b0) * q * second
        minimisers.append(_minimiser(cost, level, score))
        surplus -= cost.subs(_T, minimisers[-1])
    for root in sympy.Poly(sympy.numer(sympy.cancel(surplus)), _U).real_roots():
        if abs(float(root) - level) < _CLOSE:
            return [from_sympy(sympy.cancel(score).subs(_U, root)) for score in minimisers], from_sympy(root)
    raise Undecided("no root is near the supremum")
