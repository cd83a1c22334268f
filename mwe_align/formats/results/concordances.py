"""Keyword-in-context lines."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING


@dataclass(frozen=True)
class ConcordanceLine:
    """One occurrence of an expression, with the text of its sentence on either side."""

    file: str  # "texts" if the corpus was strings
    line: int  # from 1; or the number of the string
    left: str
    match: str  # with each gap in square brackets
    right: str
    filler: str  # what stands in the gaps and in any open words

    if TYPE_CHECKING:  # which must see it, though a data frame of plain lines has no such column

        @property
        def fields(self) -> Mapping[str, str]: ...


@dataclass(frozen=True)
class DescribedLine(ConcordanceLine):
    """A ConcordanceLine with some fields of its document."""

    fields: Mapping[str, str] = field(hash=False)
