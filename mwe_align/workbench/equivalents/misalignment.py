"""Finds where the two sides of a memory have slipped, so that segments have others' translations."""

import numpy as np

from mwe_align.base.arrays import Floats
from mwe_align.base.tags import CONTENT_TAGS
from mwe_align.workbench.equivalents.linking import WordLinks
from mwe_align.workbench.equivalents.sides import Side

# Of the links that their words usually have, a run of free translations has under the first share.
# A stretch that has slipped has under the second.
SUSPECT_SHARE, SLIPPED_SHARE = 0.6, 0.35
LEAST_LACK = 6.0  # links that a stretch must lack beyond the first
MOST_LACK = 1.5  # that one segment counts for, either way, so that a stretch has several


def misaligned(source: Side, links: WordLinks) -> list[range]:
    """The stretches of segments in which words lack the translations that they have elsewhere."""
    positions, strength = links.strongest()
    is_content = np.isin(source.words.tag[positions], CONTENT_TAGS)
    positions, strength = positions[is_content], strength[is_content]
    lemma = source.words.lemma[positions]
    usual = np.bincount(lemma, strength)[lemma] / np.bincount(lemma)[lemma]
    segment = source.segment[positions]
    lack = np.bincount(segment, SUSPECT_SHARE * usual - strength, source.segments)

    def has_slipped(stretch: range) -> bool:
        own = slice(*segment.searchsorted([stretch.start, stretch.stop]))
        # Each word counts once, as a run of segments may leave the same one out again and again.
        weight = 1 / np.bincount(lemma[own])[lemma[own]]
        return bool(strength[own] @ weight < SLIPPED_SHARE * (usual[own] @ weight))

    return list(filter(has_slipped, heavy_stretches(lack.clip(-MOST_LACK, MOST_LACK), LEAST_LACK)))


def heavy_stretches(values: Floats, cost: float) -> list[range]:
    """The stretches with the greatest sum, if each costs so much: `[-1, 3, -1, 3, -9]` and 4 give `1:4`."""
    # The best choice so far that ends outside a stretch, and the best that ends inside one.
    outside, inside, opened = 0.0, -np.inf, 0
    closed: dict[int, range] = {}  # by its end, the last stretch of a best choice
    for at, value in enumerate(values.tolist()):
        if outside - cost >= inside:
            inside, opened = outside - cost, at
        if (inside := inside + value) > outside:
            outside, closed[at + 1] = inside, range(opened, at + 1)
    chosen: list[range] = []
    for end, stretch in reversed(closed.items()):
        if not chosen or end <= chosen[-1].start:
            chosen.append(stretch)
    return chosen[::-1]
