"""Finds the entries of a list. What one matches depends on its row and on the sentence alone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints, bounds_of, firsts
from mwe_align.base.errors import InputError
from mwe_align.base.settings import MAX_GAP, Gaps, Mining
from mwe_align.base.tags import Tag
from mwe_align.formats.lists.lexicons import Lexicon, LexiconRow
from mwe_align.kernels.links import OPENS
from mwe_align.kernels.stream import measure_reach
from mwe_align.marking.literal import is_literal, meets_needs
from mwe_align.marking.word_ids import WordIds, from_token_starts
from mwe_align.patterns.columns import respelled
from mwe_align.patterns.compiler import Target, compile_rows, tell_corrected
from mwe_align.patterns.letters import LetterMatcher
from mwe_align.patterns.matcher import Matcher, Matches
from mwe_align.patterns.open_matcher import OpenMatcher
from mwe_align.patterns.pattern import POSSESSIVE, SPELLED, Needs, Reading
from mwe_align.patterns.punctuation import is_unbroken, with_marks
from mwe_align.patterns.words import PLAIN_GAP, Words, has_tags, words_of
from mwe_align.text.analysis.external_lemmas import has_external_lemmas
from mwe_align.text.analysis.language import language_of
from mwe_align.text.analysis.word_features import without_accents
from mwe_align.text.corpus import Corpus

_TYPED = (Reading.LITERAL, Reading.LOOSENED, Reading.OTHER)
_SORTED_BYTES = 32


class Found(NamedTuple):
    """The matches of a lexicon's entries in a corpus, before overlaps are settled."""

    words: Words
    matches: Matches
    entry: Ints  # for each match, the number of its entry
    is_doubtful: Flags  # it yields to any other, as the literal `in public` of `in public schools` does
    score: Floats  # of two that overlap, the higher stands
    unlisted: Sequence[LexiconRow] = ()  # the entries that are numbered on from the lexicon's


