"""What can be said of a whole delta that has no closed form: two bounds, and its leading term at 0."""

import contextlib
from fractions import Fraction

from workbench.checker.calculus import derivative
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import holds
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, OO, TRUE, ZERO, Num, Term, app
from workbench.prover.curves.infima import Germ, germ_values
from workbench.prover.curves.printing import printed
from workbench.prover.instances import Given, Instantiation

from .closed_forms import has_convex_delta
from .delta import largest_regret
from .lemmas import shown
from .margins import Gap, Witness
from .problems import Problem
from .regret_bounds import delta_at_least, delta_at_most, delta_compared
from .slopes import germs_at, one_sided_slope, slope_of

_RATES = (Fraction(1, 1000), Fraction(1, 10**12))


def _newton_step(problem: Problem, germ: Germ) -> tuple[Term, Term]:
    """The slope of the risk at the score 0, and the best score, both per unit of eps as eps tends to 0."""
    slope, bend = (slope_of(germ, problem.score.name, ZERO, order) for order in (1, 2))
    require(holds(app("<", slope, 0)) and holds(app(">", bend, 0)), "the loss does not fall and bend at 0")
    slope /= largest_regret(problem)
    return slope, printed(-slope / bend)


def leading_term(problem: Problem) -> Step:
    germs = germs_at(problem, problem.setting.on_positive)
    slope, stride = _newton_step(problem, germs[1])
    coefficient = printed(-slope * stride / 2)
    setting, name, closed = problem.setting, problem.score.name, Problem(Sequent(), problem.call)
    require(setting.is_zero_one, "the target is not the 0-1 loss")
    k, bend = (slope_of(germs[1], name, ZERO, order) for order in (1, 2))
    values: dict[str, Given] = {key: setting.values[key] for key in ("L", "B", "w")}
    steps = []
    for side, germ, names in zip((-1, 1), germs, (("g1", "d1", "a"), ("g2", "d2", "b")), strict=True):
        values |= zip(names, germ_values(name, germ), strict=True)
        steep = germ[0], derivative(germ[1], name)
        steps.append(one_sided_slope(closed, germ_values(name, germ)[1], ZERO, side, (steep, steep), bend))
    for rate in map(Num, _RATES):
        with contextlib.suppress(Rejected):
            theorem = Instantiation(
                "delta_near_zero", floor=problem.floor, rate=rate, k=k, bend=bend, **values
            )
            step = theorem.shown_by(shown, *steps)
            return step.explained(f"the leading term at eps = 0 is {printed(coefficient * problem.at**2)}")
    raise Undecided("the leading term was not found")


def function_bounds(problem: Problem) -> tuple[Step, Step]:
    """From below by one step of Newton's method from 0, and from above by a chord."""
    require(has_convex_delta(problem), "delta may not be convex")
    setting, eps = problem.setting, problem.at
    _, stride = _newton_step(problem, germs_at(problem, setting.on_positive)[1])
    eta, score = setting.nearest_eta(setting.zones[0], eps), printed(stride * eps)
    if setting.bound:
        score = app("min", score, setting.bound)
    gain = printed(setting.on_positive(ZERO)) - setting.risk(eta)(score)
    gaps: list[list[Gap]] = [[(TRUE, gain, (score, None))]]
    top = largest_regret(problem)
    chord = printed(eps / top * (setting.on_positive(ZERO) - problem.floor))
    low, high = (
        app("if", app("<=", eps, top), bound, OO) if setting.cost else bound for bound in (gain, chord)
    )
    witnesses: list[Witness] = [(TRUE, chord, 0, eta, ONE, (ZERO, None))]
    lower = delta_compared(
        problem, ">=", low, lambda context, v: delta_at_least(problem, context, v, gaps, True)
    )
    upper = delta_compared(
        problem, "<=", high, lambda context, v: delta_at_most(problem, context, v, witnesses)
    )
    return (
        lower.explained(f"at eta = {eta}, the score {score} gains this much on the best wrong score, 0"),
        upper.explained("delta is convex, and so lies under its chord"),
    )
