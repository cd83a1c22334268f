"""An ordered map over threads, for kernels that release the GIL."""

import functools
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Takes results, a label and their number if known, and passes the results on as it shows progress.
Progress = Callable[[Iterable[Any], str, int | None], Iterable[Any]]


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

    def map(
        self, job: Callable[[Item], Result], items: Iterable[Item], label: str, total: int | None = None
    ) -> Iterator[Result]:
        """Yield `job(item)` in the order of `items`, reading only a few items ahead."""
        total = len(items) if isinstance(items, Sized) else total
        return self.track(self._run(job, items), label, total)

    def start(self, job: Callable[[], Result]) -> Callable[[], Result]:
        """Begin `job` beside the caller's own work, if there is a second core. Call the result to wait."""
        if (self.jobs or available_cores()) == 1:
            return functools.cache(job)
        pool = ThreadPoolExecutor(1)
        future = pool.submit(job)
        pool.shutdown(wait=False)
        return future.result

    def ahead(self, items: Iterable[Item]) -> Iterator[Item]:
        """Take each item from an iterator while the caller works on the one before."""
        remaining = iter(items)
        following = self.start(lambda: list(islice(remaining, 1)))
        while taken := following():
            following = self.start(lambda: list(islice(remaining, 1)))
            yield taken[0]

    def track(self, items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
        """Yield the items, and show progress under `label` if a bar was asked for."""
        return iter(self.progress(items, label, total) if self.progress else items)

    def _run(self, job: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        jobs = self.jobs or available_cores()
        if jobs == 1:
            yield from map(job, items)
            return
        pool = ThreadPoolExecutor(jobs)
        pending: deque[Future[Result]] = deque()
        try:
            for item in items:
                pending.append(pool.submit(job, item))
                if len(pending) > 2 * jobs:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def once(job: Callable[[], Result]) -> Callable[[], Result]:
    """`job`, done by the first thread that calls it. The others wait for that result."""
    lock, cached = threading.Lock(), functools.cache(job)

    def result() -> Result:
        with lock:
            return cached()

    return result
