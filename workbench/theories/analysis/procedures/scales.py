"""Orders of growth as y tends to infinity, such as y^2*exp(-y)/log(y), and exact coefficients for them.

A scale is the exponential of a sum of multiples of large functions. Each of those is a number k, for the
k-th iterated logarithm of y, or is another scale. So y is {1: 1}, log(y) is {2: 1}, and exp(y) is {y: 1}.
"""

import functools
import operator
from collections.abc import Callable, Iterable
from typing import Any

from flint import arb, fmpq

from workbench.checker.arithmetic import numbers
from workbench.checker.arithmetic.balls import enclose
from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import to_fmpq
from workbench.checker.errors import Undecided
from workbench.checker.terms import Num, Term, subterms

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
    for key, value in pairs:
        totals[key] = combined(operator.add, totals[key], value) if key in totals else value
    return {key: total for key, total in totals.items() if type(total) is not fmpq or total}


@functools.lru_cache(maxsize=1 << 14)
def times(left: Scale, right: Scale, exponent: Coefficient = 1) -> Scale:
    """left*right^exponent."""
    exponent = fmpq(exponent) if isinstance(exponent, int) else exponent
    raised = ((key, combined(operator.mul, value, exponent)) for key, value in right)
    totals = added_up((*left, *raised))
    if any(type(total) is arb for total in totals.values()):
        raise Undecided("an exponent is too long")
    return frozenset(totals.items())


def as_scale(key: int | Scale) -> Scale:
    return frozenset({(key + 1, fmpq(1))}) if isinstance(key, int) else key


def as_key(scale: Scale) -> int | Scale:
    (key, value), *others = scale
    is_logarithm = not others and isinstance(key, int) and key > 1 and type(value) is fmpq and value == 1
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
        rivals = [(key, ball(value).max(0)) for key, value in scale if key != top]
        if isinstance(top, int) and all(isinstance(key, int) for key, _ in rivals):
            # The slope of its logarithm, as a function of the leading iterated logarithm.
            self.size(max(key for key, _ in scale) - 1)
            slope = ball(lead) + sum(
                value / functools.reduce(operator.mul, map(self._logarithm, range(top, key)))
                for key, value in rivals
            )
            exponent = sum((ball(value) * self._logarithm(key) for key, value in scale), arb(0))
        else:
            shares = (value * self.reach(times(self.size(key), self.size(top), -1)) for key, value in rivals)
            slope = ball(lead) + sum(shares)
            exponent = slope.upper() / self.reach(times(UNIT, self.size(top), -1))
        if not (slope < 0 and (bound := exponent.upper().exp()).is_finite()):
            raise Undecided("the tail starts too early")
        return bound.upper()
