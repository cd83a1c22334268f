"""Nestedness features, and the others that compare each candidate with all the rest."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from mwe_align.base.arrays import Floats, blocks
from mwe_align.base.tags import Tag
from mwe_align.extraction.candidates import Candidates, Features
from mwe_align.extraction.mining.kinds import Kind
from mwe_align.extraction.mining.nesting import nestings
from mwe_align.kernels.statistics import LEFT, RIGHT, Stat
from mwe_align.patterns.pattern import NO_WORD, keys_of

_HABITS = (Stat.CAPITAL_LAST, Stat.FIRST_IS_LEMMA, Stat.LAST_IS_LEMMA, Stat.BURSTS, Stat.HYPHENATED)


def habits_of(table: Candidates) -> Features:
    """The shares of a row's occurrences that `nestedness_of` averages over each word's rows."""
    habits = {stat.name.lower().replace("_", " "): table.share(stat) for stat in _HABITS}
    habits |= {"after DET": table.tag_share(LEFT, Tag.DET), "ending": table.tag_share(RIGHT, Tag.PUNCT)}
    habits |= {"gapped": table.gapped / table.count}
    return {name: each.astype(np.float16) for name, each in habits.items()}


def nestedness_of(table: Candidates, habits: Features) -> Features:
    """The column `nestedness` of a table that has all kept phrases."""
    columns = chain(_nesting(table), _edges(table, habits), _shape(table))
    return {name: column.astype(np.float16) for name, column in columns}


def _nesting(table: Candidates) -> Iterator[tuple[str, Floats]]:
    """What share of a row's occurrences lie in a longer row, and what share of a shorter row's lie in it."""
    in_host, of_part, parts = np.zeros(len(table)), np.zeros((2, len(table))), np.zeros(len(table))
    for longer, shorter, start in nestings(table):
        share = table.count[longer] / table.count[shorter]
        np.maximum.at(in_host, shorter, share)
        np.maximum.at(of_part[int(start == 0)], longer, share)
        parts[longer] += 1
    yield "in one host", in_host
    yield "share of a later part", of_part[0]
    yield "share of a first part", of_part[1]
    yield "parts", parts


def _edges(table: Candidates, habits: Features) -> Iterator[tuple[str, Floats]]:
    """The rows that have a row's first or last word are its siblings. Kin have its kind too."""
    habits = habits | {kind.name.lower(): table.kind == kind for kind in (Kind.NOUN, Kind.VERB_OBJECT)}
    for edge, word in (("first", table.words[:, 0]), ("last", table.at_end(table.words))):
        for many, one, group in ("siblings", "sibling", word), ("kin", "kin", word * len(Kind) + table.kind):
            yield f"{edge} {many}", np.log2(np.bincount(group)[group] / len(table))
            yield f"{edge} {one} share", np.log2(table.count / np.bincount(group, table.count)[group])
        # What a word does in all its rows: `make` takes objects across gaps, and `New` has a capital.
        uses = np.maximum(np.bincount(word, table.distinct), 1)
        for name, column in habits.items():
            yield f"{edge} siblings {name}", (np.bincount(word, column * table.distinct) / uses)[word]


def _shape(table: Candidates) -> Iterator[tuple[str, Floats]]:
    """How many rows have a row's sequence of tags, and its count against their mean."""
    keys = np.empty(len(table), np.int64)
    for block in blocks(len(table)):
        keys[block] = keys_of(
            np.where(table.words[block] == NO_WORD, NO_WORD, table.tags[block].astype(np.int32))
        )
    shape = np.unique(keys).searchsorted(keys)
    members = np.bincount(shape)[shape]
    yield "shape share", np.log2(members / len(table))
    yield "count in shape", np.log2(table.distinct * members / np.bincount(shape, table.distinct)[shape])
