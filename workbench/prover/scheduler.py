"""Run a goal's methods in turns, so that a slow one starves no other, and keep what they prove."""

from __future__ import annotations

import collections
import importlib
import logging
import os
from collections.abc import Callable, Generator, Iterator
from typing import Any

from .. import clock
from ..checker.answers import equation, for_all_values
from ..checker.arithmetic import numbers
from ..checker.errors import Rejected, Undecided
from ..checker.evaluate import literal, value
from ..checker.sorts import has_query, is_query, sort_of
from ..checker.statements import exists, negation, universal_parts
from ..checker.steps import Step, derive
from ..checker.terms import FALSE, OO, TRUE, Call, Scope, Term, app, is_op
from ..reading.conventions import closure
from ..reading.errors import InputError
from .goals import Findings, Goal, Hints, Method, T

# Each has a `methods` module. Their order is the order of the turns.
SUBJECTS = (
    "theories.sizes",
    "theories.distributions",
    "theories.laws",
    *("theories.finite", "theories.classes", "theories.growth", "theories.online"),
    *("theories.symmetric", "theories.targets"),
    *(
        "theories.one_score",
        "theories.calibration.binary",
        "theories.calibration.multiclass",
        "theories.metrics",
    ),
    "theories.measures",
    *("theories.scoring", "theories.bounds", "theories.probability", "theories.calculus", "prover"),
)


def _method_paths(key: str, term: Term) -> Iterator[str]:
    """A subject may say through `applies` that a term is not its own, before its methods are imported."""
    for subject in SUBJECTS:
        table = importlib.import_module(f"workbench.{subject}.methods")
        if key in table.METHODS and (not hasattr(table, "applies") or table.applies(term)):
            yield from (f"workbench.{subject}.{path}" for path in table.METHODS[key])


def _key(term: Term) -> str:
    """Which methods a term gets. A query with a query inside waits for the inner value."""
    if is_query(term) and isinstance(term, Call):
        if term.name == "size" and sort_of(term.args[0]) == "valued":
            return "size of functions"
        return "number" if any(map(has_query, term.children)) else term.name
    if is_query(term) and isinstance(term, Scope):
        return term.kind
    return "statement" if sort_of(term) == "truth" else "number"


