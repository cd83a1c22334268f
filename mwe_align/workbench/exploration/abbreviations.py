"""The abbreviations that a text defines: `ejection fraction (EF)`, or `EF (ejection fraction)`."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from mwe_align.base.settings import MAX_LENGTH
from mwe_align.base.tags import CONTENT_TAGS, Tag
from mwe_align.languages.profile import profile_of
from mwe_align.text.analysis.unwrapping import plain_text
from mwe_align.text.analysis.word_features import without_accents
from mwe_align.text.corpus import Corpus

_SHORT = regex.compile(r"(?=.*\p{Lu}.*[\p{Lu}\p{N}])[\p{L}\p{N}&/-]{2,10}")
_SPARING_INITIALS = 3  # with so many, one content word may lack its letter
_REACH = 2 * MAX_LENGTH  # tokens, with hyphens


class Definition(NamedTuple):
    """An abbreviation and what it stands for, each as its pattern and as it is written."""

    short_pattern: str
    short: str
    long_pattern: str
    long: str


def definitions_in(corpus: Corpus) -> Counter[Definition]:
    """Each definition in a corpus, with how often it is given."""
    found = Counter[Definition]()
    opening, closing = (corpus.forms.ids.get(each, -1) for each in "()")
    for bracket in np.flatnonzero(corpus.form == opening).tolist():
        number = int(corpus.sentence_bounds.searchsorted(bracket, "right"))
        low, high = corpus.sentence_bounds[number - 1 : number + 1].tolist()
        before = _words(corpus, range(bracket - 1, max(low, bracket - _REACH) - 1, -1))[::-1]
        inside = _words(corpus, range(bracket + 1, min(high, bracket + _REACH)))
        if not before or not inside or inside[-1] + 1 == high or corpus.form[inside[-1] + 1] != closing:
            continue
        for short, choices in (inside, [before[at:] for at in range(len(before))]), (before[-1:], [inside]):
            if _SHORT.fullmatch(text := _text(corpus, short)):
                fits = [(_initials(corpus, text, each), -len(each), each) for each in choices]
                if (best := max(fits))[0]:
                    long = _pattern(corpus, best[2]), _text(corpus, best[2])
                    found[Definition(_pattern(corpus, short), text, *long)] += 1
                    break
    return found


def _words(corpus: Corpus, tokens: range) -> list[int]:
    """The tokens up to the first punctuation, without hyphens."""
    tags = corpus.tag[tokens].tolist()
    end = tags.index(Tag.PUNCT) if Tag.PUNCT in tags else None
    return [token for token, tag in zip(tokens[:end], tags, strict=False) if tag != Tag.HYPHEN]


def _text(corpus: Corpus, tokens: Sequence[int]) -> str:
    return plain_text(corpus.text(tokens[0], tokens[-1]), corpus.lang)


def _pattern(corpus: Corpus, tokens: Sequence[int]) -> str:
    return " ".join(corpus.lemmas.strings[corpus.lemma[token]] for token in tokens)


def _initials(corpus: Corpus, short: str, tokens: Sequence[int]) -> int:
    """How many of an abbreviation's letters open a word, or 0 if it cannot stand for these words.

    It can if they have its letters in order and start as it does, as in Schwartz and Hearst (2003).
    """
    profile = profile_of(corpus.lang)
    letters = without_accents("".join(filter(str.isalnum, short.removesuffix("s"))).lower(), profile)
    words = [without_accents(corpus.forms.strings[corpus.form[token]].lower(), profile) for token in tokens]
    text = "".join(words)
    is_content = [tag in CONTENT_TAGS for tag in corpus.tag[list(tokens)].tolist()]
    if text[0] != letters[0] or len(text) <= len(letters) + 2 or not is_content[0]:
        return 0
    # For each number of letters placed so far, the most that open a word.
    most = {1: 1}
    for place, character in [(place, each) for word in words for place, each in enumerate(word)][1:]:
        for placed, initials in list(most.items()):
            if letters[placed : placed + 1] == character:
                most[placed + 1] = max(most.get(placed + 1, 0), initials + (place == 0))
    initials = most.get(len(letters), 0)
    return initials if sum(is_content) <= initials + (initials >= _SPARING_INITIALS) else 0
