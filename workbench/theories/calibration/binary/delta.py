"""delta in closed form: the least regret over the zones, the eta that are far enough out, and the norms."""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workbench.checker.arithmetic.balls import precision
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import holds
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, OO, TRUE, ZERO, Term, Var, app, substitute
from workbench.prover.curves.branches import formula_at
from workbench.prover.curves.cases import formula_cases, piecewise
from workbench.prover.curves.curves import substituted
from workbench.prover.curves.infima import Probe
from workbench.prover.curves.numeric import BITS, Point, at, order
from workbench.prover.curves.parameter_cells import Mark, Sample, difference
from workbench.prover.curves.printing import printed
from workbench.prover.reals.witnesses import succeeds

from .lemmas import equal_by_bounds
from .margins import Gap, Witness, Zone
from .polygons import polygonal_delta
from .problems import Problem, Solution, learning
from .regret_bounds import delta_at_an_end, delta_at_least, delta_at_most, delta_compared, separation
from .regrets import Regret, Regrets, rivals_of
from .wording import delta_from_above, delta_from_below, stationarity


class _NotNearest(Exception):
    """The bound from the nearest eta is not attained."""


class _Option(NamedTuple):
    """A choice of eta and the norm, as terms in the parameters and eps, with the least regret there."""

    eta: Term
    norm: Term
    regret: Regret


class _DeltaSearch:
    def __init__(self, problem: Problem, nearest_only: bool) -> None:
        self.problem, self.setting, self.nearest_only = problem, problem.setting, nearest_only
        self.regrets, self.cells = Regrets(problem, norm_last=True), problem.cells()
        self.zones = self.setting.widest_zones if nearest_only else self.setting.zones
        self.nearest = {zone: self.setting.nearest_eta(zone, problem.at) for zone in self.zones}
        self.inner = [] if nearest_only else self.regrets.explore(turning_points=True)
        self._widest = self.regrets.curve_at(ONE)
        self._finite = problem.context.assuming(
            app("<=", problem.at, largest_regret(problem)) if problem.setting.cost else TRUE
        )
        self.fixed = functools.cache(self._fixed)
        for eta in self.nearest.values():
            self.cells.add(eta, difference(eta, ONE))
        if not nearest_only:
            self.cells.add(
                *(b for name in problem.parameters.names for b in self.regrets.cells.borders[name])
            )

    def _fixed(self, eta: Term, norm: Term, term: Term) -> Term:
        return substitute(term, dict(zip(self.regrets.inner_names, (eta, norm), strict=False)))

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
        return [Mark(self.fixed(eta.term, ONE, mark.term), mark.value) for mark in inside]

    def _require_tight(self, regret: Regret, point: Point) -> None:
        if regret.zone.central:
            ((least, _),) = self._widest.lowest(point, [regret.zone.widened(self._widest.span)], [])
            if least < at(regret.wrong[0].value, point):
                raise _NotNearest

    def _options(self, sample: Sample) -> Iterator[_Option]:
        for zone in self.zones:
            for eta in self._etas(zone, sample):
                for norm in self._norms(eta, sample):
                    values = dict(zip(self.regrets.inner_names, (eta.value, norm.value), strict=False))
                    borders: list[Term] = []
                    (regret,) = self.regrets.at({**sample.point, **values}, [zone], borders)
                    if self.nearest_only:
                        self._require_tight(regret, {**sample.point, **values})
                        fixed = functools.partial(self.fixed, eta.term, norm.term)
                        self.cells.add(*map(fixed, borders))
                        for role, spots in (("best", regret.best), ("wrong", regret.wrong)):
                            self.cells.contest((zone, eta.term, role), [fixed(spot.value) for spot in spots])
                    yield _Option(eta.term, norm.term, regret)

    def observe(self, sample: Sample) -> tuple[list[_Option], list[_Option]]:
        """All the options, and those of least regret."""
        options = list(self._options(sample))
        if not options:
            return [], []
        least = min((option.regret.size for option in options), key=lambda size: size.mid())
        winners = [option for option in options if not order(option.regret.size, least)]
        self.cells.contest("delta", [self.formula(o, f) for o in winners for f in o.regret.formulas])
        return options, winners

    def formula(self, option: _Option, formula: Term) -> Term:
        return self.fixed(option.eta, option.norm, formula)

    def probe(self, option: _Option, probe: Probe) -> Probe:
        point, approach = substituted(probe, functools.partial(self.formula, option))
        return point if approach else self._printed(point), approach

    def _printed(self, formula: Term) -> Term:
        return printed(formula, self._finite)

    def value(self, winners: Sequence[tuple[Sample, list[_Option]]]) -> Term:
        labelled = [
            (sample, [self.formula(o, f) for o in options for f in o.regret.formulas])
            for sample, options in winners
        ]
        return piecewise(self.cells, labelled, self._printed)

    def witnesses(self, winners: Sequence[tuple[Sample, list[_Option]]]) -> list[Witness]:
        def labels(options: list[_Option]) -> Iterator[tuple[Term, tuple[int, Term, Term, Probe]]]:
            for o in options:
                index, formula = (
                    self.setting.zones.index(o.regret.zone),
                    self.formula(o, o.regret.formulas[0]),
                )
                yield from ((formula, (index, o.eta, o.norm, self.probe(o, s.probe))) for s in o.regret.wrong)

        labelled = [(sample, list(labels(options))) for sample, options in winners]
        return [
            (when, regret, *rest) for when, regret, rest in formula_cases(self.cells, labelled, self._printed)
        ]

    def gaps(self, outcomes: Sequence[tuple[Sample, list[_Option]]]) -> list[list[Gap]]:
        if not self.nearest_only:
            return self.regrets.gaps(self.inner)
        found = []
        for zone in self.zones:
            labelled = [
                (
                    sample,
                    [
                        (self.formula(o, gap), rival and self.probe(o, rival))
                        for gap, rival in rivals_of(o.regret)
                    ],
                )
                for sample, options in outcomes
                for o in options
                if o.regret.zone == zone
            ]
            gaps = formula_cases(self.cells, labelled, self._printed)
            found.append([(when, gap, None if gap == ZERO else rival) for when, gap, rival in gaps])
        return found


