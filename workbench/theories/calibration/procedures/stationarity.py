"""The Karush-Kuhn-Tucker conditions of a weighted sum of piecewise smooth terms.

Weights flow down by the chain rule, and each kink shares its weight among the pieces that it equals. The
gradients that result hold Clarke's subdifferential (Clarke 1983), and piecewise-linear constraints need no
qualification (Robinson 1981). So every local minimum meets the conditions.
"""

import functools
from collections.abc import Iterable, Iterator, Sequence

from workbench.checker.arithmetic.normal import is_plainly_positive
from workbench.checker.arithmetic.pieces import pieces, resolved
from workbench.checker.calculus import derivative
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import integer_of, worked_out
from workbench.checker.expansion import Expansion
from workbench.checker.registry import procedure
from workbench.checker.sequents import Sequent, is_finite, is_finite_real
from workbench.checker.statements import all_of, any_of, conjuncts
from workbench.checker.terms import (
    REALS,
    TRUE,
    ZERO,
    App,
    Call,
    Num,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)

KINKS = ("max", "min", "abs", "clip", "if")
_ARITIES = {"closed_and_continuous": 3, "piecewise_quadratic": 3, "at_minima": 4}
_NOT_POLYNOMIAL, _CLOSED = 1 << 30, Sequent()


def always(conditions: Sequence[Term], body: Term, context: Sequent = _CLOSED) -> Term:
    """The body, throughout a context, for all real values of the other variables that meet the conditions."""
    names = sorted(all_of([*conditions, body]).free - {*context.names}, key=lambda name: (len(name), name))
    variables = (*context.variables, *((name, REALS) for name in names))
    return Sequent(variables, (*context.conditions, *conditions)).under(body)


@functools.lru_cache(maxsize=1 << 10)
def at_vectors(function: Term, *arguments: Term) -> Term:
    """With each choice made that no variable bears on, as that of the label."""
    expand = Expansion(dict.fromkeys(app("list", function, *arguments).free, REALS))
    return resolved(expand.applied(function, arguments), lambda test: worked_out(test) == TRUE)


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
        case App("^", (base, Num(count))) if count > 0 and count.denominator == 1:
            return int(count) * inner(base)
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


class Stationarity:
    """`conditions` on the variables of the terms that are not `fixed`, on their weights, and on new ones.

    No weight is negative. If the terms are piecewise linear, `height` is their sum, linear in the weights.
    """

    def __init__(
        self, weighted: Iterable[Sequence[Term]], constraints: Sequence[Term], fixed: Iterable[str] = ()
    ) -> None:
        self.conditions, self.height, self.slopes = [all_of(constraints)], ZERO, list[Term]()
        self.shares: dict[tuple[Term, int], list[tuple[Term, Term]]] = {}  # each piece of a kink, weighted
        self._fixed, self._weights = frozenset(fixed), dict[tuple[Term, int], list[Term]]()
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

    def _new_weight(self, region: Term) -> Term:
        """It is not negative, and is 0 outside the region."""
        weight = Var(f"w{len(self.conditions)}")
        self.conditions += [app(">=", weight, 0), any_of([app("<=", weight, 0), region])]
        return weight

    def _share(self, kink: Term, weight: Term, sign: int) -> None:
        self._weights.setdefault((kink, sign), []).append(weight)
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
            self.height += weight * worked_out(sign * substitute(outer, dict.fromkeys(arguments, ZERO)))
        for name, argument in arguments.items():
            self.slopes.append(slope := worked_out(substitute(derivative(outer, name), arguments)))
            if isinstance(argument, Var):
                self._weights.setdefault((argument, 1), []).append(sign * weight * slope)
            for side, size in ((1, slope), (-1, -slope)) if is_op(argument, *KINKS) else ():
                if not is_plainly_positive(-size, or_zero=True):
                    part = size if is_plainly_positive(size, or_zero=True) else app("max", 0, size)
                    self._share(argument, weight * part, sign * side)


@procedure
def stationarity(claim: Term) -> Iterator[Term]:
    """`closed_and_continuous(K, L, S)`; `piecewise_quadratic(K, L, S)`, if no degree is above 2; or
    `at_minima(K, L, S, Q)`, if Q holds where the Karush-Kuhn-Tucker conditions do (the last need)."""
    call = (context := Sequent.of(claim)).body
    if not (isinstance(call, Call) and _ARITIES.get(call.name) == len(call.args)):
        raise Rejected("this procedure is about the shape or the minima of a loss")
    require(all(map(is_finite, call.args)), "a part may be infinite")
    require(dict(call.options).keys() <= {"dimension"}, "the definition has no such option")
    require(not any(name[0] in "fpuw" and name[1:].isdigit() for name in context.names), "a name is taken")
    (count, loss, allowed, *wanted), fixed = call.args, frozenset(context.names)
    p = [Var(f"p{k}") for k in range(integer_of(count))]
    f = app("list", *(Var(f"f{k}") for k in range(integer_of(call.option("dimension") or count))))
    losses, allowed = [at_vectors(loss, f, term_of(y)) for y in range(len(p))], at_vectors(allowed, f)
    require(len(p) >= 2 and all(map(is_finite_real, losses)), "there must be two real losses")
    total, system = app("+", *losses), Stationarity(zip(p, losses, strict=True), conjuncts(allowed), fixed)
    require(call.name != "piecewise_quadratic" or degree(total, fixed) <= 2, "a degree is too high")
    yield from (context.is_meaningful, always([allowed], defined(total), context))
    yield from (always([], defined(part), context) for part in dict.fromkeys((allowed, *system.slopes)))
    choices = (node for node in subterms(app("list", total, allowed)) if is_op(node, "if"))
    for kink in dict.fromkeys(node for node in choices if node.free - fixed):
        (before, first), (after, second) = closed_pieces(kink, fixed)
        yield always([before, after], app("==", first, second), context)
    risk = system.height if degree(total, fixed) <= 1 else app("+", *map(Term.__mul__, p, losses))
    stationary = conjuncts(*(app(">=", x, 0) for x in p), app("==", app("+", *p), 1), *system.conditions)
    yield from (always(stationary, at_vectors(each, app("list", *p), f, risk), context) for each in wanted)
