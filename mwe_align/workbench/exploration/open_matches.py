"""Every match of a pattern with open words, and what fills those words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.errors import InputError
from mwe_align.base.settings import NO_GAPS, Gaps
from mwe_align.languages.profile import profile_of
from mwe_align.patterns.classifying import tokens_with_marks
from mwe_align.patterns.open_matcher import OpenMatcher
from mwe_align.patterns.open_words import OpenPattern
from mwe_align.patterns.pattern import SLOT
from mwe_align.patterns.words import Words, has_tags, words_of
from mwe_align.text.analysis.quoting import Quoter
from mwe_align.text.corpus import Corpus
from mwe_align.workbench.exploration.matches import PatternMatches

_ABSENT = -1


@dataclass(frozen=True)
class OpenMatches:
    """Like PatternMatches, for a pattern whose matches differ in their number of words."""

    pattern: OpenPattern
    quoter: Quoter
    words: Words
    spans: Ints  # [match, element, first or last]: positions in `words`, or _ABSENT for an empty element

    def __len__(self) -> int:
        return len(self.spans)

    @property
    def tokens(self) -> Ints:
        """[match, first or last]: the positions in the corpus."""
        return self._tokens_of(range(len(self.pattern.elements)))

    @property
    def gapped(self) -> int:
        """How many of the matches have words in a slot."""
        slots = [not each.ways for each in self.pattern.elements]
        return int((self.spans[:, slots, 0] != _ABSENT).any(axis=1).sum())

    @property
    def reordered(self) -> Flags:
        return np.zeros(len(self), np.bool_)

    def fillers(self, *elements: int) -> list[str]:
        """The text of one element or of some neighbours, in each match; perhaps nothing."""
        first, last = self._tokens_of(list(elements)).T
        texts, rows = np.full(len(self), "", object), np.flatnonzero(first != _ABSENT)
        texts[rows] = self.quoter.tokens(first[rows], last[rows])
        return list(texts)

    def lemmas(self, element: int) -> list[str]:
        """`fillers`, as lemmas."""
        strings, lemma = self.quoter.corpus.lemmas.strings, self.words.lemma.data
        spans = self.spans[:, element].tolist()
        return [
            " ".join([strings[each] for each in lemma[low : high + 1] if each >= 0]) for low, high in spans
        ]

    def texts(self) -> Iterator[tuple[str, str]]:
        """Each match with its slots in brackets, and what fills its slots and its open words."""
        elements = self.pattern.elements
        places = range(len(elements))
        runs = (
            [f"[{text}]" if text and is_slot else text for text in self.fillers(*own)]
            for is_slot, own in groupby(places, lambda at: not elements[at].ways)
        )
        fillers = [
            self.fillers(*own) for is_open, own in groupby(places, lambda at: elements[at].is_open) if is_open
        ]
        for pieces, own in zip(zip(*runs, strict=True), zip(*fillers, strict=True), strict=True):
            yield " ".join(filter(None, pieces)), f" {SLOT} ".join(filter(None, own))

    @cached_property
    def _token(self) -> Ints:
        return tokens_with_marks(self.quoter.corpus, self.words)

    def _tokens_of(self, elements: range | list[int]) -> Ints:
        first, last = self.spans[:, elements].transpose(2, 0, 1)
        first = np.where(first == _ABSENT, last.max(axis=1, keepdims=True), first)
        edges = np.column_stack([first.min(axis=1), last.max(axis=1)])
        return np.where(edges == _ABSENT, _ABSENT, self._token[edges])


AnyMatches = PatternMatches | OpenMatches


def match_open(corpus: Corpus, pattern: OpenPattern, gaps: Gaps) -> OpenMatches:
    """The matches of a pattern. Raises InputError if it asks for tags, and the corpus has none."""
    matcher = OpenMatcher([pattern], profile_of(corpus.lang))
    if matcher.needs_tags and not has_tags(corpus):
        remedy = (
            "leave out --bundles"
            if corpus.matches_overlap
            else "give a --lang that has a tagger, or a --model"
        )
        raise InputError(f"{str(pattern)[:60]!r} asks for parts of speech, and the text has none; {remedy}")
    is_slot = np.array([not each.ways for each in pattern.elements])
    words = words_of(
        corpus, replace(gaps, fixed_order=True) if is_slot.any() and not pattern.frame else NO_GAPS
    )
    found = matcher.find(corpus, words)
    bounds = np.array([each.bounds for each in pattern.variants()], np.int8)[found.pattern]
    positions = found.positions.astype(np.int32)

    def position(word: Ints) -> Ints:
        return np.take_along_axis(positions, word.clip(0, positions.shape[1] - 1), axis=1)

    first, last = position(bounds[:, :-1]), position(bounds[:, 1:] - 1)
    is_empty = bounds[:, :-1] == bounds[:, 1:]
    # A slot has no word of the pattern, so `last` is the word before it, and `first` the one after.
    low, high = last[:, is_slot] + 1, first[:, is_slot] - 1
    is_empty[:, is_slot] = low > high
    low, high = np.minimum(low, len(words) - 1), np.maximum(high, 0)
    first[:, is_slot], last[:, is_slot] = low + (words.token[low] < 0), high - (words.token[high] < 0)
    return OpenMatches(
        pattern, Quoter(corpus), words, np.where(is_empty[..., None], _ABSENT, np.dstack([first, last]))
    )
