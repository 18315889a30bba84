"""Calibration of a convex symmetric loss with kinks, by comparison with the tie of all classes at 0."""

from flint import arb

from workbench import clock
from workbench.checker.calculus import derivative
from workbench.checker.errors import require
from workbench.checker.evaluate import literal, value
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, ZERO, Binder, Term, Var, is_op, substitute
from workbench.prover.citing import function
from workbench.prover.curves.branches import formula_at
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import prove
from workbench.prover.reals.tangents import by_supporting_plane

from .inequalities import prove_hypothesis
from .optimality import is_convex
from .questions import lower_bound_for, problem_for, verdict

_SHORT = 1000  # a step of less than its inverse is to pass no kink


def calibrated(goal: Goal) -> Findings:
    problem = problem_for(goal)
    require(problem.degree > 1 and problem.everywhere.symmetric, "the loss is not curved and symmetric")
    require(is_convex(problem), "the loss is not convex")
    classes, bounded, t = problem.classes, lower_bound_for(goal), Var("t")
    up, down = ONE / (classes * _SHORT), -ONE / (classes * (classes - 1) * _SHORT)

    def at(term: Term, time: Term) -> Term:
        return substitute(term, {t.name: time})

    on_ray = (problem.at(loss, [up * t, *[down * t] * (classes - 1)]) for loss in problem.losses[:2])
    own, other = (formula_at(loss, {"t": arb(1)}) for loss in on_ray)
    level, a, b = (
        literal(value(at(part, ZERO))) for part in (own, derivative(own, "t"), derivative(other, "t"))
    )
    formulas = {"own": function("t", own), "other": function("t", other)}
    cited = problem.citation("gain_beyond_tie", level=level, up=up, down=down, **formulas, a=a, b=b)

    def shown(need: Term) -> Step:
        if isinstance(need, Binder) and len(need.names) == classes and is_op(need.body, ">="):
            return by_supporting_plane(need, dict.fromkeys(need.names, ZERO), {}, prove)
        return prove_hypothesis(need)

    with clock.limit(clock.remaining() / 4):
        step = cited.step(bounded, prover=shown)
    yield verdict(goal, step).explained(
        "by convexity no wrong scores have less risk than a tie of all classes, "
        "and raising the likeliest class's score from that tie lowers the risk"
    )
