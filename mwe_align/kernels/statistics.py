"""What a pattern's occurrences have in common: tags, neighbours, gaps and spelling."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.tags import Tag
from mwe_align.kernels.instructions import prefetch
from mwe_align.kernels.jit import lean, plain

# The marks of a word in the stream.
CAPITALISED, IS_LEMMA, AFTER_HYPHEN, POSSESSIVE_FORM = 1, 2, 4, 8
ENDING = 16  # times four bits of the last letter, which tell most inflections apart whatever their case
REFLEXIVE, PERSONAL_REFLEXIVE = 256, 512  # on a verb that has one of the third person, or of another
ARTICLE = 1024
IN_TOKEN = 2048  # on the `le` of `au`
HASH = 4096  # times 20 bits of a hash of the form
SPELLING = -HASH | 15 * ENDING | CAPITALISED  # the bits that tell apart the forms of one lemma
WHOLE = 240  # shares of tags are stored in one byte, in these parts
LEFT, FIRST, LAST, RIGHT = range(4)

_TAGS = len(Tag)
_DET, _PRON, _NOUN, _PROPN, _VERB, _ADJ, _ADV, _ADP, _NUM = map(
    int, (Tag.DET, Tag.PRON, Tag.NOUN, Tag.PROPN, Tag.VERB, Tag.ADJ, Tag.ADV, Tag.ADP, Tag.NUM)
)
_BURST = 2000  # words; occurrences nearer than this probably share a document
_MIX = 0x2545F4914F6CDD1D
_AHEAD = 6
_GAP_BITS = 3


class Stat(IntEnum):
    """Columns of the statistics: how many of the occurrences that describe a pattern have each trait."""

    DESCRIBED = 0
    DESCRIBED_REORDERED = 1
    DISTINCT_GAPPED = 2
    GAP_DETERMINER = 3  # the first gap opens with one
    GAP_ARTICLE = 4  # opens with an article or a possessive
    GAP_PRONOUN = 5  # is one pronoun
    BURSTS = 6
    HYPHENATED = 7
    ONE_WORD = 8  # hyphens join all its words
    CUTS_WORD = 9  # a hyphen joins it to a neighbour
    MID_CLAUSE = 10
    CAPITAL_FIRST = 11  # among those in mid-clause
    CAPITAL_LAST = 12
    FIRST_IS_LEMMA = 13
    LAST_IS_LEMMA = 14
    REFLEXIVE = 15
    PERSONAL_REFLEXIVE = 16
    # For each thing voted on: the occurrences that have its commonest value.
    LEFT_TOP = 17
    RIGHT_TOP = 18
    SETTING_TOP = 19  # the two words before and the two after
    FIRST_FORM_TOP = 20
    POSSESSIVE_TOP = 21  # the possessive among its words
    DETERMINER_TOP = 22  # of the gaps, counting none as one
    SPELLING_TOP = 23  # among those with the commonest determiners
    # For the first two of those: the number of values.
    LEFT_KINDS = 24
    RIGHT_KINDS = 25


_LEFT_WORD, _RIGHT_WORD, _SETTING, _FIRST_FORM, _POSSESSIVE, _DETERMINERS, _SPELLING, _ARTICLES = range(8)
_BARE, _NO_ARTICLE = -1, -2  # on the last of these ballots, where no article's lemma is


class Text(NamedTuple):
    """Columns of the word stream."""

    lemma: Ints
    tag: Ints
    marks: Ints


class Citing(NamedTuple):
    """Which occurrence best shows how a language's dictionaries spell a phrase."""

    head_last: bool
    base_form_votes: int  # for one whose head is in its base form, against 1 for another
    declines: bool
    any_possessive: bool  # is printed, so the one in the text does not matter
    commonest_article: int  # a lemma; any noun may have it, so it says less than another


class Statistics(NamedTuple):
    """What `gather_statistics` finds. Each array has a row for each pattern."""

    stats: Ints  # a column for each Stat
    tags: Ints  # each word's commonest tag
    edge_tags: Ints  # [pattern, LEFT or FIRST or LAST or RIGHT, tag], in parts of WHOLE
    chosen: Ints  # two occurrences: the model for the spelling, and an example
    possessive: Ints  # the commonest possessive among its words


