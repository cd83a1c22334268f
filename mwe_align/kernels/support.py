"""Compares the words, numbers and negations of targets with those of their sources.

`pairs` has a row for each: the range of its sources' tokens, and that of its target's. `kernels/roles.py`
explains roles, senses and the table of numbers.
"""

from mwe_align.base.arrays import Floats, Ints
from mwe_align.kernels.jit import lean, plain
from mwe_align.kernels.roles import (
    BARRIER,
    BY_NEGATION,
    DIGITS,
    FIRST,
    FIRST_MARK,
    FRAMING,
    FUNCTION,
    IN_NUMBER,
    LAST,
    LAST_MARK,
    MARKUP,
    NAME,
    NEGATED,
    NEGATION,
    NEW,
    NUMBER,
    OPENS_SENTENCE,
    PAUSE,
    PER,
    SIGN,
    UNIT,
    UNSPACED,
    WORD,
)

# What is wrong with a target's token: it is in no source, is another number, or lost or gained a negation.
# CONTINUED is added where it is one fault with the token before.
UNKNOWN, CHANGED, REVERSED, CONTINUED = range(1, 5)
# Columns of the table of sentences: its tokens, those of its best source sentence or -1, and sums of weights.
START, END, SOURCE_START, SOURCE_END, WEIGHT, UNKNOWN_WEIGHT, CHANGES = range(7)
# Rows of the scratch array, over the sources' tokens. The last three are kept at a sentence's first token.
_EARLIER, _SENTENCE, _SHARED, _SHARED_FOR, _LAST_SHARER, SCRATCH_ROWS = range(6)
_CONTEXT = 4  # words on each side
_FITS = 3  # points of context that make two places the same one
_SAMPLE, _TARGET_VOTES = 100, 3  # as the sources may be in another language


@lean
def vote_languages(form: Ints, languages: Ints, pairs: Ints, seen: Ints, votes: Ints) -> None:
    """Count each pair's `votes`: its distinct forms, in the target and the sources' start, for each language.

    `languages` has a bit for each that a form speaks for. `seen` is scratch: a zero for each form.
    """
    for pair in range(len(pairs)):
        for side in range(2):
            low, high = pairs[pair, 2 * side], pairs[pair, 2 * side + 1]
            for at in range(low, high if side else min(high, low + _SAMPLE)):
                bits = languages[form[at]]
                if bits and seen[form[at]] != 2 * pair + side + 1:
                    seen[form[at]] = 2 * pair + side + 1
                    for language in range(votes.shape[1]):
                        votes[pair, language] += (bits >> language & 1) * (_TARGET_VOTES if side else 1)


@lean
def number_forms(form: Ints, key: Ints, pairs: Ints, first: Ints, numbers: Ints) -> None:
    """Number each token by the first place of its form's `key` in its pair's target, or -1.

    That is how `kernels/copy_matching.py` takes them. Form 0 equals nothing.
    `first` is scratch: a zero for each key.
    """
    for pair in range(len(pairs)):
        low, high = pairs[pair, 2], pairs[pair, 3]
        for at in range(low, high):
            if form[at] and not first[key[form[at]]]:
                first[key[form[at]]] = at - low + 1
            numbers[at] = first[key[form[at]]] - 1 if form[at] else at - low
        for at in range(pairs[pair, 0], pairs[pair, 1]):
            numbers[at] = first[key[form[at]]] - 1
        for at in range(low, high):
            first[key[form[at]]] = 0


@lean
def judge_sentences(
    tokens: tuple[Ints, Ints],
    pairs: Ints,
    numbered: tuple[Ints, Floats, Ints],
    scratch: tuple[Ints, Ints],
    faults: Ints,
    sentences: Ints,
) -> int:
    """Fill `faults` for the targets' tokens, and a row of `sentences` for each sentence. Returns how many.

    `tokens` is the roles and the senses. `numbered` is the numbers, their amounts, and each pair's rows.
    `scratch` is a zero for each sense, and SCRATCH_ROWS rows of zeros, longer than any pair's sources.
    """
    (role, sense), (latest, work) = tokens, scratch
    count = 0
    for pair in range(len(pairs)):
        base, low, high = pairs[pair, 0] - 1, pairs[pair, 2], pairs[pair, 3]
        # For each sense of the target, its places in the sources are linked from the last back to -1.
        for at in range(low, high):
            latest[sense[at]] = -1
        latest[0] = opening = 0
        for at in range(base + 1, pairs[pair, 1]):
            work[_SENTENCE, at - base] = opening = at - base if role[at] & OPENS_SENTENCE else opening
            if latest[sense[at]]:
                work[_EARLIER, at - base], latest[sense[at]] = latest[sense[at]], at - base
        number = numbered[2][pair, 2]
        while low < high:
            end = low + 1
            while end < high and not role[end] & OPENS_SENTENCE:
                end += 1
            row = sentences[count]
            row[START], row[END] = low, end
            _compare_words(tokens, base, scratch, faults, row)
            while number < numbered[2][pair, 3] and numbered[0][number, FIRST] < end:
                _compare_number(tokens, base, work, numbered, pair, number, faults, row)
                number += 1
            _compare_negations(tokens, base, scratch, faults, row)
            _weigh(role, faults, row)
            count, low = count + (row[START] < row[END]), end
        for at in range(pairs[pair, 2], high):
            latest[sense[at]] = 0
    return count


