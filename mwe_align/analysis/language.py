"""What the built-in analyser needs to know about a language."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

from mwe_align.analysis import english
from mwe_align.analysis.inflection import EnglishLemmatiser, LemmaChoice
from mwe_align.analysis.tagger import EnglishTagger, read_word_tags

Splitter = Callable[[str], list[tuple[int, int]]]  # token spans of normalised text that holds no space


@dataclass(frozen=True)
class Language:
    """The tools for one language. The defaults use none, which is enough for input that comes analysed."""

    code: str
    description: str = "the input's own tokens, lemmas and tags"  # for the run's signature
    split_piece: Splitter = english.split_piece
    lemmatise: Callable[[str], str | LemmaChoice] = str.lower  # of a normalised form, in lower case
    is_stop_word: Callable[[str, str], bool] = lambda lower, lemma: False
    tagger: EnglishTagger | None = None
    lacks: tuple[str, ...] = ()  # of "lemmas" and "stop words"


@functools.cache
def load_english() -> Language:
    """The built-in tools for English, loaded once."""
    lexicon = read_word_tags()
    return Language(
        "en",
        "built-in",
        english.split_piece,
        EnglishLemmatiser(lexicon),
        lambda lower, lemma: lower in english.STOP_WORDS,
        EnglishTagger(lexicon),
    )
