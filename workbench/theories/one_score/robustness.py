"""The robust target under a condition on eta. Its definition asks one question about each norm."""

from workbench.checker.errors import require
from workbench.checker.rules.theories import unfolded
from workbench.checker.steps import derive
from workbench.checker.terms import Term
from workbench.prover.goals import Findings, Goal
from workbench.reading.targets import restricts_eta

from ..calibration.binary.problems import Problem, validate


def _about(claim: Term, old: Term, new: Term) -> Term:
    return new if claim == old else claim.map(lambda part: _about(part, old, new))


def by_norms(goal: Goal) -> Findings:
    call = goal.call
    require(
        call.option("robust") and restricts_eta(call), "the target is not robust, or every eta is allowed"
    )
    validate(Problem(Problem.about(call).context, call.with_options(target=None, assuming=None)))
    require(call.name in ("calibrated", "delta"), "the envelope of any delta is found elsewhere")
    if call.with_options(at=None).free:
        yield "with robust= and a condition on eta, put numbers in place of the parameters"
        return
    yield from (meaning := goal.about(unfolded(call, call.name))).pursue()
    yield "with robust= and a condition on eta, delta is found only for min_norm=1"
    for fact in meaning.facts:
        yield derive(
            "definition", _about(fact.claim, meaning.term, call), fact, name=call.name, other=fact.claim
        )
