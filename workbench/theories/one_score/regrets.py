"""The least regret of the scores in each span, and the steps that bound it."""

from collections.abc import Sequence

from workbench.checker.calculus import derivative
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_query
from workbench.checker.steps import Step
from workbench.checker.terms import REALS, Binder, Term
from workbench.prover.assembly import cited
from workbench.prover.contexts import context_of
from workbench.prover.curves.curves import Curve
from workbench.prover.curves.infima import Probe, infimum_at_most
from workbench.prover.curves.numeric import Point, at
from workbench.prover.curves.parameter_cells import ParameterCells, Sample
from workbench.prover.instances import Prover

from ..calibration.binary.lemmas import shown
from ..calibration.binary.margins import PROBABILITIES
from ..calibration.binary.regret_bounds import reached
from ..calibration.binary.regrets import Regret
from .lines import Line, Span


def cells_with_eta(line: Line) -> ParameterCells:
    """Over the parameters and eta, cut where eta is allowed, and where a report stops being best."""
    inner = Sequent((*line.parameters.variables, (line.eta.name, REALS)), line.parameters.conditions)
    cells = line.cells(inner.assuming(PROBABILITIES.holds(line.eta)), [line.eta.name])
    cells.add(*(part for span in line.spans for part in line.shortfalls(span.report, line.eta)))
    return cells


def wrong_spans(line: Line, point: Point) -> list[Span]:
    is_allowed = at(line.allowed, point)
    return [span for span in line.spans if is_allowed and at(line.regret(span.report, line.eta), point) > 0]


class SpanRegrets:
    def __init__(self, line: Line) -> None:
        self.line, risk = line, line.setting.risk(line.eta)(line.score)
        self.curve = Curve(risk, line.score.name, line.scores, line.edges, True, line.problem.equations.roots)

    def at(self, point: Point, spans: Sequence[Span], borders: list[Term]) -> list[Regret]:
        if not spans:
            return []
        (least, best), *rest = self.curve.lowest(
            point, [self.line.scores, *(s.scores for s in spans)], borders
        )
        return [
            Regret(span, low - least, wrong, best) for span, (low, wrong) in zip(spans, rest, strict=True)
        ]

    def explore(
        self, cells: ParameterCells, turning_points: bool = False
    ) -> list[tuple[Sample, list[Regret]]]:
        def observe(sample: Sample) -> list[Regret]:
            borders: list[Term] = []
            found = self.at(sample.point, wrong_spans(self.line, sample.point), borders)
            for regret in found:
                cells.contest("best", [spot.value for spot in regret.best])
                cells.contest(regret.zone, [spot.value for spot in regret.wrong])
                borders.append(formula := regret.formulas[0])
                borders += [derivative(formula, self.line.eta.name)] * turning_points
            cells.add(*borders)
            return found

        return cells.explore(observe)


def reaching(probe: Probe, otherwise: Prover = shown) -> Prover:
    """The prover for a theorem that asks that an infimum be as low as a probe."""
    return lambda need: infimum_at_most(need, probe, shown) if has_query(need) else otherwise(need)


def nearly_best(probe: Probe) -> Prover:
    """The prover for a theorem that asks for an upper bound on the regret of a span."""

    def show(need: Term) -> Step:
        if not has_query(need):
            return shown(need)
        context, body = context_of(need)
        (risk, low, high, reach), bound = body.children[0].children, body.children[1]
        assert isinstance(risk, Binder)
        values = {"f": risk, "a": low, "b": high, "B": reach, "v": bound, **reached(risk, probe)}
        return cited("near_the_least", context, body, reaching(probe), **values)

    return show
