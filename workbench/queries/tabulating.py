"""A list of queries, answered one by one, as a table."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from ..checker.errors import Rejected
from ..checker.evaluate import assignments, holds, literal
from ..checker.terms import Binder, Call, Term, is_op, substitute, subterms
from ..clock import DEFAULT_TIMEOUT, now
from ..reading.errors import InputError
from ..reading.parser import parse
from ..results.result import Result
from .asking import put, seconds_allowed
from .classification import in_short

_MOST_ROWS = 200


@dataclass(frozen=True, repr=False)
class Tabulation:
    """For each item of the list, the values of the loop's variables, or else the item; and its result."""

    columns: list[str]
    cases: list[list[str]]
    results: list[Result]

    def rows(self) -> list[list[str]]:
        return [[*case, in_short(result)] for case, result in zip(self.cases, self.results, strict=True)]

    def __repr__(self) -> str:
        return "\n".join(map("\t".join, (self.columns, *self.rows())))


def is_list_of_queries(text: str) -> bool:
    if not text.lstrip().startswith("["):
        return False
    term = parse(text)
    is_list = is_op(term, "list") or (isinstance(term, Binder) and term.kind == "list")
    return is_list and any(isinstance(node, Call) for node in subterms(term))


def _cases(listed: Term) -> Iterator[tuple[list[str], Term]]:
    if not isinstance(listed, Binder):
        yield from (([str(item)], item) for item in listed.children)
        return
    for values in assignments(listed.variables, {}):
        if all(holds(condition, values) for condition in listed.conditions):
            given = {name: literal(number) for name, number in values.items()}
            yield list(map(str, given.values())), substitute(listed.body, given)


def tabulate(questions: str, *, timeout: float = DEFAULT_TIMEOUT) -> Tabulation:
    """Answer each item of a list. The items share `timeout`.

    >>> tabulate("[growth({x: x >= a}, n) for n in 1..2]").rows()
    [['1', '2'], ['2', '3']]
    """
    if not is_list_of_queries(questions):
        raise InputError("this is no list of queries", fix="Write [vc(halfspaces(d)) for d in 1..4].")
    listed, end = parse(questions), now() + seconds_allowed(timeout)
    try:
        cases = list(itertools.islice(_cases(listed), _MOST_ROWS + 1))
    except Rejected as refusal:
        raise InputError(f"the list cannot be written out: {refusal}") from None
    if len(cases) > _MOST_ROWS:
        raise InputError(f"the list is past the limit of {_MOST_ROWS} rows")
    results = []
    for done, (_, question) in enumerate(cases):
        source, share = str(question), (end - now()) / min(3, len(cases) - done)
        late = Result(source, "unknown", reason="no time was left; allow more with --timeout")
        results.append(put(source, (source,), share) if share > 0 else late)
    columns = [*listed.names, str(listed.body)] if isinstance(listed, Binder) else ["question", "answer"]
    return Tabulation(columns, [case for case, _ in cases], results)
