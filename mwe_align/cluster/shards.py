"""What a worker does with one analysed part of a corpus. Everything is keyed by content, never by its ids."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints, bounds_of
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import NO_GAPS, Gaps, Mining
from mwe_align.cluster.parts import Notice
from mwe_align.kernels.stream import hash_sentences
from mwe_align.mining import display
from mwe_align.mining.lemmas import Lemmas, rank_lemmas
from mwe_align.mining.pool import Pool, copies_of, form_facts, index_words, lemma_counts, spelling_of
from mwe_align.mining.store import count_by_share
from mwe_align.mining.table import Candidates
from mwe_align.patterns.pattern import Patterns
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
class Stream:
    """Words of distinct sentences, with the ids of the whole corpus. The first and the last are barriers."""

    words: Words
    form: Ints  # hashes
    marks: Ints

    def __len__(self) -> int:
        return len(self.form)

    def __sizeof__(self) -> int:
        """By this Dask decides what to move and what to spill."""
        return sum(column.nbytes for column in self.columns())

    def columns(self) -> list[Ints]:
        words = self.words
        return [
            words.token,
            words.lemma,
            words.tag,
            words.weight,
            words.fill,
            words.links,
            self.form,
            self.marks,
        ]

    def with_columns(self, columns: Sequence[Ints]) -> "Stream":
        token, lemma, tag, weight, fill, links, form, marks = columns
        return Stream(
            Words(token, lemma, tag, weight, fill, links, self.words.repairs, self.words.moves), form, marks
        )

    def pool(self, lemmas: Lemmas, settings: Mining) -> Pool:
        return index_words(lemmas, self.words, self.form, self.marks, settings)


@dataclass(frozen=True)
class Shard:
    """One analysed part of a corpus, with vocabularies of its own."""

    corpus: Corpus
    said: list[Notice]  # while it was read

    def __sizeof__(self) -> int:
        corpus = self.corpus
        arrays = (getattr(corpus, field.name) for field in fields(corpus))
        strings = 150 * (len(corpus.forms) + len(corpus.lemmas))
        texts = sum(len(passage.text) for passage in corpus.passages)
        return sum(array.nbytes for array in arrays if isinstance(array, np.ndarray)) + strings + texts

    @staticmethod
    def of(corpus: Corpus, said: list[Notice]) -> "Shard":
        """The Shard of a corpus. Of its passages, only the text is kept."""
        passages = [replace(passage, sentences=None, conllu=None) for passage in corpus.passages]
        return Shard(replace(corpus, passages=passages), said)

    def outline(self) -> Outline:
        return Outline(self.corpus.lang, self.corpus.analyser, has_tags(self.corpus))

    def sentence_hashes(self) -> Ints:
        """A hash of each sentence, which is the same in every shard."""
        corpus = self.corpus
        form, lemma = _hashes(corpus.forms)[corpus.form], _hashes(corpus.lemmas)[corpus.lemma]
        return hash_sentences(form, lemma, corpus.tag, corpus.sentence_bounds)

    def lemma_counts(self, copies: Ints) -> LemmaCounts:
        """The counts of its lemmas. `copies` is each sentence's weight."""
        return LemmaCounts(*lemma_counts(self.corpus, words_of(self.corpus, NO_GAPS, copies)))

    def stream(self, copies: Ints, lemmas: Lemmas, gaps: Gaps) -> Stream:
        """Its words, with the ids that `lemmas` gives for the whole corpus."""
        corpus, ids = self.corpus, lemmas.ids
        words = words_of(corpus, gaps, copies)
        new_id = np.array([*(ids.get(lemma, BARRIER) for lemma in corpus.lemmas.strings), BARRIER], np.int32)
        form, marks = spelling_of(corpus, form_facts(corpus), words)
        form = _hashes(corpus.forms)[form] if len(corpus.form) else form
        return Stream(replace(words, lemma=new_id[words.lemma]), form, marks)

    def expressions(self, pool: Pool, table: Candidates, kinds: Ints) -> list[str]:
        return display.expressions(self.corpus, pool, table, kinds)

    def examples(self, pool: Pool, table: Candidates) -> list[str]:
        return display.examples(self.corpus, pool, table)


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


def count_in_stream(
    stream: Stream, lemmas: Lemmas, settings: Mining, patterns: Patterns, any_order: bool
) -> Ints:
    """How often each pattern occurs in one shard."""
    return count_by_share(stream.pool(lemmas, settings), patterns, any_order, Workers(1))


def _hashes(vocabulary: Vocabulary) -> Ints:
    encoded = (string.encode(errors="surrogatepass") for string in vocabulary.strings)
    return np.fromiter((zlib.crc32(each) >> 1 for each in encoded), np.int32, len(vocabulary))
