"""Files that the workbench writes or fingerprints."""

import hashlib
import os
import uuid
from pathlib import Path

from ..language.errors import InputError
from ..language.terms import Call, Term, Text, subterms


def write_whole(path: str | os.PathLike[str], content: bytes) -> None:
    """Replace the file at once, so that a failure leaves the old one."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    try:
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(content)  # a pipe or a device cannot be replaced
            return
        try:
            draft.write_bytes(content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def fingerprints(question: Term) -> dict[str, str]:
    """The SHA-256 of each file that the question loads."""
    found = {}
    for node in subterms(question):
        match node:
            case Call("load", (Text(path),)):
                if not os.path.isfile(path):
                    raise InputError(
                        f"there is no file {path}", node.place, "Paths start at the working folder."
                    )
                try:
                    with open(path, "rb") as stream:
                        found[path] = hashlib.file_digest(stream, "sha256").hexdigest()
                except OSError as error:
                    raise InputError(f"cannot read {path}: {error.strerror}", node.place) from None
    return found
