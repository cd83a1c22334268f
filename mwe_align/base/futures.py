"""Futures and partitioned tables: results that stay on a thread or a cluster's worker until they are fetched.

Only `extraction/driver/` and `cluster/` use them.
"""

import concurrent.futures
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from mwe_align.base.arrays import Ints, bounds_of
from mwe_align.base.parallel import Result
from mwe_align.base.rows import AnyRows, Choice, join_rows, rows_of

Value = TypeVar("Value", covariant=True)


class Future(Protocol[Value]):
    """A future, of Python's or of Dask's."""

    def result(self) -> Value:
        """Wait for the value, and bring it to this process."""


class Submit(Protocol):
    def __call__(self, job: Callable[..., Result], /, *arguments: Any) -> Future[Result]:
        """Begin `job`. For each argument that is a future, it gets the value, as on Dask."""


def ready(value: Result) -> Future[Result]:
    """A future that has this value already."""
    future = concurrent.futures.Future[Result]()
    future.set_result(value)
    return future


def submit_to(threads: int) -> Submit:
    """A Submit onto so many threads. With 0, each job is done before the call returns.

    Jobs start in the order of submission and wait only for earlier ones, so none waits for ever.
    """
    if not threads:
        return lambda job, *arguments: ready(_call(job, arguments))
    pool = concurrent.futures.ThreadPoolExecutor(threads)
    return lambda job, *arguments: pool.submit(_call, job, arguments)


def _call(job: Callable[..., Result], arguments: Sequence[Any]) -> Result:
    return job(
        *(each.result() if isinstance(each, concurrent.futures.Future) else each for each in arguments)
    )


@dataclass(frozen=True)
class PartitionedTable(Generic[AnyRows]):
    """A table or an array whose rows lie in several futures. Work on it is sent to those partitions.

    Choosing rows moves no data: `table[rows].apply(job).fetch()` equals `job(table.fetch()[rows])`.
    """

    submit: Submit
    parts: Sequence[Future[AnyRows]]
    bounds: Ints  # where each partition would start if they were laid end to end, then the total
    places: Ints  # where each row of the table would then be

    @staticmethod
    def of(
        submit: Submit,
        parts: Sequence[Future[AnyRows]],
        sizes: Sequence[int] | None = None,
        order: Ints | None = None,
    ) -> "PartitionedTable[AnyRows]":
        """All rows of the parts. `order` gives each its number in the table, if that is not its place.

        Without `sizes`, this waits for the parts to learn them.
        """
        if sizes is None:
            sizes = [size.result() for size in [submit(len, part) for part in parts]]
        places = np.arange(sum(sizes), dtype=np.int32)
        if order is not None:
            places[order] = places.copy()
        return PartitionedTable(submit, parts, bounds_of(np.array(sizes)), places)

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, rows: Choice) -> "PartitionedTable[AnyRows]":
        return replace(self, places=self.places[rows])

    def apply(
        self, job: Callable[..., Result], *arguments: Any, **columns: Any
    ) -> "PartitionedTable[Result]":
        """Begin `job(rows, *arguments)` for the rows of each partition. It must give a row for each.

        `columns` are arrays or partitioned tables as long as this one. The job finds them added to its rows.
        """
        results, chosen = [], []
        for part, rows, places in self._by_part():
            own = (each[rows] for each in columns.values())
            own = (each.gather() if isinstance(each, PartitionedTable) else each for each in own)
            results.append(self.submit(_on_rows, job, part, places, tuple(columns), *own, *arguments))
            chosen.append(rows)
        return PartitionedTable.of(self.submit, results, list(map(len, chosen)), np.concatenate(chosen))

    def gather(self) -> Future[AnyRows]:
        """Bring the rows together in one place, which on a cluster is a worker."""
        order, taken = self._take()
        return taken[0] if order is None and len(taken) == 1 else self.submit(_in_order, order, *taken)

    def fetch(self) -> AnyRows:
        """Bring the rows to this process."""
        order, taken = self._take()
        return _in_order(order, *(each.result() for each in taken))

    def _take(self) -> tuple[Ints | None, list[Future[AnyRows]]]:
        """The wanted rows of each partition, and how to sort them once joined: None if they are in order."""
        taken, chosen = [], []
        for part, rows, places in self._by_part():
            taken.append(part if places is None else self.submit(rows_of, part, places))
            chosen.append(rows)
        rows = np.concatenate(chosen)
        return (np.argsort(rows).astype(np.int32) if (np.diff(rows) < 0).any() else None), taken

    def _by_part(self) -> Iterator[tuple[Future[AnyRows], Ints, Ints | None]]:
        """Each partition with its rows' numbers in the table, and their places in it: None for all of it."""
        for number, rows in group_rows(self.bounds, self.places):
            low, high = self.bounds[number : number + 2].tolist()
            places = self.places[rows] - low
            is_whole = len(places) == high - low and (np.diff(places) == 1).all()
            yield self.parts[number], rows, None if is_whole else places


def group_rows(bounds: Ints, values: Ints) -> list[tuple[int, Ints]]:
    """Each range between `bounds` that holds values, with their rows. Without values, the first range.

    The bounds `[0, 5, 9, 20]` and the values `[12, 3, 15]` give `[(0, [1]), (2, [0, 2])]`.
    """
    number = bounds[1:-1].searchsorted(values, "right")
    rows = np.split(np.argsort(number, kind="stable").astype(np.int32), bounds_of(np.bincount(number))[1:-1])
    return [(at, each) for at, each in enumerate(rows) if len(each) or not len(values)]


def _on_rows(
    job: Callable[..., Result], part: Any, places: Ints | None, names: Sequence[str], *values: Any
) -> Result:
    """`values` are a column for each of the `names`, and then the job's other arguments."""
    rows = part if places is None else rows_of(part, places)
    return job(
        rows.adding(**dict(zip(names, values, strict=False))) if names else rows, *values[len(names) :]
    )


def _in_order(order: Ints | None, *parts: AnyRows) -> AnyRows:
    return join_rows(parts) if order is None else rows_of(join_rows(parts), order)
