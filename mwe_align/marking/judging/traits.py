"""What the judge knows of each word of a text, as a row of numbers."""

import functools
import re
from enum import IntEnum
from zlib import crc32

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.tags import Tag
from mwe_align.kernels.links import INNER
from mwe_align.languages.profile import Profile
from mwe_align.patterns.words import Words
from mwe_align.text.corpus import Corpus
from mwe_align.text.parts import Lookup


class Trait(IntEnum):
    """The columns. A barrier has the tag PUNCT and, inside a sentence, its mark as a lemma."""

    TAG = 0
    LEMMA = 1  # a hash
    CASE = 2  # a Case, plus OPENING for the first word of a sentence or a quotation
    KNOWN = 3  # 1 if dictionaries have it as a common word, 2 as a name, 3 as both
    RARITY = 4  # from 0 for `the` to RAREST
    SENSE = 5  # WordNet's class of the noun, such as food or act
    ENDING = 6  # a hash of its last three letters
    INFLECTED = 7
    HYPHEN = 8  # whether one stands before it
    OBSTACLE = 9  # how surely it parts two words when it stands between them
    SETTING = 10  # the sentence has no capital, a few, many, or little else
    MATTER = 11  # a noun is ABSTRACT, a person or CONCRETE
    TIE = 12  # how the lexicon joins it to an earlier word; the Scout fills this in


class Case(IntEnum):
    """How a word is written."""

    SMALL = 0
    DIGITS = 1
    NO_WORD = 2  # `@user`, `&`, an address
    CAPITAL = 3  # this and the rest have one
    CAPITALS = 4
    INITIAL = 5
    MIXED = 6  # `iPhone`, `B52`


OPENING, RAREST = 8, 7
_PARTING = [[Tag.NOUN, Tag.PROPN], [Tag.ADP], [Tag.AUX], [Tag.CCONJ, Tag.SCONJ], [Tag.VERB], [Tag.PUNCT]]
_OBSTACLE = np.select([np.isin(list(Tag), tags) for tags in _PARTING], range(1, len(_PARTING) + 1))
ABSTRACT, _PERSON, CONCRETE = 1, 2, 3
_MATTER = np.full(32, ABSTRACT)  # by WordNet's number for a class
_MATTER[0], _MATTER[18] = 0, _PERSON  # the first stands for no class
_MATTER[[5, 6, 8, 13, 17, 20, 27]] = CONCRETE  # animal, artifact, body, food, object, plant, substance
_OPENERS = frozenset('"“„«:')
_NO_WORD = re.compile(r"^\W|[@;]|://|^www\.")


def word_facts(known: int, rarity: int, sense: int) -> int:
    """One number for these traits of a word, as a language's file has it."""
    return known | (RAREST - rarity) << 2 | sense << 5


class TraitTable:
    """Call it with a corpus and its Words, for [word, Trait]. It looks at each form and lemma once."""

    def __init__(self, profile: Profile, facts: dict[str, str]) -> None:
        self._profile, salt = profile, crc32(profile.code.encode())  # German `die` is not English `die`

        def key(word: str) -> int:
            return crc32(word.encode(errors="surrogatepass"), salt) >> 1

        @functools.lru_cache(1 << 14)
        def ending(letters: str) -> int:
            return (key(letters) & 0xFFFF) << 8

        def of_form(form: str) -> int:
            lower = form.lower()
            return _case(form, lower) | (int(facts.get(lower, 0)) & 31) << 3 | ending(lower[-3:])

        self._form, self._form_key = Lookup(of_form), Lookup(lambda form: key(form.lower()))
        self._lemma = Lookup(lambda lemma: int(facts.get(lemma, 0)) >> 5 << 1 | (lemma in _OPENERS))
        self.key, self._lemma_key = key, Lookup(key)

    def __call__(self, corpus: Corpus, words: Words) -> Ints:
        token, tag = words.token, words.tag
        is_word, is_inner = token >= 0, words.links & INNER > 0
        lemma = words.lemma.copy()
        lemma[is_inner] = corpus.lemma[token[np.flatnonzero(is_inner) - 1] + 1]
        form = corpus.form[token]
        of_form, of_lemma = self._form(corpus.forms)[form] * is_word, self._lemma(corpus.lemmas)[lemma]
        case, keys = of_form & 7, self._lemma_key(corpus.lemmas)[lemma]
        # A sentence's end has the value -1, and so the bit of an opening mark too.
        opens = is_word & np.roll(~is_word & (of_lemma & 1 > 0), 1)
        if self._profile.capital_nouns:
            case[(case == Case.CAPITAL) & (tag == Tag.NOUN)] = Case.SMALL
        columns = (
            tag,
            keys,
            case + OPENING * opens,
            of_form >> 3 & 3,
            RAREST - (of_form >> 5 & 7),
            sense := (of_lemma >> 1) * is_word,
            of_form >> 8,
            is_word & (self._form_key(corpus.forms)[form] != keys),
            is_word & (corpus.tag[np.maximum(token - 1, 0)] == Tag.HYPHEN) & np.roll(is_word, 1),
            _OBSTACLE[tag],
            _setting(case >= Case.CAPITAL, is_word, np.cumsum(words.ends_sentence)),
            _MATTER[sense] * (tag == Tag.NOUN),
            np.zeros_like(tag),
        )
        return np.ascontiguousarray(np.array(columns, np.int32).T)


def _case(form: str, lower: str) -> int:
    if not form.isalpha() and _NO_WORD.search(form):
        return Case.NO_WORD
    if form == lower:
        return Case.DIGITS if form[:1].isdigit() else Case.SMALL
    if len(form.rstrip(".")) == 1:
        return Case.INITIAL
    if form.istitle() and form.rstrip(".").replace("-", "").isalpha():
        return Case.CAPITAL
    return Case.CAPITALS if form.isupper() and not any(map(str.isdigit, form)) else Case.MIXED


def _setting(has_capital: Flags, is_word: Flags, sentence: Ints) -> Ints:
    capitals, size = np.bincount(sentence, has_capital), np.bincount(sentence, is_word)
    setting: Ints = (capitals > 0) * 1 + (capitals > 0.5 * size) + (capitals > 0.8 * size)
    return setting[sentence]
