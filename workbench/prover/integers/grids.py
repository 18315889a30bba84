"""Whole numbers at which a statement about counts may fail: all the small ones, and then far and wide."""

import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from workbench.checker.evaluate import integer_of
from workbench.checker.operators import TRANSCENDENTAL
from workbench.checker.sequents import sides
from workbench.checker.steps import Step
from workbench.checker.terms import Binder, Term, is_op, substitute, subterms, term_of

from ..reals.counterexamples import fails_at, refutation
from ..reals.witnesses import succeeds

_FAR = (*(3 * 2**i // j for i in range(3, 11) for j in (3, 2)), 10**4, 10**5, 10**6, 10**9, 10**12)
_REALS = tuple(
    map(Fraction, ("1/2", "2", "1", "1/10", "9/10", "0", "-1", "-1/2", "10", "1/1000", "11/10", "-3"))
)
_NEAR_POINTS, _FAR_POINTS, _POINTS_IN_A_TURN = 400, 800, 40
_MOST_WORK, _FACTORS_IN_A_TERM = 600, 8
_LONG_SERIES = (2000, 8000, 16000)


def _work(term: Term, point: Mapping[str, Term]) -> int:
    """Roughly how many terms and factors an exact evaluation goes through."""
    if isinstance(term, Binder):
        count = 1
        for name, domain in term.variables:
            first, last = (integer_of(substitute(end, point)) for end in sides(domain, "range"))
            count, point = count * max(1, last - first + 1), {**point, name: term_of(last)}
        return count * (1 + _work(term.body, point))
    own = 0
    if is_op(term, "sauer", "binomial", "factorial"):
        own = abs(integer_of(substitute(term.children[-1], point))) // _FACTORS_IN_A_TERM
    return own + sum(_work(part, point) for part in term.children)


def _fails_cheaply(statement: Binder, point: Mapping[str, Term], most: int = _MOST_WORK) -> bool:
    return _work(statement.body, point) <= most and fails_at(statement, point)


def _grid(statement: Binder, wholes: Sequence[int], most: int) -> list[dict[str, Term]]:
    """Every point with these coordinates, or else a seeded choice of them."""
    signed = list(dict.fromkeys(sign * number for number in wholes for sign in (1, -1)))
    axes: list[Sequence[int | Fraction]] = [
        _REALS if is_op(over, "R") else wholes if is_op(over, "N") else signed
        for _, over in statement.variables
    ]
    chance = random.Random(0)
    grid = list(itertools.islice(itertools.product(*axes), most + 1))
    if len(grid) > most:
        grid = [tuple(map(chance.choice, axes)) for _ in range(most)]
    chance.shuffle(grid)
    return [dict(zip(statement.names, map(term_of, point), strict=True)) for point in grid]


def _points(statement: Binder) -> Iterator[dict[str, Term]]:
    """Near and far ones by turns. Whichever fails is shrunk afterwards."""
    width = min(round(_NEAR_POINTS ** (1 / len(statement.variables))), _NEAR_POINTS // 4)
    near, far = (
        _grid(statement, range(width), _NEAR_POINTS),
        _grid(statement, (0, 1, 2, 3, 5, *_FAR), _FAR_POINTS),
    )
    return filter(None, itertools.chain(*itertools.zip_longest(near, far)))


def refutations(statement: Binder) -> Iterator[Step | None]:
    """`not statement` if it fails on the grid, and None from time to time so that others get a turn."""
    for count, point in enumerate(_points(statement), 1):
        if succeeds(_fails_cheaply, statement, point):
            yield refutation(statement, point)
        elif count % _POINTS_IN_A_TURN == 0:
            yield None
    # A series of rationals is cheap enough to follow much further, as the harmonic one must be.
    sums = [node for node in subterms(statement.body) if isinstance(node, Binder)] or [statement]
    parts = (node for total in sums for node in subterms(total))
    if len(statement.names) == 1 and not any(is_op(t, *TRANSCENDENTAL, "sqrt", "e") for t in parts):
        for point in ({statement.names[0]: term_of(length)} for length in _LONG_SERIES):
            fails = succeeds(_fails_cheaply, statement, point, _LONG_SERIES[-1])
            yield refutation(statement, point) if fails else None
