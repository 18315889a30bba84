"""Turn the outcomes at the samples of parameter cells into cases, conditions and piecewise formulas."""

import functools
import itertools
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from flint import arb

from workbench.checker.errors import Undecided
from workbench.checker.operators import MIRRORED, NEGATED
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, any_of, conjuncts
from workbench.checker.terms import FALSE, TRUE, App, Term, app, is_op, subterms
from workbench.checker.unknowns import is_opaque

from ..reals.roots import is_rational
from ..reals.simplifying import size
from .numeric import Point, at, order
from .parameter_cells import Outcome, ParameterCells, Sample
from .printing import printed

Label = TypeVar("Label", bound=Hashable)
Rows = int  # a set of samples, as bits
_MOST_NESTED = 4


@dataclass(frozen=True)
class Test:
    op: str
    left: Term
    right: Term
    context: Sequent

    def condition(self, holds: bool = True) -> Term:
        right = printed(self.right, None if is_rational(self.right) else self.context)
        return app(self.op if holds else NEGATED[self.op], self.left, right)


@dataclass(frozen=True)
class Fork(Generic[Label]):
    test: Test
    passed: "Fork[Label] | Label"
    failed: "Fork[Label] | Label"


def _rows(flags: Iterable[object]) -> Rows:
    return sum(1 << position for position, flag in enumerate(flags) if flag)


class _Sorter(Generic[Label]):
    """A small decision tree, such that one label is accepted at all the samples of each leaf."""

    def __init__(self, cells: ParameterCells, outcomes: Sequence[tuple[Sample, Collection[Label]]]) -> None:
        self.cells, self.samples = cells, [sample for sample, _ in outcomes]
        self._groups = functools.cache(self._grouped)
        self.accepted: dict[Label, Rows] = {}
        for position, (_, labels) in enumerate(outcomes):
            if not labels:
                raise Undecided("a case has no solution in closed form")
            for label in labels:
                self.accepted[label] = self.accepted.get(label, 0) | 1 << position

    def _grouped(self, name: str) -> list[tuple[Point, Rows]]:
        """The samples that agree as far as this variable, with one of their points."""
        earlier = list(itertools.takewhile(name.__ne__, self.cells.borders))
        groups: dict[tuple[int, ...], tuple[Point, Rows]] = {}
        for position, sample in enumerate(self.samples):
            key = tuple(id(sample.point[each]) for each in (*earlier, name))
            point, rows = groups.get(key, (sample.point, 0))
            groups[key] = point, rows | 1 << position
        return list(groups.values())

    @functools.cached_property
    def _tests(self) -> list[tuple[Test, Rows, Rows]]:
        """Each test, with the samples that pass it and those at which it has no value."""
        found: dict[tuple[Rows, Rows], Test] = {}
        for name, left, right in self.cells.thresholds():
            above = below = undefined = 0
            for point, rows in self._groups(name):
                ball = at(left, point) - at(right, point)
                if not ball.is_finite():
                    undefined |= rows
                elif ball > 0:
                    above |= rows
                elif ball < 0:
                    below |= rows
            for op, passed in (("<=", ~above), ("<", below), ("==", ~above & ~below)):
                found.setdefault((passed, undefined), Test(op, left, right, self.cells.context))
        return [(test, *rows) for rows, test in found.items()]

    def _labels_needed(self, rows: Rows) -> int:
        count = 0
        while rows:
            rows &= ~max(self.accepted.values(), key=lambda accepted: (accepted & rows).bit_count())
            count += 1
        return count

    def _misfits(self, rows: Rows) -> int:
        return min((rows & ~accepted).bit_count() for accepted in self.accepted.values())

    def tree(self, rows: Rows) -> Fork[Label] | Label:
        for label, accepted in self.accepted.items():
            if not rows & ~accepted:
                return label
        usable = [
            (test, rows & passed, rows & ~passed)
            for test, passed, undefined in self._tests
            if rows & passed and rows & ~passed and not rows & undefined
        ]
        if not usable:
            raise Undecided("the cases could not be told apart")
        needed = self._labels_needed(rows)

        def badness(fork: tuple[Test, Rows, Rows]) -> tuple[int, int]:
            count = sum(map(self._labels_needed, fork[1:]))
            return count, sum(map(self._misfits, fork[1:])) if count > needed else 0

        test, passed, failed = min(usable, key=badness)
        return Fork(test, self.tree(passed), self.tree(failed))


def _tree(cells: ParameterCells, outcomes: Sequence[tuple[Sample, Collection[Label]]]) -> Fork[Label] | Label:
    sorter = _Sorter(cells, outcomes)
    try:
        return sorter.tree((1 << len(outcomes)) - 1)
    except Undecided:
        return sorter.tree(_rows(not sample.extreme for sample in sorter.samples))


def _leaves(tree: Any, path: tuple[Term, ...] = ()) -> Iterator[tuple[Term, Any]]:
    if isinstance(tree, Fork):
        for holds, branch in ((True, tree.passed), (False, tree.failed)):
            yield from _leaves(branch, (*path, tree.test.condition(holds)))
    else:
        yield all_of(path), tree


def cases(
    cells: ParameterCells, outcomes: Sequence[tuple[Sample, Collection[Label]]]
) -> list[tuple[Term, Label]]:
    """Conditions that cover every point, each with a label that all its samples accept."""
    return list(_leaves(_tree(cells, outcomes))) if outcomes else []


