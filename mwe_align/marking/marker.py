"""Marks a lexicon's expressions in a corpus, with one rule for those that overlap."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.settings import Gaps, Mining
from mwe_align.formats.lists.lexicons import Lexicon, LexiconRow
from mwe_align.marking.learned import LearnedFinder
from mwe_align.marking.listed import ListedFinder
from mwe_align.patterns.matcher import Matches
from mwe_align.patterns.punctuation import with_brackets
from mwe_align.patterns.words import Words
from mwe_align.text.corpus import Corpus

_TAKEN = -1


class TokenMatch(NamedTuple):
    """A match that is marked: its entry, and its tokens in the corpus."""

    entry: LexiconRow
    runs: list[tuple[int, int]]  # half-open ranges of tokens, with the hyphens inside them; gaps lie between

    @property
    def tokens(self) -> list[int]:
        return [token for run in self.runs for token in range(*run)]


class Marker:
    """Finds a lexicon's entries in one corpus after another, and settles which matches stand."""

    def __init__(self, lexicon: Lexicon, lang: str, gaps: Gaps, min_length: int = Mining.min_length) -> None:
        self._finder = (
            LearnedFinder(lexicon, lang, gaps)
            if lexicon.cupt
            else ListedFinder(lexicon, lang, gaps, min_length)
        )
        self.unusable = self._finder.unusable
        self.counts: Ints = np.zeros(len(lexicon.entries), np.int64)  # matches so far, by entry

    def matches(self, corpus: Corpus) -> list[TokenMatch]:
        """The matches that stand in a corpus, in the order of the text. They are added to `counts`."""
        words, matches, entry, is_literal = self._finder.find(corpus)
        if not len(matches):
            return []
        matches = matches.in_text_order()
        rows = _choose(matches, words, is_literal)
        np.add.at(self.counts, entry[rows][entry[rows] < len(self.counts)], 1)  # a .cupt file suggests more
        entries = (self._finder.entries[number] for number in entry[rows].tolist())
        return list(map(TokenMatch, entries, _runs(corpus, words, matches[rows])))


def _choose(matches: Matches, words: Words, is_literal: Flags) -> Ints:
    """The rows that stand, in the order of the text.

    A match falls if it shares a token with a better one, or interlocks with it. It may lie in its gap.
    Literal uses come last. Otherwise the most words win, then the least gap, and then the leftmost.
    """
    order = np.lexsort(
        (matches.pattern, *matches.positions.T[::-1], matches.gap, -matches.length, is_literal)
    )
    # The words of one token, such as `de` and `le` in `du`, share a place.
    place = np.cumsum(np.diff(words.token, prepend=0) != 0)
    # Each place's region: taken, or the number of the innermost gap that it lies in.
    region = [0] * (int(place[-1]) + 1)
    chosen, gaps = [], 0
    rows = zip(
        order.tolist(), place[matches.positions[order]].tolist(), matches.length[order].tolist(), strict=True
    )
    for row, positions, length in rows:
        first, last = positions[0], positions[-1]
        own = region[first]
        if own == _TAKEN or region[last] != own or any(region[at] != own for at in positions[1 : length - 1]):
            continue
        chosen.append(row)
        for at in positions:
            region[at] = _TAKEN
        if last - first > 1:
            for before, after in pairwise(positions[:length]):
                if after > before + 1:
                    gaps += 1
                    inside = region[before + 1 : after]
                    region[before + 1 : after] = [gaps if each == own else each for each in inside]
    kept = np.array(chosen, np.int64)
    in_order: Ints = kept[matches.positions[kept, 0].argsort()]
    return in_order


def _runs(corpus: Corpus, words: Words, matches: Matches) -> list[list[tuple[int, int]]]:
    tokens = words.token[matches.positions]
    runs = [[run] for run in zip(tokens[:, 0].tolist(), (tokens[:, -1] + 1).tolist(), strict=True)]
    for row in np.flatnonzero((tokens < 0).any(axis=1)).tolist():  # it holds punctuation, and has no gap
        first, last = with_brackets(corpus, *tokens[row, [0, -1]].tolist())
        runs[row] = [(first, last + 1)]
    rows, places = np.nonzero(matches.positions[:, 1:] > matches.positions[:, :-1] + 1)
    gaps = zip(
        rows.tolist(), (tokens[rows, places] + 1).tolist(), tokens[rows, places + 1].tolist(), strict=True
    )
    for row, low, high in gaps:
        start, end = runs[row].pop()
        runs[row] += [(start, low), (high, end)]
    return runs
