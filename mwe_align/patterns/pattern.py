"""A pattern is the lemmas of an expression, with slots where other words may stand: `take … into account`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, IntFlag
from typing import Any, NamedTuple, Self

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.rows import Table
from mwe_align.kernels.alignment import KEY_BASE
from mwe_align.text.corpus import Vocabulary

SLOT, WIDE_SLOT = "…", "[…]"
POSSESSIVE = "one's"  # the placeholder that any possessive matches
SPELLED = " "  # before a word that is a spelling, not a lemma; no lemma starts with it
NO_WORD = -1


class Needs(IntFlag):
    """What the text must show where a pattern matches."""

    NOTHING = 0
    VERB = 1  # one of the words is tagged as a verb
    PARTICLE = 2  # the last word has no noun phrase of its own
    AGREEMENT = 4  # its pronoun is of the subject's person, and so reflexive
    NO_NOUN = 8  # the words are not plainly a noun phrase, as in `a deal with`
    NO_AUXILIARY = 16  # the last word is no verb whose auxiliary is the first
    PUNCTUATION = 32  # the marks that are among its words, which `punctuation.with_marks` shows


class Reading(IntEnum):
    """How the compiler came from a row to a pattern."""

    EXACT = 0  # the column `pattern`, which matches just what `extract` counted
    LITERAL = 1  # the expression, word for word
    LOOSENED = 2  # with a slot that dictionaries leave out: `play … role` for `play a role`
    OTHER = 3  # by its spelling, or with a word read otherwise: `me souvenir` for `se souvenir`
    MIGRATED = 4  # the column `pattern`, turned from another analyser's lemmas into ours
    UNTAGGED = 5  # likewise, for a row that was counted without tags: any two words may fill its slots
    LETTERS = 6  # by its letters, however the text is cut into words


class Pattern(NamedTuple):
    """One pattern, in strings, so that it belongs to no corpus."""

    words: tuple[str, ...]
    slots: int = 0  # bit i is a slot after word i
    needs: Needs = Needs.NOTHING
    frame: bool = False  # its slots are wide and never empty, and it passes over punctuation
    joined: str = ""  # the lemma that its words have as one, if they are a separable verb: `anfangen`

    @property
    def slot_mark(self) -> str:
        return WIDE_SLOT if self.frame else SLOT

    def with_parts(self, parts: Iterable[Sequence[str]]) -> "Pattern":
        """The pattern with each word replaced by any number of words. Its slot follows the last of them.

        `au … moins` with the parts `à le` and `moins` gives `à le … moins`.
        """
        words: list[str] = []
        slots = 0
        for place, own in enumerate(parts):
            words += own
            slots |= (self.slots >> place & 1) << len(words) >> 1
        return self._replace(words=tuple(words), slots=slots)

    def __str__(self) -> str:
        slot = f" {self.slot_mark}"
        return " ".join(word + slot * (self.slots >> at & 1) for at, word in enumerate(self.words))


_NEEDS = [Needs(bits) for bits in range(2 * max(Needs))]  # a call of Needs is slow
_OTHER_BASE = 0x2545F4914F6CDD1D  # odd, and unrelated to KEY_BASE
_ZERO: Any = 0
_NONE: Any = NO_WORD


@dataclass(frozen=True)
class Patterns(Table):
    """Many patterns as the arrays that kernels take, with each word as its id in one vocabulary.

    The columns are those of Pattern. One that is given as a single value has that value in every row.
    """

    words: Ints  # int32, a row per pattern, padded with NO_WORD
    slots: Ints
    needs: Ints = _ZERO
    frame: Flags = _ZERO
    joined: Ints = _NONE
    row: Ints = _ZERO  # of the lexicon that it was compiled from
    reading: Ints = _ZERO

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not isinstance(value, np.ndarray):
                cell = np.array(value, np.bool_ if name == "frame" else np.int8)
                object.__setattr__(self, name, np.broadcast_to(cell, len(self.words)))

    @staticmethod
    def of(patterns: Sequence[Pattern], id_of: Callable[[str], int]) -> "Patterns":
        """The arrays for these patterns. `id_of` gives each word's id."""
        width = max([1, *(len(pattern.words) for pattern in patterns)])
        padding = [NO_WORD] * width
        rows = [[*map(id_of, pattern.words), *padding[len(pattern.words) :]] for pattern in patterns]
        cells = [(*each[1:4], id_of(each.joined) if each.joined else NO_WORD) for each in patterns]
        slots, needs, frame, joined = np.array(cells, np.int32).reshape(-1, 4).T.copy()
        return Patterns(np.array(rows, np.int32).reshape(-1, width), slots, needs, frame > 0, joined)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """One or more tables as one, which is as wide as the widest."""
        width = max(part.words.shape[1] for part in parts)
        return super().join([replace(part, words=widened(part.words, width)) for part in parts])

    @property
    def length(self) -> Ints:
        """The number of each pattern's words."""
        length: Ints = np.count_nonzero(self.words != NO_WORD, axis=1)
        return length

    def identities(self, *columns: Ints | Flags) -> Ints:
        """A 64-bit hash of each pattern, with all that it needs and its value in each of `columns`."""
        keys: Ints = (self.words + 1) @ np.cumprod(np.full(self.words.shape[1], KEY_BASE, np.int64))
        for column in self.slots, self.needs, self.frame, self.joined, *columns:
            keys = keys * _OTHER_BASE + column
        return keys

    def unpacked(self, strings: Sequence[str]) -> list[Pattern]:
        """The reverse of `of`. `strings` has the word for each id."""
        columns = self.words, self.slots, self.needs, self.frame, self.joined
        return [
            Pattern(
                tuple([strings[word] for word in words if word != NO_WORD]),
                slots,
                _NEEDS[needs],
                frame,
                "" if joined == NO_WORD else strings[joined],
            )
            for words, slots, needs, frame, joined in zip(*(each.tolist() for each in columns), strict=True)
        ]

    def derived(self, rule: Callable[[Pattern], Iterable[Pattern]], vocabulary: Vocabulary) -> "Patterns":
        """What a rule makes of each pattern, for the same row. It is slow, so choose the patterns first."""
        made = [list(rule(pattern)) for pattern in self.unpacked(vocabulary.strings)]
        source = np.repeat(np.arange(len(self)), list(map(len, made)))
        table = Patterns.of([pattern for each in made for pattern in each], vocabulary.add)
        return table.adding(row=self.row[source], reading=self.reading[source])

    def spell(self, lemmas: Sequence[str], slot: str = SLOT) -> list[str]:
        """Each pattern as text, such as `take … into account`. `lemmas` has the string for each id."""
        used, words = np.unique(self.words, return_inverse=True)
        plain = np.array([lemmas[word] if word >= 0 else "" for word in used.tolist()], object)
        has_slot = self.slots[:, None] >> np.arange(self.words.shape[1]) & 1
        cells = np.append(plain, plain + f" {slot}")
        words, length = words.reshape(self.words.shape) + len(used) * has_slot, self.length
        texts = np.full(len(self), "", object)
        for size in np.unique(length[length > 0]).tolist():
            rows = np.flatnonzero(length == size)
            texts[rows] = list(map(" ".join, zip(*cells[words[rows, :size].T].tolist(), strict=True)))
        spelled: list[str] = texts.tolist()
        return spelled


def keys_of(words: Ints) -> Ints:
    """A 64-bit hash of each row's words, wherever its NO_WORD cells stand."""
    keys = np.zeros(len(words), np.int64)
    for column in words.T:
        keys = np.where(column == NO_WORD, keys, keys * KEY_BASE + column + 1)
    return keys


def widened(words: Ints, width: int) -> Ints:
    """A matrix of words, padded with NO_WORD to `width` columns if it has fewer."""
    missing = width - words.shape[1]
    return np.pad(words, ((0, 0), (0, missing)), constant_values=NO_WORD) if missing > 0 else words
