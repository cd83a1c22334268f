"""Marks a lexicon's expressions in a corpus, with one rule for those that overlap."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.settings import Gaps, Mining
from mwe_align.formats.lists.lexicons import Lexicon, LexiconRow
from mwe_align.marking.learned import LearnedFinder
from mwe_align.marking.listed import ListedFinder
from mwe_align.patterns.matcher import Matches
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
            else ListedFinder(lexicon.entries, lang, gaps, min_length)
        )
        self.unusable = self._finder.unusable
        self.counts: Ints = np.zeros(len(lexicon.entries), np.int64)  # matches so far, by entry

    def matches(self, corpus: Corpus) -> list[TokenMatch]:
        """The matches that stand in a corpus, in the order of the text. They are added to `counts`."""
        words, matches, entry = self._finder.find(corpus)
        if not len(matches):
            return []
        matches = matches.in_text_order()
        rows = _choose(matches, len(words.token))
        np.add.at(self.counts, entry[rows][entry[rows] < len(self.counts)], 1)  # a .cupt file suggests more
        entries = (self._finder.entries[number] for number in entry[rows].tolist())
        return list(map(TokenMatch, entries, _runs(words, matches[rows])))


def _choose(matches: Matches, size: int) -> Ints:
    """The rows that stand, in the order of the text: the most words first, then the least gap, then leftmost.

    A match falls if it shares a word with one that stands, or interlocks with it. It may lie in its gap.
    """
    order = np.lexsort((matches.pattern, *matches.positions.T[::-1], matches.gap, -matches.length))
    # Each word's region: taken, or the number of the innermost gap that it lies in.
    region = [0] * size
    chosen, gaps = [], 0
    rows = zip(order.tolist(), matches.positions[order].tolist(), matches.length[order].tolist(), strict=True)
    for row, positions, length in rows:
        first, last = positions[0], positions[-1]
        own = region[first]
        if own == _TAKEN or region[last] != own or any(region[at] != own for at in positions[1 : length - 1]):
            continue
        chosen.append(row)
        for at in positions:
            region[at] = _TAKEN
        if last - first >= length:
            for before, after in pairwise(positions[:length]):
                gaps += 1
                region[before + 1 : after] = [
                    gaps if each == own else each for each in region[before + 1 : after]
                ]
    kept = np.array(chosen, np.int64)
    in_order: Ints = kept[matches.positions[kept, 0].argsort()]
    return in_order


def _runs(words: Words, matches: Matches) -> list[list[tuple[int, int]]]:
    tokens = words.token[matches.positions]
    runs = [[run] for run in zip(tokens[:, 0].tolist(), (tokens[:, -1] + 1).tolist(), strict=True)]
    rows, places = np.nonzero(matches.positions[:, 1:] > matches.positions[:, :-1] + 1)
    gaps = zip(
        rows.tolist(), (tokens[rows, places] + 1).tolist(), tokens[rows, places + 1].tolist(), strict=True
    )
    for row, low, high in gaps:
        start, end = runs[row].pop()
        runs[row] += [(start, low), (high, end)]
    return runs