def gather_statistics(
    text: Text, found: Ints, places: Ints, bounds: Ints, lengths: Ints, citing: Citing
) -> Statistics:
    """Pattern k has `lengths[k]` words, and occurs at the rows `bounds[k]:bounds[k + 1]` of `found`.

    A row is (first, last, gaps, place in the whole corpus). If its words are in another order, `gaps` is
    -1 - k, and row k of `places` has their positions. The model is the commonest spelling, with a bias to
    dictionary forms. The example has the usual first tag, and a gap if that is typical. Ties go to the
    earlier occurrence. The statistics have 16 bits, enough for a few hundred occurrences of a pattern.
    """
    count, width, largest = len(lengths), places.shape[1], int(np.diff(bounds).max(initial=1))
    statistics = Statistics(
        np.zeros((count, len(Stat)), np.int16),
        np.zeros((count, width), np.uint8),
        np.zeros((count, 4, _TAGS), np.uint8),
        np.zeros((count, 2), np.int64),
        np.zeros(count, np.int32),
    )
    ballots, table = np.empty((8, 2, largest), np.int64), np.empty((4 * largest + 4, 3), np.int64)
    _gather(
        text,
        found,
        places,
        bounds,
        lengths,
        citing,
        statistics,
        np.empty((4 + width, _TAGS), np.int64),
        ballots,
        table,
    )
    return statistics


@lean
def _gather(
    text: Text,
    found: Ints,
    places: Ints,
    bounds: Ints,
    lengths: Ints,
    citing: Citing,
    statistics: Statistics,
    tag_counts: Ints,
    ballots: Ints,
    table: Ints,
) -> None:
    """`tag_counts` has a row per edge, then per word; `ballots` is [question, value or votes, member]."""
    stats, usual_tags, edge_tags, chosen, possessive = statistics
    for pattern in range(len(lengths)):
        low, size, length = bounds[pattern], bounds[pattern + 1] - bounds[pattern], lengths[pattern]
        stat = stats[pattern]
        for row in range(4 + length):
            for tag in range(_TAGS):
                tag_counts[row, tag] = 0
        for member in range(size):
            _observe(text, found, places, low, member, length, citing, stat, tag_counts, ballots)
        for tag in range(_TAGS):
            for edge in range(4):
                edge_tags[pattern, edge, tag] = tag_counts[edge, tag] * WHOLE / size + 0.5
            for place in range(length):
                if tag_counts[4 + place, tag] > tag_counts[4 + place, usual_tags[pattern, place]]:
                    usual_tags[pattern, place] = tag

        winner = 0
        for question in range(7):
            if question == _SPELLING:
                # A bare noun may have won only because the others were split: `make move`.
                deciding = _DETERMINERS
                if winner == 0 and _mostly_has_article(stat, ballots[_ARTICLES], size):
                    deciding, winner = _ARTICLES, _elect(ballots[_ARTICLES], size, table)[0]
                for member in range(size):
                    ballots[_SPELLING, 1, member] *= ballots[deciding, 0, member] == winner
            winner, top, kinds = _elect(ballots[question], size, table)
            stat[Stat.LEFT_TOP.value + question] = top
            if question <= _RIGHT_WORD:
                stat[Stat.LEFT_KINDS.value + question] = kinds
            if question == _POSSESSIVE:
                possessive[pattern] = winner

        wants_gap = 8 * stat[Stat.DISTINCT_GAPPED.value] >= size
        shortest, best_example = 1 << 30, -1
        for member in range(size):
            span = abs(found[low + member, 1] - found[low + member, 0])
            is_usual = ballots[_SPELLING, 0, member] == winner and ballots[_SPELLING, 1, member] > 0
            if is_usual and span < shortest:
                shortest, chosen[pattern, 0] = span, low + member
            merit = 4 * (found[low + member, 2] >= 0) + 2 * (wants_gap == (span >= length)) + is_usual
            merit += 8 * (text.tag[found[low + member, 0]] == usual_tags[pattern, 0])
            # Only an occurrence with a verb is counted, so `Geld haben` must not quote an auxiliary.
            merit += 16 * (usual_tags[pattern, length - 1] == text.tag[found[low + member, 1]] == _VERB)
            if merit > best_example:
                best_example, chosen[pattern, 1] = merit, low + member


