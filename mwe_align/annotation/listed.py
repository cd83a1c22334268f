"""Finds the entries of a list."""

from collections.abc import Sequence

import numpy as np

from mwe_align.annotation.search import Search
from mwe_align.base.arrays import Ints
from mwe_align.base.settings import Gaps
from mwe_align.base.tags import Tag
from mwe_align.formats.lexicons import LexiconRow
from mwe_align.patterns.matcher import Matches
from mwe_align.patterns.parser import language_of, patterns_of
from mwe_align.patterns.pattern import Pattern
from mwe_align.patterns.words import Words, words_of
from mwe_align.text.corpus import Corpus


class ListedFinder:
    """Matches every pattern that an entry may stand for. `unusable` are the entries that have none."""

    def __init__(self, entries: Sequence[LexiconRow], lang: str, gaps: Gaps) -> None:
        self._gaps = gaps
        readings = patterns_of(entries, lang)
        self.unusable = [entry for entry, patterns in zip(entries, readings, strict=True) if not patterns]
        # A pattern that several entries share goes to one of them by content, never by the list's order.
        claims = sorted(
            (pattern.verbal, place, entry, number, pattern)
            for number, (entry, patterns) in enumerate(zip(entries, readings, strict=True))
            for place, pattern in enumerate(patterns)
        )
        owners: dict[Pattern, tuple[int, bool]] = {}
        for verbal, _, _, number, pattern in claims:
            owners.setdefault(Pattern(pattern.words, pattern.slots), (number, verbal))
        self._entry, self._verbal = np.array(list(owners.values()), np.int64).reshape(-1, 2).T
        self._search = Search(list(owners), language_of(lang))

    def find(self, corpus: Corpus) -> tuple[Words, Matches, Ints]:
        """The corpus's words, all matches in them, and the number of each match's entry."""
        words = words_of(corpus, self._gaps)
        matches = self._search.find(corpus, words)
        matches = matches[
            (self._verbal[matches.pattern] == 0) | (words.tag[matches.positions[:, 0]] == Tag.VERB)
        ]
        return words, matches, self._entry[matches.pattern]
