"""sample_size with no `bound=`: one row for each theorem."""

import itertools
from collections.abc import Iterator

from workbench import clock
from workbench.checker.steps import Step, derive
from workbench.checker.terms import OO, Term, Text, app
from workbench.prover.citing import unfolding
from workbench.prover.goals import Findings, Goal
from workbench.reading.conventions import closure

from ..finite.tabulation import is_plainly_infinite
from .pac import DEFAULT, SAMPLE_SIZES, Bound, comparison, is_number

_COLUMNS = ["bound", "value", "formula", "assumes", "source"]


def _cell(facts: list[Step]) -> str | Term:
    ends = [comparison(fact) for fact in facts]
    words = {">=": "at least", "<=": "at most"}
    if len(ends) == 1 and ends[0][0] == "==":
        return ends[0][1]
    return ", ".join(f"{words[op]} {end}" for op, end in ends) or "unknown"


def _row(name: str, bound: Bound, shown: str | Term) -> list[str | Term]:
    return [name, shown, bound.shown, bound.assumes, bound.author]


def table(goal: Goal) -> Findings:
    call = goal.call
    finite = not (is_number(call) or is_plainly_infinite(call.args[0]))
    rows = {
        name: goal.about(call.with_options(bound=Text(name)))
        for name, bound in SAMPLE_SIZES.items()
        if finite or bound.measure != "size"
    }
    seen: list[Step] = []
    # An exact value ends the question, so it waits for the other rows, but for at most half the time.
    patience = clock.remaining() / 2
    for _ in itertools.zip_longest(*(row.pursue() for row in rows.values())):
        if rows[DEFAULT].value is not None and clock.remaining() < patience:
            break
        if rows[DEFAULT].value is None and (facts := _facts(rows)) != seen:
            seen = facts
            yield from _tabled(goal, rows)
        yield None
    yield from _tabled(goal, rows)
    yield "the agnostic bound could not be worked out; give bound= for another"


def _facts(rows: dict[str, Goal]) -> list[Step]:
    return [fact for row in rows.values() for fact in row.facts]


def _tabled(goal: Goal, rows: dict[str, Goal]) -> Iterator[Step]:
    facts = _facts(rows)
    shown = [
        _row(name, bound, _cell(rows[name].facts) if name in rows else "needs a finite class")
        for name, bound in SAMPLE_SIZES.items()
    ]
    for fact in rows[DEFAULT].facts:
        op, result = comparison(fact)
        claim = closure(app(op, goal.term, result), goal.term)
        meaning = unfolding(fact, "sample_size")
        own = derive("definition", claim, meaning, name="sample_size", other=meaning.claim)
        # The other rows of the table are certified with it.
        proved = [own, *map(Step.as_routine, facts)]
        step = derive("consequence", claim, *proved, facts=[each.claim for each in proved])
        why = "the bound is vacuous: no sample size meets it" if result == OO else "by the agnostic bound"
        yield step.explained(f"{why}, which assumes the least", table={"columns": _COLUMNS, "rows": shown})
