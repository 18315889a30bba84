"""Kernels as machine code. Its cache has gzip's checksum: damaged code could give a wrong answer."""

import contextlib
import functools
import gzip
import pickle
from types import FunctionType

import numba
from numba.core import caching, dispatcher, serialize

from workbench import clock

from . import kernels

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_WORDS = numba.int64[::1]
_SIGNATURE = (_WORDS, _WORDS, _WORDS, *[numba.types.UniTuple(_WORDS, 3)] * 2, numba.int64)


@numba.extending.intrinsic
def _popcount(_: object, word: object) -> object:
    return numba.int64(numba.int64), lambda context, builder, signature, words: builder.ctpop(words[0])


class _Cache(caching.FunctionCache):
    class _impl_class(caching.CompileResultCacheImpl):
        def reduce(self, code: object) -> bytes:
            return gzip.compress(serialize.dumps(super().reduce(code)))

        def rebuild(self, context: object, saved: bytes) -> object:
            return super().rebuild(context, pickle.loads(gzip.decompress(saved)))


@functools.cache
def compiled(kernel: FunctionType) -> dispatcher.Dispatcher:
    scope: dict = vars(kernels) | {kernel.__name__: kernel}
    for name, each in scope.items():
        if isinstance(each, FunctionType):
            jit = numba.njit(**_OPTIONS, no_cpython_wrapper=each is not kernel)
            scope[name] = _popcount if name == "popcount" else jit(FunctionType(each.__code__, scope))
    entry = scope[kernel.__name__]
    with contextlib.suppress(Exception):  # there may be no cache, and a damaged one can raise anything
        entry.add_overload(_Cache(kernel).load_overload(_SIGNATURE, entry.targetctx))
        return entry
    clock.announce("compiling a search; this takes some seconds, which do not count towards the time limit")
    entry.compile(_SIGNATURE)
    with contextlib.suppress(OSError, RuntimeError):  # a full disk costs only the next compilation
        (cache := _Cache(kernel)).flush()
        cache.save_overload(_SIGNATURE, entry.overloads[_SIGNATURE])
    return entry
