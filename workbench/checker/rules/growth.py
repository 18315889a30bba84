"""Rules for the growth function: the most labelings of at most n points.

A count is a term in n, and a claim gives its value at a size of 1 or more.
"""

import contextlib
import itertools
from collections.abc import Iterator, Sequence

from flint import arb_mat, fmpq, fmpq_mat

from ...language.parser import form
from ...language.reading import closure
from ...language.terms import (
    INTEGERS,
    NATURALS,
    OO,
    REALS,
    TRUE,
    ZERO,
    App,
    Call,
    Declaration,
    Family,
    Term,
    Var,
    all_of,
    app,
    forall,
    is_op,
    negation,
    substitute,
    term_of,
    universal_parts,
)
from ..balls import enclose, precision
from ..configurations import Configuration
from ..counting import SAUER_SHELAH, most_labelings
from ..definedness import defined, is_whole
from ..errors import Rejected, require
from ..evaluate import holds, integer_of, items, value
from ..families import arguments_of, family_of, inside, is_concept, member, sides
from ..flattening import require_real
from ..normal import normal
from ..obligations import Need, Search, Theorem
from ..polynomials import whole
from ..registry import rule
from ..spans import span_of
from ..thresholds import most_runs, sweep
from .dimension import never_zero

COVER = Theorem(
    "cover",
    "n hyperplanes cut R^k into at most sauer(n, k) cells, of which at most 2*sauer(n - 1, k - 1) meet a "
    "sphere around 0. In general position they attain the first count, or the second if they pass through 0. "
    "Linearly independent analytic functions take values "
    "in general position at n points of any open set.",
    "Schlaefli (1852); Cover, Geometrical and statistical properties of systems of linear inequalities (1965) "
    "(recalled)",
)
_ENTIRE = ("+", "*", "neg", "exp", "sin", "cos", "sinh", "cosh")
N = Var("n")


def sauer_count(dimension: Term) -> Term:
    return form("2^n") if dimension == OO else form("sauer(n, d)", d=integer_of(dimension))


def shattered_count(dimension: Term) -> Term:
    if dimension == OO or integer_of(dimension) <= 0:
        return sauer_count(dimension)
    return form("2^min(n, d)", d=dimension)


def runs_count(runs: tuple[int, int]) -> Term:
    return form("sauer(n - 1, a) + sauer(n - 1, b)", a=runs[0] - 1, b=runs[1] - 1)


def sweep_count(changes: int, returns: bool) -> Term:
    return form("c*n + r", c=changes, r=int(not (returns and changes)))


def span_count(op: str, functions: int, nonzero: bool) -> Term:
    """For all combinations of so many functions, or all but the zero combination."""
    proper = form("sauer(n, k)" if op in ("==", "!=") else "2*sauer(n - 1, k)", k=functions - 1)
    return proper if nonzero else form("2^n if n <= k else c + 1", k=functions, c=proper)


def _same(stated: Term, count: Term) -> bool:
    if is_op(stated, "if") and is_op(count, "if"):
        return stated.children[0] == count.children[0] and all(
            map(_same, stated.children[1:], count.children[1:])
        )
    return stated == count or (defined(stated) == TRUE and normal(stated - count) == ZERO)


def _parts(claim: Term, op: str, least: int = 1) -> tuple[Term, Term, Term]:
    """The class, the size and the bound."""
    variables, _, body = universal_parts(claim)
    query, bound = sides(body, op)
    subject, size = arguments_of(query, "growth")
    require(not subject.free and claim == closure(body, query), "the claim must be for all sizes from 1")
    counts = frozenset(name for name, domain in variables if domain == NATURALS)
    require(
        is_whole(size, counts) and defined(size, counts) == TRUE if size.free else integer_of(size) >= least,
        "the size is no count",
    )
    return subject, size, bound


def _states(claim: Term, op: str, count: Term, least: int = 1) -> None:
    _, size, bound = _parts(claim, op, least)
    at_size = substitute(count, {"n": size})
    require(_same(bound, at_size) if size.free else holds(app(op, at_size, bound)), "the count is another")


def _formula(claim: Term, op: str) -> Family:
    require_real(family := family_of(_parts(claim, op)[0]))
    return family


