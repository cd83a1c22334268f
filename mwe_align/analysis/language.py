"""What the built-in analyser needs to know about a language."""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, field

import simplemma

from mwe_align.analysis import english
from mwe_align.analysis.tagger import EnglishTagger
from mwe_align.errors import InputError


@dataclass(frozen=True)
class Language:
    code: str
    description: str  # the tools and their versions, for the run's signature
    split_piece: Callable[[str], list[tuple[int, int]]]  # token spans of original text without spaces
    lemmatise: Callable[[str], str]  # a normalised form to its lemma, in lower case
    stop_words: Set[str]  # in lower case
    tagger: EnglishTagger | None = None
    verb_lemmas: Mapping[str, str] = field(default_factory=dict)  # forms with another lemma as verbs


def load_language(code: str) -> Language:
    if code != "en":
        raise InputError(f"no built-in analyser for {code!r}")
    openers = "the a an this that these those it he she they we i you there but and in if when however"
    return Language(
        code,
        f"built-in, simplemma {simplemma.__version__}",
        english.split_piece,
        english.lemmatise,
        frozenset(openers.split()),
        EnglishTagger(),
        english.VERB_LEMMAS,
    )
