"""What `extract` and `explain` both do with their flags: read, mine and rank, here or on a cluster."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import click

from mwe_align.api.loading import load_corpus
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis, Mining, Ranking
from mwe_align.formats.corpora import Reading, corpus_files
from mwe_align.formats.lexicons import Lexicon, read_lexicon
from mwe_align.formats.reading import STDIN, is_url
from mwe_align.formats.writing import check_output
from mwe_align.mining.stages import Mined, mine, mine_store
from mwe_align.mining.store import LocalStore, Store
from mwe_align.patterns.words import grammar_of
from mwe_align.ranking.glossary import glossary_of
from mwe_align.ranking.keyness import reference_settings
from mwe_align.ranking.order import Ranked, rank
from mwe_align.text.corpus import Corpus


@dataclass
class RankedRun:
    """With a scheduler, a `with` block around `mine` and `rank` holds the connection."""

    paths: Sequence[str]
    known: str | None
    reference: Sequence[str]
    ranking: Ranking
    mining: Mining
    reading: Reading
    analysis: Analysis
    workers: Workers
    scheduler: str | None = None
    _listing: Lexicon | None = None
    _client: Any = None
    _stack: ExitStack = field(default_factory=ExitStack)

    def check(self, output: str) -> None:
        """Refuse all that can be refused before the corpus is read."""
        if self.ranking.rank_by == "keyness" and not self.reference:
            raise click.UsageError("--rank-by keyness needs --reference")
        if self.scheduler is not None and self.mining.exhaustive:
            raise click.UsageError("--exhaustive is for small corpora; leave out --scheduler")
        inputs = [*self.paths, *self.reference, *filter(None, [self.known, self.mining.gaps.grammar])]
        if inputs.count(STDIN) > 1:
            raise click.UsageError("only one input can be stdin")
        # The client of a cluster may have no access to what its workers read.
        check_output(output, corpus_files(each for each in inputs if not (self.scheduler and is_url(each))))
        if self.mining.gaps.grammar:
            grammar_of(self.mining.gaps)
        if self.known is not None:
            self._listing = read_lexicon(self.known, self.reading.encoding)

    def __enter__(self) -> None:
        if self.scheduler is not None:
            from mwe_align.cluster.connection import connect

            self._client = self._stack.enter_context(connect(self.scheduler, self.workers.jobs))

    def __exit__(self, *failure: Any) -> None:
        self._stack.__exit__(*failure)

    @cached_property
    def corpus(self) -> Corpus:
        return load_corpus(self.paths, self.reading, self.analysis, self.workers)

    def mine(self) -> Mined:
        if self._client:
            return mine_store(self._store(self.paths, self.mining), self.mining)
        return mine(self.corpus, self.mining, self.workers)

    def rank(self, mined: Mined, ranking: Ranking) -> Ranked:
        compared = self._store(self.reference, reference_settings(self.mining)) if self.reference else None
        glossary = glossary_of(self._listing.entries, mined.lemmas.lang) if self._listing else None
        return rank(mined, ranking, self.workers, compared, glossary)

    def _store(self, paths: Sequence[str], mining: Mining) -> Store:
        if self._client:
            from mwe_align.cluster.store import ClusterStore

            return ClusterStore(self._client, paths, self.reading, self.analysis, mining, self.workers)
        return LocalStore(load_corpus(paths, self.reading, self.analysis, self.workers), mining, self.workers)
