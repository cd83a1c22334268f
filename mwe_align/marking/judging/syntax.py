"""What a CoNLL-U file's own dependency trees say of a few words. No parser runs."""

from collections.abc import Iterable, Iterator

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.formats.corpora.conllu import read_rows
from mwe_align.patterns.words import Words
from mwe_align.text.corpus import ConlluSentence, Corpus

UNKNOWN, APART, NEAR, LINKED = range(4)
_ROOT, NO_TREE = -1, -2


def parents_of(corpus: Corpus, words: Words) -> Ints:
    """For each word, the position of its parent. It is negative for a root, and without a tree."""
    heads = np.full(len(corpus.form) + 1, NO_TREE)
    for passage, first in zip(corpus.passages, corpus.passage_bounds.tolist(), strict=False):
        if given := list(_heads(passage.place, passage.conllu or (), first)):
            heads[first : first + len(given)] = given
    position = np.full(len(heads), _ROOT)
    position[words.token] = np.arange(len(words))
    own = heads[words.token]
    return np.where(own < 0, own, position[own])


def linkage(parent: Ints, positions: Ints) -> Ints:
    """How the words of each row hang together in the tree. A short row repeats its last word.

    LINKED is one piece of the tree. NEAR is one piece across one other word, as a verb and a preposition are
    across its noun. The rest are APART, or UNKNOWN if there is no tree.
    """
    own = parent[positions]
    is_first = np.diff(positions, prepend=-1) > 0
    is_top = is_first & ~(own[:, :, None] == positions[:, None, :]).any(axis=2)
    above = np.where(own < 0, own, parent[own.clip(0)])
    is_far = is_top & ~(above[:, :, None] == positions[:, None, :]).any(axis=2)
    cases = [(own == NO_TREE).any(axis=1), is_top.sum(axis=1) <= 1, is_far.sum(axis=1) <= 1]
    return np.select(cases, [UNKNOWN, LINKED, NEAR], APART)


def _heads(name: str, sentences: Iterable[ConlluSentence], first: int) -> Iterator[int]:
    for sentence in sentences:
        cells = [row.get("HEAD", "") for _, row in read_rows(name, sentence) if row["ID"].isdecimal()]
        for cell in cells:
            if not cell.isdecimal() or len(cell) > 9 or int(cell) > len(cells):
                yield NO_TREE
            else:
                yield first + int(cell) - 1 if int(cell) else _ROOT
        first += len(cells)
