"""Run a kernel on every core, with progress and a deadline.

A kernel is a plain function `kernel(control, found, *arguments)`. It takes numbered tasks from `control`
until one succeeds, writes its witness to `found`, and returns that task's number, or else -1. The same
source runs in Python, which spares a tiny class the import of numba, and compiled.
"""

import collections
import os
import time
from collections.abc import Callable, Iterator
from concurrent import futures
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench import clock

Array = NDArray[np.integer]
Arrays = tuple[Array, ...]
Kernel = Callable[..., int]
# numba compiles a function anew for each literal argument, unless it is wrapped in `int64`.
int64: Callable[..., int] = np.int64  # type: ignore[assignment]
unsigned: Callable[..., int] = np.uint64  # type: ignore[assignment]  # an index with no test for a sign

NEXT, LIMIT = 0, 8  # the slots of `control`, a cache line apart: tasks from the limit on are not wanted
_PYTHON_CELLS = 1 << 13
_PYTHON_SECONDS, _UNNOTICED_SECONDS = 0.5, 0.02  # the first is about what loading a compiled kernel takes
_ALONE_SECONDS, _POLL_SECONDS, _REPORT_SECONDS = 0.001, 0.05, 0.5
_spent_in_python: dict[Kernel, float] = collections.defaultdict(float)


def popcount(word: int) -> int:
    return (int(word) & (1 << 64) - 1).bit_count()


def take(control: Array) -> int:
    """The next task. Compiled, this is atomic; in Python there is a single thread."""
    control[NEXT] += 1
    return int(control[NEXT]) - 1


def tasks(control: Array) -> Iterator[int]:
    task = take(control)
    while task < control[LIMIT]:
        yield task
        task = take(control)


def thread_count() -> int:
    """WORKBENCH_THREADS, or else every core that this process may use."""
    wanted = os.environ.get("WORKBENCH_THREADS", "")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(wanted) if wanted.isdecimal() and int(wanted) else cores


class Job(NamedTuple):
    """`cells` is the size of the class's table, `room` that of a witness, and `what` is for people."""

    kernel: Kernel
    arguments: tuple[object, ...]
    tasks: int
    cells: int
    room: int
    what: str


def _run(kernel: Kernel, job: Job, threads: int) -> list[tuple[int, Array]]:
    control = np.zeros(2 * LIMIT, np.int64)
    control[LIMIT] = job.tasks

    def work() -> tuple[int, Array]:
        with np.errstate(over="ignore"):
            task = kernel(control, found := np.zeros(job.room, np.int64), *job.arguments)
        if task >= 0:  # earlier tasks go on, so that the witness does not depend on the threads
            control[LIMIT] = min(control[LIMIT], task)
        return task, found

    pool = futures.ThreadPoolExecutor(threads)
    started, reported = [pool.submit(work)], time.monotonic()
    try:
        while futures.wait(started, _ALONE_SECONDS if len(started) < threads else _POLL_SECONDS).not_done:
            clock.check()
            if 0 < control[NEXT] < control[LIMIT]:  # the others join only a search that is not over at once
                started += [pool.submit(work) for _ in range(len(started), threads)]
            if time.monotonic() - reported > _REPORT_SECONDS:
                reported = time.monotonic()
                clock.report_progress(f"{job.what}: branch {min(control[NEXT], job.tasks)} of {job.tasks}")
        return [each.result() for each in started]
    finally:
        control[LIMIT] = -1
        pool.shutdown(wait=False)


def outcomes(job: Job) -> list[tuple[int, Array]]:
    """What each thread returned and found. It raises `OutOfTime` rather than return a partial search."""
    clock.check()
    if job.cells <= _PYTHON_CELLS and _spent_in_python[job.kernel] < _PYTHON_SECONDS:
        start = clock.work()
        try:
            with clock.attempt(_PYTHON_SECONDS):
                return _run(job.kernel, job, 1)
        finally:
            _spent_in_python[job.kernel] += max(0.0, clock.work() - start - _UNNOTICED_SECONDS)
    with clock.paused():  # loading and compiling are no part of the search's time
        from .compiling import compiled

        entry, words = compiled(job.kernel), np.zeros(0, np.int64)
        entry.compile(tuple(map(entry.typeof_pyval, (words, words, *job.arguments))))
    _spent_in_python[job.kernel] = _PYTHON_SECONDS
    return _run(entry, job, thread_count())


def first_success(job: Job) -> tuple[int, Array] | None:
    """The earliest task that succeeds, with its witness."""
    successes = [outcome for outcome in outcomes(job) if outcome[0] >= 0] if job.tasks > 0 else []
    return min(successes, key=lambda outcome: outcome[0], default=None)