class ScheduledGoal:
    """A `Goal`. All the goals of one question share `workspace`."""

    def __init__(self, term: Term, workspace: dict[Term, ScheduledGoal], hints: Hints | None = None) -> None:
        self.term, self.hints, self.workspace = term, hints or Hints(), workspace
        workspace[term] = self
        self.lower, self.upper = numbers.MINUS_OO, OO
        self.wanted: list[Term] = []
        self._cache: dict[Callable[[Goal], Any], Any] = {}
        self._ended: set[str] = set()
        self.value: Term | None = None
        self.exact: Step | None = None
        self.no_value: Step | None = None
        self.bounds: dict[str, Step] = {}
        self.notes: list[str] = []
        self.hint_notes: list[str] = []
        # A user's own proof comes first, or it would never be checked.
        hinted = _method_paths("hinted", term) if self.hints != Hints() else ()
        others = _method_paths(_key(term), term)
        if self.hints.calc:
            hinted, others = _method_paths("calc", term), iter(())
        self._running = collections.deque((*map(self._hinted, hinted), *map(self._findings, others)))
        self._in_turn = False

    @property
    def call(self) -> Call:
        if not isinstance(self.term, Call):
            raise Undecided("this is not a query")
        return self.term

    @property
    def facts(self) -> list[Step]:
        return [self.exact] if self.exact else [self.bounds[op] for op in (">=", "<=") if op in self.bounds]

    @property
    def finished(self) -> bool:
        return bool(self.exact or self.no_value or not self._running or self._in_turn)

    def about(self, term: Term) -> ScheduledGoal:
        return self.workspace.get(term) or ScheduledGoal(term, self.workspace)

    def equals(self, value: Term) -> Term:
        if not self.term.free and value in (TRUE, FALSE):
            return self.term if value == TRUE else negation(self.term)
        return closure(equation(self.term, value), self.term)

    def undefined(self) -> Term:
        variables, conditions, _ = (
            universal_parts(for_all_values(self.term)) if self.term.free else ((), (), 0)
        )
        return exists(variables, conditions, app("undefined", self.term))

    def pursue(self, enough: Callable[[], bool] = lambda: False) -> Iterator[None]:
        while not self.finished and not enough():
            self.take_turn()
            yield None

    def after(self, method: Method) -> Iterator[None]:
        path = f"{method.__module__}:{method.__name__}"
        if path not in _method_paths(_key(self.term), self.term):
            raise ValueError(f"{path} is no method for {self.term}")
        while path not in self._ended:
            yield None

    def cached(self, compute: Callable[[Goal], T]) -> T:
        if compute not in self._cache:
            self._cache[compute] = compute(self)
        found: T = self._cache[compute]
        return found

    def decided(self) -> Step | None:
        """The step for the statement or its negation, once every method has had its turns."""
        for _ in self.pursue():
            pass
        return self.exact

    def decide(self, statement: Term) -> Generator[None, None, Step | None]:
        yield from (other := self.about(statement)).pursue()
        self.notes += other.notes
        return other.exact

    def take_turn(self) -> None:
        clock.check()
        method = self._running.popleft()
        self._in_turn = True
        try:
            finding = next(method)
        except StopIteration:
            return
        finally:
            self._in_turn = False
        self._running.append(method)
        if isinstance(finding, Step):
            self._learn(finding)
        elif finding:
            self.notes.append(finding)

    def _hinted(self, path: str) -> Findings:
        for finding in self._findings(path):
            if isinstance(finding, str):
                self.hint_notes.append(finding)
            yield finding

    def _findings(self, path: str) -> Findings:
        module, name = path.split(":")
        try:
            yield from getattr(importlib.import_module(module), name)(self)
        except Rejected as refusal:
            logging.getLogger(__name__).debug("%s ends", path, exc_info=True)
            if os.environ.get("WORKBENCH_DEBUG") == "trace":
                yield f"{path}: {refusal}"
        except clock.OutOfTime:
            clock.check()
        except InputError:
            raise
        except Exception as fault:
            # Methods are untrusted, so one that breaks need not take the others with it.
            if os.environ.get("WORKBENCH_DEBUG"):
                raise
            yield f"the method {path} failed ({fault!r:.200}); please report this"
        finally:
            self._ended.add(path)

    def _learn(self, step: Step) -> None:
        claim = step.claim
        body = claim.body if self.term.free and isinstance(claim, Scope) else claim
        if claim == self.undefined():
            self.no_value = step
        elif claim in (self.term, negation(self.term)):
            self.value, self.exact = TRUE if claim == self.term else FALSE, step
        elif is_op(body, "==", "iff") and claim == self.equals(body.children[1]):
            self.value, self.exact = body.children[1], step
            if is_op(body, "==") and not self.term.free:
                self.lower = self.upper = value(self.value)
        elif is_op(body, ">=", "<=") and body.children[0] == self.term and claim == closure(body, self.term):
            self._bound(">=" if is_op(body, ">=") else "<=", body.children[1], step)
        else:
            raise TypeError(f"a method for {self.term} proved something else: {claim}")

    def _bound(self, op: str, end: Term, step: Step) -> None:
        if self.term.free:
            self.bounds[op] = step
            return
        number, known = value(end), self.lower if op == ">=" else self.upper
        if op in self.bounds and numbers.compare(number, known) != (1 if op == ">=" else -1):
            return
        self.bounds[op] = step
        self.lower, self.upper = (number, self.upper) if op == ">=" else (self.lower, number)
        if (order := numbers.compare(self.lower, self.upper)) > 0:
            raise RuntimeError(f"two proved bounds on {self.term} contradict each other")
        if order == 0:
            facts = self.facts
            claim = self.equals(literal(self.lower))
            self._learn(derive("consequence", claim, *facts, facts=[fact.claim for fact in facts]))
