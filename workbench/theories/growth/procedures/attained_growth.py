"""Lower bounds on the growth function for every n: by points in general position, or in a row."""

import itertools
from collections.abc import Iterator, Sequence

from flint import arb_mat, fmpq, fmpq_mat

from workbench.checker.arithmetic.balls import enclose, precision
from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.definedness import defined
from workbench.checker.errors import require
from workbench.checker.evaluate import value
from workbench.checker.obligations import Need
from workbench.checker.registry import procedure
from workbench.checker.statements import all_of, forall, negation
from workbench.checker.terms import (
    INTEGERS,
    REALS,
    TRUE,
    ZERO,
    App,
    Declaration,
    Family,
    Term,
    Var,
    app,
    is_op,
    substitute,
    term_of,
)
from workbench.reading.parser import form

from ...classes.procedures.families import inside, is_concept, member
from .growth_counts import COVER, N, growth_formula, require_count, runs_count, sauer_count, span_count

_ENTIRE = ("+", "*", "neg", "exp", "sin", "cos", "sinh", "cosh")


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
    """Coordinates x1, x2, ..., weights w1, w2, ..., and offset + w1*basis1 + ..., if independent."""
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


@procedure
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
    of the basis at the `surrounding` points have 0 inside their hull, so that no other labels all alike.
    """
    family = growth_formula(claim, ">=")
    point, weights, function = _free_combination(family, basis, offset, probes)
    require(op in ("<", "<=", "==", "!=", ">=", ">"), "that is no comparison")
    require(all(p.free <= {w.name for w in weights} for p in parameters), "a parameter depends on the point")
    if surrounding is not None:
        require(all(len(place) == len(point) for place in surrounding), "a point has another dimension")
        require(surround_zero(basis, surrounding), "the points do not surround 0")
    with_zero = surrounding is not None or op in ("==", "!=")
    require_count(claim, ">=", position_count(op, len(basis), offset != ZERO, with_zero))
    same = app("iff", member(family, point, parameters), app(op, function, 0))
    yield forall(_real(weights, point), (), all_of([is_concept(family, parameters), same]))
    yield COVER


@procedure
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
    family = growth_formula(claim, ">=")
    point, weights, function = _free_combination(family, basis, offset, probes)
    names = [x.name for x in point]
    require(
        all(t.free <= {w.name for w in weights} for t in (*parameters, region)),
        "a parameter depends on the point",
    )
    require_count(claim, ">=", position_count(">", len(basis), offset != ZERO, with_zero=False))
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
    """Points are numbered s = 1..n, and 0 < t1 < t2 < ... <= last are whole. The parameters are a concept,
    and give each stretch of the numbers its label."""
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


@procedure
def growth_of_runs(
    claim: Term, point: list[Term], concepts: tuple[list[list[Term]], list[list[Term]]]
) -> Iterator[Need]:
    """A lower bound: `concepts[b][r]` starts with the label b, and changes it after the points t1..tr."""
    family = growth_formula(claim, ">=")
    require_count(claim, ">=", runs_count((len(concepts[0]), len(concepts[1]))))
    for first, listed in enumerate(concepts):
        for changes, parameters in enumerate(listed):
            ends = itertools.pairwise([ZERO, *variables_named("t", changes), N])
            runs = [(low + 1, high, (first + i) % 2 == 1) for i, (low, high) in enumerate(ends)]
            yield from _along(family, point, parameters, N - 1, runs)


@procedure
def growth_of_choices(
    claim: Term, point: list[Term], label: bool, concepts: list[list[Term]]
) -> Iterator[Need]:
    """A lower bound: `concepts[r]` gives this label to the points t1 < ... < tr alone."""
    family = growth_formula(claim, ">=")
    require_count(claim, ">=", sauer_count(term_of(len(concepts) - 1)))
    for size, parameters in enumerate(concepts):
        marks = variables_named("t", size)
        gaps = [(low + 1, high - 1, not label) for low, high in itertools.pairwise([ZERO, *marks, N + 1])]
        yield from _along(family, point, parameters, N, [*gaps, *((mark, mark, label) for mark in marks)])
