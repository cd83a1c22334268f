"""A passage as numbered pieces: the stretches between spaces and plain punctuation."""

import functools
import sys
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from mwe_align.analysis.symbols import LONE_STAR, part_emphasis
from mwe_align.analysis.unwrapping import hide_breaks_in_words, hide_colour_codes
from mwe_align.base.arrays import Ints, bounds_of
from mwe_align.kernels import pieces
from mwe_align.text.corpus import GivenToken, Passage, Vocabulary

_SPACES = (
    " \t\n\r\v\f\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000"
    "\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u200b"
)
_ALWAYS_ALONE = ';!?"()[]{}<>|“”„«»…—。，、；：！？（）《》〈〉「」『』【】' + LONE_STAR
_FEW_PIECES = 100  # so few are not worth a search for those that repeat


class Rows:
    """An array that grows at its end. A view of it stays valid, so other threads can read one meanwhile."""

    def __init__(self, dtype: DTypeLike, *width: int) -> None:
        self._array = np.empty((0, *width), dtype)
        self.size = 0

    @property
    def view(self) -> Ints:
        return self._array[: self.size]

    def with_room(self, more: int) -> Ints:
        """The rows, then at least `more` that are free."""
        if self.size + more > len(self._array):
            larger = np.empty((2 * self.size + more, *self._array.shape[1:]), self._array.dtype)
            larger[: self.size] = self.view
            self._array = larger
        return self._array

    def extend(self, values: ArrayLike) -> None:
        rows = np.asarray(values, self._array.dtype).reshape(-1, *self._array.shape[1:])
        self.with_room(len(rows))[self.size : self.size + len(rows)] = rows
        self.size += len(rows)


class PieceText(NamedTuple):
    """Pieces as ranges of one array of characters."""

    text: Ints  # code points
    start: Ints
    end: Ints


class PieceTable:
    """Numbers distinct pieces, without making a Python string of any."""

    def __init__(self) -> None:
        self._cells: Ints = np.zeros(0, np.int32)
        self._letters, self._bounds = Rows(np.uint32), Rows(np.int64)
        self._bounds.extend([0])

    def __len__(self) -> int:
        return self._bounds.size - 1

    def number(self, text: Ints, start: Ints, end: Ints) -> Ints:
        """The number of each piece `text[start:end]`. A piece not seen before gets the next one."""
        if 2 * (len(self) + len(start)) > len(self._cells):
            self._cells = np.zeros(1 << (2 * (len(self) + len(start))).bit_length(), np.int32)
            self._enter(*self.spans(), known=0)
        return self._enter(text, start, end, len(self))

    def strings(self, first: int) -> list[str]:
        """The pieces from number `first` on."""
        letters = self._letters.view[self._bounds.view[first] :]
        return str(letters.data, "utf-32-le", "surrogatepass").split("\n")[:-1]

    def spans(self) -> PieceText:
        """A copy of the pieces, without the table's spare room."""
        bounds = self._bounds.view
        return PieceText(self._letters.view.copy(), bounds[:-1].copy(), bounds[1:] - 1)

    def _enter(self, text: Ints, start: Ints, end: Ints, known: int) -> Ints:
        text = text.view()
        text.flags.writeable = False  # as a passage's is, so that the kernel is compiled once
        letters, bounds = self._letters.with_room(len(text) + len(start)), self._bounds.with_room(len(start))
        numbers = np.empty(len(start), np.int32)
        count = pieces.number_pieces(text, start, end, self._cells, letters, bounds, known, numbers)
        self._letters.size, self._bounds.size = int(bounds[count]), count + 1
        return numbers


class Pieces(NamedTuple):
    """A passage cut into pieces. The arrays have a cell for each piece."""

    passage: Passage
    start: Ints
    end: Ints
    breaks: Ints  # the line ends before each, 2 at most
    number: Ints  # index into `distinct`
    distinct: PieceText | list[str]  # a list if the input marks out its tokens; then each piece is one


def cut_passage(passage: Passage, lang: str, pretokenized: bool) -> Pieces:
    """Cut a passage at spaces and plain punctuation, or at spaces alone if it is `pretokenized`."""
    if passage.sentences is not None:
        return _given_pieces(passage, passage.sentences)
    text = hide_colour_codes(passage.text)
    text = hide_breaks_in_words(text, lang) if passage.wrapped else text
    text = text if pretokenized else part_emphasis(text, passage.wrapped)
    letters = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    start, end = np.empty((2, len(letters)), np.int64)
    breaks = np.empty(len(letters), np.uint8)
    count = pieces.cut_pieces(letters, _character_classes(pretokenized), start, end, breaks)
    start, end = start[:count], end[:count]
    number: Ints = np.arange(count, dtype=np.int32)
    distinct = PieceText(letters, start, end)
    if count > _FEW_PIECES:
        table = PieceTable()
        number = table.number(letters, start, end)
        distinct = table.spans()
    return Pieces(
        passage, start.astype(np.int32), end.astype(np.int32), breaks[:count].copy(), number, distinct
    )


def _given_pieces(passage: Passage, sentences: Sequence[Sequence[GivenToken]]) -> Pieces:
    forms, tokens = Vocabulary(), [token for sentence in sentences for token in sentence]
    start = np.array([token.start for token in tokens], np.int32)
    end = np.array([token.end for token in tokens], np.int32)
    number = np.array(forms.add_all(token.form for token in tokens), np.int32)
    breaks = np.zeros(len(tokens), np.uint8)
    breaks[bounds_of(np.array([len(sentence) for sentence in sentences]))[:-1]] = 2
    return Pieces(passage, start, end, breaks, number, forms.strings)


@functools.cache
def _character_classes(pretokenized: bool) -> Ints:
    classes = np.full(sys.maxunicode + 1, pieces.IN_PIECE, np.uint8)
    if not pretokenized:
        classes[list(map(ord, _ALWAYS_ALONE))] = pieces.ALONE
        classes[list(map(ord, ",:"))] = pieces.TRAILING
    classes[list(map(ord, _SPACES))] = pieces.SPACE
    return classes