@plain
def _weight(role: int) -> int:
    """A content word weighs 2, a name twice that, and a letter of a script without spaces half."""
    if role & (WORD | FUNCTION | NEGATION | IN_NUMBER) != WORD:
        return 0
    return 1 if role & UNSPACED else 4 if role & NAME else 2


@plain
def _compare_words(
    tokens: tuple[Ints, Ints], base: int, scratch: tuple[Ints, Ints], faults: Ints, row: Ints
) -> None:
    """Find a sentence's UNKNOWN words, and the weight that each source sentence shares with it."""
    (role, sense), (latest, work) = tokens, scratch
    best = shared = row[WEIGHT] = 0
    for at in range(row[START], row[END]):
        weight, place = _weight(role[at]), latest[sense[at]]
        row[WEIGHT] += weight
        if role[at] & UNSPACED:
            faults[at] = UNKNOWN * (role[at] & NEW > 0)
        elif place < 0 and (weight or role[at] & NEGATION):
            faults[at] = UNKNOWN
        while weight and place > 0:
            opening = work[_SENTENCE, place]
            if work[_SHARED_FOR, opening] != row[START]:
                work[_SHARED, opening], work[_SHARED_FOR, opening] = 0, row[START]
            if work[_LAST_SHARER, opening] != at:
                work[_SHARED, opening], work[_LAST_SHARER, opening] = work[_SHARED, opening] + weight, at
                if work[_SHARED, opening] > shared or (work[_SHARED, opening] == shared and opening < best):
                    best, shared = opening, work[_SHARED, opening]
            place = work[_EARLIER, place]
    row[SOURCE_START] = row[SOURCE_END] = -1
    if best:
        end = base + best + 1
        while not role[end] & (OPENS_SENTENCE | BARRIER):
            end += 1
        row[SOURCE_START], row[SOURCE_END] = base + best, end


@plain
def _neighbour(role: Ints, at: int, step: int) -> int:
    """The sentence's next word in a direction, or -1. Negations and the rest of a number do not count."""
    while not role[at + (step > 0)] & (OPENS_SENTENCE | BARRIER):
        at += step
        if role[at] & (WORD | NEGATION | IN_NUMBER) == WORD:
            return at
    return -1


@plain
def _context(tokens: tuple[Ints, Ints], here: tuple[int, int], there: tuple[int, int]) -> int:
    """How well the words around two ranges of tokens agree, outwards until two content words differ.

    A content word earns 2. A function word earns 1, as does the edge of both sentences.
    """
    role, sense = tokens
    points = 0
    for side in range(2):
        step = 2 * side - 1
        one, other = _neighbour(role, here[side], step), _neighbour(role, there[side], step)
        for _ in range(_CONTEXT):
            if one < 0 and other < 0:
                points += 1
                break
            if one >= 0 and other >= 0 and (sense[one] == sense[other] or role[one] & role[other] & NUMBER):
                points += 0 if role[one] & NUMBER else 1 + (_weight(role[one]) > 1)
                one, other = _neighbour(role, one, step), _neighbour(role, other, step)
            elif other >= 0 and role[other] & (FUNCTION | NUMBER):  # as in `£20m ($41m) fortune`
                other = _neighbour(role, other, step)
            elif one >= 0 and role[one] & FUNCTION:
                one = _neighbour(role, one, step)
            else:
                break
    return points


