"""The worker's job behind every query: from text to ever better results."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..checker.answers import asserted, definedness, for_all_values
from ..checker.definedness import classes_defined, defined
from ..checker.errors import Rejected
from ..checker.evaluate import literal
from ..checker.registry import endless_range
from ..checker.sorts import has_query, is_query, sort_of
from ..checker.statements import exists, negation, universal_parts
from ..checker.steps import Step, conclusions, derive
from ..checker.terms import FALSE, OO, TRUE, Call, Scope, Term, app, subterms
from ..checker.theory import assuming
from ..prover.explanations import told
from ..prover.goals import Hints
from ..prover.proving import prove
from ..prover.scheduler import ScheduledGoal
from ..reading.doubts import read_with_vectors
from ..reading.errors import InputError
from ..reading.expectations import expect
from ..reading.limits import MAX_CHARACTERS, MAX_FILE_BYTES
from ..reading.parser import parse
from ..results.files import fingerprints
from ..results.result import Result, Status
from . import validation


def answer(source: str, pieces: Sequence[str], hints: Hints | None = None) -> Iterator[Result]:
    """`pieces` are the parts of the source that a user typed; each must be an expression of its own."""
    for piece in pieces:
        if piece != source:
            parse(piece)
    question = parse(source, limit=MAX_CHARACTERS if source in pieces else MAX_FILE_BYTES)
    try:
        typed, question = question, (reading := read_with_vectors(question)).term
        if sort_of(question) != "truth":
            expect(question, "number", {}, "Ask something of it, as in vc(...) or size(...).")
        validation.refuse_bad_parts(question)
        inputs = tuple(map(os.path.realpath, files := fingerprints(question)))
        blank = Result(source, "unknown", question, files=files, inputs=inputs, vectors=reading.vectors)
        yield (blank := replace(blank, as_written=typed if reading.has_vectors else None))
        validation.refuse_malformed_classes(question)
        read_from_files = _accounts_of_files(question)
        with assuming(hints.assumed if hints else ()):
            for result in Question(blank, question, hints).results():
                out_of_range = reading.notes if result.status == "undefined" else ()
                yield replace(result, notes=(*out_of_range, *result.notes, *read_from_files))
    except InputError as error:
        raise error.within(source) from None


def _accounts_of_files(question: Term) -> tuple[str, ...]:
    """What was read from each file, and what was skipped."""
    if not (loads := [node for node in subterms(question) if isinstance(node, Call) and node.name == "load"]):
        return ()
    from ..reading.files import loaded_by

    return tuple(dict.fromkeys(f"{load.args[0]}: {loaded_by(load)}" for load in loads))


class Question:
    def __init__(self, blank: Result, question: Term, hints: Hints | None) -> None:
        self.blank, self.question, self.statement = blank, question, for_all_values(question)
        self.is_statement = sort_of(question) == "truth"
        asks_condition = is_query(question) and question.free and not hints
        self.goal = ScheduledGoal(
            self.statement if self.is_statement and not asks_condition else question, {}, hints
        )
        self.queries = list(filter(is_query, subterms(self.statement)))
        self.in_claim_file = hints is not None
        self.side_steps: list[Step] = []

    def results(self) -> Iterator[Result]:
        if endless := endless_range(self.statement):
            yield self._unsettled(f"a range with no end, such as {endless}, is not supported")
            return
        validation.refuse_contradictions(self.statement)
        validation.refuse_stray_means(self.statement)
        if step := validation.undefinedness(self.statement):
            yield self._undefined(step)
            return
        if (needed := classes_defined(self.statement)) != TRUE:
            step = self._decided(needed)
            if step is None or step.claim != needed:
                yield self._unsettled(f"it could not be shown that the class is defined: {needed}")
                return
            self.side_steps.append(step.as_routine())
        yield from self._progress()
        if self.goal.term.free and self.is_statement and self.goal.value in (TRUE, FALSE):
            is_hopeless, self.goal = self.goal.value == FALSE, self.goal.about(self.statement)
            yield from self._progress()
            if is_hopeless and (result := self._so_far()).status == "refuted":
                yield replace(
                    result, notes=(f"no value of {' and '.join(sorted(self.question.free))} makes it hold",)
                )
                return
        # A claim file expects its refutations, and has no use for advice.
        if (
            self.goal.value == FALSE
            and self._so_far().status == "refuted"
            and self.goal.exact
            and not self.goal.term.free
            and not self.in_claim_file
        ):
            from ..prover.reals.constants import best_constant
            from ..prover.reals.side_conditions import repair

            if note := best_constant(self.goal.term) or repair(self.goal, self.goal.exact):
                yield replace(self._so_far(), notes=(note,))

    def _decided(self, statement: Term) -> Step | None:
        return self.goal.about(statement).decided()

    def _progress(self) -> Iterator[Result]:
        told_so_far: tuple[list[Step], int] = ([], 0)
        for _ in self.goal.pursue(lambda: self._undefined_query() is not None):
            if (state := (self.goal.facts, len(self._notes()))) != told_so_far and not self.goal.finished:
                told_so_far = state
                yield self._so_far()
        result = self._so_far()
        is_settled = self.goal.exact and result.status != "unknown"
        if not is_settled and (step := self._undefined_query() or self._undefined_term()):
            result = self._undefined(step)
        yield result

    def _parts(self) -> list[ScheduledGoal]:
        found = map(self.goal.workspace.get, self.queries)
        return [part for part in dict.fromkeys((self.goal, *found)) if part]

    def _notes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(note for part in self._parts() if not part.exact for note in part.notes))

    def _undefined_query(self) -> Step | None:
        for part in self.goal.workspace.values():
            if failure := part.no_value:
                if failure.claim == app("undefined", self.statement):
                    return failure
                with contextlib.suppress(Rejected):
                    variables, conditions, _ = universal_parts(self.statement)
                    somewhere = exists(variables, conditions, app("undefined", part.term))
                    if somewhere != failure.claim:
                        anywhere = prove(exists(variables, conditions, TRUE))
                        failure = derive("example", somewhere, failure, *anywhere.premises, **anywhere.data)
                    return derive(
                        "undefined_query", app("undefined", self.statement), failure, query=part.term
                    )
        return None

    def _undefined_term(self) -> Step | None:
        """As in `1/vc(H)`, where only the value of a query shows it."""
        condition = defined(self.statement)
        if has_query(condition) or self.goal.exact:
            step = self._decided(condition)
            if step and step.claim == negation(condition):
                return validation.explained_undefinedness(self.statement, step)
        return None

    def _undefined(self, step: Step) -> Result:
        reason = next((part.why for _, part in told([step]) if part.why), "a query in it has no value")
        return replace(self._result("undefined", [step]), reason=reason)

    def _unsettled(self, *reasons: str) -> Result:
        reason = (
            "; ".join(reasons) or "no method that applies could settle it; try numbers in place of variables"
        )
        return replace(self.blank, reason=reason)

    def _result(self, status: Status, steps: Sequence[Step], **terms: Term) -> Result:
        accepted = conclusions(asserted(self.question, status, **terms), (*steps, *self.side_steps))
        for needed in definedness(self.question, status):
            if (step := self._decided(needed)) is None or step.claim != needed:
                return self._unsettled(f"it could not be shown to have a value wherever it is read: {needed}")
            accepted += (step.as_routine(),)
        ends = {name: terms.get(name) for name in ("value", "lower", "upper")}
        return replace(
            self.blank,
            status=status,
            steps=accepted,
            value_term=ends["value"],
            lower_term=ends["lower"],
            upper_term=ends["upper"],
        )

    def _so_far(self) -> Result:
        goal = self.goal
        if goal.value is not None and self.is_statement and not goal.term.free:
            result = self._result("proved" if goal.value == TRUE else "refuted", goal.facts)
            return replace(result, notes=tuple(goal.hint_notes))
        if goal.value is not None:
            return self._result("exact", goal.facts, value=goal.value)
        facts = goal.facts
        if len(facts) == 1 and not goal.term.free:
            op, end = ("<=", OO) if ">=" in goal.bounds else (">=", literal(goal.lower))
            with contextlib.suppress(Rejected):
                other = derive("consequence", app(op, goal.term, end), *facts, facts=[facts[0].claim])
                facts = [*facts, other] if op == "<=" else [other, *facts]
        if len(facts) < 2:
            return self._unsettled(*self._notes(), *self._known_bounds())
        lower, upper = ((s.claim.body if isinstance(s.claim, Scope) else s.claim).children[1] for s in facts)
        return replace(self._result("bounded", facts, lower=lower, upper=upper), notes=self._notes())

    def _known_bounds(self) -> Iterator[str]:
        for part in self._parts():
            if part.bounds and not part.exact and not part.term.free:
                yield f"{str(part.term)[:60]} is known to lie between {part.lower} and {part.upper}"
