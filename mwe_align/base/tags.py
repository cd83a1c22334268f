"""Parts of speech: the universal tags, and three of our own."""

from enum import IntEnum


class Tag(IntEnum):
    """The numbers are stored in indexes and fitted models, so they never change."""

    PUNCT = 0  # a barrier: no expression and no gap crosses it
    NOUN = 1
    PROPN = 2
    VERB = 3
    ADJ = 4
    ADV = 5
    ADP = 6
    AUX = 7
    DET = 8  # includes possessives such as `their`, whatever the treebank calls them
    PRON = 9
    NUM = 10
    PART = 11
    CCONJ = 12
    SCONJ = 13
    INTJ = 14
    SYM = 15
    X = 16
    HYPHEN = 17  # inside a word; skipped, so that `long-term` equals `long term`
    WORD = 18  # without a tagger: not a stop word
    STOP = 19  # without a tagger: a stop word


CONTENT_TAGS = (Tag.NOUN, Tag.PROPN, Tag.VERB, Tag.ADJ, Tag.ADV, Tag.INTJ, Tag.X, Tag.WORD)
NOUNS = (Tag.NOUN, Tag.PROPN)
VERBS = (Tag.VERB, Tag.AUX)
