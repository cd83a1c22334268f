"""Which words may stand away from their verb: a profile's `moves`, compiled and applied to a stream of words.

`languages/any/profile.toml` explains the notation.
"""

import functools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.errors import InputError
from mwe_align.base.settings import PROFILE_FILE
from mwe_align.base.tags import Tag
from mwe_align.kernels.links import GOVERNED, LinkRules, link_words
from mwe_align.languages.profile import GENERAL, Profile
from mwe_align.text.corpus import Corpus, Vocabulary

MAX_ITEMS = 63  # of all the rules for one side of the verb, as they are the bits of a number

_ITEM = re.compile(r"(?P<role>[<\[]?)(?P<negated>!?)(?P<names>[^\s<>\[\]*?!]*)[>\]]?(?P<times>[*?]?)")
_CONDITIONS = ("", "slot", "long")
_NO_CLASS = GOVERNED + 1
_MARKS = {",": ",", "QUOTE": "\" ' „ “ ” « » ‚ ‘ ’"}
_BASE_FORM = "BASE"
_NOT_SEEN = -2
_ENDING, _FORM = "-", "'"


class _Item(NamedTuple):
    role: str
    negated: bool
    names: list[str]
    times: str


_ANY = _Item("", True, [], "")


class ReorderingRules:
    """A language's rules, ready for one corpus. Call `link` for each stretch of its words."""

    def __init__(self, corpus: Corpus, profile: Profile) -> None:
        self._corpus = corpus
        self._rules, classes = _compile(profile)
        self._of_lemma = np.full(len(corpus.lemmas) + 1, _NO_CLASS, np.uint8)
        self._of_form = np.full(len(corpus.forms), _NO_CLASS, np.uint8)
        self._of_ending = np.zeros(len(corpus.forms), np.uint8)
        self._same_lemma = np.full(
            len(corpus.forms), _NOT_SEEN, np.int32
        )  # the one that is spelled like a form
        self._endings = {name[1:]: number for name, number in classes.items() if name.startswith(_ENDING)}
        self._base_form = classes.get(_BASE_FORM, _NO_CLASS)
        sets = {name: marks.split() for name, marks in _MARKS.items()} | _word_sets(profile)
        for name, number in classes.items():
            if name in sets:
                self._of_form[ids_in_any_case(corpus.forms, sets[name])] = number
            elif name.startswith(_FORM):
                self._of_form[ids_in_any_case(corpus.forms, [name.strip(_FORM)])] = number
            elif name in corpus.lemmas.ids:
                self._of_lemma[corpus.lemmas.ids[name]] = number

    def link(self, token: Ints, lemma: Ints, tag: Ints, links: Ints) -> None:
        """Add the flags of `kernels.links` to `links`. The arguments are columns of Words."""
        barriers = np.flatnonzero(token < 0)[1:-1]
        by_form = self._of_form[self._corpus.form[token]]
        by_form[[0, -1]] = _NO_CLASS
        if self._endings or self._base_form != _NO_CLASS:
            verbs = np.flatnonzero(((tag == Tag.VERB) | (tag == Tag.AUX)) & (by_form == _NO_CLASS))
            by_form[verbs] = self._verb_classes(token[verbs])
        # A barrier has the class of its first mark.
        by_form[barriers] = self._of_form[self._corpus.form[token[barriers - 1] + 1]]
        by_form[barriers[self._corpus.tag[token[barriers - 1] + 1] != Tag.PUNCT]] = _NO_CLASS
        link_words(tag, self._of_lemma[lemma], by_form, self._rules, links)

    def _verb_classes(self, tokens: Ints) -> Ints:
        """By form and lemma together, as `meeting` is the base form in one place and not in another."""
        corpus, forms = self._corpus, self._corpus.form[tokens]
        for form in np.unique(forms[self._same_lemma[forms] == _NOT_SEEN]).tolist():
            lower = corpus.forms.strings[form].lower()
            endings = (each for ending, each in self._endings.items() if lower.endswith(ending))
            self._of_ending[form] = next(endings, _NO_CLASS)
            self._same_lemma[form] = corpus.lemmas.ids.get(lower, -1)  # last, as another thread may look
        return np.where(
            self._same_lemma[forms] == corpus.lemma[tokens], self._base_form, self._of_ending[forms]
        )


