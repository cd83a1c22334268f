"""Rows that are stored as columns: an array, a dict of arrays, or a `Table`."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self, TypeVar

import numpy as np

from mwe_align.base.arrays import Flags, Ints

AnyRows = TypeVar("AnyRows")
Choice = Ints | Flags | slice


@dataclass(frozen=True)
class Table:
    """A dataclass in which every field has a row for each item."""

    def __len__(self) -> int:
        return len(self.columns[0])

    def __getitem__(self, rows: Choice) -> Self:
        return type(self)(*(column[rows] for column in self.columns))

    def __sizeof__(self) -> int:
        """By this Dask decides what to move and what to spill."""
        return sum(
            each.nbytes if isinstance(each, np.ndarray) else each.__sizeof__() for each in self.columns
        )

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """One or more tables as one."""
        return cls(*map(join_rows, zip(*(part.columns for part in parts), strict=True)))

    @property
    def columns(self) -> list[Any]:
        return [getattr(self, field.name) for field in fields(self)]


def rows_of(rows: AnyRows, chosen: Choice) -> AnyRows:
    """Some of the rows."""
    table: Any = rows
    taken: Any = (
        {name: each[chosen] for name, each in table.items()} if isinstance(table, dict) else table[chosen]
    )
    return taken  # type: ignore[no-any-return]


def join_rows(parts: Sequence[AnyRows]) -> AnyRows:
    """The rows of one or more parts, end to end."""
    first: Any = parts[0]
    if len(parts) == 1:
        return parts[0]
    if isinstance(first, dict):
        return {name: np.concatenate([part[name] for part in parts]) for name in first}  # type: ignore
    return np.concatenate(parts) if isinstance(first, np.ndarray) else first.join(parts)  # type: ignore
