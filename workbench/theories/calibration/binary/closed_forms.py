"""The exact answer to each query about a binary loss: the ways to it, in order."""

import contextlib
import functools
from collections.abc import Callable

from flint import arb

from workbench.checker import clock
from workbench.checker.arithmetic.balls import precision
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds
from workbench.checker.inequalities.abstraction import is_opaque
from workbench.checker.steps import Step, in_order
from workbench.checker.terms import FALSE, TRUE, Term, Var, app, subterms
from workbench.prover.reals.witnesses import succeeds

from ...analysis.procedures.contexts import Context, context_of, split_at_infinity
from ..procedures.envelopes import renamed
from ..procedures.loss_shapes import threshold_is_best_wrong_score
from . import verdicts
from .convexity import convexity
from .delta import closed_delta
from .envelopes import closed_excess, closed_psi
from .least_risk import closed_least_risk
from .lemmas import by, shown
from .links import through_link
from .numeric import BITS, at
from .problems import Problem, learning
from .slopes import closed_discrepancy
from .verdicts import first_proof
from .wording import with_distribution, wrong_score_is_best

_VERDICT_SECONDS = 2.0


def value_in(step: Step) -> Term:
    return context_of(step.claim)[1].children[1]


def _conditional(problem: Problem, region: Term, steps: list[Step]) -> Step:
    if not problem.context.names:
        return steps[0]
    return by("exact_condition", problem.claims("iff", region), *steps)


def always(way: Callable[[Problem], Step], problem: Problem) -> Step:
    """The answer from a verdict that holds for all values of the parameters."""
    step = way(problem)
    return _conditional(problem, TRUE if step.claim == problem.verdict(True) else FALSE, [step])


def _calibrated(problem: Problem) -> Step:
    return first_proof(
        problem,
        functools.partial(always, verdicts.by_convexity_against_adversary),
        functools.partial(always, verdicts.by_derivative_test),
        functools.partial(always, verdicts.by_monotonicity),
        functools.partial(always, verdicts.by_greatest_score),
        lambda problem: _conditional(problem, *learning(verdicts.by_regrets, problem)),
        functools.partial(always, verdicts.by_slope),
        functools.partial(always, verdicts.by_mirror),
    )


def has_convex_delta(problem: Problem) -> bool:
    setting = problem.setting
    if not setting.symmetric or setting.gamma:
        return False
    return all(succeeds(shown, need) for need in threshold_is_best_wrong_score(problem.context, setting))


def is_at_an_end(problem: Problem) -> bool:
    point = problem.at
    return not point.free and holds(app("or", app("==", point, 0), app(">=", point, 1)))


def _psi(problem: Problem) -> Step:
    if (at_an_end := is_at_an_end(problem)) or has_convex_delta(problem):
        law = closed_form(problem.asking("delta", problem.at))
        step = by(
            "psi_at_an_end" if at_an_end else "delta_is_convex", problem.claims("==", value_in(law)), law
        )
        return step if at_an_end else with_distribution(step, law, problem)
    law = closed_form(problem.as_function("delta"))
    return with_distribution(learning(functools.partial(closed_psi, law=law), problem), law, problem)


def _excess(problem: Problem) -> Step:
    return closed_excess(problem, closed_form(problem.as_function("psi")))


_SOLVERS: dict[str, Callable[[Problem], Step]] = {
    "min_risk": functools.partial(learning, closed_least_risk),
    "delta": closed_delta,
    "psi": _psi,
    "excess": _excess,
    "calibrated": _calibrated,
    "convex": lambda problem: _conditional(problem, *learning(convexity, problem)),
    "discrepancy": closed_discrepancy,
}


def closed_form(problem: Problem) -> Step:
    """The step that gives the query its value. It raises `NoValue` or `Rejected` if it finds none."""
    solve = _SOLVERS[problem.call.name]
    if problem.call.name in ("min_risk", "delta", "calibrated"):
        with contextlib.suppress(Rejected):
            return through_link(problem, solve)
    return solve(problem)


def with_verdict(step: Step, problem: Problem) -> Step:
    """A whole delta or psi of a loss without parameters, with what it says of calibration."""
    if (
        problem.call.name not in ("delta", "psi")
        or problem.parameters.names
        or problem.at != Var("eps")
        or problem.call.option("assuming")
    ):
        return step
    loss = Problem(Context(), renamed(problem.call, "calibrated", None).with_options(width=None))
    finite, value = split_at_infinity(value_in(step))
    with precision(BITS):
        flat = not at(value, {"eps": arb(2) ** -60}) > 0
    with contextlib.suppress(Rejected), clock.attempt(min(_VERDICT_SECONDS, clock.remaining() / 4)):
        if flat and any(part.rule == "change_of_margin" for part in in_order([step])):
            refutation = closed_form(loss)
            require(refutation.claim == loss.verdict(False), "the loss is calibrated")
            return step.explained(step.why, verdict="not calibrated", **refutation.shows)
        if flat:
            found = wrong_score_is_best(step, [verdicts.free_mistake(step)], loss)
            return found.explained(found.why, verdict="not calibrated")
        if not (any(map(is_opaque, subterms(value))) and succeeds(verdicts.by_derivative_test, loss)):
            shown(problem.as_function("delta").context.where(finite).states(app(">", value, 0)))
        return step.explained(step.why, verdict="calibrated")
    return step
