"""A stream of words with an index from lemma to positions: what the stages of mining work on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints, bounds_of, expand_ranges, positions_with, positions_within
from mwe_align.base.parallel import Result, Workers, once
from mwe_align.base.rows import join_rows
from mwe_align.base.settings import Mining
from mwe_align.base.tags import Tag
from mwe_align.extraction.mining.lemmas import Lemmas
from mwe_align.extraction.mining.shares import Bucket, Share, lemmas_in
from mwe_align.extraction.mining.stream import Stream, build_stream
from mwe_align.kernels.links import ALWAYS, HEAD, IF_SLOT, IS_POSSESSIVE, TO_EARLIER, TO_LATER
from mwe_align.kernels.seeds import group_by_value
from mwe_align.kernels.statistics import Text
from mwe_align.kernels.stream import positions_by_lemma
from mwe_align.patterns.words import Words
from mwe_align.text.corpus import Corpus


class Seeding(NamedTuple):
    """What only the search for candidates needs to know of the words."""

    general: Ints  # their lemmas as seeding and alignment see them, with POSSESSIVE for each possessive
    skips: Ints  # the part of `words.fill` that seeding may use
    heads: Ints  # the positions of the verbs that words may be linked to
    verb_links: Ints  # sorted keys, `verb << 32 | word`, of the lemmas of a verb and its object or particle


@dataclass(frozen=True)
class Pool:
    """Make one with `pool_of`. It has positions only once it is indexed, as in `map_shares`."""

    lemmas: Lemmas
    stream: Stream
    settings: Mining
    occurrences: Ints  # of each frequent lemma
    seeding: Callable[[], Seeding]  # worked out when it is first needed
    positions: Ints  # of the indexed words, ordered by lemma
    position_bounds: Ints  # for each frequent lemma

    @property
    def words(self) -> Words:
        return self.stream.words

    @property
    def text(self) -> Text:
        words = self.words
        return Text(words.lemma, words.tag, self.stream.marks)

    def indexed(self) -> "Pool":
        """The pool with the positions of all frequent lemmas."""
        positions, bounds = group_by_value(self.words.lemma, self.lemmas.frequent)
        return replace(self, positions=positions, position_bounds=bounds)

    def map_shares(
        self, job: Callable[["Pool", Share], Result], buckets: Sequence[Bucket], workers: Workers, label: str
    ) -> list[Result]:
        """Run `job` for each share, on this pool with its lemmas indexed. Each bucket's rows are joined."""
        whole = self.indexed() if self.settings.frames else None  # a frame is looked for by its rarest word
        pools = (whole or self._indexed_for(lemmas_in(bucket)) for bucket in buckets)
        jobs = ((pool, share) for pool, bucket in zip(pools, buckets, strict=True) for share in bucket)
        results = workers.map(lambda each: job(*each), jobs, label, sum(map(len, buckets)))
        parts = [join_rows(list(islice(results, len(bucket)))) for bucket in buckets]
        next(results, None)  # which ends the progress bar
        return parts

    def _indexed_for(self, share: Share) -> "Pool":
        low, high = share
        bounds = bounds_of(self.occurrences[low:high])
        positions = positions_by_lemma(self.words.lemma, low, bounds)
        bounds = np.pad(bounds, (low, self.lemmas.frequent - high), "edge")
        return replace(self, positions=positions, position_bounds=bounds)

    def positions_of(self, lemmas: Ints) -> tuple[Ints, Ints]:
        """Where each of these lemmas occurs, and the bounds of each one's run."""
        low = self.position_bounds[lemmas]
        sizes = self.position_bounds[lemmas + 1] - low
        if len(lemmas) and (low[1:] == (low + sizes)[:-1]).all():  # as a share's are; then nothing is copied
            return self.positions[low[0] : low[-1] + sizes[-1]], bounds_of(sizes)
        rows, bounds = expand_ranges(low, sizes)
        return self.positions[rows], bounds

    def in_corpus(self, positions: Ints) -> Ints:
        """Positions in this pool as positions among the words of the whole corpus."""
        return self.words.token[positions] if self.stream.is_excerpt else positions


def pool_of(lemmas: Lemmas, stream: Stream, settings: Mining, occurrences: Ints | None = None) -> Pool:
    """A Pool in which no lemma is indexed yet. One that lacks some of the corpus needs `occurrences`."""
    seeding, none = once(lambda: _seeding(lemmas, stream.words, settings)), np.zeros(0, np.int32)
    return Pool(
        lemmas,
        stream,
        settings,
        lemmas.occurrences if occurrences is None else occurrences,
        seeding,
        none,
        none,
    )


def build_pool(corpus: Corpus, settings: Mining, workers: Workers) -> Pool:
    """The Pool of a corpus as it stands, repeated sentences and all, with every frequent lemma indexed."""
    return pool_of(*build_stream(corpus, settings, workers, merge_repeats=False), settings).indexed()


def _seeding(lemmas: Lemmas, words: Words, settings: Mining) -> Seeding:
    general, skips = words.lemma, words.fill
    if lemmas.tagged and not settings.unpruned and not settings.frames:
        general, skips = general.copy(), skips & 1
        general[positions_with(words.links, IS_POSSESSIVE)] = lemmas.possessive
        # An expression has a slot only after a verb, so other gaps are not worth aligning.
        after_verbs = positions_within(words.tag, Tag.VERB, Tag.VERB + 1) + 1
        skips[after_verbs] = words.fill[after_verbs]
    heads = positions_with(words.links, HEAD)
    return Seeding(general, skips, heads, _verb_links(lemmas, words, heads))


def _verb_links(lemmas: Lemmas, words: Words, heads: Ints) -> Ints:
    profile = lemmas.profile
    holds, keys = ALWAYS if profile.verb_last else IF_SLOT, []
    is_wanted = lemmas.listed(profile.particles) if profile.verb_last else lemmas.usual_tag == Tag.NOUN
    is_wanted = is_wanted & lemmas.may_end & (np.arange(len(is_wanted)) < lemmas.frequent)
    for shift, side, step in (TO_EARLIER, "left", -1), (TO_LATER, "right", 0):
        at = positions_with(words.links, holds << shift)
        at = at[is_wanted[words.lemma[at]]]
        verbs = heads[heads.searchsorted(at, side) + step]  # type: ignore[call-overload]
        keys.append(words.lemma[verbs].astype(np.int64) << 32 | words.lemma[at])
    return np.sort(np.concatenate(keys))
