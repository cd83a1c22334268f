"""What two spellings of an expression must share to count as the same."""

import functools

import regex
import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from mwe_align.languages.files import UNSPACED_LANGUAGES, word_list
from mwe_align.patterns.parser import mark_slots

Key = tuple[str, ...]

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_POSSESSIVE = regex.compile(r"(?<=\w) ?'s\b")
_LONGEST_WORD = 100


def key_of(expression: str, lang: str) -> Key:
    """An expression's lemmas, without slots, punctuation, or English articles and possessives inside it.

    `made a decision` gives `("make", "decision")`. The lemmas are simplemma's and not our analyser's, so that
    another tool's list is scored as fairly as ours.
    """
    text = mark_slots(expression).lower()
    words = _WORD.findall(_POSSESSIVE.sub("", text) if lang == "en" else text)
    if lang in UNSPACED_LANGUAGES:  # tools disagree on where the words end
        return tuple("".join(words))
    if lang == "en" and len(words) > 2:
        words[1:-1] = [word for word in words[1:-1] if word not in _optional_words()]
    return tuple([_lemma(word, lang) for word in words])


@functools.cache
def _optional_words() -> frozenset[str]:
    return word_list("en", "possessives") | {"a", "an", "the"}


@functools.lru_cache(1 << 18)
def _lemma(word: str, lang: str) -> str:
    known = lang in SUPPORTED_LANGUAGES and len(word) <= _LONGEST_WORD
    return simplemma.lemmatize(word, lang=lang).lower() if known else word
