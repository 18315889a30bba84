"""Polygons that are given by their corners, and so only lie within a class of half-planes."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.definedness import defined
from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import holds, integer_of
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_quantifier
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.steps import Step
from workbench.checker.terms import (
    REALS,
    TRUE,
    ZERO,
    Binder,
    Family,
    Term,
    Var,
    app,
    fresh,
    is_op,
    substitute,
    term_of,
)
from workbench.prover.citing import Citation, concluded, function
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.linear_forms import determinant

from .embeddings import Embedding, as_it_is
from .equivalences import confirming
from .lower_bounds import MOST_POINTS, first_shattered, floor_from
from .point_sets import plain_sets
from .rewrites import plainly
from .subjects import formula_of, most, next_size
from .upper_bounds import dimension_by_shape


def _lower_bound(goal: Goal, plain: Family, largest: float) -> Step | None:
    """`plain` has some of the class's concepts, under the same parameters, and a simpler formula for them."""
    best = None
    for size in range(next_size(goal), int(min(largest, MOST_POINTS)) + 1):
        if not (found := first_shattered(plain, plain_sets(goal.call.args[0], size))):
            break
        best = found
    return floor_from(goal, best) if best else None


def _gap(comparison: Term) -> Term:
    require(is_op(comparison, "<", "<=", ">=", ">"), "it is no inequality")
    left, right = comparison.children
    return cancelled(left - right if is_op(comparison, ">", ">=") else right - left)


def by_orientation(goal: Goal) -> Findings:
    """Some terms all have one sign. If their sum does not depend on the point, that says which sign."""
    family = formula_of(goal)
    require(
        is_op(family.body, "or") and len(family.body.children) == 2 and defined(family) == TRUE, "no choice"
    )
    one, other = (conjuncts(side) for side in family.body.children)
    gaps = [*map(_gap, one)]
    require({cancelled(-gap) for gap in gaps} == {*map(_gap, other)}, "the two cases are not opposite")
    total, side = cancelled(app("+", *gaps)), fresh("side", family.names)
    require(total.free.isdisjoint(family.point_names), "both cases may hold points")
    ops = (">" if is_op(each, "<", ">") else ">=" for each in one)
    body = all_of(app(op, Var(side) * gap, 0) for op, gap in zip(ops, gaps, strict=True))
    host = replace(family, variables=(*family.variables, (side, REALS)), body=body)
    concept = [*map(Var, family.parameter_names), app("if", app(">=", total, 0), 1, -1)]
    if not (bound := dimension_by_shape(host)):
        return
    upper = Embedding(host, [*map(Var, family.point_names)], concept).carried_over(goal.call.args[0], bound)
    upper = upper.explained(f"the sign of {total} says which of the two cases can hold, so {bound.why}")
    oriented = replace(family, conditions=(*family.conditions, app(">", total, 0)), body=all_of(one))
    lower = _lower_bound(goal, oriented, integer_of(end := bound.claim.children[1]))
    # Both in one turn, since the other methods are slow on the two cases together.
    is_exact = lower and lower.claim.children[1] == end
    yield from [concluded(goal.equals(end), lower, upper)] if lower and is_exact else (upper, lower)


class Image(NamedTuple):
    """`exists u: inside(u) and point == an affine map of u`. A row has the factors of u, and a constant."""

    some: Binder
    inside: Term
    point: list[Term]
    rows: list[list[Term]]


def _affine(term: Term, names: Sequence[str]) -> list[Term]:
    at_zero = substitute(term, zero := dict.fromkeys(names, ZERO))
    return [
        *(cancelled(substitute(term, zero | {name: term_of(1)}) - at_zero) for name in names),
        cancelled(at_zero),
    ]


def _image(family: Family) -> Image:
    if not (isinstance(some := family.body, Binder) and some.kind == "exists" and defined(family) == TRUE):
        raise Undecided("the concept is no image of a polytope")
    parts, point = conjuncts(*some.conditions, some.body), set(family.point_names)
    inside = [part for part in parts if part.free <= set(some.names)]
    equations = [
        sorted(part.children, key=lambda side: side.free.isdisjoint(point))
        for part in parts
        if part not in inside
    ]
    require(
        len(equations) == 2 and all(is_op(part, "==") for part in parts if part not in inside), "no plane"
    )
    require(all(left.free <= point and right.free.isdisjoint(point) for left, right in equations), "no map")
    rows = [_affine(right, some.names) for _, right in equations]
    return Image(some, all_of(inside), [left for left, _ in equations], rows)


def _reflexive(need: Term) -> Step:
    """The two sides differ only in the names of their bound variables."""
    sequent = Sequent.of(need)
    return plainly(sequent.under(app("iff", *[sequent.body.children[0]] * 2)))


def by_corners(goal: Goal) -> Findings:
    """The corners of the polytope are looked for among those of the unit cube."""
    some, inside, point, rows = _image(family := formula_of(goal))
    cube = itertools.product((0, 1), repeat=len(some.names))
    corners = [
        [*at]
        for at in cube
        if holds(substitute(inside, dict(zip(some.names, map(term_of, at), strict=True))))
    ]
    citation = Citation(
        "images_of_a_polytope",
        H=family,
        m=len(some.names),
        k=len(corners),
        corners=corners,
        f=function(family.point_names, point),
        A=function(family.parameter_names, rows),
        inside=function(some.names, inside),
        allowed=function(some.names, all_of(some.conditions)),
        meets=function((*family.parameter_names, *family.point_names, *some.names), some.body),
    )
    alike = [
        _reflexive(need)
        for need in citation.instance.hypotheses
        if has_quantifier(Sequent.of(need).body) and not need.children[-1].free.isdisjoint(family.point_names)
    ]
    step = as_it_is(family).carried_over(goal.call.args[0], citation.step(*alike, prover=confirming(family)))
    yield step.explained(
        f"each concept is the hull of {len(corners)} points, and so is cut out by as many half-planes. Of "
        f"{2 * len(corners) + 2} points in convex position, they cannot cut off every other one"
    )


def by_barycentric_coordinates(goal: Goal) -> Findings:
    """Where the equations have one solution, the quantifier goes, and concepts can be sampled."""
    some, inside, point, rows = _image(family := formula_of(goal))
    fixed = [part for part in conjuncts(inside) if is_op(part, "==")]
    system = [[*row[:-1], own - row[-1]] for row, own in zip(rows, point, strict=True)]
    system += [
        [*row[:-1], -row[-1]] for row in (_affine(e.children[0] - e.children[1], some.names) for e in fixed)
    ]
    require(len(system) == len(some.names), "the equations have many solutions")
    bottom = cancelled(determinant([row[:-1] for row in system]))
    solved = {
        name: cancelled(determinant([[*row[:j], row[-1], *row[j + 1 : -1]] for row in system])) / bottom
        for j, name in enumerate(some.names)
    }
    body = all_of(substitute(part, solved) for part in conjuncts(inside) if part not in fixed)
    plain = replace(family, conditions=(*family.conditions, app(">", bottom, 0)), body=body)
    yield _lower_bound(goal, plain, most(goal))
