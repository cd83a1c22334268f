"""Cuts English text into tokens."""

import re

import regex

_ABBREVIATIONS = frozenset(
    """mr mrs ms messrs dr prof rev hon st mt ft gen col lt sgt capt maj adm gov sen rep pres jr sr inc
    corp co ltd bros dept univ assn ave blvd rd vs etc al approx cf fig figs eq vol pp ch jan feb apr
    aug sept oct nov dec calif fla""".split()
)
_TOKEN = r"""(?:https?://|www\.)\S*[\w/]
    | (?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+
    | (?:LETTER{1,2}\.)(?:LETTER\.)+ | LETTER(?:\.LETTER)+(?!INNER)
    | \d+(?:[.,:/]\d+)+INNER*
    | (?<!INNER)'[sS](?!INNER|')
    | INNER+(?:['&_]INNER+)*
    | (\S)\1*"""
_ANY_TOKEN = regex.compile(_TOKEN.replace("LETTER", r"\p{L}").replace("INNER", r"[\p{L}\p{M}\p{N}]"), regex.X)
# The same tokens from the standard library's engine, which is several times as fast.
_ASCII_TOKEN = re.compile(_TOKEN.replace("LETTER", "[a-zA-Z]").replace("INNER", "[a-zA-Z0-9]"), re.X | re.A)
_CLITIC = re.compile(r"(?<=.)(?:n't|'(?:s|re|ve|ll|d|m))$", re.IGNORECASE)

# In capitals, these open a sentence after an abbreviation.
STOP_WORDS = frozenset(
    """the a an this that these those it he she they we i you there but and or so yet in on at for with
    by as if when while after before although however his her its their our my what who why how""".split()
)


def split_piece(piece: str) -> list[tuple[int, int]]:
    """The start and end of each token in normalised text without spaces: `don't` gives `do` and `n't`."""
    if piece.isalpha():
        return [(0, len(piece))]
    if piece[-1] == "." and (word := piece[:-1]).isalpha():
        if word.lower() in _ABBREVIATIONS or (len(word) == 1 and word.isupper() and word != "I"):
            return [(0, len(piece))]
        return [(0, len(word)), (len(word), len(piece))]
    spans = []
    for token in (_ASCII_TOKEN if piece.isascii() else _ANY_TOKEN).finditer(piece):
        start, end = token.span()
        if "'" in token[0] and (clitic := _CLITIC.search(token[0])):
            spans += [(start, start + clitic.start()), (start + clitic.start(), end)]
        else:
            spans.append((start, end))
    return spans
