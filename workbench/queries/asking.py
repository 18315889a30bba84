"""Put a question to a worker, and wait no longer than its deadline."""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ..backends import worker
from ..clock import DEFAULT_TIMEOUT
from ..core.goals import Hints
from ..core.result import Result
from ..language.errors import InputError
from ..language.limits import MAX_CHARACTERS, MAX_SECONDS

if TYPE_CHECKING:
    from ..verify import Verdict


def seconds_allowed(timeout: float) -> float:
    if (
        isinstance(timeout, bool)
        or not isinstance(timeout, int | float)
        or math.isnan(timeout)
        or timeout <= 0
    ):
        raise InputError(f"the timeout must be a positive number of seconds, not {timeout!r}")
    return min(timeout, MAX_SECONDS)


def _why_stopped(ending: worker.Ending, timeout: float) -> str:
    return {
        "timeout": f"the time limit of {timeout:g} s was reached; allow more with --timeout or timeout=",
        "interrupted": "it was interrupted",
        "crashed": "the worker process died, perhaps for lack of memory",
    }[ending]


def put(
    source: str,
    pieces: Sequence[str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    hints: Hints | None = None,
    progress: worker.Progress | None = None,
) -> Result:
    """The answer to a text. `pieces` are the parts of it that a user typed; by default, all of it."""
    pieces = [source] if pieces is None else pieces
    if sum(map(len, pieces)) > MAX_CHARACTERS:
        raise InputError(
            f"the text is past the limit of {MAX_CHARACTERS:,} characters", fix="Put data in a file."
        )
    outcome = worker.run(
        "workbench.queries.answering:answer", (source, pieces, hints), seconds_allowed(timeout), progress
    )
    result: Result = Result(source, "unknown") if outcome.value is None else outcome.value
    result = replace(result, interrupted=outcome.ending == "interrupted")
    if outcome.ending == "finished" or result.status not in ("unknown", "bounded"):
        return result
    why = _why_stopped(outcome.ending, timeout)
    if result.status == "bounded":
        return replace(result, notes=(why, *result.notes))
    return replace(result, reason=f"{why}; {result.reason}" if result.reason else why)


def verify_certificate(path: str | os.PathLike[str], *, timeout: float = 10 * DEFAULT_TIMEOUT) -> "Verdict":
    """Replay a saved certificate. The verdict is true only if its steps establish its answer."""
    from ..verify import Verdict

    outcome = worker.run("workbench.verify:replay", (os.fspath(path),), seconds_allowed(timeout))
    verdict: Verdict | None = outcome.value
    return Verdict("unfinished", _why_stopped(outcome.ending, timeout)) if verdict is None else verdict
