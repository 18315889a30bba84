"""A folder with a certificate for each claim, so that the next check need not search again."""

import hashlib
import os
from pathlib import Path

from ..backends import worker
from ..prover.goals import Hints
from ..reading.errors import InputError
from ..reading.reach import AnyPath
from ..results.result import Result
from .chapters import Claim


def prepared(folder: AnyPath | None) -> str | None:
    """The folder by its full path, made if it is missing."""
    if folder is None:
        return None
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    return os.path.realpath(folder)


def path_for(claim: Claim, folder: str) -> str:
    """The name follows the claim's text and its hints, and not its line, so that it may move."""
    key = repr((claim.source, claim.entry.kind == "show", claim.entry.induction, claim.entry.using))
    key += "".join(repr((line.text, line.induction, line.using)) for line in claim.entry.calc)
    digest = hashlib.sha256(key.encode(errors="backslashreplace")).hexdigest()[:16]
    return os.path.join(folder, f"{Path(claim.entry.path).stem[:100]}-{digest}.json")


def replayed(claim: Claim, path: str, hints: Hints, timeout: float) -> Result | None:
    """Nothing in the file is believed: the checker makes each step again."""
    if not os.path.isfile(path):
        return None
    job = "workbench.queries.verification:recalled"
    found: Result | None = worker.run(job, (path, claim.source, hints.assumed), timeout).value
    return found
