"""Every occurrence of a phrase, by the matcher that counts for `extract`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mwe_align.arrays import Ints, bounds_of
from mwe_align.corpus import Corpus
from mwe_align.exploration.quoting import Quoter
from mwe_align.match import NO_WORD, Patterns, find_occurrences
from mwe_align.phrases import Phrase
from mwe_align.settings import Gaps
from mwe_align.words import Words, words_of


@dataclass(frozen=True)
class Hits:
    phrase: Phrase
    quoter: Quoter
    words: Words
    positions: Ints  # [occurrence, word of the phrase] in `words`, in the order of the corpus

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def tokens(self) -> Ints:
        return self.words.token[self.positions]

    @cached_property
    def gaps(self) -> Ints:
        """[occurrence, word]: the words between this one and the next."""
        return self.positions[:, 1:] - self.positions[:, :-1] - 1

    @property
    def gapped(self) -> int:
        return int(self.gaps.any(axis=1).sum())

    @property
    def slots(self) -> list[int]:
        """The words that a slot follows."""
        return [place for place in range(len(self.phrase.words)) if self.phrase.slots >> place & 1]

    def fillers(self, place: int) -> list[str]:
        """What stands in the slot after a word, in each occurrence; often nothing."""
        fillers = np.full(len(self), "", object)
        rows = np.flatnonzero(self.gaps[:, place])
        token, positions = self.words.token, self.positions[rows]
        fillers[rows] = self.quoter.tokens(token[positions[:, place] + 1], token[positions[:, place + 1] - 1])
        return list(fillers)

    def beside(self, edge: int, count: int) -> list[int]:
        """So many positions after `edge`, or before it if negative, with -1 for those past its clause."""
        step = 1 if count > 0 else -1
        positions: list[int] = []
        while len(positions) < abs(count) and self.words.token[edge := edge + step] >= 0:
            positions.append(edge)
        return (positions + [-1] * (abs(count) - len(positions)))[::step]

    def forms_at(self, positions: list[int], blank: str) -> list[str]:
        corpus = self.quoter.corpus
        forms = corpus.form[self.words.token[positions]].tolist()
        return [
            blank if at < 0 else corpus.forms.strings[form] for at, form in zip(positions, forms, strict=True)
        ]

    def runs(self) -> list[list[str]]:
        """For each stretch of the phrase between its slots, its text in each occurrence."""
        firsts = [0, *(place + 1 for place in self.slots)]
        return [
            self.quoter.tokens(self.tokens[:, first], self.tokens[:, last])
            for first, last in zip(firsts, [*self.slots, -1], strict=True)
        ]


def find_hits(corpus: Corpus, phrases: Sequence[Phrase], gaps: Gaps) -> list[Hits]:
    """One for each phrase. There is at least one, and no two have the same words and slots."""
    ids, width = corpus.lemmas.ids, max(len(phrase.words) for phrase in phrases)
    known = np.flatnonzero([all(word in ids for word in phrase.words) for phrase in phrases])
    table = np.full((len(known), width), NO_WORD, np.int32)
    for row, number in enumerate(known.tolist()):
        table[row, : len(phrases[number].words)] = [ids[word] for word in phrases[number].words]
    patterns = Patterns(table, np.array([phrases[number].slots for number in known.tolist()], np.int32))

    words = words_of(corpus, gaps, _possible_sentences(corpus, table))
    found = find_occurrences(patterns, words)
    found = found[np.argsort(found.pattern, kind="stable")]
    bounds = bounds_of(np.bincount(known[found.pattern], minlength=len(phrases))).tolist()
    positions, quoter = found.positions(width), Quoter(corpus)
    return [
        Hits(phrase, quoter, words, positions[low:high, : len(phrase.words)])
        for phrase, low, high in zip(phrases, bounds, bounds[1:], strict=False)
    ]


def _possible_sentences(corpus: Corpus, table: Ints) -> Ints:
    """1 for each sentence that holds some pattern's rarest word, and 0 for the rest."""
    count = np.append(np.bincount(corpus.lemma, minlength=len(corpus.lemmas)), len(corpus.lemma) + 1)
    is_rarest = np.zeros(len(count), np.bool_)
    is_rarest[table[np.arange(len(table)), count[table].argmin(axis=1)]] = True
    possible = np.zeros(len(corpus.sentence_bounds) - 1, np.int64)
    possible[corpus.sentence_bounds.searchsorted(np.flatnonzero(is_rarest[corpus.lemma]), "right") - 1] = 1
    return possible
