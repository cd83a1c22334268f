"""A pattern is the lemmas of an expression, with slots where other words may stand: `take … into account`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntFlag
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.rows import Table
from mwe_align.kernels.alignment import KEY_BASE

SLOT, WIDE_SLOT = "…", "[…]"
POSSESSIVE = "one's"  # the word of a pattern that any possessive matches
SPELLED = " "  # before a word that is a spelling, not a lemma; no lemma starts with it
NO_WORD = -1


class Needs(IntFlag):
    """What the text must show where a typed entry's pattern matches."""

    NOTHING = 0
    VERB = 1  # one of the words is tagged as a verb
    PARTICLE = 2  # the last word has no noun phrase of its own
    AGREEMENT = 4  # its pronoun is of the subject's person, and so reflexive
    NO_NOUN = 8  # the words are not plainly a noun phrase, as in `a deal with`
    NO_AUXILIARY = 16  # the last word is no verb whose auxiliary is the first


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

    def __str__(self) -> str:
        slot = f" {self.slot_mark}"
        return " ".join(word + slot * (self.slots >> at & 1) for at, word in enumerate(self.words))


@dataclass(frozen=True)
class Patterns(Table):
    """Many patterns as the arrays that kernels take, with each lemma as its id in one vocabulary."""

    words: Ints  # int32, a row per pattern, padded with NO_WORD
    slots: Ints  # int32, as in Pattern

    @staticmethod
    def of(patterns: Sequence[Pattern], id_of: Callable[[str], int]) -> "Patterns":
        """The arrays for these patterns. `id_of` gives each lemma's id."""
        width = max((len(pattern.words) for pattern in patterns), default=1)
        padding = [NO_WORD] * width
        rows = [[*map(id_of, pattern.words), *padding[len(pattern.words) :]] for pattern in patterns]
        slots = [pattern.slots for pattern in patterns]
        return Patterns(np.array(rows, np.int32).reshape(-1, width), np.array(slots, np.int32))

    @property
    def length(self) -> Ints:
        """The number of each pattern's words."""
        length: Ints = np.count_nonzero(self.words != NO_WORD, axis=1)
        return length

    @property
    def keys(self) -> Ints:
        """A 64-bit hash of each pattern's words and slots."""
        return keys_of(self.words) * 4099 + self.slots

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
