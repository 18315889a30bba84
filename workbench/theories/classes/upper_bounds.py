"""Upper bounds that are read off the formula, with no search."""

import contextlib
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from workbench import clock
from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, TRUE, ZERO, Call, Family, Term, Var, is_op, substitute, term_of
from workbench.prover.goals import Findings, Goal
from workbench.prover.wording import in_words, plural

from . import shapes
from .configurations import alternating
from .equivalences import is_slow_to_confirm
from .families import DifferentPoints, family_of
from .flattening import flattened
from .lifting import combination, lift_of
from .procedures.conditions import sides_read
from .spans import Span, span_of
from .subjects import formula_of, most, next_size
from .thresholds import cutting_terms, extremes, most_runs, plane_of, polygon_sides

_SECONDS_FOR_A_SIGN = 1.0
_SECONDS_FOR_A_FORM = 10.0
_LONGEST_NAME = 40
# What it means that a labeling which starts with this label has at most so many runs.
_FEW_RUNS = {
    (1, 1): "a concept that holds a point holds every later one",
    (0, 1): "a concept that holds a point holds every earlier one",
    (1, 2): "a concept that holds two points holds all between",
    (0, 2): "a concept that misses two points misses all between",
}


class Bound(NamedTuple):
    """A bound that a search has found, how to prove it of a class, and the argument in words."""

    dimension: int
    proof: Callable[[Term], Step]
    why: str


def _span_words(span: Span) -> str:
    what = "the zeros" if span.op in ("==", "!=") else "the sign"
    functions = f"a combination of {plural(len(span.basis), 'function')}: {in_words(span.basis)}"
    if len(span.functions()) > len(span.basis):
        return f"{what} of {span.offset} plus {functions} (Dudley)"
    return f"{what} of {functions} (Dudley)"


def radon_words(dimension: Term) -> str:
    wall = {term_of(2): "line", term_of(3): "plane"}.get(dimension, "hyperplane")
    parts = f"any {cancelled(dimension + 2)} points split into two parts whose convex hulls meet"
    return f"{parts}, and no {wall} separates those (Radon)"


def _by_span(family: Family) -> Iterator[Bound]:
    span = span_of(family)
    is_affine = {*span.basis} == {*span.features} == {ONE, *map(Var, family.point_names)}
    if is_affine and not span.guards and span.relation in (">", ">=") and family.dimension > 1:
        yield Bound(
            len(span.basis), partial(shapes.by_radon, span=span), radon_words(term_of(family.dimension))
        )
    yield Bound(len(span.basis), partial(shapes.by_dudley, span=span), _span_words(span))


def _by_runs(family: Family) -> Iterator[Bound]:
    axis, runs = most_runs(family)
    first, most = int(runs[1] <= runs[0]), min(runs)
    labels = alternating(first, most + 1) if most < _LONGEST_NAME else alternating(first, 4) + "..."
    runs_allow = f"a labeling that starts with {first} has at most {plural(most, 'run')}"
    shape = _FEW_RUNS.get((first, most), runs_allow)
    why = f"as {axis} grows, {shape}; so no {plural(most + 1, 'point')} in that order take {labels}"
    yield Bound(most, shapes.by_runs, why)


def extremes_in_words(functions: list[Term]) -> str:
    return in_words(
        [f"the least {cancelled(-f)}" if str(f).startswith("-") else f"the greatest {f}" for f in functions]
    )


def _by_extremes(family: Family, complemented: bool) -> Iterator[Bound]:
    if functions := extremes(family, complemented):
        verb, ends = "leaves out" if complemented else "holds", extremes_in_words(functions)
        why = f"among {len(functions) + 1} points, a concept that {verb} those with {ends} {verb} them all"
        yield Bound(len(functions), partial(shapes.by_extreme_points, complemented=complemented), why)


