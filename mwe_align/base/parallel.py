"""Work in batches and in parallel, with the results in order.

`in_batches` makes pieces of work. `look_ahead` keeps a few of them under way, on threads (`Workers.map`) or
on a Dask cluster.
"""

import functools
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice, repeat, takewhile
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Takes results, a label and their number if known, and passes the results on as it shows progress.
Progress = Callable[[Iterable[Any], str, int | None], Iterable[Any]]


def in_batches(items: Iterable[Item], size_of: Callable[[Item], int], size: int) -> Iterator[list[Item]]:
    """The items in lists, each of which ends as soon as its items' sizes add up to `size`.

    `in_batches(["ab", "cd", "e"], len, 3)` gives `["ab", "cd"]` and `["e"]`.
    """
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size_of(item)
        if total >= size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def look_ahead(items: Iterable[Item], ahead: int | Callable[[], int]) -> Iterator[Item]:
    """Yield each item once `ahead` later ones have been taken from `items`.

    If taking an item starts a task, this is an ordered parallel map with bounded memory:
    `look_ahead((client.submit(job, each) for each in parts), 4)` yields futures, with four more under way.
    `ahead` may be a function, for a cluster that grows meanwhile.
    """
    taken: deque[Item] = deque()
    for item in items:
        taken.append(item)
        while len(taken) > (ahead() if callable(ahead) else ahead):
            yield taken.popleft()
    while taken:
        yield taken.popleft()


def available_cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def progress_bar(items: Iterable[Item], label: str, total: int | None, delay: float = 0) -> Iterable[Item]:
    """A Progress that draws a bar on stderr, once the work has taken `delay` seconds."""
    from tqdm import tqdm

    return tqdm(items, desc=label, total=total, leave=False, delay=delay, unit=" parts")


@dataclass(frozen=True)
class Workers:
    """Where chunks of work run. Nothing here may change a result. `jobs=None` uses every core."""

    jobs: int | None = None
    progress: Progress | None = None

    @property
    def threads(self) -> int:
        return self.jobs or available_cores()

    def map(
        self, job: Callable[[Item], Result], items: Iterable[Item], label: str, total: int | None = None
    ) -> Iterator[Result]:
        """Yield `job(item)` in the order of `items`, and show progress under `label`."""
        total = len(items) if isinstance(items, Sized) else total
        return self.track(self.run(job, items, 2 * self.threads if self.threads > 1 else 0), label, total)

    def run(self, job: Callable[[Item], Result], items: Iterable[Item], ahead: int) -> Iterator[Result]:
        """Yield `job(item)` in order. On any number of threads, exactly `ahead` more items are read first."""
        if self.threads == 1:
            return map(job, look_ahead(items, ahead))
        return _on_threads(job, items, self.threads, ahead)

    def start(self, job: Callable[[], Result]) -> Callable[[], Result]:
        """Begin `job` beside the caller's own work, if there is a second core. Call the result to wait."""
        if self.threads == 1:
            return functools.cache(job)
        pool = ThreadPoolExecutor(1)
        future = pool.submit(job)
        pool.shutdown(wait=False)
        return future.result

    def prefetch(self, items: Iterator[Item]) -> Iterator[Item]:
        """Yield the items. A second thread reads the next while the caller works on the one before."""
        if self.threads == 1:
            return items
        taken = _on_threads(lambda rest: list(islice(rest, 1)), repeat(items), threads=1, ahead=1)
        return (item for (item,) in takewhile(bool, taken))

    def track(self, items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
        """Yield the items, and show progress under `label` if a bar was asked for."""
        return iter(self.progress(items, label, total) if self.progress else items)


def _on_threads(
    job: Callable[[Item], Result], items: Iterable[Item], threads: int, ahead: int
) -> Iterator[Result]:
    pool = ThreadPoolExecutor(threads)
    try:
        yield from map(Future.result, look_ahead((pool.submit(job, item) for item in items), ahead))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def once(job: Callable[[], Result]) -> Callable[[], Result]:
    """`job`, done by the first thread that calls it. The others wait for that result."""
    lock, cached = threading.Lock(), functools.cache(job)

    def result() -> Result:
        with lock:
            return cached()

    return result
