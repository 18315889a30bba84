"""sample_size and deviation, from what is proved of the class's dimension, size or growth function."""

import contextlib
import itertools
from collections.abc import Generator, Iterator
from dataclasses import dataclass

from ..analysis.prover import by
from ..checker.errors import TooLarge, Undecided
from ..checker.evaluate import holds, integer_of, value
from ..checker.pac import (
    DEFAULT,
    RANGES,
    SAMPLE_SIZES,
    Bound,
    bound_of,
    formula_at,
    log_twice,
    most_labelings,
)
from ..checker.rules.sample_sizes import at_infinite_dimension, estimated_log_growth, least_conceivable
from ..core.goals import Findings, Goal
from ..core.steps import Step
from ..finite.tabulation import is_plainly_infinite
from ..language.errors import InputError
from ..language.parser import form
from ..language.reading import closure
from ..language.sorts import sort_of
from ..language.terms import OO, App, Call, Term, Text, app, term_of, universal_parts

_COLUMNS = ["bound", "value", "formula", "assumes", "source"]
_WHOLE = "a whole number"
_MOST_STAGES = 200


def _is_number(call: Call) -> bool:
    return sort_of(call.args[0]) == "number"


def _refuse_bad_input(call: Call) -> None:
    for name, given in call.options:
        if name in RANGES and not given.free and not holds(form(RANGES[name], u=given)):
            allowed = f"be {_WHOLE}, 1 or more" if name == "n" else "lie strictly between 0 and 1"
            raise InputError(f"{name} must {allowed}, not {given}", given.place)
    subject, word = call.args[0], call.option("bound")
    if _is_number(call) and not subject.free and not holds(form("d == oo or d in N", d=subject)):
        raise InputError(f"a VC dimension must be {_WHOLE}, 0 or more, or oo, not {subject}", subject.place)
    if word and _is_number(call) and bound_of(call)[1].measure == "size":
        cause = f"bound={word} needs a finite class, and the number {subject} is read as a VC dimension"
        raise InputError(cause, subject.place, "For M concepts, write {x in 1..M: x == a where a in 1..M}.")


def _comparison(step: Step) -> tuple[str, Term]:
    body = universal_parts(step.claim)[2]
    return body.op if isinstance(body, App) else "", body.children[1]


def _shown(facts: list[Step]) -> str | Term:
    ends = [_comparison(fact) for fact in facts]
    words = {">=": "at least", "<=": "at most"}
    if len(ends) == 1 and ends[0][0] == "==":
        return ends[0][1]
    return ", ".join(f"{words[op]} {end}" for op, end in ends) or "unknown"


def _row(name: str, bound: Bound, shown: str | Term) -> list[str | Term]:
    return [name, shown, bound.shown, bound.assumes, bound.author]


def _explained(call: Call, step: Step, measure: str) -> Step:
    bound, (op, result) = bound_of(call)[1], _comparison(step)
    why = f"{'the least n with ' * (call.name == 'sample_size')}{bound.shown}, where {measure}"
    if result == OO:
        why = f"the bound is vacuous: {measure}, so no sample size meets {bound.shown}"
    elif call.name == "deviation" and op != "<=" and not result.free and holds(app(">=", result, 1)):
        why += "; the bound is vacuous, since it is not below 1 and no risk is above 1"
    return step.explained(f"{why} ({bound.assumes}; {bound.author})")


def _fact_words(fact: Step | None, call: Call) -> str:
    if fact is None:
        return f"d = {call.args[0]}" + " and S = sauer(n, d)" * (bound_of(call)[1].measure == "growth")
    op, measure = _comparison(fact)
    letter = {"vc": "d", "size": "M", "growth": "S"}[bound_of(call)[1].measure]
    return f"{letter} {op.replace('==', '=')} {str(measure) if len(str(measure)) < 80 else 'a large number'}"


def _is_learnable(goal: Goal) -> Generator[Step | None, None, bool]:
    """Wait until the dimension has a finite bound. If it is infinite, that settles the goal."""
    call, premises = goal.call, []
    if not _is_number(call):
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
    yield _explained(call, step, "the VC dimension is infinite")
    return False


def _by_formula(goal: Goal, op: str, measure: Term, fact: Step | None = None, estimate: bool = False) -> Step:
    call = goal.call
    claim = closure(app(op, call, formula_at(call, measure)), call)
    step = by("pac_formula", claim, *filter(None, [fact]), fact=fact and fact.claim, estimate=estimate)
    return _explained(call, step, _fact_words(fact, call))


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
            op, measure = _comparison(fact)
            with contextlib.suppress(Undecided):
                yield _by_formula(goal, op, log_twice(measure) if size else measure, fact)
        yield None
    if other.value is None:
        advice = '; a class that is not finite needs bound="blumer" or "growth"' * (other.call.name == "size")
        yield f"{other.term} is not known exactly{advice}"


