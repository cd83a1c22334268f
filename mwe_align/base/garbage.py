"""Collects garbage less often during a long job, and gives freed memory back between its stages."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_NEW_OBJECTS = 100_000  # between collections; Python's default is 700 or 2,000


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
    """Give freed memory back to the system. Linux's C library would keep it, apart for each thread."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