@plain
def _observe(
    text: Text,
    found: Ints,
    places: Ints,
    low: int,
    member: int,
    length: int,
    citing: Citing,
    stat: Ints,
    tag_counts: Ints,
    ballots: Ints,
) -> None:
    """Add one occurrence to the counts, and fill in its ballots."""
    lemma, tag, marks = text
    row = low + member
    if row + _AHEAD < len(found):
        soon = found[row + _AHEAD, 0]
        prefetch(lemma, soon)
        prefetch(tag, soon)
        prefetch(marks, soon)
    first, last, gaps, moved = found[row, 0], found[row, 1], max(found[row, 2], 0), -1 - found[row, 2]
    end, possessive, is_plain = max(first, last), -1, True
    nearest, noun = -1, -1  # a gap's last determiner, and the noun after it or else the last word
    at, determiners, spelling, hyphens = first, 0, marks[first] & SPELLING, 0
    all_marks = marks[first]
    tag_counts[4, tag[first]] += 1
    for place in range(1, length):
        gap = gaps >> _GAP_BITS * (place - 1) & (1 << _GAP_BITS) - 1
        opening, determiner = at + 1, 0
        at = at + gap + 1 if moved < 0 else places[moved, place]
        end = max(end, at)
        if marks[at] & POSSESSIVE_FORM:
            possessive = lemma[at]
        if gap and tag[opening] == _DET:
            is_plain &= marks[opening] & (ARTICLE | POSSESSIVE_FORM) > 0
            determiner = 1 if marks[opening] & POSSESSIVE_FORM else 2 + lemma[opening]
        if noun < 0 and moved < 0:
            for filler in range(opening, at):  # `tell me the truth` has one, and `make a lot of money` none
                if tag[filler] == _DET or tag[filler] == _NUM or tag[filler] == _ADP:
                    nearest = -1 if tag[filler] == _ADP else filler
            noun = at if _NOUN <= tag[at] <= _PROPN or place == length - 1 else -1
        if gap and opening == first + place:
            stat[Stat.GAP_DETERMINER.value] += tag[opening] == _DET
            stat[Stat.GAP_ARTICLE.value] += marks[opening] & (ARTICLE | POSSESSIVE_FORM) > 0
            stat[Stat.GAP_PRONOUN.value] += (gap == 1) & (tag[opening] == _PRON)
        hyphen = marks[at] & AFTER_HYPHEN * (gap == 0)
        hyphens += hyphen > 0
        all_marks |= marks[at]
        determiners = determiners * _MIX + determiner
        spelling = (spelling * 1_000_003 + hyphen) * _MIX + (marks[at] & SPELLING) * (
            not (citing.any_possessive and marks[at] & POSSESSIVE_FORM)
        )
        tag_counts[4 + place, tag[at]] += 1
    tag_counts[LEFT, tag[first - 1]] += 1
    tag_counts[FIRST, tag[first]] += 1
    tag_counts[LAST, tag[last]] += 1
    tag_counts[RIGHT, tag[end + 1]] += 1

    left, right = lemma[first - 1], lemma[end + 1]
    is_capitalised, is_lemma = marks[first] & CAPITALISED > 0, marks[first] & IS_LEMMA > 0
    stat[Stat.DESCRIBED.value] += 1
    stat[Stat.DESCRIBED_REORDERED.value] += moved >= 0
    stat[Stat.DISTINCT_GAPPED.value] += gaps > 0
    stat[Stat.BURSTS.value] += member == 0 or abs(found[row, 3] - found[row - 1, 3]) > _BURST
    stat[Stat.HYPHENATED.value] += (gaps == 0) & (hyphens > 0)
    stat[Stat.ONE_WORD.value] += hyphens == length - 1
    stat[Stat.CUTS_WORD.value] += (marks[first] | marks[end + 1] * (right >= 0)) & AFTER_HYPHEN > 0
    stat[Stat.MID_CLAUSE.value] += left >= 0
    stat[Stat.CAPITAL_FIRST.value] += (left >= 0) & is_capitalised
    stat[Stat.CAPITAL_LAST.value] += marks[last] & CAPITALISED > 0
    stat[Stat.FIRST_IS_LEMMA.value] += is_lemma
    stat[Stat.LAST_IS_LEMMA.value] += marks[last] & IS_LEMMA > 0
    stat[Stat.REFLEXIVE.value] += all_marks & REFLEXIVE > 0
    stat[Stat.PERSONAL_REFLEXIVE.value] += all_marks & PERSONAL_REFLEXIVE > 0

    setting = (left * _MIX + lemma[first - 1 - (left >= 0)]) * _MIX + right
    setting = setting * _MIX + lemma[end + 1 + (right >= 0)]
    article, is_singular = _BARE, marks[max(noun, first)] & IS_LEMMA > 0
    if nearest >= 0 and (is_singular or tag[nearest] == _DET):
        article = lemma[nearest] if is_singular and marks[nearest] & ARTICLE else _NO_ARTICLE
    # `make one more move` must not be cited as `make move`.
    seems_bare = determiners == 0 and is_singular and article == _NO_ARTICLE
    is_model = moved < 0 and not marks[first] & IN_TOKEN and not seems_bare
    votes = 64 * _votes(text, first, last, citing) if is_model else 1
    ballots[_LEFT_WORD, 0, member], ballots[_LEFT_WORD, 1, member] = left, left >= 0
    ballots[_RIGHT_WORD, 0, member], ballots[_RIGHT_WORD, 1, member] = right, right >= 0
    ballots[_SETTING, 0, member], ballots[_SETTING, 1, member] = setting, 1
    ballots[_FIRST_FORM, 0, member], ballots[_FIRST_FORM, 1, member] = (
        marks[first] & (15 * ENDING | IS_LEMMA),
        1,
    )
    # An article counts double, so that `make a mistake` is not printed as `make no mistake`.
    ballots[_DETERMINERS, 0, member], ballots[_DETERMINERS, 1, member] = (
        determiners,
        (moved < 0) * (1 + is_plain),
    )
    ballots[_ARTICLES, 0, member] = article
    ballots[_ARTICLES, 1, member] = (article >= 0) * (1 + (article != citing.commonest_article))
    ballots[_POSSESSIVE, 0, member], ballots[_POSSESSIVE, 1, member] = possessive, possessive >= 0
    ballots[_SPELLING, 0, member], ballots[_SPELLING, 1, member] = spelling, votes


