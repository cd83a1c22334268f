"""The table that every stage takes and gives: patterns, with what is known of each."""

from functools import cached_property

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints
from mwe_align.base.rows import Table
from mwe_align.base.tags import Tag
from mwe_align.kernels.statistics import WHOLE, Stat
from mwe_align.patterns.pattern import Patterns

Features = dict[str, np.ndarray]

# The narrow columns, which are all that a stage needs to compare every row with every other.
BRIEF = "words slots length tags count gapped reordered joined distinct position kind".split()


class Candidates(Table):
    """A row for each pattern. A table has the columns of the stages that it has been through."""

    words: Ints  # [row, word]: lemma ids, padded with NO_WORD
    slots: Ints  # bit i is a slot after word i

    # From counting
    length: Ints
    tags: Ints  # [row, word]: each word's commonest tag
    count: Ints  # occurrences in the whole corpus
    gapped: Ints  # those with a word in a slot
    reordered: Ints  # those in another word order
    joined: Ints  # those of `reordered` that are a separable verb in one word: `anfangen`
    distinct: Ints  # occurrences, with each repeated sentence counted once
    position: Ints  # of the first word of the example
    stats: Ints  # [row, Stat]
    edge_tags: Ints  # [row, LEFT or FIRST or LAST or RIGHT, tag], in parts of WHOLE
    possessive: Ints  # the commonest possessive among its words
    model: Ints  # [row, word]: the positions of the occurrence that shows how it is spelled
    example: Ints  # [row, 2]: where an occurrence to quote begins and ends
    kind: Ints  # a Kind
    listed_kind: Ints  # as it is printed: where single words are listed, `E-Mail` is one

    # From `soft_filter` and `prune`
    reason: Ints  # a PruneReason
    cause: Ints  # the row for which this one is dropped or, if it is kept, of which it is a stump; or -1
    is_chance: Flags
    has_marker: Flags  # see `holds_infinitive_marker`
    links_nouns: Flags  # it stands so often after a noun, that its preposition only links the two
    is_complement: Flags  # it stands as often after a noun or an adjective
    unhyphenated: Floats  # how many of its distinct occurrences

    # For ranking
    without_word: Ints  # [row, word]: the count of the pattern without that word, in its own order
    part_counts: Ints  # [row, 2]: without the first word and without the last, as far as mining knows
    rankratio: Floats
    nestedness: Features

    # Of frames
    width: Ints  # of the slot within which the seed's last word is most striking
    hits: Floats  # how many distinct sentences have that word there
    bits: Floats  # how much likelier it is there than expected
    seed: Ints  # the row that it had before counting
    score: Floats  # bundles have one too; no model ranks either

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

    def stat(self, stat: Stat) -> Ints:
        """One column of `stats`, as int32 so that sums of them do not overflow."""
        return self.stats[:, stat].astype(np.int32)

    def share(self, stat: Stat) -> Floats:
        """A statistic as a fraction of the occurrences that were sampled for `stats`."""
        return self.stats[:, stat] / self.stats[:, Stat.DESCRIBED]

    def tag_share(self, edge: int, *tags: Tag) -> Floats:
        """How often the word at an edge (LEFT, FIRST, LAST or RIGHT) has one of these tags."""
        parts: Ints = np.stack([self.edge_tags[:, edge, tag] for tag in tags]).sum(axis=0, dtype=np.int16)
        return parts / WHOLE
