"""numba's cache, with a checksum: damaged machine code could crash, or give a wrong answer."""

import contextlib
import hashlib
import pickle
from collections.abc import Callable
from typing import Any

from numba.core import caching, serialize

from workbench.checker import clock


def _announce() -> None:
    clock.announce("compiling a search; this takes some seconds, which do not count towards the time limit")


class _Checksummed(caching.CompileResultCacheImpl):
    def reduce(self, compiled: Any) -> tuple[bytes, bytes]:
        content = serialize.dumps(super().reduce(compiled))
        return hashlib.sha256(content).digest(), content

    def rebuild(self, context: Any, saved: tuple[bytes, bytes]) -> Any:
        digest, content = saved
        if hashlib.sha256(content).digest() != digest:
            raise ValueError("the cached kernel is damaged")
        return super().rebuild(context, pickle.loads(content))


class _Cache(caching.FunctionCache):
    _impl_class = _Checksummed

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            if (compiled := super().load_overload(signature, context)) is not None:
                return compiled
        except Exception:  # a damaged pickle can raise anything
            try:
                self.flush()
            except OSError:
                self.disable()
        _announce()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):  # a full disk costs only the next compilation
            super().save_overload(signature, compiled)


class _NoCache(caching.NullCache):
    def load_overload(self, signature: Any, context: Any) -> None:
        _announce()


def cache_for(function: Callable[..., Any]) -> Any:
    try:
        return _Cache(function)
    except RuntimeError:  # no cache folder is writable
        return _NoCache()
