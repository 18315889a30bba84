"""sample_size and deviation, from what is proved of the class's dimension, size or growth function."""

import contextlib
import itertools
from collections.abc import Generator, Iterator

from workbench.checker.errors import TooLarge, Undecided
from workbench.checker.evaluate import holds, value
from workbench.checker.steps import Step
from workbench.checker.terms import OO, Call, Term, app
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by
from workbench.reading.conventions import closure
from workbench.reading.errors import InputError
from workbench.reading.parser import form

from ..finite.tabulation import is_plainly_infinite
from .growth_bound import by_growth
from .pac_table import table
from .pac_words import comparison, explained, is_number, measure_in_words
from .procedures.pac import RANGES, bound_of, formula_at, log_twice, most_labelings
from .procedures.sample_sizes import at_infinite_dimension, estimated_log_growth

_WHOLE = "a whole number"


def _refuse_bad_input(call: Call) -> None:
    for name, given in call.options:
        if name in RANGES and not given.free and not holds(form(RANGES[name], u=given)):
            allowed = f"be {_WHOLE}, 1 or more" if name == "n" else "lie strictly between 0 and 1"
            raise InputError(f"{name} must {allowed}, not {given}", given.place)
    subject, word = call.args[0], call.option("bound")
    if is_number(call) and not subject.free and not holds(form("d == oo or d in N", d=subject)):
        raise InputError(f"a VC dimension must be {_WHOLE}, 0 or more, or oo, not {subject}", subject.place)
    if word and is_number(call) and bound_of(call)[1].measure == "size":
        cause = f"bound={word} needs a finite class, and the number {subject} is read as a VC dimension"
        raise InputError(cause, subject.place, "For M concepts, write {x in 1..M: x == a where a in 1..M}.")


def _is_learnable(goal: Goal) -> Generator[Step | None, None, bool]:
    """Wait until the dimension has a finite bound. If it is infinite, that settles the goal."""
    call, premises = goal.call, []
    if not is_number(call):
        if not is_plainly_infinite(call.args[0]) or call.args[0].free:
            return True
        dimension = goal.about(Call("vc", call.args))
        yield from dimension.pursue(lambda: dimension.upper != OO)
        if dimension.value != OO:
            return True
        premises = dimension.facts
    elif call.args[0] != OO:
        return True
    step = by("infinite_dimension", goal.equals(at_infinite_dimension(call)), *premises)
    yield explained(call, step, "the VC dimension is infinite")
    return False


def _by_formula(goal: Goal, op: str, measure: Term, fact: Step | None = None, estimate: bool = False) -> Step:
    call = goal.call
    claim = closure(app(op, call, formula_at(call, measure)), call)
    step = by("pac_formula", claim, *filter(None, [fact]), fact=fact and fact.claim, estimate=estimate)
    return explained(call, step, measure_in_words(fact, call))


def _of_number(goal: Goal) -> Iterator[Step]:
    dimension, size = goal.call.args[0], goal.call.option("n")
    if size is None:
        yield _by_formula(goal, "==", dimension)
    elif _is_too_large(size, dimension):
        for op in (">=", "<="):
            yield _by_formula(goal, op, estimated_log_growth(op, size, dimension), estimate=True)
    else:
        yield _by_formula(goal, "==", log_twice(most_labelings(size, dimension)))


def _is_too_large(size: Term, dimension: Term) -> bool:
    try:
        value(app("sauer", size, dimension))
    except Undecided as error:
        return isinstance(error, TooLarge)
    return False


def _of_class(goal: Goal) -> Findings:
    call, size = goal.call, goal.call.option("n")
    other = goal.about(Call(bound_of(call)[1].measure, (*call.args, *filter(None, [size]))))
    seen: set[Step] = set()
    for _ in itertools.chain(other.pursue(), [None]):
        for fact in (fact for fact in other.facts if fact not in seen):
            seen.add(fact)
            op, measure = comparison(fact)
            with contextlib.suppress(Undecided):
                yield _by_formula(goal, op, log_twice(measure) if size else measure, fact)
        yield None
    if other.value is None:
        advice = '; a class that is not finite needs bound="blumer" or "growth"' * (other.call.name == "size")
        yield f"{other.term} is not known exactly{advice}"


def sample_size(goal: Goal) -> Findings:
    _refuse_bad_input(call := goal.call)
    if call.name == "sample_size" and not call.option("bound"):
        yield from table(goal)
    elif (yield from _is_learnable(goal)):
        if call.name == "sample_size" and bound_of(call)[1].measure == "growth":
            yield from by_growth(goal)
        else:
            yield from _of_number(goal) if is_number(call) else _of_class(goal)
