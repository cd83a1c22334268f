"""Sorts a text's words by the conditions that they meet. Tests run on the vocabulary, not on the text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import regex

from mwe_align.base.arrays import Ints
from mwe_align.base.errors import InputError
from mwe_align.base.tags import Tag
from mwe_align.formats.lists.cql import UNIVERSAL_TAGS, Condition, Test
from mwe_align.kernels.search import WordClasses
from mwe_align.languages.profile import Profile
from mwe_align.patterns.open_words import AFTER_HYPHEN, IN_TOKEN
from mwe_align.patterns.words import BARRIER, Words
from mwe_align.text.analysis.growing import Numbering, Rows
from mwe_align.text.corpus import Corpus
from mwe_align.text.parts import Lookup
from mwe_align.text.spelling import fold_case

_PLAIN_WORD = re.compile(r"(?:[^\\.^$*+?()\[\]{}|]|\\\W)+")
_PLAIN_WORDS = re.compile(rf"{_PLAIN_WORD.pattern}(?:\|{_PLAIN_WORD.pattern})*+")
_MOST_SECONDS = 2  # for one regular expression on one word
_NOTHING = frozenset[Test]()
_PLACES = _NOTHING, frozenset([AFTER_HYPHEN]), frozenset([IN_TOKEN])
_SET_BITS, _TAG_BITS, _PLACE_BITS = 28, 5, 2


class _Tests:
    """The tests on one attribute. A string passes those in `sets[number_of(string)]`."""

    def __init__(self, tests: Iterable[Test], profile: Profile) -> None:
        self._profile, self.sets, self._numbers = profile, [_NOTHING], {_NOTHING: 0}
        # Plain words are looked up, so that a lexicon may have any number of them.
        self._words = defaultdict[str, list[Test]](list), defaultdict[str, list[Test]](list)
        self._patterns: list[tuple[Test, regex.Pattern[str], bool]] = []
        for test in tests:
            if _PLAIN_WORDS.fullmatch(test.value):
                for word in (re.sub(r"\\(.)", r"\1", each) for each in _PLAIN_WORD.findall(test.value)):
                    key = self._folded(word) if test.ignores_case else word
                    self._words[test.ignores_case][key].append(test)
            else:
                # To fold letters would change a range such as `[а-ё]`.
                folds = test.ignores_case and "[" not in test.value
                value = "".join(profile.fold(each) or "(?:)" for each in test.value) if folds else test.value
                self._patterns.append(
                    (test, regex.compile(value, regex.IGNORECASE * test.ignores_case), folds)
                )
        self.numbers_in = Lookup(self.number_of)

    def __bool__(self) -> bool:
        return bool(self._patterns or any(self._words))

    def number_of(self, string: str) -> int:
        exact, folded = self._words
        passed = [*exact.get(string, ()), *(folded.get(self._folded(string), ()) if folded else ())]
        for test, pattern, folds in self._patterns:
            try:
                text = self._profile.fold(string) if folds else string
                if pattern.fullmatch(text, concurrent=False, timeout=_MOST_SECONDS):
                    passed.append(test)
            except TimeoutError:
                raise InputError(
                    f"{test.value[:60]!r} takes too long on the word {string[:30]!r}; "
                    "put no repeat inside a repeat"
                ) from None
        if not passed:
            return 0
        if (number := self._numbers.setdefault(key := frozenset(passed), len(self.sets))) == len(self.sets):
            self.sets.append(key)
        return number

    def _folded(self, word: str) -> str:
        return self._profile.fold(fold_case(word, self._profile))


class Classifier:
    """Gives each word of one text after another its class. Words of one class meet the same conditions."""

    def __init__(self, conditions: Sequence[Condition], profile: Profile) -> None:
        self._conditions, self._using = conditions, defaultdict[Test, set[int]](set)
        for number, condition in enumerate(conditions):
            for test in condition.tests:
                self._using[test].add(number)
        self._forms, self._lemmas, tags = (
            _Tests((test for test in self._using if test.attribute == name), profile)
            for name in ("word", "lemma", "pos")
        )
        self.needs_tags = bool(tags)
        self._of_tag = [tags.sets[tags.number_of(each.name) * (each.name in UNIVERSAL_TAGS)] for each in Tag]
        self._classes, self._bounds, self._met = Numbering(), Rows(np.int32), Rows(np.int32)
        self._bounds.extend([0])
        self._meeting = cache(lambda passed: {at for at, each in enumerate(conditions) if each.holds(passed)})

    def classify(self, corpus: Corpus, words: Words) -> tuple[Ints, WordClasses]:
        """Each word's class, and the conditions of each. A barrier has one if its first mark meets any."""
        token = tokens_with_marks(corpus, words)
        is_part = np.append(False, token[1:] == token[:-1])
        follows_hyphen = corpus.tag.take(token - 1, mode="clip") == Tag.HYPHEN
        place = np.where(is_part, np.uint8(_PLACES.index({IN_TOKEN})), follows_hyphen.view(np.uint8))
        # A key has the numbers of the form's tests and the lemma's, the tag and the place.
        keys, shift = (words.tag << _PLACE_BITS | place).astype(np.int64), _TAG_BITS + _PLACE_BITS
        if self._lemmas:
            numbers = self._lemmas.numbers_in(corpus.lemmas).astype(np.int64) << shift
            keys |= numbers[np.where(words.token < 0, corpus.lemma[token], words.lemma)]
        if self._forms:  # a later part of a token has no form of its own
            numbers = self._forms.numbers_in(corpus.forms).astype(np.int64) << shift + _SET_BITS
            keys |= numbers[corpus.form[token]] * ~is_part
        of_word, new = self._classes.number(keys)
        for key in keys[new].tolist():
            self._met.extend(self._met_by(key))
            self._bounds.extend([self._met.size])
        barriers = np.flatnonzero(words.token < 0)
        is_idle = (token[barriers] < 0) | (np.diff(self._bounds.view) == 0)[of_word[barriers]]
        of_word[barriers[is_idle]] = BARRIER
        return of_word, WordClasses(self._bounds.view, self._met.view)

    def _met_by(self, key: int) -> list[int]:
        rest, place = divmod(key, 1 << _PLACE_BITS)
        rest, tag = divmod(rest, 1 << _TAG_BITS)
        form, lemma = divmod(rest, 1 << _SET_BITS)
        general, own = self._of_tag[tag] | _PLACES[place], self._forms.sets[form] | self._lemmas.sets[lemma]
        touched, passed = {at for test in own for at in self._using[test]}, general | own
        met = self._meeting(general) - touched | {at for at in touched if self._conditions[at].holds(passed)}
        # A mark must be asked for: it is not `[]`, nor `[pos!="NOUN"]`.
        return sorted(met - self._meeting(_NOTHING) if tag == Tag.PUNCT else met)


def tokens_with_marks(corpus: Corpus, words: Words) -> Ints:
    """`words.token`, where a barrier has its first punctuation mark if it has one."""
    token, barriers = words.token.copy(), np.flatnonzero(words.token[1:] < 0) + 1
    marks = np.minimum(token[barriers - 1] + 1, len(corpus.tag) - 1)
    is_mark = (corpus.tag[marks] == Tag.PUNCT) & ~np.isin(marks, corpus.sentence_bounds, kind="table")
    token[barriers[is_mark]] = marks[is_mark]
    return token
