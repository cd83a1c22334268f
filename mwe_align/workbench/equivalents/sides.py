"""One language's side of a translation memory, as words that know their segments."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mwe_align.base.arrays import Flags, Ints, run_bounds
from mwe_align.patterns.words import Words
from mwe_align.text.analysis.quoting import Quoter
from mwe_align.text.corpus import Corpus, Vocabulary


@dataclass(frozen=True)
class Side:
    """The source or the target texts. `corpus` has a line for each of the `segments`."""

    corpus: Corpus
    words: Words
    segments: int

    @cached_property
    def quoter(self) -> Quoter:
        return Quoter(self.corpus)

    @cached_property
    def segment(self) -> Ints:
        """The segment, from 0, of each position of `words`. A barrier belongs to the word after it."""
        starts = self.corpus.sentence_bounds[:-1]
        of_sentence = np.array([*(line - 1 for _, line in self.quoter.places(starts)), self.segments])
        token = np.where(self.words.token < 0, len(self.corpus.form), self.words.token)
        token = np.minimum.accumulate(token[::-1])[::-1]
        segment: Ints = of_sentence[self.corpus.sentence_bounds.searchsorted(token, "right") - 1]
        return segment

    @cached_property
    def bounds(self) -> Ints:
        """Each segment's first position, then the end of the last."""
        return self.segment.searchsorted(np.arange(self.segments + 1))

    @cached_property
    def is_linked(self) -> Flags:
        """For each position, whether a hyphen or a contraction makes one word of it and the one before."""
        token = self.words.token
        before = np.roll(token, 1)
        is_linked: Flags = (token >= 0) & (before >= 0) & (token - before != 1)
        return is_linked

    def sentence(self, positions: list[int]) -> str:
        """The sentence around some positions. A term such as `No. 2 pencil` may seem to lie in two."""
        first, last = self.quoter.sentences(self.words.token[[positions[0], positions[-1]]])
        return self.quoter.tokens(first[:1], last[1:])[0]

    def forms(self, positions: list[int]) -> list[str]:
        return [self.corpus.forms.strings[form] for form in self.corpus.form[self.words.token[positions]]]


def with_usual_lemmas(corpus: Corpus) -> Corpus:
    """The corpus with one lemma for each spelling, so that a wrong tag makes no second translation."""
    spelling = np.array(Vocabulary().add_all(map(str.lower, corpus.forms.strings)), np.int64)[corpus.form]
    pairs, counts = np.unique(spelling << 32 | corpus.lemma, return_counts=True)
    pairs = pairs[np.lexsort((-counts, pairs >> 32))]
    usual = pairs[run_bounds(pairs >> 32)[:-1]]
    return replace(corpus, lemma=(usual[(usual >> 32).searchsorted(spelling)] & 0xFFFFFFFF).astype(np.int32))
