"""The drawings of `mwe align`: what a few sentences share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest

import numpy as np

from mwe_align.alignment.ranges import Fragment, Span, align_pair, align_star, points_of
from mwe_align.base.errors import InputError
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Mining
from mwe_align.biocopy.labels import match_positions
from mwe_align.formats.drawing import BLANK, draw_columns
from mwe_align.formats.escaping import printable
from mwe_align.mining.pool import build_pool
from mwe_align.mining.star import AGREEMENT_PERCENT
from mwe_align.patterns.pattern import SLOT
from mwe_align.patterns.words import BARRIER
from mwe_align.text.corpus import Corpus

MAX_SENTENCE_WORDS = 500
MAX_SENTENCES = 100


class Comparison:
    """The passages of a corpus, each one sentence to be aligned."""

    def __init__(self, corpus: Corpus, settings: Mining, width: int) -> None:
        pool = build_pool(corpus, settings, Workers(1), merge_repeats=False)
        self._corpus, self._words, self._lemmas = corpus, pool.words, pool.lemmas.strings
        self._scoring, self._width = settings.scoring, width
        self._points = points_of(pool.lemmas.is_content, settings.scoring)
        positions = np.flatnonzero(pool.words.lemma != BARRIER)
        self._sentences = np.split(
            positions, pool.words.token[positions].searchsorted(corpus.passage_bounds[1:-1])
        )
        if len(self._sentences) > MAX_SENTENCES:
            raise InputError(
                f"{len(self._sentences)} sentences are past the limit of {MAX_SENTENCES}; give fewer"
            )
        for number, sentence in enumerate(self._sentences, 1):
            if not 0 < len(sentence) <= MAX_SENTENCE_WORDS:
                raise InputError(
                    f"sentence {number} has {len(sentence)} words; give from 1 to {MAX_SENTENCE_WORDS}"
                )

    def local(self) -> Iterator[str]:
        """Every fragment of every pair of clauses, best first."""
        first, second = map(_clauses, self._sentences)
        fragments = [
            fragment
            for s in first
            for t in second
            for fragment in align_pair(self._words, s, t, self._points, self._scoring)
        ]
        if not fragments:
            yield "no word in common"
        for number, fragment in enumerate(sorted(fragments, key=lambda fragment: -fragment.score)):
            if number:
                yield ""
            yield from self._draw_fragment(fragment)

    def lcs(self) -> Iterator[str]:
        first, second = (sentence.tolist() for sentence in self._sentences)
        lemma = self._words.lemma
        sources = match_positions(lemma[first].tolist(), lemma[second].tolist())
        pairs = [(i, j) for j, i in enumerate(sources.tolist()) if i >= 0]
        columns = _pair_columns(first, second, pairs)
        yield f"length {len(pairs)}: {self._spell(columns, [first[i] for i, _ in pairs])}"
        yield from self._draw_pair(columns, {first[i] for i, _ in pairs}, set())

    def star(self) -> Iterator[str]:
        positions = np.concatenate(self._sentences)
        bounds = np.cumsum([0, *map(len, self._sentences)]).tolist()
        star = align_star(self._words.lemma[positions], list(pairwise(bounds)), self._points, self._scoring)
        rows = np.where(star.rows < 0, BARRIER, positions[star.rows]).tolist()
        agreed = []
        for column in zip(*rows, strict=True):
            lemma, members = Counter(self._lemma(at) for at in column if at >= 0).most_common(1)[0]
            agreed.append(lemma if members * 100 >= AGREEMENT_PERCENT * len(rows) else "")
        yield f"score {star.score}, centre {star.centre + 1}: {_pattern(agreed) or 'no column agrees'}"
        labels = [*map(str, range(1, len(rows) + 1)), "="]
        yield from draw_columns(
            [*([self._form(at) for at in row] for row in rows), agreed], labels, self._width
        )

    def _draw_fragment(self, fragment: Fragment) -> Iterator[str]:
        (top, left), (bottom, right) = fragment.pairs[0], fragment.pairs[-1]
        pairs = [(i - top, j - left) for i, j in fragment.pairs]
        columns = _pair_columns(range(top, bottom + 1), range(left, right + 1), pairs)
        matched = [i for i, _ in fragment.pairs]
        gaps = [
            (range(fragment.pairs[at][side] + 1, fragment.pairs[at + 1][side]) for side in (0, 1))
            for at in fragment.repaired
        ]
        repaired = [tuple(pair) for pair in gaps]
        yield f"score {fragment.score}: {self._spell(columns, matched)}"
        yield from self._draw_pair(
            columns, set(matched), {at for pair in repaired for gap in pair for at in gap}
        )
        for pair in repaired:
            fillers = (" ".join(map(self._form, gap)) for gap in pair)
            yield printable(f"repaired gap: {' / '.join(f'[{filler}]' for filler in fillers)}")

    def _draw_pair(self, columns: list[Span], matched: set[int], repaired: set[int]) -> Iterator[str]:
        marks = ["|" if i in matched else "~" if i in repaired or j in repaired else "" for i, j in columns]
        rows = [[self._form(i) for i, _ in columns], marks, [self._form(j) for _, j in columns]]
        return draw_columns(rows, ["1", "", "2"], self._width)

    def _spell(self, columns: list[Span], matched: list[int]) -> str:
        return _pattern([self._lemma(i) if i in matched else "" for i, _ in columns])

    def _lemma(self, position: int) -> str:
        return self._lemmas[int(self._words.lemma[position])]

    def _form(self, position: int) -> str:
        return (
            BLANK
            if position < 0
            else self._corpus.forms.strings[self._corpus.form[self._words.token[position]]]
        )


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
