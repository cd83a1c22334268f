"""A corpus held by the workers of a Dask cluster. The client sees its vocabulary and its candidates only.

Nothing is scattered: every value is the result of a task, so the scheduler can remake what a worker loses.
"""

import operator
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mwe_align.base.arrays import Ints, bounds_of
from mwe_align.base.errors import InputError, notices
from mwe_align.base.parallel import Result, Workers
from mwe_align.base.settings import Analysis, Mining, language_code
from mwe_align.cluster import shards
from mwe_align.cluster.connection import worker_path
from mwe_align.cluster.excerpts import buckets_of, excerpt, mine_bucket
from mwe_align.cluster.parts import Batch, Notice, count_parts, find_batches, read_part, with_notices
from mwe_align.cluster.shards import Outline, Shard, Stream
from mwe_align.formats.corpora import Reading, no_text_error
from mwe_align.mining.lemmas import Lemmas, Share
from mwe_align.mining.pool import Pool, as_mined, gaps_of
from mwe_align.mining.table import Candidates
from mwe_align.patterns.pattern import Patterns
from mwe_align.text.corpus import Corpus, name_order

if TYPE_CHECKING:
    from distributed import Client, Future


PART_CHARACTERS = 8_000_000
MAX_CLUSTER_WORDS = 2_000_000_000  # positions, with a barrier after each clause, must fit 31 bits
_MERGED_AT_ONCE = 4