@plain
def _votes(text: Text, first: int, last: int, citing: Citing) -> int:
    """How much one occurrence counts in the choice of a spelling."""
    lemma, tag, marks = text
    head = last if citing.head_last else first
    while head < last and (tag[head] == _ADJ or tag[head] == _ADV) and _NOUN <= tag[head + 1] <= _ADJ:
        head += 1
    is_nominal = (tag[head] == _NOUN or tag[head] == _ADJ) and tag[last] != _VERB
    votes = citing.base_form_votes if marks[head] & IS_LEMMA and (citing.head_last or is_nominal) else 1
    votes *= 8 if tag[first] == _VERB and marks[first] & IS_LEMMA else 1
    # Dutch `algemeen belang` is `algemene` after an article.
    votes *= 4 if tag[first] == _ADJ and marks[first] & IS_LEMMA and not citing.head_last else 1
    votes *= 1 if (marks[first] | marks[last + 1] * (lemma[last + 1] >= 0)) & AFTER_HYPHEN else 4
    if citing.declines and (is_nominal or tag[head] == _PROPN):
        # What no preposition or noun governs is likelier in the nominative.
        before = tag[first - 1 - (tag[first - 1] == _DET)]
        return votes * (16 if (before == _ADP) | (before == _NOUN) else 64)
    # A capital that opens a clause says little about the word.
    return votes * (1 if marks[first] & CAPITALISED and lemma[first - 1] < 0 else 64)


@plain
def _mostly_has_article(stat: Ints, ballots: Ints, size: int) -> bool:
    """Whether the noun mostly has a determiner, and that is mostly the article of a singular."""
    in_order = stat[Stat.DESCRIBED.value] - stat[Stat.DESCRIBED_REORDERED.value]
    articles = determiners = 0
    for member in range(size):
        articles += ballots[0, member] >= 0
        determiners += ballots[0, member] != _BARE
    return bool(in_order < 2 * determiners < 4 * articles)


@plain
def _elect(ballots: Ints, size: int, table: Ints) -> tuple[int, int, int]:
    """The value with most votes (the first to get them), its members, and how many values have a vote."""
    cells = 4
    while cells < 2 * size:
        cells *= 2
    for cell in range(cells):
        table[cell, 1] = 0
    winner = most = members = kinds = 0
    for at in range(size):
        value, votes = ballots[0, at], ballots[1, at]
        if votes:
            cell = (value * _MIX >> 32) & (cells - 1)
            while table[cell, 1] and table[cell, 0] != value:
                cell = (cell + 1) & (cells - 1)
            if table[cell, 1] == 0:
                table[cell, 0], table[cell, 2] = value, 0
                kinds += 1
            table[cell, 1] += votes
            table[cell, 2] += 1
            if table[cell, 1] > most:
                winner, most, members = value, table[cell, 1], table[cell, 2]
    return winner, members, kinds
