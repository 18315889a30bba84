"""The best threshold of a linear-fractional metric. SymPy proposes its formula."""

import contextlib
import functools
import itertools

import sympy

from workbench.checker.answers import for_all_values
from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import Rejected, Undecided, Undefined, require
from workbench.checker.evaluate import holds
from workbench.checker.sequents import Sequent
from workbench.checker.statements import exists, universal_parts
from workbench.checker.steps import Step
from workbench.checker.terms import TRUE, Call, Term, Var, app, substitute
from workbench.prover.citing import Citation
from workbench.prover.goals import Findings, Goal
from workbench.prover.instances import Given, as_term
from workbench.prover.proving import by, prove
from workbench.prover.reals.simplifying import simplified
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.errors import InputError
from workbench.reading.parser import form

from .coefficients import Coefficients, as_rational_function, by_algebra, coefficients, typical_values
from .utilities import exact

# Where a metric may have values throughout, in twelfths of the ranges of TP and FP, or of their product.
_BOXES = (((0, 0), (12, 12)), ((5, 5), (7, 7)), ((3, 5), (5, 7)), ((10, 1), (11, 2)), ((1, 10), (2, 11)))


def _values(call: Call, found: Coefficients) -> dict[str, Given]:
    options = dict(call.options)
    own = {"M": call.args[0], "U": options["U"], "p": options["prior"], "A": options.get("assuming", TRUE)}
    return {**own, "F": list(found.at(options["prior"]))}


def _has_threshold(goal: Goal, found: Coefficients, threshold: Term) -> Step:
    context, prior = Sequent.of(claim := goal.equals(threshold)), dict(goal.call.options)["prior"]
    for (across, up), box in itertools.product(((prior, 1 - prior), (prior * (1 - prior),) * 2), _BOXES):
        low, high = ([across * tp / 12, up * fp / 12] for tp, fp in box)
        values: dict[str, Given] = {**_values(goal.call, found), "low": low, "high": high, "v": threshold}
        with contextlib.suppress(Rejected):
            return Citation("threshold_of_ratio", context, **values).step(claim=claim, prover=by_algebra)
    raise Undecided("the metric was not shown to have values, and to vary")


def _has_none(goal: Goal, found: Coefficients) -> Step:
    """At any values of the variables that the question allows."""
    variables, conditions, _ = universal_parts(for_all_values(goal.term))
    point = prove(exists(variables, conditions, TRUE)).data["values"] if variables else []
    fixed = functools.partial(substitute, values=dict(zip(dict(variables), point, strict=True)))
    values = {name: fixed(as_term(given)) for name, given in _values(goal.call, found).items()}
    claim = app("undefined", fixed(goal.term))
    step = Citation("no_threshold", **values).step(claim=claim, prover=by_algebra)
    return by("example", goal.undefined(), step, values=point) if variables else step


def _in_lowest_terms(call: Call, formula: Term) -> Term | None:
    """The formula at the question's U, or None if it has no value there."""
    expression, back = as_rational_function(formula)
    if (expression := sympy.cancel(expression)).has(sympy.zoo, sympy.nan):
        return None
    found = substitute(back(expression), {"U": dict(call.options)["U"]})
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
    a0, b0, _, a1, b1, _ = (found := coefficients(metric)).at(dict(call.options)["prior"])
    best = Var("U")
    slope = simplified(cancelled(a0 - b0 - best * (a1 - b1)))
    if (threshold := _in_lowest_terms(call, (best * b1 - b0) / slope)) is None:
        yield _has_none(goal, found).explained(
            "what a positive prediction adds to the metric does not depend on eta, so no threshold is best"
        )
        return
    rises = f"{f'where {slope} > 0, ' * bool(slope.free)}the best rule predicts +1 above that"
    if succeeds(holds, app("<", substitute(slope, typical_values(slope)), 0)):
        rises = f"where {slope} < 0, as for an error rate, predicting +1 above that makes the metric least"
    yield _has_threshold(goal, found, threshold).explained(
        "at the best value U, numerator - U*denominator is 0, and a positive prediction adds "
        f"(a0 - U*a1)*eta + (b0 - U*b1)*(1 - eta) to it, which vanishes at eta = {threshold}; {rises}",
        table=found.table,
        proposed_by="sympy",
    )
