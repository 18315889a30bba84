"""Rules for finite bounds on the VC dimension of a formula, and for what follows from the dimension."""

from collections.abc import Iterator

from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.obligations import Need, Search
from workbench.checker.registry import procedure
from workbench.checker.sequents import sides
from workbench.checker.statements import any_of, forall
from workbench.checker.terms import (
    Call,
    Family,
    Term,
    app,
    is_op,
    term_of,
)

from .configurations import Configuration, alternating
from .counting import SAUER_SHELAH, product_count
from .families import arguments_of, family_of
from .flattening import require_real
from .order_types import SIGNOTOPES, OrderTypes
from .parts import parts_of
from .spans import span_of

_MOST_COUNTED = 64


def _bound(claim: Term, op: str) -> tuple[Term, int]:
    query, number = sides(claim, op)
    if (count := whole(number)) is None:
        raise Rejected("the bound must be an integer")
    return arguments_of(query, "vc")[0], count


def _upper(claim: Term) -> tuple[Family, int]:
    subject, dimension = _bound(claim, "<=")
    require(dimension >= -1, "no dimension is below -1")
    require_real(family := family_of(subject))
    return family, dimension


def always(family: Family, statement: Term) -> Term:
    """The statement, for all parameters that meet the constraints."""
    return forall(family.parameters, family.conditions, statement)


@procedure
def least_dimension(claim: Term) -> None:
    """vc(H) >= -1."""
    require(_bound(claim, ">=")[1] <= -1, "only -1 needs no witness")


def never_zero(family: Family) -> Term:
    """That no concept is the sign of the zero combination."""
    return always(family, any_of(app("!=", weight, 0) for weight in span_of(family).weights()))


@procedure
def too_little_growth(claim: Term) -> Iterator[Need]:
    """vc(H) <= d: no d + 1 points have every labeling."""
    subject, dimension = _bound(claim, "<=")
    require(0 <= dimension < _MOST_COUNTED, "the bound is out of range")
    yield app("<=", Call("growth", (subject, term_of(dimension + 1))), (2 << dimension) - 1)


@procedure
def forbidden_labelings(claim: Term, labelings: list[str], relax: bool = False) -> Iterator[Need]:
    """vc(H) <= d: no d + 1 points, in order, take all of these labelings."""
    family, dimension = _upper(claim)
    yield defined(family)
    yield Configuration(family, dimension + 1, relax).impossibility(labelings, 0)


@procedure
def forbidden_in_order_types(claim: Term, labelings: list[str]) -> Iterator[Need]:
    """vc(H) <= d: no d + 1 points in a plane take all of these labelings, whatever their order type."""
    family, dimension = _upper(claim)
    types = OrderTypes(family, dimension + 1)
    yield defined(family)
    yield types.impossibility(labelings)
    if not types.lines:
        yield SIGNOTOPES


@procedure
def small_parts(claim: Term, dimensions: list[int]) -> Iterator[Need]:
    """vc(H) <= d: a labeling is fixed by those of the formula's parts, which give d + 1 points too few."""
    family, dimension = _upper(claim)
    require(product_count(dimensions, dimension + 1).bit_length() <= dimension + 1, "the count is too large")
    yield defined(family)
    yield from (
        app("<=", Call("vc", (part,)), d) for part, d in zip(parts_of(family), dimensions, strict=True)
    )
    yield SAUER_SHELAH


@procedure
def runs_in_parts(claim: Term, runs: list[tuple[int, int]]) -> Iterator[Need]:
    """vc(H) <= d: in an order of its own, each part of the formula has at most so many runs, starting with 0
    and with 1; and under no such orders do the parts give d + 1 points every labeling."""
    family, dimension = _upper(claim)
    require(dimension >= 0, "runs say nothing of a class with no point")
    yield defined(family)
    for part, most in zip(parts_of(family), runs, strict=True):
        require(min(most) >= 0, "a number of runs is negative")
        for first, count in enumerate(most):
            yield Configuration(part, count + 1, relax=False).impossibility(
                [alternating(first, count + 1)], 0
            )
    from workbench.theories.growth.procedures import orders

    yield Search(orders.never_shattered, (is_op(family.body, "and"), tuple(runs), dimension + 1))
