"""Rules for the growth function, apart from the lower bounds that hold for every n."""

import contextlib
from collections.abc import Iterator

from workbench.checker.definedness import defined, truly
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds, integer_of, items
from workbench.checker.obligations import Need, Search
from workbench.checker.registry import procedure, tolerating
from workbench.checker.sequents import sides
from workbench.checker.statements import all_of, any_of, forall, universal_parts
from workbench.checker.terms import NATURALS, OO, ZERO, Call, Family, Term, Var, app, is_op, substitute
from workbench.reading.conventions import closure

from ...classes.procedures.conditions import leaves, opposite
from ...classes.procedures.configurations import Configuration
from ...classes.procedures.counting import SAUER_SHELAH, most_labelings
from ...classes.procedures.dimension import never_zero
from ...classes.procedures.families import Point, arguments_of, point_values, points_of
from ...classes.procedures.flattening import flattened
from ...classes.procedures.periodicity import on_circle
from ...classes.procedures.spans import span_of
from ...classes.procedures.thresholds import most_runs, sweep
from .growth_counts import (
    COVER,
    growth_formula,
    growth_parts,
    require_count,
    runs_count,
    sauer_count,
    shattered_count,
    span_count,
    sweep_count,
)


def _numbers(claim: Term) -> tuple[Family, int, int]:
    """Of an upper bound at a given size: the formula, the size and the bound."""
    _, size, bound = growth_parts(claim, "<=")
    return growth_formula(claim, "<="), integer_of(size), integer_of(bound)


@procedure
@tolerating("dimension")
def growth_by_dimension(claim: Term, dimension: Term) -> Iterator[Need]:
    """growth(H, n) <= sauer(n, d), for any class."""
    require_count(claim, "<=", sauer_count(dimension), least=0)
    if dimension != OO:
        yield app("<=", Call("vc", (growth_parts(claim, "<=", 0)[0],)), dimension)
        yield SAUER_SHELAH


@procedure
@tolerating("dimension")
def growth_of_shattered_set(claim: Term, dimension: Term) -> Iterator[Need]:
    """growth(H, n) >= 2^min(n, d), for any class."""
    require_count(claim, ">=", shattered_count(dimension), least=0)
    yield app(">=", Call("vc", (growth_parts(claim, ">=", 0)[0],)), dimension)


def sauer_in_place(claim: Term, dimension: Term | None) -> tuple[Term, Term]:
    """Of an upper bound on growth(H, n): vc(H), and what must hold of sauer(n, dimension or vc(H))."""
    variables, conditions, body = universal_parts(claim)
    require(is_op(body, "<=", "<", ">=", ">"), "this rule concludes an inequality")
    position = int(is_op(body, ">=", ">"))
    subject, size = arguments_of(body.children[position], "growth")
    own, other = Call("vc", (subject,)), body.children[1 - position]
    ceiling = app("sauer", size, dimension or own)
    if other == ceiling and is_op(body, "<=", ">="):
        return own, forall(variables, conditions, app("in", size, NATURALS))
    return own, forall(
        variables, conditions, body.rebuilt((other, ceiling) if position else (ceiling, other))
    )


@procedure
@tolerating("dimension")
def sauer_shelah(claim: Term, dimension: Term | None = None) -> Iterator[Need]:
    """growth(H, n) is below whatever sauer(n, d) is below, for d = vc(H) or a number above it."""
    own, weaker = sauer_in_place(claim, dimension)
    if dimension is not None:
        yield app("<=", own, dimension)
    yield weaker
    yield SAUER_SHELAH


@procedure
def growth_by_runs(claim: Term) -> Iterator[Need]:
    """An upper bound: a labeling with r runs is fixed by its first label and r - 1 of the n - 1 gaps."""
    family = growth_formula(claim, "<=")
    require_count(claim, "<=", runs_count(most_runs(family)[1]))
    yield defined(family)


@procedure
def growth_by_sweep(claim: Term) -> Iterator[Need]:
    """An upper bound: as the one parameter grows, the labeling changes only when some point's label does."""
    family = growth_formula(claim, "<=")
    require_count(claim, "<=", sweep_count(*sweep(family)[1:]))
    yield defined(family)


