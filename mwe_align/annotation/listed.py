"""Where the entries of a list occur."""

from collections.abc import Sequence

import numpy as np

from mwe_align.annotation.search import Found, Search
from mwe_align.arrays import Ints
from mwe_align.corpus import Corpus
from mwe_align.formats.lexicons import Listed
from mwe_align.phrases import Phrase, language_of, phrases_of
from mwe_align.settings import Gaps
from mwe_align.tags import Tag
from mwe_align.words import Words, words_of


class ListedFinder:
    def __init__(self, entries: Sequence[Listed], lang: str, gaps: Gaps) -> None:
        self._gaps = gaps
        readings = phrases_of(entries, lang)
        self.unusable = [entry for entry, phrases in zip(entries, readings, strict=True) if not phrases]
        # A phrase that several entries share goes to one of them by content, never by the list's order.
        claims = sorted(
            (phrase.verbal, place, entry, number, phrase)
            for number, (entry, phrases) in enumerate(zip(entries, readings, strict=True))
            for place, phrase in enumerate(phrases)
        )
        owners: dict[Phrase, tuple[int, bool]] = {}
        for verbal, _, _, number, phrase in claims:
            owners.setdefault(Phrase(phrase.words, phrase.slots), (number, verbal))
        self._entry, self._verbal = np.array(list(owners.values()), np.int64).reshape(-1, 2).T
        self._search = Search(list(owners), language_of(lang))

    def find(self, corpus: Corpus) -> tuple[Words, Found, Ints]:
        """The corpus's words, the occurrences in them, and the entry of each."""
        words = words_of(corpus, self._gaps)
        found = self._search.find(corpus, words)
        found = found[(self._verbal[found.phrase] == 0) | (words.tag[found.positions[:, 0]] == Tag.VERB)]
        return words, found, self._entry[found.phrase]
