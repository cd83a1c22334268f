"""What two spellings of an expression must share to count as the same."""

import functools

import regex
import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from mwe_align.languages.profile import profile_of
from mwe_align.patterns.notation import mark_slots

Key = tuple[str, ...]

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_LONGEST_WORD = 100


def key_of(expression: str, lang: str) -> Key:
    """An expression's lemmas, without slots, punctuation, or the articles that stand for a slot.

    `made a decision` gives `("make", "decision")`. The lemmas are simplemma's and not our analyser's, so that
    another tool's list is scored as fairly as ours.
    """
    profile, text = profile_of(lang), mark_slots(expression).lower()
    words = _WORD.findall(
        _possessive(profile.possessive_clitic).sub("", text) if profile.possessive_clitic else text
    )
    if not profile.spaces:  # tools disagree on where the words end
        return tuple("".join(words))
    if profile.omits_slots and len(words) > 2:
        optional = profile.articles | profile.possessives
        words[1:-1] = [word for word in words[1:-1] if word not in optional]
    return tuple([_lemma(word, profile.code) for word in words])


@functools.cache
def _possessive(clitic: str) -> regex.Pattern[str]:
    return regex.compile(rf"(?<=\w) ?{regex.escape(clitic)}\b")


@functools.lru_cache(1 << 18)
def _lemma(word: str, lang: str) -> str:
    known = lang in SUPPORTED_LANGUAGES and len(word) <= _LONGEST_WORD
    return simplemma.lemmatize(word, lang=lang).lower() if known else word
