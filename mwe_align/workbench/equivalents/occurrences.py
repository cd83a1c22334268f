"""Where the entries of a lexicon stand in the source side of a memory."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mwe_align.base.settings import Gaps
from mwe_align.base.tags import NOUNS, Tag
from mwe_align.formats.lists.lexicons import Lexicon
from mwe_align.languages.profile import Profile
from mwe_align.marking.listed import ListedFinder
from mwe_align.patterns.tokens import ExpressionTokens, tokenise_expressions
from mwe_align.text.analysis.language import language_of
from mwe_align.text.corpus import Corpus
from mwe_align.workbench.equivalents.sides import Side

_SAMPLE = 20


class Occurrence(NamedTuple):
    """One match of an entry."""

    segment: int
    positions: list[int]  # ascending
    is_as_typed: bool  # and so in the entry's own number
    is_whole: bool  # no noun or adjective beside it makes it part of a longer term

    @property
    def plainness(self) -> int:
        """2 if it shows the entry just as it is, down to 0."""
        return self.is_as_typed + self.is_whole


class SourceEntry(NamedTuple):
    """An entry with its occurrences, in the order of the memory."""

    expression: str
    number: str  # of its head noun: "Sing", "Plur", or "" if it has none
    is_verb: bool  # it opens or closes with one in the infinitive
    occurrences: list[Occurrence]


def find_entries(
    lexicon: Lexicon, corpus: Corpus, segments: int, gaps: Gaps
) -> tuple[Side, list[SourceEntry]]:
    """The source side, and each entry in it. Single words count, and entries may overlap."""
    entries, finder = lexicon.entries, ListedFinder(lexicon, corpus.lang, gaps, min_length=1, for_each=True)
    finder.check()
    words, matches, entry, *_ = finder.find(corpus)
    side, matches, language = Side(corpus, words, segments), matches.in_text_order(), language_of(corpus.lang)
    first, last = matches.positions[:, 0], matches.positions[:, -1]
    order = np.lexsort((last, first, entry))
    order = order[np.unique(entry[order] * len(words.token) + first[order], return_index=True)[1]]
    is_part = np.isin(words.tag[first - 1], (*NOUNS, Tag.ADJ)) | np.isin(words.tag[last + 1], NOUNS)
    is_part |= side.is_linked[first] | side.is_linked[last + 1]
    typed = tokenise_expressions((each.expression for each in entries), language)
    lower = np.array(list(map(language.profile.lower, corpus.forms.strings)), object)
    forms = lower[corpus.form[words.token[matches.positions]]]
    found: list[list[Occurrence]] = [[] for _ in entries]
    columns = entry, side.segment[first], matches.positions, matches.length, forms, is_part
    for row, segment, positions, length, own, part in zip(
        *(each[order].tolist() for each in columns), strict=True
    ):
        found[row].append(
            Occurrence(segment, positions[:length], tuple(own[:length]) == typed[row].forms, not part)
        )
    readings = (_in_context(each, own, side) for each, own in zip(typed, found, strict=True))
    return side, [
        SourceEntry(each.expression, _number(reading, language.profile), _is_verb(reading), own)
        for each, reading, own in zip(entries, readings, found, strict=True)
    ]


def _in_context(typed: ExpressionTokens, occurrences: Sequence[Occurrence], side: Side) -> ExpressionTokens:
    """With the tags and lemmas that it mostly has in sentences. Alone, `text frames` may seem a clause."""
    words, as_typed = side.words, [each.positions for each in occurrences if each.is_as_typed][:_SAMPLE]
    readings = Counter(
        (tuple(words.tag[each].tolist()), tuple(words.lemma[each].tolist())) for each in as_typed
    )
    for (tags, lemmas), _ in readings.most_common(1):
        return typed._replace(tags=tags, lemmas=tuple(side.corpus.lemmas.strings[each] for each in lemmas))
    return typed


def _number(typed: ExpressionTokens, profile: Profile) -> str:
    nouns = [place for place, tag in enumerate(typed.tags) if tag in NOUNS]
    if not nouns:
        return ""
    before = next(
        (place for place, tag in enumerate(typed.tags) if tag == Tag.ADP and place > nouns[0]), None
    )
    head = (
        max(place for place in nouns if before is None or place < before) if profile.head_last else nouns[0]
    )
    if typed.tags[head] == Tag.PROPN:  # which is its own lemma in any number
        return ""
    # Where the noun has one form for both, its adjective tells: `cas confirmés`.
    words = zip(typed.forms, typed.lemmas, typed.tags[:before], strict=False)
    endings = tuple(profile.plural_endings)
    agrees = any(
        tag in (Tag.ADJ, Tag.VERB) and form != lemma and form.endswith(endings) for form, lemma, tag in words
    )
    return "Sing" if typed.forms[head] == typed.lemmas[head] and not agrees else "Plur"


def _is_verb(typed: ExpressionTokens) -> bool:
    return any(
        typed.tags[at] == Tag.VERB and typed.forms[at] == typed.lemmas[at] for at in (0, -1) if typed.tags
    )
