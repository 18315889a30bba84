"""Why no concept gives a pattern, in words."""

import contextlib
from collections.abc import Sequence

from flint import fmpq

from workbench.checker.errors import Rejected
from workbench.checker.evaluate import value
from workbench.checker.statements import conjuncts
from workbench.checker.terms import ONE, Family, Var, is_op
from workbench.prover.reals.simplex import Row, solution

from .families import Point, point_term
from .lifting import lift_of
from .procedures.conditions import leaves


def _named(points: Sequence[Point]) -> str:
    *others, last = (str(point_term(point)) for point in points)
    return f"{', '.join(others)} and {last}" if others else last


def _hull(points: Sequence[Point]) -> str:
    if len(points) == 2:
        return f"the segment from {point_term(points[0])} to {point_term(points[1])}"
    return f"the {'triangle' if len(points) == 3 else 'convex hull'} of {_named(points)}"


def _hulls_meet(first: Sequence[Point], second: Sequence[Point]) -> bool:
    signed = [
        [side * value(part) for part in point]
        for side, points in ((1, first), (-1, second))
        for point in points
    ]
    if any(type(number) is not fmpq for point in signed for number in point):
        return False
    rows: list[Row] = [({index: 1}, 0, ">=") for index in range(len(signed))]
    rows += [(dict(enumerate(axis)), 0, "==") for axis in zip(*signed, strict=True)]
    rows += [
        (dict.fromkeys(part, 1), -1, "==") for part in (range(len(first)), range(len(first), len(signed)))
    ]
    return solution(rows) is not None


def _convex_sides(family: Family) -> tuple[bool, bool]:
    """Whether the concepts are convex by their form, and whether their complements are."""
    lift = lift_of(family)
    if not all(isinstance(feature, Var) or feature == ONE for feature in lift.features):
        return False, False
    inequalities = all(is_op(leaf, "<", "<=", ">=", ">") for leaf in leaves(lift.body))
    single = inequalities and not is_op(lift.body, "and", "or")
    flat = inequalities and not any(is_op(part, "and", "or") for part in lift.body.children)
    equations = all(is_op(part, "==") for part in conjuncts(lift.body))
    return single or equations or (flat and is_op(lift.body, "and")), single or (
        flat and is_op(lift.body, "or")
    )


def _by_convexity(family: Family, inside: Sequence[Point], outside: Sequence[Point]) -> str | None:
    convex, concave = _convex_sides(family)
    if not (inside and outside and _hulls_meet(inside, outside)):
        return None
    for lone, others, applies, what in (
        (outside, inside, convex, "concept"),
        (inside, outside, concave, "complement"),
    ):
        if len(lone) == 1 and applies:
            where = f"between {_named(others)}" if len(others) == 2 else f"in {_hull(others)}"
            return f"{_named(lone)} lies {where}, and each {what} is convex"
    if not (convex and concave):
        return None
    if len(inside) == len(outside) == 2:
        return f"{_hull(inside)} crosses {_hull(outside).replace('segment', 'one')}"
    return f"{_hull(inside)} meets {_hull(outside)}"


def reason(family: Family, points: Sequence[Point], pattern: str) -> str:
    """For an impossible pattern with no idle label."""
    inside, outside = ([p for p, label in zip(points, pattern, strict=True) if label == b] for b in "10")
    if len(inside) == len(outside) == 1 and inside == outside:
        return f"{_named(inside)} is listed twice"
    with contextlib.suppress(Rejected):
        if geometric := _by_convexity(family, inside, outside):
            return geometric
    if not (inside and outside):
        verb, named = ("holds", inside) if inside else ("leaves out", outside)
        return (
            f"no concept {verb} {'all of ' * (len(named) > 1)}{_named(named)}"
            if named
            else "the class is empty"
        )
    if len(outside) == 1:
        return f"every concept that holds {_named(inside)} also holds {_named(outside)}"
    if len(inside) == 1:
        return f"every concept that leaves out {_named(outside)} also leaves out {_named(inside)}"
    return f"every concept that holds {_named(inside)} also holds one of {_named(outside)}"
