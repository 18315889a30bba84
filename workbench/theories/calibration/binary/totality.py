"""A query about a loss with a floor has a value, whether or not a method can find it."""

import contextlib

from workbench.checker.errors import Rejected, require
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import ZERO, Call
from workbench.prover.proving import prove
from workbench.prover.totality import has_value
from workbench.reading.targets import has_target

from ..citing import by_theorem
from ..multiclass.problems import problem_of
from .problems import ROUGH_FLOORS, Problem


def _of_scores(context: Sequent, call: Call, floor: int) -> Step:
    problem = problem_of(call)
    bounded = problem.bounded_below(context, [ZERO] * problem.classes, floor)
    values = problem.values | {"eps": call.option("at") or ZERO}
    return by_theorem("multiclass_queries_have_values", context, has_value(call), prove, bounded, **values)


def with_a_value(context: Sequent, call: Call) -> Step:
    require(not has_target(call) and not call.option("metric"), "the rule may make no report")
    if call.option("classes"):
        with contextlib.suppress(Rejected):
            return _of_scores(context, call, 0)
        return _of_scores(context, call, ROUGH_FLOORS[-1])
    theorem = "convexity_has_a_value" if call.name == "convex" else "queries_have_values"
    return Problem(context, call).citing(theorem, has_value(call))
