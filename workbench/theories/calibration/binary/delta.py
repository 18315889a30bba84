"""delta in closed form: the least regret over the zones, the eta that are far enough out, and the norms."""

import contextlib
import functools
from collections.abc import Iterator
from typing import NamedTuple

from workbench.checker.arithmetic.balls import precision
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import holds
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, OO, TRUE, ZERO, Term, Var, app, substitute
from workbench.prover.curves.branches import formula_at
from workbench.prover.curves.numeric import BITS, Point, at, order
from workbench.prover.curves.parameter_cells import Mark, Sample, difference
from workbench.prover.curves.printing import printed
from workbench.prover.reals.witnesses import succeeds

from .lemmas import equal_by_bounds
from .margins import Gap, Zone
from .polygons import polygonal_delta
from .problems import Problem, Solution, learning
from .regret_bounds import delta_at_an_end, delta_at_least, delta_at_most, delta_compared, separation
from .regrets import LeastRegret, Regret, Regrets, regrets_at, zone_gaps
from .wording import stationarity


class _NotNearest(Exception):
    """The bound from the nearest eta is not attained."""


class _Place(NamedTuple):
    zone: Zone
    eta: Term
    norm: Term


class _DeltaSearch(LeastRegret[_Place]):
    def __init__(self, problem: Problem, nearest_only: bool) -> None:
        self.problem, self.setting, self.nearest_only = problem, problem.setting, nearest_only
        self.regrets, self.cells = Regrets(problem, norm_last=True), problem.cells()
        self.zones = self.setting.widest_zones if nearest_only else self.setting.zones
        self.nearest = {zone: self.setting.nearest_eta(zone, problem.at) for zone in self.zones}
        self.inner = [] if nearest_only else self.regrets.explore(turning_points=True)
        self._widest = self.regrets.curve_at(ONE)
        self._at = functools.cache(self._substituted)
        for eta in self.nearest.values():
            self.cells.add(eta, difference(eta, ONE))
        if not nearest_only:
            self.cells.add(
                *(b for name in problem.parameters.names for b in self.regrets.cells.borders[name])
            )
        is_finite = app("<=", problem.at, largest_regret(problem)) if problem.setting.cost else TRUE
        super().__init__(self.cells, problem.context.assuming(is_finite))

    def _substituted(self, eta: Term, norm: Term, term: Term) -> Term:
        return substitute(term, dict(zip(self.regrets.inner_names, (eta, norm), strict=False)))

    def fixed(self, place: _Place, term: Term) -> Term:
        return self._at(place.eta, place.norm, term)

    def _etas(self, zone: Zone, sample: Sample) -> list[Mark]:
        nearest = formula_at(self.nearest[zone], sample.point)
        first = Mark(nearest, at(nearest, sample.point))
        if first.value > 1 or first.value < 0:
            return []
        if self.nearest_only:
            return [first]
        marks = self.regrets.cells.crossings(self.regrets.eta.name, sample.point)
        self.cells.add(*(difference(nearest, mark.term) for mark in marks))
        further = (mark for mark in marks if order(mark.value, first.value) != -zone.side)
        return [first, *(mark for mark in further if not (mark.value > 1 or mark.value < 0))]

    def _norms(self, eta: Mark, sample: Sample) -> list[Mark]:
        if self.nearest_only or not isinstance(self.regrets.norm, Var):
            return [Mark(least := self.setting.norms.low, at(least, sample.point))]
        name, point = self.regrets.norm.name, {**sample.point, self.regrets.eta.name: eta.value}
        marks = self.regrets.cells.crossings(name, point)
        inside = (mark for mark in marks if self.regrets.cells.admits(name, {**point, name: mark.value}))
        return [Mark(self._at(eta.term, ONE, mark.term), mark.value) for mark in inside]

    def _require_tight(self, regret: Regret, point: Point) -> None:
        if regret.zone.central:
            ((least, _),) = self._widest.lowest(point, [regret.zone.widened(self._widest.span)], [])
            if least < at(regret.wrong[0].value, point):
                raise _NotNearest

    def options(self, sample: Sample) -> Iterator[tuple[_Place, Regret]]:
        for zone in self.zones:
            for eta in self._etas(zone, sample):
                for norm in self._norms(eta, sample):
                    values = zip(self.regrets.inner_names, (eta.value, norm.value), strict=False)
                    point, place = {**sample.point, **dict(values)}, _Place(zone, eta.term, norm.term)
                    wrong, borders = {zone: zone.within(self.regrets.scores)}, list[Term]()
                    (regret,) = regrets_at(self.regrets.curve, point, wrong, borders)
                    if self.nearest_only:
                        self._require_tight(regret, point)
                        self.learn(place, regret, borders)
                    yield place, regret

    def gaps(self, zone: Zone) -> list[Gap]:
        if not self.nearest_only:
            return zone_gaps(self.regrets.cells, self.inner, zone)
        anywhere = ((s, p, r) for s, (options, _) in self.outcomes for p, r in options if p.zone == zone)
        return [
            (when, gap, None if gap == ZERO else rival) for when, gap, (_, rival) in self.rivals(anywhere)
        ]


def largest_regret(problem: Problem) -> Term:
    cost = problem.setting.cost
    return printed(app("max", cost, 1 - cost), problem.context) if cost else ONE


def is_separated(problem: Problem) -> bool:
    return succeeds(separation, problem)


def _solution(problem: Problem, nearest_only: bool) -> Solution:
    with precision(BITS):
        search = _DeltaSearch(problem, nearest_only)
        value = search.finite_value() if search.winners else OO
        if 0 < len(search.winners) < len(search.outcomes):
            value = app("if", app("<=", problem.at, largest_regret(problem)), value, OO)
        witnesses = [
            (when, regret, problem.setting.zones.index(zone), eta, norm, probe)
            for when, regret, ((zone, eta, norm), probe) in search.witnesses()
        ]
        idle: list[Gap] = [(TRUE, ZERO, None)]
        gaps = [search.gaps(zone) if value != ZERO else idle for zone in search.zones]

    def finite(context: Sequent, plain: Term) -> Step:
        lower = delta_at_least(problem, context, plain, gaps, nearest_only)
        upper = delta_at_most(problem, context, plain, witnesses)
        return equal_by_bounds(context, app("==", problem.call, plain), lower, upper)

    step = delta_compared(problem, "==", value, finite)
    places = (spot.probe[0] for _, best in search.winners for _, r in best for spot in (*r.best, *r.wrong))
    step = problem.equations.credited(step, *places)
    why = stationarity(problem) if search.winners else "no target regret is so large"
    return Solution(step.explained(why or step.why), witnesses, problem)


def closed_delta(problem: Problem) -> Solution:
    problem.require_floor()
    if not problem.at.free and holds(app("==", problem.at, 0)):
        step = delta_at_an_end(problem, ZERO, problem.context)
        return Solution(
            step.explained("every score has a target regret of at least 0, the best ones included")
        )
    with contextlib.suppress(Rejected):
        return polygonal_delta(problem)
    if is_separated(problem):
        with contextlib.suppress(_NotNearest):
            return learning(functools.partial(_solution, nearest_only=True), problem)
    return learning(functools.partial(_solution, nearest_only=False), problem)
