"""Rows that are stored as columns: an array, a dict of arrays, or a `Table`."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from mwe_align.base.arrays import Flags, Ints

AnyRows = TypeVar("AnyRows")
Choice = Ints | Flags | slice


class Table:
    """Named columns of one length, which are its attributes. A subclass may be a dataclass.

    `Table(count=np.array([7, 9]))[1:].count` is `[9]`.
    """

    def __init__(self, **columns: Any) -> None:
        vars(self).update(columns)

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self, rows: Choice) -> Self:
        return type(self)(**{name: rows_of(column, rows) for name, column in self.columns.items()})

    def __sizeof__(self) -> int:
        """By this Dask decides what to move and what to spill."""
        return sum(getattr(each, "nbytes", 0) or each.__sizeof__() for each in self.columns.values())

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """One or more tables with the same columns, end to end."""
        return cls(**join_rows([part.columns for part in parts]))

    @property
    def columns(self) -> dict[str, Any]:
        """The columns by name, without what a subclass has cached."""
        return {
            name: column
            for name, column in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    def adding(self, **columns: Any) -> Self:
        """The table with these columns added or replaced. No array is copied."""
        return type(self)(**self.columns | columns)

    def only(self, *names: str) -> Self:
        """The table with just these columns. No array is copied."""
        return type(self)(**{name: getattr(self, name) for name in names})


def rows_of(rows: AnyRows, chosen: Choice) -> AnyRows:
    """`rows[chosen]`, also for a dict of arrays."""
    table: Any = rows
    if isinstance(table, dict):
        return {name: each[chosen] for name, each in table.items()}  # type: ignore[return-value]
    return table[chosen]  # type: ignore[no-any-return]


def join_rows(parts: Sequence[AnyRows]) -> AnyRows:
    """The rows of one or more parts, end to end. Of tuples, each member is joined by itself."""
    first: Any = parts[0]
    if len(parts) == 1:
        return parts[0]
    if isinstance(first, tuple):
        return tuple(map(join_rows, zip(*parts, strict=True)))  # type: ignore[return-value]
    if isinstance(first, dict):
        return {name: join_rows([part[name] for part in parts]) for name in first}  # type: ignore
    return np.concatenate(parts) if isinstance(first, np.ndarray) else first.join(parts)  # type: ignore
