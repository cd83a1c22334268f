"""Every match of single patterns, with the way back to the text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mwe_align.base.arrays import Ints, bounds_of
from mwe_align.base.settings import Gaps
from mwe_align.exploration.quoting import Quoter
from mwe_align.patterns.matcher import Matcher
from mwe_align.patterns.pattern import Pattern, Patterns
from mwe_align.patterns.words import Words, parts_of, words_of
from mwe_align.text.corpus import Corpus, Vocabulary


@dataclass(frozen=True)
class PatternMatches:
    """The matches of one pattern in a corpus."""

    pattern: Pattern
    quoter: Quoter
    words: Words
    positions: Ints  # [occurrence, word of the pattern] in `words`, in the order of the corpus

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def tokens(self) -> Ints:
        """[match, word]: the positions in the corpus."""
        return self.words.token[self.positions]

    @cached_property
    def gaps(self) -> Ints:
        """[occurrence, word]: the words between this one and the next."""
        return self.positions[:, 1:] - self.positions[:, :-1] - 1

    @property
    def gapped(self) -> int:
        """How many of the matches have a gap."""
        return int(self.gaps.any(axis=1).sum())

    @property
    def slots(self) -> list[int]:
        """The places, from 0, of the pattern's words that a slot follows."""
        return [place for place in range(len(self.pattern.words)) if self.pattern.slots >> place & 1]

    def fillers(self, place: int) -> list[str]:
        """What stands in the slot after a word, in each occurrence; often nothing."""
        fillers = np.full(len(self), "", object)
        rows = np.flatnonzero(self.gaps[:, place])
        token, positions = self.words.token, self.positions[rows]
        fillers[rows] = self.quoter.tokens(token[positions[:, place] + 1], token[positions[:, place + 1] - 1])
        return list(fillers)

    def beside(self, edge: int, count: int) -> list[int]:
        """So many positions after `edge`, or before it if negative, with -1 for those past its clause."""
        step = 1 if count > 0 else -1
        positions: list[int] = []
        while len(positions) < abs(count) and self.words.token[edge := edge + step] >= 0:
            positions.append(edge)
        return (positions + [-1] * (abs(count) - len(positions)))[::step]

    def forms_at(self, positions: list[int], blank: str) -> list[str]:
        """The word at each position of `words`, or `blank` for a negative one."""
        corpus = self.quoter.corpus
        tokens, lemmas = self.words.token[positions], self.words.lemma[positions]
        is_whole = corpus.lemma[tokens] == lemmas  # one of several words in a token has no form of its own
        cells = zip(positions, corpus.form[tokens].tolist(), lemmas.tolist(), is_whole.tolist(), strict=True)
        forms, parts = corpus.forms.strings, corpus.lemmas.strings
        return [
            blank if at < 0 else forms[form] if whole else parts[lemma] for at, form, lemma, whole in cells
        ]

    def runs(self) -> list[list[str]]:
        """For each stretch of the pattern between its slots, its text in each occurrence."""
        firsts = [0, *(place + 1 for place in self.slots)]
        return [
            self.quoter.tokens(self.tokens[:, first], self.tokens[:, last])
            for first, last in zip(firsts, [*self.slots, -1], strict=True)
        ]


def match_each(corpus: Corpus, patterns: Sequence[Pattern], gaps: Gaps) -> list[PatternMatches]:
    """The matches of each pattern in a corpus. No two patterns may have the same words and slots."""
    if not patterns:
        return []
    parts, ids = parts_of(corpus), corpus.lemmas.ids
    # An id past the vocabulary's end matches nothing, and each unknown word gets its own.
    unknown = Vocabulary()
    table = Patterns.of(patterns, lambda word: ids[word] if word in ids else len(ids) + unknown.add(word))
    words = words_of(
        corpus, gaps, _possible_sentences(corpus, parts, table.words[table.words.max(axis=1) < len(ids)])
    )
    matches = Matcher(table).find(words)
    positions = matches.positions[np.argsort(matches.pattern, kind="stable")]
    bounds = bounds_of(np.bincount(matches.pattern, minlength=len(patterns))).tolist()
    quoter = Quoter(corpus)
    return [
        PatternMatches(pattern, quoter, words, positions[low:high, : len(pattern.words)])
        for pattern, low, high in zip(patterns, bounds, bounds[1:], strict=False)
    ]


def _possible_sentences(corpus: Corpus, parts: Mapping[int, Sequence[int]], table: Ints) -> Ints:
    """1 for each sentence that holds some pattern's rarest word, and 0 for the rest."""
    count = np.append(np.bincount(corpus.lemma, minlength=len(corpus.lemmas)), len(corpus.lemma) + 1)
    is_rarest = np.zeros(len(count), np.bool_)
    is_rarest[table[np.arange(len(table)), count[table].argmin(axis=1)]] = True
    is_rarest[[whole for whole, own in parts.items() if is_rarest[list(own)].any()]] = True
    possible = np.zeros(len(corpus.sentence_bounds) - 1, np.int64)
    possible[corpus.sentence_bounds.searchsorted(np.flatnonzero(is_rarest[corpus.lemma]), "right") - 1] = 1
    return possible
