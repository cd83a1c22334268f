"""The one way in which this project compiles a function."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils, event
from numba.core.extending import intrinsic

from mwe_align.errors import notices

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call, without the GIL, and keep the machine code on disk where possible."""
    return _compile(function)


def lean(function: Function) -> Function:
    """A kernel that makes no array. Without reference counts it compiles and runs about twice as fast."""
    return _compile(function, _nrt=False, error_model="numpy", no_cfunc_wrapper=True)


def _compile(function: Function, **options: Any) -> Function:
    try:
        return cast(Function, numba.njit(function, nogil=True, cache=True, **options))
    except RuntimeError:
        _say_once(
            "no writable folder for compiled code, so every run compiles anew; "
            "set NUMBA_CACHE_DIR to a writable folder"
        )
        return cast(Function, numba.njit(function, nogil=True, **options))


def inline(function: Function) -> Function:
    """A helper of a kernel's hot loop. Inlining spares it the reference counting of its arrays."""
    return cast(Function, numba.njit(function, inline="always"))


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """In a kernel: start to fetch `array[index]` from memory, for a loop that will soon jump there."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        cell = builder.gep(context.make_array(array)(context, builder, arguments[0]).data, arguments[1:])
        types = [cgutils.voidptr_t, *[cgutils.int32_t] * 3]
        hint = builder.module.declare_intrinsic("llvm.prefetch", types[:1], ir.FunctionType(ir.VoidType(), types))
        for_reading, keep_near, is_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(hint, [builder.bitcast(cell, types[0]), for_reading, keep_near, is_data])

    return numba.void(array, index), emit


@functools.cache
def _say_once(message: str) -> None:
    notices.warning(message)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith(__package__):
            _say_once("compiling kernels for this machine; later runs start faster")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
