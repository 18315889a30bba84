"""Find concepts that give fixed points chosen labels: from cells, by sampling, or by a solver."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from workbench.backends import smt
from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.evaluate import Values
from workbench.checker.sorts import has_quantifier
from workbench.checker.statements import all_of
from workbench.checker.terms import (
    PI,
    REALS,
    App,
    Declaration,
    Family,
    Num,
    Term,
    Var,
    app,
    substitute,
    subterms,
)
from workbench.checker.unknowns import abstracted, is_opaque
from workbench.prover.reals.witnesses import shrunk

from .cells import Cells
from .families import Point, point_values
from .lifting import lift_of
from .membership import admissible, evaluable, member, parameter_values, realising, unknowns
from .periodicity import simplest, within_one_period
from .procedures.cells import covers
from .procedures.signs import FEW_POINTS, labeler

if TYPE_CHECKING:
    from .sampling import Sampler

# A ray of an arrangement costs about this fraction of a labeling found by a solver.
_RAYS_FOR_A_LABELING = 20
_MOST_RAYS = 1_000_000
_MOST_SHRUNK = 8  # points
_SMALL_HEIGHT = 100


def every_labeling(count: int) -> Iterator[str]:
    """Those that change label most often come first, since they are the likeliest to be missing."""
    for changes in reversed(range(max(count, 1))):
        for places in itertools.combinations(range(1, count), changes):
            for first in (1, 0)[: 2 if count else 1]:
                yield "".join(str((first + sum(place <= i for place in places)) % 2) for i in range(count))


def _is_small(term: Term) -> bool:
    return isinstance(term, Num) and abs(term.value.numerator) + term.value.denominator <= _SMALL_HEIGHT


def _plainly(term: Term) -> Term:
    """`7*pi/8` for `pi*(7/8)`."""
    match term:
        case App("*", (factor, Num(number))) if factor == PI:
            top = cancelled(number.numerator * PI)
            return top if number.denominator == 1 else top / number.denominator
    return term


def _switched(family: Family, points: Sequence[Point]) -> tuple[list[Declaration], list[Term], list[str]]:
    """Unknown parameters, with a switch for each point that is positive exactly if the point is inside."""
    plain = simplest(family)[0]
    declared, parameters = unknowns(plain.parameters, "p")
    formulas = [admissible(plain, parameters), *(member(plain, point, parameters) for point in points)]
    switches = [f"#{index}" for index in range(len(points))]
    links = (
        app("iff", app(">", Var(name), 0), inside)
        for name, inside in zip(switches, formulas[1:], strict=True)
    )
    everything = all_of([formulas[0], *within_one_period(declared, formulas), *links])
    return *abstracted([*declared, *((name, REALS) for name in switches)], everything), switches


class Realiser:
    """`found` has parameters for each labeling that has been met. `budget` bounds the work on cells."""

    def __init__(self, family: Family, points: Sequence[Point], budget: int | None = None) -> None:
        self.family, self.points = family, list(points)
        self._places = [point_values(family, point) for point in points]
        self.found: dict[str, list[Term]] = {}
        self.budget = min(_RAYS_FOR_A_LABELING << len(points), _MOST_RAYS) if budget is None else budget
        # Where a quantifier stays, only a solver can tell the label of a point.
        self.needs_solver = has_quantifier(evaluable(family))
        self._sampler: Sampler | None = None

    @functools.cached_property
    def _labeler(self) -> Callable[[Values], str]:
        with contextlib.suppress(Rejected):
            if len(self.points) > FEW_POINTS:
                return labeler(lift_of(self.family).body, self._places)
        return labeler(evaluable(self.family).body, self._places)

    def label(self, parameters: Sequence[Term]) -> str:
        return self._labeler(parameter_values(self.family, parameters))

    @functools.cached_property
    def cells(self) -> Cells | None:
        with contextlib.suppress(Rejected):
            if (cells := Cells(self.family, self._places)).cost() <= self.budget:
                return cells.enumerated()
        return None

    @functools.cached_property
    def linear_solver(self) -> tuple[smt.Solver, list[str]] | None:
        """A solver with a switch for each point, if the question is one of linear arithmetic."""
        with contextlib.suppress(Rejected):
            declared, formulas, switches = _switched(self.family, self.points)
            solver = smt.Solver(declared, formulas)
            if solver.script.logic.startswith("QF_L") and len(declared) == len(self.family.parameters) + len(
                switches
            ):
                return solver, switches
        return None

    @property
    def is_easy(self) -> bool:
        """Whether the solver has only linear arithmetic over the reals to do."""
        return self.linear_solver is not None and self.linear_solver[0].script.logic == "QF_LRA"

    def offer(self, parameters: list[Term], is_simple: bool = False) -> str | None:
        """Keep the concept if its labeling is new. The labeling is returned, unless it is no concept."""
        try:
            labels = self.label(parameters)
        except Rejected:
            return None
        if labels not in self.found:
            self.found[labels] = parameters if is_simple else self._simplified(parameters, labels)
        return labels

    def _simplified(self, parameters: list[Term], labels: str) -> list[Term]:
        # Irrational points make each trial slow.
        most = _MOST_SHRUNK if not self.cells or self.cells.exact else _MOST_SHRUNK // 2
        if len(labels) > most or all(map(_is_small, parameters)):
            return parameters
        large = {
            str(i): term for i, term in enumerate(parameters) if not _is_small(term) and isinstance(term, Num)
        }

        def changed(trial: dict[str, Term]) -> list[Term]:
            return [trial.get(str(i), term) for i, term in enumerate(parameters)]

        return changed(shrunk(large, lambda trial: self.label(changed(trial)) == labels))

    def from_cell(self, labels: str) -> bool:
        if labels not in self.found and self.cells:
            for guess in self.cells.guesses(labels):
                if self.cells.faithful:
                    self.found[labels] = guess
                if self.cells.faithful or self.offer(guess) == labels:
                    break
        return labels in self.found

    def adopt(self, sampler: "Sampler") -> None:
        is_many = len(self.points) > _MOST_SHRUNK // 2  # floats simplify those far sooner
        for labels, row in (*(sampler.concepts(rounded=True) if is_many else ()), *sampler.concepts()):
            if labels not in self.found:
                self.offer(sampler.exact_concept(row), is_simple=is_many)

    def sample(self, rounds: int, fewest: int = 0) -> int:
        """How many labelings the samples seem to have. They are confirmed if they are at least `fewest`."""
        from .sampling import Sampler, as_array

        with contextlib.suppress(Rejected):
            self._sampler = self._sampler or Sampler(
                self.family, as_array(self.points, self.family.dimension)
            )
            self._sampler.explore(rounds)
            if self._sampler.count >= fewest:
                self.adopt(self._sampler)
        return self._sampler.count if self._sampler else 0

    def is_ruled_out(self, pattern: str) -> bool:
        """Whether the cells show that no concept gives the pattern."""
        if not (self.cells and self.cells.exact):
            return False
        if "*" not in pattern:
            return pattern not in self.cells.labelings
        return not any(covers(pattern, labels) for labels in self.cells.labelings)

    def original(self, model: smt.Model) -> list[Term]:
        """The family's own parameters, from a model of its simplest form."""
        values = {name: model[f"{name}#p"] for name in self.family.parameter_names}
        return [_plainly(substitute(term, values)) for term in simplest(self.family)[1]]

    def solve(self, pattern: str) -> str | None:
        """A labeling with this pattern, which then has a witness; None if the solver says there is none."""
        if self.linear_solver:
            solver, switches = self.linear_solver
            wanted = {
                name: label == "1" for name, label in zip(switches, pattern, strict=True) if label != "*"
            }
            model = solver.model((f"{name}#p" for name in self.family.parameter_names), wanted)
        else:
            chosen = [point for point, label in zip(self.points, pattern, strict=True) if label != "*"]
            declared, formulas = realising(simplest(self.family)[0], chosen, pattern.replace("*", ""), "p")
            formula = all_of([*formulas, *within_one_period(declared, formulas)])
            model = smt.model(*abstracted(declared, formula))
            if model is not None and self.needs_solver and not any(map(is_opaque, subterms(formula))):
                if "*" in pattern:
                    return self.solve(pattern.replace("*", "0", 1)) or self.solve(
                        pattern.replace("*", "1", 1)
                    )
                self.found[pattern] = self.original(model)
                return pattern
        if model is None:
            return None
        if (labels := self.offer(self.original(model))) is None or not covers(pattern, labels):
            raise Undecided(f"it is not known whether a concept gives the labels {pattern}")
        return labels

    def has(self, pattern: str) -> bool:
        """Whether some concept gives the pattern. It raises `Undecided` if that stays open."""
        whole = "*" not in pattern
        if self.from_cell(pattern) if whole else any(covers(pattern, labels) for labels in self.found):
            return True
        if self.is_ruled_out(pattern):
            return False
        if self.cells and self.cells.faithful and not whole:
            return True
        if self._sampler is None and not self.needs_solver and not self.is_easy:
            self.sample(4)
            if any(covers(pattern, labels) for labels in self.found):
                return True
        try:
            return self.solve(pattern) is not None
        except Undecided:
            self.sample(30)
            if any(covers(pattern, labels) for labels in self.found):
                return True
            raise

    def missing(self, order: Iterator[str] | None = None) -> str | None:
        """The first labeling that no concept gives."""
        labelings = list(order or every_labeling(len(self.points)))
        if ruled_out := next(filter(self.is_ruled_out, labelings), None):
            return ruled_out
        doubt = None
        for labels in labelings:
            try:
                if not self.has(labels):
                    return labels
            except Undecided as error:
                doubt = error
        if doubt and len(self.found) < len(labelings):
            raise doubt
        return None

    def core(self, pattern: str) -> str:
        """An impossible pattern, with every label freed that plays no part."""
        for position in reversed(range(len(pattern))):
            freed = f"{pattern[:position]}*{pattern[position + 1 :]}"
            with contextlib.suppress(Undecided):
                if freed != pattern and not self.has(freed):
                    pattern = freed
        return pattern

    def named(self) -> dict[str, dict[str, Term]]:
        names = self.family.parameter_names
        return {labels: dict(zip(names, self.found[labels], strict=True)) for labels in sorted(self.found)}
