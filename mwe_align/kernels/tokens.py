"""From pieces to tokens: sentences, hyphens, possessives, and lemmas that depend on a word's use."""

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.tags import Tag
from mwe_align.kernels.jit import lean

# Columns of the table of forms. BY_TAG as a modifier lemma: the next word makes no difference.
LEMMA, VERB_LEMMA, MODIFIER_LEMMA, TAG, FLAGS = range(5)
BY_TAG = -1
# A form's flags.
TERMINAL, CLOSER, ABBREVIATION, CONTINUES, OPENER, DASH, QUOTE, ENDS_IN_S = (1 << bit for bit in range(8))
# A token's marks.
OPENS_SENTENCE, OPENS_CLAUSE, IS_HYPHEN, IS_POSSESSIVE, ENDS_WORD = (1 << bit for bit in range(5))

_MOST_CLOSERS = 3
_PUNCT, _NOUN, _PROPN, _VERB, _AUX, _PART, _CCONJ, _HYPHEN = map(
    int, (Tag.PUNCT, Tag.NOUN, Tag.PROPN, Tag.VERB, Tag.AUX, Tag.PART, Tag.CCONJ, Tag.HYPHEN)
)


@lean
def expand_pieces(
    numbers: Ints,
    piece_start: Ints,
    piece_end: Ints,
    piece_opens: Flags,
    bounds: Ints,
    spellings: Ints,
    form: Ints,
    start: Ints,
    end: Ints,
    marks: Ints,
) -> int:
    """Return the number of tokens, and fill the last four with as many as they have room for.

    The tokens of piece number k are `spellings[bounds[k]:bounds[k + 1]]`: rows of a form, and how many
    characters of the piece lie before and after it. A piece may have none. `piece_opens` says where a
    sentence opens.
    """
    at, opens = 0, False
    for piece in range(len(numbers)):
        opens |= piece_opens[piece]
        for row in range(bounds[numbers[piece]], bounds[numbers[piece] + 1]):
            if at < len(form):
                form[at], marks[at] = spellings[row, 0], OPENS_SENTENCE * opens
                start[at] = piece_start[piece] + spellings[row, 1]
                end[at] = piece_end[piece] - spellings[row, 2]
            at, opens = at + 1, False
    return at


@lean
def mark_tokens(form: Ints, start: Ints, end: Ints, facts: Ints, splits: bool, marks: Ints) -> None:
    """Complete `marks`, in which the first token opens a sentence. `splits` looks for more sentences.

    One opens after a full stop and its closing quotes, unless in lower case. After an abbreviation only a
    capitalised stop word does: `the U.S. The`, not `the U.S. Army`. A hyphen touches a word on both sides.
    The apostrophe of `workers' rights` follows an s, in a sentence with no other kind before it.
    """
    before, last_end, closers = 0, -1, _MOST_CLOSERS + 1  # `closers` counts from the last full stop
    after_punctuation = may_be_hyphen = in_quotation = False
    for at in range(len(form)):
        flags, is_punctuation = facts[form[at], FLAGS], facts[form[at], TAG] == _PUNCT
        attached = start[at] == last_end
        closes = attached & (flags & CLOSER > 0)
        after_stop = (closers <= _MOST_CLOSERS) & (not closes) & (flags & CONTINUES == 0)
        after_abbreviation = (before & ABBREVIATION > 0) & (flags & OPENER > 0)
        opens = (marks[at] > 0) | (splits & (after_stop | after_abbreviation))
        attached &= not opens
        in_quotation &= not opens
        if may_be_hyphen & attached & (not is_punctuation):
            marks[at - 1], after_punctuation = IS_HYPHEN, False
        # The tagger looks past no barrier, so tags do not depend on where a line or a sentence was cut.
        mark = OPENS_SENTENCE * opens + OPENS_CLAUSE * (opens | is_punctuation | after_punctuation)
        if flags & QUOTE:
            in_quotation |= not (attached & (before & ENDS_IN_S > 0))
            mark += IS_POSSESSIVE * (not in_quotation)
        may_be_hyphen = (flags & DASH > 0) & attached & (not after_punctuation)
        marks[at] = mark + ENDS_WORD * may_be_hyphen
        closers = 0 if flags & TERMINAL else closers + 1 if closes else _MOST_CLOSERS + 1
        before, last_end, after_punctuation = flags, end[at], is_punctuation


@lean
def choose_lemmas(form: Ints, marks: Ints, facts: Ints, possessive: int, tag: Ints, lemma: Ints) -> None:
    """Fill `lemma`, and tag hyphens and, unless their lemma `possessive` is -1, possessives.

    A dash that ends a word is a hyphen too if a conjunction follows: `Ein- und Ausfuhr`.
    """
    for at in range(len(form)):
        row = form[at]
        chosen = facts[row, LEMMA]
        if chosen != facts[row, VERB_LEMMA]:
            if (tag[at] == _VERB) | (tag[at] == _AUX):
                chosen = facts[row, VERB_LEMMA]
            if facts[row, MODIFIER_LEMMA] != BY_TAG and at + 1 < len(form):
                is_noun = (tag[at + 1] == _NOUN) | (tag[at + 1] == _PROPN)
                if marks[at + 1] & IS_HYPHEN or (is_noun and not marks[at + 1] & OPENS_CLAUSE):
                    chosen = facts[row, MODIFIER_LEMMA]
        lemma[at] = chosen
        is_suspended = marks[at] & ENDS_WORD and at + 1 < len(form) and tag[at + 1] == _CCONJ
        if marks[at] & IS_HYPHEN or (is_suspended and not marks[at + 1] & OPENS_SENTENCE):
            tag[at] = _HYPHEN
        elif marks[at] & IS_POSSESSIVE and possessive >= 0:
            tag[at], lemma[at] = _PART, possessive
