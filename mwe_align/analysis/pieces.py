"""Passages as numbered pieces: the stretches between spaces and plain punctuation."""

import functools
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from mwe_align.analysis.symbols import LONE_STAR, part_emphasis
from mwe_align.analysis.unwrapping import hide_breaks_in_words, hide_colour_codes
from mwe_align.base.arrays import Flags, Ints, bounds_of
from mwe_align.kernels import pieces
from mwe_align.text.corpus import PASSAGE_CHARACTERS, GivenToken, Passage, Vocabulary

_SPACES = (
    " \t\n\r\v\f\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000"
    "\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u200b"
)
_ALWAYS_ALONE = ';!?"()[]{}<>|“”„«»…—。，、；：！？（）《》〈〉「」『』【】' + LONE_STAR
_FEW_PIECES = 100  # so few are not worth a search for those that repeat
_BATCH_CHARACTERS = PASSAGE_CHARACTERS // 2  # so that a passage of the full size stands alone
_BETWEEN_PASSAGES = "\n\n"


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
    """Passages laid end to end and cut into pieces. The arrays after `offsets` have a cell for each piece."""

    passages: Sequence[Passage]
    offsets: Ints  # the first character of each passage
    start: Ints
    end: Ints
    opens: Flags  # whether line ends before it open a sentence
    number: Ints  # index into `distinct`
    distinct: PieceText | list[str]  # a list if the input marks out its tokens; then each piece is one


def in_batches(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    """Gather passages for `cut_passages`, so that many short files are as quick as one long file."""
    held: list[Passage] = []
    size = 0
    for passage in passages:
        if held and passage.sentences is not None:
            yield held
            held, size = [], 0
        held.append(passage)
        size += len(passage.text)
        if size >= _BATCH_CHARACTERS or passage.sentences is not None:
            yield held
            held, size = [], 0
    if held:
        yield held


def cut_passages(passages: Sequence[Passage], lang: str, pretokenized: bool) -> Pieces:
    """Cut passages at spaces and plain punctuation, or at spaces alone if they are `pretokenized`.

    A passage that marks out its own tokens must come alone.
    """
    if passages[0].sentences is not None:
        return _given_pieces(passages[0], passages[0].sentences)
    text = _BETWEEN_PASSAGES.join([_prepared(passage, lang, pretokenized) for passage in passages])
    offsets = bounds_of(np.array([len(passage.text) + len(_BETWEEN_PASSAGES) for passage in passages]))[:-1]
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
    opens = breaks[:count] >= 1
    if any(wrapped := [passage.wrapped for passage in passages]):  # then a single line end is a space
        sizes = np.diff(start.searchsorted(offsets), append=count)
        opens = breaks[:count] > np.repeat(wrapped, sizes)
    return Pieces(passages, offsets, start.astype(np.int32), end.astype(np.int32), opens, number, distinct)


def _prepared(passage: Passage, lang: str, pretokenized: bool) -> str:
    """The text as it is to be cut, with every character in its place."""
    text = hide_colour_codes(passage.text)
    text = hide_breaks_in_words(text, lang) if passage.wrapped else text
    return text if pretokenized else part_emphasis(text, passage.wrapped)


def _given_pieces(passage: Passage, sentences: Sequence[Sequence[GivenToken]]) -> Pieces:
    forms, tokens = Vocabulary(), [token for sentence in sentences for token in sentence]
    start = np.array([token.start for token in tokens], np.int32)
    end = np.array([token.end for token in tokens], np.int32)
    number = np.array(forms.add_all(token.form for token in tokens), np.int32)
    opens = np.zeros(len(tokens), np.bool_)
    opens[bounds_of(np.array([len(sentence) for sentence in sentences]))[:-1]] = True
    return Pieces([passage], np.zeros(1, np.int64), start, end, opens, number, forms.strings)


@functools.cache
def _character_classes(pretokenized: bool) -> Ints:
    classes = np.full(sys.maxunicode + 1, pieces.IN_PIECE, np.uint8)
    if not pretokenized:
        classes[list(map(ord, _ALWAYS_ALONE))] = pieces.ALONE
        classes[list(map(ord, ",:"))] = pieces.TRAILING
    classes[list(map(ord, _SPACES))] = pieces.SPACE
    return classes
