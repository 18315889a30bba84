"""Calibration of a smooth symmetric loss: wrong scores can always be improved by a fixed amount."""

import contextlib
import itertools
from collections.abc import Iterable
from fractions import Fraction

from workbench.checker import clock
from workbench.checker.errors import Rejected, require
from workbench.checker.steps import Step
from workbench.checker.terms import ZERO, Term, term_of
from workbench.prover.goals import Findings, Goal

from ..procedures.smooth_multiclass import descent, movable, smoothness, steepness
from .inequalities import established, proved
from .questions import floor_for, problem_for

_RATE = term_of(Fraction(1, 10**6))
_CURVATURE = 10**6
_GROUPS = 2  # the summands in f0 and f1 alone, and the rest


class _Lemmas:
    """Statements that were tried, each once."""

    def __init__(self) -> None:
        self.steps: dict[Term, Step | None] = {}

    def hold(self, statements: Iterable[Term]) -> bool:
        with contextlib.suppress(Rejected):
            return all(map(self._holds, statements))
        return False

    def _holds(self, statement: Term) -> bool:
        if statement not in self.steps:
            self.steps[statement] = None
            with contextlib.suppress(Rejected), clock.attempt(clock.remaining() / 6):
                self.steps[statement] = proved(statement).as_routine()
        return self.steps[statement] is not None


def calibrated(goal: Goal) -> Findings:
    problem = movable(problem_for(goal))
    require(problem.degree > 1, "the loss is piecewise linear")
    floor, lemmas = floor_for(goal), _Lemmas()
    relative = next((r for r in (False, True) if lemmas.hold(smoothness(problem, _CURVATURE, r))), None)
    require(relative is not None, "the loss has a kink, or its curvature is not bounded")
    for level, group in itertools.product((ZERO, None) if problem.constraints else (None,), range(_GROUPS)):
        if lemmas.hold(descent(problem, level)) and lemmas.hold(steepness(problem, level, group, _RATE)):
            data = {
                "level": level,
                "group": group,
                "rate": _RATE,
                "curvature": _CURVATURE,
                "relative": relative,
            }
            premises = (*floor.steps, *filter(None, lemmas.steps.values()))
            yield established(
                "calibrated_by_descent", goal.term, *premises, **data, floor=floor.height
            ).explained(
                "if class j has a top score and p[i] > p[j], moving score from j to i lowers the risk "
                "at a rate proportional to p[i] - p[j], so wrong scores are not even nearly stationary"
            )
            return


def calibrated_beyond_tie(goal: Goal) -> Findings:
    require(problem_for(goal).degree > 1, "the loss is piecewise linear")
    floor = floor_for(goal)
    with clock.limit(clock.remaining() / 4):
        step = established("calibrated_beyond_tie", goal.term, *floor.steps, floor=floor.height)
    yield step.explained(
        "by convexity no wrong scores have less risk than a tie of all classes, "
        "and raising the likeliest class's score from that tie lowers the risk"
    )
