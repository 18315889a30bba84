"""When a universal statement fails, look for a usual side condition under which it is proved."""

import collections
import contextlib
import functools
import itertools
import math
import operator
from collections.abc import Iterator
from fractions import Fraction

from flint import fmpq

from workbench import clock
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import holds, value
from workbench.checker.sequents import sequent_of, under
from workbench.checker.sorts import has_query
from workbench.checker.statements import all_of
from workbench.checker.steps import Step
from workbench.checker.terms import TRUE, Binder, Term, Var, app, is_negative, is_op, subterms

from ..explanations import counterexample_in
from ..goals import Goal
from ..integers.counts import is_counted
from ..sequences.loops import has_sequence, loop_of
from .counterexamples import Values
from .sampling import Point, Sampler, glance
from .witnesses import least_whole

# Seconds in all, and turns for each proof. An induction needs more of both than the prover's early stages.
_ALLOWANCES = {False: (1.5, 10), True: (4.0, 40)}
_MOST_PROOFS = 2
_MOST_ROUNDS = 8
_DRAWS = 30
_MOST_VARIABLES = 5
_LIMITS = (Fraction(1), Fraction(1, 2), Fraction(1, 10), Fraction(1, 100))


def _threshold(sampler: Sampler, name: str, failing: Point) -> Iterator[Term]:
    """`name >= k`, for the first k past this counterexample at which the statement holds again."""
    start = int(failing[name].floor())

    def holds_past(steps: int) -> bool:
        return 0 <= sampler.margin(failing | {name: fmpq(start + steps)}) < math.inf

    if steps := next(filter(holds_past, (2**2**power // 2 for power in range(7))), 0):
        yield app(">=", Var(name), start + least_whole(steps, holds_past))


def _usual(statement: Binder, counterexample: Values) -> Iterator[Term]:
    variables = [Var(name) for name in statement.names]
    for first, second in itertools.permutations(variables, 2):
        yield from (app(">=", first, second), app(">", first, second), app(">=", first, 2 * second))
    for variable in (Var(name) for name, domain in statement.variables if is_op(domain, "R")):
        yield from (app(op, variable, bound) for op in (">=", ">", "<=", "<") for bound in (0, 1))
        yield from (app(op, variable, counterexample[variable.name]) for op in (">", "!="))
        yield from (app("<=", app("abs", variable), limit) for limit in _LIMITS)
        yield from (app("<=", variable, limit) for limit in _LIMITS[1:])
    for op, bound in ((">=", 0), (">", 0), (">=", 1), (">=", 2)) if len(variables) > 1 else ():
        yield all_of(app(op, variable, bound) for variable in variables)


def _failure(statement: Binder) -> Point | None:
    sampler = Sampler(statement)
    drawn = itertools.chain(glance(statement), filter(None, (sampler.draw(13) for _ in range(_DRAWS))))
    return next((point for margin, point in drawn if margin < 0), None)


def _promising(statement: Binder, counterexample: Values) -> Iterator[Term]:
    """Conditions under which no failure turns up, the most generous first."""
    sampler, drawn = Sampler(statement), list(glance(statement))
    failures = [{name: value(number) for name, number in counterexample.items()}]
    failures += (point for margin, point in drawn if margin < 0)
    candidates = list(_usual(statement, counterexample))

    @functools.cache
    def room(condition: Term) -> float:
        # A lower bound is the more usual condition, so an upper one must leave far more room.
        return sum(holds(condition, point) for _, point in drawn) / (4 if is_op(condition, "<", "<=") else 1)

    rational = [point for point in failures if all(type(number) is fmpq for number in point.values())]
    for _ in range(_MOST_ROUNDS):
        for name in statement.names if rational else ():
            candidates += _threshold(sampler, name, max(rational, key=operator.itemgetter(name)))
        candidates = [c for c in dict.fromkeys(candidates) if not any(holds(c, point) for point in failures)]
        if not candidates:
            return
        candidates.remove(best := max(candidates, key=room))
        narrower, rational = under(statement, statement.body, best), []
        if failure := _failure(narrower):
            failures.append(failure)
            rational = [failure]
        # A condition that pins a variable down repairs nothing.
        elif all(len({point[name] for _, point in glance(narrower)}) > 2 for name in statement.names):
            yield best


def _of_sequences(goal: Goal) -> str | None:
    """The usual condition on a sequence is that its terms are not negative."""
    sequent = sequent_of(goal.term)
    loops = [loop for loop in map(loop_of, subterms(sequent.body)) if loop]
    terms = ((loop, t) for loop in loops for t in subterms(loop.body) if is_op(t, "entry"))
    ranges = {
        str(t.children[0]): loop._replace(body=t) for loop, t in terms if t.children[1] == Var(loop.name)
    }
    signs = (loop._replace(kind="forall", body=app(">=", loop.body, 0)).term for loop in ranges.values())
    conditions = [sign for sign in signs if sign.free <= set(sequent.names)]
    with clock.attempt(min(_ALLOWANCES[False][0], clock.remaining() / 2)):
        collections.deque(
            (narrower := goal.about(sequent.assuming(*conditions).statement)).pursue(), maxlen=0
        )
        if narrower.value == TRUE:
            return f"it is proved under the further condition {all_of(conditions)}"
    return None


def repair(goal: Goal, refutation: Step) -> str | None:
    """A note with a condition under which the refuted statement is proved, if one is found soon."""
    statement, counterexample = goal.term, refutation.shows.get("counterexample")
    if has_sequence(statement):
        entries = (t for each in counterexample_in(refutation).values() for t in each.children)
        is_signed = (
            isinstance(statement, Binder) and not has_query(statement) and any(map(is_negative, entries))
        )
        return _of_sequences(goal) if is_signed else None
    if not (isinstance(statement, Binder) and counterexample and len(statement.names) <= _MOST_VARIABLES):
        return None
    if counterexample.keys() != set(statement.names):
        return None
    if has_query(statement) or not all(is_op(over, "R", "Z", "N") for _, over in statement.variables):
        return None
    seconds, turns = _ALLOWANCES[is_counted(statement)]
    with contextlib.suppress(Rejected), clock.attempt(min(seconds, clock.remaining() / 2)):
        for condition in itertools.islice(_promising(statement, counterexample), _MOST_PROOFS):
            narrower = goal.about(under(statement, statement.body, condition))
            collections.deque(itertools.islice(narrower.pursue(), turns), maxlen=0)
            if narrower.value == TRUE:
                return f"it is proved under the further condition {condition}"
    return None
