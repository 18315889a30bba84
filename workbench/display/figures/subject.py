"""What a figure is drawn from: one result, and the answers to further questions about it."""

import functools
from dataclasses import replace
from typing import Any, cast

from workbench import clock
from workbench.checker.sorts import is_query
from workbench.checker.terms import Call, Term, substitute, subterms
from workbench.queries.asking import put
from workbench.reading.errors import InputError
from workbench.results.result import Result


class NoFigure(InputError):
    """The answer has nothing to draw."""

    def __str__(self) -> str:
        return f"there is no figure: {self.cause}"


class Subject:
    """`query` is the first query in the question, at the counterexample or example if there is one."""

    def __init__(self, result: Result, timeout: float) -> None:
        if result.question is None or result.status == "undefined":
            raise NoFigure(f"the answer is {result.status}")
        self.result, self.question = result, result.question
        self._deadline = clock.now() + timeout
        self.case: dict[str, Term] = result.shows.get("counterexample") or result.shows.get("example") or {}
        self._queries = [
            node for node in subterms(self.question) if isinstance(node, Call) and is_query(node)
        ]
        self.query = self._at_the_case(self._queries[0]) if self._queries else None

    def _at_the_case(self, query: Call) -> Call:
        fixed = cast(Call, substitute(query, self.case))
        return fixed.with_options(at=query.option("at"))

    @functools.cached_property
    def shows(self) -> dict[str, Any]:
        """The witnesses of the query. Among several queries, only asking again tells whose are whose."""
        is_alone = set(self._queries) == {self.call}
        return self.result.shows if is_alone else self.ask(self.call, 1 / 2).shows

    @property
    def call(self) -> Call:
        """The query, which must leave no parameter open."""
        if self.query is None:
            raise NoFigure("the question holds no query")
        if open_names := self.query.args[0].free:
            raise NoFigure(f"it needs a number for {', '.join(sorted(open_names))}")
        return self.query

    @property
    def seconds_left(self) -> float:
        return self._deadline - clock.now()

    def ask(self, question: Term, share: float = 1.0) -> Result:
        """An answer within this share of the time that is left. A question that is refused stays unknown."""
        if question == self.question:
            return self.result
        blank = Result(str(question), "unknown")
        if (seconds := share * self.seconds_left) <= 0:
            return blank
        try:
            return put(blank.query, timeout=seconds)
        except InputError as error:
            return replace(blank, reason=error.cause)
