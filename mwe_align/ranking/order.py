"""Scores the mined expressions, and puts those that are asked for in order."""

from dataclasses import dataclass

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints
from mwe_align.base.errors import notices
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import KINDS, Ranking
from mwe_align.mining.kinds import is_gappy
from mwe_align.mining.stages import Mined
from mwe_align.mining.store import Store
from mwe_align.ranking.association import Association
from mwe_align.ranking.features import features_of
from mwe_align.ranking.glossary import Glossary, find_known, refit
from mwe_align.ranking.keyness import keyness
from mwe_align.ranking.model import PHRASES_MODEL, built_in_forest, model_name
from mwe_align.ranking.score import general_score, term_score

ALWAYS_SHOWN = ("tmi", "me", "rankratio")


@dataclass(frozen=True)
class Ranked:
    """The candidates that are listed, in order, with their scores."""

    rows: Ints  # of the mined table, best first
    values: dict[str, np.ndarray]  # by column name, in the order of `rows`


def rank(
    mined: Mined,
    ranking: Ranking,
    workers: Workers,
    reference: Store | None = None,
    glossary: Glossary | None = None,
) -> Ranked:
    """Order the expressions that pruning kept. Ties go to the commoner one, then to the earlier one."""
    rows = mined.kept
    association = Association(mined)
    table, kinds = association.table, mined.kinds[rows]
    known = None if glossary is None else find_known(glossary, mined.lemmas, table)
    values: dict[str, np.ndarray] = {"score": _score(mined, association, ranking.terms, known, workers)}
    for name in (*ALWAYS_SHOWN, ranking.rank_by):
        if name not in ("score", "frequency", "keyness"):
            values[name] = getattr(association, name)
    if reference is not None:
        values["keyness"] = keyness(mined, reference)
    if known is not None:
        values["new"] = ~known

    listed = np.isin(kinds, [KINDS.index(kind) for kind in ranking.kinds or KINDS])
    if ranking.gappy:
        listed &= is_gappy(table, kinds)
    measure = values.get(ranking.rank_by, table.count)
    order = np.lexsort((table.length, table.example[:, 0], -table.count, -measure))
    order = order[listed[order]][: ranking.top]
    if not len(order):
        _explain_empty(mined, len(rows))
    return Ranked(rows[order], {name: column[order] for name, column in values.items()})


def _score(
    mined: Mined, association: Association, terms: bool, known: Flags | None, workers: Workers
) -> Floats:
    if not len(mined.kept):
        return np.zeros(0)
    if mined.scores is not None:
        return mined.scores[mined.kept]
    features, tagged = features_of(mined, association), mined.lemmas.tagged
    log_odds = built_in_forest(model_name(tagged, mined.lemmas.profile)).log_odds(features, workers)
    if known is not None:
        if known.any():
            notices.info(f"ranking refitted to the {known.sum():,} known expressions that were found")
        else:
            notices.warning(
                "no known expression was found, so the ranking is the usual one and every row is new"
            )
        log_odds = refit(log_odds, features, association.table, known)
    kinds, profile = mined.kinds[mined.kept], mined.lemmas.profile
    if terms:
        return term_score(log_odds, features, kinds, tagged)
    has_few = tagged and profile.few_formulas_listed
    phrase_odds = built_in_forest(PHRASES_MODEL).log_odds(features, workers) if has_few else None
    return general_score(log_odds, phrase_odds, features, kinds, profile, mined.lemmas.size)


def _explain_empty(mined: Mined, found: int) -> None:
    least = mined.settings.min_count
    if found:
        notices.warning(f"none of the {found:,} expressions found is of the kind asked for")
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
