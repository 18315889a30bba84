"""Make witnesses small."""

import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction

from ..checker.balls import enclose, ends, precision
from ..checker.errors import Rejected
from ..checker.polynomials import to_term
from ..language.terms import Num, Term

_DENOMINATORS = (1, 2, 4, 10, 100, 10**3, 10**4, 10**6, 10**9, 10**13, 10**20, 10**40)
_SMALL = (0, 1, -1, 2, -2, Fraction(1, 2), Fraction(-1, 2), 3, -3, Fraction(1, 3), 4, 5, 6, 7, 8, 9, 10)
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


def _smallest(term: Term, works: Callable[[Fraction], bool]) -> Term:
    for small in map(Fraction, _SMALL):
        if (not isinstance(term, Num) or _height(small) < _height(term.value)) and works(small):
            return Num(small)
    if not isinstance(term, Num) or _height(term.value) > 10**12:
        sizes = (
            side * Fraction(10) ** (way * n) for n in (3, 6, 9, 12) for way in (1, -1) for side in (1, -1)
        )
        term = next((Num(size) for size in sizes if works(size)), term)
    if not isinstance(term, Num) and not 1e-40 < abs(enclose(term)) < 1e40:
        return term
    value = approximately(term)
    # Down the Stern-Brocot tree toward the value: the first fraction that works is the simplest on the way.
    side, rest = 1 if value > 0 else -1, abs(value)
    before, last = (0, 1), (1, 0)
    for _ in range(40):

        def step(count: int, a: tuple[int, int] = before, b: tuple[int, int] = last) -> Fraction:
            return side * Fraction(a[0] + count * b[0], a[1] + count * b[1])

        whole = math.floor(rest)
        if good := next((n for n in dict.fromkeys((whole, math.ceil(rest))) if n and works(step(n))), 0):
            return Num(step(least_whole(good, lambda count: works(step(count)))))
        if rest == whole:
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
            best[name] = _smallest(best[name], lambda v, n=name: succeeds(works, best | {n: Num(v)}))
        if best == before:
            break
    return best


def listed(values: Mapping[str, Term]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())
