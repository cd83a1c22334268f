"""Notices text that plainly is not in the language that the user named."""

import functools
from collections import Counter

import regex

from mwe_align.base.settings import ANY_LANGUAGE
from mwe_align.languages.profile import Profile, known_profiles
from mwe_align.text.analysis.language import Language
from mwe_align.text.spelling import normalise

_SAMPLE_CHARACTERS = 6000
_FEWEST_WORDS = 30
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_SCRIPT_SHARE = 0.3
_SURE_SHARE = 0.25  # with so many of its own common words, no other language need be read
_FAIR_SHARE = 0.1
_RIVAL_LEAD = 1.8  # times as many common words as the named language has
_LONG_WORD = 10  # characters


def other_language(text: str, language: Language) -> str | None:
    """If `text` plainly is not in `language`, the end of a notice that says so, and otherwise None.

    An example is `looks more like de; try --lang de`. Only a sample from the middle of the text is read.
    """
    profile, low = language.profile, max(0, (len(text) - _SAMPLE_CHARACTERS) // 2)
    sample = text[low : low + _SAMPLE_CHARACTERS]
    if profile.lang == ANY_LANGUAGE or _fits_at_a_glance(sample, profile):
        return None
    words = _WORD.findall(normalise(sample).lower())
    letters, counts = "".join(words), Counter(words)
    if len(letters) < _FEWEST_WORDS:
        return None
    own = sum(counts[word] for word in _common_words(profile) & counts.keys()) / len(words)
    if not profile.common_words:
        own = sum(count for word, count in counts.items() if language.is_stop_word(word, word)) / len(words)
    if own >= _SURE_SHARE:
        return None
    if _script_share(letters, profile) < _SCRIPT_SHARE:
        # Of languages that share a script, the one that needs fewer scripts for the same letters.
        unspaced = sorted(
            (each for each in known_profiles() if not each.spaces), key=lambda each: len(each.script)
        )
        best = max(unspaced, key=lambda each: round(_script_share(letters, each), 1))
        if _script_share(letters, best) > _SCRIPT_SHARE:
            return f"looks like {best.name}; try --lang {best.lang}"
    if len(words) < _FEWEST_WORDS:
        return None
    common = {each.lang: _common_words(each) & counts.keys() for each in known_profiles() if each.spaces}
    shares = {code: sum(counts[word] for word in found) / len(words) for code, found in common.items()}
    code = max(shares, key=shares.__getitem__)
    if len(common[code]) >= 4 and shares[code] > max(0.12, _RIVAL_LEAD * own):
        return f"looks more like {code}; try --lang {code}"
    if profile.script and _script_share(letters, profile) < _SCRIPT_SHARE:
        return "is in another script; name its language with --lang"
    if profile.common_words and profile.spaces and own < 0.02 and len(counts) > 100:
        return "has almost none of that language's common words; check --lang"
    return None


def _fits_at_a_glance(sample: str, profile: Profile) -> bool:
    """A quick test that most text in the right language passes, as a corpus may have many small files."""
    words = sample.lower().split()
    size = max(len(words), len(sample) / _LONG_WORD)  # a script without spaces has more words than it shows
    own = sum(map(_common_words(profile).__contains__, words))
    return own >= _SURE_SHARE * size or (
        own >= _FAIR_SHARE * size and sum(map(_all_common_words().__contains__, words)) <= _RIVAL_LEAD * own
    )


@functools.cache
def _common_words(profile: Profile) -> frozenset[str]:
    return frozenset(word.strip("'") for word in profile.common_words)


@functools.cache
def _all_common_words() -> frozenset[str]:
    return frozenset[str]().union(*map(_common_words, known_profiles()))


def _script_share(letters: str, profile: Profile) -> float:
    scripts = "|".join(rf"\p{{Script={script}}}" for script in profile.script)
    return len(regex.findall(scripts, letters)) / len(letters) if scripts else 0.0
