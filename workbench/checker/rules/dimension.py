"""Rules for the VC dimension."""

import itertools
from collections.abc import Iterator

from ...language.parser import form
from ...language.terms import OO, REALS, Call, Declaration, Family, Term, Var, app, forall, is_op, substitute
from ..definedness import defined
from ..errors import Rejected, require
from ..evaluate import holds, items
from ..families import Point, arguments_of, family_of, realising, sides, unknowns
from ..obligations import Need, Theorem, unsatisfiable
from ..polynomials import cancelled, whole
from ..registry import rule
from ..spans import span_of
from ..waves import periods, unwound

DUDLEY = Theorem(
    "dudley",
    "The sets on which f0 + g has a given sign, for g in a vector space of dimension k of real functions, "
    "have VC dimension at most k.",
    "Dudley, Central limit theorems for empirical measures (1978); Wenocur and Dudley (1981)",
)
NESTED_INTERVALS = Theorem(
    "periodic",
    "If a periodic predicate P is true on one interval and false on another, then the sets {x: P(a*x)} "
    "shatter the powers of a large enough integer, however many are taken.",
    "by nested intervals; for the sine, Vapnik, The Nature of Statistical Learning Theory (1995)",
)


def _bound(claim: Term, op: str) -> tuple[Term, int]:
    query, number = sides(claim, op)
    if (count := whole(number)) is None:
        raise Rejected("the bound must be an integer")
    return arguments_of(query, "vc")[0], count


def sorted_points(family: Family, count: int) -> tuple[list[Declaration], list[Point], list[Term]]:
    """Unknown points, in the order of their first coordinate, which any set of points can be given."""
    copies = [unknowns(family.point, f"x{i}") for i in range(count)]
    points = [point for _, point in copies]
    order = [app("<=", left[0], right[0]) for left, right in itertools.pairwise(points)]
    return [declaration for declared, _ in copies for declaration in declared], points, order


@rule
def shattered_set(claim: Term, points: Term) -> Iterator[Need]:
    """vc(H) >= d."""
    subject, dimension = _bound(claim, ">=")
    require(len(items(points)) >= dimension, "there are too few points")
    yield Call("shatters", (subject, points))


@rule
def least_dimension(claim: Term) -> None:
    """vc(H) >= -1."""
    require(_bound(claim, ">=")[1] <= -1, "only -1 needs no witness")


@rule
def linear_span(claim: Term) -> Iterator[Need]:
    """vc(H) <= k, for the sign of a combination of k functions."""
    subject, dimension = _bound(claim, "<=")
    family = family_of(subject)
    require(all(is_op(domain, "R", "Z", "N", "range", "set") for _, domain in family.variables), "not real")
    require(len(span_of(family).basis) <= dimension, "the span is larger")
    yield defined(family)
    yield DUDLEY


@rule
def forbidden_labelings(claim: Term, labelings: list[str]) -> Iterator[Need]:
    """vc(H) <= d: no d + 1 points, in order, take all of these labelings."""
    subject, dimension = _bound(claim, "<=")
    require(labelings and len(labelings[0]) == dimension + 1, "the labelings are of another size")
    family = unwound(family_of(subject))[0]
    declared, points, formulas = sorted_points(family, dimension + 1)
    for index, labels in enumerate(labelings):
        parameters, realised = realising(family, points, labels, f"p{index}")
        declared += parameters
        formulas += realised
    yield unsatisfiable(declared, formulas)


def is_plain_product(family: Family) -> bool:
    """One real coordinate and one free real parameter."""
    return family.dimension == 1 and not family.conditions and [d for _, d in family.variables] == [REALS] * 2


def _expanded(term: Term) -> Term:
    term = term.map(_expanded)
    return cancelled(term) if is_op(term, "+", "*", "/", "neg") else term


@rule
def periodic_predicate(claim: Term, period: Term, windows: list[list[Term]]) -> Iterator[Need]:
    """vc(H) >= oo: membership is P(a*x), with P periodic, false on one window and true on the other."""
    query, number = sides(claim, ">=")
    family = unwound(family_of(arguments_of(query, "vc")[0]))[0]
    require(number == OO and is_plain_product(family) and len(windows) == 2, "this rule does not fit")
    require(holds(form("0 < T < oo", T=period)), "the period must be positive")
    x, a = family.names

    def predicate(u: Term) -> Term:
        return substitute(family.body, {x: u, a: form("1")})

    yield defined(family)
    require(_expanded(family.body) == _expanded(predicate(Var(a) * Var(x))), "it is no predicate of a*x")
    for shift in periods(predicate(Var(x)), x):
        require(holds(form("T/shift in Z", T=period, shift=shift)), "that is no period of the predicate")
    for (low, high), expected in zip(
        windows, (app("not", predicate(Var(x))), predicate(Var(x))), strict=True
    ):
        require(holds(form("-oo < low < high < oo", low=low, high=high)), "a window is empty")
        yield forall([(x, REALS)], [form("low <= u <= high", low=low, u=Var(x), high=high)], expected)
    yield NESTED_INTERVALS
