"""Put a question to a worker, and wait no longer than its deadline."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from ..backends import worker
from ..clock import DEFAULT_TIMEOUT, Interrupted
from ..prover.goals import Hints
from ..reading.errors import InputError
from ..reading.limits import MAX_CHARACTERS, MAX_SECONDS
from ..reading.reach import Allowed, allowed_paths
from ..results.result import Result

if TYPE_CHECKING:
    from .verification import Verdict

P = ParamSpec("P")
T = TypeVar("T")

INTERRUPTED = "it was interrupted"


def seconds_allowed(timeout: float) -> float:
    if isinstance(timeout, bool) or not (isinstance(timeout, Real) and timeout > 0):
        raise InputError(f"the timeout must be a positive number of seconds, not {timeout!r}")
    return float(min(timeout, MAX_SECONDS))


def _why_stopped(ending: worker.Ending, timeout: float) -> str:
    return {
        "timeout": f"the time limit of {timeout:g} s was reached; allow more with --timeout or timeout=",
        "crashed": "the worker process died, perhaps for lack of memory",
    }[ending]


def _cut_short(result: Result | None, source: str, why: str) -> Result:
    if result is None:
        return Result(source, "unknown", reason=why)
    if result.status == "bounded":
        return replace(result, notes=(why, *result.notes))
    if result.status == "unknown":
        return replace(result, reason=f"{why}; {result.reason}" if result.reason else why)
    return result


def so_far(function: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
    """What a call returns or, on Ctrl-C, what it has found. For a command, which then prints and ends."""
    try:
        return function(*arguments, **options)
    except Interrupted as stop:
        return stop.result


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
    job = "workbench.queries.answering:answer"
    try:
        outcome = worker.run(job, (source, pieces, hints), seconds_allowed(timeout), progress)
    except Interrupted as stop:
        stop.result = _cut_short(stop.result, source, INTERRUPTED)
        raise
    if outcome.ending == "finished":
        return Result(source, "unknown") if outcome.value is None else outcome.value
    return _cut_short(outcome.value, source, _why_stopped(outcome.ending, float(timeout)))


def verify_certificate(
    path: str | os.PathLike[str], *, timeout: float = 10 * DEFAULT_TIMEOUT, allow: Allowed = ()
) -> "Verdict":
    """Replay a saved certificate. The verdict is true only if its steps establish its answer.

    Its data must lie under its own folder, the working folder, or a path in `allow`.
    """
    from .verification import Verdict

    arguments = os.fspath(path), allowed_paths(allow)
    try:
        outcome = worker.run("workbench.queries.verification:replay", arguments, seconds_allowed(timeout))
    except Interrupted as stop:
        stop.result = Verdict("unfinished", INTERRUPTED)
        raise
    verdict: Verdict | None = outcome.value
    return Verdict("unfinished", _why_stopped(outcome.ending, float(timeout))) if verdict is None else verdict
