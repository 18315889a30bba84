"""Calibration of a smooth symmetric loss, by an argument about two scores among any number."""

import contextlib

from workbench.checker.arithmetic.balls import precision
from workbench.checker.errors import Rejected, require
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, OO, TRUE, ZERO, Term, app
from workbench.prover.contexts import Interval
from workbench.prover.curves.curves import Curve
from workbench.prover.curves.numeric import BITS
from workbench.prover.curves.printing import printed
from workbench.prover.goals import Findings, Goal, pause

from ..calibration.binary.closed_forms import conditional
from ..calibration.binary.margins import PROBABILITIES
from ..calibration.binary.problems import Problem
from .forms import Loss, with_shares

_SECONDS_FOR_OTHERS, _TURNS_FOR_OTHERS = 0.3, 30
_MOVE = (
    "if class j has a top score and p[i] > p[j], then exchanging the two scores lowers the risk where they "
    "differ, and moving score from j to i does where they tie"
)


def _on_softmax(loss: Loss) -> Step:
    require(not loss.call.option("subject_to"), "the scores are constrained")
    own, each = loss.of_softmax()
    values = loss.functions(g=own, h=each) | {"k": loss.sharpness}
    floor = loss.floor(PROBABILITIES, own + each, each)
    step = loss.citing("calibrated_on_softmax", loss.context, loss.call, **values, floor=floor)
    return step.explained(f"in the true label's softmax {loss.t}, the term {own} falls; {_MOVE}")


def _last_piece(loss: Loss, term: Term) -> tuple[Term, Term]:
    """Where it starts, and its formula."""
    with precision(BITS):
        piece = Curve(term, loss.t.name, Interval()).layout(loss.point).pieces[-1]
    return piece.low.term, piece.formula


def _score_by_score(loss: Loss) -> Step:
    (own, each), constraint = loss.of_scores(), loss.call.option("subject_to")
    low, both = (
        _last_piece(loss, app("+", own, each))[0],
        [_last_piece(loss, part)[1] for part in (own, each)],
    )
    gap = ONE if low == -OO else printed(loss.at(both[0], low) - loss.at(both[0], ZERO))
    values = loss.functions(g=own, h=each) | loss.functions(g1=both[0], h1=both[1])
    values |= {"S": constraint or TRUE, "centred": bool(constraint), "low": low, "gap": gap}
    floor = loss.floor(Interval(), own + each, each)
    step = loss.citing("calibrated_score_by_score", loss.context, loss.call, **values, floor=floor)
    return step.explained(f"the true label's score {loss.t} adds {own}, which falls; {_MOVE}")


def _pair_by_pair(loss: Loss) -> Step:
    require(not loss.call.option("subject_to"), "the scores are constrained")
    each = loss.of_differences()
    values = loss.functions(g=each) | {"floor": loss.floor(Interval(), each)}
    step = loss.citing("calibrated_pair_by_pair", loss.context, loss.call, **values)
    return step.explained(f"each lead {loss.t} of the true label adds {each}, which falls; {_MOVE}")


def calibrated(goal: Goal) -> Findings:
    if not goal.call.free and with_shares(goal.call.args[0]) == goal.call.args[0]:
        yield from pause(_SECONDS_FOR_OTHERS, _TURNS_FOR_OTHERS)
    loss = Loss(goal.call)
    for way in (_on_softmax, _score_by_score, _pair_by_pair):
        with contextlib.suppress(Rejected):
            yield conditional(Problem(loss.context, loss.call), TRUE, [way(loss)])
        yield None