@plain
def _compare_number(
    tokens: tuple[Ints, Ints],
    base: int,
    work: Ints,
    numbered: tuple[Ints, Floats, Ints],
    pair: int,
    number: int,
    faults: Ints,
    row: Ints,
) -> None:
    """Set a number's fault. It is CHANGED if no source has it, or another fits its place clearly better.

    One in words may be no figure, as in `one of`, so without a rival it is only UNKNOWN.
    """
    role, (numbers, amounts, ranges) = tokens[0], numbered
    first, last = numbers[number, FIRST], numbers[number, LAST]
    same = rival = same_shared = rival_shared = -1
    has_amount, last_mark = False, last
    for other in range(ranges[pair, 0], ranges[pair, 1]):
        is_same = abs(amounts[other] - amounts[number]) <= 1e-14 * abs(amounts[number])
        has_amount |= is_same
        for slot in range(SIGN, PER + 1 if is_same else SIGN):
            one, another = numbers[number, slot], numbers[other, slot]
            if abs(one) != abs(another) and (min(one, another) < 0 or (one and another)):
                is_same, last_mark = False, numbers[number, LAST_MARK] if slot >= UNIT else last_mark
        context = _context(tokens, (first, last), (numbers[other, FIRST], numbers[other, LAST]))
        opening = work[_SENTENCE, numbers[other, FIRST] - base]
        shared = work[_SHARED, opening] if work[_SHARED_FOR, opening] == row[START] else 0
        if is_same:
            same, same_shared = max(same, context), max(same_shared, shared)
        elif context > rival:
            rival, rival_shared = context, shared
    is_displaced = rival >= _FITS + 2 * max(same, 0) and rival_shared >= same_shared
    if is_displaced or (same < 0 and (has_amount or role[first] & DIGITS)):
        for at in range(numbers[number, FIRST_MARK], last_mark + 1):
            faults[at] = CHANGED + CONTINUED * (at > numbers[number, FIRST_MARK])
    elif same >= 0 or last > first:
        for at in range(first, last + 1):
            faults[at] = 0 if same >= 0 else UNKNOWN + CONTINUED * (at > first)


@plain
def _compare_negations(
    tokens: tuple[Ints, Ints], base: int, scratch: tuple[Ints, Ints], faults: Ints, row: Ints
) -> None:
    """Find the words that lost a negation, and the negations that were added. In one clause, those cancel."""
    role = tokens[0]
    lost = added = negation = -1
    is_moved = False
    for at in range(row[START], row[END]):
        if role[at] & NEGATION:
            negation = at
        elif role[at] & NEGATED:
            agrees, disagrees = _polarity(tokens, base, scratch, at, row)
            is_moved |= not agrees
            added = (at if negation < 0 else negation) if disagrees else added
        elif role[at] & WORD and not role[at + 1] & NEGATION and (lost < 0 or not role[at] & FUNCTION):
            lost = at if _polarity(tokens, base, scratch, at, row)[1] else lost
        if role[at] & PAUSE or at + 1 == row[END]:
            if lost >= 0 and not is_moved:
                faults[lost] = REVERSED
            elif lost < 0 <= added:
                faults[added] = REVERSED
            lost, added, negation, is_moved = -1, -1, -1, False


@plain
def _polarity(
    tokens: tuple[Ints, Ints], base: int, scratch: tuple[Ints, Ints], at: int, row: Ints
) -> tuple[bool, bool]:
    """Whether the sources negate a word too, and whether its best place there plainly differs in that."""
    (role, sense), (latest, work) = tokens, scratch
    is_negated, place = role[at] & NEGATED > 0, latest[sense[at]]
    while place > 0 and not role[base + place] & NEGATED:
        place = work[_EARLIER, place]
    is_ever_negated = place > 0
    if not (is_negated or is_ever_negated):
        return False, False
    alike = unlike = -1
    place = latest[sense[at]]
    while place > 0:
        there = base + place
        context = _context(tokens, (at, at), (there, there)) - (role[at] & FUNCTION > 0)
        opening = work[_SENTENCE, place]
        shared = work[_SHARED, opening] if work[_SHARED_FOR, opening] == row[START] else 0
        if (role[there] & (BY_NEGATION if is_negated else NEGATED) > 0) == is_negated:
            alike = max(alike, context + shared)
        elif _is_restated(role, base + opening, is_negated, context, 2 * shared >= row[WEIGHT]):
            unlike = max(unlike, context + shared)
        place = work[_EARLIER, place]
    is_reversed = unlike > alike + 1
    return is_ever_negated and not is_reversed, is_reversed


@plain
def _is_restated(role: Ints, opening: int, is_negated: bool, context: int, shares_half: bool) -> bool:
    """Whether a word so plainly restates a source sentence's that they may not differ in being negated.

    A paraphrase often adds a negation, as in `did not open` for `failed to open`, so that takes more.
    """
    if not is_negated:
        return context >= (_FITS - 1 if shares_half else 2 * _FITS)
    if not shares_half or context <= _FITS:
        return False
    at = opening
    while at == opening or not role[at] & (OPENS_SENTENCE | BARRIER):
        if role[at] & NEGATION:
            return False
        at += 1
    return True


@plain
def _weigh(role: Ints, faults: Ints, row: Ints) -> None:
    """Sum up a sentence, and trim it of markup. Without a word, nothing is left of it."""
    row[UNKNOWN_WEIGHT] = row[CHANGES] = words = 0
    for at in range(row[START], row[END]):
        words += role[at] & WORD
        row[UNKNOWN_WEIGHT] += _weight(role[at]) * (faults[at] > 0 and not role[at] & FRAMING)
        row[CHANGES] += faults[at] == CHANGED or faults[at] == REVERSED
    if not words:
        row[END] = row[START]
    while words and role[row[START]] & MARKUP:
        row[START] += 1
    while words and role[row[END] - 1] & (MARKUP | BARRIER):
        row[END] -= 1
