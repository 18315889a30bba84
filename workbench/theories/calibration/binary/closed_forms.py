"""The exact answer to each query about a binary loss: the ways to it, in order."""

import contextlib
import functools
from collections.abc import Callable

from flint import arb

from workbench import clock
from workbench.checker.arithmetic.balls import precision
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import FALSE, TRUE, Term, Var, app, subterms
from workbench.checker.unknowns import is_opaque
from workbench.prover.assembly import body_of, linked
from workbench.prover.contexts import context_of, split_at_infinity
from workbench.prover.curves.numeric import BITS, at
from workbench.prover.reals.witnesses import succeeds

from ..citing import verdict_of
from . import verdicts
from .convexity import convexity
from .delta import closed_delta
from .envelopes import closed_excess, closed_psi
from .least_risk import closed_least_risk
from .lemmas import by, knowing, shown
from .links import through_link
from .problems import Problem, Solution, learning
from .slopes import closed_discrepancy
from .verdicts import first_proof
from .wording import with_distribution, wrong_score_is_best

_VERDICT_SECONDS = 2.0


def value_in(step: Step) -> Term:
    return context_of(step.claim)[1].children[1]


def conditional(problem: Problem, region: Term, steps: list[Step]) -> Step:
    if not problem.context.names:
        return steps[0]
    body = app("iff", problem.call, region)
    halves = [
        by("consequence", context_of(step.claim)[0].under(body), step, facts=[body_of(step)])
        for step in steps
    ]
    return by("dichotomy", problem.context.under(body), *halves, test=region) if region.free else halves[0]


def always(way: Callable[[Problem], Step], problem: Problem) -> Step:
    """The answer from a verdict that holds for all values of the parameters."""
    step = way(problem)
    return conditional(problem, TRUE if step.claim == problem.verdict(True) else FALSE, [step])


def _calibrated(problem: Problem) -> Step:
    return first_proof(
        problem,
        functools.partial(always, verdicts.by_convexity_against_adversary),
        functools.partial(always, verdicts.by_derivative_test),
        functools.partial(always, verdicts.by_monotonicity),
        functools.partial(always, verdicts.by_greatest_score),
        lambda problem: conditional(problem, *learning(verdicts.by_regrets, problem)),
        functools.partial(always, verdicts.by_slope),
        functools.partial(always, verdicts.by_mirror),
    )


def has_convex_delta(problem: Problem) -> bool:
    return problem.setting.is_zero_one and succeeds(verdicts.threshold_is_best, problem)


def is_at_an_end(problem: Problem) -> bool:
    point = problem.at
    return not point.free and holds(app("or", app("==", point, 0), app(">=", point, 1)))


def psi_by_delta(problem: Problem, delta: Step) -> Step:
    """A value or a bound of delta is one of psi, at an end or where delta is convex."""
    fact = body_of(delta)
    equation = app("==", problem.call, fact.children[0])
    if is_at_an_end(problem):
        equal = problem.citing("delta_at_the_ends", equation)
    else:
        equal = problem.citing(
            "delta_is_convex", equation, knowing(*problem.floors, *verdicts.threshold_is_best(problem))
        )
    return linked(problem.context, fact.rebuilt((problem.call, fact.children[1])), shown, equal, delta)


def _psi(problem: Problem) -> Solution:
    if (at_an_end := is_at_an_end(problem)) or has_convex_delta(problem):
        delta = solution(problem.asking("delta", problem.at))
        step = psi_by_delta(problem, delta.step)
        return delta._replace(step=step if at_an_end else with_distribution(step, delta, problem))
    delta = solution(problem.as_function("delta"))
    return delta._replace(step=learning(functools.partial(closed_psi, delta=delta), problem))


_SOLVERS: dict[str, Callable[[Problem], Solution]] = {
    "min_risk": lambda problem: Solution(learning(closed_least_risk, problem)),
    "delta": closed_delta,
    "psi": _psi,
    "excess": lambda problem: Solution(closed_excess(problem, closed_form(problem.as_function("psi")))),
    "calibrated": lambda problem: Solution(_calibrated(problem)),
    "convex": lambda problem: Solution(conditional(problem, *learning(convexity, problem))),
    "discrepancy": lambda problem: Solution(closed_discrepancy(problem)),
}


def solution(problem: Problem) -> Solution:
    """It raises `NoValue` or `Rejected` if it finds none."""
    solve = _SOLVERS[problem.call.name]
    if problem.call.name in ("min_risk", "delta", "calibrated"):
        with contextlib.suppress(Rejected):
            return through_link(problem, solve)
    return solve(problem)


def closed_form(problem: Problem) -> Step:
    """The step that gives the query its value."""
    return solution(problem).step


def with_verdict(solved: Solution, problem: Problem) -> Step:
    """A whole delta or psi of a loss without parameters, with what it says of calibration."""
    step = solved.step
    if (
        problem.call.name not in ("delta", "psi")
        or problem.parameters.names
        or problem.at != Var("eps")
        or problem.call.option("assuming")
    ):
        return step
    loss = Problem(Sequent(), verdict_of(problem.call))
    finite, value = split_at_infinity(value_in(step))
    with precision(BITS):
        flat = not at(value, {"eps": arb(2) ** -60}) > 0
    with contextlib.suppress(Rejected), clock.attempt(min(_VERDICT_SECONDS, clock.remaining() / 4)):
        if flat and solved.relinked:
            refutation = closed_form(loss)
            require(refutation.claim == loss.verdict(False), "the loss is calibrated")
            return step.explained(step.why, verdict="not calibrated", **refutation.shows)
        if flat:
            found = wrong_score_is_best(step, [verdicts.free_mistake(solved)], loss)
            return found.explained(found.why, verdict="not calibrated")
        if not (any(map(is_opaque, subterms(value))) and succeeds(verdicts.by_derivative_test, loss)):
            shown(problem.as_function("delta").context.assuming(finite).under(app(">", value, 0)))
        return step.explained(step.why, verdict="calibrated")
    return step
