"""Asymptotic expansions with a proved remainder, valid on the whole of a tail.

With x = a + 1/y they are Taylor's theorem at a, and they pass poles, roots and logarithms there.
Each term has a scale, an order of growth such as y^2*exp(-y)/log(y): the exponential of a sum of multiples of
large functions. Each of those is a number k, for the k-th iterated logarithm of y, or is another scale. So
y is {1: 1}, log(y) is {2: 1}, and exp(y) is {y: 1}.
"""

import functools
import math
import operator
from collections.abc import Callable, Iterable
from typing import Any

from flint import arb, fmpq

from workbench import clock
from workbench.checker.arithmetic import numbers
from workbench.checker.arithmetic.balls import enclose
from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.pieces import pieces
from workbench.checker.arithmetic.polynomials import to_fmpq, to_term
from workbench.checker.calculus import derivative
from workbench.checker.definedness import Integers, is_whole
from workbench.checker.errors import Undecided
from workbench.checker.evaluate import value
from workbench.checker.operators import record
from workbench.checker.statements import form
from workbench.checker.terms import App, Num, Term, Var, app, is_op, subterms

from .regions import Region, signs_between, taylor

Coefficient = Any  # an exact fmpq or closed Term; or an arb, for a function of y that stays in that ball
Scale = frozenset[tuple[Any, Coefficient]]
_LONGEST_EXACT = 120  # nodes; a longer coefficient becomes a ball, and so ends its series
UNIT: Scale = frozenset()
Y: Scale = frozenset({(1, fmpq(1))})


def exact(number: numbers.Number) -> Coefficient:
    """A number in normal form, which is a rational if it is 0."""
    if type(number) is fmpq or isinstance(number := normal(number), Num):
        return to_fmpq(number.value) if isinstance(number, Num) else number
    return number if numbers.sign(number) else fmpq(0)


def ball(coefficient: Coefficient) -> arb:
    return enclose(coefficient) if isinstance(coefficient, Term) else arb(coefficient)


def combined(operation: Callable[[Any, Any], Any], left: Coefficient, right: Coefficient) -> Coefficient:
    if type(left) is fmpq and type(right) is fmpq:
        return operation(left, right)
    if type(left) is arb or type(right) is arb:
        return operation(ball(left), ball(right))
    result = operation(numbers.as_term(left), numbers.as_term(right))
    return exact(result) if sum(1 for _ in subterms(result)) <= _LONGEST_EXACT else enclose(result)


def added_up(pairs: Iterable[tuple[Any, Coefficient]]) -> dict[Any, Coefficient]:
    """The total for each key, where that is not 0."""
    totals: dict[Any, Coefficient] = {}
    for key, weight in pairs:
        totals[key] = combined(operator.add, totals[key], weight) if key in totals else weight
    return {key: total for key, total in totals.items() if type(total) is not fmpq or total}


@functools.lru_cache(maxsize=1 << 14)
def times(left: Scale, right: Scale, exponent: Coefficient = 1) -> Scale:
    """left*right^exponent."""
    exponent = fmpq(exponent) if isinstance(exponent, int) else exponent
    raised = ((key, combined(operator.mul, weight, exponent)) for key, weight in right)
    totals = added_up((*left, *raised))
    if any(type(total) is arb for total in totals.values()):
        raise Undecided("an exponent is too long")
    return frozenset(totals.items())


def as_scale(key: int | Scale) -> Scale:
    return frozenset({(key + 1, fmpq(1))}) if isinstance(key, int) else key


def as_key(scale: Scale) -> int | Scale:
    (key, weight), *others = scale
    is_logarithm = not others and isinstance(key, int) and key > 1 and type(weight) is fmpq and weight == 1
    return key - 1 if is_logarithm else scale


def _compare_keys(left: int | Scale, right: int | Scale) -> int:
    if isinstance(left, int) and isinstance(right, int):
        return right - left
    return compare(as_scale(left), as_scale(right))


def leading(scale: Scale) -> tuple[int | Scale, Coefficient]:
    rank = functools.cmp_to_key(_compare_keys)
    return max(scale, key=lambda pair: rank(pair[0]))


@functools.lru_cache(maxsize=1 << 14)
def compare(left: Scale, right: Scale = UNIT) -> int:
    """1 if left/right tends to infinity, and -1 if it tends to 0."""
    ratio = times(left, right, -1)
    if not ratio and left != right:
        raise Undecided("one order of growth is written in two ways")
    return numbers.sign(leading(ratio)[1]) if ratio else 0


