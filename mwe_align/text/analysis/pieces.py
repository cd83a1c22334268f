"""The first cut of a text, by a kernel: at spaces, and at punctuation that is never part of a word.

`Well, I (really) don't.` has the pieces `Well` `,` `I` `(` `really` `)` `don't.`. The slower tokenizer then
sees each distinct piece only once.
"""

import functools
import re
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mwe_align.base.arrays import Flags, Ints, bounds_of, code_points
from mwe_align.kernels import pieces, tokens
from mwe_align.languages.profile import profile_of
from mwe_align.text.analysis.growing import Rows
from mwe_align.text.analysis.symbols import LONE_STAR, part_emphasis
from mwe_align.text.analysis.unwrapping import hide_breaks_in_words, hide_colour_codes, hide_letter_spacing
from mwe_align.text.corpus import Passage, Vocabulary

SPACES = (
    "\0 \t\n\r\v\f\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000"
    "\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u200b"
)
_ALWAYS_ALONE = ';!?"()[]{}<>|“”„«»…—。，、；：！？（）《》〈〉「」『』【】' + LONE_STAR
# Hebrew has a mark of its own for `צה"ל`, but most type a quotation mark.
_IN_ACRONYM = re.compile('"(?<=[\u05d0-\u05ea]")(?=[\u05d0-\u05ea](?![\u05d0-\u05ea]))')
_SHORT_PIECE = 4  # characters, with its space; prose has longer ones on average
_AFTER_PASSAGE = "\n\n"


class Pieces(NamedTuple):
    """Where the pieces of some passages lie, once those are joined into one text."""

    passages: Sequence[Passage]
    offsets: Ints  # the first character of each passage
    start: Ints  # the first character of each piece
    end: Ints
    opens: Flags  # for each piece, whether a line end before it starts a sentence


class HashedPieces(NamedTuple):
    """Pieces, with that text and a hash of each piece, by which repeats are known."""

    pieces: Pieces
    text: str
    hashes: Ints

    def strings(self, places: Ints) -> list[str]:
        """The pieces at these places."""
        spans = zip(self.pieces.start[places].tolist(), self.pieces.end[places].tolist(), strict=True)
        return [self.text[start:end] for start, end in spans]


class Spellings:
    """The tokens of each distinct piece so far, in the order of the pieces' numbers."""

    def __init__(self) -> None:
        self._bounds, self._rows = Rows(np.int64), Rows(np.int32, 3)
        self._bounds.extend([0])

    @property
    def tables(self) -> tuple[Ints, Ints]:
        """The `bounds` and `spellings` of `expand_pieces`."""
        return self._bounds.view, self._rows.view

    def extend(self, ends: Sequence[int], forms: Sequence[int], margins: Sequence[int]) -> None:
        """Add pieces whose tokens end at these places in `forms`.

        For each token, `margins` has the number of its piece's characters before it, and then of those after.
        """
        self._bounds.extend(np.array(ends, np.int64) + self._rows.size)
        self._rows.extend(np.array([forms, margins[::2], margins[1::2]]).T)


def cut_passages(passages: Sequence[Passage], lang: str, pretokenized: bool) -> HashedPieces:
    """Cut passages at spaces and plain punctuation, or at spaces alone if they are `pretokenized`."""
    text = "".join([prepared(passage, lang, pretokenized) + _AFTER_PASSAGE for passage in passages])
    offsets = bounds_of(np.array([len(passage.text) + len(_AFTER_PASSAGE) for passage in passages]))[:-1]
    start, end, hashes, breaks = cut_text(text, _character_classes(pretokenized))
    sizes = np.diff(start.searchsorted(offsets := offsets.astype(np.int32)), append=len(start))
    # In wrapped text, a single line end is only a space.
    opens = breaks > np.repeat([passage.wrapped for passage in passages], sizes)
    return HashedPieces(Pieces(passages, offsets, start, end, opens), text, hashes)


def cut_text(text: str, classes: Ints) -> list[Ints]:
    """The four columns of `cut_pieces`."""
    letters = code_points(text)
    for room in len(letters) // _SHORT_PIECE, len(letters):
        columns: list[Ints] = [np.empty(room, kind) for kind in ("i4", "i4", "i8", "u1")]
        if (count := pieces.cut_pieces(letters, classes, *columns)) >= 0:
            break
    return [column[:count] for column in columns]


def tokens_of_pieces(numbers: Ints, *given: Ints | Flags) -> list[NDArray[Any]]:
    """The four columns of `expand_pieces`, from its other arguments."""
    room = len(numbers) * 5 // 4  # enough for most prose
    while True:
        columns: list[NDArray[Any]] = [np.empty(room, kind) for kind in ("i4", "i4", "i4", "u1")]
        if (size := tokens.expand_pieces(numbers, *given, *columns)) <= room:  # type: ignore[arg-type]
            return [column[:size] for column in columns]
        room = size


def prepared(passage: Passage, lang: str, pretokenized: bool) -> str:
    """The text as it is to be cut, with every character in its place."""
    text = hide_colour_codes(passage.text)
    text = hide_breaks_in_words(text, lang) if passage.wrapped else text
    if pretokenized:
        return text
    text = text if text.isascii() else _IN_ACRONYM.sub("\u05f4", text)
    return part_emphasis(text if profile_of(lang).spaces else hide_letter_spacing(text), passage.wrapped)


def given_pieces(passage: Passage) -> tuple[Pieces, Ints, list[str]]:
    """The Pieces of a passage that comes tokenised, with each token as one piece.

    Also returns a number for each piece, and the list of distinct forms that those numbers point into.
    """
    sentences = passage.sentences or ()
    forms, given = Vocabulary(), [token for sentence in sentences for token in sentence]
    start = np.array([token.start for token in given], np.int32)
    end = np.array([token.end for token in given], np.int32)
    number = np.array(forms.add_all(token.form for token in given), np.int32)
    opens = np.zeros(len(given), np.bool_)
    opens[bounds_of(np.array([len(sentence) for sentence in sentences]))[:-1]] = True
    return Pieces([passage], np.zeros(1, np.int32), start, end, opens), number, forms.strings


@functools.cache
def _character_classes(pretokenized: bool) -> Ints:
    classes = np.full(sys.maxunicode + 1, pieces.IN_PIECE, np.uint8)
    if not pretokenized:
        classes[list(map(ord, _ALWAYS_ALONE))] = pieces.ALONE
        classes[list(map(ord, ",:"))] = pieces.TRAILING
    classes[list(map(ord, SPACES))] = pieces.SPACE
    return classes
