"""Scores the mined expressions, and puts those that are asked for in order."""

from dataclasses import dataclass

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints
from mwe_align.base.errors import notices
from mwe_align.base.logistic import probability
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import KEYNESS_MEASURES, KINDS, Ranking
from mwe_align.mining.kinds import is_gappy
from mwe_align.mining.lemmas import Lemmas
from mwe_align.mining.stages import Mined
from mwe_align.mining.store import Store
from mwe_align.mining.table import Candidates
from mwe_align.ranking.association import Association
from mwe_align.ranking.document_range import ranges_of
from mwe_align.ranking.features import Features, features_of
from mwe_align.ranking.glossary import Glossary, Labels, labels_of, refit, taught
from mwe_align.ranking.keyness import compare
from mwe_align.ranking.model import PHRASES_MODEL, built_in_forest, model_name
from mwe_align.ranking.score import general_score, term_odds, term_score
from mwe_align.ranking.termhood import termhood

ALWAYS_SHOWN = ("tmi", "me", "rankratio")


@dataclass(frozen=True)
class Ranked:
    """The candidates that are listed, in order, with their scores."""

    rows: Ints  # of the mined table, best first
    values: dict[str, np.ndarray]  # by column name, in the order of `rows`
    rejected: Ints  # the rows that a review leaves out


def rank(
    mined: Mined,
    ranking: Ranking,
    workers: Workers,
    reference: Store | None = None,
    glossary: Glossary | None = None,
) -> Ranked:
    """Order the expressions that pruning kept. Ties go to the commoner one, then to the earlier one."""
    rows, association = mined.kept, Association(mined.phrases or mined)
    table, kinds = mined.table[rows] if mined.phrases else association.table, mined.listed_kinds[rows]
    labels = None if glossary is None else _labels(glossary, mined, table)
    is_review = labels is not None and labels.rejected.any()
    known = None if labels is None or is_review else labels.known
    other_lemmas = reference.lemmas if reference else None
    score, features = _score(mined, association, ranking.terms, known, other_lemmas, workers)
    if labels and is_review and features:
        score = taught(score, features, table, labels)
    values: dict[str, np.ndarray] = {"score": score}
    for name in (*ALWAYS_SHOWN, ranking.rank_by):
        if name not in ("score", "frequency", *KEYNESS_MEASURES):  # a single word has no association
            values[name] = np.pad(getattr(association, name), (0, len(rows) - len(association.table)))
    if reference is not None:
        values |= compare(mined, reference)
    if labels:
        values["new"] = ~labels.known
    if ranking.range or ranking.min_range:
        values["range"] = ranges_of(mined)

    listed = np.isin(kinds, [KINDS.index(kind) for kind in ranking.kinds or KINDS])
    listed &= table.length >= mined.settings.min_length
    if labels:
        listed &= ~labels.rejected
    if ranking.gappy:
        listed &= is_gappy(table, kinds)
    if ranking.min_range:
        listed &= values["range"] >= ranking.min_range
    measure = values.get(ranking.rank_by, table.count)
    if ranking.rank_by == "keyness_loglik":  # what is surely rarer here goes last
        measure = np.where(values["per_million"] < values["reference_per_million"], -measure, measure)
    order = np.lexsort((table.length, table.example[:, 0], -table.count, -measure))
    order = order[listed[order]][: ranking.top]
    if not len(order):
        _explain_empty(mined, len(rows))
    rejected = rows[labels.rejected] if labels else rows[:0]
    return Ranked(rows[order], {name: column[order] for name, column in values.items()}, rejected)


def _labels(glossary: Glossary, mined: Mined, table: Candidates) -> Labels:
    known, rejected = labels = labels_of(glossary, mined.lemmas, table)
    found = f"{known.sum():,} known" + f" and {rejected.sum():,} rejected" * bool(rejected.any())
    if len(known) and not (known | rejected).any():
        notices.warning("no known expression was found, so the ranking is the usual one and every row is new")
    elif len(known) and mined.scores is None:
        notices.info(f"ranking refitted to the {found} expressions that were found")
    return labels


def _score(
    mined: Mined,
    association: Association,
    terms: bool,
    known: Flags | None,
    reference: Lemmas | None,
    workers: Workers,
) -> tuple[Floats, Features]:
    """Each kept row's score, and the features behind it if a model made it."""
    if mined.scores is not None or not len(mined.kept):
        return np.zeros(0) if mined.scores is None else mined.scores[mined.kept], {}
    count = len(association.table)
    scores, odds, features = _of_phrases(
        mined.phrases or mined, association, terms, None if known is None else known[:count], workers
    )
    if mined.phrases is None:
        return scores, features
    odds, features = termhood(mined, odds, reference)
    if known is not None:
        odds = refit(odds, features, mined.table[mined.kept], known)
    if terms or not count:
        return probability(odds), features
    # A word gets the score that phrases have at the rank at which it would stand among them as a term.
    return np.append(scores, np.interp(odds[count:], np.sort(odds[:count]), np.sort(scores))), features


def _of_phrases(
    mined: Mined, association: Association, terms: bool, known: Flags | None, workers: Workers
) -> tuple[Floats, Floats, Features]:
    """Each kept phrase's score, its log odds of having the form of a term, and its features."""
    if not len(mined.kept):
        return np.zeros(0), np.zeros(0), {}
    features, tagged = features_of(mined, association), mined.lemmas.tagged
    log_odds = built_in_forest(model_name(tagged, mined.lemmas.profile)).log_odds(features, workers)
    if known is not None:
        log_odds = refit(log_odds, features, association.table, known)
    kinds, profile = mined.kinds[mined.kept], mined.lemmas.profile
    as_term = term_odds(log_odds, features, kinds, tagged)
    if terms:
        return term_score(log_odds, features, kinds, tagged), as_term, features
    has_few = tagged and profile.few_formulas_listed
    phrase_odds = built_in_forest(PHRASES_MODEL).log_odds(features, workers) if has_few else None
    return (
        general_score(log_odds, phrase_odds, features, kinds, profile, mined.lemmas.size),
        as_term,
        features,
    )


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
