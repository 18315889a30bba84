"""The search for a point at which a universal statement fails. The checker confirms each."""

import contextlib
import functools
import itertools
import math
from collections.abc import Iterator, Mapping
from fractions import Fraction

from workbench import clock
from workbench.checker.arithmetic.balls import enclose, precision
from workbench.checker.errors import Rejected, TooLarge, Undefined
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.operators import COMPARISONS
from workbench.checker.rules.logic import instance_of
from workbench.checker.statements import all_of, conjuncts, memberships, negation
from workbench.checker.steps import Step, derive
from workbench.checker.terms import Binder, Num, Term, is_op
from workbench.theories.analysis.procedures.regions import BITS, Box

from .sampling import Point, Sampler, glance, is_affordable
from .witnesses import listed, smallest, succeeds

Values = dict[str, Term]
_NATURAL = tuple(range(40))
_WHOLE = (0, 1, 2, -1, 3, 4, -2, 5, 10)
_REAL = (0, 1, -1, Fraction(1, 2), 2, Fraction(-1, 2), -2, Fraction(1, 10), 3, 10, -10, Fraction(9, 10))
_MOST_TRIALS = 60
_MOST_SUSPECTS = 6
_LONGEST_LOOP = 20_000
_LONGEST_EXACT, _LONGEST_NAMED = 15, 100


class Fails(Exception):
    """The statement in hand is false or undefined at these values."""

    def __init__(self, values: Mapping[str, Term]) -> None:
        super().__init__()
        self.values = dict(values)


@functools.lru_cache(maxsize=1 << 8)
def _allowed(statement: Binder) -> Term:
    return all_of([*memberships(statement.variables), *statement.conditions])


def evaluated(statement: Term) -> Step:
    """The step for a statement or for its negation, by arithmetic alone."""
    try:
        step = derive("evaluation", statement if holds(statement) else negation(statement))
    except TooLarge:
        with precision(BITS):
            claim = statement if Box({}).verdict(statement) else negation(statement)
        step = derive("cover", claim, cell=(), nodes=[("box", 0, None)])
    return step


def fails_at(statement: Binder, values: Mapping[str, Term]) -> bool:
    numbers = {name: value(values[name]) for name in statement.names}
    if not is_affordable(statement, numbers, _LONGEST_LOOP):
        raise TooLarge("a sum or a product is too long to try")
    try:
        return holds(_allowed(statement), numbers) and not holds(statement.body, numbers)
    except TooLarge:
        allowed, body = instance_of(statement, [values[name] for name in statement.names])
        return bool(evaluated(allowed).claim == allowed and evaluated(body).claim != body)


def breaks(statement: Binder, values: Mapping[str, Term]) -> bool:
    """Whether the statement is false or undefined at these values."""
    try:
        return fails_at(statement, values)
    except Rejected as refusal:
        return isinstance(refusal, Undefined)


def small_points(statement: Binder) -> Iterator[Values]:
    """A few dozen points, the smallest first."""
    ranges = [
        _REAL if is_op(over, "R", "C") else _NATURAL if is_op(over, "N") else _WHOLE
        for _, over in statement.variables
    ]
    width = max(2, round(_MOST_TRIALS ** (1 / len(ranges))))
    grid = itertools.islice(itertools.product(*(range(len(r[:width])) for r in ranges)), 2 * _MOST_TRIALS)
    for indices in sorted(grid, key=sum):
        clock.check()
        yield {n: Num(Fraction(r[i])) for n, r, i in zip(statement.names, ranges, indices, strict=True)}


def _as_values(point: Point) -> Values:
    return {name: literal(number) for name, number in point.items()}


def _is_suspect(statement: Binder, margin: float) -> bool:
    # Balls cannot tell where the sides are equal, which only matters if they must differ.
    return margin < 0 or (margin == 0 and not is_op(statement.body, "<=", ">=", "=="))