class ClusterStore:
    """A Store whose corpus is read, analysed and kept by the workers. `Store` describes the methods."""

    def __init__(
        self,
        client: "Client",
        paths: Sequence[str],
        reading: Reading,
        analysis: Analysis,
        settings: Mining,
        workers: Workers,
    ) -> None:
        self._client, self.workers, self._settings = client, workers, settings
        self._submit = partial(client.submit, pure=False)
        self._said: set[Notice] = set()
        if analysis.model and Path(analysis.model).exists():
            analysis = replace(analysis, model=worker_path(analysis.model))
        analysis = replace(analysis, lang=language_code(analysis.lang))  # a folder's path becomes absolute
        self._shards, outlines = self._read(paths, reading, analysis)
        self.analyser = " + ".join(dict.fromkeys(outline.analyser for outline in outlines))

        hashes = [self._submit(Shard.sentence_hashes, shard) for shard in self._shards]
        all_copies = self._submit(shards.copies_by_shard, *hashes)
        copies = [self._submit(operator.getitem, all_copies, at) for at in range(len(hashes))]
        del hashes, all_copies
        counts = self._merged(
            shards.merge_counts, map(partial(self._submit, Shard.lemma_counts), self._shards, copies)
        )
        self._lemmas = self._submit(shards.lemmas_of, counts, outlines[0].lang, settings)
        del counts

        gaps = gaps_of(settings)
        repair = gaps.repair and all(outline.tagged for outline in outlines)
        gaps = replace(gaps, repair=repair, grammar=gaps.grammar and worker_path(gaps.grammar))
        self._streams = [
            self._submit(Shard.stream, shard, its_copies, self._lemmas, gaps)
            for shard, its_copies in zip(self._shards, copies, strict=True)
        ]
        sizes = self._results([self._submit(len, stream) for stream in self._streams], "merging")
        self._offsets = bounds_of(np.array(sizes) - 1)  # neighbours share a barrier
        if self._offsets[-1] > MAX_CLUSTER_WORDS:
            raise InputError(
                f"{', '.join(paths)}: the corpus is past the limit of {MAX_CLUSTER_WORDS:,} tokens on a "
                "cluster; split it and run on each part"
            )
        self.lemmas: Lemmas = self._lemmas.result()

    def map_shares(self, job: Callable[[Pool, Share], Result], label: str) -> list[Result]:
        def submit(bucket: list[Share]) -> "Future":
            parts = (
                self._submit(excerpt, stream, offset, bucket)
                for stream, offset in zip(self._streams, self._offsets[:-1].tolist(), strict=True)
            )
            return self._submit(mine_bucket, job, self._lemmas, self._settings, bucket, *parts)

        buckets = buckets_of(self.lemmas)
        mined = self.workers.track(self._few_at_a_time(map(submit, buckets)), label, len(buckets))
        return [result for results in mined for result in results]

    def count_sorted(self, patterns: Patterns, any_order: bool) -> Ints:
        held = self._submit(Patterns, patterns.words, patterns.slots)
        counts = (
            self._submit(shards.count_in_stream, stream, self._lemmas, self._settings, held, any_order)
            for stream in self._streams
        )
        total: Ints = self._merged(_add, counts).result()
        return total

    def expressions(self, table: Candidates, kinds: Ints) -> list[str]:
        return self._spelled(Shard.expressions, table.model[:, 0], table, kinds)

    def examples(self, table: Candidates) -> list[str]:
        return self._spelled(Shard.examples, table.example[:, 0], table)

    def map_text(self, job: Callable[[Corpus], Result]) -> list[Result]:
        return self._results([self._submit(_on_text, job, shard) for shard in self._shards], "reading")

    def _read(
        self, paths: Sequence[str], reading: Reading, analysis: Analysis
    ) -> tuple[list["Future"], list[Outline]]:
        paths = sorted(paths, key=name_order)
        plan = uuid.uuid4().hex, list(map(worker_path, paths)), reading, analysis, PART_CHARACTERS
        (batches,) = self._told([self._submit(with_notices, find_batches, *plan)], "listing")
        sizes = self._told([self._submit(with_notices, count_parts, batch) for batch in batches], "reading")
        parts = [
            (batch, number) for batch, size in zip(batches, sizes, strict=True) for number in range(size)
        ]
        if not parts:
            raise no_text_error(paths)
        # Earlier parts go first, so that a worker need not open a file twice.
        analysed = [
            self._submit(_analyse, *part, self._settings, priority=-at) for at, part in enumerate(parts)
        ]
        outlines = self._told([self._submit(_outline, each) for each in analysed], "analysing")
        if len(langs := dict.fromkeys(outline.lang for outline in outlines)) > 1:
            raise InputError(
                f"{', '.join(paths)}: parts are read as {' and '.join(langs)}; "
                "give one language at a time, and name it with --lang"
            )
        return analysed, outlines

    def _spelled(
        self, method: Callable[..., list[str]], position: Ints, table: Candidates, *more: Ints
    ) -> list[str]:
        """Ask the shard that holds each candidate's `position` for its text."""
        home = self._offsets.searchsorted(position, "right") - 1
        order = np.argsort(home, kind="stable")
        futures = []
        for at, rows in enumerate(np.split(order, bounds_of(np.bincount(home))[1:-1])):
            if len(rows):
                part, offset = table[rows], int(self._offsets[at])
                part = replace(part, model=part.model - offset, example=part.example - offset)
                held = self._shards[at], self._streams[at], self._lemmas, self._settings
                futures.append(self._submit(_spell, method, *held, part, *(column[rows] for column in more)))
        texts = [text for each in self._results(futures, "spelling") for text in each]
        return [texts[at] for at in np.argsort(order).tolist()]

    def _merged(self, merge: Callable[..., Any], parts: Iterable["Future"]) -> "Future":
        level = list(parts)
        while len(level) > 1:
            starts = range(0, len(level), _MERGED_AT_ONCE)
            level = [self._submit(merge, *level[low : low + _MERGED_AT_ONCE]) for low in starts]
        return level[0]

    def _few_at_a_time(self, futures: Iterable["Future"]) -> Iterator[Any]:
        """Results in order. Excerpts add up to several times the corpus, so they are made as needed."""
        running: deque[Future] = deque()
        for future in futures:
            running.append(future)
            while sum(not each.done() for each in running) > sum(self._client.nthreads().values()):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()

    def _results(self, futures: Sequence["Future"], label: str) -> list[Any]:
        return list(self.workers.track((future.result() for future in futures), label, len(futures)))

    def _told(self, futures: Sequence["Future"], label: str) -> list[Any]:
        """Results that come with notices, each of which is passed on once."""
        results = self._results(futures, label)
        for notice in (notice for _, said in results for notice in said):
            if notice not in self._said:
                self._said.add(notice)
                notices.log(*notice)
        return [result for result, _ in results]


def _analyse(batch: Batch, number: int, settings: Mining) -> Shard:
    corpus, said = with_notices(read_part, batch, number)
    return Shard.of(as_mined(corpus, settings), said)


def _on_text(job: Callable[[Corpus], Result], shard: Shard) -> Result:
    return job(shard.corpus)


def _outline(shard: Shard) -> tuple[Outline, list[Notice]]:
    return shard.outline(), shard.said


def _spell(
    method: Callable[..., list[str]],
    shard: Shard,
    stream: Stream,
    lemmas: Lemmas,
    settings: Mining,
    *rows: Any,
) -> list[str]:
    return method(shard, stream.pool(lemmas, settings), *rows)


def _add(*counts: Ints) -> Ints:
    total: Ints = np.sum(counts, axis=0)
    return total
