"""Learns from a memory which words translate which."""

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints, bounds_of, expand_ranges
from mwe_align.kernels import word_links
from mwe_align.kernels.word_links import BACKWARD, FORWARD, Grid
from mwe_align.workbench.equivalents.sides import Side

MAX_SEGMENT_WORDS = 500  # of a longer segment, no words are linked
ROUNDS = 4
UNSEEN_LINKS = 1.0  # a rare word is not sure of its translation


class WordLinks:
    """The chance that each source word translates each target word of a segment, fitted by EM both ways."""

    def __init__(self, source: Side, target: Side, distinct: Ints) -> None:
        """`distinct` has the numbers of the segments to learn from. Only they can be asked for `chances`."""
        heights, widths = np.diff(source.bounds)[distinct], np.diff(target.bounds)[distinct]
        fits = np.maximum(heights, widths) <= MAX_SEGMENT_WORDS
        distinct, heights, widths = distinct[fits], heights[fits], widths[fits]
        self._place = np.full(source.segments, -1)
        self._place[distinct] = np.arange(len(distinct))
        cells = bounds_of(heights * widths)
        starts = source.bounds[distinct], target.bounds[distinct]
        grid = Grid(starts[0], heights, starts[1], widths, cells[:-1], np.empty(cells[-1], np.int32))
        words = source.words.lemma + 1, target.words.lemma + 1  # a barrier is a word here
        rows, segments = expand_ranges(starts[0], heights)[0], np.repeat(np.arange(len(distinct)), heights)
        order = np.argsort(words[0][rows], kind="stable")
        seen = np.full(words[1].max() + 1, -1)
        pairs = word_links.number_cells(grid, rows[order], segments[order], *words, seen)
        given = np.empty((pairs, 2), np.int32)
        word_links.words_of_pairs(grid, *words, given)

        self._grid, self._chances = grid, word_links.scratch_chances(grid)
        self._model = np.ones((pairs, 2), np.float32)
        for _ in range(ROUNDS):
            counts = np.zeros((pairs, 2))
            word_links.count_links(grid, self._model, self._chances, counts)
            for direction in FORWARD, BACKWARD:
                totals = np.bincount(given[:, direction], counts[:, direction]) + UNSEEN_LINKS
                self._model[:, direction] = counts[:, direction] / totals[given[:, direction]]

    def strongest(self) -> tuple[Ints, Floats]:
        """The positions of the source words, and how surely each has a translation in its segment.

        Two words that meet in only one segment prove nothing, since the model has learned them from it.
        """
        grid = self._grid
        segment = np.repeat(
            np.arange(len(grid.first_cell), dtype=np.int32), grid.source_size * grid.target_size
        )
        met_in, recurs = np.empty(len(self._model), np.int32), np.zeros(len(self._model), np.bool_)
        met_in[grid.pair] = segment  # any one of each pair's segments
        recurs[grid.pair[met_in[grid.pair] != segment]] = True
        strength = np.sqrt(self._model.prod(axis=1)) * recurs
        heights = grid.source_size * (grid.target_size > 0)
        rows = bounds_of(np.repeat(grid.target_size, heights))[:-1]
        best = np.maximum.reduceat(strength[grid.pair], rows) if len(rows) else np.zeros(0)
        return expand_ranges(grid.source_start, heights)[0], best

    def knows(self, segments: Ints) -> Flags:
        """Whether each of these segments has `chances`."""
        return self._place[segments] >= 0

    def chances(self, segment: int) -> Floats:
        """[direction, source word, target word], from the segment's start. The next call overwrites it."""
        grid, place = self._grid, self._place[segment]
        word_links.link_chances(grid, place, self._model, self._chances)
        return self._chances[:, : grid.source_size[place], : grid.target_size[place]]
