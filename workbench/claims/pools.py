"""Where claims are checked: on this machine's cores, or on a Dask cluster."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from ..backends import worker
from ..reading.errors import InputError

_SECONDS_TO_CONNECT = 10


@dataclass(frozen=True)
class Pool:
    """`is_deserted()` says that what has been submitted will never run."""

    executor: Executor
    is_deserted: Callable[[], bool] = lambda: False


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextlib.contextmanager
def local_pool(jobs: int | None = None) -> Iterator[Pool]:
    """Each thread only waits for a worker process of its own."""
    if jobs is not None and jobs < 1:
        raise InputError(f"the number of jobs must be at least 1, not {jobs}")
    executor = ThreadPoolExecutor(jobs or cores())
    try:
        yield Pool(executor)
    except BaseException:
        executor.shutdown(wait=False, cancel_futures=True)
        worker.shut_down()  # Ctrl-C reaches only the main thread
        raise
    executor.shutdown()


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        fix = "Install the dask extra, or: pip install distributed"
        raise InputError("a scheduler needs Dask", fix=fix) from None
    connection: Future[Any] = Future()

    def connect() -> None:
        try:
            connection.set_result(Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False))
        except Exception as error:
            connection.set_exception(error)

    # Dask's own timeout does not cover a server that accepts and then says nothing.
    threading.Thread(target=connect, daemon=True).start()
    try:
        return connection.result(2 * _SECONDS_TO_CONNECT)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}", fix=str(error)) from None


@contextlib.contextmanager
def cluster_pool(address: str, patience: float) -> Iterator[Pool]:
    """A cluster is given up once it has had no worker for `patience` seconds."""
    client = _client(address)
    last_staffed = time.monotonic()

    def is_deserted() -> bool:
        nonlocal last_staffed
        with contextlib.suppress(OSError):
            if client.status == "running" and client.nthreads():
                last_staffed = time.monotonic()
        return time.monotonic() - last_staffed > patience

    with client:
        yield Pool(client.get_executor(pure=False), is_deserted)
