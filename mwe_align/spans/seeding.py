"""Seed, chain and extend: how `reuse` aligns words, and `locate` characters, in texts of any length."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints, bounds_of, expand_ranges
from mwe_align.base.rows import Table
from mwe_align.kernels import alignment, chains

PLACE_BITS = 32
_HERE_BITS = 16  # an anchor is sorted as one integer: its text, its place there, and its place here
LONGEST_QUERY = 1 << _HERE_BITS
_OUTWEIGHING = 1 << 20
_DISCOUNT = 0.85


class Texts(NamedTuple):
    """Texts as ids of tokens, end to end."""

    tokens: Ints
    bounds: Ints  # where each starts, then the total

    def number(self, places: Ints) -> Ints:
        """The text that holds each place."""
        return self.bounds.searchsorted(places, "right") - 1


@dataclass(frozen=True)
class Anchors(Table):
    """Shared seeds, each the last of a run on one diagonal. `kernels/chains.py` explains the columns."""

    pair: Ints
    here: Ints
    there: Ints
    chain: Ints
    score: Ints
    run: Ints


class Aligner(NamedTuple):
    """How alignments are scored. One crosses no gap that is longer than its `window`."""

    points: Ints  # for a match of each token
    costs: alignment.Costs  # as `extend_anchors` takes them
    window: int

    @staticmethod
    def of(points: Ints, costs: alignment.Costs, window: int) -> "Aligner":
        return Aligner(np.append(points, _OUTWEIGHING).astype(np.int32), costs, window)

    def extend(self, queries: Texts, texts: Texts, group: Ints, here: Ints, there: Ints) -> tuple[Ints, Ints]:
        """Align outwards from each anchor in turn. Returns the rows and the partners of `extend_anchors`."""
        columns = [group]
        for side, places in (queries, here), (texts, there):
            number = side.number(places)
            columns += [places, side.bounds[number], side.bounds[number + 1]]
        found = np.empty((len(group), 6), np.int64)
        partner, taken = np.full((2, len(queries.tokens)), -1, np.int64)
        scratch, anchors = alignment.scratch_for(self.window + 1), np.column_stack(columns).astype(np.int64)
        sides = queries.tokens, texts.tokens
        alignment.extend_anchors(sides, anchors, self.points, self.costs, scratch, (partner, taken), found)
        return found, partner


def rarity(counts: Ints, most: int) -> Ints:
    """The bits of each token, from 1 to `most`. One that is seen once is rarer than a small sample shows."""
    bits: Ints = (
        np.log2(max(counts.sum(), 1) / np.maximum(counts - _DISCOUNT, 1 - _DISCOUNT)).round().clip(1, most)
    )
    return bits.astype(np.int32)


def seeds_of(texts: Texts, bits: Ints, need: int) -> Ints:
    """The index: each seed as its hash, shifted by PLACE_BITS, plus its place, in order."""
    keys = np.empty(len(texts.tokens), np.int32)
    chains.hash_seeds(*texts, bits, need, keys)
    seeds = np.flatnonzero(keys != chains.NO_SEED)
    seeds |= keys[seeds].astype(np.int64) << PLACE_BITS
    seeds.sort()
    return seeds


def chained(
    queries: Texts, texts: Texts, hits: Sequence[Ints], bits: Ints, need: int, reach: int, least: float
) -> Anchors:
    """The anchors of the chains that score `least` or more: by pair, the best chain and longest run first.

    `hits` is `low`, `count` and `places`: the seed at place p of the queries is also at
    `places[low[p] : low[p] + count[p]]` of the texts. There are under 2 ** 15 queries, and none has hits past
    its first LONGEST_QUERY tokens.
    """
    low, count, places = hits
    seeded = np.flatnonzero(count)
    query = queries.number(seeded)
    packed = np.repeat(query << PLACE_BITS + _HERE_BITS | seeded - queries.bounds[query], count[seeded])
    packed |= places[expand_ranges(low[seeded], count[seeded])[0]].astype(np.int64) << _HERE_BITS
    packed.sort()
    query, there = packed >> PLACE_BITS + _HERE_BITS, packed >> _HERE_BITS & (1 << PLACE_BITS) - 1
    here = (packed & LONGEST_QUERY - 1) + queries.bounds[query]
    pair = query << PLACE_BITS | texts.number(there)
    chain, score, run = np.empty((3, len(pair)), np.int64)
    chains.chain_anchors(pair, here, there, bounds_of(bits[queries.tokens]), need, reach, chain, score, run)
    anchors = Anchors(pair, here, there, chain, score, run)[np.flatnonzero((run > 0) & (score >= least))]
    return anchors[np.lexsort((-anchors.run, anchors.chain, -anchors.score, anchors.pair))]