def ids_in_any_case(forms: Vocabulary, words: Iterable[str]) -> list[int]:
    """The ids of the forms that are these words in small letters, with a capital, or all in capitals."""
    spellings = (each for word in words for each in (word, word.capitalize(), word.upper()))
    return [forms.ids[each] for each in spellings if each in forms.ids]


def _word_sets(profile: Profile) -> dict[str, list[str]]:
    reflexives = profile.reflexives | profile.personal_reflexives
    return {"REFLEXIVE": sorted(reflexives), "PARTICLE": sorted(profile.particles)}


@functools.cache
def _compile(profile: Profile) -> tuple[LinkRules, dict[str, int]]:
    """The automaton, and the number of each class that is no tag."""
    tags = {tag.name: int(tag) for tag in Tag} | {"GOVERNED": GOVERNED}
    rules = list(_parse(profile))
    names = dict.fromkeys(name for _, _, items in rules for item in items for name in item.names)
    own = {name: number for number, name in enumerate((n for n in names if n not in tags), _NO_CLASS + 1)}
    known = {*_MARKS, *_word_sets(profile), _BASE_FORM}
    if unknown := [name for name in own if name.isupper() and name not in known]:
        raise _fault(profile, f"{unknown[0]} is no class")
    if len(own) > 255 - _NO_CLASS or any(
        sum(len(items) for side, _, items in rules if side == each) > MAX_ITEMS for each in (0, 1)
    ):
        raise _fault(profile, f"there are more than {MAX_ITEMS} items for one side, or too many lemmas")
    named, last = np.zeros((2, _NO_CLASS + 1 + len(own)), np.int64), np.zeros((2, 3), np.int64)
    negated, first, optional, repeated, used = np.zeros((5, 2), np.int64)
    for side, condition, items in rules:
        first[side] |= 1 << used[side]
        for item in items:
            bit = 1 << used[side]
            named[side, [(tags | own)[name] for name in item.names]] |= bit
            negated[side] |= bit * item.negated
            optional[side] |= bit * bool(item.times)
            repeated[side] |= bit * (item.times == "*")
            used[side] += 1
        last[side, condition] |= bit
    return LinkRules(named, negated, first, optional, repeated, last, profile.verb_last), own


def _parse(profile: Profile) -> Iterator[tuple[int, int, list[_Item]]]:
    """Each rule's side, condition and items, as LinkRules has them."""
    for line in map(str.strip, profile.moves.splitlines()):
        if not line or line.startswith("#"):
            continue
        text, _, condition = line.partition(" if ")
        items = [_item(profile, each) for each in text.split()]
        roles = "".join(item.role or "." for item in items)
        side = int(roles.find("[") < roles.find("<"))
        items, roles = (items[::-1], roles[::-1]) if side else (items, roles)
        items = [*[_ANY] * (roles[0] != "."), *items, *[_ANY] * (roles[-1] != ".")]
        is_sound = re.fullmatch(r"\.?<\.*\[\.?", roles) and condition in _CONDITIONS
        if not is_sound or any(item.times for item in items[:2] + items[-2:]):
            raise _fault(profile, f"{line[:60]!r} is no rule")
        yield side, _CONDITIONS.index(condition), items


def _item(profile: Profile, text: str) -> _Item:
    if not (found := _ITEM.fullmatch(text)):
        raise _fault(profile, f"{text[:60]!r} is no item")
    names = list(filter(None, found["names"].split("|")))
    return _Item(found["role"], bool(found["negated"]) or not names, names, found["times"])


def _fault(profile: Profile, cause: str) -> InputError:
    return InputError(f"the moves of {profile.lang}: {cause}; {GENERAL / PROFILE_FILE} shows their form")
