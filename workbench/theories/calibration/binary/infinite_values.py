"""Values of the form `v if eps <= top else oo`."""

from collections.abc import Callable

from workbench.checker.sequents import Sequent
from workbench.checker.statements import denied
from workbench.checker.steps import Step
from workbench.checker.terms import FALSE, OO, TRUE, Term, app
from workbench.prover.assembly import linked
from workbench.prover.contexts import split_at_infinity

from .lemmas import by, shown


def in_both_ranges(
    context: Sequent, body: Term, finite: Callable[[Sequent, Term], Step], infinite: Callable[[Sequent], Step]
) -> Step:
    """`query op value`, from that comparison where the value is finite, and `query == oo` elsewhere."""
    condition, plain = split_at_infinity(value := body.children[1])
    if condition == TRUE:
        return finite(context, plain)
    if condition == FALSE:
        return linked(context, body, shown, infinite(context))
    inside, outside = context.assuming(condition), context.assuming(denied(condition))
    halves = (
        linked(
            half,
            body,
            shown,
            step,
            by("branches", half.under(app("==", own, value)), piece=value).as_routine(),
        )
        for half, step, own in ((inside, finite(inside, plain), plain), (outside, infinite(outside), OO))
    )
    return by("dichotomy", context.under(body), *halves, test=condition)
