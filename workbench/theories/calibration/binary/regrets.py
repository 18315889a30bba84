"""The least regret of the wrong scores, at samples of the parameters, eta and the norm."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from flint import arb

from workbench.checker.calculus import derivative
from workbench.checker.terms import ONE, ZERO, Term
from workbench.prover.contexts import Interval, without_variable
from workbench.prover.curves.cases import cases
from workbench.prover.curves.curves import Curve, Spot
from workbench.prover.curves.infima import Probe
from workbench.prover.curves.numeric import Point, at
from workbench.prover.curves.parameter_cells import ParameterCells, Sample, difference

from .margins import Gap, Zone
from .problems import Problem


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

    def at(self, point: Point, zones: Sequence[Zone], borders: list[Term]) -> list[Regret]:
        intervals = [self.scores, *(zone.within(self.scores) for zone in zones)]
        (least, best), *rest = self.curve.lowest(point, intervals, borders)
        return [
            Regret(zone, low - least, wrong, best) for zone, (low, wrong) in zip(zones, rest, strict=True)
        ]

    @functools.cached_property
    def cells(self) -> ParameterCells:
        """Over the parameters, eta and the norm. What only `at=` uses plays no part."""
        context = self.context
        for name in set(self.problem.context.names) - set(self.problem.parameters.names):
            context = without_variable(context, name)
        cells = self.problem.cells_of(context, self.inner_names[:: 1 if self.norm_last else -1])
        cells.add(difference(self.eta, self.setting.pivot))
        return cells

    def explore(self, turning_points: bool = False) -> list[tuple[Sample, list[Regret]]]:
        """The regret in each zone that is wrong at a sample. It may also sample where a regret turns."""
        cells, etas = self.cells, {zone: self.setting.etas(zone) for zone in self.setting.zones}
        strict = {zone: interval.holds(self.eta) for zone, interval in etas.items()}
        # The winners at the pivot itself are those just beside it.
        closed = {zone: Interval(each.low, each.high).holds(self.eta) for zone, each in etas.items()}

        def observe(sample: Sample) -> list[Regret]:
            borders: list[Term] = []
            found = self.at(sample.point, [zone for zone in etas if at(closed[zone], sample.point)], borders)
            for regret in found:
                cells.contest("best", [spot.value for spot in regret.best])
                cells.contest(regret.zone, [spot.value for spot in regret.wrong])
                borders.append(formula := regret.formulas[0])
                borders += [derivative(formula, name) for name in self.inner_names if turning_points]
            cells.add(*borders)
            return [regret for regret in found if at(strict[regret.zone], sample.point)]

        return cells.explore(observe)

    def gaps(self, outcomes: Sequence[tuple[Sample, list[Regret]]]) -> list[list[Gap]]:
        """For each zone, the cases of its least regret as a function of eta and the norm."""
        found = []
        for zone in self.setting.zones:
            labelled = [(s, rivals_of(r)) for s, regrets in outcomes for r in regrets if r.zone == zone]
            found.append([(when, *label) for when, label in cases(self.cells, labelled)])
        return found


def rivals_of(regret: Regret) -> list[tuple[Term, Probe | None]]:
    """Each formula for the regret, with the score that gains so much. A regret of 0 needs none."""
    found: list[tuple[Term, Probe | None]] = [(ZERO, None)] if regret.vanishes else []
    return found + [(formula, best.probe) for formula, _, best in regret.pairs() if formula != ZERO]
