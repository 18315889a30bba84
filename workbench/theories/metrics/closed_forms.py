"""An algebraic closed form for the supremum of a surrogate utility. SymPy proposes it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import sympy
from flint import arb

from workbench.backends.symbolic import from_sympy, to_sympy
from workbench.checker.errors import Undecided, require
from workbench.checker.operators import TRANSCENDENTAL
from workbench.checker.terms import ZERO, Term, applied, is_op, subterms
from workbench.prover.curves.branches import formula_at
from workbench.prover.reals.simplifying import simplified

from .utilities import SCORE, Surrogate

_T, _S = sympy.Symbol("t", real=True), sympy.Symbol("s", positive=True)
_U = sympy.Symbol("U", positive=True)
_CLOSE = 1e-4
_FAR = 15  # past this, a score stands for one that grows without end
_MOST_POINTS = 8


def _is_near(candidate: Any, number: float) -> bool:
    return abs(complex(candidate) - number) < _CLOSE * (1 + abs(number))


def _cheapest(cost: Any, level: float, score: float) -> tuple[Any, Any]:
    """A score in U and its cost: a stationary point, a limit, or else the kink that the score sits on."""
    for root in sympy.solve(cost.diff(_T), _T, check=False):
        if _is_near(root.subs(_U, level), score):
            return root, sympy.simplify(cost.subs(_T, root)) if cost.has(sympy.exp) else cost.subs(_T, root)
    if abs(score) > _FAR and cost.has(sympy.exp):
        side = 1 if score > 0 else -1
        return -12 * side * sympy.log(_S), sympy.limit(cost, _T, side * sympy.oo)
    kink = sympy.Rational(Fraction(score).limit_denominator(10**4))
    return kink, cost.subs(_T, kink)


def _roots(surplus: Any) -> list[Any]:
    if surplus.is_rational_function(_U):
        top = sympy.Poly(sympy.numer(sympy.cancel(surplus)), _U)
        if all(size.is_Rational for size in top.coeffs()):
            return top.real_roots()
    require(surplus.is_algebraic_expr(_U), "the supremum solves a transcendental equation")
    return sympy.solve(surplus, _U, check=False, simplify=False, cubics=False, quartics=False)


def closed_form(
    surrogate: Surrogate, level: float, scores: Sequence[float]
) -> tuple[list[Term], Term, list[Term]]:
    """Exact scores near these, the utility, and each point's cost. Scores in s tend to those costs."""
    points = surrogate.ratio.distribution.points
    require(len(points) <= _MOST_POINTS and level > 0, "a closed form is not to be expected")
    has_logarithm = any(
        is_op(node, *TRANSCENDENTAL) and not is_op(node, "exp") for node in subterms(surrogate.loss)
    )
    require(not has_logarithm or all(ZERO in point for point in points), "the equation is transcendental")
    a0, b0, c0, a1, b1, c1 = map(to_sympy, surrogate.ratio.form)
    found = []
    for point, score in zip(points, scores, strict=True):
        near = {"t": arb(score)}
        first, second = (
            to_sympy(formula_at(applied(surrogate.loss, t), near), {"t": _T}) for t in (SCORE, -SCORE)
        )
        p, q = map(to_sympy, point)
        found.append(_cheapest((a0 + _U * a1) * p * first + (_U * b1 - b0) * q * second, level, score))
    budget = (a0 - _U * a1) * to_sympy(surrogate.ratio.distribution.prior) + c0 - _U * c1
    for root in _roots(budget - sum(cost for _, cost in found)):
        if _is_near(root, level):
            exact_scores, costs = (
                [from_sympy(part.subs(_U, root)) for part in parts] for parts in zip(*found, strict=True)
            )
            return exact_scores, simplified(from_sympy(root)), costs
    raise Undecided("no root is near the supremum")
