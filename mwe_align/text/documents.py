"""Where the documents of a corpus begin."""

from itertools import accumulate, pairwise

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.text.corpus import Corpus, Passage


def document_starts(corpus: Corpus) -> Ints:
    """The first token of each document: a file, or a table's row. An empty one starts where the next does.

    A corpus that is cut from the middle of a file has no start at its first token.
    """
    starts: list[int] = []
    for passage, (low, high) in zip(corpus.passages, pairwise(corpus.passage_bounds.tolist()), strict=True):
        if passage.holds_rows:
            starts += (low + corpus.start[low:high].searchsorted(_row_offsets(passage))).tolist()
        elif not passage.offset:
            starts.append(low)
    return np.array(starts, np.int64)


def _row_offsets(passage: Passage) -> list[int]:
    numbers = passage.line_numbers or ()
    offsets = accumulate((len(line) + 1 for line in passage.text.split("\n")), initial=0)
    lines = zip(offsets, numbers, [None, *numbers], strict=False)
    return [offset for offset, number, earlier in lines if number != earlier]
