"""The best classifier for a metric on a finite distribution."""

import contextlib
from collections.abc import Sequence

from workbench.checker.errors import Rejected, TooLarge, require
from workbench.checker.evaluate import holds
from workbench.checker.steps import derive
from workbench.checker.terms import Term, app
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.simplifying import simplified

from .procedures.confusion import metric_at
from .procedures.metrics import rivals
from .procedures.utilities import Distribution, Ratio, utility_of
from .questions import obstacle, parameters_in


def best_labels(ratio: Ratio) -> list[bool]:
    """Dinkelbach's iteration: predict +1 where that gains at the value so far."""
    labels = [True] * len(ratio.distribution.points)
    while not ratio.is_at_most(level := ratio.at(labels)):
        labels = [sign > 0 for sign in ratio.signs(level)]
        require(holds(app(">", ratio.at(labels), level)), "the denominator may be negative")
    return labels


def signs_of(labels: list[bool]) -> str:
    return f"({', '.join('+1' if label else '-1' for label in labels)})"


def _one_by_one(metric: Term, distribution: Distribution) -> list[bool] | None:
    """Floats name the best classifier, and exact arithmetic then looks for a better one."""
    import numpy as np

    from workbench.prover.reals.arrays import on_arrays

    best: tuple[Term, Sequence[bool]] | None = None
    tp, fp = np.array(list(distribution.outcomes), dtype=float).T
    with contextlib.suppress(Rejected):
        values = on_arrays(metric_at(metric, prior=distribution.prior), {"TP": tp, "FP": fp})
        labels = list(distribution.outcomes.values())[np.where(np.isfinite(values), values, -np.inf).argmax()]
        best = utility_of(metric, distribution, distribution.rates(labels)), labels
    while better := next(rivals(metric, distribution, best[0] if best else None), None):
        best = better
    return list(best[1]) if best else None


def best_utility(goal: Goal) -> Findings:
    call, metric = goal.call, goal.call.args[0]
    if why_not := obstacle(call) or parameters_in(call):
        yield why_not
        return
    distribution = Distribution.of(call.option("mass"), call.option("eta"))

    def conclusion(labels: list[bool], linear: bool, reason: str) -> Findings:
        tp, fp = distribution.rates(labels)
        claim = goal.equals(simplified(utility_of(metric, distribution, (tp, fp))))
        step = derive("best_classifier", claim, labels=labels, linear=linear)
        yield step.explained(f"the labels {signs_of(labels)} have TP = {tp} and FP = {fp}; {reason}")

    with contextlib.suppress(Rejected):
        reason = "at that value no point gains from the other label"
        yield from conclusion(best_labels(Ratio(metric, distribution)), True, reason)
    try:
        labels = _one_by_one(metric, distribution)
    except TooLarge as error:
        yield f"the metric is not linear-fractional, and {error}"
        return
    if labels is None:
        why = "on this distribution the metric has no value for any classifier"
        yield derive("no_classifier_has_a_value", goal.undefined()).explained(why)
    else:
        yield from conclusion(labels, False, "no other labels at which the metric has a value do better")
