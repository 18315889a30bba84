"""The best threshold of a linear-fractional metric. SymPy proposes its formula."""

import sympy

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import Undefined, require
from workbench.checker.evaluate import holds
from workbench.checker.terms import Call, Term, Var, app, substitute
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by
from workbench.prover.reals.simplifying import simplified
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.errors import InputError
from workbench.reading.parser import form

from .coefficients import as_rational_function, coefficients, typical_values
from .procedures import thresholds  # noqa: F401  (so that the other subjects' procedures need not load)
from .utilities import exact


def _in_lowest_terms(call: Call, formula: Term) -> Term | None:
    """The formula at the question's U and prior, or None if it has no value there."""
    expression, back = as_rational_function(formula)
    if (expression := sympy.cancel(expression)).has(sympy.zoo, sympy.nan):
        return None
    found = substitute(back(expression), {name: dict(call.options)[name] for name in ("U", "prior")})
    try:
        return simplified(cancelled(found) if found.free else exact(found))
    except Undefined:
        return None


def best_threshold(goal: Goal) -> Findings:
    call, metric = goal.call, goal.call.args[0]
    if (prior := call.option("prior")) and not prior.free and not holds(form("0 < p < 1", p=prior)):
        raise InputError(f"prior must lie in (0, 1), not {prior}", prior.place)
    if not succeeds(coefficients, metric):
        yield "a threshold is derived only for a linear-fractional metric, and this one was not shown to be"
        return
    require("U" not in metric.free, "a parameter is called U")
    a0, b0, _, a1, b1, _ = found = coefficients(metric)
    best = Var("U")
    slope = simplified(cancelled(a0 - b0 - best * (a1 - b1)))
    if (threshold := _in_lowest_terms(call, (best * b1 - b0) / slope)) is None:
        yield by("threshold_in_lowest_terms", goal.undefined()).explained(
            "what a positive prediction adds to the metric does not depend on eta, so no threshold is best"
        )
        return
    rises = f"{f'where {slope} > 0, ' * bool(slope.free)}the best rule predicts +1 above that"
    if succeeds(holds, app("<", substitute(slope, typical_values(slope)), 0)):
        rises = f"where {slope} < 0, as for an error rate, predicting +1 above that makes the metric least"
    yield by("threshold_in_lowest_terms", goal.equals(threshold)).explained(
        "at the best value U, numerator - U*denominator is 0, and a positive prediction adds "
        f"(a0 - U*a1)*eta + (b0 - U*b1)*(1 - eta) to it, which vanishes at eta = {threshold}; {rises}",
        table=found.table,
        proposed_by="sympy",
    )
