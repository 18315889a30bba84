"""The classes that this subject answers for, and their listed points."""

import math
from collections.abc import Sequence

from workbench.checker.arithmetic import numbers
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import literal
from workbench.checker.steps import Step
from workbench.checker.terms import OO, Family, Term, app, is_op
from workbench.prover.citing import implied
from workbench.prover.goals import Goal
from workbench.reading.errors import InputError

from .families import Point, family_of, point_term, points_of, require_point, require_real


def formula_of(goal: Goal) -> Family:
    """The formula of the query's class, which is over the reals and cannot simply be listed."""
    require_real(family := family_of(subject := goal.call.args[0]))
    if any(is_op(domain, "range", "set") for _, domain in family.variables):
        from ..finite.domains import is_explicit

        require(not is_explicit(subject), "the class can be listed")
    return family


def next_size(goal: Goal) -> int:
    """The least whole number that would be news as a lower bound."""
    return 0 if numbers.is_infinite(goal.lower) else int(numbers.floor(goal.lower)) + 1


def most(goal: Goal) -> float:
    return math.inf if numbers.is_infinite(goal.upper) else int(numbers.floor(goal.upper))


def bound_on(goal: Goal, op: str) -> list[Step]:
    """The step for the best bound on one side, if there is one."""
    end = literal(goal.lower if op == ">=" else goal.upper)
    if end == (-OO if op == ">=" else OO):
        return []
    claim = app(op, goal.term, end)
    return [fact for fact in goal.facts if fact.claim == claim] or [implied(claim, goal)]


def given_points(subject: Term, listed: Term) -> list[Point]:
    """The points of a query, each seen to be a point of the class."""
    points, family = points_of(listed), family_of(subject)
    for point in points:
        if len(point) != family.dimension:
            cause = (
                f"{point_term(point)} has {len(point)} coordinate(s), but the class has {family.dimension}"
            )
            raise InputError(cause, listed.place, f"Its point is ({', '.join(family.point_names)}).")
        try:
            require_point(subject, point)
        except Undecided:
            raise
        except Rejected as error:
            raise InputError(
                f"{point_term(point)} is not a point of the class: {error}", listed.place
            ) from None
    return points


def as_list(points: Sequence[Point]) -> Term:
    return app("list", *map(point_term, points))
