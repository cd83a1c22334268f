"""Cuts a corpus into parts that a worker can read and analyse by itself.

Files are grouped into batches, and a batch is read as one or more parts of about `part_size` characters.
"""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from mwe_align.base.errors import notices
from mwe_align.base.parallel import Result, Workers, in_batches
from mwe_align.base.settings import Analysis
from mwe_align.formats.corpora.index import is_index, open_index
from mwe_align.formats.corpora.sources import Reading, Source, find_sources, read_sources
from mwe_align.text.analysis.analyser import Analyser
from mwe_align.text.corpus import Corpus, Passage, by_passage, in_name_order, join_corpora

Notice = tuple[int, str]

_open = threading.local()


@dataclass(frozen=True)
class Batch:
    """What one worker reads from start to end: an index, one long file or several short ones."""

    run: str  # a random id, so that no worker takes it for the same files in an earlier run
    sources: tuple[Source, ...]
    index: str | None
    reading: Reading
    analysis: Analysis
    part_size: int  # in characters
    is_alone: bool = False  # an index that is the whole corpus, whose files are then sorted by name


def find_batches(
    run: str, paths: list[str], reading: Reading, analysis: Analysis, part_size: int
) -> list[Batch]:
    """Group a corpus's files into batches of about `part_size`, in order."""
    batches, reading = [], replace(reading, lang=Analyser(analysis).lang) if analysis.model else reading
    for indexed, group in groupby(paths, is_index):
        if indexed:
            batches += [Batch(run, (), path, reading, analysis, part_size, len(paths) == 1) for path in group]
        else:
            found = in_batches(find_sources(list(group), reading), lambda source: source.size, part_size)
            batches += [Batch(run, tuple(sources), None, reading, analysis, part_size) for sources in found]
    return batches


def count_parts(batch: Batch) -> int:
    """How many parts a batch has. It is read to its end, so a fault in a file shows before any analysis."""
    return sum(1 for _ in _parts(batch))


def read_part(batch: Batch, number: int) -> Corpus:
    """Part `number` of a batch, analysed."""
    return join_corpora(stream_part(batch, number))


def stream_part(batch: Batch, number: int) -> Iterable[Corpus]:
    """`read_part`, in pieces that share their vocabularies and have one analyser each.

    A compressed or quoted file can only be read from its start, so each thread keeps its last one open.
    """
    last_batch, last_number, parts = vars(_open).pop("reader", (None, 0, None))
    if last_batch != batch or last_number >= number:
        parts = enumerate(_parts(batch))
    part = next(part for at, part in parts if at == number)
    _open.reader = batch, number, parts
    return part if batch.index else Analyser(batch.analysis).stream(part, Workers(1))


def with_notices(job: Callable[..., Result], *arguments: Any) -> tuple[Result, list[Notice]]:
    """Call `job`, and return its result with the notices that it gave, for the client to pass on."""
    said: list[Notice] = []
    thread = threading.get_ident()

    def keep(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            said.append((record.levelno, record.getMessage()))
        return record.thread != thread

    notices.setLevel(logging.INFO)
    notices.addFilter(keep)
    try:
        return job(*arguments), said
    finally:
        notices.removeFilter(keep)


class Relay:
    """The client's end of `with_notices`. It passes each notice on once, however many jobs gave it."""

    def __init__(self) -> None:
        self._said: set[Notice] = set()

    def __call__(self, outcome: tuple[Result, list[Notice]]) -> Result:
        result, said = outcome
        for notice in said:
            if notice not in self._said:
                self._said.add(notice)
                notices.log(*notice)
        return result


def _parts(batch: Batch) -> Iterator[list[Any]]:
    if batch.index:
        corpus = open_index(batch.index, batch.analysis, batch.reading.keeps_fields)
        corpora = by_passage(in_name_order(corpus) if batch.is_alone else corpus)
        return in_batches(corpora, lambda corpus: len(corpus.passages[0].text), batch.part_size)
    return in_batches(read_sources(batch.sources, batch.reading), _weight, batch.part_size)


def _weight(passage: Passage) -> int:
    # Tokens that the input marks out are Python objects, which outweigh their text.
    return len(passage.text) * (1 if passage.sentences is None else 8)
