"""Undoes what a page or a terminal did to words: line ends and colour codes inside and around them."""

import functools
import re

from mwe_align.base.errors import InputError
from mwe_align.text.analysis.language import load_language
from mwe_align.text.spelling import UNSPACED_LETTER, normalise

HIDDEN = "\u2060"  # which `normalise` drops
_HYPHENS = "-‐־֊\u00ad"
_LINE_END = r"[ \t]*+\r?\n[ \t\u3000]*+"
_AFTER_HYPHEN = re.compile(rf"[{_HYPHENS}](?<=\w.){_LINE_END}(?=(\w{{1,60}}))")
_BETWEEN_UNSPACED = re.compile(rf"(?<={UNSPACED_LETTER}){_LINE_END}(?={UNSPACED_LETTER})")
_LETTER_SPACING = re.compile(rf"(?<={UNSPACED_LETTER}) (?={UNSPACED_LETTER})")
_LAST_WORD = re.compile(r"\w*$")
_LONGEST_WORD, _SYLLABLE = 60, 3  # in letters
_CONJUNCTIONS = frozenset(["and", "or", "to", "und", "oder", "et", "ou"])  # as in `pre- and post-war`
_COLOUR_CODES = re.compile(r"(?:\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\(B))++")
_INSIDE_WORD = re.compile(r"[\w'’/+#-]")


def plain_text(text: str, lang: str) -> str:
    """Some of a sentence on one line, without colour codes or broken words: `inter-⏎est` is `interest`."""
    text = hide_breaks_in_words(_COLOUR_CODES.sub("", text), lang)
    return " ".join(normalise(text).replace("\u200b", " ").split())


def visible_end(text: str, end: int) -> int:
    """The end of a word, without what was hidden between it and the next. A hyphen must still touch that."""
    visible = end
    while 1 < visible < len(text) and text[visible - 1] == HIDDEN:
        visible -= 1
    return visible if text[visible - 1].isalnum() else end


def hide_colour_codes(text: str) -> str:
    """Replace each code by as many spaces or, inside a word, invisible characters, so that offsets stay."""

    def hidden(codes: re.Match[str]) -> str:
        return (HIDDEN if _INSIDE_WORD.match(text, codes.end()) else " ") * len(codes[0])

    return _COLOUR_CODES.sub(hidden, text) if "\x1b" in text else text


def hide_letter_spacing(text: str, hidden: str = HIDDEN) -> str:
    """Replace each single space between two Chinese or Japanese letters, as a PDF leaves them: `自 由`."""
    return _LETTER_SPACING.sub(hidden, text)


def hide_breaks_in_words(wrapped: str, lang: str) -> str:
    """Replace each line end inside a word by as many invisible characters, so that offsets stay.

    The hyphen before it goes too if only the line end put it there: `inter-⏎est`, but not `long-⏎term`.
    """

    def hidden(found: re.Match[str]) -> str:
        before = _LAST_WORD.search(wrapped, max(found.start() - _LONGEST_WORD, 0), found.start())
        assert before
        left, right = normalise(before[0]), normalise(found[1])
        if found[0][0] == "\u00ad" or _is_one_word(left, right, lang):
            return HIDDEN * len(found[0])
        return found[0] if right in _CONJUNCTIONS else found[0][0] + HIDDEN * (len(found[0]) - 1)

    if "\n" not in wrapped:
        return wrapped
    wrapped = _AFTER_HYPHEN.sub(hidden, wrapped)
    return wrapped if wrapped.isascii() else _BETWEEN_UNSPACED.sub(lambda end: HIDDEN * len(end[0]), wrapped)


@functools.lru_cache(1 << 16)
def _is_one_word(left: str, right: str, lang: str) -> bool:
    """Whether two parts are the syllables of one word, by the language's dictionary if it has one."""
    whole = left + right
    if min(len(left), len(right)) < 2 or not whole.isalpha() or not (whole[1:].islower() or whole.isupper()):
        return False
    if left[-1] == right[0] and right[0] in "aeiou":  # no syllable ends there: `re-enter`
        return False
    try:
        knows = load_language(lang, False).knows
    except InputError:  # tagged input and spaCy pipelines come in more languages than the tools do
        return False
    if not knows or knows(f"{left}-{right}"):
        return False
    if knows(whole):
        return True
    is_compound = knows(right) and (len(left) > _SYLLABLE or knows(left))
    return not (is_compound or whole.isupper() or right in _CONJUNCTIONS)