def _by_windows(family: Family, complemented: bool) -> Iterator[Bound]:
    count = len(extremes(family, complemented)) // 2
    require(count > 1 and shapes.windows(family, complemented), "there are no windows")
    why = (
        f"{count} functions of the point lie in windows of one width. Each shattered point is extreme for "
        "one of them, and only one function can have two such points that no other needs: a concept that "
        "holds the wider of two such pairs cannot drop both ends of the other"
    )
    yield Bound((3 * count + 1) // 2, partial(shapes.by_windows, complemented=complemented), why)


def _by_convexity(family: Family, complemented: bool) -> Iterator[Bound]:
    (sides, is_open), plane = polygon_sides(family, complemented), plane_of(lift_of(family))
    far = ", one of them a far point that all those half-planes hold" * is_open
    why = (
        f"each {'complement of a ' * complemented}concept is cut out by {plural(sides, 'half-plane')} in "
        f"({in_words(plane)}). Of {2 * sides + 2} points{far}, either one lies in the hull of the others and "
        "cannot be cut off alone, or they form a convex polygon, and cutting off every other corner takes "
        f"{sides + 1}"
    )
    yield Bound(2 * sides + 1 - is_open, partial(shapes.by_half_spaces, complemented=complemented), why)


def _by_four_colours(family: Family, complemented: bool) -> Iterator[Bound]:
    lift, faces = lift_of(family), len(list(cutting_terms(family, complemented)))
    require(len(space := lift.feature_space()) == 3 and faces > 1, "it is no polyhedron")
    why = (
        f"each {'complement of a ' * complemented}concept is cut out by {faces} half-spaces in "
        f"({in_words([combination(row, lift.features[:-1]) for row in space])}). Shattered points are the "
        f"corners of a polyhedron, whose graph is planar. By the four colour theorem, among {4 * faces + 1} "
        f"corners some {faces + 1} share no edge, and to cut off just those takes a half-space for each"
    )
    yield Bound(4 * faces, partial(shapes.by_half_spaces, complemented=complemented), why)


_INTERSECTIONS = (_by_extremes, _by_convexity, _by_windows, _by_four_colours)
_SHAPES: tuple[Callable[[Family], Iterator[Bound]], ...] = (
    _by_runs,
    _by_span,
    *(partial(way, complemented=c) for way in _INTERSECTIONS for c in (False, True)),
)


@lru_cache(maxsize=64)
def dimension_by_shape(subject: Term) -> Step | None:
    found: list[Bound] = []
    for way in _SHAPES:
        with contextlib.suppress(Rejected):
            found += way(family_of(subject))
    for bound in sorted(found, key=lambda bound: bound.dimension):
        with contextlib.suppress(Rejected), clock.attempt(_SECONDS_FOR_A_FORM):
            return bound.proof(subject).explained(bound.why)
    return None


def by_shape(goal: Goal) -> Findings:
    if isinstance(subject := goal.call.args[0], Call) and not subject.free:
        try:
            family_of(subject)
        except DifferentPoints as error:
            yield str(error)
    if is_slow_to_confirm(formula_of(goal)):
        yield None
    yield dimension_by_shape(subject)


def _is_fixable(family: Family, span: Span, term: Term) -> bool:
    with contextlib.suppress(Rejected):
        return term.free <= set(family.parameter_names) and span.freedom([term]) < span.freedom([])
    return False


def _restrictions(family: Family, weak: bool) -> Iterator[tuple[list[Term], Term | None]]:
    """Combinations of the coefficients that may be always zero, with one that may be always positive."""
    span, condition = span_of(family, weak), all_of(flattened(family).conditions)
    equations = (part.children[0] for part in conjuncts(condition) if is_op(part, "=="))
    zero = [term for term in equations if _is_fixable(family, span, term)]
    constrained = [term for term in sides_read(condition) if defined(term) == TRUE]
    moving = (cancelled(term - substitute(term, dict.fromkeys(term.free, ZERO))) for term in constrained)
    for term in dict.fromkeys([ONE, *constrained, *moving, *span.weights()]):
        if _is_fixable(family, span, term):
            yield from ((zero, side) for side in (term, cancelled(-term)) if side != -ONE)
    yield zero, None


def _restricted_words(span: Span, zero: list[Term], positive: Term | None) -> str:
    fixed, functions = [f"{term} is 0" for term in zero], span.functions()
    if positive and positive.free:
        name = positive if len(str(positive)) < _LONGEST_NAME else "one coefficient"
        fixed.append(f"{name} is never negative, and can be scaled to 1")
    combination = f"a combination of {plural(len(functions), 'function')}, {in_words(functions)}"
    return f"{combination}, in which {' and '.join(fixed)} (Dudley)"


def by_constraints(goal: Goal) -> Findings:
    """A constraint that fixes a coefficient, or its sign, takes a function away from the span."""
    family, subject = formula_of(goal), goal.call.args[0]
    if (span := span_of(family)).op in ("==", "!="):
        with contextlib.suppress(Rejected):
            size = span.freedom([])
            yield shapes.by_span("proper_zero_sets", subject, span).explained(
                f"on {size} shattered points the functions {in_words(span.functions())} are independent, "
                "so only the zero combination, which is not allowed, vanishes on them all"
            )
    for weak in (False, True):
        span = span_of(family, weak)
        for zero, positive in _restrictions(family, weak):
            step, bound = None, span.freedom([*zero, *filter(None, [positive])])
            with contextlib.suppress(Rejected), clock.attempt(_SECONDS_FOR_A_SIGN):
                require(bound < most(goal), "nothing is gained")
                step = shapes.by_dudley(subject, span, zero, positive)
            if step:
                yield step.explained(_restricted_words(span, zero, positive))


def by_constancy(goal: Goal) -> Findings:
    formula_of(goal)
    require(next_size(goal) <= 1 <= most(goal), "a point is shattered")
    for label in (False, True):
        step = None
        with contextlib.suppress(Rejected), clock.attempt(_SECONDS_FOR_A_SIGN):
            step = shapes.by_constancy(goal.call.args[0], label)
        yield step and step.explained(f"the formula is always {str(label).lower()}")
