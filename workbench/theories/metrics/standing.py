"""What a question about a best threshold assumes of its free variables. The answer shows it."""

import contextlib

from workbench.checker.errors import Rejected
from workbench.checker.statements import conjuncts
from workbench.checker.terms import TRUE, Call, Term, app

from .procedures.thresholds import threshold_formula


def has_threshold(query: Call) -> list[Term]:
    """Nothing, if no values of the variables would give it one: it is then undefined."""
    with contextlib.suppress(Rejected):
        prior = dict(query.options)["prior"]
        in_range = (TRUE, app("!=", prior, 0), app("!=", 1 - prior, 0))
        conditions = [each for each in conjuncts(threshold_formula(query)[1]) if each not in in_range]
        if all(condition.free for condition in conditions):
            return conditions
    return []
