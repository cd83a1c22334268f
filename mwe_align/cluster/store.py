"""A corpus held by the workers of a Dask cluster. So is all that is found in it, until it is fetched.

Nothing is scattered: every value is the result of a task, so the scheduler can remake what a worker loses.
"""

import operator
import uuid
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from mwe_align.base.arrays import Ints, bounds_of
from mwe_align.base.errors import InputError
from mwe_align.base.held import Held, HeldRows, group_rows
from mwe_align.base.parallel import Result, Workers
from mwe_align.base.settings import Analysis, Mining
from mwe_align.cluster import shards
from mwe_align.cluster.connection import worker_analysis, worker_path
from mwe_align.cluster.parts import Batch, Notice, Relay, count_parts, find_batches, read_part, with_notices
from mwe_align.cluster.passes import Passes
from mwe_align.cluster.shards import Outline, Shard
from mwe_align.extraction.mining.lemmas import Lemmas
from mwe_align.extraction.mining.pool import Pool, pool_of
from mwe_align.extraction.mining.stream import Stream, as_mined, gaps_of
from mwe_align.extraction.mining.table import Candidates
from mwe_align.formats.corpora.sources import Reading, no_text_error
from mwe_align.text.corpus import Corpus, name_order

if TYPE_CHECKING:
    from distributed import Client, Future