def _numbers(claim: Term) -> tuple[Family, int, int]:
    """Of an upper bound at a given size: the formula, the size and the bound."""
    _, size, bound = _parts(claim, "<=")
    return _formula(claim, "<="), integer_of(size), integer_of(bound)


@rule
def growth_by_dimension(claim: Term, dimension: Term) -> Iterator[Need]:
    """growth(H, n) <= sauer(n, d), for any class."""
    _states(claim, "<=", sauer_count(dimension), least=0)
    if dimension != OO:
        yield app("<=", Call("vc", (_parts(claim, "<=", 0)[0],)), dimension)
        yield SAUER_SHELAH


@rule
def growth_of_shattered_set(claim: Term, dimension: Term) -> Iterator[Need]:
    """growth(H, n) >= 2^min(n, d), for any class."""
    _states(claim, ">=", shattered_count(dimension), least=0)
    yield app(">=", Call("vc", (_parts(claim, ">=", 0)[0],)), dimension)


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


@rule
def sauer_shelah(claim: Term, dimension: Term | None = None) -> Iterator[Need]:
    """growth(H, n) is below whatever sauer(n, d) is below, for d = vc(H) or a number above it."""
    own, weaker = sauer_in_place(claim, dimension)
    if dimension is not None:
        yield app("<=", own, dimension)
    yield weaker
    yield SAUER_SHELAH


@rule
def growth_by_runs(claim: Term) -> Iterator[Need]:
    """An upper bound: a labeling with r runs is fixed by its first label and r - 1 of the n - 1 gaps."""
    family = _formula(claim, "<=")
    _states(claim, "<=", runs_count(most_runs(family)[1]))
    yield defined(family)


@rule
def growth_by_sweep(claim: Term) -> Iterator[Need]:
    """An upper bound: as the one parameter grows, the labeling changes only when some point's label does."""
    family = _formula(claim, "<=")
    _states(claim, "<=", sweep_count(*sweep(family)[1:]))
    yield defined(family)


@rule
def growth_by_span(claim: Term, nonzero: bool) -> Iterator[Need]:
    """An upper bound for the sign of a combination. A constant function labels as the zero combination does."""
    family = _formula(claim, "<=")
    span = span_of(family)
    _states(claim, "<=", span_count(span.op, len(span.functions()), nonzero))
    yield defined(family)
    if nonzero and (span.op in ("==", "!=") or not span.has_constant()):
        yield never_zero(family)
    yield COVER


@rule
def growth_by_counting(claim: Term, by_cells: bool) -> Iterator[Need]:
    family, size, bound = _numbers(claim)
    count, cited = most_labelings(family, by_cells)
    require(count(size) <= bound, "the count is larger")
    yield defined(family)
    yield from cited


@rule
def growth_by_orders(claim: Term) -> Iterator[Need]:
    """An upper bound for thresholds, by every order of the points along each axis."""
    family, size, bound = _numbers(claim)
    yield defined(family)
    yield Search("orders.at_most", (family, size, bound))


@rule
def growth_by_solver(claim: Term, labelings: list[str], relax: bool) -> Iterator[Need]:
    """An upper bound: any points miss too many of these labelings."""
    family, size, bound = _numbers(claim)
    require(size <= 30 and 0 <= bound < 1 << size, "the bound is out of range")
    yield defined(family)
    yield Configuration(family, size, relax).impossibility(labelings, (1 << size) - bound - 1)


@rule
def growth_of_points(claim: Term, points: Term) -> Iterator[Need]:
    """A lower bound, by points with so many labelings."""
    subject, size, bound = _parts(claim, ">=")
    require(1 <= len(items(points)) <= integer_of(size), "the points are too many")
    yield app(">=", Call("labelings", (subject, points)), bound)


@rule
def counts_meet(claim: Term) -> Iterator[Need]:
    variables, conditions, body = universal_parts(claim)
    yield from (forall(variables, conditions, app(op, *sides(body, "=="))) for op in (">=", "<="))


@rule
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


