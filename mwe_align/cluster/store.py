"""A corpus in shards on the workers of a Dask cluster. The candidates stay there too, until fetched.

Nothing is scattered: every value is the result of a task, so the scheduler can remake what a worker loses.
A job that needs all occurrences of some lemmas gets an excerpt: their clauses, gathered from every shard.
"""

import operator
import uuid
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from mwe_align.base.arrays import Ints, bounds_of
from mwe_align.base.errors import InputError
from mwe_align.base.futures import Future, PartitionedTable, group_rows
from mwe_align.base.parallel import Result, Workers, look_ahead
from mwe_align.base.settings import Analysis, Mining
from mwe_align.cluster import shards
from mwe_align.cluster.connection import worker_analysis, worker_path
from mwe_align.cluster.parts import Batch, Notice, Relay, count_parts, find_batches, read_part, with_notices
from mwe_align.cluster.shards import Outline, Shard
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.driver.store import sampled_positions
from mwe_align.extraction.index import InvertedIndex, Partition, partitions_of
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.words import as_mined, gaps_of, occurrences_in
from mwe_align.formats.corpora.sources import Reading, no_text_error
from mwe_align.patterns.words import Words
from mwe_align.text.corpus import Corpus, name_order

if TYPE_CHECKING:
    from distributed import Client


