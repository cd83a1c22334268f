"""What the spelling of a form and its dictionary entry say about it, as hashed features."""

import itertools
import math
import re
import unicodedata
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple
from zlib import crc32

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.kernels.dictionary import hash_affixes, hash_lines
from mwe_align.languages.profile import Profile
from mwe_align.text.analysis.dictionary import NO_LEMMA, Dictionary, as_lines
from mwe_align.text.analysis.outside_tools import JIEBA, jieba_classes

WORD_ROWS = 1 << 17  # of the weights for these features
SMALL, CAPITAL_FIRST, CAPITALS = range(3)
_MOST_RESPELLINGS = 400
_LONGEST_WORD = 40
_OWN_FULL_STOP = re.compile(r"\.(?<=.\.)$", re.MULTILINE)
_MIX = 0x2545F4914F6CDD1D


class LookedUp(NamedTuple):
    """What the dictionary has for some forms. Each field has a cell for each form."""

    words: list[str]  # in lower case, folded, and with the accents that capitals lost
    small: Ints  # the id of the lemma, if the word is written in small letters
    capital: Ints  # the same, if it is written with a capital


class WordFeatures(NamedTuple):
    """The features of some forms. The last three are [feature, form], and name rows of the weights."""

    word: Ints  # a hash of the form, whatever its case
    suffix: Ints  # a hash of its last three letters
    case: Ints  # SMALL, CAPITAL_FIRST or CAPITALS
    uncased: Ints  # the features that ignore letter case
    as_written: Ints  # those that depend on it
    as_small: Ints  # what `as_written` would be for the form in small letters


def look_up(forms: Sequence[str], dictionary: Dictionary, profile: Profile) -> LookedUp:
    """Look forms up in small letters and with a capital, restoring accents: `ETE` is found as `été`."""
    text = profile.fold(profile.lower(as_lines(forms).decode("utf-8", "surrogatepass")))
    words = _OWN_FULL_STOP.sub("", text).split("\n")[:-1]
    may_lack_accents = forms if profile.accents_lost_in_capitals else ()
    bare = [row for row, form in enumerate(may_lack_accents) if form[:1].isupper()]
    usual = {row: dictionary.accents[words[row]] for row in bare if words[row] in dictionary.accents}
    for row, word in usual.items():
        if forms[row].isupper() or word[1:] == words[row][1:]:
            words[row] = word
    small, capital = _lemmas(words, dictionary)
    if article := profile.bound_article:  # the dictionary has few words with it
        without = dictionary.lemmas_of([word.removeprefix(article) for word in words])
        small = np.where(small == NO_LEMMA, without, small)
    if bare:
        is_unknown = ((small == NO_LEMMA) & (capital == NO_LEMMA)).tolist()
        unknown = [row for row in bare if is_unknown[row] and row not in usual]
        accented = _accented(profile)
        tries = [(row, word) for row in unknown for word in _respellings(forms[row], words[row], accented)]
        found = _lemmas([word for _, word in tries], dictionary)
        for at in reversed(np.flatnonzero(np.maximum(*found) != NO_LEMMA).tolist()):
            row, words[tries[at][0]] = tries[at]
            small[row], capital[row] = found[0][at], found[1][at]
    return LookedUp(words, small, capital)


def without_accents(word: str, profile: Profile) -> str:
    """A word in lower case, without the accents that it may lose in capitals."""
    return word.translate({ord(each): _base(each) for each in profile.accents_lost_in_capitals})


def _lemmas(words: list[str], dictionary: Dictionary) -> tuple[Ints, Ints]:
    return dictionary.lemmas_of(words), dictionary.lemmas_of(list(map(str.capitalize, words)))


def _base(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0]


def _accented(profile: Profile) -> dict[str, str]:
    choices: dict[str, str] = {}
    for letter in profile.accents_lost_in_capitals:
        choices[_base(letter)] = choices.get(_base(letter), _base(letter)) + letter
    return choices


