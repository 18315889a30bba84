"""Kernels as machine code. Its cache has a checksum: damaged code could crash, or give a wrong answer."""

import contextlib
import functools
import hashlib
import pickle
import types
from collections.abc import Callable
from pathlib import Path

import numba
from llvmlite.ir import IRBuilder, Value
from numba.core import base, caching, compiler, dispatcher, serialize, typing
from numba.extending import intrinsic

from workbench import clock

Lowering = tuple[typing.Signature, Callable[..., Value]]
_WAIT = "compiling a search; this takes some seconds, which do not count towards the time limit"
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def popcount(_: typing.Context, word: numba.types.Type) -> Lowering:
    return numba.int64(numba.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


def take(_: typing.Context, control: numba.types.Array) -> Lowering:
    def generate(context: base.BaseContext, builder: IRBuilder, _: object, args: list[Value]) -> Value:
        first = context.make_array(control)(context, builder, args[0]).data
        return builder.atomic_rmw("add", first, context.get_constant(numba.int64, 1), "monotonic")

    return numba.int64(control), generate


_INSTRUCTIONS = {"popcount": intrinsic(popcount), "take": intrinsic(take)}


class _Checksummed(caching.CompileResultCacheImpl):
    def reduce(self, compiled: compiler.CompileResult) -> tuple[bytes, bytes]:
        content = serialize.dumps(super().reduce(compiled))
        return hashlib.sha256(content).digest(), content

    def rebuild(self, context: base.BaseContext, saved: tuple[bytes, bytes]) -> compiler.CompileResult:
        if hashlib.sha256(saved[1]).digest() != saved[0]:
            raise ValueError("the cached kernel is damaged")
        return super().rebuild(context, pickle.loads(saved[1]))


class _Cache(caching.FunctionCache):
    _impl_class = _Checksummed

    def load_overload(self, signature: object, context: base.BaseContext) -> compiler.CompileResult | None:
        with contextlib.suppress(Exception):  # a damaged pickle can raise anything
            return super().load_overload(signature, context)
        try:
            self.flush()
        except OSError:
            self.disable()
        return None

    def save_overload(self, signature: object, compiled: compiler.CompileResult) -> None:
        with contextlib.suppress(OSError):  # a full disk costs only the next compilation
            super().save_overload(signature, compiled)


class _Announcing(compiler.Compiler):
    def compile_extra(self, function: types.FunctionType) -> compiler.CompileResult:
        clock.announce(_WAIT)
        return super().compile_extra(function)


@functools.cache
def _jitted(function: types.FunctionType, is_entry: bool = False) -> dispatcher.Dispatcher:
    """A copy of the function for numba, in which each function that it calls is such a copy too."""
    scope = dict(function.__globals__)
    options = {"pipeline_class": _Announcing} if is_entry else {"no_cpython_wrapper": True}
    copy = numba.njit(types.FunctionType(function.__code__, scope), **_OPTIONS, **options)
    for name in function.__code__.co_names:
        if isinstance(scope.get(name), types.FunctionType):
            scope[name] = copy if scope[name] is function else _INSTRUCTIONS.get(name) or _jitted(scope[name])
    return copy


@functools.cache
def compiled(kernel: types.FunctionType) -> dispatcher.Dispatcher:
    # numba would not notice a change in another file, but it names its cache after the function.
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    entry = _jitted(kernel, True)
    entry.py_func.__qualname__ += "_" + hashlib.sha256(b"".join(sources)).hexdigest()[:12]
    with contextlib.suppress(RuntimeError):  # no cache folder is writable
        entry._cache = _Cache(entry.py_func)
    return entry
