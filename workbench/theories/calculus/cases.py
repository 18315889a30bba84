"""What holds of the parameters, judged at a sample of each case. A plan that needs more asks for a split."""

import contextlib
import functools
import itertools
from collections.abc import Iterator, Sequence

from flint import arb

from workbench.checker.arithmetic.balls import precision
from workbench.checker.arithmetic.normal import is_plainly_positive
from workbench.checker.arithmetic.pieces import replaced
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import folded
from workbench.checker.operators import COMPARISONS
from workbench.checker.sequents import Sequent
from workbench.checker.statements import conjuncts
from workbench.checker.terms import (
    NATURALS,
    ONE,
    OO,
    REALS,
    ZERO,
    App,
    Num,
    Term,
    Var,
    app,
    is_negative,
    is_op,
    subterms,
)
from workbench.prover.curves.numeric import BITS, at
from workbench.prover.curves.parameter_cells import ParameterCells, Sample
from workbench.prover.curves.printing import printed
from workbench.prover.reals.roots import roots

INFINITIES = (OO, -OO)


class Split(Exception):
    """The plan depends on whether this test holds of the parameters."""

    def __init__(self, test: Term) -> None:
        self.test = test


def number(term: Term, sample: Sample, **more: arb) -> arb:
    """A ball, which is not finite where the term has no value; or a truth value."""
    with precision(BITS):
        found: arb = at(term, {**sample.point, **more})
        return found


def _is_smooth_test(condition: Term) -> bool:
    with contextlib.suppress(Rejected):
        number(condition, Sample(dict.fromkeys(condition.free, arb(1)), {}))
        return True
    return False


def cells_of(context: Sequent, names: frozenset[str]) -> ParameterCells:
    """Over these variables and those that a condition ties to them, all taken to be real."""
    counts = (app(">=", Var(name), 0) for name, domain in context.variables if domain == NATURALS)
    stated = list(filter(_is_smooth_test, conjuncts(*counts, *context.conditions)))
    for _ in context.variables:
        names = names.union(*(part.free for part in stated if part.free & names))
    variables = tuple((name, REALS) for name in context.names if name in names)
    cells = ParameterCells(Sequent(variables, tuple(part for part in stated if part.free & names)))
    for name in reversed(cells.names):  # where two ends of a variable's range meet, the range may vanish
        ends = [root for border in cells.borders[name] for root in roots(border, name)]
        cells.add(*(one - other for one, other in itertools.combinations(ends, 2)))
    return cells


@functools.lru_cache(maxsize=1 << 12)
def samples(context: Sequent, names: frozenset[str], *borders: Term) -> Sequence[Sample]:
    """A point in each region that the borders and the conditions mark off, the generic ones first."""
    require(names <= set(context.names), "a variable is not declared")
    with precision(BITS):
        (cells := cells_of(context, names.union(*(border.free for border in borders)))).add(*borders)
        found = sorted((each for each, _ in cells.explore(bool)), key=lambda sample: not sample.is_generic)
    require(found, "no values were found that meet the conditions")
    return found


def typical(context: Sequent) -> Sample:
    return samples(context, frozenset(context.names))[0]


def borders_of(condition: Term) -> list[Term]:
    tests = (node.children for node in subterms(condition) if is_op(node, *COMPARISONS))
    return [a if b == ZERO else a - b for a, b in tests if a not in INFINITIES and b not in INFINITIES]


def _plain_tests(border: Term, context: Sequent) -> Iterator[Term]:
    for name in reversed(context.names):
        for root in roots(border, name):
            yield from (app(op, Var(name), tidied(root, context)) for op in ("==", "<", ">"))


def holds(context: Sequent, condition: Term) -> bool:
    """Whether the condition seems to hold throughout, or nowhere. It raises `Split` if it does neither."""
    if is_op(condition, "and"):
        return all(holds(context, part) for part in condition.children)
    borders = borders_of(condition)
    points = samples(context, condition.free, *borders)
    if len(outcomes := {bool(number(condition, point)) for point in points}) == 1:
        return outcomes.pop()
    truth = [bool(number(condition, point)) for point in points]
    for test in _plain_tests(borders[0], context) if len(borders) == 1 else ():
        if all(number(test.children[1], point).is_finite() for point in points) and (
            len({bool(number(test, point)) == known for point, known in zip(points, truth, strict=True)}) == 1
        ):
            raise Split(test)
    if is_op(condition, "==", "!="):  # an equation serves only once it is solved for a variable
        for test in _plain_tests(borders[0], context):
            if is_op(test, "==") and {bool(number(test, point)) for point in points} == {True, False}:
                raise Split(test)
    raise Split(condition)


def sign_of(context: Sequent, term: Term) -> int:
    if term in INFINITIES or is_plainly_positive(term):
        return -1 if term == -OO else 1
    if holds(context, app(">", term, 0)):
        return 1
    return -1 if holds(context, app("<", term, 0)) else 0


def without_units(term: Term) -> Term:
    """With no `+ 0` or `*1`, which the steps of a plan leave behind."""
    if is_op(term, "+", "*"):
        unit = ZERO if is_op(term, "+") else ONE
        return term.rebuilt(part for part in map(without_units, term.children) if part != unit)
    return term.map(without_units) if isinstance(term, App) and term.op != "root" else term


def tidied(term: Term, context: Sequent) -> Term:
    """The term as a paper would print it, throughout the context."""
    if isinstance(term := without_units(folded(term)), Num | Var) or term in INFINITIES:
        return term
    counts = (app(">=", Var(name), 0) for name, domain in context.variables if domain == NATURALS)
    for size in [node for node in subterms(term) if is_op(node, "abs") and node.free <= set(context.names)]:
        with contextlib.suppress(Rejected, Split):
            inner = size.children[0]
            term = replaced(term, size, inner if holds(context, app(">=", inner, 0)) else -inner)
    return _with_positive_lead(printed(term, context.assuming(*counts)))


def _with_positive_lead(term: Term) -> Term:
    term = term.map(_with_positive_lead) if isinstance(term, App) and term.op != "root" else term
    return (
        app("+", *sorted(term.children, key=is_negative))
        if is_op(term, "+") and is_negative(term.children[0])
        else term
    )


def point_of(sample: Sample) -> dict[str, Term]:
    return {name: tidied(sample.eliminated(Var(name), sample.terms), Sequent()) for name in sample.terms}
