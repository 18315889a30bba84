"""The least regret of the wrong scores, at samples of the parameters, eta and the norm."""

import abc
import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from flint import arb

from workbench.checker.calculus import derivative
from workbench.checker.sequents import Sequent
from workbench.checker.terms import ONE, ZERO, Term
from workbench.prover.contexts import Interval, narrowed
from workbench.prover.curves.cases import cases, formula_cases, piecewise
from workbench.prover.curves.curves import Curve, Spot, substituted
from workbench.prover.curves.infima import Probe
from workbench.prover.curves.numeric import Point, at, order
from workbench.prover.curves.parameter_cells import ParameterCells, Sample, difference
from workbench.prover.curves.printing import printed

from .margins import Gap, Zone
from .problems import Problem

T = TypeVar("T")


class Regret(NamedTuple):
    """The least regret in a zone, with the best wrong scores and the best of all."""

    zone: Any  # a zone, or a span of scores with one report
    size: arb
    wrong: list[Spot]
    best: list[Spot]

    @property
    def vanishes(self) -> bool:
        return any(spot in self.best for spot in self.wrong)

    def pairs(self) -> Iterator[tuple[Term, Spot, Spot]]:
        """Each formula for the regret, with the wrong score and the best one."""
        for wrong, best in itertools.product(self.wrong, self.best):
            yield ZERO if wrong == best else difference(wrong.value, best.value), wrong, best

    @property
    def formulas(self) -> list[Term]:
        return sorted((formula for formula, _, _ in self.pairs()), key=lambda formula: formula != ZERO)


def regrets_at(
    curve: Curve, point: Point, zones: Mapping[Any, Interval], borders: list[Term]
) -> list[Regret]:
    """Of the scores in each zone, on a risk."""
    (least, best), *rest = curve.lowest(point, [curve.span, *zones.values()], borders)
    return [Regret(zone, low - least, wrong, best) for zone, (low, wrong) in zip(zones, rest, strict=True)]


def explored(
    cells: ParameterCells,
    curve: Curve,
    wrong: Callable[[Point], Mapping[Any, Interval]],
    turning: Sequence[str],
) -> list[tuple[Sample, list[Regret]]]:
    """The regret of each zone that is wrong at a sample. It samples where one turns in some variables."""

    def observe(sample: Sample) -> list[Regret]:
        borders: list[Term] = []
        found = regrets_at(curve, sample.point, zones, borders) if (zones := wrong(sample.point)) else []
        for regret in found:
            cells.contest("best", [spot.value for spot in regret.best])
            cells.contest(regret.zone, [spot.value for spot in regret.wrong])
            borders += [regret.formulas[0], *(derivative(regret.formulas[0], name) for name in turning)]
        cells.add(*borders)
        return found

    return cells.explore(observe)


def zone_gaps(
    cells: ParameterCells, outcomes: Sequence[tuple[Sample, list[Regret]]], zone: object
) -> list[Gap]:
    """The cases of its least regret, as a function of the variables of the cells."""
    labelled = [(s, rivals_of(r)) for s, regrets in outcomes for r in regrets if r.zone == zone]
    return [(when, *label) for when, label in cases(cells, labelled)]


def by_parameters(outcomes: Iterable[tuple[Sample, T]], names: Sequence[str]) -> list[list[tuple[Sample, T]]]:
    """The outcomes, grouped by the values of some variables."""
    fibres: dict[tuple[Term, ...], list[tuple[Sample, T]]] = {}
    for sample, outcome in outcomes:
        fibres.setdefault(tuple(sample.terms[name] for name in names), []).append((sample, outcome))
    return list(fibres.values())


