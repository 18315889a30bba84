"""Whether a metric is linear-fractional, and its best threshold if it is."""

import contextlib
import functools
import itertools
from collections.abc import Iterator
from fractions import Fraction

from ..analysis.prover import by
from ..analysis.witnesses import succeeds
from ..checker.confusion import Coefficients, coefficients_of, metric_at
from ..checker.errors import Rejected, Undefined
from ..checker.evaluate import holds
from ..checker.normal import normal
from ..checker.polynomials import Ring, cancelled
from ..checker.rules.metrics import Line, distortion, one_of, threshold_at
from ..checker.utilities import exact
from ..core.goals import Findings, Goal
from ..language.errors import InputError
from ..language.parser import form
from ..language.terms import FALSE, TRUE, ZERO, Term, Var, app, substitute, term_of
from ..verify import derive
from .coefficients import coefficients, readable

_LINES_WITH_PARAMETERS = 4


def _table(found: Coefficients) -> dict[str, object]:
    return {"columns": list(found._fields), "rows": [list(map(readable, found))]}


def _lines() -> Iterator[Line]:
    """Short lines through the middle of the confusion matrices, then long ones that come near their edges."""
    for prior, parts in (
        (Fraction(1, 2), 5),
        (Fraction(1, 3), 5),
        (Fraction(9, 10), 50),
        (Fraction(1, 10), 50),
    ):
        last, stride = parts - 1, (parts - 2) // 3
        starts_and_steps = [((1, 1), (1, 0)), ((1, 1), (0, 1)), ((1, last), (1, -1)), ((1, 1), (1, 1))]
        starts_and_steps += [((1, last), (1, 0)), ((last, 1), (0, 1))]
        for (tp, fp), (tp_step, fp_step) in starts_and_steps:
            across, up = prior / parts, (1 - prior) / parts
            line = (prior, tp * across, fp * up, stride * tp_step * across, stride * fp_step * up)
            yield term_of(line[0]), term_of(line[1]), term_of(line[2]), term_of(line[3]), term_of(line[4])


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
            rows = [[*point, readable(exact(metric_at(metric, *point, prior)))] for point in points]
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


def linear_fractional(goal: Goal) -> Findings:
    metric = goal.call.args[0]
    with contextlib.suppress(Rejected):
        found = coefficients(metric)
        yield derive("linear_in_lowest_terms", goal.equals(TRUE)).explained(
            "with FN = prior - TP and TN = 1 - prior - FP, it is (a0*TP + b0*FP + c0)/(a1*TP + b1*FP + c1)",
            table=_table(found),
        )
    with contextlib.suppress(Rejected):
        yield from (_condition if metric.free else _refuted)(goal, metric)
    yield "the metric neither reduces to a ratio of linear functions, nor was shown to differ from all of them"


def best_threshold(goal: Goal) -> Findings:
    call = goal.call
    if (prior := call.option("prior")) and not prior.free and not holds(form("0 < p < 1", p=prior)):
        raise InputError(f"prior must lie in (0, 1), not {prior}", prior.place)
    if not succeeds(coefficients_of, call.args[0]):
        yield "a threshold is derived only for a linear-fractional metric, and this one was not shown to be"
        return
    a0, b0, _, a1, b1, _ = found = coefficients(call.args[0])
    best = Var("U")
    slope = readable(cancelled(a0 - b0 - best * (a1 - b1)))
    try:
        threshold = readable(threshold_at(call) if call.free else exact(threshold_at(call)))
    except Undefined:
        why = "what a positive prediction adds to the metric does not depend on eta, so no threshold is best"
        yield derive("no_threshold", goal.undefined()).explained(why)
        return
    rises = (
        f"where {slope} > 0, the best rule predicts +1 above that"
        if slope.free
        else "the best rule predicts +1 above that"
    )
    if succeeds(holds, app("<", substitute(slope, dict.fromkeys(slope.free, term_of(Fraction(1, 2)))), 0)):
        rises = f"{slope} is negative, as for an error rate: predicting +1 above that makes the metric least"
    yield by("indifference", goal.equals(threshold)).explained(
        "at the best value U, numerator - U*denominator is 0, and a positive prediction adds "
        f"(a0 - U*a1)*eta + (b0 - U*b1)*(1 - eta) to it, which vanishes at eta = {threshold}; {rises}",
        table=_table(found),
    )
