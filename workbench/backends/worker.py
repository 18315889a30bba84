"""Warm worker processes. Only killing a process holds a deadline, whatever a library does."""

import atexit
import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from .. import clock

Ending = Literal["finished", "timeout", "crashed"]
Progress = Callable[[str], None]

GRACE_SECONDS = 0.5
PAUSE_SECONDS = 600.0  # the most that a worker may take to start, or to compile
GREETING = b"the replies of a workbench worker follow\n"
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
                # Python's start-up may print, as in sitecustomize, before the worker can prevent it.
                any(line.endswith(GREETING) for line in stream)
                while True:
                    self.messages.put(pickle.load(stream))
        finally:
            self.messages.put(("died", None))

    def send(self, request: Any) -> None:
        stream: Any = self.process.stdin
        with contextlib.suppress(BrokenPipeError):  # the listener reports the death
            stream.write(pickle.dumps(request))
            stream.flush()

    def receive(self, deadline: float) -> tuple[str, Any]:
        return self.messages.get(timeout=max(0.0, deadline - clock.now()))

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
    """Run the generator "module:function" in a worker. What it raises is raised here.

    Ctrl-C raises `Interrupted`, with the last value that the job yielded.
    """
    worker, value, reusable = _take(), None, False
    show = progress or (lambda text: None)
    try:
        _busy.add(worker)
        worker.send((job, arguments, timeout, os.getcwd()))
        deadline = clock.now() + PAUSE_SECONDS
        with contextlib.ExitStack() as pause:
            paused_until = None
            while True:
                kind, content = worker.receive(paused_until or deadline)
                if kind == "started":
                    deadline = clock.now() + timeout + GRACE_SECONDS
                elif kind == "paused":
                    pause.enter_context(clock.paused())
                    paused_until = clock.now() + PAUSE_SECONDS
                elif kind == "resumed":
                    pause.close()
                    paused_until = None
                elif kind == "value":
                    value = content
                elif kind == "progress":
                    show(content)
                elif kind == "announcement":
                    show("")
                    clock.announce(content)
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
        raise clock.Interrupted(value) from None
    finally:
        _busy.discard(worker)
        if reusable:
            _idle.append(worker)
        else:
            worker.kill()
