"""Counted candidates, as columns."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints
from mwe_align.base.tags import Tag
from mwe_align.kernels.statistics import WHOLE, Stat
from mwe_align.patterns.pattern import Patterns


@dataclass(frozen=True)
class Candidates:
    """Patterns that may be expressions, with what their matches have in common.

    Each array has a row for each.
    """

    words: Ints
    slots: Ints
    length: Ints
    stats: Ints  # a column for each Stat
    tags: Ints  # each word's commonest tag
    edge_tags: Ints  # [candidate, LEFT or FIRST or LAST or RIGHT, tag], in parts of WHOLE
    model: Ints  # the positions of the words of the occurrence that shows how it is spelled
    example: Ints  # likewise, of an occurrence to quote

    def __len__(self) -> int:
        return len(self.slots)

    def __getitem__(self, rows: Ints | Flags | slice) -> "Candidates":
        return Candidates(*(getattr(self, column.name)[rows] for column in fields(self)))

    @staticmethod
    def join(parts: Sequence["Candidates"]) -> "Candidates":
        """Several tables as one."""
        columns = (column.name for column in fields(Candidates))
        return Candidates(*(np.concatenate([getattr(part, name) for part in parts]) for name in columns))

    @property
    def patterns(self) -> Patterns:
        return Patterns(self.words, self.slots)

    @property
    def count(self) -> Ints:
        """Occurrences in the whole corpus."""
        return self.stats[:, Stat.COUNT]

    @property
    def distinct(self) -> Ints:
        """Occurrences, with each repeated sentence counted once."""
        return self.stats[:, Stat.DISTINCT]

    @cached_property
    def is_word(self) -> Flags:
        """For each cell of `words` and `tags`, whether it is a word and not padding."""
        return np.arange(self.words.shape[1]) < self.length[:, None]

    @cached_property
    def _tag_bits(self) -> Ints:
        """[word, candidate]: a bit for each tag that the words from that one on have."""
        bits = np.left_shift(self.is_word.T, self.tags.T, dtype=np.int32, order="C")
        return np.bitwise_or.accumulate(bits[::-1])[::-1]

    def holds(self, *tags: Tag, skip: int = 0) -> Flags:
        """Whether a word of each candidate, after its first `skip` words, has one of these tags."""
        return np.asarray((self._tag_bits[skip : skip + 1] & sum({1 << tag for tag in tags})).any(axis=0))

    def at_end(self, by_word: Ints) -> Ints:
        """The value for each candidate's last word, from an array with a column for each word."""
        return by_word[np.arange(len(self)), self.length - 1]

    def share(self, stat: Stat) -> Floats:
        """A statistic as a fraction of the occurrences that describe each candidate."""
        return self.stats[:, stat] / self._described

    @cached_property
    def _described(self) -> Floats:
        return self.stats[:, Stat.DESCRIBED].astype(np.float64)

    @cached_property
    def _edge_columns(self) -> Ints:
        return np.ascontiguousarray(self.edge_tags.transpose(1, 2, 0))

    def tag_share(self, edge: int, *tags: Tag) -> Floats:
        """How often the word at an edge (LEFT, FIRST, LAST or RIGHT) has one of these tags."""
        shares: Floats = self._edge_columns[edge, list(tags)].sum(axis=0, dtype=np.int16) / WHOLE
        return shares
