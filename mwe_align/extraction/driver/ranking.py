"""Ranking: scores the mined candidates where the store has them, and lists those that are asked for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints, blocks
from mwe_align.base.entry import Entries
from mwe_align.base.futures import PartitionedTable
from mwe_align.base.logistic import probability
from mwe_align.base.rows import join_rows
from mwe_align.base.settings import KEYNESS_MEASURES, KINDS, Ranking
from mwe_align.extraction.candidates import BRIEF, Candidates, Features
from mwe_align.extraction.driver.mined import Mined, Texts
from mwe_align.extraction.driver.mining import count_patterns, count_without_word
from mwe_align.extraction.driver.store import Store
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.ranking.association import c_values, log_likelihoods, rank_ratios, row_measures
from mwe_align.extraction.ranking.document_range import document_ranges
from mwe_align.extraction.ranking.features import features_of
from mwe_align.extraction.ranking.glossary import Glossary, labels_of, refit, report_labels, taught
from mwe_align.extraction.ranking.keyness import compare
from mwe_align.extraction.ranking.model import built_in_odds
from mwe_align.extraction.ranking.nestedness import nestedness_of
from mwe_align.extraction.ranking.order import order_of, warn_of_empty_list
from mwe_align.extraction.ranking.score import mixed, phrase_scores
from mwe_align.extraction.ranking.termhood import termhood
from mwe_align.extraction.words import gaps_of
from mwe_align.patterns.pattern import Patterns

ALWAYS_SHOWN = ("tmi", "me", "rankratio")
_ROWS_AT_ONCE = 4096  # whose features are in memory together
_LEAST_BATCH = 8192
_MOST_BATCHES = 12  # each is a visit to every partition that has texts


@dataclass(frozen=True)
class Listing:
    """The candidates that are listed, best first. Their texts stay with the store until they are written."""

    mined: Mined
    rows: Ints  # of `mined.table`
    values: dict[str, np.ndarray]  # the score and the other columns that ranking adds, in the order of `rows`
    rejected: Ints  # the rows that a review leaves out
    examples: Texts | None  # of the listed rows, if quoting has begun

    def __len__(self) -> int:
        return len(self.rows)

    def batches(self) -> Iterator[Entries]:
        """The entries in one or more batches, so that those of a large corpus are never held at once."""
        return map(self.entries, blocks(len(self), max(_LEAST_BATCH, len(self) // _MOST_BATCHES + 1)))

    def entries(self, span: slice = slice(None)) -> Entries:
        """Some of the entries, or all."""
        table, rows = self.mined.table, self.rows[span]
        texts = [each[span].gather() for each in self._texts]
        columns = {name: getattr(table, name)[rows].tolist() for name in ("count", "gapped", "reordered")}
        columns["pattern"] = self.mined.pattern_texts(rows)
        columns["kind"] = [KINDS[kind] for kind in table.listed_kind[rows].tolist()]
        columns |= {name: column[span].tolist() for name, column in self.values.items()}
        columns["expression"], columns["example"] = (each.result().tolist() for each in texts)
        return Entries.in_order(columns)

    def expressions(self) -> list[str]:
        """Just that column of the entries."""
        texts: list[str] = self._texts[0].fetch().tolist()
        return texts

    @cached_property
    def _texts(self) -> tuple[Texts, Texts]:
        expressions = self.mined.printed_for(self.rows)
        return expressions, self.mined.quote(self.rows) if self.examples is None else self.examples


def rank(
    mined: Mined,
    ranking: Ranking,
    reference: Store | None = None,
    glossary: Glossary | None = None,
    for_printing: bool = False,
) -> Listing:
    """Score the candidates that pruning kept, and put those in order that `ranking` asks for.

    With `for_printing`, if all are to be listed, a second core quotes their examples meanwhile.
    """
    rows, table, lemmas, settings = mined.kept, mined.table, mined.lemmas, mined.settings
    lists_all = not (ranking.top or ranking.kinds or ranking.gappy or ranking.min_range)
    examples = mined.quote(rows) if for_printing and lists_all else None
    phrases = Phrases(mined)
    labels = None if glossary is None else labels_of(glossary, table[rows], lemmas)
    if labels:
        report_labels(labels, refits=not (settings.frames or settings.bundles))
    is_review = labels is not None and bool(labels.rejected.any())
    known = None if labels is None or is_review else labels.known
    compared = reference.lemmas if reference else None
    score, features = _scores(phrases, ranking.terms, known, compared, is_review)
    if labels and is_review and features:
        score = taught(score, features, table[rows], labels)
    values: dict[str, np.ndarray] = {"score": score}
    is_measure = ranking.rank_by not in ("score", "frequency", *ALWAYS_SHOWN, *KEYNESS_MEASURES)
    for name, column in phrases.measures([*ALWAYS_SHOWN, *[ranking.rank_by] * is_measure]).items():
        values[name] = np.pad(column, (0, len(rows) - len(column)))  # a single word has no association
    del phrases, features
    if reference is not None:
        count = partial(_count_now, reference, any_order=True)
        values |= compare(table[rows], lemmas, settings, reference.lemmas, count)
    if labels:
        values["new"] = ~labels.known
    if ranking.range or ranking.min_range:
        patterns = list(map(mined.pattern, rows.tolist()))
        values["range"] = document_ranges(patterns, gaps_of(settings), mined.store.map_text)

    order = order_of(table, rows, values, ranking, settings, labels)
    if not len(order):
        warn_of_empty_list(len(rows), lemmas, settings)
    values = {name: values.pop(name)[order] for name in list(values)}
    rejected = rows[labels.rejected] if labels else rows[:0]
    return Listing(mined, rows[order], values, rejected, None if examples is None else examples[order])


class Phrases:
    """The kept candidates of two words or more. Making one begins the counts that their measures need."""

    def __init__(self, mined: Mined) -> None:
        self.mined, self._store = mined, mined.store
        self.rows = mined.kept[mined.table.length[mined.kept] > 1]
        self._table = mined.candidates.apply(Candidates.only, *BRIEF)[self.rows].gather()
        if mined.without_word is None:
            self._without_word = count_without_word(self._store, mined.candidates[self.rows])
        else:
            self._without_word = mined.without_word[self.rows]
        self._rankratio = self._of_all(rank_ratios, *mined.ngrams)

    def measures(self, names: Sequence[str]) -> dict[str, Floats]:
        """The measures that `--rank-by` knows by these names, each with a value for each phrase."""
        mined = self.mined
        of_all: dict[str, Callable[[], Floats]] = {
            "rankratio": self._rankratio.fetch,
            "cvalue": lambda: self._of_all(c_values).fetch(),
            "loglik": lambda: log_likelihoods(
                mined.table[self.rows], mined.lemmas, partial(_count_now, self._store)
            ),
        }
        found = self._map(partial(row_measures, names=frozenset(names) - of_all.keys()))
        return {name: of_all[name]() if name in of_all else found[name] for name in names}

    def features(self, job: Callable[[Candidates, Lemmas], Features] = features_of) -> Features:
        """The features of each phrase, or the result of another job that needs the same columns."""
        nestedness, reason = self._of_all(nestedness_of), self.mined.table.reason[self.rows]
        return self._map(job, rankratio=self._rankratio, nestedness=nestedness, reason=reason)

    def _of_all(self, job: Callable[..., Any], *arguments: Any) -> PartitionedTable[Any]:
        """Begin a job that needs all phrases at once, and gives a row for each."""
        submit = self._store.submit
        return PartitionedTable.of(submit, [submit(job, self._table, *arguments)], [len(self.rows)])

    def _map(self, job: Callable[[Candidates, Lemmas], Features], **columns: Any) -> Features:
        """Run a job that looks at each row by itself, on the rows with these columns added."""
        rows, lemmas = self.mined.candidates[self.rows], self._store.future_lemmas
        return rows.apply(_in_blocks, job, lemmas, without_word=self._without_word, **columns).fetch()


def _in_blocks(table: Candidates, job: Callable[[Candidates, Lemmas], Features], lemmas: Lemmas) -> Features:
    return join_rows([job(table[block], lemmas) for block in blocks(len(table), _ROWS_AT_ONCE)])


def _count_now(store: Store, patterns: Patterns, any_order: bool = False) -> Ints:
    return count_patterns(store, store.submit(Patterns, patterns.words, patterns.slots), any_order).result()


def _scores(
    phrases: Phrases, terms: bool, known: Flags | None, reference: Lemmas | None, with_features: bool
) -> tuple[Floats, Features]:
    """Each kept row's score and, if they are asked for and a model made it, the features behind it."""
    mined, count = phrases.mined, len(phrases.rows)
    if mined.settings.frames or mined.settings.bundles:
        return mined.table.score[mined.kept], {}
    has_words = mined.settings.min_length == 1 and len(mined.kept) > 0
    scores, odds, features = _phrase_scores(
        phrases, terms, None if known is None else known[:count], with_features and not has_words
    )
    if not has_words:
        return scores, features
    table, words = mined.table[mined.kept], mined.kept[count:]
    spellings = mined.printed_for(words).fetch().tolist()
    odds, features = termhood(
        table, mined.lemmas, odds, mined.candidates[words].fetch(), spellings, reference
    )
    if known is not None:
        odds = refit(odds, features, table, known)
    if terms or not count:
        return probability(odds), features
    # A word gets the score that phrases have at the rank at which it would stand among them as a term.
    return np.append(scores, np.interp(odds[count:], np.sort(odds[:count]), np.sort(scores))), features


def _phrase_scores(
    phrases: Phrases, terms: bool, known: Flags | None, with_features: bool
) -> tuple[Floats, Floats, Features]:
    """Each phrase's score, its log odds of having the form of a term, and perhaps its features."""
    if not len(phrases.rows):
        return np.zeros(0), np.zeros(0), {}
    table, lemmas = phrases.mined.table, phrases.mined.lemmas
    kinds, features = table.kind[phrases.rows], {}
    if known is None and not with_features:
        scored = phrases.features(partial(_scored, terms=terms))
    else:  # only a refit needs the features of all rows at once
        features = phrases.features()
        log_odds = built_in_odds(features, lemmas)
        if known is not None:
            log_odds = refit(log_odds, features, table[phrases.rows], known)
        scored = phrase_scores(log_odds, features, kinds, lemmas, terms)
    return scored["score"] if terms else mixed(scored["score"], kinds), scored["as term"], features


def _scored(table: Candidates, lemmas: Lemmas, terms: bool) -> Features:
    features = features_of(table, lemmas)
    return phrase_scores(built_in_odds(features, lemmas), features, table.kind, lemmas, terms)
