"""Finds the entries of a list."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from mwe_align.base.arrays import Ints, bounds_of
from mwe_align.base.settings import MAX_GAP, Gaps, Mining
from mwe_align.base.tags import Tag
from mwe_align.formats.lists.lexicons import LexiconRow
from mwe_align.kernels.stream import measure_reach
from mwe_align.marking.literal import is_literal, meets_needs
from mwe_align.marking.search import Search, from_token_starts
from mwe_align.patterns.matcher import Matches
from mwe_align.patterns.parser import is_foreign, language_of
from mwe_align.patterns.readings import LexiconReader
from mwe_align.patterns.words import PLAIN_GAP, Words, words_of
from mwe_align.text.analysis.language import Language
from mwe_align.text.corpus import Corpus

_UNTAGGED_KINDS = {"name", "function", "other"}
_SORTED_BYTES = 32


class ListedFinder:
    """Matches every pattern that an entry may stand for. `unusable` are the entries that have none."""

    def __init__(
        self, entries: Sequence[LexiconRow], lang: str, gaps: Gaps, min_length: int = Mining.min_length
    ) -> None:
        self._min_length = min_length
        self.entries, self._language, self._gaps = entries, language_of(lang), gaps
        # What `extract` listed before the language had a tagger is matched as it was counted: without tags.
        kinds = {entry.kind if entry.pattern and not entry.is_extracted else "" for entry in entries}
        self._untagged = self._language.morphology is not None and {"other"} <= kinds <= _UNTAGGED_KINDS
        if self._untagged:
            profile = replace(self._language.profile, contractions={})
            self._language = replace(self._language, profile=profile, morphology=None)
        self._readings: dict[bool, _Readings] = {}
        self.unusable = self._read(False).unusable

    def find(self, corpus: Corpus) -> tuple[Words, Matches, Ints]:
        """The corpus's words, all matches in them, and the number of each match's entry."""
        words, matches, readings = self._find(corpus)
        return words, matches, readings.entry[matches.pattern].astype(np.int64)

    def find_for_each(self, corpus: Corpus) -> tuple[Words, Matches, Ints]:
        """`find`, but a match that several entries may stand for is there once for each of them."""
        words, matches, readings = self._find(corpus)
        claimants = [
            [readings.entry[each], *readings.rivals.get(each, ())] for each in matches.pattern.tolist()
        ]
        rows = np.repeat(np.arange(len(matches)), list(map(len, claimants)))
        return words, matches[rows], np.array([entry for own in claimants for entry in own], np.int64)

    def _find(self, corpus: Corpus) -> tuple[Words, Matches, "_Readings"]:
        foreign = is_foreign(corpus, self._language)
        if self._untagged and not foreign:
            corpus, foreign = _without_tags(corpus), True
            words = _with_compounds_whole(corpus, self._gaps)
        else:
            words = words_of(corpus, self._gaps)
        readings = self._read(foreign)
        matches = readings.find(corpus, words, foreign)
        if (needs := readings.needs[matches.pattern]).any():
            matches = matches[meets_needs(corpus, words, matches, needs)]
        if words.moves and len(matches):
            matches = matches[readings.frame[matches.pattern] | ~is_literal(corpus, words, matches)]
        return words, matches, readings

    def _read(self, foreign: bool) -> "_Readings":
        """The readings for the built-in analyser's lemmas, or for others, which are slower to load."""
        if foreign not in self._readings:
            self._readings[foreign] = _Readings(
                self.entries, self._language, foreign, not self._gaps.fixed_order, self._min_length
            )
        return self._readings[foreign]