@functools.lru_cache(maxsize=1 << 12)
def evident_failure(statement: Binder) -> Values | None:
    """A point at which the statement is false or undefined, if one of a few that are at hand is such."""
    points = (_as_values(point) for margin, point in glance(statement) if _is_suspect(statement, margin))
    return next(
        (values for values in itertools.islice(points, _MOST_SUSPECTS) if breaks(statement, values)), None
    )


def suspects(statement: Binder, draws: int, reach: int = 2, descents: int = 0) -> Iterator[Values]:
    """Points at which balls say that the statement fails or has no value, or cannot say that it holds."""
    sampler, close_calls, drawn = Sampler(statement), _MOST_SUSPECTS, []
    for count in range(draws):
        if found := sampler.draw(reach if count % 2 else 2):
            margin, point = found
            drawn += [found] if 1e-299 < margin < math.inf else []
            close_calls -= margin == 0
            if _is_suspect(statement, margin) and (margin or close_calls >= 0):
                yield _as_values(point)
    drawn.sort(key=lambda found: found[0])
    for start in drawn[: len(drawn) // 2 : max(1, len(drawn) // (2 * descents))] if descents else ():
        yield from (_as_values(point) for margin, point in sampler.descent(*start, 80) if margin < 0)


def admitted(statement: Binder, draws: int) -> Iterator[Values]:
    """Points that meet the conditions."""
    sampler = Sampler(statement)
    return (_as_values(point) for point in (sampler.point(2) for _ in range(draws)) if point)


def _sides(comparison: Term) -> str:
    """Short rationals exactly, and other numbers with enough digits to tell them apart."""
    exact = [literal(value(side)) for side in comparison.children]
    said = list(map(str, exact))
    if not all(isinstance(side, Num) and len(str(side)) <= _LONGEST_EXACT for side in exact):
        with precision(4 * BITS):
            roundings = [[enclose(side).str(n, radius=False) for side in exact] for n in (6, 12, 24, 48)]
        rounded = next((pair for pair in roundings if pair[0] != pair[1]), roundings[0])
        said = [e if e.isdigit() else f"about {r}" for e, r in zip(said, rounded, strict=True)]
    if said[0] == said[1]:
        return f"both sides are {said[0]}"
    return f"the left side is {said[0]}, and the right side is {said[1]}"


def falsehood(body: Term, shown: Term | None = None) -> str:
    """That a closed statement is false, with both sides of the comparison in it that fails."""
    pairs = zip(conjuncts(body), conjuncts(shown or body), strict=False)
    with contextlib.suppress(Rejected):
        for part, text in pairs:
            if is_op(part, *COMPARISONS) and not holds(part):
                is_plain = all(isinstance(side, Num) for side in text.children)
                is_long = len(str(text)) > _LONGEST_NAMED and not is_op(body, "and")
                return f"{'it' if is_long else text} is false" + f": {_sides(part)}" * (not is_plain)
    return f"{str(shown or body)[:200]} is false"


def refutation(statement: Binder, values: Mapping[str, Term]) -> Step | None:
    """`not statement`, if it fails at these values."""
    if not (values.keys() >= set(statement.names) and succeeds(fails_at, statement, values)):
        return None
    values = smallest(
        {name: values[name] for name in statement.names}, functools.partial(fails_at, statement)
    )
    allowed, body = instance_of(statement, list(values.values()))
    step = derive(
        "example", negation(statement), evaluated(allowed), evaluated(body), values=list(values.values())
    )
    return step.explained(f"at {listed(values)}, {falsehood(body, statement.body)}", counterexample=values)


def quick_refutation(statement: Binder, draws: int = 24, descents: int = 0) -> Step | None:
    """`not statement`, if it fails at a small point, or at one of a few others."""
    points = itertools.chain(small_points(statement), suspects(statement, draws, 13, descents))
    return next(filter(None, (refutation(statement, values) for values in points)), None)
