"""`extract`, and the run behind it and `explain`: read, mine and rank, here or on a cluster."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TextIO, Unpack

import numpy as np

from mwe_align.api.corpus import AnalysedCorpus, CorpusLike, CorpusSource, Loader, paths_of
from mwe_align.api.inputs import LexiconLike, corpus_texts, is_list_file, lexicon_of
from mwe_align.api.keywords import RankingKeywords, mining_of, ranking_of, with_keywords
from mwe_align.api.signature import mining_signature
from mwe_align.base.entry import Entry
from mwe_align.base.errors import UsageError, notices
from mwe_align.base.settings import (
    ANY_LANGUAGE,
    BUNDLE_KIND,
    FEW_WORDS,
    FRAME_KIND,
    KEYNESS_MEASURES,
    WORD_KIND,
    Mining,
    Ranking,
)
from mwe_align.extraction.driver.mined import Mined
from mwe_align.extraction.driver.mining import mine_store
from mwe_align.extraction.driver.ranking import Listing, rank
from mwe_align.extraction.driver.store import LocalStore, Store
from mwe_align.extraction.measures import deviation_of_proportions
from mwe_align.extraction.ranking.dispersion import counts_by, words_by
from mwe_align.extraction.ranking.glossary import glossary_of
from mwe_align.extraction.ranking.order import warn_of_empty_list
from mwe_align.extraction.words import as_mined, gaps_of
from mwe_align.formats.corpora.sources import STRINGS_NAME
from mwe_align.formats.lists.lexicons import Lexicon
from mwe_align.formats.naming import bare_name
from mwe_align.formats.reading import display_name
from mwe_align.formats.writing import STDOUT, check_output
from mwe_align.patterns.words import grammar_of
from mwe_align.text.corpus import Corpus
from mwe_align.text.fields import FieldValues, grouped_by
from mwe_align.workbench.exploration.other_spellings import variant_cells

KnownExpressions = LexiconLike


@with_keywords
def extract(
    texts: CorpusLike,
    *,
    known: KnownExpressions | None = None,
    reference: CorpusLike | None = None,
    **keywords: Unpack[RankingKeywords],
) -> list[Entry]:
    """The multi-word expressions of a corpus, best first, down to where noise is likelier.

    `texts` is an analysed corpus, or texts that are each a sentence, a paragraph or a document: strings, or
    lists of tokens. The keywords are the flags of `mwe extract`. `reference` is a corpus too. `known`,
    `never_first` and `never_last` take strings or a file's path, and `known` also entries or a table of them.
    """
    extraction = Extraction.of(texts, known, reference, keywords)
    extraction.check()
    with extraction.run() as listing:
        return [entry for entries in listing.batches() for entry in entries.as_entries()]


@dataclass
class Extraction:
    """A corpus and the settings for it. Call `check`, then `run`, or else `mine` and `rank`."""

    loader: Loader
    source: CorpusSource
    mining: Mining
    ranking: Ranking
    known: LexiconLike | None = None
    reference: CorpusSource | None = None
    scheduler: str | None = None  # needs both corpora as files
    _glossary: Lexicon | None = None
    _client: Any = None

    @staticmethod
    def of(
        source: CorpusLike,
        known: KnownExpressions | None,
        reference: CorpusLike | None,
        keywords: Mapping[str, Any],
    ) -> "Extraction":
        """From the arguments of `extract`."""
        known = [known] if isinstance(known, str) and not is_list_file(known) else known
        if reference is not None and not isinstance(reference, AnalysedCorpus):
            reference = list(corpus_texts(reference, "reference"))  # now, and not after the mining
        settings = mining_of(keywords), ranking_of(keywords)
        return Extraction(Loader.of(keywords, source), source, *settings, known, reference)

    def check(self, output: str = STDOUT) -> None:
        """Refuse all that can be refused before the corpus is read. `output` is where the result will go."""
        if self.ranking.kinds == (FRAME_KIND,) and not self.mining.frames:
            raise UsageError("--kind frame needs --frames")
        if self.ranking.kinds == (WORD_KIND,) and self.mining.min_length > 1:
            raise UsageError("--kind word needs --min-length 1")
        if self.ranking.kinds == (BUNDLE_KIND,) and not self.mining.bundles:
            raise UsageError("--kind bundle needs --bundles")
        if self.ranking.rank_by in KEYNESS_MEASURES and self.reference is None:
            raise UsageError(f"--rank-by {self.ranking.rank_by} needs --reference")
        if self.scheduler is not None and self.mining.exhaustive:
            raise UsageError("--exhaustive is for small corpora; leave out --scheduler")
        mining, ranking = self.mining, self.ranking
        unfit = {  # each flag, whether it is given, and the rows that it is not for
            "--min-length 1": (mining.min_length == 1, ["frames"]),
            "--terms": (ranking.terms, ["frames", "bundles"]),
            "--gappy": (ranking.gappy, ["bundles"]),
            "--rank-by loglik": (ranking.rank_by == "loglik", ["frames"]),
            "--method ngram": (mining.method == "ngram", ["frames"]),
            "--exhaustive": (mining.exhaustive, ["frames", "bundles"]),
        }
        rows = "frames" if mining.frames else "bundles" if mining.bundles else None
        for flag, (is_given, not_for) in unfit.items():
            if is_given and rows in not_for:
                raise UsageError(f"{flag} is not for {rows}; leave it out, or leave out --{rows}")
        check_output(output)
        if self.mining.gaps.grammar:
            grammar_of(self.mining.gaps, ANY_LANGUAGE)
        if self.known is not None:
            self._glossary = lexicon_of(self.known, self.loader.reading, "known")

    @cached_property
    def corpus(self) -> Corpus:
        return as_mined(self.loader.load_for_mining(self.source), self.mining)

    @cached_property
    def by(self) -> FieldValues | None:
        """The values of the field `ranking.by`, if there is one."""
        return None if self.ranking.by is None else grouped_by(self.corpus, self.ranking.by)

    @contextmanager
    def run(self, default_top: int | None = None, for_report: bool = False) -> Iterator[Listing]:
        """Mine and rank. `default_top` limits the entries if the ranking has no `top`.

        A cluster holds their texts only until the block ends.
        """
        ranking = self.ranking
        has_variants = ranking.terms or (self.mining.min_length == 1 and not self.mining.bundles)
        with ExitStack() as stack:
            if self.scheduler is not None:
                from mwe_align.cluster.connection import connect

                self._client = stack.enter_context(connect(self.scheduler, self.loader.workers.jobs))
            store = None if self.by or for_report else self._store(self.loader, self.source, self.mining)
            needs_text = has_variants or ranking.range or ranking.min_range or self.known is not None
            if isinstance(store, LocalStore) and not needs_text:
                store.forget_lemmas()
            listing = self.rank(self.mine(store), ranking, default_top)
            if not len(listing):
                mined = listing.mined
                warn_of_empty_list(len(mined.kept), len(listing.below_cut), mined.lemmas, self.mining)
            if has_variants:
                listing.values["variants"] = np.array(variant_cells(listing), object)
            if self.by:
                patterns = list(map(listing.mined.pattern, listing.rows.tolist()))
                counts = counts_by(self.corpus, patterns, gaps_of(self.mining), self.by)
                listing.values.update(zip(self.by.titles, counts.T, strict=True))
                listing.values["dispersion"] = deviation_of_proportions(
                    counts, words_by(self.corpus, self.by)
                )
            yield listing

    def mine(self, store: Store | None = None) -> Mined:
        """All candidates, pruned, by default of `corpus`. The run's signature goes out as a notice."""
        store = store or LocalStore(self.corpus, self.mining, self.loader.workers)
        mined = mine_store(store)
        notices.info(self._signature(mined))
        if (size := mined.lemmas.size) < FEW_WORDS and len(mined.kept) and not self.mining.is_frequency_list:
            notices.warning(
                f"{size:,} words are too few for statistics, so this list is a guess from what happens to "
                "recur; give more text, or mark its expressions with mwe find"
            )
        return mined

    def rank(self, mined: Mined, ranking: Ranking, most: int | None = None) -> Listing:
        """The candidates that were kept, in order, with the help of the reference and the glossary."""
        compared = glossary = None
        if self.reference is not None:
            with_rare_words = replace(self.mining, min_count=1)
            compared = self._store(self.loader.for_comparing, self.reference, with_rare_words)
        if self._glossary is not None:
            glossary = glossary_of(self._glossary, mined.lemmas.lang, self.mining, mined.store.map_text)
        return rank(mined, ranking, compared, glossary, most)

    def write_report(self, listing: Listing, file: TextIO) -> None:
        """Write the result of `run`, with `for_report`, as an HTML page."""
        from mwe_align.workbench.exploration.matches import match_each
        from mwe_align.workbench.report.page import Report, write_report

        mined = listing.mined
        patterns = [mined.pattern(row) for row in listing.rows.tolist()]
        matches = match_each(self.corpus, patterns, gaps_of(self.mining))
        decided = self._glossary.decided if self._glossary else []
        ends = replace(self.ranking, top=None).ends_at_cut
        found = max(len(mined.kept) - len(listing.below_cut) * ends, len(listing))
        facts = found, self._signature(mined), self.mining.scoring
        report = Report(self.corpus, listing.entries(), matches, *facts, decided)
        write_report(report, self.loader.workers, file)

    def _signature(self, mined: Mined) -> str:
        inputs = {"where": ",".join(map(str, self.loader.where))} if self.loader.where else {}
        if self.reference is not None:
            names = (bare_name(display_name(path)) for path in paths_of(self.reference))
            inputs["reference"] = ",".join(names) or STRINGS_NAME
        if self._glossary is not None:
            inputs["known"] = bare_name(self._glossary.name)
        return mining_signature(mined, self.ranking, inputs)

    def _store(self, loader: Loader, source: CorpusSource, mining: Mining) -> Store:
        if not self._client:
            return LocalStore(as_mined(loader.load_for_mining(source), mining), mining, loader.workers)
        from mwe_align.cluster.store import ClusterStore

        return ClusterStore(
            self._client, paths_of(source), loader.reading, loader.analysis, mining, loader.workers
        )
