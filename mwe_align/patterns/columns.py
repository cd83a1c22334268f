"""Operations on matrices of word ids, so that a rule is applied to all rows of a lexicon at once.

A matrix has a row for each expression, and is padded with NO_WORD.
"""

from collections.abc import Callable, Iterable

import numpy as np

from mwe_align.base.arrays import Flags, Ints, bounds_of
from mwe_align.base.settings import MAX_FRAME_WORDS
from mwe_align.patterns.pattern import NO_WORD
from mwe_align.text.corpus import Vocabulary


def padded(values: Ints, sizes: Ints) -> Ints:
    """Rows that lie end to end, as a matrix: `[7, 8, 9]` in sizes `[1, 2]` gives `[[7, -1], [8, 9]]`.

    A row is cut off once it is too long for any pattern.
    """
    width = min(int(sizes.max(initial=1)), MAX_FRAME_WORDS + 1)
    place = np.arange(len(values)) - np.repeat(bounds_of(sizes)[:-1], sizes)
    matrix = np.full((len(sizes), width), NO_WORD, values.dtype)
    matrix[np.arange(width) < sizes[:, None]] = values[place < width]
    return matrix


def at(matrix: Ints, place: int | Ints) -> Ints:
    """Each row's value at a place, or NO_WORD if it has none there. The place -1 is its last."""
    index = (
        place + np.count_nonzero(matrix != NO_WORD, axis=1) if isinstance(place, int) and place < 0 else place
    )
    values = matrix[np.arange(len(matrix)), np.clip(index, 0, matrix.shape[1] - 1)]
    return np.where((index >= 0) & (index < matrix.shape[1]), values, NO_WORD)


def slots_after(flags: Flags, words: Ints) -> Ints:
    """For each row, the bits of a slot after each flagged word but its last."""
    is_inner = flags[:, :-1] & (words[:, 1:] != NO_WORD)
    slots: Ints = is_inner @ (1 << np.arange(is_inner.shape[1], dtype=np.int32))
    return slots


def without(words: Ints, dropped: Flags) -> Ints:
    """The matrix without the flagged words. Those after them move up."""
    order = dropped.argsort(axis=1, kind="stable")
    return np.take_along_axis(np.where(dropped, NO_WORD, words), order, 1)


def among(ids: Ints, words: Iterable[str], vocabulary: Vocabulary) -> Flags:
    """Whether each id is that of one of these words."""
    return np.isin(ids, [vocabulary.ids[word] for word in words if word in vocabulary.ids])


def for_each_word(
    ids: Ints, vocabulary: Vocabulary, function: Callable[[str], int], padding: int = 0
) -> Ints:
    """`function` of each id's word, which is called once for each distinct one. NO_WORD gives `padding`."""
    is_used = np.zeros(len(vocabulary) + 1, np.bool_)
    is_used[ids] = True
    used, results = np.flatnonzero(is_used[:-1]), np.full(len(is_used), padding, np.int32)
    results[used] = [function(vocabulary.strings[each]) for each in used.tolist()]
    return results[ids]


def respelled(ids: Ints, vocabulary: Vocabulary, spell: Callable[[str], str]) -> Ints:
    """The ids of what `spell` makes of each word."""
    return for_each_word(ids, vocabulary, lambda word: vocabulary.add(spell(word)), NO_WORD)
