"""Candidates with chosen statistics, so that one rule of mining can be tested by itself."""

import numpy as np

from mwe_align.base.tags import Tag
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.kernels.statistics import LAST, LEFT, RIGHT, WHOLE, Stat

WIDTH = 5
CORPUS_WORDS = 2**20
LEMMA_COUNT = 256  # so a pair that occurs 100 times has a PMI of 10.6 bits, and seldom parts only at 128
_EDGES = {"left": LEFT, "right": RIGHT, "last": LAST}


def candidate(pattern, count=100, **given):
    """`pattern` is like `give/VERB … up/ADP`.

    `left`, `right` and `last` give the shares of tags there, as in `left={"PUNCT": 0.5}`. Any other keyword
    is the name of a Stat or of a count, with its number of occurrences.
    """
    words, slots = [], 0
    for part in pattern.split():
        if part == "…":
            slots |= 1 << len(words) - 1
        else:
            word, tag = part.split("/")
            words.append((word, Tag[tag]))
    stats, edges = np.zeros(len(Stat), np.int32), np.zeros((4, len(Tag)), np.uint8)
    totals = {"count": count, "gapped": 0, "reordered": 0, "joined": 0, "distinct": count}
    for name, value in {"described": count, "first_is_lemma": count, **given}.items():
        if name in totals:
            totals[name] = value
        elif name in _EDGES:
            for tag, share in value.items():
                edges[_EDGES[name], Tag[tag]] = round(share * WHOLE)
        else:
            stats[Stat[name.upper()]] = value
    return words, slots, stats, edges, totals


def tables(*candidates, lang="en", lemma_count=LEMMA_COUNT, stranded=None):
    """The Candidates and Lemmas of a corpus. `stranded` gives the share in which a lemma ends its clause."""
    tag_of = dict(word for words, *_ in candidates for word in words)
    strings, usual = list(tag_of), np.array(list(tag_of.values()))
    next_tags = np.zeros((len(strings), len(Tag)), np.int32)
    next_tags[:, Tag.PUNCT] = [round(100 * (stranded or {}).get(string, 0)) for string in strings]
    next_tags[:, Tag.NOUN] = 100 - next_tags[:, Tag.PUNCT]
    every = np.ones(len(strings), np.bool_)
    lemmas = Lemmas(
        lang,
        bool(usual.max() < Tag.WORD),
        CORPUS_WORDS,
        5,
        strings,
        np.full(len(strings), lemma_count),
        np.zeros(len(strings), np.int64),
        np.eye(len(Tag), dtype=np.int32)[usual],
        next_tags,
        usual,
        every,
        every,
    )
    words, slots, stats, edges, totals = zip(*candidates, strict=True)
    ids, tags = np.full((len(words), WIDTH), -1, np.int32), np.zeros((len(words), WIDTH), np.uint8)
    for row, own in enumerate(words):
        ids[row, : len(own)] = [strings.index(word) for word, _ in own]
        tags[row, : len(own)] = [tag for _, tag in own]
    length = np.array(list(map(len, words)))
    table = Candidates(
        words=ids,
        slots=np.array(slots),
        length=length,
        tags=tags,
        **{name: np.array([own[name] for own in totals]) for name in totals[0]},
        position=ids[:, 0],
        stats=np.array(stats),
        edge_tags=np.array(edges),
        possessive=ids[:, 0],
    )
    return table, lemmas
