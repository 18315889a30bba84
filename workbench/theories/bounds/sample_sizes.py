"""sample_size and deviation, from what is proved of the class's dimension, size or growth function."""

import contextlib
import itertools
from collections.abc import Generator

from workbench.checker.errors import Undecided
from workbench.checker.evaluate import folded, holds
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import OO, ZERO, Call, Term, app
from workbench.checker.unknowns import canonical
from workbench.prover.citing import Citation, by_definition, cite, weakened
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by
from workbench.reading.errors import InputError
from workbench.reading.parser import form

from ..finite.tabulation import is_plainly_infinite
from .growth_bound import by_growth
from .log_growth import Measure, estimated, from_growth, is_too_large, written_out
from .pac import bound_of, comparison, explained, is_number, measure_in_words
from .pac_table import table

_RANGES = {"eps": "0 < u < 1", "delta": "0 < u < 1", "n": "u in N and u >= 1"}
_WHOLE = "a whole number"


def _refuse_bad_input(call: Call) -> None:
    for name, given in call.options:
        if name in _RANGES and not given.free and not holds(form(_RANGES[name], u=given)):
            allowed = f"be {_WHOLE}, 1 or more" if name == "n" else "lie strictly between 0 and 1"
            raise InputError(f"{name} must {allowed}, not {given}", given.place)
    subject, word = call.args[0], call.option("bound")
    if is_number(call) and not subject.free and not holds(form("d == oo or d in N", d=subject)):
        raise InputError(f"a VC dimension must be {_WHOLE}, 0 or more, or oo, not {subject}", subject.place)
    if word and is_number(call) and bound_of(call).measure == "size":
        cause = f"bound={word} needs a finite class, and the number {subject} is read as a VC dimension"
        raise InputError(cause, subject.place, "For M concepts, write {x in 1..M: x == a where a in 1..M}.")


def _context(goal: Goal) -> Sequent:
    return Sequent.of(goal.equals(ZERO))


def _rising(goal: Goal, op: str, measure: Term) -> Citation:
    """The formula at a value of its measure, or at a bound on that."""
    given = {"H": goal.call.args[0], **dict(goal.call.options)}
    return Citation(f"{goal.call.name}_rises", _context(goal), **given, relation=op, c=measure)


def _no_sample_size(goal: Goal, infinite: str, *premises: Step) -> Step:
    given = {"H": goal.call.args[0], **dict(goal.call.options)}
    return cite("no_sample_size", _context(goal), *premises, **given, infinite=infinite)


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
        premises = [weakened(fact, _context(goal)) for fact in dimension.facts]
    elif call.args[0] != OO:
        return True
    if size := call.option("n"):
        full = cite("full_growth", _context(goal), *premises, H=call.args[0], n=size)
        step = _rising(goal, "==", folded(size + 1) * app("log", 2)).step(full)
    else:
        step = _no_sample_size(goal, "vc", *premises)
    yield explained(call, step, "the VC dimension is infinite")
    return False


def _by_formula(goal: Goal, op: str, measure: Measure) -> Findings:
    call = goal.call
    if measure.value == OO:
        step = _no_sample_size(goal, bound_of(call).measure, *measure.premises)
    elif op == "==" and not call.free:  # an exact number needs only the definition
        facts = {fact.claim: fact for fact in [measure.fact] if fact}
        step = by_definition(
            _rising(goal, op, measure.value).instance.conclusion,
            call.name,
            lambda meaning: by("substitution", meaning, *facts.values(), facts=list(facts)),
        )
    elif is_number(call) and call.args[0].free:  # only the lemmas show that sauer(n, d) is positive
        step = yield from _rising(goal, op, measure.value).pursued(goal)
    else:
        step = _rising(goal, op, measure.value).step(*measure.premises)
    yield explained(call, step, measure_in_words(measure.fact, call))


def _of_number(goal: Goal) -> Findings:
    dimension, size = goal.call.args[0], goal.call.option("n")
    if size is None:
        yield from _by_formula(goal, "==", Measure(dimension))
    elif is_too_large(size, dimension):
        for op in (">=", "<="):
            yield from _by_formula(goal, op, estimated(op, size, dimension, _context(goal)))
    else:
        count = app("sauer", size, dimension)
        measure = (
            app("log", 2 * canonical(count)) if count.free else written_out("log_growth", dimension, size)
        )
        yield from _by_formula(goal, "==", Measure(measure))


def _of_class(goal: Goal) -> Findings:
    call, size, context = goal.call, goal.call.option("n"), _context(goal)
    other = goal.about(Call(bound_of(call).measure, (*call.args, *filter(None, [size]))))
    seen: set[Step] = set()
    for _ in itertools.chain(other.pursue(), [None]):
        for fact in (fact for fact in other.facts if fact not in seen):
            seen.add(fact)
            op, end = comparison(fact)
            with contextlib.suppress(Undecided):
                if size:
                    yield from _by_formula(goal, op, from_growth(op, fact, context))
                elif end != OO or op == "==":
                    yield from _by_formula(goal, op, Measure(end, (weakened(fact, context),), fact))
        yield None
    if other.value is None:
        advice = '; a class that is not finite needs bound="blumer" or "growth"' * (other.call.name == "size")
        yield f"{other.term} is not known exactly{advice}"


def sample_size(goal: Goal) -> Findings:
    _refuse_bad_input(call := goal.call)
    if call.name == "sample_size" and not call.option("bound"):
        yield from table(goal)
    elif (yield from _is_learnable(goal)):
        if call.name == "sample_size" and bound_of(call).measure == "growth":
            yield from by_growth(goal)
        else:
            yield from _of_number(goal) if is_number(call) else _of_class(goal)
