"""Where words begin and end, in any script and with no tagger."""

import regex

UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED_LETTERS = regex.compile(f"[{UNSPACED_SCRIPTS}]+")
# Nothing here divides these scripts into words.
LOOSE_LETTER = regex.compile(r"[\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
# The punctuation that a span may begin with, as in `$5` or `(sic)`, and that it may end with.
OPENING_MARK = regex.compile(r"[\p{Ps}\p{Pi}\p{Sc}\"'¿¡#@§]")
CLOSING_MARK = regex.compile(r"[^\p{Ps}\p{Pd}/]")

_LETTER = rf"[[\w\u00ad]--[_{UNSPACED_SCRIPTS}]]"
WORD_OR_MARK = regex.compile(
    r"(?=\S)(?:[A-Za-z]++(?= )"  # the commonest case of a word, and quicker than the general one
    r"|[A-Za-z](?:\.[A-Za-z])++(?!\w)\.?"
    rf"|(?:(?<![\w.])\.(?=\d))?{_LETTER}+(?:(?:['’](?![sS]\b)|(?<=\d)[.,٫٬](?=\d)|_+){_LETTER}+)*"
    r"|(?<=\w)['’][sS]\b"
    r"|</?[a-z]{1,10}\d?/?>|[-=]>|[<>]="
    r"|\X)",  # a punctuation mark, or a letter of a script that has no spaces
    regex.VERSION1,
)
LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}]")

Chars = tuple[int, int]  # a half-open range of code points


def word_ranges(text: str) -> list[Chars]:
    """The start and end of each word and punctuation mark. In Chinese or Thai, that of each character."""
    return [found.span() for found in WORD_OR_MARK.finditer(text, concurrent=False)]
