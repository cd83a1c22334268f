"""The one way in which this project compiles a function."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from mwe_align.errors import notices

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call, without the GIL, and keep the machine code on disk where possible."""
    try:
        return cast(Function, numba.njit(function, nogil=True, cache=True))
    except RuntimeError:
        _say_once(
            "no writable folder for compiled code, so every run compiles anew; "
            "set NUMBA_CACHE_DIR to a writable folder"
        )
        return cast(Function, numba.njit(function, nogil=True))


def inline(function: Function) -> Function:
    """A helper of a kernel's hot loop. Inlining spares it the reference counting of its arrays."""
    return cast(Function, numba.njit(function, inline="always"))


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
