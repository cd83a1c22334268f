"""English tokens."""

import regex

_ABBREVIATIONS = frozenset(
    """mr mrs ms messrs dr prof rev hon st mt ft gen col lt sgt capt maj adm gov sen rep pres jr sr inc
    corp co ltd bros dept univ assn ave blvd rd vs etc al approx cf fig figs eq vol pp ch jan feb apr
    aug sept oct nov dec calif fla""".split()
)
_LETTERS = r"[\p{L}\p{M}\p{N}]"
_TOKEN = regex.compile(
    rf"""(?:https?://|www\.)\S*[\w/]
    | (?<![\w.+-])[\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+
    | (?:\p{{L}}{{1,2}}\.)(?:\p{{L}}\.)+ | \p{{L}}(?:\.\p{{L}})+(?!{_LETTERS})
    | \d+(?:[.,:/]\d+)+{_LETTERS}*
    | (?<!{_LETTERS})'[sS](?!{_LETTERS}|')
    | {_LETTERS}+(?:['&_]{_LETTERS}+)*
    | (\S)\1*""",
    regex.VERBOSE,
)
_CLITIC = regex.compile(r"(?<=.)(?:n't|'(?:s|re|ve|ll|d|m))$", regex.IGNORECASE)

# In capitals, these open a sentence after an abbreviation.
STOP_WORDS = frozenset(
    """the a an this that these those it he she they we i you there but and or so yet in on at for with
    by as if when while after before although however his her its their our my what who why how""".split()
)


def split_piece(piece: str) -> list[tuple[int, int]]:
    """The token spans of normalised text that holds no space."""
    if piece.isalpha():
        return [(0, len(piece))]
    if piece[-1] == "." and (word := piece[:-1]).isalpha():
        if word.lower() in _ABBREVIATIONS or (len(word) == 1 and word.isupper() and word != "I"):
            return [(0, len(piece))]
        return [(0, len(word)), (len(word), len(piece))]
    spans = []
    for token in _TOKEN.finditer(piece):
        start, end = token.span()
        if clitic := _CLITIC.search(token[0]):
            spans += [(start, start + clitic.start()), (start + clitic.start(), end)]
        else:
            spans.append((start, end))
    return spans