class Tail:
    """All y from a start that is more than 1."""

    def __init__(self, start: arb) -> None:
        if not start > 1:
            raise Undecided("the tail must start past 1")
        self._start = start.lower()
        self.reach = functools.cache(self._reach)

    def _logarithm(self, level: int) -> arb:
        return self._logarithm(level - 1).log() if level else self._start

    def size(self, key: int | Scale) -> Scale:
        """A large function as a scale, which it is only if it is positive throughout."""
        if isinstance(key, int) and not self._logarithm(key) > 0:
            raise Undecided("the tail starts too early")
        return as_scale(key)

    def _reach(self, scale: Scale) -> arb:
        """A bound throughout the tail on a scale that tends to 0."""
        top, lead = leading(scale)
        rivals = [(key, ball(power).max(0)) for key, power in scale if key != top]
        if isinstance(top, int) and all(isinstance(key, int) for key, _ in rivals):
            # The slope of its logarithm, as a function of the leading iterated logarithm.
            self.size(max(key for key, _ in scale) - 1)
            slope = ball(lead) + sum(
                power / functools.reduce(operator.mul, map(self._logarithm, range(top, key)))
                for key, power in rivals
            )
            exponent = sum((ball(power) * self._logarithm(key) for key, power in scale), arb(0))
        else:
            shares = (power * self.reach(times(self.size(key), self.size(top), -1)) for key, power in rivals)
            slope = ball(lead) + sum(shares)
            exponent = slope.upper() / self.reach(times(UNIT, self.size(top), -1))
        if not (slope < 0 and (bound := exponent.upper().exp()).is_finite()):
            raise Undecided("the tail starts too early")
        return bound.upper()


# Terms in falling order of growth. Only the last coefficient may be a ball.
Series = list[tuple[Scale, Coefficient]]
MAX_LENGTH = 9
_U, _THETA = Var("u"), Var("#theta")
_ONE = fmpq(1)


@functools.lru_cache(maxsize=1 << 10)
def _derivative(function: Term, order: int) -> Term:
    if not order:
        return function
    slope = derivative(_derivative(function, order - 1), "u")
    return slope if is_op(function, "^") else normal(slope)


@functools.lru_cache(maxsize=1 << 12)
def _coefficient(function: Term, centre: Coefficient, order: int) -> Coefficient:
    return exact(value(_derivative(function, order) / math.factorial(order), {"u": centre}))


