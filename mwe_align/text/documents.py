"""Where the documents of a corpus begin, and where a character stands in its own."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.text.corpus import Corpus, Passage


def document_starts(corpus: Corpus) -> Ints:
    """The first token of each document: a file, a table's row, or one that a tagged file marks.

    An empty one starts where the next does. A corpus that is cut from the middle of a file has no start
    at its first token.
    """
    starts: list[int] = []
    for passage, (low, high) in zip(corpus.passages, pairwise(corpus.passage_bounds.tolist()), strict=True):
        if passage.documents is not None:
            starts += (low + first_tokens(passage, corpus.start[low:high], passage.documents)).tolist()
        elif not passage.offset:
            starts.append(low)
    return np.array(starts, np.int64)


def line_starts(passage: Passage) -> list[int]:
    """The offset of each line of a passage's text, of which the last may be empty."""
    return [0, *(found.end() for found in re.finditer("\n", passage.text))]


def first_tokens(passage: Passage, start: Ints, lines: Sequence[int]) -> Ints:
    """How many of a passage's tokens, which have these offsets, stand before each of some lines."""
    offsets = line_starts(passage) if any(lines) else [0]
    return start.searchsorted([offsets[line] for line in lines])


class Lines:
    """The lines of a passage, which are found when first needed."""

    def __init__(self, passage: Passage) -> None:
        self._passage = passage

    @cached_property
    def _starts(self) -> list[int]:
        return line_starts(self._passage)

    def index_of(self, character: int) -> int:
        """Which line of the passage's text holds a character, from 0."""
        return bisect_left(self._starts, character + 1) - 1

    def place_of(self, character: int) -> tuple[int, int]:
        """A character's line in its file, and its offset in the file's text or, in a table, in its cell."""
        passage, line = self._passage, self.index_of(character)
        if not (numbers := passage.line_numbers):
            return passage.first_line + line, passage.offset + character
        return numbers[line], character - self._starts[bisect_left(numbers, numbers[line])]
