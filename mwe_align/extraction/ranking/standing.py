"""The features that need all candidates at once: how each one stands among the others."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from mwe_align.base.arrays import Floats, Ints, blocks
from mwe_align.extraction.mining.kinds import Kind
from mwe_align.extraction.mining.nesting import nestings
from mwe_align.extraction.mining.table import Counted
from mwe_align.patterns.pattern import NO_WORD, keys_of

Features = dict[str, np.ndarray]


def standing_of(table: Counted, kinds: Ints) -> Features:
    """Named columns, which `features_of` takes over."""
    columns = chain(_nesting(table), _edges(table, kinds), _shape(table))
    return {name: column.astype(np.float32) for name, column in columns}


def _nesting(table: Counted) -> Iterator[tuple[str, Floats]]:
    """Among the candidates that contain it, and those that it contains."""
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


def _edges(table: Counted, kinds: Ints) -> Iterator[tuple[str, Floats]]:
    """Among its siblings, which share an edge word with it, and its kin, which are of its kind as well."""
    for edge, word in (("first", table.words[:, 0]), ("last", table.at_end(table.words))):
        for many, one, group in ("siblings", "sibling", word), ("kin", "kin", word * len(Kind) + kinds):
            yield f"{edge} {many}", np.log2(np.bincount(group)[group] / len(table))
            yield f"{edge} {one} share", np.log2(table.count / np.bincount(group, table.count)[group])


def _shape(table: Counted) -> Iterator[tuple[str, Floats]]:
    """Among those with the same tags."""
    keys = np.empty(len(table), np.int64)
    for block in blocks(len(table)):
        keys[block] = keys_of(
            np.where(table.words[block] == NO_WORD, NO_WORD, table.tags[block].astype(np.int32))
        )
    shape = np.unique(keys).searchsorted(keys)
    members = np.bincount(shape)[shape]
    yield "shape share", np.log2(members / len(table))
    yield "count in shape", np.log2(table.distinct * members / np.bincount(shape, table.distinct)[shape])
