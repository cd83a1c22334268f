"""Which of the scored candidates are listed, and in what order."""

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.errors import notices
from mwe_align.base.settings import FEW_WORDS, KINDS, Mining, Ranking
from mwe_align.extraction.candidates import Candidates, Features
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.mining.kinds import is_gappy
from mwe_align.extraction.ranking.glossary import Labels


def order_of(
    table: Candidates, rows: Ints, values: Features, ranking: Ranking, settings: Mining, labels: Labels | None
) -> Ints:
    """The places in `rows` of those of the kind asked for, best first, then commonest, then earliest.

    `values` has the score and the other columns of the output, and `labels` any review, for those rows.
    """
    kinds = table.listed_kind[rows]
    listed = np.isin(kinds, [KINDS.index(kind) for kind in ranking.kinds or KINDS])
    listed &= table.length[rows] >= settings.min_length
    listed &= (table.length[rows] <= settings.max_length) | settings.frames
    if labels:
        listed &= ~labels.rejected
    if ranking.gappy:
        listed &= is_gappy(table[rows], kinds)
    if ranking.min_range:
        listed &= values["range"] >= ranking.min_range
    measure = values.get(ranking.rank_by, table.count[rows])
    if ranking.rank_by == "keyness_loglik":  # what is surely rarer here goes last
        measure = np.where(values["per_million"] < values["reference_per_million"], -measure, measure)
    order: Ints = np.lexsort((table.length[rows], table.position[rows], -table.count[rows], -measure))
    return order[listed[order]]


def warn_of_empty_list(found: int, below_cut: int, lemmas: Lemmas, settings: Mining) -> None:
    """Say why nothing is listed, though pruning kept `found` rows, and what to try."""
    least = lemmas.min_count
    if below_cut:
        notices.warning(f"all {below_cut:,} candidates are more likely noise; --keep-all lists them")
    elif found:
        notices.warning(f"none of the {found:,} expressions found is of the kind, length and range asked for")
    elif settings.frames:
        notices.warning(
            f"no frame occurs {least} times, with different words in its slots, "
            f"in these {lemmas.size:,} words; try a lower --min-count, or leave out --frames"
        )
    else:
        remedy = f"a lower --min-count, such as {max(2, least // 2)}, or " if least > 2 else ""
        remedy += "more text" + ", or mwe find, which needs no repeats" * (lemmas.size < FEW_WORDS)
        notices.warning(f"no expression occurs {least} times in these {lemmas.size:,} words; try {remedy}")