def _is_entire(term: Term) -> bool:
    match term:
        case _ if not term.free or isinstance(term, Var):
            return defined(term) == TRUE
        case App("^", (base, exponent)) if (whole(exponent) or -1) >= 0:
            return _is_entire(base)
    return is_op(term, *_ENTIRE) and all(map(_is_entire, term.children))


def _at(function: Term, names: Sequence[str], point: Sequence[Term]) -> Term:
    return substitute(function, dict(zip(names, point, strict=True)))


def variables_named(letter: str, count: int) -> list[Var]:
    return [Var(f"{letter}{i + 1}") for i in range(count)]


def _real(*groups: Sequence[Var]) -> list[Declaration]:
    return [(variable.name, REALS) for group in groups for variable in group]


def _free_combination(
    family: Family, basis: list[Term], offset: Term, probes: list[list[Term]]
) -> tuple[list[Var], list[Var], Term]:
    """Coordinates x1, x2, ..., weights w1, w2, ..., and offset + w1*basis1 + ..., for independent functions."""
    point, weights = variables_named("x", family.dimension), variables_named("w", len(basis))
    functions, names = [*basis, *[offset] * (offset != ZERO)], [x.name for x in point]
    require(all(over == REALS for _, over in family.point), "the points do not fill a space")
    require(
        basis and all(_is_entire(f) and f.free <= set(names) for f in functions), "a function is not analytic"
    )
    require(len(probes) == len(functions), "there must be a probe for each function")
    with precision(128 + 32 * len(functions)):
        determinant = arb_mat([[enclose(_at(f, names, probe)) for f in functions] for probe in probes]).det()
    require(determinant > 0 or determinant < 0, "the functions may be dependent")
    return point, weights, app("+", offset, *(w * f for w, f in zip(weights, basis, strict=True)))


def surround_zero(basis: Sequence[Term], points: Sequence[Sequence[Term]]) -> bool:
    """Whether the values of the basis at the points are the corners of a simplex with 0 inside."""
    rows = [[value(_at(f, [x.name for x in variables_named("x", len(p))], p)) for f in basis] for p in points]
    if len(rows) != len(basis) + 1 or any(type(entry) is not fmpq for row in rows for entry in row):
        return False
    minors = [(-1) ** i * fmpq_mat(rows[:i] + rows[i + 1 :]).det() for i in range(len(rows))]
    return all(minor * minors[0] > 0 for minor in minors)


def position_count(op: str, size: int, affine: bool, with_zero: bool) -> Term:
    """For a basis of this size."""
    return sauer_count(term_of(size)) if affine else span_count(op, size, nonzero=not with_zero)


@rule
def growth_of_whole_span(
    claim: Term,
    op: str,
    basis: list[Term],
    offset: Term,
    probes: list[list[Term]],
    parameters: list[Term],
    surrounding: list[list[Term]] | None = None,
) -> Iterator[Need]:
    """A lower bound: for all weights, `parameters` give the concept `offset + w1*basis1 + ... op 0`.

    With no offset, the zero combination adds a labeling to an equation; and to an inequality if the values
    of the basis at the `surrounding` points have 0 inside their hull, so that no other gives one label to all.
    """
    family = _formula(claim, ">=")
    point, weights, function = _free_combination(family, basis, offset, probes)
    require(op in ("<", "<=", "==", "!=", ">=", ">"), "that is no comparison")
    require(all(p.free <= {w.name for w in weights} for p in parameters), "a parameter depends on the point")
    if surrounding is not None:
        require(all(len(place) == len(point) for place in surrounding), "a point has another dimension")
        require(surround_zero(basis, surrounding), "the points do not surround 0")
    with_zero = surrounding is not None or op in ("==", "!=")
    _states(claim, ">=", position_count(op, len(basis), offset != ZERO, with_zero))
    same = app("iff", member(family, point, parameters), app(op, function, 0))
    yield forall(_real(weights, point), (), all_of([is_concept(family, parameters), same]))
    yield COVER


