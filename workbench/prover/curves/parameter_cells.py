"""Sample points for every case of a problem with parameters.

A search reports the borders that it meets: terms on whose signs its outcome may depend. Points are then
taken on each border and between neighbouring ones, variable by variable, until no new border appears.
"""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeVar

from flint import arb

from workbench import clock
from workbench.checker.arithmetic.polynomials import atoms
from workbench.checker.evaluate import literal, value
from workbench.checker.operators import COMPARISONS
from workbench.checker.sequents import Sequent
from workbench.checker.terms import ONE, ZERO, Num, Term, Var, is_op, substitute, subterms

from ..reals.roots import factors, is_rational, roots
from ..reals.simplifying import size
from ..reals.witnesses import approximately, simplest_between
from .branches import smooth_parts
from .numeric import Point, at, order

Outcome = TypeVar("Outcome")
_MOST_ROUNDS = 8
_MOST_SAMPLES = 10_000
_NEAR = Num(Fraction(1, 2**40))


class Mark(NamedTuple):
    """A place on a line."""

    term: Term
    value: arb


@dataclass(frozen=True)
class Sample:
    """Values of the variables, each with a term for it in the variables before it."""

    point: Point
    terms: Mapping[str, Term]
    pinned: frozenset[str] = frozenset()  # the variables that lie on a border
    extreme: bool = False  # so near an open end that distinct values may tie

    @property
    def is_generic(self) -> bool:
        return not (self.pinned or self.extreme)

    def extended(self, name: str, mark: Mark, pinned: bool = False, extreme: bool = False) -> "Sample":
        point, terms = {**self.point, name: mark.value}, {**self.terms, name: mark.term}
        return Sample(point, terms, self.pinned | {name} if pinned else self.pinned, self.extreme or extreme)

    def eliminated(self, term: Term, names: Iterable[str]) -> Term:
        """The term with these variables replaced by their terms."""
        for name in reversed([name for name in self.terms if name in names]):
            term = substitute(term, {name: self.terms[name]})
        return term


def in_order(marks: Iterable[Mark]) -> list[Mark]:
    """The finite marks from left to right. Of those that tie, the first stays."""
    kept: list[Mark] = []
    for mark in marks:
        if mark.value.is_finite() and all(order(mark.value, other.value) for other in kept):
            kept.append(mark)
    return sorted(kept, key=lambda mark: mark.value.mid())


@functools.lru_cache(maxsize=1 << 14)
def difference(left: Term, right: Term) -> Term:
    return left - right


@functools.lru_cache(maxsize=1 << 14)
def middle(left: Term, right: Term) -> Term:
    if left.free or right.free:
        return (left + right) / 2
    low, high = (approximately(literal(value(end))) for end in (left, right))
    return Num(simplest_between(low + (high - low) / 8, high - (high - low) / 8))


def vanishes(term: Term, name: str, root: Term, point: Point) -> Mark | None:
    """The root as a mark, unless it is spurious at this point."""
    value = at(root, point)
    residue = at(term, {**point, name: value}) if value.is_finite() else value
    return Mark(root, value) if residue.is_finite() and residue.contains(0) else None


