"""Aligns a few sentences that a user gave, and draws what they share."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, zip_longest

import numpy as np

from mwe_align.base.errors import InputError
from mwe_align.extraction.alignment.ranges import (
    AGREEMENT_PERCENT,
    Fragment,
    Span,
    align_pair,
    align_star,
    points_of,
)
from mwe_align.extraction.index import InvertedIndex
from mwe_align.formats.escaping import printable
from mwe_align.formats.results.grid import BLANK, draw_columns
from mwe_align.patterns.pattern import SLOT
from mwe_align.patterns.words import BARRIER
from mwe_align.spans.labels import match_positions
from mwe_align.text.corpus import Corpus

MAX_SENTENCE_WORDS = 500
MAX_SENTENCES = 100


@dataclass(frozen=True)
class Alignment:
    """Sentences set one above the other. `str()` gives the drawing of `mwe align`.

    A local alignment may have several fragments. All are drawn, and the other fields describe the best.
    """

    rows: list[list[str | None]]  # equally long, one for each sentence: its words, and None for a blank
    score: int  # for "lcs", the number of shared words
    pattern: str  # the lemmas that the rows share, with a slot where they differ
    drawing: str = field(repr=False)

    def __str__(self) -> str:
        return self.drawing


class Comparison:
    """Aligns the passages of a corpus, each of which is one sentence."""

    def __init__(self, corpus: Corpus, index: InvertedIndex, width: int) -> None:
        """`index` is that of the corpus. Drawings are `width` cells wide."""
        self._corpus, self._lemmas, self._width = corpus, index.lemmas.strings, width
        self._words, self._scoring = words, scoring = index.words, index.settings.scoring
        self._points = points_of(index.lemmas.is_content, scoring)
        positions = np.flatnonzero(words.lemma != BARRIER)
        starts = words.token[positions].searchsorted(corpus.passage_bounds[1:-1])
        self._sentences = np.split(positions, starts)
        if len(self._sentences) > MAX_SENTENCES:
            raise InputError(
                f"{len(self._sentences)} sentences are past the limit of {MAX_SENTENCES}; give fewer"
            )
        for number, sentence in enumerate(self._sentences, 1):
            if not 0 < len(sentence) <= MAX_SENTENCE_WORDS:
                raise InputError(
                    f"sentence {number} has {len(sentence)} words; give from 1 to {MAX_SENTENCE_WORDS}"
                )

    def local(self) -> Alignment:
        """Every fragment that a clause of the first sentence shares with one of the second, best first."""
        first, second = map(_clauses, self._sentences)
        fragments = [
            self._of_fragment(fragment)
            for s in first
            for t in second
            for fragment in align_pair(self._words, s, t, self._points, self._scoring)
        ]
        if not fragments:
            return Alignment([[], []], 0, "", "no word in common")
        fragments.sort(key=lambda fragment: -fragment.score)
        return replace(fragments[0], drawing="\n\n".join(map(str, fragments)))

    def lcs(self) -> Alignment:
        """A longest common subsequence of two sentences."""
        first, second = (sentence.tolist() for sentence in self._sentences)
        lemma = self._words.lemma
        sources = match_positions(lemma[first].tolist(), lemma[second].tolist())
        pairs = [(i, j) for j, i in enumerate(sources.tolist()) if i >= 0]
        columns, matched = _pair_columns(first, second, pairs), {first[i] for i, _ in pairs}
        pattern = self._spell(columns, matched)
        lines = [f"length {len(pairs)}: {pattern}", *self._draw_pair(columns, matched, set())]
        return self._alignment(zip(*columns, strict=True), len(pairs), pattern, lines)

    def star(self) -> Alignment:
        """All sentences, whole, around the one that is most like the others."""
        positions = np.concatenate(self._sentences)
        bounds = np.cumsum([0, *map(len, self._sentences)]).tolist()
        star = align_star(self._words.lemma[positions], list(pairwise(bounds)), self._points, self._scoring)
        rows = np.where(star.rows < 0, BARRIER, positions[star.rows]).tolist()
        agreed = []
        for column in zip(*rows, strict=True):
            lemma, members = Counter(self._lemma(at) for at in column if at >= 0).most_common(1)[0]
            agreed.append(lemma if members * 100 >= AGREEMENT_PERCENT * len(rows) else "")
        pattern, labels = _pattern(agreed), [*map(str, range(1, len(rows) + 1)), "="]
        lines = [
            f"score {star.score}, centre {star.centre + 1}: {pattern or 'no column agrees'}",
            *draw_columns([*([self._form(at) for at in row] for row in rows), agreed], labels, self._width),
        ]
        return self._alignment(rows, star.score, pattern, lines)

    def _of_fragment(self, fragment: Fragment) -> Alignment:
        (top, left), (bottom, right) = fragment.pairs[0], fragment.pairs[-1]
        pairs = [(i - top, j - left) for i, j in fragment.pairs]
        columns = _pair_columns(range(top, bottom + 1), range(left, right + 1), pairs)
        matched = {i for i, _ in fragment.pairs}
        repaired = [
            [range(fragment.pairs[at][side] + 1, fragment.pairs[at + 1][side]) for side in (0, 1)]
            for at in fragment.repaired
        ]
        pattern = self._spell(columns, matched)
        lines = [
            f"score {fragment.score}: {pattern}",
            *self._draw_pair(columns, matched, {at for pair in repaired for gap in pair for at in gap}),
        ]
        for pair in repaired:
            fillers = (" ".join(map(self._form, gap)) for gap in pair)
            lines.append(printable(f"repaired gap: {' / '.join(f'[{filler}]' for filler in fillers)}"))
        return self._alignment(zip(*columns, strict=True), fragment.score, pattern, lines)

    def _alignment(
        self, rows: Iterable[Sequence[int]], score: int, pattern: str, lines: list[str]
    ) -> Alignment:
        forms = [[None if at < 0 else self._form(at) for at in row] for row in rows]
        return Alignment(forms, score, pattern, "\n".join(lines))

    def _draw_pair(self, columns: list[Span], matched: set[int], repaired: set[int]) -> Iterator[str]:
        marks = ["|" if i in matched else "~" if i in repaired or j in repaired else "" for i, j in columns]
        rows = [[self._form(i) for i, _ in columns], marks, [self._form(j) for _, j in columns]]
        return draw_columns(rows, ["1", "", "2"], self._width)

    def _spell(self, columns: list[Span], matched: set[int]) -> str:
        return _pattern([self._lemma(i) if i in matched else "" for i, _ in columns])

    def _lemma(self, position: int) -> str:
        return self._lemmas[int(self._words.lemma[position])]

    def _form(self, position: int) -> str:
        form = self._corpus.form[self._words.token[position]]
        return BLANK if position < 0 else self._corpus.forms.strings[form]


def _clauses(positions: np.ndarray) -> list[Span]:
    runs = np.split(positions, np.flatnonzero(np.diff(positions) > 1) + 1)
    return [(int(run[0]), int(run[-1]) + 1) for run in runs]


def _pair_columns(first: Sequence[int], second: Sequence[int], pairs: list[Span]) -> list[Span]:
    """Lay two sequences side by side, with -1 for a blank, so that the index pairs face each other."""
    columns: list[Span] = []
    for (last_i, last_j), (i, j) in pairwise([(-1, -1), *pairs, (len(first), len(second))]):
        columns += zip_longest(first[last_i + 1 : i], second[last_j + 1 : j], fillvalue=-1)
        columns += zip(first[i : i + 1], second[j : j + 1], strict=True)
    return columns


def _pattern(words: list[str]) -> str:
    """Columns as a pattern. Each run of empty ones between words is a slot."""
    marked = [word or SLOT for word, before in zip(words, ["", *words], strict=False) if word or before]
    return printable(" ".join(marked).removesuffix(f" {SLOT}"))
