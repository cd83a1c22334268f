"""The rows of a result: of an extraction, a search for translations or for shared passages, or a sketch."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

LIST_SEPARATOR = "; "  # in a cell that holds several
VARIANT_NOTE = "also written: {}"  # in TBX, it tells our variants from the terms that a user adds


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One expression, with the columns that `mwe extract` writes. Those that may be None come on request."""

    expression: str
    pattern: str
    kind: str
    count: int
    gapped: int
    score: float
    tmi: float
    me: float
    rankratio: float
    example: str
    loglik: float | None = None
    pmi: float | None = None
    logdice: float | None = None
    cvalue: float | None = None
    keyness: float | None = None
    new: bool | None = None
    reordered: int = 0
    variants: str | None = None
    reference_count: int | None = None
    per_million: float | None = None
    reference_per_million: float | None = None
    keyness_loglik: float | None = None
    log_ratio: float | None = None
    range: int | None = None
    tscore: float | None = None
    by: Mapping[str, int] | None = field(default=None, hash=False)  # columns such as `genre=news`
    dispersion: float | None = None


@dataclass(frozen=True)
class Entries:
    """A result as columns, in the order of the output. The keys are the fields of a row, such as Entry."""

    columns: Mapping[str, Sequence[Any]]

    @staticmethod
    def of(entries: Sequence[Any], kind: type = Entry) -> "Entries":
        """The columns of rows of the class `kind`.

        One whose default is None is there if some row has it, and a mapping gives a column for each key.
        """
        columns: dict[str, list[Any]] = {}
        for each in fields(kind):
            values = [getattr(entry, each.name) for entry in entries]
            given = next((value for value in values if value is not None), None)
            if isinstance(given, Mapping):
                names = dict.fromkeys(name for value in values for name in value or ())
                columns |= {name: [(value or {}).get(name) for value in values] for name in names}
            elif each.default is not None or given is not None:
                columns[each.name] = values
        return Entries(columns)

    @staticmethod
    def in_order(columns: Mapping[str, Sequence[Any]]) -> "Entries":
        """The Entries with these columns, each at the place that its field has in Entry."""
        order = [each.name for each in fields(Entry)]
        names = sorted(columns, key=lambda name: order.index("by" if "=" in name else name))
        return Entries({name: columns[name] for name in names})

    @staticmethod
    def join(batches: Iterable["Entries"]) -> "Entries":
        """One or more batches as one."""
        every = [batch.columns for batch in batches]
        return Entries({name: [value for each in every for value in each[name]] for name in every[0]})

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    @property
    def counts_by(self) -> list[str]:
        """The names of the columns that `Entry.by` holds."""
        return [name for name in self.columns if "=" in name]

    def as_entries(self) -> Iterator[Entry]:
        """The reverse of `of`."""
        names = self.counts_by
        for row in self.rows():
            by = {name: row.pop(name) for name in names}
            yield Entry(**row, by=by or None)

    def rows(self) -> Iterator[dict[str, Any]]:
        """Yield each entry as a dict, by column name."""
        return (dict(zip(self.columns, row, strict=True)) for row in zip(*self.columns.values(), strict=True))


@dataclass(frozen=True, kw_only=True)
class Equivalent:
    """How a translation memory renders one entry, with the columns that `mwe equivalents` writes."""

    expression: str
    translation: str = ""
    count: int = 0
    share: float = 0.0
    alternatives: str = ""
    source_example: str = ""
    target_example: str = ""


@dataclass(frozen=True, kw_only=True)
class Collocate:
    """One row of `mwe sketch`. With `--versus`, a word's count may be 0, and it then has no measures."""

    relation: str
    collocate: str
    count: int
    logdice: float | None
    example: str
    versus_count: int | None = None
    versus_logdice: float | None = None
    pmi: float | None = None
    tscore: float | None = None
    loglik: float | None = None


@dataclass(frozen=True)
class SharedPassage:
    """One row of `mwe reuse`: a passage, and another document's copy of it."""

    file: str
    line: int
    start: int
    end: int
    other_file: str
    other_line: int
    other_start: int
    other_end: int
    words: int
    identity: float
    cluster: int
    text: str
    other_text: str
