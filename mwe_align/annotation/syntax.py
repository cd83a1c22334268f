"""What a CoNLL-U file's own dependency trees say of a few words. No parser runs."""

from collections.abc import Iterable, Iterator

import numpy as np

from mwe_align.arrays import Ints
from mwe_align.corpus import ConlluSentence, Corpus
from mwe_align.formats.conllu import read_rows

UNKNOWN, APART, LINKED = range(3)
_NO_HEAD = -2


def heads_of(corpus: Corpus) -> Ints:
    heads = np.full(len(corpus.form), _NO_HEAD)
    for passage, first in zip(corpus.passages, corpus.passage_bounds.tolist(), strict=False):
        given = list(_given_heads(passage.source, passage.conllu or (), first))
        heads[first : first + len(given)] = given
    return heads


def linkage(heads: Ints, tokens: Ints) -> Ints:
    """For each row of tokens, which may repeat its last: whether they make one piece of the tree."""
    own = heads[tokens]
    is_top = ~(own[:, :, None] == tokens[:, None, :]).any(axis=2)
    is_top[:, 1:] &= np.diff(tokens) > 0
    return np.where((own == _NO_HEAD).any(axis=1), UNKNOWN, np.where(is_top.sum(axis=1) > 1, APART, LINKED))


def _given_heads(name: str, sentences: Iterable[ConlluSentence], first: int) -> Iterator[int]:
    for sentence in sentences:
        cells = [row.get("HEAD", "") for _, row in read_rows(name, sentence) if row["ID"].isdecimal()]
        for cell in cells:
            yield (
                _NO_HEAD
                if not cell.isdecimal() or len(cell) > 9
                else first + int(cell) - 1
                if int(cell)
                else -1
            )
        first += len(cells)
