"""Whether a certificate establishes its answer."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from .. import clock
from ..checker.answers import asserted, definedness
from ..checker.errors import GaveUp, Rejected, require
from ..checker.replay import Reader
from ..checker.steps import Step, conclusions, rests_on
from ..checker.terms import Call, Term, fresh
from ..checker.theory import Theorem, assuming
from ..reading.conventions import read
from ..reading.errors import InputError
from ..reading.limits import MAX_FILE_BYTES
from ..reading.parser import parse
from ..reading.reach import Allowed, loaded_paths, located, only
from ..results import certificates
from ..results.files import fingerprints
from ..results.result import Result
from ..theories.library import entries
from .migration import readings, rederived, stored_term

_MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


@dataclass(frozen=True)
class Verdict:
    """Whether a certificate establishes its answer.

    It is `unfinished` if replay ran out of time, and `conditional` if the steps cite assumptions of its own.
    """

    status: Literal["accepted", "conditional", "rejected", "unfinished"]
    reason: str

    def __bool__(self) -> bool:
        return self.status == "accepted"


def _question_of(document: Mapping[str, Any]) -> Term:
    """A certificate is about its reading. The query of an old one may be text that is now read otherwise."""
    reading = document["answer"].get("reading")
    is_current = certificates.is_current(document)
    try:
        typed = read(parse(document["query"], limit=MAX_FILE_BYTES))
    except InputError:
        if is_current:
            raise
        return read(stored_term(reading))
    if str(typed) == reading:
        return typed
    question = read(stored_term(reading))
    is_settled = is_current or str(typed) == document["query"]  # all readers agree on a printed term
    require(not is_settled or str(typed) == str(question), "the stated reading is not that of the query")
    return question


def _ends(answer: Mapping[str, Any]) -> list[Term | None]:
    return [
        None if answer.get(name) is None else stored_term(answer[name])
        for name in ("value", "lower", "upper")
    ]


def _reader_of(document: Mapping[str, Any]) -> Reader:
    reader = Reader(document["terms"] if document["version"] > 1 else [])
    for term in reader.terms:
        if isinstance(term, Call) and term.name == "load":
            for name in loaded_paths(term):
                located(name)
    return reader


def _facts(question: Term, answer: Mapping[str, Any]) -> list[Term]:
    return [*asserted(question, answer["status"], *_ends(answer)), *definedness(question, answer["status"])]


def _migrated(document: Mapping[str, Any], reader: Reader, question: Term) -> tuple[Term, tuple[Step, ...]]:
    failures = []
    for reading in readings(question):
        try:
            facts = _facts(reading, document["answer"])
            return reading, conclusions(facts, rederived(document, reader, reading, facts))
        except Rejected as failure:
            failures.append(failure)
    raise failures[0]


def _with_own_names(document: Mapping[str, Any]) -> Mapping[str, Any]:
    """A later release may take the name of a user's assumption, which then gets another."""
    assumed = document.get("assumed", {})
    new = {name: fresh(f"{name}_assumed", {*entries(), *assumed}) for name in assumed if name in entries()}
    if not new:
        return document

    def renamed(step: Any) -> Any:
        match step:
            case {"rule": "cite", "data": {"name": str(name)} as data} if name in new:
                return step | {"data": {**data, "name": new[name]}}
        return step

    own = {new.get(name, name): statement for name, statement in assumed.items()}
    return {**document, "revision": 1, "assumed": own, "steps": list(map(renamed, document["steps"]))}


def _checked(document: Mapping[str, Any]) -> tuple[Term, tuple[Step, ...], list[Theorem]]:
    """The question that a certificate answers; its conclusions, each made again; and its own assumptions."""
    question, answer = _question_of(document), document["answer"]
    is_listed = fingerprints(question).items() <= document["files"].items()
    require(is_listed, "a loaded file has changed since the answer was made")
    reader = _reader_of(document)
    assumed = [Theorem(name, reader.terms[at]) for name, at in document.get("assumed", {}).items()]
    require(
        not any(own.name in entries() or own.statement.free for own in assumed), "an assumption is malformed"
    )
    with assuming(assumed):
        if not certificates.is_current(document):
            return *_migrated(document, reader, question), assumed
        found = conclusions(_facts(question, answer), reader.replayed(document["steps"]))
        require(document.get("theorems") == certificates.cited_theorems(found), "a theorem is misquoted")
    require(answer.get("rests_on") == list(rests_on(found)), "the answer misstates what it rests on")
    require(document.get("statements") == [str(step.claim) for step in found], "a statement is misquoted")
    return question, found, assumed


def replayed(document: Mapping[str, Any]) -> tuple[Step, ...]:
    """The conclusions of a certificate. The answer's own come first."""
    return _checked(document)[1]


def _established(document: Mapping[str, Any], question: Term, found: tuple[Step, ...]) -> str:
    """The whole answer, printed from its terms: the file's own text may be padded to mislead."""
    answer = document["answer"]
    values = [str(end) for end in _ends(answer) if end is not None]
    said = f"{question} is {answer['status']}{': ' * bool(values)}{' to '.join(values)}"
    if question.free:
        said += f"; that is, {' and '.join(f'({step.claim})' for step in found[: len(values) or 1])}"
    unchecked = ""
    if not certificates.is_current(document):
        origin = "format 1" if document["version"] == 1 else "an earlier revision of the rules"
        said, unchecked = f"{said}; re-derived from {origin}", "the query's text, steps, rests_on, "
    return (
        f"{said}; it rests on {', '.join(rests_on(found))}; "
        f"not checked: {unchecked}reason, explanation, notes, witness"
    )


def recalled(path: str, source: str, assumed: Sequence[Theorem]) -> Iterator[Result]:
    """A worker's job: the answer that a certificate establishes to just this text, if it assumes no more."""
    from .answering import answer

    blank = next(answer(source, [source]))
    with contextlib.suppress(Rejected, InputError, *_MALFORMED), only({name: name for name in blank.files}):
        question, found, own = _checked(document := certificates.load(path))
        if str(question) == str(blank.question) and set(own) <= set(assumed):
            value, lower, upper = _ends(stated := document["answer"])
            settled = replace(blank, status=stated["status"], steps=found)
            yield replace(settled, value_term=value, lower_term=lower, upper_term=upper)


def replay(path: str, allow: Allowed = ()) -> Iterator[Verdict]:
    """The worker's job behind `workbench verify`."""
    document: Mapping[str, Any] = certificates.load(path)
    try:
        with only(certificates.data_files(document["files"], path, allow)):
            question, found, own = _checked(document := _with_own_names(document))
    except clock.OutOfTime:
        raise
    except (Rejected, InputError) as error:
        yield Verdict("unfinished" if isinstance(error, GaveUp) else "rejected", str(error))
    except _MALFORMED as error:
        # A rule that is handed a term of a shape that no method makes has accepted nothing.
        yield Verdict("rejected", f"a step is malformed ({type(error).__name__}: {error})")
    else:
        cited = (each for each in own if f"theorem:{each.name}" in rests_on(found))
        assumed = "".join(f"assuming {each.name} ({each.statement}), " for each in cited)
        yield Verdict(
            "conditional" if assumed else "accepted", assumed + _established(document, question, found)
        )