class ParameterCells:
    def __init__(self, context: Sequent, last: Sequence[str] = ()) -> None:
        self.context = context
        self.names = [name for name in context.names if name not in last] + list(last)
        self.borders: dict[str, dict[Term, None]] = {name: {} for name in self.names}
        self._met: set[Term] = set()
        # With many variables, the cases that seldom matter are left for a refutation to bring up.
        self._is_crowded = len(self.names) > 2
        self._grown, self._is_solved = False, True
        self._rivals: dict[object, list[Term]] = {}
        self._tests: dict[str, list[Term]] = {name: [] for name in self.names}
        for condition in context.conditions:
            if condition.free:
                self._tests[self._latest(condition)].append(condition)
            tests = (node for node in subterms(condition) if is_op(node, *COMPARISONS))
            self.add(*(difference(*test.children) for test in tests))

    def restricted(self, names: Sequence[str], solved: bool = True) -> "ParameterCells":
        """The borders found so far in the first few variables. Proofs are quicker if no test is `solved`."""
        cells = ParameterCells(Sequent())
        cells.context, cells._is_solved = self.context, solved
        cells.borders = {name: found for name, found in self.borders.items() if name in names}
        return cells

    def _latest(self, term: Term) -> str:
        return max(term.free, key=self.names.index)

    def add(self, *borders: Term) -> None:
        for border in borders:
            if border.free and border not in self._met:
                self._met.add(border)
                for part in smooth_parts(border):
                    for factor in itertools.chain(*factors(part)):
                        self._add_factor(factor)

    def _add_factor(self, factor: Term) -> None:
        if factor.free and factor.free.issubset(self.names) and not is_op(factor, "exp"):
            known = self.borders[self._latest(factor)]
            if factor not in known:
                known[factor], self._grown = None, True
                # A root or a logarithm has a border of its own.
                self.add(*(a.children[0] for a in atoms(factor) if is_op(a, "sqrt", "log", "^")))

    def contest(self, role: object, winners: Sequence[Term]) -> None:
        """Note the formulas that tie for a role at a sample. Winners border on each other."""
        rivals = self._rivals.setdefault(role, [])
        if not any(winner in rivals for winner in winners):
            self.add(*(difference(winners[0], rival) for rival in rivals))
            rivals.append(winners[0])

    def crossings(self, name: str, point: Point) -> list[Mark]:
        """Where the borders cross the line of one variable, given the values of those before it."""
        return in_order(self._marks(name, point))

    def _marks(self, name: str, point: Point) -> list[Mark]:
        return [
            mark
            for border in self.borders[name]
            for root in roots(border, name)
            if (mark := vanishes(border, name, root, point))
        ]

    def admits(self, name: str, point: Point) -> bool:
        return all(at(test, point) for test in self._tests[name])

    def _along(self, name: str, sample: Sample) -> Iterator[Sample]:
        crossings = in_order(marks := self._marks(name, sample.point))
        if sample.point and sample.is_generic and len(crossings) < len(marks):
            # Borders that meet here by chance part on both sides.
            ties = (pair for pair in itertools.combinations(marks, 2) if not order(*(m.value for m in pair)))
            self.add(*(difference(left.term, right.term) for left, right in ties))
        terms = [mark.term for mark in crossings]
        between = (
            [terms[0] - 1, *itertools.starmap(middle, itertools.pairwise(terms)), terms[-1] + 1]
            if terms
            else [ZERO, ONE, -ONE]
        )
        inside = []
        for position, term in enumerate(between):
            trial = sample.extended(name, Mark(term, at(term, sample.point)))
            if self.admits(name, trial.point):
                yield trial
                inside.append(position)
        for position, mark in enumerate(crossings):
            trial = sample.extended(name, mark, pinned=True)
            if self.admits(name, trial.point):
                yield trial
            elif name == self.names[-1] or not self._is_crowded:
                # Just inside an open end, where a case may hold that holds nowhere else.
                for gap in {position, position + 1}.intersection(inside):
                    near = mark.term + (between[gap] - mark.term) * _NEAR
                    yield sample.extended(name, Mark(near, at(near, sample.point)), extreme=True)
        if sample.point and inside:
            lowest, highest = max(0, inside[0] - 1), inside[-1] + 1
            pairs = list(itertools.pairwise(terms[lowest:highest]))
            # A crossing outside the range may enter it.
            pairs += [(term, terms[lowest]) for term in terms[:lowest]]
            pairs += [(term, terms[highest - 1]) for term in terms[highest:]]
            meetings = itertools.starmap(difference, pairs)
            self.add(*(filter(is_rational, meetings) if self._is_crowded else meetings))

    def samples(self) -> list[Sample]:
        found = [Sample({}, {})]
        for name in self.names:
            clock.check()
            found = [longer for sample in found for longer in self._along(name, sample)]
        return found

    def explore(self, observe: Callable[[Sample], Outcome]) -> list[tuple[Sample, Outcome]]:
        """The outcome at each sample, once the borders that `observe` adds are all known."""
        seen: dict[tuple[Term, ...], Outcome] = {}
        outcomes: list[tuple[Sample, Outcome]] = []
        sampled = self.borders
        for _ in range(_MOST_ROUNDS):
            self._grown, known = False, {name: dict(found) for name, found in self.borders.items()}
            if len(samples := self.samples()) > _MOST_SAMPLES and outcomes:
                # Most of the new borders change nothing, and a refutation brings up one that does.
                self.borders = sampled
                break
            outcomes, sampled = [], known
            for sample in samples:
                if (key := tuple(sample.terms.values())) not in seen:
                    clock.check()
                    seen[key] = observe(sample)
                outcomes.append((sample, seen[key]))
            if not self._grown:
                break
        return outcomes

    def thresholds(self) -> list[tuple[str, Term, Term]]:
        """Pairs of terms whose comparisons tell the cases apart, each after its last variable."""
        found: list[tuple[str, Term, Term]] = []
        for name, borders in self.borders.items():
            for border in borders:
                # The prover cannot undo a tangent, so a test on an angle stays as it is.
                plain = () if any(is_op(node, "atan") for node in subterms(border)) else roots(border, name)
                found += [(name, Var(name), root) for root in plain if self._is_solved or is_rational(root)]
                found.append((name, border, ZERO))
        return sorted(found, key=lambda each: (not isinstance(each[1], Var), size(each[1]) + size(each[2])))
