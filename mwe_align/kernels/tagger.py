"""A greedy linear tagger over hashed features, with integer weights."""

from typing import Any

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.kernels.instructions import best_column
from mwe_align.kernels.jit import lean, plain

# Columns of a form's attributes. FIXED is a tag that needs no context, or OPEN; the rest are hashes.
FIXED, WORD, LEXICON, FAMILY, SUFFIX, SHAPE = range(6)
OPEN = 255
TAG_COLUMNS = 16  # of the weights, whose rows are a power of two in number
_EDGE_TAG = 31


@plain
def _row(mask: int, template: int, first: Any, second: Any) -> Any:
    return (((first * 1_000_003 + second) * 64 + template) * 0x2545F4914F6CDD1D >> 40) & mask


@plain
def _features(attributes: Ints, forms: Ints, opens: Ints, tags: Ints, at: int, mask: int) -> tuple[Any, ...]:
    """The rows of weights for token `at`. Beyond the edges of its stretch every attribute is 0."""
    word_before = before = shape_before = far_before = 0
    last = second_last = _EDGE_TAG
    if not opens[at]:
        form, last = forms[at - 1], tags[at - 1]
        word_before, before, shape_before = (
            attributes[form, WORD],
            attributes[form, LEXICON],
            attributes[form, SHAPE],
        )
        if not opens[at - 1]:
            far_before, second_last = attributes[forms[at - 2], LEXICON], tags[at - 2]
    word_after = after = family_after = shape_after = far_after = 0
    if at + 1 < len(forms) and not opens[at + 1]:
        form = forms[at + 1]
        word_after, after = attributes[form, WORD], attributes[form, LEXICON]
        family_after, shape_after = attributes[form, FAMILY], attributes[form, SHAPE]
        if at + 2 < len(forms) and not opens[at + 2]:
            far_after = attributes[forms[at + 2], LEXICON]
    form = forms[at]
    word, lexicon = np.int64(attributes[form, WORD]), np.int64(attributes[form, LEXICON])
    family, suffix = np.int64(attributes[form, FAMILY]), np.int64(attributes[form, SUFFIX])
    shape = np.int64(attributes[form, SHAPE])
    return (
        _row(mask, 0, word, shape),
        _row(mask, 1, lexicon, shape),
        _row(mask, 2, family, lexicon),
        _row(mask, 3, suffix, shape),
        _row(mask, 4, last, second_last),
        _row(mask, 5, last, lexicon),
        _row(mask, 6, last, family),
        _row(mask, 7, word_before, 0),
        _row(mask, 8, before, lexicon),
        _row(mask, 9, word_after, 0),
        _row(mask, 10, after, lexicon),
        _row(mask, 11, after, last),
        _row(mask, 12, family_after, 0),
        _row(mask, 13, after, far_after),
        _row(mask, 14, far_before, before),
        _row(mask, 15, shape_before * 31 + shape_after, shape),
        _row(mask, 16, word, last),
        _row(mask, 17, word, after),
        _row(mask, 18, after * 31 + last, lexicon),
        _row(mask, 19, far_before * 31 + last, lexicon),
    )


@lean
def tag_tokens(attributes: Ints, forms: Ints, opens: Ints, weights: Ints, tags: Ints) -> None:
    """Fill `tags` from left to right. A stretch starts at each token that `opens`, as the first does.

    The lowest tag wins a tie. Tag 0 is punctuation, which is never guessed.
    """
    for at in range(len(forms)):
        tags[at] = attributes[forms[at], FIXED]
        if tags[at] == OPEN:
            tags[at] = best_column(weights, _features(attributes, forms, opens, tags, at, len(weights) - 1))


@lean
def learn_tags(
    attributes: Ints,
    forms: Ints,
    opens: Ints,
    order: Ints,
    truth: Ints,
    margin: int,
    weights: Ints,
    sums: Ints,
    tags: Ints,
    step: int,
) -> int:
    """One perceptron pass over the tokens in `order`, which keeps stretches whole. Returns the new `step`.

    It learns wherever the right tag leads by less than `margin`.
    Updates `weights` and `sums`; the averaged weights are `weights - sums / step`. `tags` is scratch.
    """
    for at in order:
        tags[at] = attributes[forms[at], FIXED]
        if tags[at] == OPEN:
            rows = _features(attributes, forms, opens, tags, at, len(weights) - 1)
            tags[at] = best_column(weights, rows)
            step += 1
            if 0 < truth[at] < TAG_COLUMNS:
                weights[rows[0], truth[at]] -= margin
                rival = best_column(weights, rows)
                weights[rows[0], truth[at]] += margin
                if rival != truth[at]:
                    for row in rows:
                        weights[row, truth[at]] += 1
                        weights[row, rival] -= 1
                        sums[row, truth[at]] += step
                        sums[row, rival] -= step
    return step