def _shortened(path: Term, included: Sequence[Sample], excluded: Sequence[Sample]) -> Term:
    """The conjunction without the parts that exclude nothing more, and with `==` where only that is met."""
    parts = conjuncts(path)
    for part in parts[:]:
        rest = [other for other in parts if other != part]
        if not any(at(all_of(rest), sample.point) for sample in excluded):
            parts = rest
    inside = [sample.point for sample in included if at(all_of(parts), sample.point)]
    equations = (app("==", *part.children) for part in parts)
    parts = [
        eq if all(at(eq, point) for point in inside) else part
        for part, eq in zip(parts, equations, strict=True)
    ]
    # A lower bound comes first, and reads as the start of a chain.
    first, *rest = sorted(dict.fromkeys(parts), key=lambda part: not is_op(part, ">", ">="))
    if rest and isinstance(first, App) and first.op in (">", ">="):
        first = app(MIRRORED[first.op], *reversed(first.args))
    return all_of([first, *rest])


def condition(cells: ParameterCells, outcomes: Sequence[tuple[Sample, bool]]) -> Term:
    """A condition that holds at just the samples whose outcome is true."""
    excluded = [sample for sample, outcome in outcomes if not outcome]
    if len(excluded) in (0, len(outcomes)):
        return FALSE if excluded else TRUE
    found = cases(cells, [(sample, (outcome,)) for sample, outcome in outcomes])
    included = [sample for sample, outcome in outcomes if outcome]
    parts = [_shortened(when, included, excluded) for when, outcome in found if outcome]
    for part in parts[:]:
        rest = any_of(other for other in parts if other != part)
        if all(at(rest, sample.point) for sample in included):
            parts = [other for other in parts if other != part]
    return any_of(parts)


def _extremes(formulas: Sequence[Term]) -> Iterator[Term]:
    """The ways to nest formulas in min and max."""
    if len(formulas) == 1:
        yield formulas[0]
        return
    yield from (app(op, *formulas) for op in ("max", "min"))
    for first, op in itertools.product(formulas if len(formulas) > 2 else (), ("max", "min")):
        for rest in _extremes([formula for formula in formulas if formula != first]):
            yield app(op, first, rest)


def _branching(tree: Fork[Term] | Term) -> Term:
    if not isinstance(tree, Fork):
        return tree
    return app("if", tree.test.condition(), _branching(tree.passed), _branching(tree.failed))


def _agrees(term: Term, value: arb, sample: Sample) -> bool:
    ball = at(term, sample.point)
    return ball.is_finite() and not order(ball, value)


def _fewest(outcomes: Sequence[tuple[Sample, Sequence[Term]]], written: Callable[[Term], Term]) -> list[Term]:
    """Few formulas, among which each sample has one with its value."""
    kept: list[Term] = []
    for sample, formulas in sorted(
        outcomes, key=lambda outcome: (not outcome[0].is_generic, len(outcome[1]))
    ):
        value = at(formulas[0], sample.point)
        if not any(_agrees(formula, value, sample) for formula in kept):
            kept.append(written(sample.eliminated(formulas[0], sample.pinned)))
    return kept


def _telling(
    outcomes: Sequence[tuple[Sample, Outcome]], formula: Callable[[Outcome], Term]
) -> list[tuple[Sample, Outcome]]:
    """Without the extreme samples that do not clearly differ from the others."""
    usual = dict.fromkeys(formula(outcome) for sample, outcome in outcomes if not sample.extreme)
    return [
        (sample, outcome)
        for sample, outcome in outcomes
        if not sample.extreme
        or all(order(at(f, sample.point), at(formula(outcome), sample.point)) for f in usual)
    ]


def formula_cases(
    cells: ParameterCells,
    outcomes: Sequence[tuple[Sample, Sequence[tuple[Term, Label]]]],
    written: Callable[[Term], Term],
) -> list[tuple[Term, Term, Label]]:
    """Like `cases`, for labels that come with a formula. Any formula with the same value will do."""
    outcomes = _telling(outcomes, lambda pairs: pairs[0][0])
    formulas = _fewest([(sample, [pairs[0][0]]) for sample, pairs in outcomes], written)
    widened = []
    for sample, pairs in outcomes:
        value = at(pairs[0][0], sample.point)
        fitting = [formula for formula in formulas if _agrees(formula, value, sample)]
        widened.append((sample, [(formula, label) for _, label in pairs for formula in fitting]))
    return [(when, formula, label) for when, (formula, label) in cases(cells, widened)]


def piecewise(
    cells: ParameterCells, outcomes: Sequence[tuple[Sample, Sequence[Term]]], written: Callable[[Term], Term]
) -> Term:
    """One term that has, at each sample, the common value of that sample's formulas."""
    outcomes = _telling(outcomes, lambda own: own[0])
    formulas = sorted(_fewest(outcomes, written), key=size)
    if len(formulas) == 1:
        return formulas[0]
    values = [at(own[0], sample.point) for sample, own in outcomes]

    def agrees(term: Term) -> Iterator[bool]:
        return (_agrees(term, value, sample) for (sample, _), value in zip(outcomes, values, strict=True))

    fits = {formula: list(agrees(formula)) for formula in formulas}
    tree = _tree(cells, [(s, [f for f in formulas if fits[f][i]]) for i, (s, _) in enumerate(outcomes)])
    used = {formula for _, formula in _leaves(tree)}
    if len(used) <= _MOST_NESTED and not any(is_opaque(node) for f in used for node in subterms(f)):
        for term in _extremes([formula for formula in formulas if formula in used]):
            if all(agrees(term)):
                return term
    return _branching(tree)