class ListedFinder:
    """Matches every pattern that an entry may stand for.

    Where entries share a pattern, its matches go to the one that means it most literally, and then sorts
    first. With `for_each`, all of those entries get them. A typed entry's literal uses are left out, unless
    it `keeps_literal`; `extract` counts those.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        lang: str,
        gaps: Gaps,
        min_length: int = Mining.min_length,
        for_each: bool = False,
        keeps_literal: bool = False,
    ) -> None:
        self._lexicon, self.entries, self._gaps = lexicon, lexicon.entries, gaps
        self._target = Target(language_of(lang), moves=not gaps.fixed_order)
        self._keeps_literal = keeps_literal
        # Only on demand, as the dictionary that external lemmas need is slow to load.
        self._compiled = cache(
            lambda external: _CompiledList(
                self.entries, self._target._replace(external=external), min_length, for_each
            )
        )
        self._scores = np.array([entry.score for entry in self.entries])

    def check(self) -> list[LexiconRow]:
        """Tell of the rows that somebody has corrected, and return those that can never match."""
        tell_corrected(self._lexicon, self._compiled(False).corrected)
        return self._compiled(False).unusable

    def find(self, corpus: Corpus, words: Words | None = None) -> Found:
        """All matches in a corpus, whose Words may be at hand."""
        compiled = self._compiled(has_external_lemmas(corpus, self._target.language))
        words = words or words_of(corpus, self._gaps)
        matches, patterns = compiled.matches(corpus, words, self._gaps), compiled.patterns
        if (needs := patterns.needs[matches.pattern]).any():
            matches = matches[meets_needs(corpus, words, matches, needs)]
        literal = np.zeros(len(matches), np.bool_)
        if words.moves and len(matches):
            literal = is_literal(corpus, words, matches) & ~patterns.frame[matches.pattern]
        kept = ~literal | ~np.isin(patterns.reading[matches.pattern], _TYPED) | self._keeps_literal
        entry = patterns.row[matches.pattern[kept]].astype(np.int64)
        matches, literal = matches[kept], literal[kept]
        if compiled.open:
            self._check_tags(corpus, compiled.open)
            found = compiled.open.find(corpus, words)
            entry = np.append(entry, compiled.open_rows[compiled.open.owner[found.pattern]])
            found = replace(found, pattern=found.pattern + len(patterns))  # so that it loses a tie
            matches, literal = Matches.join([matches, found]), np.pad(literal, (0, len(found)))
        return Found(words, matches, entry, literal, self._scores[entry])

    def _check_tags(self, corpus: Corpus, matcher: OpenMatcher) -> None:
        if matcher.needs_tags and not has_tags(corpus):
            raise InputError(
                f"{self._lexicon.name}: asks for parts of speech, and {corpus.passages[0].place} has none; "
                "give a --lang that has a tagger, or a --model"
            )


class _CompiledList:
    """A list's patterns for one Target. Of two that match the same words, the earlier is to be marked."""

    def __init__(
        self, entries: Sequence[LexiconRow], target: Target, min_length: int, for_each: bool
    ) -> None:
        patterns, vocabulary, self.corrected, opened = compile_rows(entries, target, min_length)
        counts = np.bincount(patterns.row, minlength=len(entries))
        self.unusable = [entries[each] for each in np.flatnonzero(counts == 0).tolist() if each not in opened]
        self.open_rows = np.array(rows := sorted(opened, key=entries.__getitem__), np.int64)
        self.open = OpenMatcher([opened[row] for row in rows], target.language.profile) if rows else None
        place = np.arange(len(patterns)) - bounds_of(counts)[patterns.row]
        order = np.lexsort((_ranks(entries)[patterns.row], place, patterns.needs))
        groups = np.where(np.isin(patterns.reading, _TYPED), np.int8(Reading.LITERAL), patterns.reading)
        order = order if for_each else order[firsts(patterns.identities(groups)[order])]
        self.patterns, groups, self._target = patterns[order], groups[order], target
        sought = self.patterns
        if target.language.profile.accents_lost_in_capitals:
            sought = sought.adding(words=respelled(sought.words, vocabulary, self._as_sought))
        is_punctuated = self.patterns.needs == Needs.PUNCTUATION
        self._matchers, self._spelled = [], np.flatnonzero(groups == Reading.LETTERS)
        spelled = self.patterns[self._spelled].unpacked(vocabulary.strings)
        self._by_letters = LetterMatcher(spelled, target.language.profile) if spelled else None
        readings = np.setdiff1d(groups, [Reading.LETTERS]).tolist() or [Reading.EXACT]
        for has_marks, group in product((False, True), readings):
            own = np.flatnonzero((groups == group) & (is_punctuated == has_marks))
            if len(own) or not has_marks:  # so that there is always one
                matcher = Matcher(sought[own], vocabulary.add(POSSESSIVE))
                self._matchers.append((Reading(group), has_marks, own, matcher))
        self._ids = WordIds(vocabulary, target.language)

    def _as_sought(self, word: str) -> str:
        return without_accents(word, self._target.language.profile) if word.startswith(SPELLED) else word

    def matches(self, corpus: Corpus, words: Words, gaps: Gaps) -> Matches:
        """The matches in the corpus's words. One may be there more than once."""
        parts = []
        for reading, has_marks, rows, matcher in self._matchers:
            searched = _with_any_two_words(corpus, words, gaps) if reading == Reading.UNTAGGED else words
            searched = with_marks(corpus, words) if has_marks else searched
            for way in self._ways(reading):
                found = matcher.find(way(corpus, searched))
                found = replace(found, pattern=rows[found.pattern])
                if way == self._ids.by_spelling:
                    found = found[
                        self._ids.has_accents(corpus, searched, found, self.patterns.words[found.pattern])
                    ]
                found = found[is_unbroken(corpus, words, found)] if has_marks else found
                parts.append(found if reading == Reading.EXACT else from_token_starts(found, words))
        if self._by_letters:
            found = self._by_letters.find(corpus, words)
            parts.append(replace(found, pattern=self._spelled[found.pattern]))
        return Matches.join(parts)

    def _ways(self, reading: Reading) -> list[Callable[[Corpus, Words], Words]]:
        """The ways to read the text's words for one sort of pattern."""
        ids = self._ids
        if not self._target.external:
            has_spellings = reading != Reading.EXACT and self._target.language.morphology is not None
            return [ids.by_lemma, *[ids.by_spelling] * has_spellings]
        if reading in _TYPED:
            return [ids.by_lemma, ids.by_dictionary]
        return [*[ids.by_lemma] * (reading == Reading.EXACT), ids.by_our_lemma]


def _with_any_two_words(corpus: Corpus, words: Words, gaps: Gaps) -> Words:
    """The words in a fixed order, where a slot holds any two as written: `am Nord-Süd-Gipfel`."""
    follows_hyphen = np.append(corpus.tag, [Tag.PUNCT] * 2)[words.token - 1] == Tag.HYPHEN
    written = np.cumsum((np.diff(words.token, prepend=0) != 0) & ~follows_hyphen)
    fill = np.ones_like(words.fill)
    for length in range(1, MAX_GAP + 1):
        fill[np.roll(written, 1 - length) - written < min(gaps.max_gap, PLAIN_GAP)] |= 1 << length
    fill &= measure_reach(words.token, MAX_GAP)
    return replace(words, fill=fill, links=words.links & ~words.links.dtype.type(OPENS))


def _ranks(entries: Sequence[LexiconRow]) -> Ints:
    """Each entry's place among the sorted entries."""
    # Rows are slow to compare, and their first bytes settle the place of nearly all.
    texts = (entry.expression.encode(errors="surrogatepass") for entry in entries)
    starts = np.fromiter(texts, f"S{_SORTED_BYTES}", len(entries))
    order = starts.argsort(kind="stable")
    ties = np.flatnonzero(starts[order[1:]] == starts[order[:-1]])
    ties = np.union1d(ties, ties + 1)
    order[ties] = sorted(order[ties].tolist(), key=entries.__getitem__)
    return order.argsort()
