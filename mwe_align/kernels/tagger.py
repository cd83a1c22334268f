"""A greedy linear tagger over hashed features, with integer weights."""

import numpy as np

from mwe_align.arrays import Ints
from mwe_align.kernels.jit import inline, kernel

# Columns of a form's attributes. FIXED is a tag that needs no context, or OPEN; the rest are hashes.
FIXED, WORD, LEXICON, FAMILY, SUFFIX, SHAPE = range(6)
OPEN = -1
FEATURES = 20
ROWS = 1 << 16
_EDGE_TAG = 31


@kernel
def _row(template: int, first: int, second: int) -> int:
    return (((first * 1_000_003 + second) * 64 + template) * 0x2545F4914F6CDD1D >> 40) & (ROWS - 1)


@inline
def _features(attributes: Ints, forms: Ints, tags: Ints, at: int, low: int, high: int, rows: Ints) -> None:
    """Fill `rows` for token `at` of the stretch `low:high`. The last row of `attributes` is the edge."""
    edge = len(attributes) - 1
    here = forms[at]
    before = forms[at - 1] if at > low else edge
    after = forms[at + 1] if at + 1 < high else edge
    far_before = forms[at - 2] if at > low + 1 else edge
    far_after = forms[at + 2] if at + 2 < high else edge
    last = int(tags[at - 1]) if at > low else _EDGE_TAG
    second_last = int(tags[at - 2]) if at > low + 1 else _EDGE_TAG
    word, lexicon, shape = attributes[here, WORD], attributes[here, LEXICON], attributes[here, SHAPE]
    rows[0] = _row(0, word, shape)
    rows[1] = _row(1, lexicon, shape)
    rows[2] = _row(2, attributes[here, FAMILY], lexicon)
    rows[3] = _row(3, attributes[here, SUFFIX], shape)
    rows[4] = _row(4, last, second_last)
    rows[5] = _row(5, last, lexicon)
    rows[6] = _row(6, last, attributes[here, FAMILY])
    rows[7] = _row(7, attributes[before, WORD], 0)
    rows[8] = _row(8, attributes[before, LEXICON], lexicon)
    rows[9] = _row(9, attributes[after, WORD], 0)
    rows[10] = _row(10, attributes[after, LEXICON], lexicon)
    rows[11] = _row(11, attributes[after, LEXICON], last)
    rows[12] = _row(12, attributes[after, FAMILY], 0)
    rows[13] = _row(13, attributes[after, LEXICON], attributes[far_after, LEXICON])
    rows[14] = _row(14, attributes[far_before, LEXICON], attributes[before, LEXICON])
    rows[15] = _row(15, attributes[before, SHAPE] * 31 + attributes[after, SHAPE], shape)
    rows[16] = _row(16, word, last)
    rows[17] = _row(17, word, attributes[after, LEXICON])
    rows[18] = _row(18, attributes[after, LEXICON] * 31 + last, lexicon)
    rows[19] = _row(19, attributes[far_before, LEXICON] * 31 + last, lexicon)


@inline
def _best_tag(weights: Ints, rows: Ints, totals: Ints) -> int:
    """The lowest tag wins a tie. Tag 0 is punctuation, which is never guessed."""
    totals[:] = 0
    for feature in range(FEATURES):
        for tag in range(weights.shape[1]):
            totals[tag] += weights[rows[feature], tag]
    best = 1
    for tag in range(2, len(totals)):
        if totals[tag] > totals[best]:
            best = tag
    return best


@kernel
def tag_tokens(attributes: Ints, forms: Ints, bounds: Ints, weights: Ints) -> Ints:
    """Tag each stretch `bounds[k]:bounds[k + 1]` on its own, from left to right."""
    tags = np.zeros(len(forms), np.uint8)
    rows = np.empty(FEATURES, np.int64)
    totals = np.empty(weights.shape[1], np.int32)
    for stretch in range(len(bounds) - 1):
        low, high = bounds[stretch], bounds[stretch + 1]
        for at in range(low, high):
            if attributes[forms[at], FIXED] != OPEN:
                tags[at] = attributes[forms[at], FIXED]
            else:
                _features(attributes, forms, tags, at, low, high, rows)
                tags[at] = _best_tag(weights, rows, totals)
    return tags


@kernel
def learn_tags(
    attributes: Ints,
    forms: Ints,
    bounds: Ints,
    order: Ints,
    truth: Ints,
    weights: Ints,
    sums: Ints,
    step: int,
) -> int:
    """One perceptron pass over the stretches in `order`. Returns the new `step`.

    Updates `weights` and `sums`; the averaged weights are `weights - sums / step`.
    """
    tags = np.zeros(len(forms), np.uint8)
    rows = np.empty(FEATURES, np.int64)
    totals = np.empty(weights.shape[1], np.int32)
    for stretch in order:
        low, high = bounds[stretch], bounds[stretch + 1]
        for at in range(low, high):
            if attributes[forms[at], FIXED] != OPEN:
                tags[at] = attributes[forms[at], FIXED]
                continue
            _features(attributes, forms, tags, at, low, high, rows)
            tags[at] = _best_tag(weights, rows, totals)
            step += 1
            if tags[at] != truth[at] and 0 < truth[at] < weights.shape[1]:
                for row in rows:
                    weights[row, truth[at]] += 1
                    weights[row, tags[at]] -= 1
                    sums[row, truth[at]] += step
                    sums[row, tags[at]] -= step
    return step
