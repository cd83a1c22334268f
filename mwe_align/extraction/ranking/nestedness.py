"""Nestedness features, and the others that compare each candidate with all the rest."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from mwe_align.base.arrays import Floats, blocks
from mwe_align.extraction.candidates import Candidates, Features
from mwe_align.extraction.mining.kinds import Kind
from mwe_align.extraction.mining.nesting import nestings
from mwe_align.patterns.pattern import NO_WORD, keys_of


def nestedness_of(table: Candidates) -> Features:
    """The column `nestedness` of a table that has all kept phrases. `features_of` picks from it."""
    columns = chain(_nesting(table), _edges(table), _shape(table))
    return {name: column.astype(np.float32) for name, column in columns}


def _nesting(table: Candidates) -> Iterator[tuple[str, Floats]]:
    """What share of a row's occurrences lie in longer rows, and what share of a shorter row's lie in it."""
    in_host, in_hosts, of_part = np.zeros(len(table)), np.zeros((2, len(table))), np.zeros(len(table))
    for longer, shorter, start in nestings(table):
        share = table.count[longer] / table.count[shorter]
        np.maximum.at(in_host, shorter, share)
        np.maximum.at(of_part, longer, share)
        np.add.at(in_hosts[int(start == 0)], shorter, share)
    yield "in one host", in_host
    yield "share of a part", of_part
    yield "in hosts to the left", in_hosts[0]
    yield "in hosts to the right", in_hosts[1]


def _edges(table: Candidates) -> Iterator[tuple[str, Floats]]:
    """How many rows have a row's first or last word, and its share of their counts. Kin have its kind too."""
    for edge, word in (("first", table.words[:, 0]), ("last", table.at_end(table.words))):
        for many, one, group in ("siblings", "sibling", word), ("kin", "kin", word * len(Kind) + table.kind):
            yield f"{edge} {many}", np.log2(np.bincount(group)[group] / len(table))
            yield f"{edge} {one} share", np.log2(table.count / np.bincount(group, table.count)[group])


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
