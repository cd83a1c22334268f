"""The one way in which this project compiles a function.

Four things here are outside Numba's public API, so pyproject.toml bounds its version:

- `_load_without_compiler` spares every command about 0.7 s of start-up.
- `_survive_faults` keeps a damaged or unwritable cache from ending the run.
- The option `_nrt=False` leaves out reference counts. With them, tagging takes 1.6 times as long.
- `numba.core.event` is the only way to hear that compiling starts, which the user should be told.

To raise the bound, run the tests under the new Numba, and `make bench` to see that these still work.
"""

import functools
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from mwe_align.base.errors import notices

Function = TypeVar("Function", bound=Callable[..., Any])
_LEAN = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first call, without the GIL, and keep the machine code on disk where possible."""
    return _compile(function, no_cfunc_wrapper=True)


def lean(function: Function) -> Function:
    """A kernel that makes no array. It needs no reference counts, so it compiles and runs faster."""
    return _compile(function, **_LEAN)


def _compile(function: Function, **options: Any) -> Function:
    try:
        compiled = numba.njit(function, nogil=True, cache=True, **options)
    except RuntimeError:
        _say_once(
            "no writable folder for compiled code, so every run compiles anew; "
            "set NUMBA_CACHE_DIR to a writable folder"
        )
        return cast(Function, numba.njit(function, nogil=True, **options))
    if hasattr(cache := getattr(compiled, "_cache", None), "_load_overload"):  # or else Numba has changed
        _load_without_compiler(cache)
        _survive_faults(cache)
    return cast(Function, compiled)


def _load_without_compiler(cache: Any) -> None:
    """Make a kernel's cache load machine code without first importing Numba's whole compiler and SciPy.

    Our kernels need only the runtime.
    """

    def load(signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        return cache._load_overload(signature, context)

    cache.load_overload = load


def _survive_faults(cache: Any) -> None:
    """Make a kernel compile again if its cache cannot be read, and run even if that cannot be written."""
    load, save = cache.load_overload, cache.save_overload

    def load_or_forget(signature: Any, context: Any) -> Any:
        try:
            code = load(signature, context)
            # Two processes that save one kernel at once can leave its index pointing at the other's types.
            return code if code and code.signature.args == signature else None
        except Exception:  # a damaged pickle fails in many ways
            with suppress(OSError):
                cache.flush()
            return None

    def save_or_say(*entry: Any) -> None:
        try:
            save(*entry)
        except Exception:
            _say_once(
                f"{cache.cache_path}: cannot keep compiled code there, so every run compiles anew; "
                "delete that folder, or set NUMBA_CACHE_DIR to a writable one"
            )

    cache.load_overload, cache.save_overload = load_or_forget, save_or_say


def plain(function: Function) -> Function:
    """A helper of a lean kernel. It is compiled once for each set of types, and LLVM inlines it.

    A lean kernel as a helper would be compiled again for each constant passed.
    """
    register_jitable(_nrt=False, forceinline=True, no_cfunc_wrapper=True)(function)
    return function


def inline(function: Function) -> Function:
    """A helper that Numba pastes into its caller, and a lean kernel if Python calls it.

    For a long helper with one caller, that is the quickest to compile: any other is optimised twice.
    """
    return _compile(function, inline="always", **_LEAN)


@functools.cache
def _say_once(message: str) -> None:
    notices.warning(message)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Tells the user when the first of our kernels starts to compile."""

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith(__package__):
            _say_once("compiling kernels for this machine; later runs start faster")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
