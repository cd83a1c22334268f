"""One passage with its matches, in plain lists, which are quicker than arrays to read a token at a time."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from mwe_align.marking.marker import Marker, TokenMatch
from mwe_align.text.corpus import Corpus, Fields
from mwe_align.text.documents import Lines


class MarkedSentence(NamedTuple):
    """The numbers of a sentence's tokens, and the matches in it."""

    tokens: range
    matches: list[TokenMatch]


class MarkedPassage:
    """Passage `number` of a corpus, with its matches. Tokens are numbered from the passage's start."""

    def __init__(self, corpus: Corpus, number: int, matches: list[TokenMatch], marker: Marker) -> None:
        low, high = corpus.passage_bounds[number : number + 2].tolist()
        self._corpus, self._tokens = corpus, slice(low, high)
        self.lang, self.passage, self.marker = corpus.lang, corpus.passages[number], marker
        self.lines = Lines(self.passage)
        self.start: list[int] = corpus.start[low:high].tolist()
        self.end: list[int] = corpus.end[low:high].tolist()
        self.tag: list[int] = corpus.tag[low:high].tolist()
        self.matches = _within(matches, low, high)
        if low:
            self.matches = [
                TokenMatch(entry, [(first - low, last - low) for first, last in runs])
                for entry, runs in self.matches
            ]

    @cached_property
    def forms(self) -> list[str]:
        return list(map(self._corpus.forms.strings.__getitem__, self._corpus.form[self._tokens].tolist()))

    @cached_property
    def lemmas(self) -> list[str]:
        return list(map(self._corpus.lemmas.strings.__getitem__, self._corpus.lemma[self._tokens].tolist()))

    def fields_at(self, character: int) -> Fields:
        """The other fields of the table's row that holds a character."""
        fields = self.passage.fields
        return fields[self.lines.index_of(character)] if fields else {}

    def sentences(self) -> Iterator[MarkedSentence]:
        bounds = self._corpus.sentence_bounds
        first, last = bounds.searchsorted([self._tokens.start, self._tokens.stop])
        low = 0
        for high in (bounds[first + 1 : last + 1] - self._tokens.start).tolist():
            matches = _within(self.matches, low, high)
            # A match that runs on shows that the full stop was a term's, as in `No. 2 pencil`.
            if not matches or matches[-1].runs[-1][1] <= high:
                yield MarkedSentence(range(low, high), matches)
                low = high


def mark(parts: Iterable[Corpus], marker: Marker) -> Iterator[MarkedPassage]:
    """Yield each passage of a corpus's parts, with the matches that the marker chooses."""
    for part in parts:
        matches = marker.matches(part)
        yield from (MarkedPassage(part, number, matches, marker) for number in range(len(part.passages)))


def _within(matches: list[TokenMatch], low: int, high: int) -> list[TokenMatch]:
    first, last = (bisect_left(matches, edge, key=lambda match: match.runs[0][0]) for edge in (low, high))
    return matches[first:last]
