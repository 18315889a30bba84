"""Run a kernel on every core, with progress and a deadline.

A kernel is a plain function `kernel(control, found, *arguments)`. It takes numbered tasks from `control`
until one succeeds, writes its witness to `found`, and returns that task's number, or else -1. The same
source runs in Python, which spares a tiny class the import of numba, and compiled.
"""

import collections
import functools
import hashlib
import os
import queue
import threading
import time
import types
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from workbench.checker import clock

Array = Any  # numba has types of its own
Kernel = Callable[..., int]
# numba compiles a function anew for each literal argument, unless it is wrapped in one of these.
int64: Callable[[Any], Any] = np.int64
boolean: Callable[[Any], Any] = np.bool_
unsigned: Callable[[Any], Any] = np.uint64  # as an index, it spares the test for a negative one

NEXT, LIMIT = 0, 8  # the slots of `control`, a cache line apart: tasks from the limit on are not wanted
_PYTHON_CELLS = 1 << 13
_PYTHON_SECONDS = 0.5  # about what loading a compiled kernel takes
_UNNOTICED_SECONDS = 0.02
_ALONE_SECONDS = 0.001
_POLL_SECONDS = 0.05
_REPORT_SECONDS = 0.5
_loaded: set[Kernel] = set()
_spent_in_python: dict[Kernel, float] = collections.defaultdict(float)


def popcount(word: Any) -> int:
    return (int(word) & (1 << 64) - 1).bit_count()


def take(control: Array) -> int:
    """The next task. Compiled, this is atomic; in Python there is a single thread."""
    control[NEXT] += 1
    return int(control[NEXT]) - 1


@functools.cache
def _intrinsics() -> dict[Any, Any]:
    import numba
    from numba.extending import intrinsic

    def count_bits(_: Any, word: Any) -> Any:
        return numba.int64(numba.int64), lambda context, builder, signature, args: builder.ctpop(args[0])

    def take_next(_: Any, control: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            first = context.make_array(control)(context, builder, args[0]).data
            return builder.atomic_rmw("add", first, context.get_constant(numba.int64, 1), "monotonic")

        return numba.int64(control), generate

    return {popcount: intrinsic(count_bits), take: intrinsic(take_next)}


@functools.cache
def _compiled(function: Any, is_entry: bool = True) -> Any:
    """A copy of the function for numba, in which each function that it calls is such a copy too."""
    import numba

    from .caching import cache_for

    if function in _intrinsics():
        return _intrinsics()[function]
    scope = dict(function.__globals__)
    for name in function.__code__.co_names:
        if isinstance(scope.get(name), types.FunctionType):
            scope[name] = _compiled(scope[name], False)
    copy = types.FunctionType(function.__code__, scope)
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    if not is_entry:
        return numba.njit(copy, no_cpython_wrapper=True, **options)
    # numba would not notice a change in another file, but it names its cache after the function.
    shared = ("native.py", "bits.py", "caching.py")
    sources = b"".join(Path(__file__).with_name(name).read_bytes() for name in shared)
    copy.__qualname__ += "_" + hashlib.sha256(sources).hexdigest()[:12]
    entry = numba.njit(copy, **options)
    entry._cache = cache_for(copy)
    return entry


def thread_count() -> int:
    """WORKBENCH_THREADS, or else every core that this process may use."""
    wanted = os.environ.get("WORKBENCH_THREADS", "")
    if wanted.isdecimal() and int(wanted):
        return int(wanted)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Job:
    """`cells` is the size of the class's table, `room` that of a witness, and `what` is for people."""

    kernel: Kernel
    arguments: tuple[Any, ...]
    tasks: int
    cells: int
    room: int
    what: str


def _prepared(job: Job) -> Kernel:
    """The kernel as machine code. Loading and compiling it are no part of the search's time."""
    if job.kernel not in _loaded:
        with clock.paused():
            _compiled(job.kernel)
    import numba

    entry, words = _compiled(job.kernel), numba.int64[::1]
    signature = (words, words, *map(numba.typeof, job.arguments))
    if signature not in entry.overloads:
        with clock.paused():
            entry.compile(signature)
    _loaded.add(job.kernel)
    return entry


def _work(kernel: Kernel, job: Job, control: Array, outcomes: queue.SimpleQueue[Any]) -> None:
    found = np.zeros(job.room, np.int64)
    try:
        with np.errstate(over="ignore"):
            outcomes.put((kernel(control, found, *job.arguments), found))
    except BaseException as error:
        outcomes.put(error)


def _outcomes(kernel: Kernel, job: Job, threads: int) -> list[tuple[int, Array]]:
    control = np.zeros(2 * LIMIT, np.int64)
    control[LIMIT] = job.tasks
    outcomes: queue.SimpleQueue[Any] = queue.SimpleQueue()
    ended: list[tuple[int, Array]] = []
    started, reported = 0, time.monotonic()
    try:
        while not started or len(ended) < started:
            # The other threads join only a search that has begun and is not over at once.
            wanted = threads if 0 < control[NEXT] < control[LIMIT] else 1
            for _ in range(started, wanted):
                threading.Thread(target=_work, args=(kernel, job, control, outcomes), daemon=True).start()
            started = max(started, wanted)
            try:
                waits_alone = started < threads and control[NEXT] < control[LIMIT]
                outcome = outcomes.get(timeout=_ALONE_SECONDS if waits_alone else _POLL_SECONDS)
            except queue.Empty:
                clock.check()
                if time.monotonic() - reported > _REPORT_SECONDS:
                    reported, begun = time.monotonic(), min(control[NEXT], job.tasks)
                    state = f"branch {begun} of {job.tasks}" if begun else "preparing the search"
                    clock.report_progress(f"{job.what}: {state}")
                continue
            if isinstance(outcome, BaseException):
                raise outcome
            ended.append(outcome)
            # Earlier tasks go on, so that the witness does not depend on the threads.
            control[LIMIT] = min(control[LIMIT], outcome[0]) if outcome[0] >= 0 else control[LIMIT]
    finally:
        control[LIMIT] = -1
    return ended


def outcomes(job: Job) -> list[tuple[int, Array]]:
    """What each thread returned and found. It raises `OutOfTime` rather than return a partial search."""
    clock.check()
    is_tiny = job.cells <= _PYTHON_CELLS and _spent_in_python[job.kernel] < _PYTHON_SECONDS
    if is_tiny and job.kernel not in _loaded:
        start = time.process_time()
        try:
            with clock.attempt(_PYTHON_SECONDS):
                return _outcomes(job.kernel, job, 1)
        finally:
            _spent_in_python[job.kernel] += max(0.0, time.process_time() - start - _UNNOTICED_SECONDS)
    return _outcomes(_prepared(job), job, thread_count())


def first_success(job: Job) -> tuple[int, Array] | None:
    """The earliest task that succeeds, with its witness."""
    successes = [outcome for outcome in outcomes(job) if outcome[0] >= 0] if job.tasks > 0 else []
    return min(successes, key=lambda outcome: outcome[0], default=None)
