"""Shared passages as rows with their texts and places, and how much of a corpus they make up."""

import functools
import os
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import regex

from mwe_align.base.arrays import Ints, bounds_of
from mwe_align.base.entry import SharedPassage
from mwe_align.kernels.passages import MATCHES, PAIR
from mwe_align.spans.reuse.clusters import clustered
from mwe_align.spans.reuse.documents import Documents
from mwe_align.spans.reuse.search import Spread, shared_passages
from mwe_align.spans.seeding import PLACE_BITS
from mwe_align.spans.words import OPENING_MARK
from mwe_align.text.documents import Lines

_MOST_MARKS = 4  # at each end of a passage
_OPENING, _CLOSING = regex.compile(f"{OPENING_MARK.pattern}+"), regex.compile(r"[\p{Po}\p{Pe}\p{Pf}]+")


class _Side(NamedTuple):
    """One copy of a passage: the Passages in which it starts and ends, and its characters in each."""

    first: int
    start: int
    last: int
    end: int


class Findings:
    """The passages that documents share. The first `against` documents are only compared with the rest."""

    def __init__(self, documents: Documents, against: int, min_words: int, spread: Spread) -> None:
        self._documents, self._against = documents, against
        self._bounds = documents.bounds
        self._passage_bounds = bounds_of(documents.passage_sizes)
        self._lines = functools.lru_cache(1 << 12)(lambda number: Lines(documents.passages[number]))
        split = int(self._bounds[against])
        rows: Ints = np.zeros((0, PAIR + 1), np.int64)
        if split < len(documents.stems) and (split or not against):
            rows = shared_passages(documents, split, min_words, spread)
        self._rows, self._clusters = clustered(rows[self._are_apart(rows)] if against else rows)
        self._words = documents.words_before

    def __len__(self) -> int:
        return len(self._rows)

    def passages(self) -> Iterator[SharedPassage]:
        """The rows, in the corpus's order."""
        rows, clusters = self._rows, self._clusters
        lengths = np.diff(rows[:, :4])[:, ::2]
        identity = np.minimum(rows[:, MATCHES], lengths.min(axis=1)) / lengths.max(axis=1)
        words = self._words[rows[:, 1]] - self._words[rows[:, 0]]
        sides = self._sides(rows[:, 0], rows[:, 1]), self._sides(rows[:, 2], rows[:, 3])
        for one, other, size, share, cluster in zip(
            *sides, words.tolist(), identity.tolist(), clusters.tolist(), strict=True
        ):
            here, there = map(self._quoted, self._with_marks(one, other))
            yield SharedPassage(*here[:4], *there[:4], size, round(share, 4), cluster, here[4], there[4])

    @functools.cached_property
    def reused(self) -> tuple[int, int, int, int]:
        """The words in a shared passage and all words, then the same of documents, without `against`."""
        sides = self._rows[:, : 2 if self._against else 4].reshape(-1, 2)
        sides = sides[np.argsort(sides[:, 0])]
        reached = np.maximum.accumulate(np.append(0, sides[:, 1]))
        words = self._words[reached[1:]] - self._words[np.maximum(sides[:, 0], reached[:-1])]
        documents = len(np.unique(self._bounds.searchsorted(sides[:, 0], "right")))
        total = self._words[-1] - self._words[self._bounds[self._against]]
        return int(words.sum()), int(total), documents, len(self._documents.starts) - self._against

    def summary(self) -> str:
        """A sentence on how much is reused."""
        words, all_words, documents, all_documents = self.reused
        rows, clusters = len(self), int(self._clusters.max(initial=0))
        return (
            f"{rows:,} shared passage{'s' * (rows != 1)} in {clusters:,} cluster{'s' * (clusters != 1)}; "
            f"{words / max(all_words, 1):.1%} of {all_words:,} words are reused, "
            f"in {documents:,} of {all_documents:,} documents"
        )

    def _are_apart(self, rows: Ints) -> Ints:
        """The numbers of the rows that do not pair a document with itself, as it may be in both corpora."""

        @functools.cache
        def origin(document: int) -> object:
            first = self._bounds[document]
            number = int(self._passage_bounds.searchsorted(first, "right")) - 1
            passage = self._documents.passages[number]
            line = (
                passage.documents is not None
                and self._lines(number).place_of(int(self._documents.stems.start[first]))[0]
            )
            return (os.path.realpath(passage.path), line) if passage.path else document

        pairs = (divmod(pair, 1 << PLACE_BITS) for pair in rows[:, PAIR].tolist())
        return np.flatnonzero([origin(here) != origin(there) for here, there in pairs])

    def _sides(self, low: Ints, high: Ints) -> Iterator[_Side]:
        stems = self._documents.stems
        first, last = (self._passage_bounds.searchsorted(each, "right") - 1 for each in (low, high - 1))
        return map(
            _Side._make, np.column_stack([first, stems.start[low], last, stems.end[high - 1]]).tolist()
        )

    def _with_marks(self, *sides: _Side) -> list[_Side]:
        """Both copies, with the punctuation that they share at their ends, such as a last full stop."""
        passages = self._documents.passages
        befores = [
            passages[each.first].text[max(each.start - _MOST_MARKS, 0) : each.start][::-1] for each in sides
        ]
        afters = [passages[each.last].text[each.end : each.end + _MOST_MARKS] for each in sides]
        before, after = (os.path.commonprefix(each) for each in (befores, afters))  # noqa: RUF071 (no paths)
        found = _OPENING.match(before), _CLOSING.match(after)
        opening, closing = (each.end() if each else 0 for each in found)
        return [_Side(each.first, each.start - opening, each.last, each.end + closing) for each in sides]

    def _quoted(self, side: _Side) -> tuple[str, int, int, int, str]:
        """A copy's file, line, start, end and text."""
        passages = self._documents.passages[side.first : side.last + 1]
        whole = "".join([each.text for each in passages])
        text = whole[side.start : len(whole) - len(passages[-1].text) + side.end]
        line, start = self._lines(side.first).place_of(side.start)
        return passages[0].source, line, start, start + len(text), text