def _respellings(form: str, word: str, accented: dict[str, str]) -> list[str]:
    """The word with each choice of accents on the letters that the form has as capitals."""
    if len(word) > _LONGEST_WORD:
        return []
    if not form.isupper():
        return [letter + word[1:] for letter in accented.get(word[:1], "")[1:]]
    choices = [accented.get(letter, letter) for letter in word]
    while math.prod(map(len, choices)) > _MOST_RESPELLINGS:  # the profile has the commonest accents first
        longest = max(map(len, choices))
        choices = [each[: longest - 1] for each in choices]
    return list(map("".join, itertools.product(*choices)))[1:]


def word_features(
    forms: Sequence[str], entries: LookedUp, dictionary: Dictionary, profile: Profile
) -> WordFeatures:
    """The features of forms, from their spelling and from the `entries` that `look_up` gave for them."""
    words, small, capital = entries
    text = as_lines(words)
    word, affixes = hash_lines(text), hash_affixes(text)
    lemma = np.where(small != NO_LEMMA, small, capital)
    lemma_text = as_lines(dictionary.spell(lemma))
    lemma_affixes, whole_lemma = hash_affixes(lemma_text), hash_lines(lemma_text)
    own_id = dictionary.ids_of(words)
    endings, own_endings = dictionary.endings[lemma], dictionary.endings[own_id]
    if profile.dictionary == JIEBA:
        endings = np.array([crc32(jieba_classes(each).encode()) for each in words], np.int64)
    size, own_size, capital_size = map(_paradigm_size, (endings, own_endings, dictionary.endings[capital]))
    known = (small != NO_LEMMA) + 2 * (capital != NO_LEMMA) + 4 * (lemma == own_id) + 8 * (small == capital)
    letters = np.fromiter(map(len, words), np.int64, len(words)).clip(max=8)
    has_capital = np.fromiter(map(str.isupper, map(itemgetter(slice(1)), forms)), bool, len(forms))
    is_upper = np.fromiter(map(str.isupper, forms), bool, len(forms))
    is_upper &= np.fromiter(map(len, forms), np.int64, len(forms)) > 1
    case = np.where(has_capital, np.where(is_upper, CAPITALS, CAPITAL_FIRST), SMALL)
    is_alpha = np.fromiter(map(str.isalpha, words), np.int64, len(words))
    uncased = [
        word,
        whole_lemma,
        *affixes,
        _mixed(letters, is_alpha),
        _mixed(lemma_affixes[1], size),
        _mixed(lemma_affixes[2], known),
        _mixed(lemma_affixes[1], affixes[0], known),
        _mixed(lemma_affixes[2], affixes[2]),
        _mixed(size, own_size, affixes[0]),
        endings,
        own_endings,
        *(_mixed(endings >> shift & 255, size > 4) for shift in range(0, 64, 8)),
    ]

    def cased(case: Ints) -> Ints:
        parts = (word, known, affixes[1], _mixed(letters, is_alpha), _mixed(size, capital_size, known))
        return _rows([_mixed(case, part) for part in parts], len(uncased))

    return WordFeatures(word, affixes[2], case, _rows(uncased, 0), cased(case), cased(np.zeros_like(case)))


def _paradigm_size(endings: Ints) -> Ints:
    """About the logarithm of how many endings a lemma has."""
    size: Ints = np.searchsorted(
        [1, 2, 3, 4, 6, 9, 13, 19, 27], np.bitwise_count(endings.view(np.uint64)), "right"
    )
    return size


def _mixed(first: Ints, *others: np.ndarray) -> Ints:
    """One hash of several features, form by form."""
    for other in others:
        first = (first + 1) * _MIX + other
    return first


def _rows(features: Sequence[Ints], first_number: int) -> Ints:
    """Hash each feature's values to rows of the weights. Features are numbered, so that they hash apart."""
    rows = np.empty((len(features), len(features[0])), np.int32)
    for number, feature in enumerate(features):
        rows[number] = (feature * 64 + (first_number + number) ^ feature >> 31) * _MIX >> 40 & WORD_ROWS - 1
    return rows
