"""Where words begin and end, in any script and with no tagger."""

from itertools import accumulate

import regex

UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED_LETTERS = regex.compile(f"[{UNSPACED_SCRIPTS}]+")
# Nothing here divides these scripts into words.
LOOSE_LETTER = regex.compile(r"[\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
# The punctuation that a span may begin with, as in `$5` or `(sic)`, and that it may end with.
OPENING_MARK = regex.compile(r"[\p{Ps}\p{Pi}\p{Sc}\"'¿¡#@§]")
CLOSING_MARK = regex.compile(r"[^\p{Ps}\p{Pd}/]")

_LETTERS = rf"[[\w\u00ad]--[{UNSPACED_SCRIPTS}]]+"
WORD_OR_MARK = regex.compile(
    r"(?=\S)(?:[A-Za-z]++(?= )"  # the commonest case of the next line, which is slower
    rf"|{_LETTERS}(?:(?:['’](?![sS]\b)|(?<=\d)[.,](?=\d)){_LETTERS})*"
    r"|(?<=\w)['’][sS]\b"
    r"|\X)",  # a punctuation mark, or a letter of a script that has no spaces
    regex.VERSION1,
)
LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}]")
_DIVISIBLE = regex.compile(r"(\p{Han}+)|\p{Katakana}[\p{Katakana}ー]*")

Chars = tuple[int, int]  # a half-open range of code points


def word_ranges(text: str) -> list[Chars]:
    """The start and end of each word and punctuation mark. In Chinese or Thai, that of each character."""
    return [found.span() for found in WORD_OR_MARK.finditer(text, concurrent=False)]


def unspaced_joints(text: str) -> set[int]:
    """The characters that continue a Chinese word, by jieba, or katakana: `{1, 3}` for `我们喜欢`."""
    joints = set[int]()
    for found in () if text.isascii() else _DIVISIBLE.finditer(text):
        import rjieba

        lengths = map(len, rjieba.cut(found[0]) if found[1] else ())
        joints |= set(range(*found.span())).difference(accumulate(lengths, initial=found.start()))
    return joints
