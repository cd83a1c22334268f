"""Makes Python's garbage collector run less often during a long job."""

import gc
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
