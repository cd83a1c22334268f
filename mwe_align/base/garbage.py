"""Collects garbage less often during a long job, and gives freed memory back between its stages."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_NEW_OBJECTS = 100_000  # between collections; Python's default is 700 or 2,000
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # as in glibc's malloc.h
_LARGE_BLOCK = 5 << 20  # bytes


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Within the block, look for reference cycles less often. The caller's setting comes back after it.

    A job makes many lasting objects and few cycles. At the default, marking text spends a third of its time
    in the collector.
    """
    threshold = gc.get_threshold()[0]
    if not 0 < threshold < _NEW_OBJECTS:  # switched off, or raised already, perhaps by another thread
        yield
        return
    gc.set_threshold(_NEW_OBJECTS)
    try:
        yield
    finally:
        gc.set_threshold(threshold)


def release_free_memory() -> None:
    """Give freed memory back to the system, where the C library would keep it."""
    _call_glibc("malloc_trim", 0)


def hoard_less_memory() -> None:
    """From now on let all threads share one heap, and give each large block back as soon as it is freed.

    By default glibc keeps a heap for each thread, with freed blocks of up to 32 MB in it. This changes the
    whole process, so only the command line calls it.
    """
    _call_glibc("mallopt", _M_ARENA_MAX, 1)
    reuse_small_blocks()


def reuse_small_blocks() -> None:
    """From now on keep freed blocks of a few megabytes for reuse, and give back only larger ones.

    The earlier setting cannot be read, and so not restored. Call this only in a process of our own.
    """
    _call_glibc("mallopt", _M_MMAP_THRESHOLD, _LARGE_BLOCK)
    _call_glibc("mallopt", _M_TRIM_THRESHOLD, 4 * _LARGE_BLOCK)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
