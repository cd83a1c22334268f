"""How each expression is spread: over how many documents, and over the values of a field."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import starmap
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Ints, split_groups
from mwe_align.base.errors import notices
from mwe_align.base.settings import NO_GAPS, Gaps
from mwe_align.patterns.matcher import Matcher
from mwe_align.patterns.pattern import Pattern
from mwe_align.patterns.words import parts_of, words_of
from mwe_align.text.corpus import Corpus
from mwe_align.text.documents import document_starts
from mwe_align.text.fields import FieldValues

_PART_TOKENS = 300_000


class _Spread(NamedTuple):
    """Document counts for one stretch of text, with what is needed to merge a document that its ends cut."""

    started: int  # how many documents begin in it
    in_started: Ints  # for each pattern, how many of those hold it
    in_unfinished: Flags  # whether it is in the rest of the document that began before
    in_last: Flags  # whether it is in the document with which the stretch ends

    def then(self, later: "_Spread") -> "_Spread":
        """The Spread of this stretch and the next together."""
        is_added = later.in_unfinished & ~self.in_last
        return _Spread(
            self.started + later.started,
            self.in_started + later.in_started + (is_added & bool(self.started)),
            self.in_unfinished | (is_added & (not self.started)),
            later.in_last if later.started else self.in_last | is_added,
        )


def document_ranges(patterns: Sequence[Pattern], gaps: Gaps, map_text: Callable[..., list[_Spread]]) -> Ints:
    """For each pattern, the number of documents that hold it. `map_text` is that of the Store."""
    if not patterns:
        return np.zeros(0, np.int64)
    job = functools.partial(_spread_in, patterns=patterns, gaps=gaps)
    whole = functools.reduce(_Spread.then, map_text(job))
    if whole.started == 1:
        notices.warning("the corpus is one document, so every range is 1; give several files, or a table")
    return whole.in_started


def _spread_in(corpus: Corpus, patterns: Sequence[Pattern], gaps: Gaps) -> _Spread:
    starts = document_starts(corpus)

    def spread_of(low: int, high: int, pattern: Ints, token: Ints) -> _Spread:
        is_last = high == len(corpus.form)  # which takes any empty documents after it
        own = starts[starts.searchsorted(low) : starts.searchsorted(high + is_last)]
        document = own.searchsorted(token, "right")  # 0 began before
        document, pattern = np.divmod(np.unique(document * len(patterns) + pattern), len(patterns))

        in_started, in_unfinished, in_last = (
            np.bincount(pattern[chosen], minlength=len(patterns))
            for chosen in (document > 0, document == 0, document == len(own))
        )
        return _Spread(len(own), in_started, in_unfinished > 0, in_last > 0)

    return functools.reduce(_Spread.then, starmap(spread_of, _matches_in(corpus, patterns, gaps)))


def counts_by(corpus: Corpus, patterns: Sequence[Pattern], gaps: Gaps, field: FieldValues) -> Ints:
    """[pattern, value]: how often it occurs in the documents that have each value of a field."""
    counts = np.zeros((len(patterns), len(field.values)), np.int32)
    for _, _, pattern, token in _matches_in(corpus, patterns, gaps) if patterns else ():
        np.add.at(counts, (pattern, field.at(token)), 1)
    return counts


def words_by(corpus: Corpus, field: FieldValues) -> Ints:
    """The number of words that have each value of a field."""
    token = words_of(corpus, NO_GAPS).token
    sizes = np.diff(token[token >= 0].searchsorted(np.append(field.starts, len(corpus.form))))
    return np.bincount(field.numbers, sizes, len(field.values)).astype(np.int64)


def _matches_in(
    corpus: Corpus, patterns: Sequence[Pattern], gaps: Gaps
) -> Iterator[tuple[int, int, Ints, Ints]]:
    """For each stretch of the corpus: the bounds of its tokens, and each match's pattern and token."""
    parts_of(corpus)  # which may add lemmas, and must do so before they are copied
    matcher = Matcher.of(patterns, corpus.lemmas.strings)
    for low, high in split_groups(corpus.sentence_bounds, _PART_TOKENS):
        bounds = corpus.sentence_bounds[low : high + 1]
        words = words_of(replace(corpus, sentence_bounds=bounds), gaps)
        matches = matcher.find(words)
        yield bounds[0], bounds[-1], matches.pattern, words.token[matches.positions[:, 0]]
