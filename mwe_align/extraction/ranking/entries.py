"""A ranked list as the columns that `extract` writes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from mwe_align.base.arrays import blocks
from mwe_align.base.entry import Entries
from mwe_align.base.held import HeldRows
from mwe_align.base.settings import KINDS, Ranking
from mwe_align.extraction.mining.mined import Mined, Texts, held_examples, held_expressions, patterns_as_text
from mwe_align.extraction.ranking.order import Ranked

_LEAST_BATCH = 8192
_MOST_BATCHES = 12  # each is a visit to every part that holds texts


@dataclass(frozen=True)
class Listing:
    """The entries of a run. Their texts stay with the store until they are written."""

    mined: Mined
    ranked: Ranked
    expressions: HeldRows[Texts]
    examples: HeldRows[Texts]

    @staticmethod
    def of(mined: Mined, ranking: Ranking, find_order: Callable[[], Ranked]) -> "Listing":
        """Call `find_order`, which ranks by `ranking`. If all are to be listed, they are quoted meanwhile."""
        lists_all = not (ranking.top or ranking.kinds or ranking.gappy or ranking.min_range)
        of_all = held_examples(mined, mined.kept) if lists_all else None
        ranked = find_order()
        places = mined.kept.searchsorted(ranked.rows)
        expressions = held_expressions(mined, ranked.rows) if mined.printed is None else mined.printed[places]
        examples = held_examples(mined, ranked.rows) if of_all is None else of_all[places]
        return Listing(mined, ranked, expressions, examples)

    def __len__(self) -> int:
        return len(self.ranked.rows)

    def adding(self, name: str, cells: list[str]) -> "Listing":
        """The entries with one more column."""
        values = self.ranked.values | {name: np.array(cells, object)}
        return replace(self, ranked=replace(self.ranked, values=values))

    def batches(self) -> Iterator[Entries]:
        """The entries in one or more batches, so that those of a large corpus are never held at once."""
        return map(self.entries, blocks(len(self), max(_LEAST_BATCH, len(self) // _MOST_BATCHES + 1)))

    def entries(self, span: slice = slice(None)) -> Entries:
        """Some of the entries, or all."""
        mined, rows = self.mined, self.ranked.rows[span]
        texts = self.expressions[span].gather(), self.examples[span].gather()
        columns = {
            "pattern": patterns_as_text(mined, rows),
            "kind": [KINDS[kind] for kind in mined.listed_kinds[rows].tolist()],
        }
        for name in "count", "gapped", "reordered":
            columns[name] = getattr(mined.table, name)[rows].tolist()
        columns |= {name: column[span].tolist() for name, column in self.ranked.values.items()}
        columns["expression"], columns["example"] = (each.result().tolist() for each in texts)
        return Entries.in_order(columns)
