"""Steps about log(2*S), for the growth function S of a class or the largest that a dimension allows."""

from dataclasses import dataclass

from workbench.checker.errors import TooLarge, Undecided
from workbench.checker.evaluate import folded, value
from workbench.checker.rules.theories import unfolded
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import Call, Term, Text, app
from workbench.prover.citing import cite, concluded, weakened


@dataclass(frozen=True)
class Measure:
    """A value of what a formula reads, or a bound on it; the steps that show that; the fact behind them."""

    value: Term
    premises: tuple[Step, ...] = ()
    fact: Step | None = None


def written_out(name: str, *arguments: Term) -> Term:
    """An abbreviation of the theory, at these arguments."""
    return unfolded(Call(name, arguments), name)


def is_too_large(size: Term, dimension: Term) -> bool:
    try:
        value(app("sauer", size, dimension))
    except Undecided as error:
        return isinstance(error, TooLarge)
    return False


def estimated(op: str, size: Term, dimension: Term, context: Sequent) -> Measure:
    step = cite("sauer_estimates", context, n=size, d=dimension, relation=op)
    return Measure(written_out("sauer_estimate", size, dimension, Text(op)), (step,))


def from_growth(op: str, fact: Step, context: Sequent) -> Measure:
    """From a value of the growth function, or a bound on it in the direction `op`."""
    query, count = Sequent.of(fact.claim).body.children
    subject, size = query.children
    if size.free:
        measure, given = app("log", 2 * count), {"H": subject, "n": size, "S": count}
        step = cite("log_growth_rises", context, weakened(fact, context), **given, relation=op)
    else:
        measure = folded(app("log", 2 * app("max", 1, count)))
        step = weakened(concluded(app(op, written_out("log_growth", subject, size), measure), fact), context)
    return Measure(measure, (step,), fact)
