"""Whether a metric is linear-fractional, and its best threshold if it is."""

import contextlib
import functools
import itertools
from collections.abc import Iterator
from fractions import Fraction

from flint.utils.flint_exceptions import DomainError

from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import Ring, cancelled
from workbench.checker.errors import Rejected, Undefined
from workbench.checker.evaluate import holds
from workbench.checker.steps import derive
from workbench.checker.terms import FALSE, TRUE, ZERO, Term, Var, app, is_op, substitute, term_of
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by
from workbench.prover.reals.simplifying import simplified
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.errors import InputError
from workbench.reading.losses import read_metric
from workbench.reading.parser import form

from .coefficients import coefficients, typical_values
from .kinks import smooth_near
from .procedures.confusion import Coefficients, coefficients_of, metric_at
from .procedures.metrics import Line, distortion, one_of, threshold_at
from .procedures.utilities import exact

_LINES_WITH_PARAMETERS = 4
# A prior, and the number of parts into which the ranges of TP and FP are cut.
_GRIDS = [(Fraction(*prior), parts) for parts in (5, 50) for prior in ((1, 2), (1, 3), (9, 10), (1, 10))]
_GRIDS += [(Fraction(count, 10**4), 5000) for count in (1, 9999)]


def _table(found: Coefficients) -> dict[str, object]:
    return {"columns": list(found._fields), "rows": [list(map(simplified, found))]}


def _lines() -> Iterator[Line]:
    """Short lines through the middle of the confusion matrices, then long ones that come near their edges."""
    for prior, parts in _GRIDS:
        last, stride, across, up = parts - 1, (parts - 2) // 3, prior / parts, (1 - prior) / parts
        starts = ((1, 1), (1, 1), (1, last), (1, 1), (1, last), (last, 1))
        for (tp, fp), (right, above) in zip(
            starts, ((1, 0), (0, 1), (1, -1), (1, 1), (1, 0), (0, 1)), strict=True
        ):
            steps = term_of(stride * right * across), term_of(stride * above * up)
            yield term_of(prior), term_of(tp * across), term_of(fp * up), *steps


def _special_values(distortions: list[Term]) -> list[dict[str, Term]]:
    """Where the distortions all vanish, as far as their common linear factors tell."""
    ring = Ring(*distortions)
    common = functools.reduce(lambda a, b: a.gcd(b), (ring.fraction(term)[0] for term in distortions))
    cases = []
    for factor, _ in common.factor()[1]:
        for position, atom in enumerate(ring.atoms):
            slope = factor.derivative(position)
            if isinstance(atom, Var) and slope.is_constant() and not slope.is_zero():
                cases.append({atom.name: ring.term(ring.generators[atom] - factor / slope)})
                break
    return cases


def _refuted(goal: Goal, metric: Term) -> Findings:
    for line in _lines():
        if succeeds(holds, app("!=", distortion(metric, line), 0)):
            prior, tp, fp, tp_step, fp_step = line
            points = [(exact(tp + k * tp_step), exact(fp + k * fp_step)) for k in range(4)]
            rows = [[*point, simplified(exact(metric_at(metric, *point, prior)))] for point in points]
            yield by("cross_ratio", goal.equals(FALSE), lines=[line], cases=[]).explained(
                "a linear-fractional function takes four evenly spaced points on a line to values with the "
                f"cross-ratio 4/3, and at prior = {prior} this metric does not",
                table={"columns": ["TP", "FP", "metric"], "rows": rows},
            )


def _condition(goal: Goal, metric: Term) -> Findings:
    distortions = {line: normal(distortion(metric, line)) for line in _lines()}
    lines = [
        *itertools.islice((line for line in distortions if distortions[line] != ZERO), _LINES_WITH_PARAMETERS)
    ]
    cases = _special_values([distortions[line] for line in lines]) if lines else []
    cases = [case for case in cases if succeeds(coefficients_of, substitute(metric, case))]
    yield by("cross_ratio", goal.equals(one_of(cases)), lines=lines, cases=cases).explained(
        "for all other values of the parameters, the metric changes the cross-ratio of four points on a line"
    )


def _without_kinks(metric: Term) -> Term:
    """The metric as it is near a typical confusion matrix, with roots of squares taken."""
    body = smooth_near(metric_at(metric), typical_values(metric_at(metric)))

    def rooted(term: Term) -> Term:
        term = term.map(rooted)
        if not is_op(term, "sqrt"):
            return term
        ring = Ring(inner := term.children[0])
        with contextlib.suppress(DomainError):
            top, bottom = (ring.term(part.sqrt()) for part in ring.fraction(inner))
            return smooth_near(app("abs", top / bottom), typical_values(inner))
        return term

    return read_metric(rooted(body), {})


def linear_fractional(goal: Goal) -> Findings:
    metric, claim = goal.call.args[0], goal.equals(TRUE)
    why = "with FN = prior - TP and TN = 1 - prior - FP, it is (a0*TP + b0*FP + c0)/(a1*TP + b1*FP + c1)"
    with contextlib.suppress(Rejected):
        yield derive("linear_in_lowest_terms", claim).explained(why, table=_table(coefficients(metric)))
    with contextlib.suppress(Rejected):
        yield from (_condition if metric.free else _refuted)(goal, metric)
    with contextlib.suppress(Rejected):
        step = by("linear_where_positive", claim, simpler=(simpler := _without_kinks(metric)))
        yield step.explained(why, table=_table(coefficients(simpler)))
    yield "the metric neither reduces to a ratio of linear functions, nor was shown to differ from them all"


def best_threshold(goal: Goal) -> Findings:
    call = goal.call
    if (prior := call.option("prior")) and not prior.free and not holds(form("0 < p < 1", p=prior)):
        raise InputError(f"prior must lie in (0, 1), not {prior}", prior.place)
    if not succeeds(coefficients_of, call.args[0]):
        yield "a threshold is derived only for a linear-fractional metric, and this one was not shown to be"
        return
    a0, b0, _, a1, b1, _ = found = coefficients(call.args[0])
    best = Var("U")
    slope = simplified(cancelled(a0 - b0 - best * (a1 - b1)))
    try:
        threshold = simplified(threshold_at(call) if call.free else exact(threshold_at(call)))
    except Undefined:
        why = "what a positive prediction adds to the metric does not depend on eta, so no threshold is best"
        yield derive("no_threshold", goal.undefined()).explained(why)
        return
    rises = f"{f'where {slope} > 0, ' * bool(slope.free)}the best rule predicts +1 above that"
    if succeeds(holds, app("<", substitute(slope, typical_values(slope)), 0)):
        rises = f"where {slope} < 0, as for an error rate, predicting +1 above that makes the metric least"
    yield by("indifference", goal.equals(threshold)).explained(
        "at the best value U, numerator - U*denominator is 0, and a positive prediction adds "
        f"(a0 - U*a1)*eta + (b0 - U*b1)*(1 - eta) to it, which vanishes at eta = {threshold}; {rises}",
        table=_table(found),
    )
