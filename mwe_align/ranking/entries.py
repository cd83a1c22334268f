"""A ranked list as the columns that `extract` writes."""

from collections.abc import Callable

from mwe_align.base.arrays import Ints
from mwe_align.base.entry import Entries
from mwe_align.base.settings import KINDS, Ranking
from mwe_align.kernels.statistics import Stat
from mwe_align.mining.stages import Mined, expressions_of, patterns_as_text
from mwe_align.ranking.order import Ranked


def ranked_entries(
    mined: Mined, ranking: Ranking, find_order: Callable[[], Ranked]
) -> tuple[Ranked, Entries]:
    """Call `find_order`, which ranks by `ranking`, and return its result with the entries in that order.

    If all are to be listed, their texts are spelled meanwhile on a second core.
    """
    if ranking.top or ranking.kinds or ranking.gappy or ranking.min_range:
        ranked = find_order()
        texts = _texts(mined, ranked.rows)
    else:
        spelled = mined.store.workers.start(lambda: _texts(mined, mined.kept))
        ranked = find_order()
        places = mined.kept.searchsorted(ranked.rows).tolist()
        texts = [list(map(column.__getitem__, places)) for column in spelled()]
    stats = mined.table.stats[ranked.rows]
    columns = {
        "expression": texts[0],
        "pattern": texts[1],
        "kind": [KINDS[kind] for kind in mined.listed_kinds[ranked.rows].tolist()],
        "count": stats[:, Stat.COUNT].tolist(),
        "gapped": stats[:, Stat.GAPPED].tolist(),
        "example": texts[2],
        "reordered": stats[:, Stat.REORDERED].tolist(),
    }
    return ranked, Entries(columns).adding({name: column.tolist() for name, column in ranked.values.items()})


def _texts(mined: Mined, rows: Ints) -> list[list[str]]:
    if mined.printed:
        places = mined.kept.searchsorted(rows).tolist()
        names = [list(map(column.__getitem__, places)) for column in mined.printed]
    else:
        names = [expressions_of(mined, rows), patterns_as_text(mined, rows)]
    return [*names, mined.store.examples(mined.table[rows])]