PART_CHARACTERS = 32_000_000  # each part works out the lemmas of its own vocabulary, so small ones are slow
MAX_CLUSTER_WORDS = 2_000_000_000  # positions, with a barrier after each clause, must fit 31 bits
_MERGED_AT_ONCE = 4
_WAYS = 4
_MOST_PARTITIONS = 256
_PARTITIONS_A_THREAD = 4  # at the least, so that the threads end together
_COPIES = 12  # the excerpts of all partitions hold each word about so many times
_WORD_BYTES = 40  # while the shards' words are joined
_MEMORY_SHARE = 0.3  # of what a thread has, for the words of one job
_UNSTATED_MEMORY = 4e9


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
        self._client, self._workers, self.settings = client, workers, settings
        self.submit: Callable[..., Future[Any]] = partial(client.submit, pure=False)
        self._relay = Relay()
        analysis = worker_analysis(analysis)
        self._shards, outlines = self._read(paths, reading, analysis)
        self.analyser = " + ".join(dict.fromkeys(outline.analyser for outline in outlines))

        hashes = [self.submit(Shard.sentence_hashes, shard) for shard in self._shards]
        all_copies = self.submit(shards.copies_by_shard, *hashes)
        copies = [self.submit(operator.getitem, all_copies, at) for at in range(len(hashes))]
        del hashes, all_copies
        counts = self._merged(
            shards.merge_counts, map(partial(self.submit, Shard.lemma_counts), self._shards, copies)
        )
        self.future_lemmas = self.submit(shards.lemmas_of, counts, outlines[0].lang, settings)
        del counts

        gaps = gaps_of(settings)
        repair = gaps.repair and all(outline.tagged for outline in outlines)
        gaps = replace(gaps, repair=repair, grammar=gaps.grammar and worker_path(gaps.grammar))
        self._words = [
            self.submit(Shard.words, shard, its_copies, self.future_lemmas, gaps, settings.frames)
            for shard, its_copies in zip(self._shards, copies, strict=True)
        ]
        sizes = self._results([self.submit(len, words) for words in self._words], "merging")
        self._offsets = bounds_of(np.array(sizes) - 1)  # neighbours share a barrier
        if self._offsets[-1] > MAX_CLUSTER_WORDS:
            raise InputError(
                f"{', '.join(paths)}: the corpus is past the limit of {MAX_CLUSTER_WORDS:,} tokens on a "
                "cluster; split it and run on each part"
            )
        self.lemmas: Lemmas = self.future_lemmas.result()

    def map_ranges(self, job: Callable[..., Result], label: str, *futures: Any) -> list[Future[Result]]:
        workers = self._client.scheduler_info(n_workers=-1)["workers"]
        room = _MEMORY_SHARE * min(
            ((each["memory_limit"] or _UNSTATED_MEMORY) / each["nthreads"] for each in workers.values()),
            default=_UNSTATED_MEMORY,
        )
        parts = _WORD_BYTES * (int(self._offsets[-1]) + 1) / room
        # If all the words fit, each worker takes them once, which is far less to copy than excerpts are.
        whole = self.submit(Words.join, self._words) if parts <= 1 else None
        wanted = max(_PARTITIONS_A_THREAD * self._threads(), 0 if whole else int(_COPIES * parts))
        partitions = partitions_of(self.lemmas.occurrences, min(wanted, _MOST_PARTITIONS))

        def submit(own: Partition, worker: str | None) -> Future[Result]:
            words = whole or self._excerpt(shards.around_lemmas, (own[0][0], own[-1][1]))
            # Left to itself, Dask would run every job on the one worker that has the whole.
            place = {"workers": worker, "allow_other_workers": True} if whole and worker else {}
            return self._on_index(_on_partition, words, job, own, *futures, **place)

        # Excerpts add up to several times the corpus, so they are made only as threads become free.
        results = look_ahead(map(submit, partitions, cycle(workers or [None])), self._threads)
        return list(self._workers.track(map(_done, results), label, len(partitions)))

    def add_up(self, job: Callable[..., Ints], *futures: Any) -> Future[Ints]:
        return self._merged(_add, [self._on_index(_on_shard, each, job, *futures) for each in self._words])

    def sample(self, job: Callable[[InvertedIndex, Ints], Result], size: int) -> Future[Result]:
        positions = self.submit(sampled_positions, int(self._offsets[-1]) + 1, size)
        return self._on_index(_on_sample, self._excerpt(shards.around_positions, positions), job, positions)

    def quote(
        self, job: Callable[..., Result], rows: PartitionedTable[Candidates], column: str
    ) -> PartitionedTable[Result]:
        by_shard = group_rows(self._offsets, rows.apply(_first_of, column).fetch())
        order, sizes = np.concatenate([own for _, own in by_shard]), [len(own) for _, own in by_shard]
        # Rows go from partitions to shards through a few large parts, or each pair of those would be a task.
        ways = np.array_split(order, _WAYS)
        on_way = PartitionedTable.of(self.submit, [rows[way].gather() for way in ways], list(map(len, ways)))
        results = []
        for (at, own), low in zip(by_shard, bounds_of(np.array(sizes)).tolist(), strict=False):
            table, offset = on_way[low : low + len(own)].gather(), int(self._offsets[at])
            results.append(self._on_index(_quote, self._words[at], job, table, self._shards[at], offset))
        return PartitionedTable.of(self.submit, results, sizes, order)

    def map_text(self, job: Callable[[Corpus], Result]) -> list[Result]:
        return self._results([self.submit(_on_text, job, shard) for shard in self._shards], "reading")

    def _read(
        self, paths: Sequence[str], reading: Reading, analysis: Analysis
    ) -> tuple[list[Future[Any]], list[Outline]]:
        paths = sorted(paths, key=name_order)
        plan = uuid.uuid4().hex, list(map(worker_path, paths)), reading, analysis, PART_CHARACTERS
        (batches,) = self._told([self.submit(with_notices, find_batches, *plan)], "listing")
        sizes = self._told([self.submit(with_notices, count_parts, batch) for batch in batches], "reading")
        parts = [
            (batch, number) for batch, size in zip(batches, sizes, strict=True) for number in range(size)
        ]
        if not parts:
            raise no_text_error(paths)
        # Earlier parts go first, so that a worker need not open a file twice.
        analysed = [
            self.submit(_analyse, *part, self.settings, priority=-at) for at, part in enumerate(parts)
        ]
        outlines = self._told([self.submit(_outline, each) for each in analysed], "analysing")
        if len(langs := dict.fromkeys(outline.lang for outline in outlines)) > 1:
            raise InputError(
                f"{', '.join(paths)}: parts are read as {' and '.join(langs)}; "
                "give one language at a time, and name it with --lang"
            )
        return analysed, outlines

    def _on_index(
        self, job: Callable[..., Any], words: Future[Words], *more: Any, **place: Any
    ) -> Future[Any]:
        """Begin `job(index, *more)`, with an InvertedIndex of these words that the worker makes."""
        return self.submit(_with_index, job, self.future_lemmas, words, self.settings, *more, **place)

    def _excerpt(self, cut: Callable[..., Words], wanted: Any) -> Future[Words]:
        offsets = self._offsets[:-1].tolist()
        parts = self._client.map(cut, self._words, offsets, [wanted] * len(offsets), pure=False)
        return self.submit(Words.join, parts)

    def _threads(self) -> int:
        return max(sum(self._client.nthreads().values()), 1)

    def _merged(self, merge: Callable[..., Any], parts: Iterable[Future[Any]]) -> Future[Any]:
        """Merge the parts in a tree of tasks, so that no worker needs them all at once."""
        level = list(parts)
        while len(level) > 1:
            starts = range(0, len(level), _MERGED_AT_ONCE)
            level = [self.submit(merge, *level[low : low + _MERGED_AT_ONCE]) for low in starts]
        return level[0]

    def _results(self, futures: Sequence[Future[Any]], label: str) -> list[Any]:
        return list(self._workers.track((future.result() for future in futures), label, len(futures)))

    def _told(self, futures: Sequence[Future[Any]], label: str) -> list[Any]:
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


def _done(future: Any) -> Any:
    """The future, once it has its result, which stays on its worker."""
    if error := future.exception():
        raise error
    return future


def _with_index(
    job: Callable[..., Result], lemmas: Lemmas, words: Words, settings: Mining, *more: Any
) -> Result:
    return job(InvertedIndex(lemmas, words, settings), *more)


def _on_partition(
    index: InvertedIndex, job: Callable[..., Result], partition: Partition, *more: Any
) -> Result:
    return index.map_ranges(lambda *own: job(*own, *more), [partition], Workers(1), "")[0]


def _on_shard(index: InvertedIndex, job: Callable[..., Result], *more: Any) -> Result:
    index.occurrences = occurrences_in(index.words, index.lemmas)
    return job(index, Workers(1), *more)


def _on_sample(index: InvertedIndex, job: Callable[..., Result], positions: Ints) -> Result:
    return job(index, np.flatnonzero(np.isin(index.words.token, positions)).astype(np.int32))


def _quote(
    index: InvertedIndex, job: Callable[..., Result], table: Candidates, shard: Shard, offset: int
) -> Result:
    return job(table.adding(model=table.model - offset, example=table.example - offset), shard.corpus, index)
