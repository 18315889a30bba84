"""The soft deadline that searches consult. The hard one is the death of the worker process."""

import contextlib
import logging
import math
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

DEFAULT_TIMEOUT = 30.0

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)
_seconds_paused: ContextVar[float] = ContextVar("paused", default=0.0)
# A worker's line to its parent. It takes the kind of a message, and its content.
listener: ContextVar[Callable[[str, Any], None] | None] = ContextVar("listener", default=None)


class OutOfTime(Exception):
    """The time that the innermost `limit` allowed has passed."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C. `result` is what the call would have returned, as far as it had got."""

    def __init__(self, result: Any = None) -> None:
        super().__init__()
        self.result = result


def now() -> float:
    """Seconds on the clock that deadlines are set by, which leaves out every pause."""
    return time.monotonic() - _seconds_paused.get()


def remaining() -> float:
    return _deadline.get() - now()


def check() -> None:
    if remaining() <= 0:
        raise OutOfTime


@contextlib.contextmanager
def limit(seconds: float) -> Iterator[None]:
    """Shorten the deadline for a block. Never yield from a generator inside one."""
    token = _deadline.set(min(_deadline.get(), now() + seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


@contextlib.contextmanager
def attempt(seconds: float) -> Iterator[None]:
    """Like `limit`, but running out of this share just ends the block."""
    with contextlib.suppress(OutOfTime), limit(seconds):
        yield
    check()


@contextlib.contextmanager
def paused() -> Iterator[None]:
    """Keep a block's time out of every deadline, here and in the parent."""
    start = now()
    _tell("paused")
    try:
        yield
    finally:
        _seconds_paused.set(time.monotonic() - start)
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