PART_CHARACTERS = 32_000_000  # each part works out the lemmas of its own vocabulary, so small ones are slow
MAX_CLUSTER_WORDS = 2_000_000_000  # positions, with a barrier after each clause, must fit 31 bits
_MERGED_AT_ONCE = 4
_WAYS = 4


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
        self._client, self.workers, self.settings = client, workers, settings
        self.start: Callable[..., Future] = partial(client.submit, pure=False)
        self._relay = Relay()
        analysis = worker_analysis(analysis)
        self._shards, outlines = self._read(paths, reading, analysis)
        self.analyser = " + ".join(dict.fromkeys(outline.analyser for outline in outlines))

        hashes = [self.start(Shard.sentence_hashes, shard) for shard in self._shards]
        all_copies = self.start(shards.copies_by_shard, *hashes)
        copies = [self.start(operator.getitem, all_copies, at) for at in range(len(hashes))]
        del hashes, all_copies
        counts = self._merged(
            shards.merge_counts, map(partial(self.start, Shard.lemma_counts), self._shards, copies)
        )
        self.held_lemmas = self.start(shards.lemmas_of, counts, outlines[0].lang, settings)
        del counts

        gaps = gaps_of(settings)
        repair = gaps.repair and all(outline.tagged for outline in outlines)
        gaps = replace(gaps, repair=repair, grammar=gaps.grammar and worker_path(gaps.grammar))
        self._streams = [
            self.start(Shard.stream, shard, its_copies, self.held_lemmas, gaps, settings.frames)
            for shard, its_copies in zip(self._shards, copies, strict=True)
        ]
        sizes = self._results([self.start(len, stream) for stream in self._streams], "merging")
        self._offsets = bounds_of(np.array(sizes) - 1)  # neighbours share a barrier
        if self._offsets[-1] > MAX_CLUSTER_WORDS:
            raise InputError(
                f"{', '.join(paths)}: the corpus is past the limit of {MAX_CLUSTER_WORDS:,} tokens on a "
                "cluster; split it and run on each part"
            )
        self._passes = Passes(client, self._streams, self._offsets, self.held_lemmas, settings)
        self.lemmas: Lemmas = self.held_lemmas.result()

    def map_shares(self, job: Callable[..., Result], label: str, *held: Held[Any]) -> list[Held[Result]]:
        results, total = self._passes.map_shares(job, self.lemmas.occurrences, held)
        return list(self.workers.track(results, label, total))

    def add_up(self, job: Callable[..., Ints], *held: Held[Any]) -> Held[Ints]:
        total: Held[Ints] = self._merged(_add, self._passes.map_pools(job, held))
        return total

    def sample(self, job: Callable[[Pool, Ints], Result], size: int) -> Held[Result]:
        sampled: Held[Result] = self._passes.sample(job, size)
        return sampled

    def quote(
        self, job: Callable[..., Result], rows: HeldRows[Candidates], column: str, *more: Ints
    ) -> HeldRows[Result]:
        by_shard = group_rows(self._offsets, rows.apply(_first_of, column).fetch())
        order, sizes = np.concatenate([own for _, own in by_shard]), [len(own) for _, own in by_shard]
        # Rows go from buckets to shards by way of a few large parts, or each pair of those would be a task.
        ways = np.array_split(order, _WAYS)
        on_way = HeldRows.of(self.start, [rows[way].gather() for way in ways], list(map(len, ways)))
        results = []
        for (at, own), low in zip(by_shard, bounds_of(np.array(sizes)).tolist(), strict=False):
            held = (
                on_way[low : low + len(own)].gather(),
                self._shards[at],
                self._streams[at],
                self.held_lemmas,
            )
            facts = self.settings, int(self._offsets[at]), *(each[own] for each in more)
            results.append(self.start(_quote, job, *held, *facts))
        return HeldRows.of(self.start, results, sizes, order)

    def map_text(self, job: Callable[[Corpus], Result]) -> list[Result]:
        return self._results([self.start(_on_text, job, shard) for shard in self._shards], "reading")

    def _read(
        self, paths: Sequence[str], reading: Reading, analysis: Analysis
    ) -> tuple[list["Future"], list[Outline]]:
        paths = sorted(paths, key=name_order)
        plan = uuid.uuid4().hex, list(map(worker_path, paths)), reading, analysis, PART_CHARACTERS
        (batches,) = self._told([self.start(with_notices, find_batches, *plan)], "listing")
        sizes = self._told([self.start(with_notices, count_parts, batch) for batch in batches], "reading")
        parts = [
            (batch, number) for batch, size in zip(batches, sizes, strict=True) for number in range(size)
        ]
        if not parts:
            raise no_text_error(paths)
        # Earlier parts go first, so that a worker need not open a file twice.
        analysed = [self.start(_analyse, *part, self.settings, priority=-at) for at, part in enumerate(parts)]
        outlines = self._told([self.start(_outline, each) for each in analysed], "analysing")
        if len(langs := dict.fromkeys(outline.lang for outline in outlines)) > 1:
            raise InputError(
                f"{', '.join(paths)}: parts are read as {' and '.join(langs)}; "
                "give one language at a time, and name it with --lang"
            )
        return analysed, outlines

    def _merged(self, merge: Callable[..., Any], parts: Iterable["Future"]) -> "Future":
        level = list(parts)
        while len(level) > 1:
            starts = range(0, len(level), _MERGED_AT_ONCE)
            level = [self.start(merge, *level[low : low + _MERGED_AT_ONCE]) for low in starts]
        return level[0]

    def _results(self, futures: Sequence["Future"], label: str) -> list[Any]:
        return list(self.workers.track((future.result() for future in futures), label, len(futures)))

    def _told(self, futures: Sequence["Future"], label: str) -> list[Any]:
        """Results that come with notices, each of which is passed on once."""
        return list(map(self._relay, self._results(futures, label)))


def _analyse(batch: Batch, number: int, settings: Mining) -> Shard:
    corpus, said = with_notices(read_part, batch, number)
    return Shard.of(as_mined(corpus, settings), said)


def _on_text(job: Callable[[Corpus], Result], shard: Shard) -> Result:
    return job(shard.corpus)


def _outline(shard: Shard) -> tuple[Outline, list[Notice]]:
    return shard.outline(), shard.said


def _add(*counts: Ints) -> Ints:
    total: Ints = np.sum(counts, axis=0)
    return total


def _first_of(table: Candidates, column: str) -> Ints:
    positions: Ints = getattr(table, column)[:, 0].copy()
    return positions


def _quote(
    job: Callable[..., Result],
    table: Candidates,
    shard: Shard,
    stream: Stream,
    lemmas: Lemmas,
    settings: Mining,
    offset: int,
    *more: Ints,
) -> Result:
    table = replace(table, model=table.model - offset, example=table.example - offset)
    return job(table, shard.corpus, pool_of(lemmas, stream, settings), *more)
