"""The inside of a worker process: it runs jobs from its parent, and ends when the parent does."""

import contextlib
import faulthandler
import functools
import gc
import importlib
import os
import pickle
import queue
import sys
import threading
import traceback
from collections.abc import Callable
from typing import Any, BinaryIO

from .. import clock
from ..reading.errors import InputError
from .worker import GRACE_SECONDS, GREETING, PAUSE_SECONDS

_RECURSION_LIMIT = 10_000
_MOST_CACHED_BLOCKS = 500_000  # of Python's memory: about 40 MB
_CACHED: Any = type(functools.cache(id))
Send = Callable[[str, Any], None]


def _private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """The requests and the replies, where no library reads or prints.

    On Windows, importing NumPy hangs while a thread waits on standard input itself.
    """
    nowhere = os.open(os.devnull, os.O_RDWR)  # first, so that it stands in for a closed standard error
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(nowhere, 0)
    os.dup2(2, 1)
    replies.write(GREETING)
    return requests, replies


def _receive(stream: BinaryIO, requests: queue.SimpleQueue[Any]) -> None:
    try:
        with contextlib.suppress(EOFError):
            while True:
                requests.put(pickle.load(stream))
    finally:
        os._exit(0)


def _run(send: Send, job: str, arguments: tuple[Any, ...], timeout: float, folder: str) -> None:
    try:
        os.chdir(folder)
        module, name = job.split(":")
        function = getattr(importlib.import_module(module), name)
        send("started", None)
        with clock.deadline(timeout):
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


def _forget() -> None:
    """Empty the caches of terms. Each is bounded in entries, but they are many, and a term may be large.

    Those with no bound hold the fixed library, and stay.
    """
    for name, module in list(sys.modules.items()):
        for member in list(vars(module).values()) if name.startswith("workbench.") else ():
            if isinstance(member, _CACHED) and member.cache_info().maxsize:
                member.cache_clear()
    if cache := sys.modules.get("sympy.core.cache"):
        cache.clear_cache()
    gc.collect()


def serve() -> None:
    incoming, replies = _private_pipes()
    sending, nowhere = threading.Lock(), os.open(os.devnull, os.O_WRONLY)

    def die_after(seconds: float) -> None:
        """An orphan that is stuck with the interpreter lock held never sees its input close."""
        faulthandler.dump_traceback_later(seconds + 20 * GRACE_SECONDS, exit=True, file=nowhere)

    def send(kind: str, content: Any) -> None:
        if kind in ("paused", "resumed"):
            die_after(PAUSE_SECONDS if kind == "paused" else timeout)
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
    clock.listener.set(send)
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(incoming, requests), daemon=True).start()
    settled = sys.getallocatedblocks()
    while True:
        job, arguments, timeout, folder = requests.get()
        die_after(timeout)
        _run(send, job, arguments, timeout, folder)
        faulthandler.cancel_dump_traceback_later()
        gc.collect(0)  # between questions, so that it seldom interrupts one
        if sys.getallocatedblocks() > settled + _MOST_CACHED_BLOCKS:
            _forget()
            settled = sys.getallocatedblocks()
