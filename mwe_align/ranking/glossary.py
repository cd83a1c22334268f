"""Refits the ranking to a user's glossary, whose entries are the only examples: the rest is unlabelled."""

from collections.abc import Collection, Sequence

import numpy as np

from mwe_align.base.arrays import Flags, Floats, find
from mwe_align.base.logistic import fit_logistic
from mwe_align.base.settings import Mining
from mwe_align.formats.lexicons import LexiconRow
from mwe_align.mining.lemmas import Lemmas
from mwe_align.mining.table import Candidates
from mwe_align.patterns.pattern import NO_WORD, keys_of
from mwe_align.ranking.features import Features

Glossary = Collection[tuple[str, ...]]  # lemma sequences

RIDGE = 30.0  # holds a short glossary near the built-in ranking


def glossary_of(entries: Sequence[LexiconRow], lang: str, min_length: int = Mining.min_length) -> Glossary:
    """All the lemma sequences that a lexicon's rows may stand for."""
    from mwe_align.patterns.parser import language_of  # loads a lemmatiser, which most runs do without
    from mwe_align.patterns.readings import readings_of

    rows = readings_of(entries, language_of(lang), min_length=min_length)
    return {pattern.words for row in rows for pattern in row.patterns}


def find_known(glossary: Glossary, lemmas: Lemmas, table: Candidates) -> Flags:
    """For each candidate, whether the glossary has its lemmas."""
    width, ids = table.words.shape[1], lemmas.ids
    rows = [
        [*map(ids.__getitem__, words), *[NO_WORD] * (width - len(words))]
        for words in glossary
        if len(words) <= width and all(word in ids for word in words)
    ]
    return find(keys_of(table.words), keys_of(np.array(rows, np.int64).reshape(-1, width))) >= 0


def refit(log_odds: Floats, features: Features, table: Candidates, known: Flags) -> Floats:
    """The candidates' log odds, moved so that those which resemble the `known` ones rise.

    A ridge logistic regression is added to the model's odds. Besides the features, it sees whether a
    candidate shares its first or last word with known ones.
    """
    if known.all() or not known.any():
        return log_odds
    columns = [log_odds, *features.values()]
    for word in (table.words[:, 0], table.at_end(table.words)):
        others_known, others = np.bincount(word, known)[word] - known, np.bincount(word)[word] - 1
        columns += [others_known > 0, others_known / (others + 1)]
    design = np.stack(columns, dtype=np.float64)
    design -= design.mean(axis=1, keepdims=True)
    design /= np.maximum(design.std(axis=1, keepdims=True), 1e-6)
    # The intercept only says how complete the glossary is, so it is left out of the result.
    weights = fit_logistic(design, known, log_odds, RIDGE, intercept=True)
    refitted: Floats = log_odds + np.einsum("f,fr->r", weights, design)
    return refitted
