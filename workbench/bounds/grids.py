"""Whole numbers at which a statement about counts may fail: all the small ones, and then far and wide."""

import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from ..analysis.counterexamples import fails_at, refutation
from ..analysis.witnesses import succeeds
from ..checker.evaluate import holds
from ..checker.naming import summation
from ..core.steps import Step
from ..language.terms import Binder, Term, app, is_op, substitute, subterms, term_of

_FAR = (*(3 * 2**i // j for i in range(3, 11) for j in (3, 2)), 10**4, 10**5, 10**6, 10**9, 10**12)
_REALS = tuple(
    map(Fraction, ("1/2", "2", "1", "1/10", "9/10", "0", "-1", "-1/2", "10", "1/1000", "11/10", "-3"))
)
_NEAR_POINTS, _FAR_POINTS, _POINTS_IN_A_TURN = 400, 800, 40
_LONGEST_SUM = 800


def _is_affordable(term: Term, point: Mapping[str, Term]) -> bool:
    """Exact evaluation takes time that grows with the number of terms and factors."""
    for node in subterms(term):
        parts = summation(node)
        if parts or is_op(node, "sauer", "binomial", "factorial"):
            count = substitute(parts[2] - parts[1] if parts else node.children[-1], point)
            if not count.free and not holds(app("<=", count, _LONGEST_SUM * (1 if parts else 4))):
                return False
    return True


def _grid(statement: Binder, wholes: Sequence[int], most: int) -> list[dict[str, Term]]:
    """Every point with these coordinates, or else a seeded choice of them."""
    signed = list(dict.fromkeys(sign * number for number in wholes for sign in (1, -1)))
    axes = [_REALS if is_op(over, "R") else wholes if is_op(over, "N") else signed for _, over in statement.variables]
    chance = random.Random(0)
    grid = list(itertools.islice(itertools.product(*axes), most + 1))
    if len(grid) > most:
        grid = [tuple(map(chance.choice, axes)) for _ in range(most)]
    chance.shuffle(grid)
    return [dict(zip(statement.names, map(term_of, point), strict=True)) for point in grid]


def _points(statement: Binder) -> Iterator[dict[str, Term]]:
    """Near and far ones by turns. Whichever fails is shrunk afterwards."""
    width = min(round(_NEAR_POINTS ** (1 / len(statement.variables))), _NEAR_POINTS // 4)
    near, far = _grid(statement, range(width), _NEAR_POINTS), _grid(statement, (0, 1, 2, 3, 5, *_FAR), _FAR_POINTS)
    return filter(None, itertools.chain(*itertools.zip_longest(near, far)))


def refutations(statement: Binder) -> Iterator[Step | None]:
    """`not statement` if it fails on the grid, and None from time to time so that others get a turn."""
    for count, point in enumerate(_points(statement), 1):
        if succeeds(_is_affordable, statement, point) and succeeds(fails_at, statement, point):
            yield refutation(statement, point)
        elif count % _POINTS_IN_A_TURN == 0:
            yield None
