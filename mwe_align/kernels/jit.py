"""The one way in which this project compiles a function."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils, event
from numba.core.extending import intrinsic, register_jitable
from numba.core.runtime import rtsys

from mwe_align.base.errors import notices

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call, without the GIL, and keep the machine code on disk where possible."""
    return _compile(function)


def lean(function: Function) -> Function:
    """A kernel that makes no array. Without reference counts it compiles and runs about twice as fast."""
    return _compile(function, _nrt=False, error_model="numpy", no_cfunc_wrapper=True)


def _compile(function: Function, **options: Any) -> Function:
    try:
        compiled = numba.njit(function, nogil=True, cache=True, **options)
    except RuntimeError:
        _say_once(
            "no writable folder for compiled code, so every run compiles anew; "
            "set NUMBA_CACHE_DIR to a writable folder"
        )
        return cast(Function, numba.njit(function, nogil=True, **options))
    _load_without_compiler(getattr(compiled, "_cache", None))
    return cast(Function, compiled)


def _load_without_compiler(cache: Any) -> None:
    """Before it loads machine code, Numba imports its whole compiler and SciPy, which takes 0.7 s.

    Our kernels need only its runtime. A Numba whose internals differ is left to load them its own way.
    """
    if hasattr(cache, "_load_overload"):

        def load(signature: Any, context: Any) -> Any:
            rtsys.initialize(context)
            return cache._load_overload(signature, context)

        cache.load_overload = load


def plain(function: Function) -> Function:
    """A helper of a lean kernel. It is compiled once, not for each constant passed, and LLVM inlines it."""
    register_jitable(_nrt=False, forceinline=True, no_cfunc_wrapper=True)(function)
    return function


def inline(function: Function) -> Function:
    """A helper of a kernel's hot loop. Inlining spares it the reference counting of its arrays."""
    return cast(Function, numba.njit(function, inline="always"))


def _instruction(definition: Callable[..., Any]) -> Callable[..., Any]:
    """Machine instructions that Numba has no name for. Callers leave out the first argument."""
    called: Callable[..., Any] = intrinsic(definition)
    return called


@_instruction
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """In a kernel: start to fetch `array[index]` from memory, for a loop that will soon jump there."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        cell = builder.gep(context.make_array(array)(context, builder, arguments[0]).data, arguments[1:])
        types = [cgutils.voidptr_t, *[cgutils.int32_t] * 3]
        hint = builder.module.declare_intrinsic(
            "llvm.prefetch", types[:1], ir.FunctionType(ir.VoidType(), types)
        )
        for_reading, keep_near, is_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(hint, [builder.bitcast(cell, types[0]), for_reading, keep_near, is_data])

    return numba.void(array, index), emit


@_instruction
def best_column(_: Any, table: Any, rows: Any) -> Any:
    """In a kernel: the first column after column 0 that has the highest sum over the tuple `rows`.

    `table` is C-contiguous, with 16 columns of signed integers whose sums fit 27 bits. Numba does not turn
    the plain loops into vector instructions.
    """

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        cell = context.get_data_type(table.dtype)
        data = context.make_array(table)(context, builder, arguments[0]).data
        data = builder.bitcast(data, ir.VectorType(cell, 16).as_pointer())
        lanes = ir.VectorType(cgutils.int32_t, 16)
        sums = lanes([0] * 16)
        for row in cgutils.unpack_tuple(builder, arguments[1]):
            sums = builder.add(sums, builder.sext(builder.load(builder.gep(data, [row]), align=1), lanes))
        # The low four bits of each sum are made to name its column.
        keys = builder.add(builder.shl(sums, lanes([4] * 16)), lanes(list(range(15, -1, -1))))
        keys = builder.insert_element(keys, cgutils.int32_t(-(1 << 31)), cgutils.int32_t(0))
        highest = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(cgutils.int32_t, [lanes]), "llvm.vector.reduce.smax.v16i32"
        )
        return builder.and_(builder.not_(builder.call(highest, [keys])), cgutils.int32_t(15))

    return numba.int32(table, rows), emit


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