class Germ(Region):
    """The numbers from `far` toward `end`, which is left out and may be infinite."""

    def __init__(
        self, name: str, end: Term, far: Term, length: int, integers: Integers = frozenset()
    ) -> None:
        if not 1 <= length <= MAX_LENGTH:
            raise Undecided("the expansion is too long")
        self.length, self.integers = length, integers
        point, other = value(end), value(far)
        side = fmpq(numbers.compare(other, point))
        if numbers.is_infinite(point):
            self.tail, variable = Tail(-side * ball(other)), [(Y, -side)]
        else:
            self.tail = Tail(side / (ball(other) - ball(point)))
            variable = list(added_up([(UNIT, exact(point)), (times(UNIT, Y, -1), side)]).items())
        self._known: dict[Term, Series] = {Var(name): variable, _THETA: [(UNIT, arb(0).union(1))]}

    def signs(self, term: Term) -> frozenset[int]:
        return self._signs(self.expansion(term))

    def _signs(self, series: Series) -> frozenset[int]:
        total = self._absorbed(series, series[0][0]) if series else arb(0)
        return signs_between(total, total)

    def _absorbed(self, series: Series, scale: Scale) -> arb:
        """A ball that holds series/scale, where no term grows faster than the scale."""
        total = arb(0)
        for other, coefficient in series:
            part = ball(coefficient)
            total += part if other == scale else (part * self.tail.reach(times(other, scale, -1))).union(0)
        if not total.is_finite():
            raise Undecided("the expansion has no bound")
        return total

    def _collected(self, pairs: Iterable[tuple[Scale, Coefficient]]) -> Series:
        clock.check()
        rank = functools.cmp_to_key(compare)
        series = sorted(added_up(pairs).items(), key=lambda pair: rank(pair[0]), reverse=True)
        for position, (scale, coefficient) in enumerate(series):
            if type(coefficient) is arb or position == self.length:
                return [*series[:position], (scale, self._absorbed(series[position:], scale))]
        return series

    def _product(self, left: Series, right: Series) -> Series:
        return self._collected((times(s, t), combined(operator.mul, a, b)) for s, a in left for t, b in right)

    def _composed(self, function: Term, series: Series) -> Series:
        """A function of u that is smooth on the range of a bounded series."""
        spread = {"u": self._absorbed(series, UNIT)}
        centre, small = (series[0][1], series[1:]) if series and series[0][0] == UNIT else (fmpq(0), series)
        order = 0 if type(centre) is arb else self.length + 1 if small else 1
        order = min(order, MAX_LENGTH)
        # Lagrange's remainder, and then Horner's rule.
        total = self._collected([(UNIT, taylor(function, spread, "u", max(order + 1, 2))[order])])
        for degree in reversed(range(order)):
            total = self._collected(
                [(UNIT, _coefficient(function, centre, degree)), *self._product(total, small)]
            )
        return total

    def _split(self, series: Series, allowed: set[frozenset[int]]) -> tuple[Scale, Coefficient, Series]:
        """A series of known sign as scale*coefficient*(a series that starts with 1)."""
        if self._signs(series) not in allowed:
            raise Undecided("the term may have no value here")
        (scale, lead), *rest = series
        relative = [(times(s, scale, -1), combined(operator.truediv, c, lead)) for s, c in rest]
        return scale, lead, [(UNIT, _ONE), *relative]

    def _power(self, series: Series, exponent: fmpq) -> Series:
        if exponent.q == 1 and 0 <= exponent <= 8:
            return functools.reduce(self._product, [series] * int(exponent.p), [(UNIT, _ONE)])
        if not series and exponent > 0:
            return []
        scale, lead, rest = self._split(series, {frozenset({s}) for s in (1, -1 if exponent.q == 1 else 1)})
        size = lead ** (exponent.p if exponent.q == 1 else arb(exponent)) if type(lead) is arb else None
        size = exact(numbers.power(lead, exponent)) if size is None else size
        return self._product(
            [(times(UNIT, scale, exponent), size)], self._composed(_U ** to_term(exponent), rest)
        )

    def _logarithm(self, series: Series) -> Series:
        scale, lead, rest = self._split(series, {frozenset({1})})
        size = lead.log() if type(lead) is arb else exact(numbers.transcendental("log", lead))
        large = [(self.tail.size(key), multiple) for key, multiple in scale]
        return self._collected([*large, (UNIT, size), *self._composed(app("log", _U), rest)])

    def _exponential(self, series: Series) -> Series:
        large = [(as_key(scale), multiple) for scale, multiple in series if compare(scale) > 0]
        if any(type(multiple) is arb for _, multiple in large):
            raise Undecided("the exponent is not known closely enough")
        return self._product([(frozenset(large), _ONE)], self._composed(app("exp", _U), series[len(large) :]))

    def _far_out(self, op: str, argument: Term) -> Series:
        side = self.signs(argument)
        if op not in ("sin", "cos") and side != {1} and (side != {-1} or op == "factorial"):
            raise Undecided("the sign of the argument is not known")
        found = form(record(op).far_out, u=argument if side == {1} else -argument, theta=_THETA)
        return self.expansion(found if side == {1} else -found)

    def expansion(self, term: Term) -> Series:
        """It raises unless the term is defined throughout."""
        if term not in self._known:
            self._known[term] = (
                self._expanded(term) if term.free else self._collected([(UNIT, exact(value(term)))])
            )
        return self._known[term]

    def _expanded(self, term: Term) -> Series:
        for condition, chosen in pieces(term):
            if self.verdict(condition):
                return self.expansion(chosen)
        match term:
            case App("+", args):
                return self._collected(pair for arg in args for pair in self.expansion(arg))
            case App("*", args):
                return functools.reduce(self._product, map(self.expansion, args))
            case App("neg", (inner,)):
                return self._product([(UNIT, -_ONE)], self.expansion(inner))
            case App("/", (top, bottom)):
                return self._product(self.expansion(top), self._power(self.expansion(bottom), -_ONE))
            case App("sqrt", (inner,)):
                return self._power(self.expansion(inner), fmpq(1, 2))
            case App("^", (base, exponent)):
                if not exponent.free and type(ratio := value(exponent)) is fmpq:
                    return self._power(self.expansion(base), ratio)
                return self._exponential(self.expansion(exponent * app("log", base)))
            case App("exp", (inner,)):
                return self._exponential(self.expansion(inner))
            case App("log", (inner,)):
                return self._logarithm(self.expansion(inner))
            case App("floor" | "ceil" as op, (inner,)):
                return self.expansion(inner - _THETA if op == "floor" else inner + _THETA)
            case App("abs", (inner,)) if series := self.expansion(inner):
                return [(series[0][0], abs(self._absorbed(series, series[0][0])))]
            case App("factorial", (inner,)) if is_whole(inner, self.integers):
                return self._far_out("factorial", inner)
            case App("binomial", (top, bottom)):
                return self.expansion(form("factorial(n)/(factorial(k)*factorial(n - k))", n=top, k=bottom))
            case App("asin", (inner,)):
                return self.expansion(form("2*atan(u/(1 + sqrt(1 - u^2)))", u=inner))
            case App(op, (inner,)) if record(op).definition:
                return self.expansion(form(record(op).definition, u=inner))
            case App("sin" | "cos" | "atan" | "erf" as op, (inner,)):
                if (series := self.expansion(inner)) and compare(series[0][0]) > 0:
                    return self._far_out(op, inner)
                return self._composed(app(op, _U), series)
        raise Undecided(f"{str(term)[:80]} has no expansion")
