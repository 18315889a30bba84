"""Statements that follow from the VC dimension, for any class."""

from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step, derive
from workbench.checker.terms import FALSE, OO, TRUE, App, Call, app
from workbench.prover.assembly import cited
from workbench.prover.citing import by_definition, cite
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by, prove
from workbench.prover.totality import by_totality, has_value

_TURNS_FOR_A_NUMBER = 8


def by_dimension(goal: Goal) -> Findings:
    finite = app("<", Call("vc", goal.call.args), OO)
    if step := (yield from goal.decide(finite)):
        holds = step.claim == finite
        claim = goal.equals(TRUE if holds else FALSE)
        if goal.call.name == "nip":
            found = by_definition(claim, "nip", lambda _: step)
        else:
            law = cite("pac_learnability", H=goal.call.args[0])
            found = derive("rewriting", claim, law, step, equations=[law.claim.children])
        yield found.explained(f"the VC dimension is {'finite' if holds else 'infinite'}")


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
                yield by("o_minimality", goal.term).explained(
                    "the point meets the parameters only in algebraic operations, exp, log and their like, "
                    "so the formula lies in an o-minimal structure"
                )


def by_listed_points(goal: Goal) -> Findings:
    def show(context: Sequent, call: Call) -> Step:
        values = {"H": call.args[0], "x": call.args[1]}
        return cited("points_have_labelings", context, has_value(call), prove, **values)

    yield by_totality(goal.term, ("shatters", "labelings"), show)