class _Readings:
    """A search for the entries' patterns. The arrays have a cell for each pattern."""

    def __init__(
        self, entries: Sequence[LexiconRow], language: Language, foreign: bool, moves: bool, min_length: int
    ) -> None:
        # Only a language with a morphology has two sets of lemmas.
        reader = LexiconReader(entries, language, foreign or language.morphology is None, moves, not foreign)
        claims, self._is_settled = reader.patterns(min_length), reader.is_settled
        del reader
        row, counts = claims.row, np.bincount(claims.row, minlength=len(entries))
        self.unusable = [entries[each] for each in np.flatnonzero(counts == 0).tolist()]
        place = np.arange(len(claims)) - bounds_of(counts)[row]
        is_extracted = np.array([entry.is_extracted for entry in entries], np.bool_)[row]
        # A pattern that several entries share goes to one of them by content, never by the list's order.
        order = np.lexsort((_ranks(entries)[row], place, (place > 0) & is_extracted, claims.needs))
        _, firsts, group = np.unique(claims.keys()[order], return_index=True, return_inverse=True)
        is_owner = firsts[group] == np.arange(len(order))
        owners, pattern = order[is_owner], (np.cumsum(is_owner) - 1)[firsts[group]]
        self.entry, self.needs, self.frame = row[owners], claims.needs[owners], claims.frame[owners]
        self._is_own = (is_extracted & (place == 0))[owners]
        is_lost = row[order] != self.entry[pattern]
        self._lost = pattern[is_lost], row[order[is_lost]]
        self._search = Search(claims[owners], language)

    @cached_property
    def rivals(self) -> Mapping[int, Sequence[int]]:
        """For each pattern that several entries share, those that lost it."""
        rivals = defaultdict(list)
        for pattern, entry in zip(*(column.tolist() for column in self._lost), strict=True):
            rivals[pattern].append(entry)
        return rivals

    def find(self, corpus: Corpus, words: Words, foreign: bool) -> Matches:
        """All matches, but just those that `extract` counts for a row that has the corpus's lemmas.

        Where the row itself does not show that, a match of its pattern in this text does.
        """
        by_lemmas, *by_others = self._search.find_by_each(corpus, words, foreign)
        is_own, is_settled = self._is_own[by_lemmas.pattern], self._is_settled.copy()
        is_settled[self.entry[by_lemmas.pattern[is_own]]] = True
        rest = from_token_starts(Matches.join([by_lemmas[~is_own], *by_others]), words)
        return Matches.join([by_lemmas[is_own], rest[~is_settled[self.entry[rest.pattern]]]])


def _ranks(entries: Sequence[LexiconRow]) -> Ints:
    """Each entry's place among the sorted entries."""
    # Rows are slow to compare, and their first bytes settle the place of nearly all.
    texts = (entry.expression.encode(errors="surrogatepass") for entry in entries)
    starts = np.fromiter(texts, f"S{_SORTED_BYTES}", len(entries))
    order = starts.argsort(kind="stable")
    ties = np.flatnonzero(starts[order[1:]] == starts[order[:-1]])
    ties = np.union1d(ties, ties + 1)
    order[ties] = sorted(order[ties].tolist(), key=entries.__getitem__)
    return order.argsort()


def _without_tags(corpus: Corpus) -> Corpus:
    """The corpus with no part of speech, and so with none of the lemmas that depend on one."""
    is_mark = np.isin(corpus.tag, (Tag.PUNCT, Tag.HYPHEN))
    no_lemma = np.full_like(corpus.lemma, corpus.lemmas.add(""))
    return replace(corpus, lemma=no_lemma, tag=np.where(is_mark, corpus.tag, np.uint8(Tag.WORD)))


def _with_compounds_whole(corpus: Corpus, gaps: Gaps) -> Words:
    """The words of an untagged corpus, with `US-Präsident` as one word of a slot, as spaCy has it."""
    words = words_of(corpus, gaps)
    written = np.cumsum(np.append(corpus.tag, [Tag.PUNCT] * 2)[words.token - 1] != Tag.HYPHEN)
    reach, most = measure_reach(words.token, MAX_GAP), min(gaps.max_gap, PLAIN_GAP)
    for length in range(most + 1, MAX_GAP + 1):
        fits = np.roll(written, 1 - length) - written < most
        words.fill[fits] |= reach[fits] & 1 << length
    return words
