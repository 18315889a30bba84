"""The inside of a worker process: it runs jobs from its parent, and ends when the parent does."""

import contextlib
import faulthandler
import gc
import importlib
import os
import pickle
import queue
import sys
import threading
import traceback
from collections.abc import Callable
from typing import Any

from .. import clock
from ..language.errors import InputError
from .worker import GRACE_SECONDS

_RECURSION_LIMIT = 10_000
Send = Callable[[str, Any], None]


def _receive(requests: queue.SimpleQueue[Any]) -> None:
    try:
        with contextlib.suppress(EOFError):
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _run(send: Send, job: str, arguments: tuple[Any, ...], timeout: float, folder: str) -> None:
    try:
        os.chdir(folder)
        module, name = job.split(":")
        function = getattr(importlib.import_module(module), name)
        send("started", None)
        with clock.limit(timeout):
            for value in function(*arguments):
                send("value", value)
        send("ended", "finished")
    except clock.OutOfTime:
        send("ended", "timeout")
    except MemoryError:
        send("ended", "crashed")
    except InputError as error:
        send("raised", error)
    except Exception:
        send("raised", RuntimeError(f"a fault in the workbench:\n{traceback.format_exc()}"))


def serve() -> None:
    # Whatever a library prints must not land among the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sending = threading.Lock()

    def send(kind: str, content: Any) -> None:
        message = pickle.dumps((kind, content))
        with sending:
            try:
                replies.write(message)
                replies.flush()
            except OSError:
                os._exit(0)

    sys.setrecursionlimit(_RECURSION_LIMIT)
    # Terms and their caches are many small objects, which the default settings would scan over and over.
    gc.set_threshold(200_000, 20, 100)
    clock.progress_listener.set(lambda text: send("progress", text))
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(requests,), daemon=True).start()
    with open(os.devnull, "w") as nowhere:
        while True:
            job, arguments, timeout, folder = requests.get()
            # An orphan that is stuck with the interpreter lock held never sees its input close.
            faulthandler.dump_traceback_later(timeout + 20 * GRACE_SECONDS, exit=True, file=nowhere)
            _run(send, job, arguments, timeout, folder)
            faulthandler.cancel_dump_traceback_later()
            gc.collect(0)  # between questions, so that it seldom interrupts one
