"""What each token does in its text: where sentences open, what is negated, and what belongs to a number.

A token's role has the bits below.
"""

import numpy as np

from mwe_align.base.arrays import Floats, Ints
from mwe_align.kernels.jit import lean, plain

# Of a word. FRAMING and LABEL are as in a profile, and THREE_DIGITS may be a group of thousands.
WORD, FUNCTION, NEGATION, FRAMING, LABEL, NUMBER, DIGITS, THREE_DIGITS = (1 << bit for bit in range(8))
SMALL, CAPITAL, NAME, ABBREVIATION, UNSPACED, LOOSE = (1 << bit for bit in range(8, 14))
# Of a mark. A PAUSE ends a clause, an OPTIONAL one may be left out after a number, and a BARRIER ends a text.
TERMINAL, CLOSER, PAUSE, DASH, SLASH, OPTIONAL, QUOTING, MARKUP, BARRIER = (1 << bit for bit in range(14, 23))
# Of a place. The last two are the caller's: a letter that continues a word, and one of a word in no source.
OPENS_LINE, OPENS_SENTENCE, NEGATED, BY_NEGATION, IN_NUMBER, JOINED, NEW = (1 << bit for bit in range(23, 30))
_EVENTS = TERMINAL | PAUSE | NEGATION | NUMBER | OPENS_LINE

# Columns of the table of forms. Forms with one SENSE count as the same word. SLOT is where the form goes if
# it stands by a number, and SECOND the sense that must follow it then, as in `per cent`. 0 is for none.
ROLE, SENSE, SLOT, SECOND = range(4)
# Columns of the table of numbers: its tokens, those with its marks, and in each slot a sense, or 0.
# That is negative for a mark, which unlike a word may not be left out.
FIRST, LAST, FIRST_MARK, LAST_MARK, SIGN, COMPARISON, UNIT, PER = range(8)
CURRENCY = PER + 1  # as a SLOT: a unit that may also come first


@lean
def mark_sentences(
    form: Ints, start: Ints, end: Ints, facts: Ints, ranges: Ints, role: Ints, sense: Ints, heads: Ints
) -> int:
    """Complete `role` within each of the `ranges` of tokens. It has OPENS_LINE and the caller's bits already.

    NEGATED is the first content word after a negation in its clause, or else the last one before it. Both of
    those are BY_NEGATION. A function word that is written as a name, like `US` or `in May`, is none.
    Also fills `sense`, and `heads` with the place of each NUMBER. Returns how many of those there are.
    """
    count = 0
    for row in range(len(ranges)):
        before, stop, content, is_negating = BARRIER, 0, -1, False
        # Unsigned, so that no negative index is tested for.
        for place in range(np.uint64(ranges[row, 0]), np.uint64(ranges[row, 1])):
            own = role[place] | (0 if role[place] & MARKUP else facts[np.uint64(form[place]), ROLE])
            sense[place] = facts[np.uint64(form[place]), SENSE]
            if not (own & _EVENTS | before & BARRIER | stop | is_negating):  # most words need no branch
                is_name = (own & NAME > 0) | ((own & CAPITAL > 0) & (before & WORD > 0))
                role[place] = before = own & ~(FUNCTION * is_name) | NAME * is_name
                content = int(np.int64(place)) if before & (WORD | FUNCTION) == WORD else content
                continue
            at = int(np.int64(place))
            opens = before & BARRIER > 0 or (own & OPENS_LINE > 0 and not own & SMALL)
            if stop:
                touches = start[at] == end[at - 1]
                if not (own & (TERMINAL | MARKUP) or (touches and own & CLOSER)):
                    opens |= (not touches or stop & UNSPACED > 0) and _opens_after(stop, before, own)
                    stop = 0
            if opens or own & PAUSE:
                if is_negating and content >= 0:
                    role[content] |= NEGATED
                content, is_negating, stop = -1, False, 0 if opens else stop
            if own & TERMINAL:
                stop = own | (before & ABBREVIATION if start[at] == end[at - 1] else 0)
            if own & NAME or (own & CAPITAL and before & WORD and not opens):
                own = own & ~FUNCTION | NAME
            if own & NEGATION:
                is_negating = True
                if content >= 0:
                    role[content] |= BY_NEGATION
                elif before & WORD and not opens:  # `he is not here` has nothing better
                    content = at - 1
                    role[content] |= BY_NEGATION
            elif own & (WORD | FUNCTION) == WORD:
                own |= (NEGATED | BY_NEGATION) * is_negating
                content, is_negating = at, False
            if own & DIGITS and before & LABEL and end[at] - start[at] < 3 and not opens:  # `step 2`
                own, role[at - 1] = own & ~NUMBER | FUNCTION, before | FUNCTION
            role[at] = before = own | OPENS_SENTENCE * opens
            heads[count] = at
            count += own & NUMBER > 0
    return count


@plain
def _opens_after(stop: int, before: int, own: int) -> bool:
    """After an abbreviation, only a function word with a capital does: `U.S. The`, but not `U.S. Army`."""
    if stop & ABBREVIATION:
        return own & (FUNCTION | CAPITAL) == FUNCTION | CAPITAL
    return not own & PAUSE and (not own & SMALL or before & TERMINAL > 0)


