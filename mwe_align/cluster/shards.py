"""What a worker does with one analysed part of a corpus. Shards compare strings, as each has its own ids."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints, bounds_of, positions_within
from mwe_align.base.settings import NO_GAPS, Gaps, Mining
from mwe_align.cluster.parts import Notice
from mwe_align.extraction.lemmas import Lemmas, rank_lemmas
from mwe_align.extraction.words import (
    as_sentences,
    copies_of,
    form_facts,
    hashes_of,
    lemma_counts,
    marks_of,
    renumber,
)
from mwe_align.kernels.stream import hash_sentences, rows_around
from mwe_align.patterns.words import BARRIER, Words, has_tags, words_of
from mwe_align.text.corpus import Corpus, Vocabulary


class Outline(NamedTuple):
    """What the client must know of a shard."""

    lang: str
    analyser: str
    tagged: bool


class LemmaCounts(NamedTuple):
    """Lemmas as strings, with the two results of `count_lemmas` for them."""

    strings: list[str]
    total: Ints
    by_tag: Ints


@dataclass(frozen=True)
class Shard:
    """One analysed part of a corpus, with vocabularies of its own."""

    corpus: Corpus
    said: list[Notice]  # while it was read

    def __sizeof__(self) -> int:
        corpus = self.corpus
        strings = 120 * (len(corpus.forms) + len(corpus.lemmas))
        texts = sum(len(passage.text) for passage in corpus.passages)
        return 14 * len(corpus.form) + strings + texts

    @staticmethod
    def of(corpus: Corpus, said: list[Notice]) -> "Shard":
        """The Shard of a corpus. Of its passages, only the text is kept."""
        corpus.forms.shrink()
        passages = [replace(passage, sentences=None, conllu=None) for passage in corpus.passages]
        return Shard(replace(corpus, passages=passages), said)

    def outline(self) -> Outline:
        return Outline(self.corpus.lang, self.corpus.analyser, has_tags(self.corpus))

    def sentence_hashes(self) -> Ints:
        """A hash of each sentence, which is the same in every shard."""
        corpus = self.corpus
        form, lemma = (
            (hashes_of(each.strings) >> 1).astype(np.int32) for each in (corpus.forms, corpus.lemmas)
        )
        return hash_sentences(form[corpus.form], lemma[corpus.lemma], corpus.tag, corpus.sentence_bounds)

    def lemma_counts(self, copies: Ints) -> LemmaCounts:
        """The counts of its lemmas. `copies` is each sentence's weight."""
        return LemmaCounts(*lemma_counts(self.corpus, words_of(self.corpus, NO_GAPS, copies)))

    def words(self, copies: Ints, lemmas: Lemmas, gaps: Gaps, frames: bool) -> Words:
        """Its words, with the ids that `lemmas` gives for the whole corpus."""
        corpus, ids = self.corpus, lemmas.ids
        words = words_of(corpus, gaps, copies)
        renumber(words, np.array([*(ids.get(lemma, BARRIER) for lemma in corpus.lemmas.strings), BARRIER]))
        words = replace(words, marks=marks_of(corpus, form_facts(corpus), words))
        return as_sentences(words) if frames else words


def copies_by_shard(*hashes: Ints) -> list[Ints]:
    """`copies_of` for the sentences of all shards together, cut up by shard again."""
    bounds = bounds_of(np.array([len(each) for each in hashes]))
    return np.split(copies_of(np.concatenate(hashes)), bounds[1:-1])


def merge_counts(*parts: LemmaCounts) -> LemmaCounts:
    """The sum of several shards' counts."""
    vocabulary = Vocabulary()
    places = [np.array(vocabulary.add_all(part.strings), np.int64) for part in parts]
    total = np.zeros((len(vocabulary), 2), np.int64)
    by_tag = np.zeros((len(vocabulary), *parts[0].by_tag.shape[1:]), np.int32)
    for part, place in zip(parts, places, strict=True):
        total[place] += part.total
        by_tag[place] += part.by_tag
    return LemmaCounts(vocabulary.strings, total, by_tag)


def lemmas_of(counts: LemmaCounts, lang: str, settings: Mining) -> Lemmas:
    """The whole corpus's Lemmas, from its merged counts."""
    return rank_lemmas(*counts, lang, settings)[0]


def around_lemmas(words: Words, offset: int, low_and_high: tuple[int, int]) -> Words:
    """The clauses that hold a range of lemmas, of a shard whose words start at `offset` of the corpus's."""
    return _excerpt(words, offset, positions_within(words.lemma, *low_and_high))


def around_positions(words: Words, offset: int, positions: Ints) -> Words:
    """`around_lemmas`, for the clauses at some positions among the corpus's words."""
    own = positions[slice(*positions.searchsorted([offset, offset + len(words)]))] - offset
    return _excerpt(words, offset, own[words.lemma[own] >= 0])


def _excerpt(words: Words, offset: int, positions: Ints) -> Words:
    rows = rows_around(words.lemma, words.links, positions)
    return replace(words[rows], token=np.add(rows, offset, dtype=np.int32, casting="unsafe"), is_excerpt=True)
