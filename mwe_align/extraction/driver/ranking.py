"""Ranking: puts the scored candidates in order, and spells and quotes those that are listed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from mwe_align.base.arrays import Flags, Ints, blocks, find
from mwe_align.base.entry import Entries
from mwe_align.base.rows import rows_of
from mwe_align.base.settings import KEYNESS_MEASURES, KINDS, UNCUT_WORDS, Ranking
from mwe_align.extraction.driver.mined import Mined, Texts
from mwe_align.extraction.driver.mining import spelled
from mwe_align.extraction.driver.scoring import Phrases, count_now, scores_of
from mwe_align.extraction.driver.store import Store
from mwe_align.extraction.mining.prune import PruneReason
from mwe_align.extraction.ranking.dispersion import document_ranges
from mwe_align.extraction.ranking.glossary import Glossary, labels_of, report_labels, taught
from mwe_align.extraction.ranking.keyness import compare
from mwe_align.extraction.ranking.order import order_of
from mwe_align.extraction.spelling.display import split_examples
from mwe_align.extraction.words import gaps_of

ALWAYS_SHOWN = ("tmi", "me", "rankratio")
_LEAST_BATCH = 8192
_MOST_BATCHES = 12  # each is a visit to every partition that has texts


@dataclass(frozen=True)
class Listing:
    """The candidates that are listed, best first. Their texts stay with the store until they are written."""

    mined: Mined
    rows: Ints  # of `mined.table`
    values: dict[str, np.ndarray]  # the score and the other columns that ranking adds, in the order of `rows`
    rejected: Ints  # the rows that a review leaves out
    below_cut: Ints  # the rows that are more likely noise, whether or not they are listed
    printed: Texts  # the expression of each row
    examples: Texts

    def __len__(self) -> int:
        return len(self.rows)

    def batches(self) -> Iterator[Entries]:
        """The entries in one or more batches, so that those of a large corpus are never held at once."""
        return map(self.entries, blocks(len(self), max(_LEAST_BATCH, len(self) // _MOST_BATCHES + 1)))

    def entries(self, span: slice = slice(None)) -> Entries:
        """Some of the entries, or all."""
        table, rows = self.mined.table, self.rows[span]
        texts = [each[span].gather() for each in (self.printed, self.examples)]
        columns = {name: getattr(table, name)[rows].tolist() for name in ("count", "gapped", "reordered")}
        columns["pattern"] = self.mined.pattern_texts(rows)
        columns["kind"] = [KINDS[kind] for kind in table.listed_kind[rows].tolist()]
        columns |= {name: column[span].tolist() for name, column in self.values.items()}
        columns["expression"], columns["example"] = (each.result().tolist() for each in texts)
        return Entries.in_order(columns)

    def split_examples(self) -> list[list[str]]:
        """Each row's example in three parts: before the expression, the expression, and after it."""
        return [each.split("\n") for each in self.mined.quote(self.rows, split_examples).fetch()]

    def expressions(self) -> list[str]:
        """Just that column of the entries."""
        texts: list[str] = self.printed.fetch().tolist()
        return texts


def rank(
    mined: Mined,
    ranking: Ranking,
    reference: Store | None = None,
    glossary: Glossary | None = None,
    most: int | None = None,
) -> Listing:
    """Score the candidates that pruning kept, and spell and list those that `ranking` asks for.

    `most` limits a list that has no `top`, and unlike that does not reach below the cut.
    """
    rows, table, lemmas, settings = mined.kept, mined.table, mined.lemmas, mined.settings
    phrases = Phrases(mined)
    labels = None if glossary is None else labels_of(glossary, table[rows], lemmas)
    if labels:
        report_labels(labels, refits=not (settings.frames or settings.bundles))
    is_review = labels is not None and bool(labels.rejected.any())
    known = None if labels is None or is_review else labels.known
    compared = reference.lemmas if reference else None
    score, is_listed, is_likely, features = scores_of(phrases, ranking.terms, known, compared, is_review)
    if labels and is_review and features:
        places = taught(score, features, table[rows], labels)
        score, is_listed = score[places], is_listed[places]
    values: dict[str, np.ndarray] = {"score": score}
    del features
    if ranking.rank_by not in ("score", "frequency", *KEYNESS_MEASURES):
        values |= phrases.measures([ranking.rank_by], np.arange(len(rows)))()
    if reference is not None:
        count = partial(count_now, reference, any_order=True)
        values |= compare(table[rows], lemmas, settings, reference.lemmas, count)
    if labels:
        values["new"] = ~labels.known
    if ranking.range or ranking.min_range:
        patterns = list(map(mined.pattern, rows.tolist()))
        values["range"] = document_ranges(patterns, gaps_of(settings), mined.store.map_text)

    order = order_of(table, rows, values, ranking, settings, labels)
    has_no_cut = settings.unpruned or lemmas.size < UNCUT_WORDS
    is_listed = is_listed | has_no_cut | (labels.known if labels else False)
    below_cut = rows[order[~is_listed[order]]]
    order = order[is_listed[order]] if ranking.ends_at_cut else order
    top, names = ranking.top or most, [name for name in ALWAYS_SHOWN if name not in values]
    begun = order[:top]  # their measures are counted while they are spelled, which leaves a core free
    shown = phrases.measures(names, begun)
    mined, order, printed = _spell_first(mined, order, is_likely, top)
    examples = mined.quote(rows[order])
    if (find(order, begun) < 0).any():  # a row has moved up into the top
        shown = phrases.measures(names, begun := order)
    values = {name: column[order] for name, column in values.items()} | rows_of(shown(), find(order, begun))
    rejected = rows[labels.rejected] if labels else rows[:0]
    return Listing(mined, rows[order], values, rejected, below_cut, printed, examples)


def _spell_first(mined: Mined, order: Ints, is_likely: Flags, top: int | None) -> tuple[Mined, Ints, Texts]:
    """Spell the `top` of `order`, less any that is written like another row. Both count among the kept rows.

    That takes the likely rows, and the others only if the list reaches them.
    """
    rows = mined.kept
    if mined.settings.unpruned:
        return mined, order[:top], mined.spell(rows[order[:top]])
    first, own = order[:top], None
    while own is None or not np.isin(first, own).all():  # dropping a row lets another into the top
        own = np.flatnonzero(is_likely | ~is_likely[first].all())
        settled, printed = spelled(mined, rows[own], is_likely[own])
        first = order[settled.table.reason[rows[order]] != PruneReason.ALIKE][:top]
    return settled, first, printed[own.searchsorted(first)]
