"""Finds the passages that documents share, in time that grows with the corpus and not with its square."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import log2

import numpy as np

from mwe_align.base.arrays import Ints, run_bounds, split_groups
from mwe_align.base.settings import MIN_WORDS
from mwe_align.kernels.passages import MATCHES, PAIR, SCORE, grow_edges
from mwe_align.spans.reuse.documents import Documents
from mwe_align.spans.seeding import PLACE_BITS, Aligner, Texts, chained, rarity, seeds_of
from mwe_align.text.analysis.growing import Numbering

PARTNERS = 8  # a seed is paired with only so many of its first occurrences, which bounds the work
_BLOCK = 1 << 14  # stems that are looked up in one job

# In bits. A matched word earns its own, by how rare it is.
_MOST_BITS, _RARE_BITS = 14, 9  # a Chinese letter has half the first at most
_SHORTEST_SEED = 14  # a larger corpus has longer ones, so that as few meet by chance
_CHAIN_LEAD = 10  # what a chain must add to one seed
_COSTS = 2, 2, 2, 6  # of a changed word, to open a gap, to extend it, and the least gain from going on
_STRAY_SCORE, _SURE_SCORE = 40, 120  # the least of an alignment, and of a passage of MIN_WORDS or more

# In stems.
_REACH, _WINDOW, _NEAR = 40, 16, 15  # the longest gap in a chain, in an alignment and in a passage
_MARGIN, _CHANCE = 30, 4  # for `grow_edges`


@dataclass(frozen=True)
class Index:
    """All that a job needs. The seed at stem p is also at `places[low[p] : low[p] + count[p]]`."""

    texts: Texts
    bits: Ints
    aligner: Aligner
    need: int  # bits of a seed
    strictness: float  # the share of the least scores that a shorter passage needs
    low: Ints
    count: Ints
    places: Ints


Block = Ints  # the bounds of some documents, or of pieces of a long one
Spread = Callable[[Callable[[Index, Block], Ints], Index, list[Block]], Iterable[Ints]]


def shared_passages(documents: Documents, split: int, min_words: int, spread: Spread) -> Ints:
    """Rows as `kernels/passages.py` has them. Each pairs a passage with one in an earlier document.

    If `split` is not 0, the first lies after so many stems, and the second among them. `spread` runs a job on
    each block, on threads or on a cluster.
    """
    index = _index(documents, split, min_words)
    texts = index.texts
    rows = np.concatenate(list(spread(_alignments, index, _blocks(texts.bounds[texts.bounds >= split]))))
    rows = _joined(rows)
    here, there = np.divmod(rows[:, PAIR], 1 << PLACE_BITS)
    limits = texts.bounds[np.column_stack([here, here + 1, there, there + 1])]
    seen = np.zeros(len(index.bits), np.int64)
    grow_edges(rows, limits, texts.tokens, index.bits >= _RARE_BITS, _MARGIN, _CHANCE, seen)
    rows = _joined(rows)
    counted = documents.words_before
    words = np.minimum(counted[rows[:, 1]] - counted[rows[:, 0]], counted[rows[:, 3]] - counted[rows[:, 2]])
    is_sure = rows[:, SCORE] >= _SURE_SCORE * index.strictness
    is_exact = rows[:, MATCHES] == rows[:, 1] - rows[:, 0]
    kept: Ints = rows[(words >= min_words) & (is_sure | is_exact)]
    return kept


def _index(documents: Documents, split: int, min_words: int) -> Index:
    tokens = Numbering().number(documents.stems.key)[0]
    texts = Texts(tokens, documents.bounds)
    bits = rarity(_contexts(tokens), _MOST_BITS)
    letters = tokens[~documents.stems.counts]
    bits[letters] = np.minimum(bits[letters], _MOST_BITS // 2)
    strictness = min(min_words / MIN_WORDS, 1)
    need = min(round(max(log2(len(tokens) + 1), _SHORTEST_SEED * strictness)), 4 * min_words)
    seeds = seeds_of(texts, bits, need)
    places, bounds = seeds.astype(np.int32), run_bounds(seeds >> PLACE_BITS).astype(np.int32)
    del seeds
    low, count = np.zeros(len(tokens), np.int32), np.zeros(len(tokens), np.int32)
    low[places] = first = np.repeat(bounds[:-1], np.diff(bounds))
    rank = np.arange(len(places), dtype=np.int32) - first
    if split:
        before = np.repeat(np.add.reduceat(places < split, bounds[:-1], dtype=np.int32), np.diff(bounds))
        # The first copy on this side meets every copy on the other, so that none of those goes unreported.
        count[places] = np.where(rank == before, before, np.minimum(before, PARTNERS))
    else:
        count[places] = np.minimum(rank, PARTNERS)
    return Index(texts, bits, Aligner.of(bits, _COSTS, _WINDOW), need, strictness, low, count, places)


def _contexts(tokens: Ints) -> Ints:
    """Between how many different neighbours each token stands. Unlike its count, no copy adds to that."""
    cells = tokens.astype(np.int64) << PLACE_BITS
    cells[1:-1] |= tokens[:-2].view(np.uint32) * np.uint32(0x9E3779B1) + tokens[2:].view(np.uint32)
    cells.sort()
    return np.bincount(cells[run_bounds(cells)[:-1]] >> PLACE_BITS)


def _blocks(bounds: Ints) -> list[Block]:
    """Short documents together, and a long one in pieces."""
    long = np.flatnonzero(np.diff(bounds) > _BLOCK)
    cuts = np.unique(
        np.concatenate([bounds, *(np.arange(bounds[at], bounds[at + 1], _BLOCK) for at in long)])
    )
    return [cuts[first : last + 1] for first, last in split_groups(cuts - cuts[0], _BLOCK)]


def _alignments(index: Index, block: Block) -> Ints:
    """The alignments of a block with earlier documents."""
    texts, own = index.texts, slice(block[0], block[-1])
    queries = Texts(texts.tokens[own], block - block[0])
    hits = index.low[own], index.count[own], index.places
    least = index.need + _CHAIN_LEAD * index.strictness
    anchors = chained(queries, texts, hits, index.bits, index.need, _REACH, least)
    anchors = anchors[texts.number(anchors.there) != texts.number(anchors.here + block[0])]
    rows, _ = index.aligner.extend(queries, texts, anchors.pair, anchors.here, anchors.there)
    rows = rows[rows[:, SCORE] >= _STRAY_SCORE * index.strictness]
    rows[:, :2] += block[0]
    return np.column_stack([rows, texts.number(rows[:, 0]) << PLACE_BITS | texts.number(rows[:, 2])])


def _joined(rows: Ints) -> Ints:
    """Make one passage of the rows of a pair that leave no long gap on either side, whatever their order.

    A pair's rows are parted at the gaps of one side, the parts at those of the other, and so on.
    """
    group, side, parts = np.unique(rows[:, PAIR], return_inverse=True)[1], 0, -1
    while len(rows):
        order = np.lexsort((rows[:, side], group))
        rows, group = rows[order], group[order] << PLACE_BITS
        reached = np.maximum.accumulate(group | rows[:, side + 1])
        opens = np.append(True, (group | rows[:, side])[1:] - reached[:-1] > _NEAR)
        if parts == (parts := int(opens.sum())):
            columns = zip((np.minimum, np.maximum) * 2 + (np.add, np.add, np.minimum), rows.T, strict=True)
            return np.column_stack([join.reduceat(column, np.flatnonzero(opens)) for join, column in columns])
        group, side = np.cumsum(opens), 2 - side
    return rows
