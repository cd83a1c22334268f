"""Sentence boundaries and word-internal hyphens, from the spelling of tokens and their neighbours."""

import numpy as np

from mwe_align.arrays import Flags, Ints
from mwe_align.tags import Tag

_TERMINAL, _CLOSER, _ABBREVIATION, _CONTINUES, _OPENER, _DASH, _QUOTE, _ENDS_IN_S = (
    1 << bit for bit in range(8)
)
_TERMINALS = ".!?…。！？؟।։"
_CLOSERS = "\"')]”»」』）"
_MOST_CLOSERS = 3


def sentence_flags(form: str, tag: Tag, is_stop_word: bool) -> int:
    """What a normalised form says about a boundary next to it."""
    if tag == Tag.PUNCT:
        return (
            _TERMINAL * (form[-1] in _TERMINALS)
            | _CLOSER * (form[0] in _CLOSERS)
            | _CONTINUES * (form[0] in ",;:)]" or form[0] in _TERMINALS)
            | _DASH * (form == "-")
            | _QUOTE * (form in ("'", "`"))
        )
    return (
        _ABBREVIATION * (form[-1] == ".")
        | _CONTINUES * form[0].islower()
        | _OPENER * (is_stop_word and form.istitle())
        | _ENDS_IN_S * (form[-1] in "sS")
    )


def sentence_openings(flags: Ints, start: Ints, end: Ints) -> Flags:
    """Mark tokens that follow a full stop and its closing quotes, unless they are in lower case.

    After an abbreviation only a capitalised stop word opens a sentence: `the U.S. The`, not `the U.S. Army`.
    """
    closes = (flags & _CLOSER > 0) & (start == _previous(end))
    ended = flags & _TERMINAL > 0
    for _ in range(_MOST_CLOSERS):
        ended |= closes & _previous(ended)
    after_stop = _previous(ended) & ~closes & (flags & _CONTINUES == 0)
    opens: Flags = after_stop | ((_previous(flags) & _ABBREVIATION > 0) & (flags & _OPENER > 0))
    return opens


def find_hyphens(flags: Ints, start: Ints, end: Ints, is_punctuation: Flags, opens_sentence: Flags) -> Flags:
    """Mark hyphens that touch a word on both sides."""
    attached = (start == _previous(end)) & ~opens_sentence
    hyphen: Flags = (flags & _DASH > 0) & attached & _previous(~is_punctuation)
    hyphen[:-1] &= (attached & ~is_punctuation)[1:]
    hyphen[-1:] = False
    return hyphen


def find_possessives(flags: Ints, start: Ints, end: Ints, opens_sentence: Flags) -> Ints:
    """The apostrophes of English plurals, as in `workers' rights`: those that close no quotation."""
    quotes = np.flatnonzero(flags & _QUOTE)
    sentence = np.flatnonzero(opens_sentence).searchsorted(quotes, "right")
    follows_s = (flags[quotes - 1] & _ENDS_IN_S > 0) & (start[quotes] == end[quotes - 1])
    follows_s &= ~opens_sentence[quotes]
    after_another = np.maximum.accumulate(np.where(follows_s, 0, sentence)) == sentence
    possessives: Ints = quotes[~after_another]
    return possessives


def _previous(column: np.ndarray) -> np.ndarray:
    shifted = np.zeros_like(column)
    shifted[1:] = column[:-1]
    return shifted
