"""Rows whose patterns another analyser wrote: how they are rewritten, and how the oldest are known.

Release 0.1.0 had a tagger for English alone. Its other lists have a dictionary's lemmas, and any two words
could fill their slots. No cell says so, and a row of today may look just the same. So a row is taken for
today's, unless `extract` would hardly write it with tags.
"""

import functools
import re
from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from mwe_align.base.arrays import Flags
from mwe_align.base.tags import CONTENT_TAGS, NOUNS, VERBS, Tag
from mwe_align.languages.profile import BUILT_IN, Profile
from mwe_align.patterns.columns import among, at
from mwe_align.patterns.notation import words_in
from mwe_align.patterns.pattern import NO_WORD, Pattern, Patterns
from mwe_align.patterns.tokens import Tokens
from mwe_align.text.analysis.morphology import Morphology
from mwe_align.text.corpus import Vocabulary
from mwe_align.text.spelling import LINKS

_MOST_SPELLINGS = 256
_LINK = re.compile("|".join(map(re.escape, LINKS)))


def is_odd_with_tags(tokens: Tokens, patterns: Patterns, profile: Profile) -> Flags:
    """Whether a row of the kind `other` would have another kind with tags, or no slot: `junge Mann`."""
    tags, first, last = tokens.tags, tokens.tags[:, 0], at(tokens.tags, -1)
    is_noun = np.isin(first, (*NOUNS, Tag.ADJ)) & np.isin(last, NOUNS)
    is_noun |= np.isin(first, NOUNS) & (last == Tag.ADJ) & profile.adjectives_after_noun
    is_noun &= ~np.isin(tags, (*VERBS, Tag.PRON, Tag.SCONJ)).any(axis=1)
    has_object = (first == Tag.VERB) & np.isin(tags, NOUNS).any(axis=1)
    has_object &= ~np.isin(tags[:, 1:], VERBS).any(axis=1)
    opens_with_infinitive = np.isin(first, VERBS) & (tokens.forms[:, 0] == tokens.lemmas[:, 0])
    is_odd: Flags = is_noun | has_object | ((patterns.slots > 0) & ~opens_with_infinitive)
    return is_odd


def could_be_untagged(
    tokens: Tokens, patterns: Patterns, morphology: Morphology, vocabulary: Vocabulary
) -> Flags:
    """Whether a row has content words at its edges, and the dictionary's lemma for each word in turn."""
    could = tokens.length == patterns.length
    for edge in 0, -1:
        could &= np.isin(at(tokens.tags, edge), (*CONTENT_TAGS, Tag.NUM))
        could &= ~among(at(patterns.words, edge), morphology.profile.common_words, vocabulary)
    rows, places = np.nonzero((tokens.forms != NO_WORD) & could[:, None])
    if len(rows):
        forms, lemmas = (
            [vocabulary.strings[each] for each in words[rows, places].tolist()]
            for words in (tokens.forms, patterns.words)
        )
        pairs = zip(lemmas, morphology.listed_lemmas(forms), strict=True)
        could[rows[[bool(listed) and lemma not in listed for lemma, listed in pairs]]] = False
    is_possible: Flags = could
    return is_possible


def in_our_tokens(pattern: Pattern, profile: Profile) -> list[Pattern]:
    """The pattern with its words cut as we cut text: `us-präsident` and `im` are two words each."""

    def parts_of(word: str) -> list[str]:
        tokens = filter(None, _LINK.split(word.removesuffix(".")))
        return [part for token in tokens for part in words_in(token, profile)]

    return [pattern.with_parts(map(parts_of, pattern.words))]


def once_written(lemma: str, profile: Profile) -> list[str]:
    """The lemma, and each form to which a tagger that is gone gave it: `볼` for `보ㄹ`."""
    endings = _old_endings(profile.lang)
    return [
        lemma,
        *(lemma[:cut] + each for cut in range(len(lemma)) for each in endings.get(lemma[cut:], ())),
    ]


def as_once_written(pattern: Pattern, profile: Profile) -> Iterator[Pattern]:
    """The pattern with each choice of `once_written` for its words."""
    for words in islice(product(*(once_written(word, profile) for word in pattern.words)), _MOST_SPELLINGS):
        yield pattern._replace(words=words)


@functools.cache
def _old_endings(lang: str) -> dict[str, list[str]]:
    path = BUILT_IN / lang / "old_lemmas.txt"
    entries = re.sub("#.*", "", path.read_text("utf-8")).split() if path.is_file() else []
    return {lemma: written.split("/") for lemma, written in (each.split(":") for each in entries)}


def with_slots_of(shown: Pattern, pattern: Pattern) -> Pattern:
    """`shown` with the slots of `pattern`. In `make a decision`, one takes the place of the article."""
    extra = len(shown.words) - len(pattern.words)
    if extra < 0:
        return shown
    words: list[str] = []
    taken = 0
    for place in range(len(pattern.words)):
        words.append(shown.words[taken])
        spelled_out = extra > 0 and pattern.slots >> place & 1 and not shown.slots >> taken & 1
        taken, extra = taken + 1 + spelled_out, extra - spelled_out
    return shown if extra else Pattern(tuple(words), pattern.slots)
