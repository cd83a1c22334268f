"""Texts as the ids of their forms. Python sees each distinct piece of text once, and kernels do the rest."""

import functools
import sys
import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from mwe_align.base.arrays import Floats, Ints, code_points
from mwe_align.kernels import pieces, roles, tokens
from mwe_align.spans.tracing.detection import language_bits
from mwe_align.spans.tracing.senses import END_OF_TEXT, Senses, general_units
from mwe_align.spans.words import WORD_OR_MARK
from mwe_align.text.analysis.growing import Numbering, Rows
from mwe_align.text.analysis.pieces import SPACES, Spellings, cut_text, tokens_of_pieces
from mwe_align.text.corpus import Vocabulary
from mwe_align.text.spelling import fold_case, normalise

AFTER_TEXT = f" {END_OF_TEXT}\n"
_MOST_PIECES = 1_000_000  # then a new table starts, so that memory does not grow with the input
_ALONE = ';!?"()[]{}“”„«»…。，、；：！？（）《》「」【】'
_HAN = slice(0x4E00, 0xA000)
_WITH_UNIT = regex.compile(r"[\d.,]*\d(?=(\p{L}+)$)")


class Tokens(NamedTuple):
    """The words and marks of a text."""

    form: Ints
    start: Ints
    end: Ints
    role: Ints  # the bits of `kernels/roles.py`


class WordTable:
    """What is known of each form so far. Threads share it, and no result depends on what it holds."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.forms, self._folds = Vocabulary([END_OF_TEXT]), Vocabulary()
        self._pieces, self._is_whole = Numbering(), True
        self._spellings = Spellings()
        self._languages, self._folded = Rows(np.int64), Rows(np.int32)
        self._senses: dict[str, Senses] = {}

    def tokens(self, text: str) -> Tokens:
        """The tokens of a text that ends in AFTER_TEXT. Of their roles, only OPENS_LINE is set."""
        start, end, hashes, breaks = cut_text(text, _character_classes())
        with self._lock:
            was_whole, self._is_whole = self._is_whole, False  # until `_add` ends, which Ctrl-C may prevent
            numbers, new = self._pieces.number(hashes)
            self._add(list(map(text.__getitem__, map(slice, start[new].tolist(), end[new].tolist()))))
            self._is_whole = was_whole
            table = self._spellings.tables
        form, start, end, marks = tokens_of_pieces(numbers, start, end, breaks > 0, *table)
        return Tokens(form, start, end, marks * np.int32(roles.OPENS_LINE // tokens.OPENS_SENTENCE))

    def is_spent(self) -> bool:
        """Whether it is too large, or was left unfinished."""
        with self._lock:
            return len(self._pieces) > _MOST_PIECES or not self._is_whole

    def languages(self) -> Ints:
        """For each form, the `language_bits`."""
        with self._lock:
            self._languages.extend(list(map(language_bits, self.forms.strings[self._languages.size :])))
            return self._languages.view

    def keys(self, ignore_case: bool) -> Ints:
        """For each form, a number that it shares with those that are copies of it."""
        with self._lock:
            if not ignore_case:
                return np.arange(len(self.forms), dtype=np.int32)
            self._folded.extend(self._folds.add_all(map(fold_case, self.forms.strings[self._folded.size :])))
            return self._folded.view

    def facts(self, lang: str, forms: Ints) -> tuple[Ints, Floats, int]:
        """`Senses.facts` in a language."""
        with self._lock:
            if lang not in self._senses:
                self._senses[lang] = Senses(lang)
            return self._senses[lang].facts(self.forms.strings, forms)

    def _add(self, new: Sequence[str]) -> None:
        forms: list[str] = []
        margins: list[int] = []
        ends = []
        for piece in new:
            if piece.isascii() and piece.isalpha():
                forms.append(piece)
                margins += 0, 0
            else:
                for start, end in _split(piece):
                    forms.append(normalise(piece[start:end]))
                    margins += start, len(piece) - end
            ends.append(len(forms))
        self._spellings.extend(ends, self.forms.add_all(forms), margins)


_tables = [WordTable()]


def word_table() -> WordTable:
    """The table that this process has built up."""
    if _tables[0].is_spent():
        _tables[0] = WordTable()
    return _tables[0]


def _split(piece: str) -> list[tuple[int, int]]:
    """The tokens of a piece. A unit is one of its own: `5mg`."""
    ranges = []
    for token in WORD_OR_MARK.finditer(piece, concurrent=False):
        start, end = token.span()
        number = token[0][-1].isalpha() and not token[0].isalpha() and _WITH_UNIT.match(token[0])
        if number and fold_case(number[1]) in general_units():
            ranges.append((start, start := start + number.end()))
        ranges.append((start, end))
    return ranges


@functools.cache
def _character_classes() -> Ints:
    classes = np.full(sys.maxunicode + 1, pieces.IN_PIECE, np.uint8)
    classes[code_points(_ALONE + END_OF_TEXT)] = classes[_HAN] = pieces.ALONE
    classes[code_points(",:")] = pieces.TRAILING
    classes[code_points(SPACES)] = pieces.SPACE
    return classes
