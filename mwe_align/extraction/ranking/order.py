"""Scores the mined expressions, and puts those that are asked for in order."""

from dataclasses import dataclass

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.errors import notices
from mwe_align.base.settings import KEYNESS_MEASURES, KINDS, Ranking
from mwe_align.extraction.mining.kinds import is_gappy
from mwe_align.extraction.mining.mined import Mined
from mwe_align.extraction.mining.store import Store
from mwe_align.extraction.mining.table import Counted
from mwe_align.extraction.ranking.association import Association
from mwe_align.extraction.ranking.document_range import ranges_of
from mwe_align.extraction.ranking.glossary import Glossary, Labels, labels_of, taught
from mwe_align.extraction.ranking.keyness import compare
from mwe_align.extraction.ranking.scoring import scores_of

ALWAYS_SHOWN = ("tmi", "me", "rankratio")


@dataclass(frozen=True)
class Ranked:
    """The candidates that are listed, in order, with their scores."""

    rows: Ints  # of the mined table, best first
    values: dict[str, np.ndarray]  # by column name, in the order of `rows`
    rejected: Ints  # the rows that a review leaves out


def rank(
    mined: Mined, ranking: Ranking, reference: Store | None = None, glossary: Glossary | None = None
) -> Ranked:
    """Order the expressions that pruning kept. Ties go to the commoner one, then to the earlier one."""
    rows, table, association = mined.kept, mined.table, Association(mined.phrases or mined)
    kinds = mined.listed_kinds[rows]
    labels = None if glossary is None else _labels(glossary, mined, table[rows])
    is_review = labels is not None and bool(labels.rejected.any())
    known = None if labels is None or is_review else labels.known
    other_lemmas = reference.lemmas if reference else None
    score, features = scores_of(mined, association, ranking.terms, known, other_lemmas, is_review)
    if labels and is_review and features:
        score = taught(score, features, table[rows], labels)
    values: dict[str, np.ndarray] = {"score": score}
    is_measure = ranking.rank_by not in ("score", "frequency", *ALWAYS_SHOWN, *KEYNESS_MEASURES)
    for name, column in association.measures([*ALWAYS_SHOWN, *[ranking.rank_by] * is_measure]).items():
        values[name] = np.pad(column, (0, len(rows) - len(column)))  # a single word has no association
    del association, features
    if reference is not None:
        values |= compare(mined, reference)
    if labels:
        values["new"] = ~labels.known
    if ranking.range or ranking.min_range:
        values["range"] = ranges_of(mined)

    listed = np.isin(kinds, [KINDS.index(kind) for kind in ranking.kinds or KINDS])
    listed &= table.length[rows] >= mined.settings.min_length
    if labels:
        listed &= ~labels.rejected
    if ranking.gappy:
        listed &= is_gappy(table[rows], kinds)
    if ranking.min_range:
        listed &= values["range"] >= ranking.min_range
    measure = values.get(ranking.rank_by, table.count[rows])
    if ranking.rank_by == "keyness_loglik":  # what is surely rarer here goes last
        measure = np.where(values["per_million"] < values["reference_per_million"], -measure, measure)
    order = np.lexsort((table.length[rows], table.position[rows], -table.count[rows], -measure))
    order = order[listed[order]][: ranking.top]
    if not len(order):
        _explain_empty(mined, len(rows))
    rejected = rows[labels.rejected] if labels else rows[:0]
    return Ranked(rows[order], {name: values.pop(name)[order] for name in list(values)}, rejected)


def _labels(glossary: Glossary, mined: Mined, table: Counted) -> Labels:
    known, rejected = labels = labels_of(glossary, mined.lemmas, table)
    found = f"{known.sum():,} known" + f" and {rejected.sum():,} rejected" * bool(rejected.any())
    if len(known) and not (known | rejected).any():
        notices.warning("no known expression was found, so the ranking is the usual one and every row is new")
    elif len(known) and mined.scores is None:
        notices.info(f"ranking refitted to the {found} expressions that were found")
    return labels


def _explain_empty(mined: Mined, found: int) -> None:
    least = mined.settings.min_count
    if found:
        notices.warning(f"none of the {found:,} expressions found is of the kind, length and range asked for")
    elif mined.settings.frames:
        notices.warning(
            f"no frame occurs {least} times, with different words in its slots, "
            f"in these {mined.lemmas.size:,} words; try a lower --min-count, or leave out --frames"
        )
    else:
        remedy = f"a lower --min-count, such as {max(2, least // 2)}, or " if least > 2 else ""
        notices.warning(
            f"no expression occurs {least} times in these {mined.lemmas.size:,} words; try {remedy}more text"
        )
