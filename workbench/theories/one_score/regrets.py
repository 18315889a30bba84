"""The least regret of the scores in each span, and the steps that bound it."""

from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_query
from workbench.checker.steps import Step
from workbench.checker.terms import REALS, Binder, Term
from workbench.prover.assembly import cited
from workbench.prover.contexts import Interval, context_of
from workbench.prover.curves.curves import Curve
from workbench.prover.curves.infima import Probe
from workbench.prover.curves.numeric import Point, at
from workbench.prover.curves.parameter_cells import ParameterCells, Sample
from workbench.prover.instances import Prover

from ..calibration.binary.lemmas import reaching, shown
from ..calibration.binary.margins import PROBABILITIES
from ..calibration.binary.regret_bounds import reached
from ..calibration.binary.regrets import Regret, explored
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


def risk_curve(line: Line) -> Curve:
    risk = line.setting.risk(line.eta)(line.score)
    return Curve(risk, line.score.name, line.scores, line.edges, True, line.problem.equations.roots)


def span_regrets(
    line: Line, cells: ParameterCells, turning_points: bool
) -> list[tuple[Sample, list[Regret]]]:
    def wrong(point: Point) -> dict[Span, Interval]:
        return {span: span.scores for span in wrong_spans(line, point)}

    return explored(cells, risk_curve(line), wrong, [line.eta.name] * turning_points)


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
