"""Words with a symbol in them, such as `C++`, `Node.js` and `A*`, stay whole under any tokenizer."""

import re
from bisect import bisect_left, bisect_right

import regex

Spans = list[tuple[int, int]]

_MAY_HAVE_ONE = re.compile(r"[_+#*]|\.\w")
# Only letters that have case, so that the word also ends where Chinese goes on without a space.
# A full stop before `The` or a number lacks its space, unless as in `v1.2` and `H.264`.
_SYMBOL_WORD = regex.compile(
    r"""(?<!INNER) (?:^\.(?=\p{Ll}{2}|\p{Lu}{2}))? \p{LC}INNER*+
    (?: (?: _ | \.(?=\p{Ll}|\p{Lu}{2}) | (?<=\d|\b\p{LC})\.(?=\d) ) INNER++ )*+
    (?: \+\+\d* | [+\#*] (?!INNER|[+\#*]) )?""".replace("INNER", r"[\p{LC}\p{Mn}\d]"),
    regex.X,
)
_EMPHASIS = r"(\*(?<![\w*]\*)[^\s*](?:[^*\n]%s){0,200}+(?<=\w))\*"
_IN_LINE, _IN_PARAGRAPH = re.compile(_EMPHASIS % ""), re.compile(_EMPHASIS % r"|\n(?![^\S\n]*\n)")
LONE_STAR = "＊"  # always a piece of its own, which `normalise` then spells `*`


def keep_symbols(text: str, spans: Spans) -> Spans:
    """Join the tokens of each word with a symbol: for `C++`, `[(0, 1), (1, 3)]` gives `[(0, 3)]`."""
    if len(spans) < 2 or not _MAY_HAVE_ONE.search(text):
        return spans
    starts, ends = zip(*spans, strict=True)
    merged: Spans = []
    done = 0
    for word in _SYMBOL_WORD.finditer(text):
        low, high = max(bisect_right(ends, word.start()), done), bisect_left(starts, word.end())
        if high - low > 1 and _MAY_HAVE_ONE.search(word[0]):
            merged += [*spans[done:low], (starts[low], ends[high - 1])]
            done = high
    return merged + spans[done:]


def has_symbol(form: str) -> bool:
    """Whether a form is a word with a symbol. It is then its own lemma, as `Node.js` is no plural."""
    return bool(_MAY_HAVE_ONE.search(form)) and _SYMBOL_WORD.fullmatch(form) is not None


def part_emphasis(text: str, wrapped: bool) -> str:
    """The text with a LONE_STAR at the end of each `*emphasis*`, so that its last word is not like `A*`."""
    return (_IN_PARAGRAPH if wrapped else _IN_LINE).sub(rf"\1{LONE_STAR}", text) if "*" in text else text
