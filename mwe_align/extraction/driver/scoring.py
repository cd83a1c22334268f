"""Scoring: runs the model and the measures on the mined candidates, where the store has them."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints, blocks
from mwe_align.base.futures import PartitionedTable
from mwe_align.base.logistic import probability
from mwe_align.base.rows import join_rows
from mwe_align.extraction.candidates import BRIEF, Candidates, Features
from mwe_align.extraction.driver.mined import Mined
from mwe_align.extraction.driver.mining import count_patterns, count_without_word
from mwe_align.extraction.driver.store import Store
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.ranking.association import (
    c_values,
    log_likelihoods,
    part_counts,
    rank_ratios,
    row_measures,
)
from mwe_align.extraction.ranking.features import features_of, without_general
from mwe_align.extraction.ranking.glossary import refit
from mwe_align.extraction.ranking.model import built_in_forest
from mwe_align.extraction.ranking.nestedness import habits_of, nestedness_of
from mwe_align.extraction.ranking.score import CUT, TERM_CUT, general_score, term_odds
from mwe_align.extraction.ranking.termhood import termhood
from mwe_align.patterns.pattern import Patterns

_ROWS_AT_ONCE = 4096  # whose features are in memory together


class Scores(NamedTuple):
    """What ranking makes of each kept row."""

    score: Floats
    is_listed: Flags  # it is above the cut
    is_likely: Flags  # it is a phrase that is so without any option
    features: Features  # if they were asked for, and a model made the score


class Phrases:
    """The kept candidates of two words or more. Making one begins the jobs that compare them all."""

    def __init__(self, mined: Mined) -> None:
        self.mined, self._store = mined, mined.store
        self.rows = mined.kept[mined.table.length[mined.kept] > 1]
        self._table = mined.candidates.apply(Candidates.only, *BRIEF)[self.rows].gather()
        self._rankratio = self._of_all(rank_ratios, *mined.ngrams)

    @cached_property
    def table(self) -> Candidates:
        """Their brief columns, with `cause` as a row of this table."""
        table = self.mined.table[self.rows]
        return table.adding(cause=np.where(table.cause < 0, -1, self.rows.searchsorted(table.cause)))

    def measures(self, names: Sequence[str], places: Ints) -> Callable[[], Features]:
        """Begin the measures that `--rank-by` knows by these names, for these of the kept rows.

        Call the result to wait for them. A single word has no association, and gets 0.
        """
        mined, is_phrase = self.mined, places < len(self.rows)
        own, rows = places[is_phrase], mined.candidates[self.rows[places[is_phrase]]]
        of_all: dict[str, Callable[[], Floats]] = {
            "rankratio": self._rankratio[own].fetch,
            "cvalue": lambda: self._of_all(c_values)[own].fetch(),
            "loglik": lambda: log_likelihoods(self.table[own], mined.lemmas, partial(count_now, self._store)),
        }
        counted = {"without_word": count_without_word(self._store, rows)} if "me" in names else {}
        job = partial(row_measures, names=frozenset(names) - of_all.keys())
        by_row = rows.apply(_in_blocks, job, self._store.future_lemmas, **counted)

        def result() -> Features:
            found, columns = by_row.fetch(), {name: np.zeros(len(places)) for name in names}
            for name, column in columns.items():
                column[is_phrase] = of_all[name]() if name in of_all else found[name]
            return columns

        return result

    def features(self, job: Callable[[Candidates, Lemmas], Features] = features_of) -> Features:
        """The features of each phrase, or the result of another job that needs the same columns."""
        mined = self.mined
        habits = mined.candidates.apply(habits_of)[self.rows].gather()
        given = {
            "nestedness": self._of_all(nestedness_of, habits),
            "part_counts": self._of_all(part_counts, *mined.ngrams),
            "rankratio": self._rankratio,
            "reason": mined.table.reason[self.rows],
        }
        return mined.candidates[self.rows].apply(_in_blocks, job, self._store.future_lemmas, **given).fetch()

    def _of_all(self, job: Callable[..., Any], *arguments: Any) -> PartitionedTable[Any]:
        """Begin a job that needs all phrases at once, and gives a row for each."""
        submit = self._store.submit
        return PartitionedTable.of(submit, [submit(job, self._table, *arguments)], [len(self.rows)])


def _in_blocks(table: Candidates, job: Callable[[Candidates, Lemmas], Features], lemmas: Lemmas) -> Features:
    return join_rows([job(table[block], lemmas) for block in blocks(len(table), _ROWS_AT_ONCE)])


def count_now(store: Store, patterns: Patterns, any_order: bool = False) -> Ints:
    """`count_patterns` for patterns that are in this process."""
    sent = store.submit(Patterns, patterns.words, patterns.slots, patterns.needs)
    return count_patterns(store, sent, any_order).result()


def scores_of(
    phrases: Phrases, terms: bool, known: Flags | None, reference: Lemmas | None, with_features: bool
) -> Scores:
    """The Scores of all kept rows, single words too. The model is refitted to any that are `known`."""
    mined, count = phrases.mined, len(phrases.rows)
    if mined.settings.frames or mined.settings.bundles:
        every = np.ones(len(mined.kept), np.bool_)
        return Scores(mined.table.score[mined.kept], every, every, {})
    has_words = mined.settings.min_length == 1 and len(mined.kept) > 0
    of_phrases, odds = _phrase_scores(
        phrases, terms, None if known is None else known[:count], has_words, with_features and not has_words
    )
    if not has_words:
        return of_phrases
    table, words = mined.table[mined.kept], mined.kept[count:]
    odds, features = termhood(
        table, mined.lemmas, odds, mined.candidates[words].fetch(), mined.expressions(words), reference
    )
    if known is not None:
        odds = refit(odds, features, table, known)
    is_likely = np.pad(of_phrases.is_likely, (0, len(words)))
    if terms or not count:
        return Scores(probability(odds), probability(odds) >= TERM_CUT, is_likely, features)
    # A word gets the score that phrases have at the rank at which it would stand among them as a term.
    score = of_phrases.score
    score = np.append(score, np.interp(odds[count:], np.sort(odds[:count]), np.sort(score)))
    return Scores(score, score >= CUT, is_likely, features)


def _phrase_scores(
    phrases: Phrases, terms: bool, known: Flags | None, has_words: bool, with_features: bool
) -> tuple[Scores, Floats]:
    """The phrases' Scores and, with `terms` or `has_words`, their log odds of having the form of a term."""
    if not len(phrases.rows):
        return Scores(np.zeros(0), np.zeros(0, np.bool_), np.zeros(0, np.bool_), {}), np.zeros(0)
    table, lemmas, features = phrases.table, phrases.mined.lemmas, {}
    if known is None and not with_features:
        odds = phrases.features(partial(_odds_of_rows, as_terms=terms or has_words))
    else:  # only a refit needs the features of all rows at once
        features = phrases.features()
        odds = _odds(features, lemmas, terms or has_words)
    evidence = odds.pop("evidence")
    score = general_score(odds["general"], evidence, table, lemmas)
    is_likely = score >= CUT
    if known is not None:
        odds = {name: refit(each, features, table, known) for name, each in odds.items()}
        score = general_score(odds["general"], evidence, table, lemmas)
    as_term = term_odds(odds.get("as term", odds["general"]), table, lemmas)
    if terms:
        score = probability(as_term) * table.distinct
        return Scores(score, score >= TERM_CUT, is_likely, features), as_term
    return Scores(score, score >= CUT, is_likely, features), as_term


def _odds_of_rows(table: Candidates, lemmas: Lemmas, as_terms: bool) -> Features:
    return _odds(features_of(table, lemmas), lemmas, as_terms)


def _odds(features: Features, lemmas: Lemmas, as_terms: bool) -> Features:
    forest = built_in_forest(lemmas.tagged)
    odds = {"evidence": features["evidence"], "general": forest.log_odds(features)}
    if as_terms:  # to the model, a word that is rare in general language speaks against a row
        odds["as term"] = forest.log_odds(without_general(features))
    return odds
