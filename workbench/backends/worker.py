"""Warm worker processes. Only killing a process holds a deadline, whatever a library does."""

import atexit
import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

Ending = Literal["finished", "timeout", "interrupted", "crashed"]
Progress = Callable[[str], None]

GRACE_SECONDS = 0.5
_STARTUP_SECONDS = 120.0
# -P keeps the working folder off the path until the parent's own path is in place.
_COMMAND = (
    *(sys.executable, "-P", "-c"),
    "import sys; sys.path[:] = sys.argv[1:]; from workbench.backends.serving import serve; serve()",
)


@dataclass(frozen=True)
class Outcome:
    """The last value that a job yielded, if any, and why it yielded no more."""

    value: Any
    ending: Ending


class _Worker:
    def __init__(self) -> None:
        # A fixed hash seed makes witnesses repeatable; its own session keeps Ctrl-C from the libraries.
        self.process = subprocess.Popen(
            [*_COMMAND, *(os.path.abspath(entry) for entry in sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ, "PYTHONHASHSEED": "0"},
            start_new_session=True,
        )
        self.messages: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        stream: Any = self.process.stdout
        try:
            with stream, contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
                while True:
                    self.messages.put(pickle.load(stream))
        finally:
            self.messages.put(("died", None))

    def send(self, request: Any) -> None:
        stream: Any = self.process.stdin
        with contextlib.suppress(BrokenPipeError):  # the listener reports the death
            stream.write(pickle.dumps(request))
            stream.flush()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        stream: Any = self.process.stdin
        with contextlib.suppress(BrokenPipeError):
            stream.close()


_idle: list[_Worker] = []
_busy: set[_Worker] = set()


def _take() -> _Worker:
    while True:
        try:
            worker = _idle.pop()
        except IndexError:
            return _Worker()
        if worker.process.poll() is None:
            return worker
        worker.kill()


@atexit.register
def shut_down() -> None:
    """Kill every worker. Jobs that other threads wait for end as crashed."""
    for worker in (*_idle, *_busy):
        worker.kill()


def _disown() -> None:
    """A forked child must neither use its parent's workers nor hold their pipes open."""
    for worker in (*_idle, *_busy):
        stream: Any = worker.process.stdin
        if not stream.closed:
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), stream.fileno())
    _idle.clear()
    _busy.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)


def run(job: str, arguments: tuple[Any, ...], timeout: float, progress: Progress | None = None) -> Outcome:
    """Run the generator "module:function" in a worker. What it raises is raised here."""
    worker, value, reusable = _take(), None, False
    _busy.add(worker)
    try:
        worker.send((job, arguments, timeout, os.getcwd()))
        deadline = time.monotonic() + _STARTUP_SECONDS
        while True:
            kind, content = worker.messages.get(timeout=max(0.0, deadline - time.monotonic()))
            if kind == "started":
                deadline = time.monotonic() + timeout + GRACE_SECONDS
            elif kind == "value":
                value = content
            elif kind == "progress":
                if progress:
                    progress(content)
            elif kind == "died":
                return Outcome(value, "crashed")
            else:
                reusable = True
                if kind == "raised":
                    raise content
                return Outcome(value, content)
    except queue.Empty:
        return Outcome(value, "timeout")
    except KeyboardInterrupt:
        return Outcome(value, "interrupted")
    finally:
        _busy.discard(worker)
        if reusable:
            _idle.append(worker)
        else:
            worker.kill()
