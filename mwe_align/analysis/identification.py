"""Notices text that plainly is not in the language that the user named."""

from collections import Counter

import regex

from mwe_align.analysis.language import Language
from mwe_align.base.settings import ANY_LANGUAGE
from mwe_align.languages.profile import Profile, known_profiles
from mwe_align.text.spelling import normalise

_SAMPLE_CHARACTERS = 6000
_FEWEST_WORDS = 30
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_SCRIPT_SHARE = 0.3
_SURE_SHARE = 0.25  # with so many of its own common words, no other language need be read


def other_language(text: str, language: Language) -> str | None:
    """If `text` plainly is not in `language`, the end of a notice that says so, and otherwise None.

    An example is `looks more like de; try --lang de`. Only a sample from the middle of the text is read.
    """
    profile, low = language.profile, max(0, (len(text) - _SAMPLE_CHARACTERS) // 2)
    words = _WORD.findall(normalise(text[low : low + _SAMPLE_CHARACTERS]).lower())
    letters, counts = "".join(words), Counter(words)
    if len(letters) < _FEWEST_WORDS or profile.lang == ANY_LANGUAGE:
        return None
    own = sum(counts[word] for word in _common_words(profile, counts)) / len(words)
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
    common = {each.lang: _common_words(each, counts) for each in known_profiles() if each.spaces}
    shares = {code: sum(counts[word] for word in found) / len(words) for code, found in common.items()}
    code = max(shares, key=shares.__getitem__)
    if len(common[code]) >= 4 and shares[code] > max(0.12, 1.8 * own):
        return f"looks more like {code}; try --lang {code}"
    if profile.script and _script_share(letters, profile) < _SCRIPT_SHARE:
        return "is in another script; name its language with --lang"
    if profile.common_words and profile.spaces and own < 0.02 and len(counts) > 100:
        return "has almost none of that language's common words; check --lang"
    return None


def _common_words(profile: Profile, counts: Counter[str]) -> set[str]:
    return {word.strip("'") for word in profile.common_words} & counts.keys()


def _script_share(letters: str, profile: Profile) -> float:
    scripts = "|".join(rf"\p{{Script={script}}}" for script in profile.script)
    return len(regex.findall(scripts, letters)) / len(letters) if scripts else 0.0
