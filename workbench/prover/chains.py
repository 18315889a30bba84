"""`calc`: check each link of a user's chain, and join them."""

import contextlib
from collections.abc import Sequence

from .. import clock
from ..checker.definedness import defined
from ..checker.equivalence import normal_key
from ..checker.errors import Rejected, Undecided, require
from ..checker.sequents import Sequent, sequent_of
from ..checker.steps import Step, checked
from ..checker.terms import Term, app, subterms
from ..reading.errors import InputError
from .explanations import told
from .goals import Findings, Goal, Link
from .proving import Effort, prove
from .reals.search import opaque_parts
from .scheduler import ScheduledGoal
from .sequences.loops import in_sight

_SHARE = 0.8  # of the time that is left, so that a link that takes too long can still be named


def _reason(step: Step) -> str:
    shown = (each.why for _, each in told([step]) if "counterexample" in each.shows)
    return next(shown, "")


def _link(context: Sequent, link: Link) -> Step:
    claim, notes = context.under(link.body), list[str]()
    with clock.attempt(_SHARE * clock.remaining()):
        needed = defined(claim)
        if (step := ScheduledGoal(needed, {}).decided()) and step.claim != needed:
            raise Undecided(f"has no value: {_reason(step)}")
        own = ScheduledGoal(claim, {}, link.hints)
        if (step := own.decided()) and step.claim == claim:
            return step.explained(": ".join(filter(None, (link.text, step.why))))
        require(not step, f"is false: {step and _reason(step)}".removesuffix(": "))
        notes = own.hint_notes
    raise Undecided("; ".join(("could not be proved", *notes)))


def _joined(context: Sequent, links: Sequence[Step], bodies: Sequence[Term]) -> Step:
    def show(need: Term) -> Step:
        step = ScheduledGoal(need, {}).decided()
        require(step and step.claim == need, "a side condition is open")
        assert step
        return step

    for order in (bodies, bodies[::-1]):
        with contextlib.suppress(Rejected):
            return checked("chain", context.statement, {"links": list(order)}, links, show)
    # The claim may be the chain rearranged, or may state some of its middle too.
    mentioned = set(map(normal_key, subterms(app("list", *bodies))))
    parts = (*opaque_parts(context.body), *in_sight([context.body]))
    require(mentioned.issuperset(map(normal_key, parts)), "the chain is about other terms")
    return checked(
        "cut", context.statement, {"lemmas": list(bodies)}, links, lambda need: prove(need, Effort.QUICK)
    )


def by_calc(goal: Goal) -> Findings:
    """The only method for its goal, so that a claim never passes with a wrong proof."""
    context, links = sequent_of(goal.term), goal.hints.calc
    steps = []
    for position, link in enumerate(links, 1):
        if strays := sorted(link.body.free.difference(context.names)):
            raise InputError(f"the link {link.text} mentions {strays[0]}, but the claim does not")
        try:
            steps.append(_link(context, link))
        except Rejected as failure:
            yield f"link {position} of the chain, {link.text}, {failure}"
            return
    try:
        step = _joined(context, steps, [link.body for link in links])
    except Rejected:
        yield "each link of the chain holds, but together they do not give the claim"
        return
    step = step.explained("by the chain of these links")
    yield (
        step
        if step.claim == goal.term
        else checked("assumed_instances", goal.term, {"instances": []}, [step])
    )
