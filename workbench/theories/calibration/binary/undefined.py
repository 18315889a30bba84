"""Show that a query about a loss has no value, for some values of its variables."""

import functools
from collections.abc import Callable

from workbench.checker.definedness import defined
from workbench.checker.errors import Undecided
from workbench.checker.evaluate import holds
from workbench.checker.rules.theories import unfolded
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import Call, Term, app, substitute
from workbench.prover.citing import unfolding
from workbench.prover.reals.witnesses import listed

from ..citing import by_theorem
from .lemmas import by, reaching, shown
from .margins import HALF
from .problems import NoValue, Problem


def at_values(problem: Problem, values: dict[str, Term], show: Callable[[Problem], Step]) -> Step:
    """From a way to show that the query has no value once its variables have these."""
    chosen = problem.listed(values)
    call = substitute(problem.call, dict(zip(problem.context.names, chosen, strict=True)))
    if not isinstance(call, Call):
        raise Undecided("this is no query")
    step = show(Problem(Sequent(), call))
    return by("example", problem.undefined(), step.as_routine(), values=chosen) if chosen else step


def _without_value(found: NoValue, problem: Problem) -> Step:
    (score, approach), body = found.probe, app("undefined", problem.call)
    if problem.call.name == "convex":
        score = -score if holds(defined(problem.setting.on_positive(score))) else score
        return problem.citing("convexity_needs_values", body, f=problem.setting.loss, x=score)
    if problem.call.name in ("psi", "excess"):
        delta = unfolding(_without_value(found, problem.asking("delta", HALF)), "delta")

        values = dict(
            zip(("D", "top", "eps"), unfolded(problem.call, problem.call.name).children, strict=True)
        )
        return by_theorem("envelope_needs_values", Sequent(), body, shown, delta, **values, x=HALF)

    return problem.citing(
        "risk_without_value",
        body,
        reaching(found.probe),
        eta=found.eta,
        t=0 if approach else score,
        falls=bool(approach),
    )


def without_value(problem: Problem, found: NoValue) -> Step:
    score, approach = found.probe
    step = at_values(problem, found.values, functools.partial(_without_value, found))
    used = {name: term for name, term in found.values.items() if name in problem.parameters.names}
    why = f"the loss has no value at the score {score} or at its opposite"
    if approach:
        why = f"at eta = {found.eta} the risk is unbounded below, as the score tends to {score}"
    return step.explained(
        f"with {listed(used)}, {why}" if used else why, undefined_at=found.values | {"t": score}
    )
