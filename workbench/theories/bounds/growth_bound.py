"""The agnostic sample size, as the least fixed point of "what the growth function at n asks for"."""

import contextlib
import itertools
from collections.abc import Generator, Iterator
from dataclasses import dataclass

from workbench.checker.errors import Undecided
from workbench.checker.evaluate import integer_of
from workbench.checker.steps import Step
from workbench.checker.terms import Call, Term, Text, app, term_of
from workbench.prover.citing import CLOSED, cite
from workbench.prover.goals import Findings, Goal
from workbench.prover.wording import in_words

from .log_growth import Measure, estimated, from_growth, is_too_large, written_out
from .pac import comparison, explained, is_number, measure_in_words

_MOST_STAGES = 200


@dataclass
class _Growth:
    """The growth function at the sizes that the search for a sample size visits."""

    goal: Goal
    turns: int = 4
    estimate: bool = False
    unfinished: bool = False

    def _stage(self, op: str, size: Term) -> Generator[None, None, Measure | None]:
        subject = self.goal.call.args[0]
        if self.estimate:
            return estimated(op, size, subject, CLOSED)
        if is_number(self.goal.call):
            if is_too_large(size, subject):
                raise Undecided("the sum is too large")
            return Measure(written_out("log_growth", subject, size))
        other = self.goal.about(Call("growth", (subject, size)))
        yield from itertools.islice(turns := other.pursue(), self.turns)
        self.unfinished |= next(turns, True) is None
        fact = next((fact for fact in other.facts if comparison(fact)[0] in (op, "==")), None)
        return from_growth(op, fact.as_routine() if op == ">=" else fact, CLOSED) if fact else None

    def _asked(self, measure: Term) -> int:
        rates = dict(self.goal.call.options)
        return integer_of(
            written_out("examples_asked", Text("growth"), measure, rates["eps"], rates["delta"])
        )

    def bounds(self) -> Iterator[Step | None]:
        call, stages, sizes = self.goal.call, list[Measure](), [self._asked(app("log", 2))]
        given = {"H": call.args[0], **{name: rate for name, rate in call.options if name != "bound"}}
        while stage := (yield from self._stage(">=", term_of(sizes[-1]))):
            if (asked := self._asked(stage.value)) <= sizes[-1]:
                break
            stages.append(stage)
            sizes.append(asked)
        premises, measures = [step for s in stages for step in s.premises], [s.value for s in stages]
        step = cite("too_few_examples", CLOSED, *premises, **given, k=len(stages), m=sizes, c=measures)
        yield step.explained(
            "the growth S never falls, so S at an n that is needed, put in 4*sqrt(2*log(2*S)/n) + "
            f"sqrt(2*log(1/delta)/n) <= eps, gives a larger n that is needed: {in_words(sizes, 7)}"
        )
        size = sizes[-1]
        for _ in range(_MOST_STAGES):
            if not (stage := (yield from self._stage("<=", term_of(size)))):
                return
            if (asked := self._asked(stage.value)) <= size:
                step = cite("enough_examples", CLOSED, *stage.premises, **given, n=size, c=stage.value)
                yield explained(call, step, measure_in_words(stage.fact, call))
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
