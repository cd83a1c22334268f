"""Typed terms that hold punctuation, such as `(S)-lactic acid` and `No. 2 pencil`.

Their patterns have a word for each run of marks, which is its first mark. So the one matcher finds them, in a
view of the text where barriers are words.
"""

import re
from dataclasses import replace

import numpy as np

from mwe_align.base.arrays import Flags
from mwe_align.base.tags import Tag
from mwe_align.kernels.links import IS_POSSESSIVE
from mwe_align.patterns.matcher import Matches
from mwe_align.patterns.words import BARRIER, Words
from mwe_align.text.corpus import Corpus

_EMPTY_LINE = re.compile(r"\n\s*\n")
_PAIRS = ("()", "[]", "{}", "“”", "„“", "«»", "（）", "「」", '""')


def with_marks(corpus: Corpus, words: Words) -> Words:
    """The words in a fixed order, where each barrier has the lemma of its first mark.

    That goes for a sentence's end too, as a term's own full stop is easily taken for one.
    """
    barriers = np.flatnonzero(words.token[1:-1] < 0) + 1
    marks, lemma = words.token[barriers - 1] + 1, words.lemma.copy()
    lemma[barriers] = np.where(corpus.tag[marks] == Tag.PUNCT, corpus.lemma[marks], BARRIER)
    return replace(words, lemma=lemma, links=words.links & IS_POSSESSIVE, moves=False)


def is_unbroken(corpus: Corpus, words: Words, matches: Matches) -> Flags:
    """Whether each match lies within one line or, in wrapped text, one paragraph."""

    def test(first: int, last: int) -> bool:
        passage, text = corpus.passage_of(first), corpus.text(first, last)
        is_parted = _EMPTY_LINE.search(text) if passage.wrapped else "\n" in text
        return not is_parted and not np.ptp(corpus.passage_bounds.searchsorted([first, last], "right"))

    edges = words.token[matches.positions[:, [0, -1]]].tolist()
    return np.array([test(*each) for each in edges], np.bool_)


def with_brackets(corpus: Corpus, first: int, last: int) -> tuple[int, int]:
    """The first and last token of a match, with the bracket that it lacks: `S)-lactic acid` gets its `(`."""
    low, high = max(first - 1, 0), last + 2
    forms = [corpus.forms.strings[form] for form in corpus.form[low:high].tolist()]
    inside = forms[first - low : last - low + 1]
    for opening, closing in map(tuple, _PAIRS):
        if marks := [form for form in inside if form in (opening, closing)]:
            first -= marks[0] == closing and forms[0] == opening
            last += marks[-1] == opening and forms[-1] == closing
    return first, last
