"""The deadline of a question, and the budgets of work that its methods run under.

A budget counts seconds of computation, so a busy machine changes how long an answer takes, not what it is.
"""

import contextlib
import gc
import logging
import math
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

DEFAULT_TIMEOUT = 30.0

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)
_allowance: ContextVar[float] = ContextVar("allowance", default=math.inf)  # the work that the deadline admits
_budget: ContextVar[float] = ContextVar("budget", default=math.inf)
_work_paused: ContextVar[float] = ContextVar("work paused", default=0.0)
_seconds_paused: ContextVar[float] = ContextVar("paused", default=0.0)
# A worker's line to its parent. It takes the kind of a message, and its content.
listener: ContextVar[Callable[[str, Any], None] | None] = ContextVar("listener", default=None)


class OutOfTime(Exception):
    """The deadline has passed, or the innermost `limit` is spent."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C. `result` is what the call would have returned, as far as it had got."""

    def __init__(self, result: Any = None) -> None:
        super().__init__()
        self.result = result


def now() -> float:
    """Seconds on the clock that deadlines are set by, which leaves out every pause."""
    return time.monotonic() - _seconds_paused.get()


class _Collections:
    """In a large process one full collection of garbage could use up a method's budget, so none counts."""

    seconds = _started = 0.0

    def __call__(self, phase: str, details: dict[str, int]) -> None:
        if details["generation"] == 2 and phase == "start":
            self._started = time.process_time()
        elif details["generation"] == 2:
            self.seconds += time.process_time() - self._started


gc.callbacks.append(_collections := _Collections())


def _computed() -> float:
    return time.process_time() - _collections.seconds


def work() -> float:
    """Seconds that this process has computed for, on all its threads."""
    return _computed() - _work_paused.get()


def remaining() -> float:
    """The work that is left to share out."""
    return min(_budget.get() - work(), max(_allowance.get() - work(), _deadline.get() - now()))


def check() -> None:
    if now() >= _deadline.get() or (_budget.get() < math.inf and work() >= _budget.get()):
        raise OutOfTime


@contextlib.contextmanager
def _shortened(end: ContextVar[float], to: float) -> Iterator[None]:
    token = end.set(min(end.get(), to))
    try:
        yield
    finally:
        end.reset(token)


@contextlib.contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """The time that a user will wait."""
    with _shortened(_deadline, now() + seconds), _shortened(_allowance, work() + seconds):
        yield


def limit(seconds: float) -> contextlib.AbstractContextManager[None]:
    """A budget of work for a block. Never yield from a generator inside one."""
    return _shortened(_budget, work() + seconds)


@contextlib.contextmanager
def attempt(seconds: float) -> Iterator[None]:
    """Like `limit`, but running out of this share just ends the block."""
    with contextlib.suppress(OutOfTime), limit(seconds):
        yield
    check()


@contextlib.contextmanager
def paused() -> Iterator[None]:
    """Keep a block's time out of every deadline, here and in the parent."""
    start, done = now(), work()
    _tell("paused")
    try:
        yield
    finally:
        _seconds_paused.set(time.monotonic() - start)
        _work_paused.set(_computed() - done)
        _tell("resumed")


def _tell(kind: str, content: Any = None) -> None:
    if send := listener.get():
        send(kind, content)


def report_progress(text: str) -> None:
    """Tell whoever waits for the answer what a long search is doing."""
    _tell("progress", text)


def announce(text: str) -> None:
    """Explain a wait, even to a user who sees no progress line."""
    if listener.get():
        _tell("announcement", text)
    else:
        logging.getLogger("workbench").warning(text)
