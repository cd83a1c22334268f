"""Makes words of the targets' letters where no space parts them, and marks those that are in no source."""

import functools
from collections.abc import Iterator
from itertools import accumulate, groupby

import numpy as np
import regex

from mwe_align.base.arrays import Ints, expand_ranges
from mwe_align.kernels import roles
from mwe_align.languages.profile import Profile
from mwe_align.spans.tracing.pairs import Pairs
from mwe_align.spans.tracing.senses import function_words
from mwe_align.spans.words import LOOSE_LETTER
from mwe_align.text.spelling import normalise

LOOSE_WORD = 3  # letters of Thai or hiragana that are as unlikely to match by chance as a word
_RUN = regex.compile(rf"(\p{{Han}}+)|(\p{{Katakana}}[\p{{Katakana}}ー]*)|{LOOSE_LETTER.pattern}+")

_Word = tuple[int, int, int]  # its range in a run of letters, and its role


def mark_unspaced_words(pairs: Pairs, profile: Profile, ranges: Ints, facts: Ints) -> None:
    """Set JOINED, NEW and FUNCTION in the roles of the pairs that have these `ranges`."""
    form, start, _, role = pairs.tokens
    letters = pairs.split + np.flatnonzero(facts[:, roles.ROLE].take(form[pairs.split :]) & roles.UNSPACED)
    having = ranges[np.diff(letters.searchsorted(ranges[:, 2:]))[:, 0] > 0]
    words = []
    for source, source_end, target, target_end in start[having - np.array([0, 1, 0, 1], np.int64)].tolist():
        sources = normalise(pairs.text[source:source_end])
        for run in _RUN.finditer(pairs.text, target, target_end):
            found = _cut_words(run, sources, profile) if run.lastindex else _new_letters(run[0], sources)
            words += [(run.start() + low, run.start() + high, bits) for low, high, bits in found]
    if words:
        table = np.array(words, np.int32)
        low, high = start.searchsorted(table[:, :2]).T
        role[expand_ranges(low, high - low)[0]] |= np.repeat(table[:, 2], high - low)
        role[low] &= ~roles.JOINED


def _cut_words(run: regex.Match[str], sources: str, profile: Profile) -> Iterator[_Word]:
    """Chinese as jieba cuts it, or a run of katakana. A numeral that opens a word is judged as a number."""
    import rjieba

    words = rjieba.cut(run[0]) if run[1] else [run[0]]
    for word, high in zip(words, accumulate(map(len, words)), strict=True):
        is_function = word in function_words(profile)
        is_new = not is_function and normalise(word).lstrip(_numerals(profile)) not in sources
        yield high - len(word), high, roles.JOINED | roles.FUNCTION * is_function | roles.NEW * is_new


def _new_letters(text: str, sources: str) -> Iterator[_Word]:
    """The stretches in which no LOOSE_WORD letters are in the sources. A shorter one is passed over."""
    bounds, known = list(accumulate(map(len, regex.findall(r"\X", text)), initial=0)), set[int]()
    for at in range(len(bounds) - LOOSE_WORD):
        if normalise(text[bounds[at] : bounds[at + LOOSE_WORD]]) in sources:
            known.update(range(at, at + LOOSE_WORD))
    for is_known, group in groupby(range(len(bounds) - 1), known.__contains__):
        if not is_known:
            places = list(group)
            role = roles.JOINED | roles.NEW if len(places) >= LOOSE_WORD else roles.FUNCTION
            yield bounds[places[0]], bounds[places[-1] + 1], role


@functools.cache
def _numerals(profile: Profile) -> str:
    return "".join(word for word, gloss in profile.quantities if gloss[0].isdigit() and len(word) == 1)
