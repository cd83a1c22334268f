"""Notices text that plainly is not in the language that the user named."""

import re
from collections import Counter

from mwe_align.analysis.language import Language
from mwe_align.text.spelling import normalise

_SAMPLE_CHARACTERS = 6000
_FEWEST_WORDS = 30
_WORD = re.compile(r"[^\W\d_]+")
_COMMON_WORDS = {
    code: frozenset(words.split())
    for code, words in {
        "en": "the of and to in a is that for it was with on as be by this are at from have not he they we",
        "fr": "de la le et les des l d à en un une du est que qui dans pour par au il sur pas ne ce qu a se",
        "de": "der die und in den von zu das mit sich des auf für ist im dem nicht ein eine als auch es er",
        "es": "de la que el en y a los se del las un por con no una su para es al lo como más",
        "it": "di e il la che in a per un è del non una con le si da i della dei al sono l nel",
        "pt": "de a o que e do da em um para é com não uma os no se na por mais as dos ao",
        "nl": "de van het een en in is dat op te zijn voor met die niet aan er om ook als",
        "ru": "и в не на с что по а как это из к он о у за от но для",
    }.items()
}
# The name of a script, its letters, and the languages that use it. Kana come first, as Japanese has both.
_SCRIPTS = (
    ("Japanese", re.compile("[\u3040-\u30ff]"), ("ja",)),
    ("Chinese", re.compile("[\u3400-\u9fff]"), ("zh", "ja")),
    ("Korean", re.compile("[\uac00-\ud7af]"), ("ko",)),
    ("Thai", re.compile("[\u0e00-\u0e7f]"), ("th",)),
)
_LATIN = re.compile("[a-z\u00df-\u024f]")


def other_language(text: str, language: Language) -> str | None:
    """If `text` plainly is not in `language`, the end of a notice that says so, and otherwise None.

    An example is `looks more like de; try --lang de`. Only a sample from the middle of the text is read.
    """
    low = max(0, (len(text) - _SAMPLE_CHARACTERS) // 2)
    words = _WORD.findall(normalise(text[low : low + _SAMPLE_CHARACTERS]).lower())
    letters = "".join(words)
    if len(letters) < _FEWEST_WORDS or language.code == "xx":
        return None
    for script, letter, codes in _SCRIPTS:
        if len(letter.findall(letters)) > 0.3 * len(letters):
            return None if language.code in codes else f"looks like {script}; try --lang {codes[0]}"
    if len(words) < _FEWEST_WORDS:
        return None
    counts = Counter(words)
    common = {code: [word for word in known if word in counts] for code, known in _COMMON_WORDS.items()}
    shares = {code: sum(counts[word] for word in found) / len(words) for code, found in common.items()}
    own = shares.get(language.code)
    if own is None:
        own = sum(count for word, count in counts.items() if language.is_stop_word(word, word)) / len(words)
    best = max(shares, key=lambda code: shares[code])
    if len(common[best]) >= 4 and shares[best] > max(0.12, 1.8 * own):
        return f"looks more like {best}; try --lang {best}"
    if (
        language.code in _COMMON_WORDS
        and language.code != "ru"
        and len(_LATIN.findall(letters)) < 0.3 * len(letters)
    ):
        return "is in another script; name its language with --lang"
    if language.code in _COMMON_WORDS and own < 0.04 and len(counts) > 100:
        return "has almost none of that language's common words; check --lang"
    return None
