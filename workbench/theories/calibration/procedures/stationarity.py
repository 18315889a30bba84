"""The Karush-Kuhn-Tucker conditions of a weighted sum of piecewise smooth terms.

Weights flow down from the terms, and each kink shares its weight among the pieces that it equals. The
gradients that result form a convex set around those of all nearby smooth points, and so around Clarke's
subdifferential. Piecewise-linear constraints need no qualification. So every local minimum meets them.
"""

import collections
from collections.abc import Iterable

from workbench.checker.arithmetic import numbers
from workbench.checker.arithmetic.normal import is_plainly_positive
from workbench.checker.calculus import derivative
from workbench.checker.errors import require
from workbench.checker.statements import any_of
from workbench.checker.terms import ONE, Term, Var, app, is_op, substitute

from ...analysis.procedures.planes import slack
from .scores import closed_pieces, degree, is_affine, is_kink, summands, times


class Stationarity:
    """`conditions` on the variables of the terms, on their nonnegative weights, and on new variables.

    The terms must be continuous, and `slopes` defined. If the terms are piecewise linear, `height` is
    their weighted sum, and is linear in the weights.
    """

    def __init__(self, weighted: Iterable[tuple[Term, Term]], constraints: Iterable[Term]) -> None:
        self.conditions: list[Term] = []
        self.slopes: list[Term] = []
        self.shares: dict[Term, dict[Term, Term]] = {}  # for each kink, the weight of each piece
        self.multipliers: list[Term] = []
        self._count = 0
        self._names: dict[Term, Term] = {}
        self._totals: dict[Term, list[Term]] = collections.defaultdict(list)
        self._waiting: dict[tuple[Term, int], list[Term]] = collections.defaultdict(list)
        for weight, term in weighted:
            self._send(term, weight, 1)
        for constraint in constraints:
            self._constrain(constraint)
        while self._waiting:
            depth = max(atom.depth for atom, _ in self._waiting)
            for atom, sign in [key for key in self._waiting if key[0].depth == depth]:
                weight = app("+", *self._waiting.pop((atom, sign)))
                (self._share if is_kink(atom) else self._differentiate)(atom, weight, sign)
        self.height = app("+", *self._totals.pop(ONE, ()))
        self.conditions += [app("==", app("+", *parts), 0) for parts in self._totals.values()]

    def _variable(self, letter: str) -> Term:
        self._count += 1
        return Var(f"{letter}{self._count}")

    def named(self, term: Term) -> Term:
        """The term with a variable for each kink, so that the conditions stay short."""
        if term not in self._names:
            self._names[term] = inner = term.map(self.named)
            if is_op(term, "max", "min"):
                self._names[term] = name = self._variable("z")
                past, short = (">=", "<=") if is_op(term, "max") else ("<=", ">=")
                self.conditions += [app(past, name, arg) for arg in inner.children]
                self.conditions.append(any_of(app(short, name, arg) for arg in inner.children))
        return self._names[term]

    def _pieces(self, kink: Term) -> list[tuple[Term, Term]]:
        return closed_pieces(kink)

    def _slope(self, slope: Term) -> Term:
        self.slopes.append(slope)
        return self.named(slope)

    def _send(self, term: Term, weight: Term, sign: int) -> None:
        """Add sign*weight*term, where the weight is nonnegative unless the term is affine."""
        for atom, coefficient in summands(term).items():
            if atom == ONE or isinstance(atom, Var):
                self._totals[atom].append(
                    times(coefficient if sign > 0 else numbers.negate(coefficient), weight)
                )
            else:
                size = times(numbers.absolute(coefficient), weight)
                self._waiting[atom, sign * numbers.sign(coefficient)].append(size)

    def _send_signed(self, term: Term, weight: Term, factor: Term, sign: int) -> None:
        """Add sign*weight*factor*term, where the factor may be negative."""
        if is_affine(term):
            self._send(term, weight * factor, sign)
        else:
            for side in (1, -1):
                self._send(term, weight * app("max", 0, side * factor), sign * side)

    def _constrain(self, constraint: Term) -> None:
        room, multiplier = slack(constraint), self._variable("m")
        require(
            degree(room) <= 1 and not is_op(constraint, "<", ">"), "a constraint is not closed and linear"
        )
        self.multipliers.append(multiplier)
        self.conditions.append(self.named(constraint))
        if is_op(constraint, "=="):
            self._send_signed(room, ONE, multiplier, -1)
        else:
            self._unless_zero(multiplier, app("<=", room, 0))
            self._send(room, multiplier, -1)

    def _unless_zero(self, weight: Term, region: Term) -> None:
        self.conditions += [app(">=", weight, 0), any_of([app("<=", weight, 0), self.named(region)])]

    def _share(self, kink: Term, weight: Term, sign: int) -> None:
        found = self._pieces(kink)
        shares = self.shares[kink] = {piece: weight for piece, _ in found}
        if len(found) > 1:
            shares |= {piece: self._variable("w") for piece in shares}
            self.conditions.append(app("==", app("+", *shares.values()), weight))
            for piece, region in found:
                self._unless_zero(shares[piece], region)
        for piece, share in shares.items():
            self._send(piece, share, sign)

    def _differentiate(self, atom: Term, weight: Term, sign: int) -> None:
        """The chain rule, with the scores and the outermost kinks as the arguments."""
        arguments: dict[Term, str] = {}

        def smooth(term: Term) -> Term:
            if term.free and (is_kink(term) or isinstance(term, Var)):
                return Var(arguments.setdefault(term, f"u{len(arguments)}"))
            return term.map(smooth)

        outer = smooth(atom)
        for argument, name in arguments.items():
            slope = substitute(derivative(outer, name), {n: term for term, n in arguments.items()})
            if is_plainly_positive(slope, or_zero=True):
                self._send(argument, weight * self._slope(slope), sign)
            else:
                self._send_signed(argument, weight, self._slope(slope), sign)
