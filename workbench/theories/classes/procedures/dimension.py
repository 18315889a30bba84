"""Rules for finite bounds on the VC dimension of a formula, and for what follows from the dimension."""

from collections.abc import Iterator

from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import items
from workbench.checker.obligations import Cited, Need, Search
from workbench.checker.registry import procedure, tolerating
from workbench.checker.sequents import sides
from workbench.checker.statements import any_of, forall, negation
from workbench.checker.terms import (
    ONE,
    OO,
    QUANTIFIERS,
    REALS,
    App,
    Binder,
    Call,
    E,
    Family,
    Num,
    Term,
    app,
    is_op,
    term_of,
)

from .configurations import Configuration, alternating
from .counting import DUDLEY, SAUER_SHELAH, most_labelings, product_count
from .families import arguments_of, family_of
from .flattening import require_real
from .order_types import SIGNOTOPES, OrderTypes
from .parts import parts_of
from .spans import span_of
from .thresholds import extremes, most_runs, polygon_sides

# A family that is definable in the real field with exp, atan and erf has finite VC dimension. Wilkie
# (1996) and Speissegger (1999) for o-minimality; Laskowski (1992) for the dimension (recalled)
O_MINIMALITY = Cited("o_minimality")
# A class, under the usual conditions of measurability, is PAC learnable exactly if its VC dimension is
# finite. Blumer, Ehrenfeucht, Haussler and Warmuth (1989) (recalled)
FUNDAMENTAL = Cited("pac_learnability")
_MOST_COUNTED = 64
_TAME = (
    *("and", "or", "not", "implies", "iff", "if", "<", "<=", "==", "!=", ">=", ">", "set"),
    *("+", "*", "/", "neg", "abs", "min", "max", "clip", "sign", "sqrt", "exp", "log", "log2"),
    *("sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "asin", "acos", "atan", "erf", "erfc"),
)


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
@tolerating(nonreal=True)
def shattered_set(claim: Term, points: Term) -> Iterator[Need]:
    """vc(H) >= d."""
    subject, dimension = _bound(claim, ">=")
    require(len(items(points)) >= dimension, "there are too few points")
    yield Call("shatters", (subject, points))


@procedure
def least_dimension(claim: Term) -> None:
    """vc(H) >= -1."""
    require(_bound(claim, ">=")[1] <= -1, "only -1 needs no witness")


@procedure
def linear_span(
    claim: Term, positive: Term | None = None, zero: tuple[Term, ...] = (), weak: bool = False
) -> Iterator[Need]:
    """vc(H) <= k, for the sign of a combination of functions whose coefficients have k degrees of freedom.

    A combination of the coefficients that is always `zero` takes one away. So does one that is always
    `positive`, since it can be divided by. If it is `weak`, it may be 0 too, and the constant term must be
    free: a small change of the coefficients then keeps the labels of finitely many points.
    """
    family, dimension = _upper(claim)
    span = span_of(family, weak)
    require(span.freedom([*zero, *filter(None, [positive])]) <= dimension, "the span is larger")
    yield defined(family)
    yield from (always(family, app("==", term, 0)) for term in zero)
    if positive is not None and positive != ONE:
        yield always(family, app(">=" if weak else "!=" if span.op in ("==", "!=") else ">", positive, 0))
    yield DUDLEY


@procedure
def constant_formula(claim: Term, label: bool) -> Iterator[Need]:
    """vc(H) <= 0: every concept gives every point this label."""
    family, dimension = _upper(claim)
    require(dimension >= 0, "the class may have a concept")
    yield forall(family.variables, family.conditions, family.body if label else negation(family.body))


def never_zero(family: Family) -> Term:
    """That no concept is the sign of the zero combination."""
    return always(family, any_of(app("!=", weight, 0) for weight in span_of(family).weights()))


@procedure
def proper_zero_sets(claim: Term) -> Iterator[Need]:
    """vc(H) <= k - 1, for the zeros of combinations of k functions, not all of whose coefficients vanish.

    On k shattered points the functions would be independent, and no such combination vanishes on them all.
    """
    family, dimension = _upper(claim)
    span = span_of(family)
    require(span.op in ("==", "!=") and span.freedom([]) - 1 <= dimension, "the span is larger")
    yield defined(family)
    yield never_zero(family)


@procedure
def few_runs(claim: Term) -> Iterator[Need]:
    """vc(H) <= d: along a function of the point, d + 1 alternating labels have too many runs."""
    family, dimension = _upper(claim)
    require(min(most_runs(family)[1]) <= dimension, "a labeling may have more runs")
    yield defined(family)


@procedure
def extreme_points(claim: Term, complemented: bool) -> Iterator[Need]:
    """vc(H) <= d, for an intersection of d thresholds: each can leave out only its extreme point alone."""
    family, dimension = _upper(claim)
    require(max(1, len(extremes(family, complemented))) <= dimension, "there are more thresholds")
    yield defined(family)


@procedure
def convex_position(claim: Term, complemented: bool) -> Iterator[Need]:
    """vc(H) <= 2k + 1, for an intersection of k half-planes.

    Shattered points are in convex position, and leaving out every other one takes a half-plane for each.
    A far point that every concept holds counts as one of them.
    """
    family, dimension = _upper(claim)
    count, is_open = polygon_sides(family, complemented)
    require(2 * count + 1 - is_open <= dimension, "there are more half-planes")
    yield defined(family)


@procedure
def too_few_labelings(claim: Term, by_cells: bool) -> Iterator[Need]:
    """vc(H) <= d: by counting, d + 1 points have fewer than 2^(d + 1) labelings."""
    family, dimension = _upper(claim)
    count, cited = most_labelings(family, by_cells)
    require(count(dimension + 1).bit_length() <= dimension + 1, "the count is too large")
    yield defined(family)
    yield from cited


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


def _is_tame(term: Term, point: frozenset[str], parameters: frozenset[str]) -> bool:
    """A function of the point alone, or of the parameters alone, may be anything: it is one more variable."""
    if term.free <= point or term.free <= parameters or not term.children:
        return True
    match term:
        case Binder(kind) if kind in QUANTIFIERS:
            fits = all(
                over == REALS or is_op(over, "set") or (is_op(over, "range") and not over.free)
                for _, over in term.variables
            )
            point, parameters = point.difference(term.names), parameters.difference(term.names)
        case App("^", (base, exponent)):
            fits = not exponent.free or base == E or (isinstance(base, Num) and base.value > 0)
        case _:
            fits = is_op(term, *_TAME)
    return fits and all(_is_tame(child, point, parameters) for child in term.children)


@procedure
def tame_formula(claim: Term) -> Iterator[Need]:
    """vc(H) < oo: the point meets the parameters in no periodic function and under no integer quantifier."""
    query, end = sides(claim, "<")
    require_real(family := family_of(arguments_of(query, "vc")[0]))
    names = frozenset(family.point_names), frozenset(family.parameter_names)
    require(end == OO and _is_tame(family.body, *names), "the formula may define the integers")
    yield defined(family)
    yield O_MINIMALITY


@procedure
def finite_dimension(claim: Term) -> Iterator[Need]:
    """nip(H) or pac_learnable(H), or its negation."""
    query = negation(claim) if is_op(claim, "not") else claim
    name = "nip" if isinstance(query, Call) and query.name == "nip" else "pac_learnable"
    finite = app("<", Call("vc", arguments_of(query, name)), OO)
    yield finite if query is claim else negation(finite)
    if name == "pac_learnable":
        yield FUNDAMENTAL
