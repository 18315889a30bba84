"""The Karush-Kuhn-Tucker conditions of a weighted sum of piecewise smooth terms.

Weights flow down by the chain rule, and each kink shares its weight among the pieces that it equals. The
gradients that result hold Clarke's subdifferential (Clarke 1983), and piecewise-linear constraints need no
qualification (Robinson 1981). So every local minimum meets the conditions.
"""

import collections
import functools
from collections.abc import Iterable, Iterator, Sequence

from workbench.checker.arithmetic.normal import is_plainly_positive
from workbench.checker.arithmetic.pieces import pieces
from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.calculus import derivative
from workbench.checker.definedness import defined
from workbench.checker.errors import require
from workbench.checker.evaluate import literal, value
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, any_of
from workbench.checker.terms import REALS, ZERO, App, Term, Var, app, is_op, substitute, subterms

KINKS = ("max", "min", "abs", "clip", "if")
_NOT_POLYNOMIAL, _CLOSED = 1 << 30, Sequent()


def always(conditions: Iterable[Term], body: Term, context: Sequent = _CLOSED) -> Term:
    """The body, throughout a context, for all real values of the other variables that meet the conditions."""
    conditions = tuple(conditions)
    names = sorted(all_of([*conditions, body]).free - {*context.names}, key=lambda name: (len(name), name))
    variables = (*context.variables, *((name, REALS) for name in names))
    return Sequent(variables, (*context.conditions, *conditions)).under(body)


@functools.lru_cache(maxsize=1 << 14)
def degree(term: Term, fixed: frozenset[str] = frozenset()) -> int:
    """A bound on the degree of a term that is a polynomial on each of finitely many polyhedra."""
    inner = functools.partial(degree, fixed=fixed)
    match term:
        case _ if isinstance(term, Var) or term.free <= fixed:
            return len(term.free - fixed)
        case App("+" | "neg" | "*" as op, args):
            return sum(map(inner, args)) if op == "*" else max(map(inner, args))
        case App("/", (top, bottom)) if bottom.free <= fixed:
            return inner(top)
        case App("^", (base, exponent)) if (count := whole(exponent) or 0) > 0:
            return count * inner(base)
        case App("max" | "min" | "abs" | "clip", args) if max(map(inner, args)) <= 1:
            return 1
        case App("if", (App("<" | "<=" | ">" | ">=", sides), *branches)) if max(map(inner, sides)) <= 1:
            return max(1, *map(inner, branches))
    return _NOT_POLYNOMIAL


def closed_pieces(kink: Term, fixed: frozenset[str] = frozenset()) -> list[tuple[Term, Term]]:
    """Closed regions that cover all cases, each with the piece that a continuous kink equals there."""
    if is_op(kink, "max", "min"):
        return [(app(">=" if is_op(kink, "max") else "<=", arg, kink), arg) for arg in kink.children]
    if not is_op(kink, "if"):
        return pieces(kink)
    test, chosen, other = kink.children
    is_linear = is_op(test, "<", "<=", ">", ">=") and degree(app("+", *test.children), fixed) <= 1
    require(is_linear, "the cases are not split by one linear inequality")
    low, high = test.children if is_op(test, "<", "<=") else test.children[::-1]
    return [(app("<=", low, high), chosen), (app(">=", low, high), other)]


def _evaluated(term: Term) -> Term:
    return term if term.free else literal(value(term))


class Stationarity:
    """`conditions` on the variables of the terms, on their weights, which are not negative, and on new ones.

    If the terms are piecewise linear, `height` is their weighted sum, and is linear in the weights.
    The variables of the context are fixed.
    """

    def __init__(
        self, weighted: Sequence[tuple[Term, Term]], constraints: Sequence[Term], context: Sequent = _CLOSED
    ) -> None:
        self._context, self._fixed = context, frozenset(context.names)
        self._terms, self._constraints = app("tuple", *(term for _, term in weighted)), all_of(constraints)
        self.conditions, self.height = [self._constraints], ZERO
        self.shares: dict[tuple[Term, int], list[tuple[Term, Term]]] = {}  # each piece of a kink, weighted
        self._slopes: list[Term] = []
        self._weights: dict[tuple[Term, int], list[Term]] = collections.defaultdict(list)
        for weight, term in weighted:
            self._send(term, weight, 1)
        for constraint in (each for each in constraints if each.free - self._fixed):
            require(is_op(constraint, "<=", ">=", "=="), "a constraint is not closed")
            left, right = constraint.children
            require(degree(left - right, self._fixed) <= 1, "a constraint is not piecewise linear")
            for sign in (1,) if is_op(constraint, "<=") else (-1,) if is_op(constraint, ">=") else (1, -1):
                self._send(left - right, self._new_weight(app("==", left, right)), sign)
        for (atom, sign), parts in self._weights.items():
            shared = (share for _, share in self.shares.get((atom, sign), ()))
            self.conditions.append(app("==", app("+", *parts), app("+", *shared)))

    def regularity(self) -> Iterator[Term]:
        """The terms have values, the slopes have them everywhere, and the branches of each `if` meet."""
        for part in dict.fromkeys((self._constraints, *self._slopes)):
            yield always([], defined(part), self._context)
        yield always([self._constraints], defined(self._terms), self._context)
        nodes = subterms(app("tuple", self._terms, self._constraints))
        for kink in dict.fromkeys(node for node in nodes if is_op(node, "if") and node.free - self._fixed):
            (before, first), (after, second) = closed_pieces(kink, self._fixed)
            yield always([before, after], app("==", first, second), self._context)

    def _new_weight(self, region: Term) -> Term:
        """It is not negative, and is 0 outside the region."""
        weight = Var(f"w{len(self.conditions)}")
        self.conditions += [app(">=", weight, 0), any_of([app("<=", weight, 0), region])]
        return weight

    def _share(self, kink: Term, weight: Term, sign: int) -> None:
        self._weights[kink, sign].append(weight)
        if (kink, sign) not in self.shares:
            regions = dict.fromkeys(closed_pieces(kink, self._fixed))
            self.shares[kink, sign] = [(piece, self._new_weight(region)) for region, piece in regions]
            for piece, share in self.shares[kink, sign]:
                self._send(piece, share, sign)

    def _send(self, term: Term, weight: Term, sign: int) -> None:
        """Add sign*weight*term, as a smooth function of its variables and its outermost kinks."""
        names: dict[Term, str] = {}

        def smooth(part: Term) -> Term:
            if part.free <= self._fixed:
                return part
            is_argument = isinstance(part, Var) or is_op(part, *KINKS)
            return Var(names.setdefault(part, f"u{len(names)}")) if is_argument else part.map(smooth)

        outer, arguments = smooth(term), {name: argument for argument, name in names.items()}
        if degree(term, self._fixed) <= 1:
            self.height += weight * _evaluated(sign * substitute(outer, dict.fromkeys(arguments, ZERO)))
        for name, argument in arguments.items():
            self._slopes.append(slope := _evaluated(substitute(derivative(outer, name), arguments)))
            if isinstance(argument, Var):
                self._weights[argument, 1].append(sign * weight * slope)
            elif is_plainly_positive(slope, or_zero=True):
                self._share(argument, weight * slope, sign)
            else:
                for side in (1, -1):
                    if (size := _evaluated(app("max", 0, side * slope))) != ZERO:
                        self._share(argument, weight * size, sign * side)
