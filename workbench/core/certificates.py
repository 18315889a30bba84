"""The certificate format: JSON, with each term as text of the language."""

import functools
import inspect
import json
import os
import types
import typing
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from ..checker.errors import Rejected, require
from ..checker.registry import all_rules
from ..language.errors import InputError
from ..language.limits import MAX_CERTIFICATE_NESTING, MAX_FILE_BYTES
from ..language.parser import parse
from ..language.reach import Allowed, Reach, loaded_paths, located
from ..language.terms import Term
from .files import fingerprint, write_whole
from .steps import Step, in_order, rests_on

VERSION = 1
READER = 2  # it rises when some text comes to be read otherwise; the first release wrote none
_FIELDS = {"query": str, "answer": dict, "files": dict, "steps": list}


@dataclass(frozen=True)
class Entry:
    """A step as a certificate states it, not yet believed."""

    rule: str
    claim: Term
    data: Mapping[str, Any]
    premises: list[int]


def _readable(text: str) -> str:
    """The text of a term, if it is within the limits that `verify` reads it with."""
    if len(text) > 2 * MAX_CERTIFICATE_NESTING:  # a shorter one can pass none
        parse(text, limit=MAX_FILE_BYTES, nesting=MAX_CERTIFICATE_NESTING)
    return text


def _encoded(data: Any) -> Any:
    if isinstance(data, Term):
        return _readable(str(data))
    if isinstance(data, Mapping):
        return {key: _encoded(part) for key, part in data.items()}
    return [_encoded(part) for part in data] if isinstance(data, list | tuple) else data


def save(
    query: str,
    answer: Mapping[str, Any],
    files: Mapping[str, str],
    conclusions: Iterable[Step],
    path: str | os.PathLike[str],
) -> None:
    if not rests_on(conclusions := list(conclusions)):
        raise InputError(f"an answer that is {answer['status']} has no certificate")
    positions = {step: position for position, step in enumerate(in_order(conclusions))}
    steps = (
        {
            "rule": step.rule,
            "claim": _encoded(step.claim),
            "data": _encoded(step.data),
            "premises": [positions[premise] for premise in step.premises],
        }
        for step in positions
    )
    try:
        derivation = '"steps": [\n' + ",\n".join(map(json.dumps, steps)) + "\n]"
    except InputError as error:
        raise InputError(f"{path} was not written, since `verify` could not read it: {error.cause}") from None
    # The witness is only for people, so it gives way.
    for stated in (answer, {**answer, "witness": {}}):
        head = {"version": VERSION, "reader": READER, "query": query, "answer": stated, "files": dict(files)}
        lines = [f"{json.dumps(key)}: {json.dumps(part)}" for key, part in head.items()]
        if len(content := ("{\n" + ",\n".join((*lines, derivation)) + "\n}\n").encode()) <= MAX_FILE_BYTES:
            return write_whole(path, content)
    limit = f"the limit of {MAX_FILE_BYTES:,} that `verify` reads"
    raise InputError(f"{path} was not written: its {len(content):,} bytes are past {limit}")


def load(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The certificate's JSON, with its version and top-level fields checked."""
    try:
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is past the limit of {MAX_FILE_BYTES:,} bytes")
        content = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from None
    if not isinstance(document, dict) or "version" not in document:
        raise InputError(f"{path} is not a certificate: it has no version")
    if type(document["version"]) is not int or document["version"] != VERSION:
        cause = f"{path} has format version {document['version']!r:.40}, and this release reads {VERSION}"
        raise InputError(cause, fix="Upgrade the workbench.")
    for name, kind in _FIELDS.items():
        if not isinstance(document.get(name), kind):
            raise InputError(f"{path} is not a certificate: its {name!r} is missing or malformed")
    return document


def data_files(files: Mapping[str, Any], path: str, allow: Allowed = ()) -> dict[str, str]:
    """Where each file lies that the certificate at this path lists: beside it, or in the working folder."""
    reach, places = Reach(os.path.dirname(path), allow), {}
    for name, digest in files.items():
        candidates = reach.files(name, PureWindowsPath(name).name)  # which splits at both kinds of slash
        if not (place := next((each for each in candidates if fingerprint(each) == digest), None)):
            raise Rejected(f"the loaded file {name} has changed since the answer was made")
        places[name] = place
    return places


def decoded(data: Any, annotation: Any) -> Any:
    """JSON as the type that a rule declares for it."""
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (types.UnionType, typing.Union):
        return None if data is None and type(None) in parts else decoded(data, parts[0])
    expected = str if annotation is Term else list if origin is tuple else origin or annotation
    require(type(data) is expected, f"{data!r:.60} stands where a {expected.__name__} is needed")
    if annotation is Term:
        term = parse(data, limit=MAX_FILE_BYTES, nesting=MAX_CERTIFICATE_NESTING)
        for name in loaded_paths(term) if "load" in data else ():
            located(name)
        return term
    if origin is dict:
        return {key: decoded(part, parts[1]) for key, part in data.items()}
    if origin is tuple and ... not in parts:
        require(len(data) == len(parts), "a tuple has the wrong length")
        return tuple(map(decoded, data, parts))
    return origin(decoded(part, parts[0]) for part in data) if origin else data


@functools.cache
def _annotations(rule: str) -> dict[str, Any]:
    return typing.get_type_hints(all_rules()[rule])


def entry(stated: Any) -> Entry:
    match stated:
        case {"rule": str(rule), "claim": claim, "data": dict(data), "premises": premises}:
            require(rule in all_rules(), f"there is no rule {rule!r:.60}")
            try:
                inspect.signature(all_rules()[rule]).bind(claim, **data)
            except TypeError as error:
                raise Rejected(f"the data do not fit the rule: {error}") from None
            data = {name: decoded(part, _annotations(rule)[name]) for name, part in data.items()}
            return Entry(rule, decoded(claim, Term), data, decoded(premises, list[int]))
    raise Rejected("a step needs a rule, a claim, data and premises")
