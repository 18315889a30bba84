"""The best classifier for a metric on a finite distribution."""

import contextlib

from workbench.checker.errors import Rejected
from workbench.checker.steps import derive
from workbench.checker.terms import Term
from workbench.prover.citing import Citation
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.simplifying import simplified

from .coefficients import by_algebra
from .procedures.enumeration import best_classifier
from .procedures.presuppositions import metric_at
from .questions import obstacle, parameters_in
from .utilities import Distribution, Labels, Ratio, exact, signs_of


def best_utility(goal: Goal) -> Findings:
    call, metric = goal.call, goal.call.args[0]
    if why_not := obstacle(call) or parameters_in(call):
        yield why_not
        return
    distribution = Distribution.of(call)

    def utility(labels: Labels) -> Term:
        return simplified(exact(metric_at(metric, distribution.prior, *distribution.rates(labels))))

    def described(labels: Labels) -> str:
        tp, fp = distribution.rates(labels)
        return f"the labels {signs_of(labels)} have TP = {tp} and FP = {fp}"

    with contextlib.suppress(Rejected):
        labels = (ratio := Ratio(metric, distribution)).best_labels()
        citation = Citation("dinkelbach", **ratio.values, h=list(map(int, labels)), U=utility(labels))
        step = citation.step(prover=by_algebra)
        yield step.explained(f"{described(labels)}; at that value no point gains from the other label")
    try:
        best = best_classifier(call)
    except Rejected as error:
        yield f"the metric is not linear-fractional, and {error}"
        return
    if best is None:
        why = "on this distribution the metric has no value for any classifier"
        yield derive("every_classifier", goal.undefined()).explained(why)
    else:
        labels = [bool(best[1] >> i & 1) for i in range(len(distribution.joint))]
        yield derive("every_classifier", goal.equals(utility(labels))).explained(
            f"{described(labels)}; no other labels at which the metric has a value do better"
        )
