"""The search for a point at which a universal statement fails. The checker confirms each."""

import itertools
from collections.abc import Iterator, Mapping
from fractions import Fraction

from .. import clock
from ..checker.evaluate import holds
from ..checker.rules.logic import instance_of
from ..core.steps import Step
from ..language.terms import Binder, Num, Term, is_op, negation
from ..verify import derive
from .witnesses import listed, shrunk, succeeds

_WHOLE = (0, 1, 2, -1, 3, 4, -2, 5, 10)
_REAL = (0, 1, -1, Fraction(1, 2), 2, Fraction(-1, 2), -2, Fraction(1, 10), 3, 10, -10, Fraction(9, 10))
_MOST_TRIALS = 60


def fails_at(statement: Binder, values: Mapping[str, Term]) -> bool:
    allowed, body = instance_of(statement, [values[name] for name in statement.names])
    return holds(allowed) and not holds(body)


def small_points(statement: Binder) -> Iterator[dict[str, Term]]:
    ranges = (_REAL if is_op(domain, "R", "C") else _WHOLE for _, domain in statement.variables)
    width = max(2, round(_MOST_TRIALS ** (1 / len(statement.variables))))
    for values in itertools.islice(itertools.product(*(r[:width] for r in ranges)), 2 * _MOST_TRIALS):
        clock.check()
        yield {name: Num(Fraction(value)) for name, value in zip(statement.names, values, strict=True)}


def refutation(statement: Binder, values: Mapping[str, Term]) -> Step | None:
    """`not statement`, if it fails at these values."""
    if not succeeds(fails_at, statement, values):
        return None
    values = shrunk(
        {name: values[name] for name in statement.names}, lambda trial: fails_at(statement, trial)
    )
    allowed, body = instance_of(statement, list(values.values()))
    premises = derive("evaluation", allowed), derive("evaluation", negation(body))
    step = derive("example", negation(statement), *premises, values=list(values.values()))
    return step.explained(f"at {listed(values)}, {str(body)[:200]} is false", counterexample=values)
