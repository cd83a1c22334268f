"""A stream of words with an index from lemma to positions: what the stages of mining work on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints, blocks, bounds_of, expand_ranges, positions_within
from mwe_align.base.parallel import Workers, once
from mwe_align.base.settings import Mining
from mwe_align.base.tags import Tag
from mwe_align.kernels.links import ALWAYS, HEAD, IF_SLOT, IS_OWNER, TO_EARLIER, TO_LATER
from mwe_align.kernels.seeds import group_by_value
from mwe_align.kernels.statistics import Text
from mwe_align.kernels.stream import positions_by_lemma
from mwe_align.mining.lemmas import Lemmas
from mwe_align.mining.shares import Share
from mwe_align.mining.stream import Stream, build_stream
from mwe_align.patterns.words import Words
from mwe_align.text.corpus import Corpus


class Seeding(NamedTuple):
    """What only the search for candidates needs to know of the words."""

    general: Ints  # their lemmas as seeding and alignment see them, with OWNER for each possessive
    skips: Ints  # the part of `words.fill` that seeding may use
    heads: Ints  # the positions of the verbs that words may be linked to
    verb_links: Ints  # sorted keys, `verb << 32 | word`, of the lemmas of a verb and its object or particle


@dataclass(frozen=True)
class Pool:
    """Make one with `pool_of`, and index the lemmas whose positions are wanted."""

    lemmas: Lemmas
    stream: Stream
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

    def indexed_for(self, share: Share, occurrences: Ints) -> "Pool":
        """The pool with the positions of a range of lemmas. `occurrences` says how many each lemma has."""
        low, high = share
        bounds = bounds_of(occurrences[low:high])
        positions = positions_by_lemma(self.words.lemma, low, bounds)
        return replace(
            self, positions=positions, position_bounds=np.pad(bounds, (low, len(occurrences) - high), "edge")
        )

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
        return positions if self.stream.origin is None else self.stream.origin[positions]


def pool_of(lemmas: Lemmas, stream: Stream, settings: Mining) -> Pool:
    """A Pool in which no lemma is indexed yet."""
    none = np.zeros(0, np.int32)
    return Pool(lemmas, stream, once(lambda: _seeding(lemmas, stream.words, settings)), none, none)


def build_pool(corpus: Corpus, settings: Mining, workers: Workers) -> Pool:
    """The Pool of a corpus as it stands, repeated sentences and all, with every frequent lemma indexed."""
    return pool_of(*build_stream(corpus, settings, workers, merge_repeats=False), settings).indexed()


def _seeding(lemmas: Lemmas, words: Words, settings: Mining) -> Seeding:
    general, skips = words.lemma, words.fill
    if lemmas.tagged and not settings.unpruned and not settings.frames:
        general, skips = general.copy(), skips & 1
        general[_flagged(words.links, IS_OWNER)] = lemmas.owner
        # An expression has a slot only after a verb, so other gaps are not worth aligning.
        after_verbs = positions_within(words.tag, Tag.VERB, Tag.VERB + 1) + 1
        skips[after_verbs] = words.fill[after_verbs]
    heads = _flagged(words.links, HEAD)
    return Seeding(general, skips, heads, _verb_links(lemmas, words, heads))


def _verb_links(lemmas: Lemmas, words: Words, heads: Ints) -> Ints:
    profile = lemmas.profile
    holds, keys = ALWAYS if profile.verb_last else IF_SLOT, []
    is_wanted = lemmas.listed(profile.particles) if profile.verb_last else lemmas.usual_tag == Tag.NOUN
    is_wanted = is_wanted & lemmas.may_end & (np.arange(len(is_wanted)) < lemmas.frequent)
    for shift, side, step in (TO_EARLIER, "left", -1), (TO_LATER, "right", 0):
        at = _flagged(words.links, holds << shift)
        at = at[is_wanted[words.lemma[at]]]
        verbs = heads[heads.searchsorted(at, side) + step]  # type: ignore[call-overload]
        keys.append(words.lemma[verbs].astype(np.int64) << 32 | words.lemma[at])
    return np.sort(np.concatenate(keys))


def _flagged(links: Ints, flag: int) -> Ints:
    """The positions of the words that have a flag."""
    found = (np.flatnonzero(links[block] & flag > 0) + block.start for block in blocks(len(links)))
    return np.concatenate([each.astype(np.int32) for each in found])