@rule
def growth_of_most_of_span(
    claim: Term,
    basis: list[Term],
    offset: Term,
    probes: list[list[Term]],
    parameters: list[Term],
    region: Term,
    centre: list[Term],
    constant: tuple[list[Term], list[Term]],
) -> Iterator[Need]:
    """A lower bound: for each combination that takes both signs, `parameters` give the concept where it is
    positive, and maybe some of its zeros. Such weights lie in `region`. The two `constant` concepts give the
    labels 0 and 1 to all points near the `centre`.
    """
    family = _formula(claim, ">=")
    point, weights, function = _free_combination(family, basis, offset, probes)
    names = [x.name for x in point]
    require(
        all(t.free <= {w.name for w in weights} for t in (*parameters, region)),
        "a parameter depends on the point",
    )
    _states(claim, ">=", position_count(">", len(basis), offset != ZERO, with_zero=False))
    other = variables_named("y", len(point))
    both_signs = [app(">", function, 0), app("<", _at(function, names, other), 0)]
    yield forall(_real(weights, point, other), both_signs, region)
    same = app("iff", member(family, point, parameters), app(">", function, 0))
    yield forall(_real(weights, point), [region, app("!=", function, 0)], same)
    yield forall(_real(weights), [region], is_concept(family, parameters))
    require(
        not any(t.free for t in (*centre, *constant[0], *constant[1])),
        "the centre and concepts must be fixed",
    )
    near = [form("c <= x <= c + 1/100", c=c, x=x) for c, x in zip(centre, point, strict=True)]
    labels = [negation(member(family, point, constant[0])), member(family, point, constant[1])]
    yield all_of(is_concept(family, concept) for concept in constant)
    yield from (forall(_real(point), near, label) for label in labels)
    yield COVER


def _along(
    family: Family,
    point: Sequence[Term],
    parameters: Sequence[Term],
    last: Term,
    stretches: Sequence[tuple[Term, Term, bool]],
) -> Iterator[Term]:
    """Points are numbered s = 1..n, and 0 < t1 < t2 < ... <= last are whole. The parameters are a concept, and
    give each stretch of the numbers its label."""
    marks = variables_named("t", len({mark for low, _, _ in stretches for mark in low.free}))
    known = {"n", *(mark.name for mark in marks)}
    require(
        all(t.free <= {"s", "n"} for t in point) and all(t.free <= known for t in parameters),
        "a stray variable",
    )
    domain = REALS if all(is_op(over, "R", "set") for _, over in family.variables) else INTEGERS
    variables = [(name, domain) for name in ("s", *sorted(known))]
    order = [app("<=", left + 1, right) for left, right in itertools.pairwise([ZERO, *marks, last + 1])]
    allowed = all_of([inside(family.point, point), is_concept(family, parameters)])
    yield forall(variables, [*order, form("1 <= s <= n")], allowed)
    held = member(family, point, parameters)
    for low, high, label in stretches:
        yield forall(
            variables, [*order, form("a <= s <= b", a=low, b=high)], held if label else negation(held)
        )


@rule
def growth_of_runs(
    claim: Term, point: list[Term], concepts: tuple[list[list[Term]], list[list[Term]]]
) -> Iterator[Need]:
    """A lower bound: `concepts[b][r]` labels the first point b, and changes label after the points t1 < ... < tr."""
    family = _formula(claim, ">=")
    _states(claim, ">=", runs_count((len(concepts[0]), len(concepts[1]))))
    for first, listed in enumerate(concepts):
        for changes, parameters in enumerate(listed):
            ends = itertools.pairwise([ZERO, *variables_named("t", changes), N])
            runs = [(low + 1, high, (first + i) % 2 == 1) for i, (low, high) in enumerate(ends)]
            yield from _along(family, point, parameters, N - 1, runs)


@rule
def growth_of_choices(
    claim: Term, point: list[Term], label: bool, concepts: list[list[Term]]
) -> Iterator[Need]:
    """A lower bound: `concepts[r]` gives this label to the points t1 < ... < tr alone."""
    family = _formula(claim, ">=")
    _states(claim, ">=", sauer_count(term_of(len(concepts) - 1)))
    for size, parameters in enumerate(concepts):
        marks = variables_named("t", size)
        gaps = [(low + 1, high - 1, not label) for low, high in itertools.pairwise([ZERO, *marks, N + 1])]
        yield from _along(family, point, parameters, N, [*gaps, *((mark, mark, label) for mark in marks)])
