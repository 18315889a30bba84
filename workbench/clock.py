"""The soft deadline that searches consult. The hard one is the death of the worker process."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar

DEFAULT_TIMEOUT = 30.0

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)
progress_listener: ContextVar[Callable[[str], None] | None] = ContextVar("progress", default=None)


class OutOfTime(Exception):
    """The time that the innermost `limit` allowed has passed."""


def remaining() -> float:
    return _deadline.get() - time.monotonic()


def check() -> None:
    if remaining() <= 0:
        raise OutOfTime


@contextlib.contextmanager
def limit(seconds: float) -> Iterator[None]:
    """Shorten the deadline for a block. Never yield from a generator inside one."""
    token = _deadline.set(min(_deadline.get(), time.monotonic() + seconds))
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


def report_progress(text: str) -> None:
    """Tell whoever waits for the answer what a long search is doing."""
    if listener := progress_listener.get():
        listener(text)
