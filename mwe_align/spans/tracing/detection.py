"""Which languages a form speaks for, so that each pair can tell its own."""

import functools

import regex

from mwe_align.base.settings import Analysis
from mwe_align.languages.profile import Profile, known_profiles
from mwe_align.spans.tracing.senses import folded, function_words
from mwe_align.text.spelling import fold_case


@functools.cache
def languages() -> list[Profile]:
    """Those that a pair may be taken for. The default one comes first, and so wins a tie."""
    listed = (each for each in known_profiles() if each.function_words or each.script)
    return sorted(listed, key=lambda each: each.lang != Analysis.lang)


def language_bits(form: str) -> int:
    """A bit for each of the `languages` that lists a form or, if none does, that has its script."""
    bits, word = _bits_by_word(), fold_case(form)
    found = bits.get(word, 0)
    for part in word.split("'") if "'" in word else ():
        found |= bits.get(part, 0)
    return found or (0 if form.isascii() else _bits_by_script(form[0]))


@functools.cache
def _bits_by_word() -> dict[str, int]:
    bits: dict[str, int] = {}
    for number, profile in enumerate(languages()):
        numbers = frozenset(
            word for word, gloss in profile.quantities if gloss[0].isdigit() and len(word) > 1
        )
        for word in function_words(profile) | folded(profile.negations | numbers):
            bits[word] = bits.get(word, 0) | 1 << number
    return bits


@functools.cache
def _bits_by_script(letter: str) -> int:
    return sum(
        1 << number
        for number, profile in enumerate(languages())
        if any(regex.match(rf"\p{{Script={script}}}", letter) for script in profile.script)
    )
