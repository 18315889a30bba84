"""Make witnesses small."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction

from ..checker.balls import enclose, ends, precision
from ..checker.errors import Rejected
from ..checker.polynomials import to_term
from ..language.terms import Num, Term

_DENOMINATORS = (1, 2, 4, 10, 100, 10**3, 10**4, 10**6, 10**9, 10**13, 10**20, 10**40)


def _height(value: Fraction) -> int:
    return abs(value.numerator) + value.denominator


def _simpler(term: Term) -> Iterator[Term]:
    with precision(200):
        value = term.value if isinstance(term, Num) else to_term(ends(enclose(term))[0]).value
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


def shrunk(values: Mapping[str, Term], works: Callable[[dict[str, Term]], object]) -> dict[str, Term]:
    """The values, each replaced by the simplest nearby rational with which they still work."""
    best = dict(values)
    for name, term in values.items():
        best = next((trial for c in _simpler(term) if succeeds(works, trial := best | {name: c})), best)
    return best


def listed(values: Mapping[str, Term]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())
