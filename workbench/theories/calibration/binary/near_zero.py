"""What can be said of a whole delta that has no closed form: two bounds, and its leading term at 0."""

import contextlib
from fractions import Fraction

from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import holds
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, OO, TRUE, ZERO, Num, Term, app

from ..procedures.loss_shapes import leading_term_claim
from .closed_forms import has_convex_delta
from .delta import largest_regret
from .lemmas import by
from .printing import printed
from .problems import Problem
from .slopes import germs_at, slope_of

_RATES = (Fraction(1, 1000), Fraction(1, 10**12))


def _newton_step(problem: Problem) -> tuple[Term, Term]:
    """The slope of the risk at the score 0, and the best score, both per unit of eps as eps tends to 0."""
    germ = germs_at(problem, problem.setting.on_positive)[1]
    slope, bend = (slope_of(germ, problem.score.name, ZERO, order) for order in (1, 2))
    require(holds(app("<", slope, 0)) and holds(app(">", bend, 0)), "the loss does not fall and bend at 0")
    slope /= largest_regret(problem)
    return slope, printed(-slope / bend)


def leading_term(problem: Problem) -> Step:
    slope, stride = _newton_step(problem)
    coefficient, germs = printed(-slope * stride / 2), germs_at(problem, problem.setting.on_positive)
    data = {"query": problem.call, "coefficient": coefficient, "floor": problem.floor, "germs": germs}
    for rate in map(Num, _RATES):
        with contextlib.suppress(Rejected):
            step = by("leading_term", leading_term_claim(problem.call, coefficient), rate=rate, **data)
            return step.explained(f"the leading term at eps = 0 is {printed(coefficient * problem.at**2)}")
    raise Undecided("the leading term was not found")


def function_bounds(problem: Problem) -> tuple[Step, Step]:
    """From below by one step of Newton's method from 0, and from above by a chord."""
    require(has_convex_delta(problem), "delta may not be convex")
    setting, eps = problem.setting, problem.at
    eta, score = setting.nearest_eta(setting.zones[0], eps), printed(_newton_step(problem)[1] * eps)
    if setting.bound:
        score = app("min", score, setting.bound)
    gain = printed(setting.on_positive(ZERO)) - setting.risk(eta)(score)
    gaps = [[(TRUE, gain, (score, None))]]
    top = largest_regret(problem)
    chord = printed(eps / top * (setting.on_positive(ZERO) - problem.floor))
    low, high = (
        app("if", app("<=", eps, top), bound, OO) if setting.cost else bound for bound in (gain, chord)
    )
    lower = by("delta_at_nearest_eta", problem.claims(">=", low), floor=problem.floor, gaps=gaps)
    witnesses = [(TRUE, chord, 0, eta, ONE, (ZERO, None))]
    upper = by("delta_at_most", problem.claims("<=", high), floor=problem.floor, witnesses=witnesses)
    return (
        lower.explained(f"at eta = {eta}, the score {score} gains this much on the best wrong score, 0"),
        upper.explained("delta is convex, and so lies under its chord"),
    )
