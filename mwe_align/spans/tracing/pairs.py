"""Many pairs as one text, so that the work on them is done on arrays."""

from collections.abc import Sequence

import numpy as np

from mwe_align.base.arrays import Ints, bounds_of
from mwe_align.spans.tracing.word_table import AFTER_TEXT, word_table

Pair = tuple[Sequence[str], str]  # sources, and a target


class Pairs:
    """One or more pairs. A place counts through the tokens of all sources, and then of all targets.

    Each text ends in a token that equals no other.
    """

    def __init__(self, pairs: Sequence[Pair]) -> None:
        sources = [each or [""] for each, _ in pairs]
        texts = [*(text for each in sources for text in each), *(target for _, target in pairs)]
        self.text, self.table = AFTER_TEXT.join([*texts, ""]), word_table()
        self.tokens = self.table.tokens(self.text)
        self.offsets = bounds_of(np.fromiter(map(len, texts), np.int64) + len(AFTER_TEXT))  # of each text
        self.bounds = self.tokens.start.searchsorted(self.offsets.astype(np.int32))  # its first token
        self.firsts = bounds_of(np.fromiter(map(len, sources), np.int64))  # each pair's first text
        self.sources, self.targets = self.bounds[self.firsts], self.bounds[self.firsts[-1] :]
        self.split = int(self.targets[0])
        # For each pair, the range of its sources' tokens and that of its target's.
        self.ranges = np.stack([self.sources[:-1], self.sources[1:], self.targets[:-1], self.targets[1:]], 1)

    def text_of(self, places: Ints) -> Ints:
        """The number of the text that holds each place."""
        return self.bounds.searchsorted(places, "right") - 1

    def source_of(self, places: Ints) -> Ints:
        """Which of its own pair's sources holds each place."""
        return self.text_of(places) - self.firsts[self.sources.searchsorted(places, "right") - 1]

    def chars(self, first: Ints, last: Ints) -> tuple[Ints, Ints]:
        """Where each token `first` starts and the token `last` ends, within their own text."""
        offset = self.offsets[self.text_of(first)]
        return self.tokens.start[first] - offset, self.tokens.end[last] - offset

    def strings(self, first: Ints, last: Ints) -> list[str]:
        """The text from each token `first` to the token `last`."""
        ranges = map(slice, self.tokens.start[first].tolist(), self.tokens.end[last].tolist())
        return list(map(self.text.__getitem__, ranges))
