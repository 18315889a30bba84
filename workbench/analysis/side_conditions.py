"""When a universal statement fails, look for a usual side condition under which it is proved."""

import collections
import contextlib
import itertools
import math
from collections.abc import Iterator, Mapping
from fractions import Fraction

from .. import clock
from ..checker.errors import Rejected
from ..checker.evaluate import holds, value
from ..checker.universal import under, whole_names
from ..core.goals import Goal
from ..core.steps import Step
from ..language.sorts import has_query
from ..language.terms import TRUE, Binder, Term, Var, all_of, app, is_op, term_of
from .counterexamples import Values, admitted, breaks, small_points, suspects
from .witnesses import approximately, least_whole, succeeds

_SECONDS = 4.0
_MOST_PROOFS = 3
_MOST_TURNS = 40
_MOST_VARIABLES = 5
_LIMITS = (Fraction(1), Fraction(1, 2), Fraction(1, 10), Fraction(1, 100))


def _threshold(statement: Binder, name: str, failing: Values) -> Iterator[Term]:
    """`name >= k`, for the first k past this counterexample at which the statement holds again."""
    start = math.floor(approximately(failing[name]))

    def holds_past(steps: int) -> bool:
        return not breaks(statement, failing | {name: term_of(start + steps)})

    if steps := next(filter(holds_past, (4**power for power in range(25))), 0):
        yield app(">=", Var(name), start + least_whole(steps, holds_past))


def _candidates(statement: Binder, failures: list[Values]) -> Iterator[Term]:
    integers, variables = whole_names(statement.variables), [Var(name) for name in statement.names]
    for first, second in itertools.permutations(variables, 2):
        yield from (app(">=", first, second), app(">", first, second), app(">=", first, 2 * second))
    for variable in variables:
        last = max(failures, key=lambda values, name=variable.name: approximately(values[name]))
        if variable.name not in integers:
            for op, bound in itertools.product((">=", ">", "<=", "<"), (0, 1)):
                yield app(op, variable, bound)
            yield from (app(op, variable, last[variable.name]) for op in (">", "!="))
            yield from (app("<=", app("abs", variable), limit) for limit in _LIMITS)
            yield from (app("<=", variable, limit) for limit in _LIMITS[1:])
        yield from _threshold(statement, variable.name, last)
    for op, bound in ((">=", 0), (">", 0), (">=", 1)) if len(variables) > 1 else ():
        yield all_of(app(op, variable, bound) for variable in variables)


def _meets(condition: Term, values: Mapping[str, Term]) -> bool:
    return succeeds(holds, condition, {name: value(number) for name, number in values.items()})


def _promising(statement: Binder, counterexample: Values) -> Iterator[Term]:
    """Conditions that no known failure meets, the most generous first. Each is tried at more points."""
    points = list({str(values): values for values in admitted(statement, 40)}.values())
    failures = [
        counterexample,
        *(values for values in (*points, *small_points(statement)) if breaks(statement, values)),
    ]
    offered: set[Term] = set()
    for _ in range(12):
        fitting = (
            c
            for c in _candidates(statement, failures)
            if c not in offered and not any(_meets(c, f) for f in failures)
        )
        room = {condition: sum(_meets(condition, values) for values in points) for condition in fitting}
        if not room:
            return
        # A floor is the more usual condition, so a ceiling must leave far more room.
        offered.add(best := max(room, key=lambda c: room[c] / (4 if is_op(c, "<", "<=") else 1)))
        narrower = under(statement, statement.body, best)
        # A condition that leaves a few points only, or none, repairs nothing.
        if len({str(values) for values in admitted(narrower, 24)}) > 5:
            found = [values for values in suspects(narrower, 60, 13) if breaks(narrower, values)]
            failures += found
            yield from [best] * (not found)


def repair(goal: Goal, refutation: Step) -> str | None:
    """A note with a condition under which the refuted statement is proved, if one is found soon."""
    statement, counterexample = goal.term, refutation.shows.get("counterexample")
    if not (isinstance(statement, Binder) and counterexample and len(statement.names) <= _MOST_VARIABLES):
        return None
    if has_query(statement) or not all(is_op(over, "R", "Z", "N") for _, over in statement.variables):
        return None
    with contextlib.suppress(Rejected), clock.attempt(min(_SECONDS, clock.remaining() / 2)):
        for condition in itertools.islice(_promising(statement, counterexample), _MOST_PROOFS):
            narrower = goal.about(under(statement, statement.body, condition))
            collections.deque(itertools.islice(narrower.pursue(), _MOST_TURNS), maxlen=0)
            if narrower.value == TRUE:
                return f"it is proved under the further condition {condition}"
    return None