@lean
def read_numbers(
    tokens: tuple[Ints, Ints, Ints],
    facts: Ints,
    values: Floats,
    heads: Ints,
    role: Ints,
    numbers: Ints,
    amounts: Floats,
) -> int:
    """Fill a row of `numbers`, and an amount, for each number, and return how many there are.

    `heads` has the place of each token that is a NUMBER, and `values` a value for each such form. Several
    tokens may make one number, as in `1 500` or `two million`. `tokens` is the forms, starts and ends.
    """
    count = 0
    for at in heads:
        if role[at] & IN_NUMBER:
            continue
        row = numbers[count]
        row[:] = 0
        row[FIRST] = row[FIRST_MARK] = at
        row[LAST], amounts[count] = _amount(tokens, values, role, at)
        _read_before(tokens, facts, role, row, numbers[count - 1, LAST_MARK] if count else -1)
        amounts[count] *= _read_after(tokens, facts, values, role, row)
        # In `5 to 10 mg` and `$5-10`, both have the unit.
        joint = row[FIRST_MARK] - 1
        if count and joint == numbers[count - 1, LAST_MARK] + 1 and role[joint] & (DASH | FUNCTION):
            own, other = row[UNIT], numbers[count - 1, UNIT]
            row[UNIT], numbers[count - 1, UNIT] = own or abs(other), other or abs(own)
        count += 1
    return count


@plain
def _amount(tokens: tuple[Ints, Ints, Ints], values: Floats, role: Ints, at: int) -> tuple[int, float]:
    """The last token of the number that starts here, and its value."""
    form, start, end = tokens
    amount = part = values[form[at]]
    while True:
        after = at + 1 + (role[at + 1] & DASH > 0 and start[at + 2] == end[at] + 1)
        if role[after] & (NUMBER | OPENS_SENTENCE) != NUMBER:
            return at, amount
        value = values[form[after]]
        if role[after] & DIGITS:
            is_group = role[after] & THREE_DIGITS and after == at + 1 and start[after] == end[at] + 1
            if not (is_group and role[at] & DIGITS and end[at] - start[at] <= 3 and amount % 1 == 0):
                return at, amount
            amount = part = amount * 1000 + value
        elif _power_above(value - 1) == value and (role[at] & DIGITS or value > amount > 0):
            amount = part = amount * value
        elif _power_above(value - 1) == value > part > 0:  # as the `hundred` of `two thousand five hundred`
            amount, part = amount + part * (value - 1), part * value
        elif not role[at] & DIGITS and amount > value and amount % _power_above(value) == 0:
            amount, part = amount + value, value
        else:
            return at, amount
        role[after] |= IN_NUMBER
        at = after


@plain
def _power_above(value: float) -> float:
    power = 10.0
    while power <= value:
        power *= 10
    return power


@plain
def _read_before(tokens: tuple[Ints, Ints, Ints], facts: Ints, role: Ints, row: Ints, taken: int) -> None:
    """Fill the slots from the tokens after `taken` that lead up to a number, as in `more than -$5`."""
    form, start, end = tokens
    at, may_skip = row[FIRST], True
    while at - 1 > taken and not role[at] & OPENS_SENTENCE:
        at -= 1
        slot, is_mark = facts[form[at], SLOT], not role[at] & WORD
        if role[at] & MARKUP:
            continue
        if slot == SIGN and is_mark:  # and not a hyphen, a range or a bullet
            is_after_word = role[at - 1] & (WORD | UNSPACED) == WORD or role[at - 1] & DASH or at - 1 == taken
            is_joined = is_after_word and start[at] == end[at - 1]
            slot *= end[at] == start[at + 1] and not is_joined
        elif role[at] & QUOTING and role[at] & OPENS_LINE:
            slot *= end[at] == start[at + 1]
        if slot in (SIGN, COMPARISON, CURRENCY) and (may_skip or slot == COMPARISON):
            row[min(slot, UNIT)] = facts[form[at], SENSE] * (-1 if is_mark else 1)
            row[FIRST_MARK] = at if is_mark else row[FIRST_MARK]
        elif may_skip and role[at] & FUNCTION:
            may_skip = False
        else:
            return


@plain
def _read_after(tokens: tuple[Ints, Ints, Ints], facts: Ints, values: Floats, role: Ints, row: Ints) -> float:
    """Fill the slots from what follows a number, as in `5 mg/kg`. Returns the factor of the `m` in `$5m`."""
    form, start, end = tokens
    at = row[LAST_MARK] = row[LAST]
    factor, link = 1.0, 0
    while not (role[at] & BARRIER or role[at + 1] & OPENS_SENTENCE or row[PER]):
        at += 1
        slot, second = facts[form[at], SLOT], facts[form[at], SECOND]
        if role[at] & MARKUP or (role[at] & DASH and at == row[LAST] + 1 and start[at] == end[at - 1]):
            continue
        is_next_ones = slot == CURRENCY and role[at + 1] & DIGITS and end[at] == start[at + 1]
        if slot < UNIT or is_next_ones or (second and second != facts[form[at + 1], SENSE]):
            if link or not row[UNIT] or not role[at] & (SLASH | FUNCTION):
                break
            link = role[at]
        elif row[UNIT] and not link and values[form[at]] > 0 and at == row[LAST] + 1:
            factor, row[LAST], row[LAST_MARK] = values[form[at]], at, at
            role[at] |= IN_NUMBER
        else:
            is_mark = link & SLASH or not role[at] & (WORD | OPTIONAL)
            row[PER if row[UNIT] or slot == PER else UNIT] = facts[form[at], SENSE] * (-1 if is_mark else 1)
            if second:
                at += 1
                role[at] |= FUNCTION
            row[LAST_MARK] = at
    return factor