@dataclass
class _Growth:
    """The growth function at the sizes that the search for a sample size visits."""

    goal: Goal
    turns: int = 4
    estimate: bool = False
    unfinished: bool = False

    def asked_for(self, op: str, size: int) -> Generator[None, None, tuple[int, Step | None] | None]:
        """The sample size that a bound on the growth function at this size asks for, and that bound."""
        call, subject, fact = self.goal.call, self.goal.call.args[0], None
        if self.estimate:
            measure = estimated_log_growth(op, term_of(size), subject)
        elif _is_number(call):
            measure = log_twice(most_labelings(term_of(size), subject))
        else:
            other = self.goal.about(Call("growth", (subject, term_of(size))))
            yield from itertools.islice(turns := other.pursue(), self.turns)
            self.unfinished |= next(turns, True) is None
            if not (fact := next((f for f in other.facts if _comparison(f)[0] in (op, "==")), None)):
                return None
            measure = log_twice(_comparison(fact)[1])
        return integer_of(formula_at(call, measure)), fact

    def bounds(self) -> Iterator[Step | None]:
        call, stages = self.goal.call, list[tuple[int, Step | None]]()
        size = least_conceivable(call)
        while (found := (yield from self.asked_for(">=", size))) and found[0] > size:
            stages.append((size, found[1]))
            size = found[0]
        facts = [fact.as_routine() for _, fact in stages if fact]
        data = [(reached, fact and fact.claim) for reached, fact in stages]
        step = by("too_few_examples", app(">=", call, size), *facts, stages=data, estimate=self.estimate)
        yield step.explained("the growth function never falls, so every smaller n fails too")
        for _ in range(_MOST_STAGES):
            if not (found := (yield from self.asked_for("<=", size))):
                return
            asked, fact = found
            if asked <= size:
                data_now = {"fact": fact and fact.claim, "estimate": self.estimate}
                step = by("enough_examples", app("<=", call, size), *filter(None, [fact]), **data_now)
                yield _explained(call, step, _fact_words(fact, call))
                return
            size = asked


def _by_growth(goal: Goal) -> Findings:
    if goal.term.free:
        yield 'this bound has no closed form; give numbers, or use bound="blumer"'
        return
    growth = _Growth(goal, unfinished=True)
    while growth.unfinished:
        growth.turns, growth.unfinished = 4 * growth.turns, False
        with contextlib.suppress(Undecided):
            yield from growth.bounds()
    if _is_number(goal.call):
        yield from _Growth(goal, estimate=True).bounds()
    yield "only bounds on the growth function are known"


def _table(goal: Goal) -> Findings:
    call = goal.call
    finite = not (_is_number(call) or is_plainly_infinite(call.args[0]))
    rows = {
        name: goal.about(call.with_options(bound=Text(name)))
        for name, bound in SAMPLE_SIZES.items()
        if finite or bound.measure != "size"
    }
    seen: list[Step] = []
    turns = itertools.zip_longest(*(row.pursue() for row in rows.values()))
    for is_last in itertools.chain((False for _ in turns), [True]):
        facts = [fact for row in rows.values() for fact in row.facts]
        if is_last or (facts != seen and rows[DEFAULT].value is None):
            seen = facts
            yield from _tabled(goal, rows, facts)
        yield None
    yield "the agnostic bound could not be worked out; give bound= for another"


def _tabled(goal: Goal, rows: dict[str, Goal], facts: list[Step]) -> Iterator[Step]:
    shown = [
        _row(name, bound, _shown(rows[name].facts) if name in rows else "needs a finite class")
        for name, bound in SAMPLE_SIZES.items()
    ]
    for fact in rows[DEFAULT].facts:
        op, result = _comparison(fact)
        claim = closure(app(op, goal.term, result), goal.term)
        step = by("default_bound", claim, *map(Step.as_routine, facts), beside=[f.claim for f in facts])
        why = "the bound is vacuous: no sample size meets it" if result == OO else "by the agnostic bound"
        yield step.explained(f"{why}, which assumes the least", table={"columns": _COLUMNS, "rows": shown})


def sample_size(goal: Goal) -> Findings:
    _refuse_bad_input(call := goal.call)
    if call.name == "sample_size" and not call.option("bound"):
        yield from _table(goal)
    elif (yield from _is_learnable(goal)):
        if call.name == "sample_size" and bound_of(call)[1].measure == "growth":
            yield from _by_growth(goal)
        else:
            yield from _of_number(goal) if _is_number(call) else _of_class(goal)
