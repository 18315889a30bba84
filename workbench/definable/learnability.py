"""What follows from whether the VC dimension is finite, for any class."""

from ..analysis.prover import by
from ..core.goals import Findings, Goal
from ..language.terms import FALSE, OO, TRUE, App, Call, app
from ..verify import derive

_TURNS_FOR_A_NUMBER = 8


def by_dimension(goal: Goal) -> Findings:
    finite = app("<", Call("vc", goal.call.args), OO)
    if step := (yield from goal.decide(finite)):
        holds = step.claim == finite
        why = f"the VC dimension is {'finite' if holds else 'infinite'}"
        yield derive("finite_dimension", goal.equals(TRUE if holds else FALSE), step).explained(why)


def by_tameness(goal: Goal) -> Findings:
    """`vc(H) < oo`, where no number bounds the dimension."""
    match goal.term:
        case App("<", (Call("vc") as query, end)) if end == OO and not query.free:
            # An explicit bound teaches more, so those that need no search go first.
            dimension = goal.about(query)
            for _ in zip(
                range(_TURNS_FOR_A_NUMBER), dimension.pursue(lambda: dimension.upper != OO), strict=False
            ):
                yield None
            if dimension.upper == OO and dimension.lower != OO:
                yield by("tame_formula", goal.term).explained(
                    "the point meets the parameters only in algebraic operations, exp, log and their like, so "
                    "the formula lies in an o-minimal structure"
                )
