"""The certificate file: a question, its answer, and the derivation between them, as JSON."""

import contextlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

from ..checker.errors import Rejected
from ..checker.steps import Step, rests_on
from ..checker.theory import theorem
from ..reading.errors import InputError
from ..reading.limits import MAX_FILE_BYTES
from ..reading.reach import Allowed, Reach
from ..theories.library import entries
from .files import fingerprint, write_whole
from .writing import Writer

VERSION = 2
REVISION = 3  # of the rules, procedures and theorems that steps may name; a file with none has the first
_FIELDS = {"query": str, "answer": dict, "files": dict, "steps": list}


def is_current(document: Mapping[str, Any]) -> bool:
    return bool(document["version"] == VERSION and document.get("revision") == REVISION)


def _is_assumed(name: str) -> bool:
    with contextlib.suppress(Rejected):
        return name not in entries() and bool(theorem(name))
    return False


def cited_theorems(conclusions: Iterable[Step]) -> dict[str, str]:
    """The statement of each theorem that a derivation cites."""
    names = (kind.removeprefix("theorem:") for kind in rests_on(conclusions) if kind.startswith("theorem:"))
    return {name: str(theorem(name).statement) for name in names if name in entries() or _is_assumed(name)}


def save(
    query: str,
    answer: Mapping[str, Any],
    files: Mapping[str, str],
    conclusions: Iterable[Step],
    path: str | os.PathLike[str],
) -> None:
    if not rests_on(conclusions := list(conclusions)):
        raise InputError(f"an answer that is {answer['status']} has no certificate")
    writer, theorems = Writer(), cited_theorems(conclusions)
    assumed = {name: writer.stored(theorem(name).statement) for name in theorems if name not in entries()}
    try:
        lists = {"steps": writer.steps(conclusions), "terms": writer.terms}
    except Rejected as error:
        raise InputError(f"{path} was not written, since `verify` could not read it: {error}") from None
    derivation = ",\n".join(
        f'"{key}": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]" for key, rows in lists.items()
    )
    explicit = {
        "statements": [str(step.claim) for step in conclusions],
        "theorems": theorems,
        **({"assumed": assumed} if assumed else {}),
    }
    # The witness is only for people, so it gives way.
    for stated in (answer, {**answer, "witness": {}}):
        head = {"version": VERSION, "revision": REVISION, "query": query, "answer": stated}
        head |= {"files": dict(files), **explicit}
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
    if type(document["version"]) is not int or not 1 <= document["version"] <= VERSION:
        cause = (
            f"{path} has format version {document['version']!r:.40}, and this release reads 1 to {VERSION}"
        )
        raise InputError(cause, fix="Upgrade the workbench.")
    if document.get("revision", 1) not in range(1, REVISION + 1):
        cause = f"{path} has revision {document['revision']!r:.40}, and this release reads 1 to {REVISION}"
        raise InputError(cause, fix="Upgrade the workbench.")
    for name, kind in (_FIELDS | ({"terms": list} if document["version"] > 1 else {})).items():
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
