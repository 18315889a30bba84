"""Induction on the length of a sequence, with each shorter sum or product as a real number of its own."""

from collections.abc import Iterator

from workbench.checker.rules.induction import inductive_step
from workbench.checker.sequents import Sequent, whole_names
from workbench.checker.steps import Step
from workbench.checker.terms import Term, Var, app, is_op, term_of

from ..assembly import specialised
from .deduction import Deduction
from .loops import in_sight, is_aggregate, loop_of
from .problems import Problem

_LATEST_START = 4


def lengths(sequent: Sequent) -> Iterator[str]:
    """The whole variables at which a range ends."""
    if any(is_op(c, "==") and any(map(is_aggregate, in_sight([c]))) for c in sequent.conditions):
        return iter(())  # a shorter sequence would not meet it
    terms = (*in_sight([sequent.body]), *sequent.conditions)
    ends = frozenset().union(*(loop.last.free for loop in map(loop_of, terms) if loop))
    return (name for name in sequent.names if name in ends & whole_names(sequent.variables))


def _step(deduction: Deduction, step: Sequent) -> Step:
    *_, hypothesis = step.conditions
    if not is_op(hypothesis, "implies"):
        return deduction.show(step.statement)
    # The hypothesis has served once its conclusion is known, and would only be in the way.
    earlier = hypothesis.children[1]
    used = deduction.by("instance", step.under(earlier), general=hypothesis, values=[])
    rest = deduction.show(
        Sequent(step.variables, step.conditions[:-1], step.body).assuming(earlier).statement
    )
    rest = specialised(rest, step.assuming(earlier), deduction.show)
    return deduction.by("cut", step.statement, used.as_routine(), rest, lemmas=[earlier])


def by_induction(deduction: Deduction, sequent: Sequent, name: str) -> Step:
    n, problem = Var(name), Problem(deduction, sequent)
    first = next((k for k in range(_LATEST_START, 0, -1) if problem.follows(app(">=", n, k))), 0)
    earlier: list[list[Term]] = [list(map(Var, sequent.names))]
    step = _step(deduction, inductive_step(sequent, name, first, earlier))
    # With the length as a variable, the laws of open ranges apply to the base case too.
    general = deduction.show(
        Sequent(sequent.variables, (app("==", n, first), *sequent.conditions), sequent.body).statement
    )
    base = specialised(
        general, sequent.fixing(name, term_of(first)), deduction.show, **{name: term_of(first)}
    )
    data = {"name": name, "first": first, "last": first, "earlier": earlier}
    done = deduction.by("induction", sequent.statement, base.as_routine(), step, **data)
    return done.explained(f"by induction on {name}")
