"""Prove a typed inequality by finding, along one of its variables, where its sides are nearest."""

import contextlib

from workbench.checker.calculus import derivative
from workbench.checker.errors import Rejected
from workbench.checker.sequents import Sequent
from workbench.checker.statements import conjuncts
from workbench.checker.steps import Step, checked
from workbench.checker.terms import REALS, ZERO, Binder, app, is_op

from ..assembly import specialised
from ..reals.counterexample_search import Decide
from ..reals.tidying import shortest
from .comparisons import Comparisons
from .unimodality import by_unimodality


def by_lowest_point(statement: Binder, decide: Decide) -> Step | None:
    """A variable that only one side has is tried first, and of those the one with the fewest conditions."""
    if not is_op(statement.body, "<=", ">=") or any(domain != REALS for _, domain in statement.variables):
        return None
    high, low = statement.body.children[:: 1 if is_op(statement.body, ">=") else -1]
    conditions, prove = conjuncts(*statement.conditions), Comparisons(decide)
    own = Sequent(statement.variables, statement.conditions)

    def promise(name: str) -> tuple[bool, int]:
        return name in low.free and name in high.free, sum(name in part.free for part in conditions)

    for name in sorted((name for name in statement.names if name in statement.body.free), key=promise):
        variables = sorted(statement.variables, key=lambda declared: declared[0] == name)
        context = Sequent(tuple(variables), tuple(sorted(conditions, key=lambda part: name in part.free)))
        lemma = app(">=", high - low, ZERO) if name in low.free else app(">=", high, low)
        with contextlib.suppress(Rejected):
            step = specialised(by_unimodality(context.under(lemma), prove), own, prove)
            if name in low.free:
                step = prove.by_algebra(own, statement.body, lemma, step.as_routine())
            if step.claim != statement:
                step = checked("chain", statement, {"links": [statement.body]}, [step.as_routine()])
            slope = shortest(derivative(high - low, name))
            return step.explained(
                f"along {name}, the gap {high - low} has the derivative {slope}; "
                "it is least where that changes sign, or at an end, and is not negative there"
            )
    return None
