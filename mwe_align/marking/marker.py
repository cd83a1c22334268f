"""Marks a lexicon's expressions in a corpus, with one rule for those that overlap."""

from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints, firsts
from mwe_align.base.settings import Gaps, Mining
from mwe_align.base.tags import Tag
from mwe_align.formats.lists.lexicons import NO_SCORE, Lexicon, LexiconRow
from mwe_align.marking.learned import LearnedFinder
from mwe_align.marking.listed import ListedFinder
from mwe_align.patterns.compiler import Target, compile_rows
from mwe_align.patterns.matcher import Matches
from mwe_align.patterns.punctuation import with_brackets
from mwe_align.patterns.words import Words
from mwe_align.text.analysis.language import language_of
from mwe_align.text.corpus import Corpus
from mwe_align.text.spelling import tag_by_spelling

_FREE = -1


class TokenMatch(NamedTuple):
    """A match that is marked: its entry, and its tokens in the corpus."""

    entry: LexiconRow
    runs: list[tuple[int, int]]  # half-open ranges of tokens, with the hyphens inside them; gaps lie between

    @property
    def tokens(self) -> list[int]:
        return [token for run in self.runs for token in range(*run)]


class Marker:
    """Finds a lexicon's entries in one corpus after another, and settles which matches stand."""

    def __init__(self, lexicon: Lexicon, lang: str, gaps: Gaps, min_length: int = Mining.min_length) -> None:
        self._finder = (
            LearnedFinder(lexicon, lang, gaps)
            if lexicon.cupt
            else ListedFinder(lexicon, lang, gaps, min_length)
        )
        self.unusable, self._lang = self._finder.unusable, lang
        self._scores = np.array([entry.score for entry in self._finder.entries])
        self.counts: Ints = np.zeros(len(lexicon.entries), np.int64)  # matches so far, by entry

    def matches(self, corpus: Corpus) -> list[TokenMatch]:
        """The matches that stand in a corpus, in the order of the text. They are added to `counts`."""
        words, matches, entry, is_literal = self._finder.find(corpus)
        if not len(matches):
            return []
        matches = matches.in_text_order()
        rows = _choose(matches, words, is_literal, self._scores[entry])
        np.add.at(self.counts, entry[rows][entry[rows] < len(self.counts)], 1)  # a .cupt file suggests more
        entries = (self._finder.entries[number] for number in entry[rows].tolist())
        return list(map(TokenMatch, entries, _runs(corpus, words, matches[rows])))

    @cached_property
    def lemmas(self) -> dict[LexiconRow, str]:
        """For each entry, the words of its most literal pattern: `take place` for `took place`."""
        entries = self._finder.entries
        patterns, vocabulary, _ = compile_rows(entries, Target(language_of(self._lang)), min_length=1)
        patterns = patterns[firsts(patterns.row)]
        lemmas = {entry: entry.expression for entry in entries}  # a .cupt file's may be too long to compile
        for row, pattern in zip(patterns.row.tolist(), patterns.unpacked(vocabulary.strings), strict=True):
            words = (each for each in pattern.words if tag_by_spelling(each) != Tag.PUNCT)
            lemmas[entries[row]] = " ".join(words)
        return lemmas


def _choose(matches: Matches, words: Words, is_literal: Flags, score: Floats) -> Ints:
    """The rows that stand, in the order of the text.

    Literal uses come last. Otherwise the higher score wins, and yields only to a match that holds it and cuts
    no other. Where scores tie or one is missing, shape decides: the most words, the least gap, the leftmost.
    """
    by_shape = np.lexsort(
        (matches.pattern, *matches.positions.T[::-1], matches.gap, -matches.length, is_literal)
    )
    order = np.lexsort((-score[by_shape], is_literal[by_shape])).tolist()
    # The words of one token, such as `de` and `le` in `du`, share a place.
    place = np.cumsum(np.diff(words.token, prepend=0) != 0)
    # From here on, a match goes by its rank in `by_shape`.
    places, lacks_score = place[matches.positions[by_shape]].tolist(), (score[by_shape] == NO_SCORE).tolist()
    owner = [_FREE] * (int(place[-1]) + 1)
    # A match without a score may oust one that it does not hold, which gives that one's rivals another turn.
    for rank in order * len(set(lacks_score)):
        own, ousted = places[rank], []
        for other in set(owner[own[0] : own[-1] + 1]):
            if other != _FREE and _clash(own, places[other]):
                if other <= rank or not (lacks_score[rank] or set(places[other]) < set(own)):
                    break
                ousted += places[other]
        else:
            for at in ousted:
                owner[at] = _FREE
            for at in own:
                owner[at] = rank
    kept = by_shape[list(set(owner) - {_FREE})]
    in_order: Ints = kept[matches.positions[kept, 0].argsort()]
    return in_order


def _clash(one: list[int], other: list[int]) -> bool:
    """Whether two matches share a place or interlock. One may lie in a gap of the other."""
    return not set(one).isdisjoint(other) or len({bisect_left(other, at) % len(other) for at in one}) > 1


def _runs(corpus: Corpus, words: Words, matches: Matches) -> list[list[tuple[int, int]]]:
    tokens = words.token[matches.positions]
    runs = [[run] for run in zip(tokens[:, 0].tolist(), (tokens[:, -1] + 1).tolist(), strict=True)]
    for row in np.flatnonzero((tokens < 0).any(axis=1)).tolist():  # it holds punctuation, and has no gap
        first, last = with_brackets(corpus, *tokens[row, [0, -1]].tolist())
        runs[row] = [(first, last + 1)]
    rows, places = np.nonzero(matches.positions[:, 1:] > matches.positions[:, :-1] + 1)
    gaps = zip(
        rows.tolist(), (tokens[rows, places] + 1).tolist(), tokens[rows, places + 1].tolist(), strict=True
    )
    for row, low, high in gaps:
        start, end = runs[row].pop()
        runs[row] += [(start, low), (high, end)]
    return runs