class Regrets:
    """For a loss with a proved floor. Its variables for eta and the norm are those that the rules declare."""

    def __init__(self, problem: Problem, norm_last: bool = False) -> None:
        self.norm_last = norm_last
        self.problem, self.setting = problem, problem.setting
        inner, self.eta = problem.context.declaring("eta")
        etas = Interval(self.setting.pivot if self.setting.symmetric else ZERO, ONE)
        self.context, self.norm = self.setting.at_each_norm(inner.assuming(etas.holds(self.eta)))
        self.inner_names = [self.eta.name, *self.norm.free]
        self.scores = self.setting.scores(self.norm)
        self.curve = self.curve_at(self.norm)

    def curve_at(self, norm: Term) -> Curve:
        scores, score = self.setting.scores(norm), self.problem.score
        ends = dict.fromkeys(end for zone in self.setting.zones for end in zone.within(scores).finite_ends)
        risk, solve = self.setting.risk(self.eta)(score), self.problem.equations.roots
        return Curve(risk, score.name, scores, list(ends), bounded_below=True, solve=solve)

    @functools.cached_property
    def cells(self) -> ParameterCells:
        """Over the parameters, eta and the norm. What only `at=` uses plays no part."""
        context = narrowed(self.context, (*self.problem.parameters.names, *self.inner_names))
        cells = self.problem.cells_of(context, self.inner_names[:: 1 if self.norm_last else -1])
        cells.add(difference(self.eta, self.setting.pivot))
        return cells

    def explore(self, turning_points: bool = False) -> list[tuple[Sample, list[Regret]]]:
        etas = {zone: self.setting.etas(zone) for zone in self.setting.zones}
        strict = {zone: interval.holds(self.eta) for zone, interval in etas.items()}
        # The winners at the pivot itself are those just beside it.
        closed = {zone: Interval(each.low, each.high).holds(self.eta) for zone, each in etas.items()}

        def wrong(point: Point) -> dict[Zone, Interval]:
            return {zone: zone.within(self.scores) for zone in etas if at(closed[zone], point)}

        found = explored(self.cells, self.curve, wrong, self.inner_names * turning_points)
        return [(s, [r for r in regrets if at(strict[r.zone], s.point)]) for s, regrets in found]


def rivals_of(regret: Regret) -> list[tuple[Term, Probe | None]]:
    """Each formula for the regret, with the score that gains so much. A regret of 0 needs none."""
    found: list[tuple[Term, Probe | None]] = [(ZERO, None)] if regret.vanishes else []
    return found + [(formula, best.probe) for formula, _, best in regret.pairs() if formula != ZERO]


class LeastRegret(abc.ABC, Generic[T]):
    """At samples of the parameters and eps: the regret at each place where a zone is wrong enough.

    A place fixes eta, and any norm, as terms in those variables. `outcomes` has all the places of each
    sample, and then those of least regret.
    """

    def __init__(self, cells: ParameterCells, context: Sequent) -> None:
        self.cells, self.written = cells, functools.partial(printed, context=context)
        self.outcomes = cells.explore(self._observe)
        self.winners = [(sample, best) for sample, (_, best) in self.outcomes if best]

    @abc.abstractmethod
    def options(self, sample: Sample) -> Iterator[tuple[T, Regret]]: ...

    @abc.abstractmethod
    def fixed(self, place: T, term: Term) -> Term: ...

    def learn(self, place: T, regret: Regret, borders: list[Term]) -> None:
        """The borders of a regret that was not explored beforehand."""
        self.cells.add(*(self.fixed(place, border) for border in borders))
        for role, spots in (("best", regret.best), ("wrong", regret.wrong)):
            self.cells.contest((place, role), [self.fixed(place, spot.value) for spot in spots])

    def _observe(self, sample: Sample) -> tuple[list[tuple[T, Regret]], list[tuple[T, Regret]]]:
        if not (options := list(self.options(sample))):
            return [], []
        least = min((regret.size for _, regret in options), key=lambda size: size.mid())
        winners = [(place, regret) for place, regret in options if not order(regret.size, least)]
        self.cells.contest("delta", self._formulas(winners))
        return options, winners

    def _formulas(self, options: list[tuple[T, Regret]]) -> list[Term]:
        return [self.fixed(place, formula) for place, regret in options for formula in regret.formulas]

    def _probe(self, place: T, probe: Probe) -> Probe:
        point, approach = substituted(probe, functools.partial(self.fixed, place))
        return point if approach else self.written(point), approach

    def finite_value(self) -> Term:
        return piecewise(self.cells, [(s, self._formulas(best)) for s, best in self.winners], self.written)

    def witnesses(self) -> list[tuple[Term, Term, tuple[T, Probe]]]:
        """Each condition, with the least regret there, and a place and a wrong score that have it."""

        def labels(place: T, regret: Regret) -> list[tuple[Term, tuple[T, Probe]]]:
            formula = self.fixed(place, regret.formulas[0])
            return [(formula, (place, self._probe(place, spot.probe))) for spot in regret.wrong]

        labelled = [(s, [each for option in best for each in labels(*option)]) for s, best in self.winners]
        return formula_cases(self.cells, labelled, self.written)

    def rivals(
        self, options: Iterable[tuple[Sample, T, Regret]]
    ) -> list[tuple[Term, Term, tuple[T, Probe | None]]]:
        """Each condition, with a gap, and a place at which a rival gains so much."""
        labelled = [
            (sample, [(self.fixed(p, gap), (p, x and self._probe(p, x))) for gap, x in rivals_of(regret)])
            for sample, p, regret in options
        ]
        return formula_cases(self.cells, labelled, self.written) if labelled else []
