"""Results that stay where they were worked out, here or on a cluster's workers, until they are fetched."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from mwe_align.base.arrays import Ints, bounds_of
from mwe_align.base.parallel import Result
from mwe_align.base.rows import AnyRows, Choice, join_rows, rows_of

Value = TypeVar("Value", covariant=True)


class Held(Protocol[Value]):
    """A future, of Python's or of Dask's."""

    def result(self) -> Value:
        """Wait for the value, and bring it to this process."""


class Start(Protocol):
    def __call__(self, job: Callable[..., Result], /, *arguments: Any) -> Held[Result]:
        """Begin `job`. For each argument that is Held, it gets the value."""


def ready(value: Result) -> Held[Result]:
    """A value of this process, as Held."""
    future: Future[Result] = Future()
    future.set_result(value)
    return future


def start_now(job: Callable[..., Result], /, *arguments: Any) -> Held[Result]:
    """A Start that does the job before it returns."""
    return ready(_call(job, arguments))


def start_on_threads(threads: int) -> Start:
    """A Start that takes jobs in turn. A job waits only for earlier ones, so none waits for ever."""
    pool = ThreadPoolExecutor(threads)
    return lambda job, *arguments: pool.submit(_call, job, arguments)


def _call(job: Callable[..., Result], arguments: Sequence[Any]) -> Result:
    return job(*(each.result() if isinstance(each, Future) else each for each in arguments))


@dataclass(frozen=True)
class HeldRows(Generic[AnyRows]):
    """Rows that are held in one or more parts. Work on them goes to the parts."""

    start: Start
    parts: Sequence[Held[AnyRows]]
    bounds: Ints  # of the parts, if they were laid end to end
    places: Ints  # where each row would then be

    @staticmethod
    def of(
        start: Start, parts: Sequence[Held[AnyRows]], sizes: Sequence[int], order: Ints | None = None
    ) -> "HeldRows[AnyRows]":
        """All rows of the parts, which have these sizes. `order` gives each row its number."""
        places = np.arange(sum(sizes), dtype=np.int32)
        if order is not None:
            places[order] = places.copy()
        return HeldRows(start, parts, bounds_of(np.array(sizes)), places)

    @staticmethod
    def whole(start: Start, parts: Sequence[Held[AnyRows]]) -> "HeldRows[AnyRows]":
        """All rows of the parts, in their order. It waits for the parts, to learn their sizes."""
        sizes = [start(len, part) for part in parts]
        return HeldRows.of(start, parts, [size.result() for size in sizes])

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, rows: Choice) -> "HeldRows[AnyRows]":
        return replace(self, places=self.places[rows])

    def then(self, later: "HeldRows[AnyRows]") -> "HeldRows[AnyRows]":
        """These rows, followed by those."""
        size = int(self.bounds[-1])
        bounds, places = (
            np.append(self.bounds, later.bounds[1:] + size),
            np.append(self.places, later.places + size),
        )
        return HeldRows(self.start, [*self.parts, *later.parts], bounds, places)

    def apply(self, job: Callable[..., Result], *arguments: Any) -> "HeldRows[Result]":
        """Begin `job(rows, *arguments)` for the rows in each part. It must give a row for each.

        An argument that is an array or HeldRows has a row for each too, and is cut up in the same way.
        """
        results, chosen = [], []
        for part, rows, places in self._by_part():
            own = (_cut(each, rows) for each in arguments)
            results.append(self.start(_on_rows, job, part, places, *own))
            chosen.append(rows)
        return HeldRows.of(self.start, results, list(map(len, chosen)), np.concatenate(chosen))

    def gather(self) -> Held[AnyRows]:
        """Bring the rows together in one place, which on a cluster is a worker."""
        order, taken = self._take()
        return taken[0] if order is None and len(taken) == 1 else self.start(_in_order, order, *taken)

    def fetch(self) -> AnyRows:
        """Bring the rows to this process."""
        order, taken = self._take()
        return _in_order(order, *(each.result() for each in taken))

    def _take(self) -> tuple[Ints | None, list[Held[AnyRows]]]:
        """The rows of each part, and where each row stands once those are joined, if not in its own place."""
        taken, chosen = [], []
        for part, rows, places in self._by_part():
            taken.append(part if places is None else self.start(rows_of, part, places))
            chosen.append(rows)
        rows = np.concatenate(chosen)
        return (np.argsort(rows).astype(np.int32) if (np.diff(rows) < 0).any() else None), taken

    def _by_part(self) -> Iterator[tuple[Held[AnyRows], Ints, Ints | None]]:
        """Each part that has rows, or else the first, with their numbers and places (None for all)."""
        for number, rows in group_rows(self.bounds, self.places):
            low, high = self.bounds[number : number + 2].tolist()
            places = self.places[rows] - low
            is_whole = len(places) == high - low and (np.diff(places) == 1).all()
            yield self.parts[number], rows, None if is_whole else places


def group_rows(bounds: Ints, values: Ints) -> list[tuple[int, Ints]]:
    """For each range between `bounds` that holds values, or else for the first: its number and their rows."""
    number = bounds[1:-1].searchsorted(values, "right")
    rows = np.split(np.argsort(number, kind="stable").astype(np.int32), bounds_of(np.bincount(number))[1:-1])
    return [(at, each) for at, each in enumerate(rows) if len(each) or not len(values)]


def _cut(argument: Any, rows: Ints) -> Any:
    if isinstance(argument, HeldRows):
        return argument[rows].gather()
    return argument[rows] if isinstance(argument, np.ndarray) else argument


def _on_rows(job: Callable[..., Result], part: Any, places: Ints | None, *arguments: Any) -> Result:
    return job(part if places is None else rows_of(part, places), *arguments)


def _in_order(order: Ints | None, *parts: AnyRows) -> AnyRows:
    return join_rows(parts) if order is None else rows_of(join_rows(parts), order)
