"""Make witnesses small."""

import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction

from workbench.checker.arithmetic.balls import enclose, ends, precision
from workbench.checker.arithmetic.polynomials import to_term
from workbench.checker.errors import Rejected
from workbench.checker.terms import Num, Term

_DENOMINATORS = (1, 2, 4, 10, 100, 10**3, 10**4, 10**6, 10**9, 10**13, 10**20, 10**40)
_SMALL = (
    *map(Fraction, ("0", "1", "-1", "2", "-2", "1/2", "-1/2", "3", "-3", "1/3")),
    *map(Fraction, range(4, 11)),
)
_ROUND = tuple(side * Fraction(10) ** (way * n) for n in (3, 6, 9, 12) for way in (1, -1) for side in (1, -1))
_LONGEST_FRACTION = 40
_Ratio = tuple[int, int]
_MOST_HALVINGS = 130
Works = Callable[[dict[str, Term]], object]


def approximately(term: Term) -> Fraction:
    """A rational very close to a closed term."""
    if isinstance(term, Num):
        return term.value
    with precision(300):
        return to_term(ends(enclose(term))[0]).value


def simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least denominator strictly between two numbers."""
    if low < 0:
        return Fraction(0) if high > 0 else -simplest_between(-high, -low)
    whole = math.floor(low)
    if whole + 1 < high:
        return Fraction(whole + 1)
    if low == whole:
        return whole + Fraction(1, math.floor(1 / (high - whole)) + 1)
    return whole + 1 / simplest_between(1 / (high - whole), 1 / (low - whole))


def _height(value: Fraction) -> int:
    return abs(value.numerator) + value.denominator


def _simpler(term: Term) -> Iterator[Term]:
    value = approximately(term)
    nearby = (value.limit_denominator(limit) for limit in _DENOMINATORS)
    for candidate in dict.fromkeys((Fraction(0), Fraction(1), Fraction(-1), *nearby)):
        if not isinstance(term, Num) or _height(candidate) < _height(value):
            yield Num(candidate)


def succeeds(test: Callable[..., object], *arguments: object) -> bool:
    """Whether the test is true; one that the checker cannot finish is not."""
    try:
        return bool(test(*arguments))
    except Rejected:
        return False


def shrunk(values: Mapping[str, Term], works: Works) -> dict[str, Term]:
    """The values, each replaced by the simplest nearby rational with which they still work."""
    best = dict(values)
    for name, term in values.items():
        best = next((trial for c in _simpler(term) if succeeds(works, trial := best | {name: c})), best)
    return best


def least_whole(good: int, works: Callable[[int], bool]) -> int:
    """A count that works while the one below it does not, found by halving: first the digits, then it."""
    bad = 0
    for _ in range(_MOST_HALVINGS):
        if good - bad <= 1:
            break
        middle = math.isqrt(good * max(bad, 1)) if good > 4 * bad + 4 else (good + bad) // 2
        good, bad = (middle, bad) if works(middle) else (good, middle)
    return good


def _along(
    works: Callable[[Fraction], bool], start: _Ratio, step: _Ratio, count: Fraction
) -> Fraction | None:
    """The first fraction that works on a branch of the Stern-Brocot tree, if one near `count` steps does."""

    def after(steps: int) -> Fraction:
        return Fraction(start[0] + steps * step[0], start[1] + steps * step[1])

    good = next((n for n in dict.fromkeys((math.floor(count), math.ceil(count))) if n and works(after(n))), 0)
    return after(least_whole(good, lambda steps: works(after(steps)))) if good else None


def _smallest(values: dict[str, Term], name: str, test: Works) -> Term:
    def works(number: Fraction) -> bool:
        return succeeds(test, values | {name: Num(number)})

    term = values[name]
    height = _height(term.value) if isinstance(term, Num) else math.inf
    if (small := next((each for each in _SMALL if _height(each) < height and works(each)), None)) is not None:
        return Num(small)
    term = next(map(Num, filter(works, _ROUND)), term) if height > 10**12 else term
    if not isinstance(term, Num) and not 1e-40 < abs(enclose(term)) < 1e40:
        return term
    # Follow the value's continued fraction: the first fraction that works is the simplest on the way.
    rest = abs(value := approximately(term))
    before, last = (0, 1), (1 if value > 0 else -1, 0)
    for _ in range(_LONGEST_FRACTION):
        if found := _along(works, before, last, rest):
            return Num(found)
        if rest == (whole := math.floor(rest)):
            break
        before, last = last, (before[0] + whole * last[0], before[1] + whole * last[1])
        rest = 1 / (rest - whole)
    return term


def smallest(values: Mapping[str, Term], works: Works) -> dict[str, Term]:
    """Like `shrunk`, but it spends hundreds of trials to come nearer to the least values that work."""
    best = dict(values)
    for _ in range(3 if len(best) > 1 else 1):
        before = dict(best)
        for name in best:
            best[name] = _smallest(best, name, works)
        if best == before:
            break
    return best


def listed(values: Mapping[str, Term]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())
