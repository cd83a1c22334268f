"""Marks a lexicon's expressions in a corpus, with one rule for those that overlap."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple, Protocol

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints, firsts
from mwe_align.base.settings import Search
from mwe_align.base.tags import Tag
from mwe_align.formats.lists.lexicons import NO_SCORE, Lexicon, LexiconRow, open_text
from mwe_align.marking.listed import Found, ListedFinder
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

    def __init__(self, lexicon: Lexicon, lang: str, search: Search) -> None:
        self._finder, self._lang, self._kinds = _finder_of(lexicon, lang, search), lang, search.kinds
        self._entries, self.unusable = lexicon.entries, self._finder.check()
        # The matches so far of each entry, and then of all that the lexicon lacks.
        self.counts: Ints = np.zeros(len(lexicon.entries) + 1, np.int64)

    def matches(self, corpus: Corpus) -> list[TokenMatch]:
        """The matches that stand in a corpus, in the order of the text. They are added to `counts`."""
        words, matches, entry, is_doubtful, score, unlisted = self._finder.find(corpus)
        if not len(matches):
            return []
        matches, listed = matches.in_text_order(), len(self._entries)
        rows = _choose(matches, words, is_doubtful, score)
        entries = [self._entries[at] if at < listed else unlisted[at - listed] for at in entry[rows].tolist()]
        if self._kinds:
            is_wanted = [each.kind.lower() in self._kinds for each in entries]
            rows, entries = rows[is_wanted], list(compress(entries, is_wanted))
        np.add.at(self.counts, np.minimum(entry[rows], listed), 1)
        return list(map(TokenMatch, entries, _runs(corpus, words, matches[rows])))

    def lemmas(self, entry: LexiconRow) -> str:
        """The words of an entry's most literal pattern: `take place` for `took place`; none for CQL."""
        return self._lemmas.get(entry) or ("" if open_text(entry) else entry.pattern or entry.expression)

    @cached_property
    def _lemmas(self) -> dict[LexiconRow, str]:
        entries = self._finder.entries
        patterns, vocabulary, *_ = compile_rows(entries, Target(language_of(self._lang)), min_length=1)
        patterns = patterns[firsts(patterns.row)]
        return {
            entries[row]: " ".join(each for each in pattern.words if tag_by_spelling(each) != Tag.PUNCT)
            for row, pattern in zip(patterns.row.tolist(), patterns.unpacked(vocabulary.strings), strict=True)
        }


class _Finder(Protocol):
    @property
    def entries(self) -> Sequence[LexiconRow]:
        """All that it looks for."""

    def check(self) -> list[LexiconRow]:
        """Those of the user's entries that can never match."""

    def find(self, corpus: Corpus) -> Found:
        """The matches in a corpus, which may overlap."""


def _finder_of(lexicon: Lexicon, lang: str, search: Search) -> _Finder:
    if not (search.built_in or lexicon.cupt):
        return ListedFinder(lexicon, lang, search.gaps, search.min_length)
    from mwe_align.marking.judging.finder import BuiltInFinder, TaughtFinder  # a list needs none of this

    return (BuiltInFinder if search.built_in else TaughtFinder)(lexicon, lang, search)


def _choose(matches: Matches, words: Words, is_doubtful: Flags, score: Floats) -> Ints:
    """The rows that stand, in the order of the text.

    Doubtful uses come last. Otherwise the higher score wins, and yields only to a match that holds it and
    cuts no other. Where scores tie or one is missing, shape decides: most words, least gap, then leftmost.
    """
    by_shape = np.lexsort(
        (matches.pattern, *matches.positions.T[::-1], matches.gap, -matches.length, is_doubtful)
    )
    order = np.lexsort((-score[by_shape], is_doubtful[by_shape])).tolist()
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
    for row in np.flatnonzero((tokens < 0).any(axis=1)).tolist():  # it holds punctuation
        # At an edge, a mark is the token after the word before it.
        tokens[row] = np.where(tokens[row] < 0, words.token[matches.positions[row] - 1] + 1, tokens[row])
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
