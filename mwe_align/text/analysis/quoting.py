"""Stretches of a corpus's original text, and where they stand in its files."""

import re

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.text.analysis.unwrapping import plain_text
from mwe_align.text.corpus import Corpus
from mwe_align.text.spelling import is_normalised

_LINE_END = re.compile("\n")


class Quoter:
    """Cuts many quotations out of a corpus at once. Each array has a cell for each quotation."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._line_ends: dict[int, Ints] = {}

    def tokens(self, first: Ints, last: Ints) -> list[str]:
        """The text from each first token to each last, both included, on one line."""
        return self.characters(first, self.corpus.start[first], self.corpus.end[last])

    def characters(self, token: Ints, start: Ints, end: Ints) -> list[str]:
        """`raw`, but normalised and on one line."""
        return [
            text if _is_plain(text) else plain_text(text, self.corpus.lang)
            for text in self.raw(token, start, end)
        ]

    def raw(self, token: Ints, start: Ints, end: Ints) -> list[str]:
        """The characters `start:end`, as they were saved, of the passage that holds each token."""
        numbers = self.passage_numbers(token).tolist()
        texts = {number: self.corpus.passages[number].text for number in set(numbers)}
        spans = zip(numbers, start.tolist(), end.tolist(), strict=True)
        return [texts[number][low:high] for number, low, high in spans]

    def passage_numbers(self, token: Ints) -> Ints:
        """The number of the passage that holds each token."""
        return self.corpus.passage_bounds.searchsorted(token, "right") - 1

    def sentences(self, token: Ints) -> tuple[Ints, Ints]:
        """The first and last token of each one's sentence."""
        bounds = self.corpus.sentence_bounds
        following = bounds.searchsorted(token, "right")
        return bounds[following - 1], bounds[following] - 1

    def places(self, token: Ints) -> list[tuple[str, int]]:
        """The file and the line of each token."""
        starts = zip(self.passage_numbers(token).tolist(), self.corpus.start[token].tolist(), strict=True)
        return [self._place(number, start) for number, start in starts]

    def _place(self, number: int, start: int) -> tuple[str, int]:
        passage = self.corpus.passages[number]
        if number not in self._line_ends:
            self._line_ends[number] = np.array([end.start() for end in _LINE_END.finditer(passage.text)])
        return passage.source, passage.line_number(int(self._line_ends[number].searchsorted(start)))


def _is_plain(text: str) -> bool:
    is_normal = text.isascii() or is_normalised(text)
    return is_normal and text.isprintable() and "  " not in text and text == text.strip()
