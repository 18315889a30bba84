"""The agnostic sample size, as the least fixed point of "what the growth function at n asks for"."""

import contextlib
import itertools
from collections.abc import Generator, Iterator
from dataclasses import dataclass

from workbench.checker.errors import Undecided
from workbench.checker.evaluate import integer_of
from workbench.checker.steps import Step
from workbench.checker.terms import Call, app, term_of
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by

from .pac_words import comparison, explained, is_number, measure_in_words
from .procedures.pac import formula_at, log_twice, most_labelings
from .procedures.sample_sizes import estimated_log_growth, least_conceivable

_MOST_STAGES = 200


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
        elif is_number(call):
            measure = log_twice(most_labelings(term_of(size), subject))
        else:
            other = self.goal.about(Call("growth", (subject, term_of(size))))
            yield from itertools.islice(turns := other.pursue(), self.turns)
            self.unfinished |= next(turns, True) is None
            if not (fact := next((f for f in other.facts if comparison(f)[0] in (op, "==")), None)):
                return None
            measure = log_twice(comparison(fact)[1])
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
                yield explained(call, step, measure_in_words(fact, call))
                return
            size = asked


def by_growth(goal: Goal) -> Findings:
    if goal.term.free:
        yield 'this bound has no closed form; give numbers, or use bound="blumer"'
        return
    growth = _Growth(goal, unfinished=True)
    while growth.unfinished:
        growth.turns, growth.unfinished = 4 * growth.turns, False
        with contextlib.suppress(Undecided):
            yield from growth.bounds()
    if is_number(goal.call):
        yield from _Growth(goal, estimate=True).bounds()
    yield "only bounds on the growth function are known"
