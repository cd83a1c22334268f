"""Which words are in the classes that the rules for relations name."""

import functools
from collections.abc import Collection, Sequence

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.tags import Tag
from mwe_align.kernels.links import INNER
from mwe_align.languages.profile import profile_of
from mwe_align.patterns.words import Words
from mwe_align.text.corpus import Corpus, Vocabulary
from mwe_align.workbench.sketch.rules import WordTest

_MARKS = {",": ",，、،", "QUOTE": "\"'„“”«»‚‘’「」"}


class WordClasses:
    """Says which words pass a rule's tests. Words of one form, lemma and tag are one kind, tested once."""

    def __init__(self, corpus: Corpus, words: Words) -> None:
        self._profile, self._lemma_ids = profile_of(corpus.lang), corpus.lemmas.ids
        self.is_edge: Flags = (words.token < 0) & (words.links & INNER == 0)
        # A barrier is spelled as its first mark.
        token = np.where(words.token < 0, np.roll(words.token, 1) + 1, words.token)
        form = np.where(self.is_edge, 0, corpus.form.take(token, mode="clip") + 1).astype(np.int64)
        keys = form << 36 | (words.lemma + np.int64(1)) << 5 | words.tag
        kinds, self._kind = np.unique(keys, return_inverse=True)
        self._tag, self._lemma = kinds & 31, (kinds >> 5 & 0x7FFFFFFF) - 1
        spelled = [corpus.forms.strings[each - 1] if each else "" for each in (kinds >> 36).tolist()]
        self._is_capital = np.array([each[:1].isupper() for each in spelled])
        self._forms = Vocabulary()
        self._form = np.array(self._forms.add_all(map(self._profile.lower, spelled)))
        self._spellings = np.array(self._forms.strings, np.dtypes.StringDType())
        self._passing, self._members = functools.cache(self._kinds_that_pass), functools.cache(self._kinds_in)

    def passes(self, tests: tuple[WordTest, ...], places: Ints) -> Flags:
        """For the word at each place, whether it passes all the tests."""
        passes: Flags = self._passing(tests)[self._kind[places]]
        return passes

    def _kinds_that_pass(self, tests: Sequence[WordTest]) -> Flags:
        each = [
            np.any([*map(self._members, names), self._tag < 0], axis=0) ^ negated for negated, names in tests
        ]
        return np.asarray(np.all(each, axis=0))

    def _kinds_in(self, name: str) -> Flags:
        profile = self._profile
        spelled: dict[str, Collection[str]] = {"EDGE": [""], "PARTICLE": profile.particles, **_MARKS}
        spelled["REFLEXIVE"] = profile.reflexives | profile.personal_reflexives
        if name in Tag.__members__:
            return np.asarray(self._tag == Tag[name])
        if name in spelled or (len(name) > 2 and name[0] == name[-1] == "'"):
            forms = spelled.get(name, [name[1:-1]])
            return np.isin(self._form, [self._forms.ids.get(each, -1) for each in forms])
        if name == "CAPITAL":
            return self._is_capital
        if name == "BASE":
            as_lemma = np.array([self._lemma_ids.get(profile.fold(each), -2) for each in self._forms.strings])
            return np.asarray(as_lemma[self._form] == self._lemma)
        if name.startswith("-"):
            return np.asarray(np.strings.endswith(self._spellings, name[1:])[self._form])
        return np.asarray(self._lemma == self._lemma_ids.get(profile.fold(name), -2))
