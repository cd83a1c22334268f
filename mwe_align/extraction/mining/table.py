"""Counted candidates, as columns."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints
from mwe_align.base.rows import Table
from mwe_align.base.tags import Tag
from mwe_align.kernels.statistics import WHOLE, Stat
from mwe_align.patterns.pattern import Patterns


@dataclass(frozen=True)
class Counted(Table):
    """Patterns that may be expressions, with their counts: the few columns that are needed of all at once."""

    words: Ints
    slots: Ints
    length: Ints
    tags: Ints  # each word's commonest tag
    count: Ints  # occurrences in the whole corpus
    gapped: Ints  # how much of the count
    reordered: Ints  # likewise
    joined: Ints  # how much of that is a separable verb, written as one word
    distinct: Ints  # occurrences, with each repeated sentence counted once
    position: Ints  # of the first word of the example

    def counted(self) -> "Counted":
        """Just these columns, of a table that has more."""
        return Counted(*(getattr(self, column.name) for column in fields(Counted)))

    @property
    def patterns(self) -> Patterns:
        return Patterns(self.words, self.slots)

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


@dataclass(frozen=True)
class Candidates(Counted):
    """Counted patterns, with what their matches have in common."""

    stats: Ints  # a column for each Stat
    edge_tags: Ints  # [candidate, LEFT or FIRST or LAST or RIGHT, tag], in parts of WHOLE
    possessive: Ints  # the commonest possessive among its words
    model: Ints  # the positions of the words of the occurrence that shows how it is spelled
    example: Ints  # where an occurrence to quote begins and ends

    def stat(self, stat: Stat) -> Ints:
        """One of the statistics, wide enough to reckon with."""
        return self.stats[:, stat].astype(np.int32)

    def share(self, stat: Stat) -> Floats:
        """A statistic as a fraction of the occurrences that describe each candidate."""
        return self.stats[:, stat] / self.stats[:, Stat.DESCRIBED]

    def tag_share(self, edge: int, *tags: Tag) -> Floats:
        """How often the word at an edge (LEFT, FIRST, LAST or RIGHT) has one of these tags."""
        parts: Ints = np.stack([self.edge_tags[:, edge, tag] for tag in tags]).sum(axis=0, dtype=np.int16)
        return parts / WHOLE