@procedure
def growth_by_span(claim: Term, nonzero: bool) -> Iterator[Need]:
    """An upper bound for the sign of a combination. A constant labels as the zero combination does."""
    family = growth_formula(claim, "<=")
    span = span_of(family)
    require_count(claim, "<=", span_count(span.op, len(span.functions()), nonzero))
    yield defined(family)
    if nonzero and (span.op in ("==", "!=") or not span.has_constant()):
        yield never_zero(family)
    yield COVER


@procedure
def growth_by_counting(claim: Term, by_cells: bool) -> Iterator[Need]:
    family, size, bound = _numbers(claim)
    count, cited = most_labelings(family, by_cells)
    require(count(size) <= bound, "the count is larger")
    yield defined(family)
    yield from cited


@procedure
def growth_by_orders(claim: Term) -> Iterator[Need]:
    """An upper bound for thresholds, by every order of the points along each axis."""
    family, size, bound = _numbers(claim)
    yield defined(family)
    from workbench.theories.growth.procedures import orders

    yield Search(orders.at_most, (family, size, bound))


@procedure
def growth_by_solver(claim: Term, labelings: list[str], relax: bool) -> Iterator[Need]:
    """An upper bound: any points miss too many of these labelings."""
    family, size, bound = _numbers(claim)
    require(size <= 30 and 1 <= bound < 1 << size, "the bound is out of range")
    yield defined(family)
    yield Configuration(family, size, relax).impossibility(labelings, (1 << size) - bound - 1)


@procedure
@tolerating(nonreal=True)
def growth_of_points(claim: Term, points: Term) -> Iterator[Need]:
    """A lower bound, by points with so many labelings."""
    subject, size, bound = growth_parts(claim, ">=")
    require(1 <= len(items(points)) <= integer_of(size), "the points are too many")
    yield app(">=", Call("labelings", (subject, points)), bound)


@procedure
def growth_on_circle(claim: Term) -> Iterator[Need]:
    """A lower bound: the cosine and the sine of a free angle are any point of the unit circle."""
    (_, size, bound), family = growth_parts(claim, ">="), growth_formula(claim, ">=")
    query = Call("growth", (on_circle(family), size))
    yield defined(family)
    yield closure(app(">=", query, bound), query)


def alike(family: Family, point: Point) -> Term:
    """A condition under which a point has the labels of this one, if no sign mixes point and parameters."""
    body, names = flattened(family, thorough=True).body, set(family.point_names)
    about_point = [leaf for leaf in leaves(body) if leaf.free & names]
    require(all(leaf.free <= names for leaf in about_point), "a sign depends on the point and the parameters")
    values = point_values(family, point)
    return all_of(truly(leaf) if holds(leaf, values) else truly(opposite(leaf)) for leaf in about_point)


@procedure
def few_kinds_of_points(claim: Term, points: Term) -> Iterator[Need]:
    """growth(H, n) is that of H on these points, since every point has the labels of one of them."""
    subject, size, count = growth_parts(claim, "==")
    family, query = growth_formula(claim, "=="), Call("growth", (Call("restrict", (subject, points)), size))
    yield defined(family)
    yield forall(family.point, (), any_of(alike(family, point) for point in points_of(points)))
    yield closure(app("==", query, count), query)


@procedure
def growth_from_zero(claim: Term, count: Term) -> Iterator[Need]:
    """forall n in N: growth(H, n) == ..., from the closed form `count`, which is for n >= 1."""
    variables, conditions, body = universal_parts(claim)
    query, stated = sides(body, "==")
    subject, size = arguments_of(query, "growth")
    require(
        isinstance(size, Var) and variables == ((size.name, NATURALS),) and not conditions,
        "not for all sizes",
    )
    require(stated == from_zero(count, size), "the count is another")
    yield closure(app("==", query, count), query)
    yield app(">=", Call("vc", (subject,)), 0)


def from_zero(count: Term, size: Term) -> Term:
    """A class with a concept gives no points one labeling."""
    with contextlib.suppress(Rejected):
        if holds(app("==", substitute(count, dict.fromkeys(size.free, ZERO)), 1)):
            return count
    return app("if", app(">=", size, 1), count, 1)
