"""What a CoNLL-U file's own dependency trees say of a few words. No parser runs."""

from collections.abc import Iterable, Iterator

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.formats.corpora.conllu import read_rows
from mwe_align.text.corpus import ConlluSentence, Corpus

UNKNOWN, APART, NEAR, LINKED = range(4)
OTHER, FUNCTION, SUBJECT = range(3)
_ROLES = dict.fromkeys(("aux", "aux:pass", "case", "cop", "mark"), FUNCTION) | {"nsubj": SUBJECT}
_NO_HEAD = -2


def trees_of(corpus: Corpus) -> tuple[Ints, Ints]:
    """For each token, the position of its head, and its role: OTHER, FUNCTION or SUBJECT.

    The head is negative for a root, and for a token whose file has no tree.
    """
    trees = np.full((len(corpus.form), 2), (_NO_HEAD, OTHER))
    for passage, first in zip(corpus.passages, corpus.passage_bounds.tolist(), strict=False):
        if given := list(_given_trees(passage.place, passage.conllu or (), first)):
            trees[first : first + len(given)] = given
    return trees[:, 0], trees[:, 1]


def linkage(heads: Ints, tokens: Ints) -> Ints:
    """How the tokens of each row hang together in the tree. A short row repeats its last token.

    LINKED is one piece of the tree. NEAR is one piece across one other word, as a verb and a preposition are
    across its noun. The rest are APART, or UNKNOWN if there is no tree.
    """
    own = heads[tokens]
    is_first = np.diff(tokens, prepend=-1) > 0
    is_top = is_first & ~(own[:, :, None] == tokens[:, None, :]).any(axis=2)
    above = np.where(own < 0, own, heads[own.clip(0, len(heads) - 1)])
    is_far = is_top & ~(above[:, :, None] == tokens[:, None, :]).any(axis=2)
    cases = [(own == _NO_HEAD).any(axis=1), is_top.sum(axis=1) <= 1, is_far.sum(axis=1) <= 1]
    return np.select(cases, [UNKNOWN, LINKED, NEAR], APART)


def _given_trees(name: str, sentences: Iterable[ConlluSentence], first: int) -> Iterator[tuple[int, int]]:
    for sentence in sentences:
        rows = [row for _, row in read_rows(name, sentence) if row["ID"].isdecimal()]
        for row in rows:
            cell = row.get("HEAD", "")
            if not cell.isdecimal() or len(cell) > 9:
                yield _NO_HEAD, OTHER
            else:
                yield first + int(cell) - 1 if int(cell) else -1, _ROLES.get(row.get("DEPREL", ""), OTHER)
        first += len(rows)
