"""Finds the content words and numbers of a target that none of its sources has."""

import functools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import regex

from mwe_align.languages.profile import known_profiles, profile_of
from mwe_align.spans.words import UNSPACED_LETTERS, Chars
from mwe_align.text.spelling import fold_case, normalise

_NAME = regex.compile(r"\p{Lu}{2}|(?<=[\w,] )\p{Lu}\p{Ll}")  # `US` and `in May` hold no function word
_SAMPLE = 100  # tokens of the sources that help to tell the language
_TARGET_VOTES = 3  # for each of its function words, as the sources may be in another language


def unsupported_words(
    target: str,
    words: Sequence[Chars],
    sources: Sequence[str],
    source_tokens: Sequence[str],
    lang: str | None,
) -> Iterator[Chars]:
    """Yield those of a target's `words` that are no function words, and are in no source in any letter case.

    Without `lang`, the function words are those of the language that has most of them.
    """
    folded = [_fold(target[start:end]).split("'") for start, end in words]  # `d'eau` supports `l'eau`
    known = set(_fold(" ".join(set(source_tokens))).replace("'", " ").split())
    if lang is None:
        sample = _fold(" ".join(source_tokens[:_SAMPLE])).split()
        lang = _likeliest_language({part for parts in folded for part in parts}, set(sample))
    function_words = _function_words(lang) if lang else frozenset()
    whole = functools.cache(lambda: normalise("\n".join(sources)))
    for chars, parts in zip(words, folded, strict=True):
        new = set(filter(None, parts)) - known
        is_content = new - function_words or (new and _NAME.match(target, chars[0]))
        if is_content and not (UNSPACED_LETTERS.match(parts[0]) and parts[0] in whole()):
            yield chars


def _fold(text: str) -> str:
    return fold_case(normalise(text))


def _likeliest_language(target: Iterable[str], source: Iterable[str]) -> str | None:
    languages, votes = _languages_by_word(), Counter[str]()
    for words, weight in (target, _TARGET_VOTES), (source, 1):
        for word in languages.keys() & words:
            for lang in languages[word]:
                votes[lang] += weight
    return min(votes, key=lambda lang: (-votes[lang], lang), default=None)


@functools.cache
def _function_words(lang: str) -> frozenset[str]:
    profile = profile_of(lang)
    listed = profile.function_words or profile.common_words
    return frozenset(map(_fold, listed | profile.articles | profile.possessives))


@functools.cache
def _languages_by_word() -> dict[str, list[str]]:
    languages: dict[str, list[str]] = {}
    for profile in known_profiles():
        for word in _function_words(profile.lang):
            languages.setdefault(word, []).append(profile.lang)
    return languages
