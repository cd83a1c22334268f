"""Links each verb to the words of its sentence that may belong to it, by rules over classes of words."""

from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.tags import Tag
from mwe_align.kernels.jit import lean, plain

# The flags of a word in `Words.links`. A link leads to the nearest HEAD on its side.
HEAD = 1  # a verb, or an auxiliary that serves no other verb
ALWAYS, IF_SLOT, IF_LONG = 1, 2, 4  # for which patterns a link holds: all, those with a slot, with 3 words
TO_EARLIER, TO_LATER = 1, 4  # those three are shifted by one of these
OPENS = 128  # a match in another order may have its pattern's first word here
IS_POSSESSIVE = 256  # a possessive
OVERLAPS = 2048  # a match may start here though one of the same pattern has not ended
# The flags of a barrier.
INNER = 512  # it is punctuation inside a sentence
CROSSED = 1024  # by a link

FARTHEST = 20  # words between a verb and what is linked to it
LEAD = 3  # words of a phrase that may stand before its linked word
GOVERNED = len(Tag)  # the class that a noun has after a preposition, in place of its tag

_NOUN, _PROPN, _VERB, _AUX, _ADP = map(int, (Tag.NOUN, Tag.PROPN, Tag.VERB, Tag.AUX, Tag.ADP))
_MODIFIERS = sum(1 << tag for tag in (Tag.DET, Tag.ADJ, Tag.NUM, Tag.ADV))
_CLITICS = 1 << Tag.PRON | 1 << Tag.PART
_IN_VERB_GROUP = _CLITICS | 1 << Tag.ADV


class LinkRules(NamedTuple):
    """Rules as an automaton for each side of a verb: row 0 reads on to the right, and row 1 to the left.

    Each item of each rule is one bit. A rule's items are, in reading order: the word on the verb's far side,
    the verb, the words to pass, the word to link, and the word beyond it.
    """

    named: Ints  # [side, class]: the items that name the class
    negated: Ints  # [side]: the items that match what they do not name
    first: Ints  # [side]
    optional: Ints  # [side]
    repeated: Ints  # [side]
    last: Ints  # [side, 3]: of the rules that hold ALWAYS, IF_SLOT and IF_LONG
    verb_last: bool  # whether a pattern may have any words before its verb, and not only clitics


class Classes(NamedTuple):
    """Each word's three classes, as columns of `LinkRules.named`."""

    by_tag: Ints
    by_lemma: Ints
    by_form: Ints


def link_words(tag: Ints, by_lemma: Ints, by_form: Ints, rules: LinkRules, links: Ints) -> None:
    """Add HEAD, the links, OPENS and CROSSED to `links`. The first and last words are barriers."""
    by_tag = np.empty_like(tag)  # each word's tag, or else GOVERNED
    _find_heads(tag, rules.verb_last, by_tag, links)
    _link(tag, Classes(by_tag, by_lemma, by_form), rules, links)


@lean
def _find_heads(tag: Ints, verb_last: bool, by_tag: Ints, links: Ints) -> None:
    is_governed = False
    for at in range(len(tag)):
        own = tag[at]
        is_head = own == _VERB
        if own == _AUX and tag[at - 1] != _VERB:
            later = at + 1
            while tag[later] and tag[later] != _VERB and tag[later] != _AUX and later - at < FARTHEST:
                if not (verb_last or _IN_VERB_GROUP >> tag[later] & 1):
                    break
                later += 1
            is_head = tag[later] != _VERB and tag[later] != _AUX
        links[at] |= HEAD * is_head
        is_noun = _NOUN <= own <= _PROPN
        by_tag[at] = GOVERNED if is_governed and is_noun else own
        # Where the verb goes last, an object may follow the noun at once: `in Berlin Station machen`.
        if not (_MODIFIERS >> own & 1 or (is_noun and not verb_last)):
            is_governed = own == _ADP


@plain
def _items(classes: Classes, rules: LinkRules, side: int, at: int) -> int:
    named = rules.named[side]
    items = named[classes.by_tag[at]] | named[classes.by_lemma[at]] | named[classes.by_form[at]]
    return items ^ rules.negated[side]  # type: ignore[no-any-return]


@lean
def _link(tag: Ints, classes: Classes, rules: LinkRules, links: Ints) -> None:
    for verb in range(1, len(tag) - 1):
        for side in range(2 * (links[verb] & HEAD)):
            step = 1 - 2 * side
            state = rules.first[side] & _items(classes, rules, side, verb - step)
            state = state << 1 & _items(classes, rules, side, verb)
            at, is_last = verb, False
            while state:
                at += step
                ready = state << 1 & ~rules.first[side]
                while ready & rules.optional[side] & ~(ready >> 1):
                    ready |= (ready & rules.optional[side]) << 1
                state = (ready | state & rules.repeated[side]) & _items(classes, rules, side, at)
                holds = 0
                for condition in range(3):
                    holds |= (state & rules.last[side, condition] != 0) << condition
                if holds and tag[at - step]:
                    _mark(tag, verb, at - step, holds, rules.verb_last, links)
                if is_last or (tag[at] == 0 and not links[at] & INNER):
                    break
                is_last = links[at] & HEAD > 0 or abs(at - verb) > FARTHEST


@plain
def _mark(tag: Ints, verb: int, at: int, holds: int, verb_last: bool, links: Ints) -> None:
    links[at] |= holds << (TO_EARLIER if verb < at else TO_LATER)
    links[verb] |= OPENS
    for between in range(min(at, verb), max(at, verb)):
        links[between] |= CROSSED * (tag[between] == 0)
    if verb_last or _CLITICS >> tag[at] & 1:
        for lead in range(LEAD + 1 if verb_last else 1):
            if tag[at - lead] == 0:
                break
            links[at - lead] |= OPENS
