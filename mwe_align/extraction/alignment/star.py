"""Star alignment of each consistent set. Its columns decide the pattern's words and slots."""

import numpy as np

from mwe_align.base.arrays import Ints, evenly_spaced
from mwe_align.extraction.alignment.ranges import AGREEMENT_PERCENT, costs_of, points_of
from mwe_align.extraction.alignment.seed import Seeds
from mwe_align.extraction.index import InvertedIndex
from mwe_align.kernels.agreement import AS_VERB, FILLED, GAPPED, agree_columns
from mwe_align.kernels.alignment import star_align
from mwe_align.patterns.pattern import NO_WORD, Patterns

MEMBERS = 100  # evenly spaced members that stand for a larger set
JURY = 5  # members that compete to be the centre
VERB_SLOT_SHARE = 0.05  # an object may stand after a verb, so few gaps there prove a slot
UNTAGGED_SLOT_SHARE = 0.3
FIXED_SHARE = 0.05  # elsewhere, this share without a gap makes a fixed expression


def star_patterns(index: InvertedIndex, sets: Seeds) -> Patterns:
    """Star-align the occurrences of each seed, and return a pattern for each.

    Columns in which most occurrences agree become its words, and gaps between them may become slots. With
    more such columns than `max_length`, its row has no words.
    """
    size = sets.high - sets.low
    # Where no member has a gap, all members are the same words.
    gaps = np.append(0, np.cumsum(sets.spans[:, 1] - sets.spans[:, 0] + 1, dtype=np.int64))
    varied = gaps[sets.high] - gaps[sets.low] > size * np.count_nonzero(sets.words != NO_WORD, axis=1)
    words, slots = sets.words.copy(), np.zeros(len(size), np.int32)
    words[varied], slots[varied] = _align_sets(index, sets[varied])
    return Patterns(words, slots)


def _align_sets(index: InvertedIndex, sets: Seeds) -> tuple[Ints, Ints]:
    rows, bounds = evenly_spaced(sets.low, sets.high - sets.low, MEMBERS)
    segments, members, settings = sets.spans[rows] + np.array([0, 1]), np.diff(bounds), index.settings
    lemma, points = index.seeding().general, points_of(index.lemmas.is_content, settings.scoring)
    column, _, _ = star_align(lemma, segments, bounds, points, costs_of(settings.scoring), JURY)
    # However regular, a determiner stays in its slot, where modifiers may join it: `take a closer look`.
    tag, is_determiner = index.words.tag, index.lemmas.is_determiner
    words, counts = agree_columns(
        lemma, tag, segments, bounds, column, AGREEMENT_PERCENT, sets.words, is_determiner
    )
    share = counts / members[:, None, None]
    gapless = 1 - share[..., GAPPED]
    cannot_be_fixed = (gapless < FIXED_SHARE) | (
        gapless * sets.counts[:, None] < index.lemmas.min_count - 1e-9
    )
    if index.lemmas.tagged:
        flexible = (share[..., AS_VERB] >= 0.5) & (share[..., FILLED] >= VERB_SLOT_SHARE)
    else:
        flexible = share[..., GAPPED] >= UNTAGGED_SLOT_SHARE
    is_slot = (flexible | cannot_be_fixed) & (counts[..., GAPPED] > 0)
    is_slot = is_slot[:, :-1] & (words[:, 1:] != NO_WORD)
    return words, (is_slot << np.arange(is_slot.shape[1])).sum(axis=1)
