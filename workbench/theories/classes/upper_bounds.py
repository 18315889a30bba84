"""Upper bounds that are read off the formula, with no search."""

import contextlib
import functools
from collections.abc import Callable, Iterator

from workbench.checker import clock
from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, TRUE, ZERO, Call, Family, Term, app, is_op, substitute
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by
from workbench.prover.wording import in_words, plural

from .procedures.builders import DifferentPoints
from .procedures.conditions import sides_read
from .procedures.configurations import alternating
from .procedures.counting import algebraic_size, dimensions, most_labelings
from .procedures.families import family_of, finite_cases
from .procedures.flattening import flattened
from .procedures.lifting import lift_of
from .procedures.spans import Span, span_of
from .procedures.thresholds import extremes, most_runs, plane_of, polygon_sides
from .subjects import formula_of, most, next_size

_LARGEST_BOUND = 1 << 20
_SECONDS_FOR_A_SIGN = 1.0
_LONGEST_NAME = 40
# A bound, the rule that gives it with its data, and the argument in words.
Ceiling = tuple[int, str, dict[str, object], str]


def _span_words(span: Span) -> str:
    what = "the zeros" if span.op in ("==", "!=") else "the sign"
    functions = f"a combination of {plural(len(span.basis), 'function')}: {in_words(span.basis)}"
    if len(span.functions()) > len(span.basis):
        return f"{what} of {span.offset} plus {functions} (Dudley)"
    return f"{what} of {functions} (Dudley)"


def _by_span(family: Family) -> Iterator[Ceiling]:
    span = span_of(family)
    fixed = {"positive": ONE} if len(span.functions()) > len(span.basis) else {}
    yield len(span.basis), "linear_span", {**fixed}, _span_words(span)


def _by_runs(family: Family) -> Iterator[Ceiling]:
    axis, runs = most_runs(family)
    first, most = int(runs[1] <= runs[0]), min(runs)
    labels = alternating(first, most + 1) if most < _LONGEST_NAME else alternating(first, 4) + "..."
    why = (
        f"as {axis} grows, a labeling that starts with {first} has at most {plural(most, 'run')}; "
        f"so no {plural(most + 1, 'point')} in that order take {labels}"
    )
    yield most, "few_runs", {}, why


def _by_extremes(family: Family, complemented: bool) -> Iterator[Ceiling]:
    if functions := extremes(family, complemented):
        ends = [
            f"the least {cancelled(-f)}" if str(f).startswith("-") else f"the greatest {f}" for f in functions
        ]
        verb = "leaves out" if complemented else "holds"
        why = (
            f"among {len(ends) + 1} points, a concept that {verb} those with {in_words(ends)} {verb} them all"
        )
        yield len(ends), "extreme_points", {"complemented": complemented}, why


def _by_convexity(family: Family, complemented: bool) -> Iterator[Ceiling]:
    (sides, is_open), plane = polygon_sides(family, complemented), plane_of(lift_of(family))
    far = ", one of them a far point that all those half-planes hold" * is_open
    why = (
        f"each {'complement of a ' * complemented}concept is cut out by {plural(sides, 'half-plane')} in "
        f"({in_words(plane)}). Of {2 * sides + 2} points{far}, either one lies in the hull of the others and "
        "cannot be cut off alone, or they form a convex polygon, and cutting off every other corner takes "
        f"{sides + 1}"
    )
    yield 2 * sides + 1 - is_open, "convex_position", {"complemented": complemented}, why


def first_shortfall(count: Callable[[int], int]) -> int:
    """A small number of points that have fewer than all labelings, by this count."""
    low, high = -1, 0
    while count(high).bit_length() > high:
        low, high = high, 2 * high + 1
        require(high <= _LARGEST_BOUND, "the count is too large")
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if count(middle).bit_length() > middle else (low, middle)
    return high


def _by_counting(family: Family, by_cells: bool) -> Iterator[Ceiling]:
    high = first_shortfall(most_labelings(family, by_cells)[0])
    cases = [case for _, case in finite_cases(family)]
    if not cases:
        why = "a parameter has an empty domain"
    elif by_cells:
        terms, degree, unknowns, _ = max(map(algebraic_size, cases))
        why = (
            f"each point gives {plural(terms, 'polynomial')} of degree at most {degree} in "
            f"{plural(unknowns, 'unknown')}, whose signs fix its label (Warren)"
        )
    else:
        _, parts = max((sum(parts), parts) for parts in map(dimensions, cases))
        why = f"a labeling is fixed by those of conditions with dimensions {in_words(parts)} (Dudley, Sauer)"
    why += f", in each of {len(cases)} cases" * (len(cases) > 1)
    why += f"; so {plural(high, 'point')} have fewer than 2^{high} labelings"
    yield high - 1, "too_few_labelings", {"by_cells": by_cells}, why


_SHAPES: tuple[Callable[[Family], Iterator[Ceiling]], ...] = (
    _by_runs,
    _by_span,
    *(functools.partial(way, complemented=c) for way in (_by_extremes, _by_convexity) for c in (False, True)),
)
_COUNTS = tuple(functools.partial(_by_counting, by_cells=by_cells) for by_cells in (False, True))


def _least(subject: Term, ways: tuple[Callable[[Family], Iterator[Ceiling]], ...]) -> Step | None:
    found: list[Ceiling] = []
    for way in ways:
        with contextlib.suppress(Rejected):
            found += way(family_of(subject))
    if not found:
        return None
    bound, rule, data, why = min(found, key=lambda ceiling: ceiling[0])
    return by(rule, app("<=", Call("vc", (subject,)), bound), **data).explained(why)


def by_shape(goal: Goal) -> Findings:
    if isinstance(subject := goal.call.args[0], Call) and not subject.free:
        try:
            family_of(subject)
        except DifferentPoints as error:
            yield str(error)
    formula_of(goal)
    yield dimension_by_shape(goal.call.args[0]) or _least(goal.call.args[0], _COUNTS)


def by_counting(goal: Goal) -> Findings:
    formula_of(goal)
    yield _least(goal.call.args[0], _COUNTS)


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
    family = formula_of(goal)
    if (span := span_of(family)).op in ("==", "!="):
        with contextlib.suppress(Rejected):
            size = span.freedom([])
            yield by("proper_zero_sets", app("<=", goal.term, size - 1)).explained(
                f"on {size} shattered points the functions {in_words(span.functions())} are independent, "
                "so only the zero combination, which is not allowed, vanishes on them all"
            )
    for weak in (False, True):
        span = span_of(family, weak)
        for zero, positive in _restrictions(family, weak):
            step, bound = None, span.freedom([*zero, *filter(None, [positive])])
            with contextlib.suppress(Rejected), clock.attempt(_SECONDS_FOR_A_SIGN):
                require(bound < most(goal), "nothing is gained")
                claim = app("<=", goal.term, bound)
                step = by("linear_span", claim, positive=positive, zero=tuple(zero), weak=weak)
            if step:
                yield step.explained(_restricted_words(span, zero, positive))


def by_constancy(goal: Goal) -> Findings:
    formula_of(goal)
    require(next_size(goal) <= 1 <= most(goal), "a point is shattered")
    for label in (False, True):
        step = None
        with contextlib.suppress(Rejected), clock.attempt(_SECONDS_FOR_A_SIGN):
            step = by("constant_formula", app("<=", goal.term, 0), label=label)
        yield step and step.explained(f"the formula is always {str(label).lower()}")


def dimension_by_shape(subject: Term) -> Step | None:
    return _least(subject, _SHAPES)
