"""Finds patterns with open words. The one Matcher finds their variants, and of those the best stands."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mwe_align.base.arrays import Ints, split_groups
from mwe_align.formats.lists.cql import Condition
from mwe_align.kernels.links import INNER, OVERLAPS
from mwe_align.kernels.search import WordClasses
from mwe_align.kernels.stream import first_come
from mwe_align.languages.profile import Profile
from mwe_align.patterns.classifying import Classifier
from mwe_align.patterns.matcher import Matcher, Matches
from mwe_align.patterns.open_words import OpenPattern
from mwe_align.patterns.pattern import Pattern, Patterns
from mwe_align.patterns.words import BARRIER, Words
from mwe_align.text.corpus import Corpus

_MATCHES_AT_ONCE = 1 << 20  # if every variant of a pattern matched at every word


class OpenMatcher:
    """Finds each pattern from the left, in its own order and without overlap, whatever the others do.

    From a start, the last word that the pattern needs stands as early as it can, and the repeats from there
    on take as many words as they can. A match's `pattern` is the number of its variant.
    """

    def __init__(self, patterns: Sequence[OpenPattern], profile: Profile) -> None:
        numbers: dict[Condition, int] = {}
        rows, cells = [], []
        for number, pattern in enumerate(patterns):
            needed = [at for at, each in enumerate(pattern.elements) if each.least and each.ways]
            for words, slots, bounds in pattern.variants():
                ids = tuple([str(numbers.setdefault(each, len(numbers))) for each in words])
                rows.append(Pattern(ids, slots, frame=pattern.frame))
                cells.append((number, bounds[needed[-1]] if needed else 0))
        self.owner, self._last_needed = np.array(cells).T  # for each variant
        self._matcher = Matcher(Patterns.of(rows, int), possessive=len(numbers))
        self._classifier = Classifier(list(numbers), profile)
        self.needs_tags = self._classifier.needs_tags

    def find(self, corpus: Corpus, words: Words) -> Matches:
        """The matches in a corpus's words, in their order."""
        if len(words) < 2:
            return self._matcher.find(words)
        of_word, classes = self._classifier.classify(corpus, words)
        stream = replace(words, lemma=of_word, links=words.links & INNER | OVERLAPS, moves=False)
        # A sentence's last mark may be a word of a match, and then needs a barrier after it.
        ends = np.flatnonzero(words.ends_sentence)
        rows = np.insert(np.arange(len(words)), marks := ends[of_word[ends] >= 0], marks)
        ends += marks.searchsorted(ends, "right")
        if len(marks):
            stream = stream[rows]
            stream.lemma[ends] = BARRIER
        size = _MATCHES_AT_ONCE // int(np.bincount(self.owner).max())
        parts = (self._find(stream, classes, ends[low], ends[high]) for low, high in split_groups(ends, size))
        found = Matches.join(list(parts))
        return replace(found, positions=rows[found.positions])

    def _find(self, words: Words, classes: WordClasses, low: int, high: int) -> Matches:
        """The matches between two barriers."""
        found = self._matcher.find(words[low : high + 1], classes)
        first, last = found.positions[:, 0], found.positions[:, -1]
        needed = found.positions[np.arange(len(found)), self._last_needed[found.pattern]]
        order: Ints = np.lexsort((found.pattern, -last, needed, first))
        found = found[order[first_come(self.owner[found.pattern[order]], first[order], last[order])]]
        return replace(found, positions=found.positions + low)
