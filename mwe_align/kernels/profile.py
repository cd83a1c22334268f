"""What a pattern's occurrences have in common: tags, neighbours, gaps and spelling."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from mwe_align.arrays import Ints
from mwe_align.kernels.jit import kernel
from mwe_align.tags import Tag

# What a form is like.
CAPITALISED, IS_LEMMA = 1, 2
_TAGS = len(Tag)
_BURST = 2000  # words; occurrences nearer than this probably share a document


class Stat(IntEnum):
    """Columns of a profile. Only the first two count repeated sentences more than once."""

    COUNT = 0
    GAPPED = 1
    DISTINCT = 2
    DISTINCT_GAPPED = 3
    GAP_WORDS = 4
    GAP_DETERMINER = 5  # the first gap opens with one
    GAP_PRONOUN = 6  # is one pronoun
    GAP_NOUN = 7  # ends in a noun
    BURSTS = 8
    HYPHENATED = 9
    MID_CLAUSE = 10
    CAPITAL_FIRST = 11  # among those in mid-clause
    CAPITAL_LAST = 12
    FIRST_IS_LEMMA = 13
    LAST_IS_LEMMA = 14
    LEFT_TOP = 15  # occurrences after the commonest left neighbour
    LEFT_KINDS = 16  # distinct left neighbours
    RIGHT_TOP = 17
    RIGHT_KINDS = 18
    LEFT_WORD = 19  # the commonest left neighbour, or -1
    RIGHT_WORD = 20
    FIRST_FORM_TOP = 21
    SPELLING_TOP = 22  # occurrences spelled as the model is


_STATS = len(Stat)


class Text(NamedTuple):
    """The word stream's columns, then the corpus's forms, and facts by form and by lemma."""

    lemma: Ints
    tag: Ints
    weight: Ints
    token: Ints
    form: Ints
    form_flags: Ints
    opener: Ints  # a lemma's class as the determiner of a gap


@kernel
def _tally(values: Ints, votes: Ints, size: int, table: Ints) -> tuple[int, int, int, int]:
    """The value with most votes (the first to get them), its votes and members, and the distinct values.

    Values without votes are ignored; if all are, the winner is -1.
    """
    cells = 4
    while cells < 2 * size:
        cells *= 2
    for cell in range(cells):
        table[cell, 1] = 0
    best, most, kinds = -1, 0, 0
    for at in range(size):
        if votes[at]:
            cell = (values[at] * 0x2545F4914F6CDD1D >> 32) & (cells - 1)
            while table[cell, 1] and table[cell, 0] != values[at]:
                cell = (cell + 1) & (cells - 1)
            if table[cell, 1] == 0:
                table[cell, 0], table[cell, 2] = values[at], 0
                kinds += 1
            table[cell, 1] += votes[at]
            table[cell, 2] += 1
            if table[cell, 1] > most:
                best, most = cell, table[cell, 1]
    return (table[best, 0], most, table[best, 2], kinds) if most else (-1, 0, 0, 0)


@kernel
def _spelling(text: Text, positions: Ints, row: int, length: int) -> tuple[int, int]:
    """Hashes of the determiners that open the gaps, and of the words' forms and hyphens."""
    determiners = forms = 0
    for place in range(length):
        at = positions[row, place]
        determiner = hyphen = 0
        if place:
            after = positions[row, place - 1] + 1
            if at == after:
                hyphen = text.token[at] - text.token[at - 1] - 1
            elif text.tag[after] == Tag.DET:
                determiner = 1 + text.opener[text.lemma[after]]
        determiners = determiners * 0x2545F4914F6CDD1D + determiner
        forms = (forms * 1_000_003 + hyphen) * 0x2545F4914F6CDD1D + text.form[text.token[at]]
    return determiners, forms


