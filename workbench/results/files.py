"""Files that the workbench writes or fingerprints."""

import contextlib
import hashlib
import os
import shutil
import uuid
from collections.abc import Hashable, Iterable
from pathlib import Path

from ..checker.terms import Call, Term, Text, subterms
from ..reading.errors import InputError
from ..reading.reach import AnyPath, located


def _identity(path: AnyPath) -> Hashable:
    """One value for all the names of a file, whether or not it exists yet."""
    try:
        status = os.stat(path)
    except OSError:
        return os.path.normcase(os.path.realpath(path))
    return status.st_dev, status.st_ino


def _is_stream(path: AnyPath) -> bool:
    """A pipe or a device is written to, and never replaced."""
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def refuse_overlap(outputs: Iterable[AnyPath | None], inputs: Iterable[AnyPath] = ()) -> None:
    """No output may be an input or another output, under any name. None is an output that is not wanted."""
    taken = {_identity(path): f"{path}, which is an input" for path in inputs}
    for path in outputs:
        if path is not None and not _is_stream(path):
            if (identity := _identity(path)) in taken:
                raise InputError(
                    f"writing {path} would replace {taken[identity]}", fix="Choose another name."
                )
            taken[identity] = f"{path}, which is another output"


def _take_permissions(draft: Path, target: Path) -> None:
    status = target.stat()
    for owner in (-1, status.st_uid) if hasattr(os, "chown") else ():
        with contextlib.suppress(OSError):  # only root may give a file away
            os.chown(draft, owner, status.st_gid)
    shutil.copymode(target, draft)


def write_whole(path: AnyPath, content: bytes) -> None:
    """Replace the file at once, so that a failure leaves the old one. It keeps its mode."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    try:
        if _is_stream(path):
            Path(path).write_bytes(content)
            return
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    _take_permissions(draft, target)
                stream.write(content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def fingerprint(path: str, place: int | None = None) -> str:
    """The file's SHA-256."""
    if not os.path.isfile(path):
        raise InputError(f"there is no file {path}", place, "Paths start at the working folder.")
    try:
        with open(path, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", place) from None


def fingerprints(question: Term) -> dict[str, str]:
    """The fingerprint of each file that the question loads."""
    found = {}
    for node in subterms(question):
        match node:
            case Call("load", (Text(path),)):
                found[path] = fingerprint(located(path), node.place)
    return found
