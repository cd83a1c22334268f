"""Finds an entry by its letters, where tools disagree on the ends of words: `军事行动` is `军事 行动` too.

Such a pattern has one word for each run of letters between its slots. A match starts and ends with a token.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.languages.profile import Profile
from mwe_align.patterns.matcher import Matcher, Matches, without_punctuation
from mwe_align.patterns.notation import most_words
from mwe_align.patterns.pattern import NO_WORD, SPELLED, Pattern, Patterns
from mwe_align.patterns.words import Words
from mwe_align.text.corpus import Corpus
from mwe_align.text.parts import Lookup
from mwe_align.text.spelling import LINKS, fold_case

_NO_LETTERS = str.maketrans("", "", "".join([' "\u05f4', *LINKS]))  # with both marks of a Hebrew acronym
_MOST_CUTS = 4096  # of one pattern in one text


def letters_of(text: str, profile: Profile) -> str:
    """What is the same for a text in any letter case, however it is cut into words."""
    return profile.fold(fold_case(text, profile)).translate(_NO_LETTERS) or text


def as_letters(pattern: Pattern, profile: Profile) -> Pattern:
    """The pattern with the words between two slots as one."""
    runs = [SPELLED]
    for place, word in enumerate(pattern.words):
        runs[-1] += letters_of(word, profile)
        runs += [SPELLED] * (pattern.slots >> place & 1)
    return Pattern(tuple(runs), (1 << len(runs) - 1) - 1, frame=pattern.frame)


class LetterMatcher:
    """Finds how a text cuts the runs of some patterns from `as_letters`, and leaves the rest to a Matcher."""

    def __init__(self, patterns: Sequence[Pattern], profile: Profile) -> None:
        self._patterns, self._profile = patterns, profile
        self._opened_by: dict[str, list[int]] = defaultdict(list)
        for row, pattern in enumerate(patterns):
            self._opened_by[pattern.words[0]].append(row)
        self._runs = {run for pattern in patterns for run in pattern.words}
        self._beginnings = {run[:end] for run in self._runs for end in range(2, len(run) + 1)}
        self._may_open = Lookup(lambda form: SPELLED + letters_of(form, profile) in self._beginnings)

    def find(self, corpus: Corpus, words: Words) -> Matches:
        """All matches, in no order."""
        matches, rows, _ = self._find(corpus, words)
        return replace(matches, pattern=rows[matches.pattern])

    def in_lemmas(self, corpus: Corpus, words: Words) -> list[Pattern]:
        """The patterns in the corpus's lemmas, once for each way in which it has them."""
        matches, _, cut = self._find(corpus, words)
        cells = np.unique(np.column_stack([matches.pattern, words.lemma[matches.positions]]), axis=0)
        lemmas = np.where(cut.words[cells[:, 0]] == NO_WORD, NO_WORD, cells[:, 1:])
        return sorted(set(cut[cells[:, 0]].adding(words=lemmas).unpacked(corpus.lemmas.strings)))

    def _find(self, corpus: Corpus, words: Words) -> tuple[Matches, Ints, Patterns]:
        """The matches of the patterns as the text cuts them, then the row of each cut, and the cuts."""
        form = np.append(corpus.form, np.int32(NO_WORD))[words.token]
        by_form = replace(words, lemma=form)
        cuts = self._cuts(corpus, form[without_punctuation(words)])
        found = [
            (row, pattern)
            for run in cuts
            for row in self._opened_by.get(run, ())
            for pattern in _as_cut(self._patterns[row], cuts)
        ]
        cut = Patterns.of([pattern for _, pattern in found], corpus.forms.ids.__getitem__)
        return (
            Matcher(cut, len(corpus.forms)).find(by_form),
            np.array([row for row, _ in found], np.int32),
            cut,
        )

    def _cuts(self, corpus: Corpus, form: Ints) -> dict[str, list[tuple[str, ...]]]:
        """For each run that a stream of forms has, all the sequences of forms that spell it."""
        strings, cuts = corpus.forms.strings, defaultdict(list)
        at = np.flatnonzero(self._may_open(corpus.forms)[form] > 0)
        begun, sequence = [(SPELLED, tuple[str, ...]())], np.zeros(len(at), np.int64)
        while len(at):  # each turn adds a word to the distinct sequences that still begin some run
            keys, sequence = np.unique(sequence * len(strings) + form[at], return_inverse=True)
            pairs = ((begun[key // len(strings)], strings[key % len(strings)]) for key in keys.tolist())
            begun = [(run + letters_of(word, self._profile), (*own, word)) for (run, own), word in pairs]
            for run, own in begun:
                if run in self._runs:
                    cuts[run].append(own)
            goes_on = np.array([run in self._beginnings for run, _ in begun])[sequence] & (form[at + 1] >= 0)
            at, sequence = at[goes_on] + 1, sequence[goes_on]
        return dict(cuts)


def _as_cut(pattern: Pattern, cuts: dict[str, list[tuple[str, ...]]]) -> Iterator[Pattern]:
    for parts in islice(product(*(cuts.get(run, ()) for run in pattern.words)), _MOST_CUTS):
        if sum(map(len, parts)) <= most_words(pattern.frame):
            yield pattern.with_parts(parts)