def largest_regret(problem: Problem) -> Term:
    cost = problem.setting.cost
    return printed(app("max", cost, 1 - cost), problem.context) if cost else ONE


def is_separated(problem: Problem) -> bool:
    return succeeds(separation, problem)


def _solution(problem: Problem, nearest_only: bool) -> Solution:
    with precision(BITS):
        search = _DeltaSearch(problem, nearest_only)
        outcomes = search.cells.explore(search.observe)
        winners = [(sample, best) for sample, (_, best) in outcomes if best]
        value = search.value(winners) if winners else OO
        if 0 < len(winners) < len(outcomes):
            value = app("if", app("<=", problem.at, largest_regret(problem)), value, OO)
        witnesses = search.witnesses(winners)
        gaps: list[list[Gap]] = [[(TRUE, ZERO, None)] for _ in search.zones]
        if value != ZERO:
            gaps = search.gaps([(sample, options) for sample, (options, _) in outcomes])

    def finite(context: Sequent, plain: Term) -> Step:
        lower = delta_from_below(
            delta_at_least(problem, context, plain, gaps, nearest_only), problem, gaps, nearest_only
        )
        upper = delta_from_above(delta_at_most(problem, context, plain, witnesses), problem, witnesses)
        return equal_by_bounds(context, app("==", problem.call, plain), lower, upper)

    step = delta_compared(problem, "==", value, finite)
    places = (
        spot.probe[0] for _, best in winners for o in best for spot in (*o.regret.best, *o.regret.wrong)
    )
    step = problem.equations.credited(step, *places)
    why = stationarity(problem) if winners else "no target regret is so large"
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
