"""How a search is run: on how many threads, and whether compiled. No answer or witness depends on it."""

import collections
import contextlib
import os
import sys
import threading
from collections.abc import Hashable, Iterator
from concurrent import futures

from workbench import clock

_PYTHON_CELLS = 1 << 13
_PYTHON_SECONDS, _UNNOTICED_SECONDS = 0.5, 0.02  # the first is about what loading a compiled kernel takes
_spent_in_python: dict[Hashable, float] = collections.defaultdict(float)


def thread_count() -> int:
    """WORKBENCH_THREADS, or else every core that this process may use."""
    threading.stack_size(1 << 26)  # a kernel calls itself for each point of a witness
    wanted = os.environ.get("WORKBENCH_THREADS", "")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(wanted) if wanted.isdecimal() and int(wanted) else cores


@contextlib.contextmanager
def spared_numba(kernel: Hashable, cells: int) -> Iterator[bool]:
    """Whether to try a search in Python first. The block ends when that has taken too long."""
    start, is_tiny = clock.work(), cells <= _PYTHON_CELLS and _spent_in_python[kernel] < _PYTHON_SECONDS
    try:
        with clock.attempt(_PYTHON_SECONDS):
            yield is_tiny
    finally:
        spent = clock.work() - start - _UNNOTICED_SECONDS if is_tiny else _PYTHON_SECONDS
        _spent_in_python[kernel] += max(0.0, spent)


def wait_for(work: futures.Future, progress: str) -> None:
    """It raises `OutOfTime` at the deadline."""
    clock.check()
    while futures.wait([work], 0.1).not_done:
        clock.check()
        clock.report_progress(progress)


@contextlib.contextmanager
def deep_recursion(more: int) -> Iterator[None]:
    sys.setrecursionlimit((limit := sys.getrecursionlimit()) + more)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