@kernel
def profile_patterns(text: Text, positions: Ints, bounds: Ints, lengths: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Pattern k has `lengths[k]` words, and occurs at rows `bounds[k]:bounds[k + 1]` of `positions`.

    Returns its Stat columns; its words' commonest tags; tag counts for the left neighbour, the first word,
    the last word and the right neighbour; and two rows of `positions`: the model for its spelling, which is
    the commonest with a bias to dictionary forms, and an example, which has a gap if the gap is typical.
    """
    lemma, tag, weight, token, form, form_flags, _ = text
    patterns = len(lengths)
    stats = np.zeros((patterns, _STATS), np.int32)
    usual_tags = np.zeros((patterns, positions.shape[1]), np.uint8)
    edge_tags = np.zeros((patterns, 4, _TAGS), np.int32)
    chosen = np.zeros((patterns, 2), np.int64)
    largest = 1
    for pattern in range(patterns):
        largest = max(largest, bounds[pattern + 1] - bounds[pattern])
    values, votes = np.empty((5, largest), np.int64), np.ones((5, largest), np.int64)
    table = np.empty((4 * largest + 4, 3), np.int64)
    word_tags = np.empty((positions.shape[1], _TAGS), np.int32)
    for pattern in range(patterns):
        low, size, length = bounds[pattern], bounds[pattern + 1] - bounds[pattern], lengths[pattern]
        stat = stats[pattern]
        word_tags[:length] = 0
        for member in range(size):
            row = low + member
            first, last = positions[row, 0], positions[row, length - 1]
            gap_words = last - first + 1 - length
            gap_seen = False
            for place in range(length):
                word_tags[place, tag[positions[row, place]]] += 1
                if place and not gap_seen and positions[row, place] > positions[row, place - 1] + 1:
                    opening, closing = positions[row, place - 1] + 1, positions[row, place] - 1
                    stat[Stat.GAP_DETERMINER.value] += tag[opening] == Tag.DET
                    stat[Stat.GAP_PRONOUN.value] += opening == closing and tag[opening] == Tag.PRON
                    stat[Stat.GAP_NOUN.value] += tag[closing] == Tag.NOUN or tag[closing] == Tag.PROPN
                    gap_seen = True
            for edge, at in enumerate((first - 1, first, last, last + 1)):
                edge_tags[pattern, edge, tag[at]] += 1
            first_flags, last_flags = form_flags[form[token[first]]], form_flags[form[token[last]]]
            mid_clause = lemma[first - 1] >= 0
            stat[Stat.COUNT.value] += weight[first]
            stat[Stat.GAPPED.value] += weight[first] * gap_seen
            stat[Stat.DISTINCT_GAPPED.value] += gap_seen
            stat[Stat.GAP_WORDS.value] += gap_words
            stat[Stat.BURSTS.value] += member == 0 or first - positions[row - 1, 0] > _BURST
            stat[Stat.HYPHENATED.value] += not gap_seen and token[last] - token[first] > last - first
            stat[Stat.MID_CLAUSE.value] += mid_clause
            stat[Stat.CAPITAL_FIRST.value] += mid_clause and first_flags & CAPITALISED > 0
            stat[Stat.CAPITAL_LAST.value] += last_flags & CAPITALISED > 0
            stat[Stat.FIRST_IS_LEMMA.value] += first_flags & IS_LEMMA > 0
            stat[Stat.LAST_IS_LEMMA.value] += last_flags & IS_LEMMA > 0
            values[0, member], votes[0, member] = lemma[first - 1], mid_clause
            values[1, member], votes[1, member] = lemma[last + 1], lemma[last + 1] >= 0
            values[2, member] = form[token[first]]
            values[4, member], values[3, member] = _spelling(text, positions, row, length)
            # A capital that opens a clause says little about the word.
            vote = 1 if first_flags & CAPITALISED and not mid_clause else 64
            vote *= 8 if tag[first] == Tag.VERB and first_flags & IS_LEMMA else 1
            votes[3, member] = vote * (3 if last_flags & IS_LEMMA else 1)
        stat[Stat.DISTINCT.value] = size
        for place in range(length):
            usual_tags[pattern, place] = np.argmax(word_tags[place])
        word, top, _, kinds = _tally(values[0], votes[0], size, table)
        stat[Stat.LEFT_WORD.value], stat[Stat.LEFT_TOP.value], stat[Stat.LEFT_KINDS.value] = word, top, kinds
        word, top, _, kinds = _tally(values[1], votes[1], size, table)
        stat[Stat.RIGHT_WORD.value], stat[Stat.RIGHT_TOP.value], stat[Stat.RIGHT_KINDS.value] = word, top, kinds
        stat[Stat.FIRST_FORM_TOP.value] = _tally(values[2], votes[2], size, table)[1]
        determiners = _tally(values[4], votes[4], size, table)[0]
        for member in range(size):
            votes[3, member] *= values[4, member] == determiners
        spelling, _, members, _ = _tally(values[3], votes[3], size, table)
        stat[Stat.SPELLING_TOP.value] = members

        wants_gap = 8 * stat[Stat.DISTINCT_GAPPED.value] >= size
        shortest, best_example = 1 << 30, -1
        for member in range(size):
            first, last = positions[low + member, 0], positions[low + member, length - 1]
            is_usual = values[3, member] == spelling and values[4, member] == determiners
            if is_usual and last - first < shortest:
                shortest, chosen[pattern, 0] = last - first, low + member
            merit = 2 * (wants_gap == (last - first >= length)) + is_usual
            if merit > best_example:
                best_example, chosen[pattern, 1] = merit, low + member
    return stats, usual_tags, edge_tags, chosen
