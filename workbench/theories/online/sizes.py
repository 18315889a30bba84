"""The size of a class that cannot be listed, and the dimensions that a finite size bounds."""

import contextlib
import itertools
from collections.abc import Sequence

from workbench.checker.arithmetic import numbers
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import worked_out
from workbench.checker.statements import negation
from workbench.checker.steps import Step
from workbench.checker.terms import OO, TRUE, Call, Declaration, Family, Term, Var, app, is_op
from workbench.prover.citing import CLOSED, Citation, chained, cite, function, implied
from workbench.prover.goals import Findings, Goal

from ..classes.families import Point, resolved
from ..classes.fields import never
from ..classes.membership import admissible, member, unknowns
from ..classes.subjects import as_list
from ..finite.domains import settings
from .chains import longest_chain
from .consistent_learner import by_exceptions
from .equivalences import by_decision_procedure
from .patterns import formula_of
from .queries import ldim, least_value, size
from .solving import attempt

_MOST_SUBSET_POINTS = 64
_MOST_TELLING_POINTS = 16


def has_finite_side(family: Family) -> bool:
    return settings(family.point) is not None or settings(family.parameters) is not None


def _by_names(theorem: str, subject: Term, variables: Sequence[Declaration]) -> Step:
    """A bound on the size, where each of these variables has a finite domain of its own."""
    names = [name for name, _ in variables]
    values = [domain.children if is_op(domain, "set") else () for _, domain in variables]
    ends = [domain.children if is_op(domain, "range") else (1, 0) for _, domain in variables]
    return cite(
        theorem,
        H=subject,
        k=len(names),
        c=function(names, list(map(Var, names))),
        values=[list(dict.fromkeys(map(worked_out, listed))) for listed in values],
        low=[low for low, _ in ends],
        high=[high for _, high in ends],
    )


def from_above(goal: Goal) -> Findings:
    formula_of(subject := goal.call.args[0])
    family, space = resolved(subject)
    if (concepts := settings(family.parameters)) is not None:
        step = _by_names("named_concepts", subject, family.parameters)
        yield step.explained(f"the parameters have {concepts:,} settings")
    if (points := settings(family.point)) is None:
        return
    by_growth = _by_names("named_points", subject, family.point)
    if points <= _MOST_SUBSET_POINTS:
        subsets = cite("few_labelings", H=subject, n=points, c=1 << points)
        step = chained(app("<=", goal.term, 1 << points), by_growth, subsets)
        yield step.explained(f"each concept is a subset of {points} points")
    require(space == TRUE, "the points are constrained")
    growth = goal.about(by_growth.claim.children[1])
    for _ in itertools.chain(growth.pursue(), [None]):
        if numbers.compare(growth.upper, goal.upper) < 0:
            bound = implied(app("<=", growth.term, most := numbers.as_term(growth.upper)), growth)
            step = chained(app("<=", goal.term, most), by_growth, bound)
            yield step.explained("the concepts are the labelings of all the points")
        yield None


def _told_apart_by(family: Family, points: Sequence[Point]) -> Term:
    """That two concepts which agree on these points agree on any other, which is v0, v1, ..."""
    declared, point = unknowns(family.point, "x")
    (first, p), (second, q) = (unknowns(family.parameters, tag) for tag in "pq")
    agreements = (app("iff", member(family, given, p), member(family, given, q)) for given in points)
    differ = (member(family, point, p), negation(member(family, point, q)))
    return never(
        [*declared, *first, *second], [admissible(family, p), admissible(family, q), *agreements, *differ]
    )


def _by_few_points(goal: Goal, family: Family) -> Findings:
    """Add a point on which two concepts differ that agree so far, until there is none."""
    points: list[Point] = []
    while not isinstance(found := attempt(_told_apart_by(family, points)), Step):
        require(len(points) < _MOST_TELLING_POINTS, "too many points are needed")
        points.append(tuple(found[f"v{position}"] for position in range(family.dimension)))
        yield None
    yield from (other := goal.about(Call("labelings", (goal.call.args[0], as_list(points))))).pursue()
    if other.value is not None:
        same = Citation("telling_points", H=goal.call.args[0], X=as_list(points)).step(
            prover=by_decision_procedure
        )
        step = chained(goal.equals(other.value), same, *other.facts)
        yield step.explained(f"concepts that agree on {as_list(points)} agree everywhere")


def from_below(goal: Goal) -> Findings:
    family = formula_of(subject := goal.call.args[0])
    if has_finite_side(family):
        yield least_value(goal.call)
        if chain := (yield from longest_chain(family)):
            yield chain.proof(goal.call)
        return
    yield from by_exceptions(goal.call, "for each s in N there is")
    yield from (other := goal.about(ldim(subject))).pursue(lambda: not numbers.is_infinite(other.upper))
    if other.value == OO:
        step = cite("many_concepts", CLOSED, implied(app(">=", other.term, OO), other), H=subject)
        yield step.explained("a tree of depth d takes 2^d concepts")
    with contextlib.suppress(Rejected):
        yield from _by_few_points(goal, family)
    yield "the concepts could be neither listed nor shown to be infinitely many; try restrict(H, [...])"


def dimension_by_size(goal: Goal) -> Findings:
    """An upper bound on vc or ldim."""
    require(has_finite_side(formula_of(subject := goal.call.args[0])), "the size may be infinite")
    other, known = goal.about(size(subject)), OO
    for _ in itertools.chain(other.pursue(), [None]):
        if numbers.compare(other.upper, known) < 0:
            most = int(known := other.upper).bit_length() - 1
            fewer = implied(app("<", other.term, 1 << most + 1), other)
            step = Citation("few_concepts", H=subject, d=most).step(fewer, claim=app("<=", goal.term, most))
            yield step.explained(f"dimension d takes 2^d concepts, and there are at most {int(known):,}")
        yield None


def ldim_by_chain(goal: Goal) -> Findings:
    require(has_finite_side(family := formula_of(goal.call.args[0])), "a chain may have no end")
    if chain := (yield from longest_chain(family)):
        yield chain.proof(goal.call)
