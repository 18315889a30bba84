"""A definition by cases, as LaTeX prints it. Where no case holds, it has no value."""

import itertools
import operator
from collections.abc import Mapping, Sequence
from fractions import Fraction

from ..checker.operators import COMPARISONS, HOLDS_AT
from ..checker.terms import TRUE, App, Num, Term, app, is_op, subterms
from .vectors import NO_VALUE

_MOST_UNKNOWNS, _MOST_NUMBERS = 3, 6


def _holds(condition: Term, values: Mapping[Term, Fraction]) -> bool:
    """Surely so, whatever any part that is no comparison may be."""
    match condition:
        case App("and" | "or" as op, parts):
            return (all if op == "and" else any)(_holds(part, values) for part in parts)
        case App(op, sides) if op in COMPARISONS:
            gap = operator.sub(*(side.value if isinstance(side, Num) else values[side] for side in sides))
            return (gap > 0) - (gap < 0) in HOLDS_AT[op]
    return condition == TRUE


def _are_exhaustive(conditions: Sequence[Term]) -> bool:
    """Whether one holds in every order of the terms that they compare."""
    sides = {
        side
        for each in conditions
        for node in subterms(each)
        if is_op(node, *COMPARISONS)
        for side in node.children
    }
    numbers = sorted(side.value for side in sides if isinstance(side, Num)) or [Fraction(0)]
    unknowns = [side for side in sides if not isinstance(side, Num)]
    if len(unknowns) > _MOST_UNKNOWNS or len(numbers) > _MOST_NUMBERS:
        return False
    steps, ends = len(unknowns) + 1, itertools.pairwise((numbers[0] - 1, *numbers, numbers[-1] + 1))
    places = [low + (high - low) * k / steps for low, high in ends for k in range(steps)]
    orders = (
        dict(zip(unknowns, each, strict=True)) for each in itertools.product(places, repeat=len(unknowns))
    )
    return all(any(_holds(condition, values) for condition in conditions) for values in orders)


def by_cases(values: Sequence[Term], conditions: Sequence[Term]) -> Term:
    rows = list(zip(values, conditions, strict=True))
    found = rows.pop()[0] if conditions[-1] == TRUE or _are_exhaustive(conditions) else NO_VALUE
    for value, condition in reversed(rows):
        found = app("if", condition, value, found)
    return found
