"""Chooses how a termbase cites a translation: in the nominative or the infinitive, in the entry's number.

Several of its matches are spelled, by the speller of `extract`, and the commonest result is taken.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.tags import Tag
from mwe_align.extraction.index import InvertedIndex
from mwe_align.extraction.mining.count import count_candidates
from mwe_align.extraction.spelling.citation import noun_phrases
from mwe_align.extraction.spelling.display import expressions
from mwe_align.extraction.spelling.speller import NO_SLOT, SLOT_MARK, Models, spell
from mwe_align.languages.profile import profile_of, rewrite
from mwe_align.patterns.matcher import Matches
from mwe_align.patterns.pattern import Pattern, Patterns
from mwe_align.text.analysis.agreement import AGREEING, NounPhrase, agreeing_words
from mwe_align.text.analysis.inflecting import inflect
from mwe_align.text.analysis.language import Language, language_of
from mwe_align.workbench.equivalents.occurrences import Occurrence, SourceEntry
from mwe_align.workbench.equivalents.sides import Side

MOST_MODELS = 30
_MOST_TRIED = 300  # matches, for one in the other number
_PLAIN_VOTES = 4  # against 1, for a model that no word governs
_EXAMPLE_WORDS = 12


class Rendering(NamedTuple):
    """One way in which an entry is translated."""

    entry: SourceEntry
    pattern: Pattern
    occurrences: list[Occurrence]  # of the entry, in the segments that have it
    matches: Matches  # of the pattern, in the whole target side
    segments: Ints  # of those


class _Model(NamedTuple):
    """A match that shows how a translation is spelled."""

    occurrence: Occurrence
    positions: list[int]


def cite(
    renderings: Sequence[Rendering], side: Side, index: InvertedIndex
) -> list[tuple[str, Occurrence, int]]:
    """For each rendering its spelling, and an example: an occurrence, and a position in the target side."""
    language, models = language_of(side.corpus.lang), list(map(_models, renderings))
    flat = [(rendering, model) for rendering, own in zip(renderings, models, strict=True) for model in own]
    spellings = iter(_spellings(flat, side, language))
    cited, verbal = [], {}
    for row, (rendering, own) in enumerate(zip(renderings, models, strict=True)):
        texts, votes = [next(spellings) for _ in own], Counter[str]()
        for model, text in zip(own, texts, strict=True):
            votes[text.lower()] += _PLAIN_VOTES if _is_free(model, side) else 1
        ((usual, _),) = votes.most_common(1)
        alike = [(text, model) for text, model in zip(texts, own, strict=True) if text.lower() == usual]
        text, model = Counter(text for text, _ in alike).most_common(1)[0][0], _example(alike, side)
        if text.isupper() and not rendering.entry.expression.isupper():  # as in a heading
            text = next(
                (each for each in (text.lower(), text.capitalize()) if each in side.corpus.forms.ids), text
            )
        elif text.istitle() and _is_mostly_small(rendering, side):
            text = language.profile.lower(text)
        cited.append((rendering.pattern.joined or text, model.occurrence, model.positions[0]))
        is_verb = rendering.entry.is_verb and not rendering.pattern.joined
        if is_verb and _needs_infinitive(model.positions, side):
            verbal[row] = rendering.pattern
    for row, text in zip(verbal, _infinitives(list(verbal.values()), side, index), strict=True):
        cited[row] = text or cited[row][0], *cited[row][1:]
    return cited


def _models(rendering: Rendering) -> list[_Model]:
    """A sample of its matches, from the segments where the entry is most nearly as typed and stands alone."""
    best = max((each.is_as_typed, each.is_whole) for each in rendering.occurrences)
    occurrences = [each for each in rendering.occurrences if (each.is_as_typed, each.is_whole) == best]
    occurrences = occurrences[:: len(occurrences) // MOST_MODELS + 1]
    rows = rendering.segments.searchsorted([each.segment for each in occurrences])
    positions = rendering.matches.positions[rows].tolist()
    return [_Model(each, sorted(set(own))) for each, own in zip(occurrences, positions, strict=True)]


def _example(alike: Sequence[tuple[str, _Model]], side: Side) -> _Model:
    """The model whose segment is nearest to the length of a short sentence."""

    def distance(model: _Model) -> int:
        low, high = side.bounds[model.occurrence.segment : model.occurrence.segment + 2]
        return abs(int(high - low) - _EXAMPLE_WORDS)

    return min((model for _, model in alike), key=distance)


def _is_mostly_small(rendering: Rendering, side: Side) -> bool:
    """Whether most of the entry's segments have the translation in small letters, in whatever form."""
    rows = np.flatnonzero(_in_entrys_segments(rendering))
    sample = rendering.matches.positions[rows[:: len(rows) // MOST_MODELS + 1]].tolist()
    return 2 * sum("".join(side.forms(each)).islower() for each in sample) > len(sample)


def _is_free(model: _Model, side: Side) -> bool:
    """Whether the words stand together, and no article or preposition before them asks for a case."""
    first, last = model.positions[0], model.positions[-1]
    follows_governor = int(side.words.tag[first - 1]) in (Tag.DET, Tag.ADP, Tag.ADJ)
    is_governed = follows_governor and profile_of(side.corpus.lang).declines
    return last - first < len(model.positions) and not is_governed


def _needs_infinitive(positions: list[int], side: Side) -> bool:
    """Whether the words open or close with a verb, and are no clause with a subject: `klicken Sie auf OK`."""
    profile, tags = profile_of(side.corpus.lang), side.words.tag[positions].tolist()
    forms = zip(side.forms(positions), tags, strict=True)
    has_subject = any(tag == Tag.PRON and form.lower() not in profile.reflexives for form, tag in forms)
    return Tag.VERB in (tags[0], tags[-1] if profile.verb_last else None) and not has_subject


def _spellings(models: Sequence[tuple[Rendering, _Model]], side: Side, language: Language) -> Iterator[str]:
    """Each model's text, with a noun phrase in the nominative and in the number that its entry has."""
    profile, own = language.profile, _as_table([model.positions for _, model in models], side)
    tags = np.where(side.is_linked[own.positions + 1] & (own.tags != Tag.ADP), Tag.HYPHEN, own.tags)
    phrases = []
    for (rendering, model), phrase in zip(
        models, noun_phrases(own.positions, own.length, tags, side.corpus, side.words), strict=True
    ):
        if phrase.tags[0] == Tag.DET and phrase.forms[0].lower() not in profile.articles:
            phrase = phrase._replace(tags=[Tag.ADJ, *phrase.tags[1:]])  # `allen Folien`
        phrases.append(phrase._replace(number=rendering.entry.number, insists=model.occurrence.plainness < 2))
    positions: list[list[int]] = []
    changes = {}
    for (rendering, model), phrase, changed in zip(models, phrases, inflect(phrases, language), strict=True):
        is_nominal = phrase.tags[0] in (*AGREEING, Tag.HYPHEN, Tag.WORD) and Tag.VERB not in phrase.tags
        # A form that the memory has is surer than one that is built.
        may_differ = (phrase.insists or phrase.number == "Sing") and phrase.number and not profile.declines
        attested = may_differ and _in_number(rendering, model.positions, phrase, side)
        if changed and is_nominal and phrase.tags != [Tag.ADJ] and not attested:
            changes[len(positions)] = changed
        positions.append(attested or model.positions)
    for row, text in enumerate(spell(_as_table(positions, side), changes, side.corpus, side.words)):
        first = changes.get(row, {}).get(0) or side.forms(positions[row][:1])[0]
        is_idle = _has_idle_capital(first, positions[row][0], side)
        yield profile.lower(text[: len(first)]) + text[len(first) :] if is_idle else text


def _as_table(occurrences: Sequence[list[int]], side: Side) -> Models:
    """The Models at these ascending positions, with a slot for each gap."""
    length = np.array(list(map(len, occurrences)), np.int64)
    width = length.max(initial=1)
    positions = np.array([each + each[-1:] * (width - len(each)) for each in occurrences], np.int64)
    positions = positions.reshape(-1, width)
    has_gap, none = np.roll(positions, -1, axis=1) > positions + 1, np.zeros(len(length), np.int64)
    after, is_apart = np.where(has_gap, SLOT_MARK, NO_SLOT), np.asarray(has_gap.any(axis=1))
    return Models(positions, length, side.words.tag[positions], after, is_apart, none > 0, none)


def _in_number(rendering: Rendering, own: list[int], phrase: NounPhrase, side: Side) -> list[int]:
    """These positions if their noun is in the phrase's number, or else those of a match that is, if any.

    Unless the phrase insists, the match must be in one of the entry's segments.
    """
    profile = profile_of(side.corpus.lang)
    nouns = [place for place, tag in agreeing_words(phrase, set(), profile).items() if tag == Tag.NOUN]

    def is_in_number(positions: list[int]) -> bool:
        lemma = side.corpus.lemmas.strings[side.corpus.lemma[side.words.token[positions[nouns[0]]]]]
        form = side.forms(positions)[nouns[0]].lower()
        return (form == lemma or form.endswith(tuple(profile.participle_endings))) == (
            phrase.number == "Sing"
        )

    if not nouns or is_in_number(own):
        return own * bool(nouns)
    matches = rendering.matches if phrase.insists else rendering.matches[_in_entrys_segments(rendering)]
    adjacent = matches.positions[~matches.reordered & (matches.gap == 0)]
    return next(filter(is_in_number, adjacent[:_MOST_TRIED, : len(own)].tolist()), [])


def _in_entrys_segments(rendering: Rendering) -> Flags:
    return np.isin(rendering.segments, [each.segment for each in rendering.occurrences])


def _has_idle_capital(word: str, position: int, side: Side) -> bool:
    """Whether a word has its capital only because it opens a clause."""
    tag, profile = int(side.words.tag[position]), profile_of(side.corpus.lang)
    is_small = not profile.capital_nouns or (tag != Tag.NOUN and profile.lower(word) in side.corpus.forms.ids)
    return bool(side.words.token[position - 1] < 0) and is_small and tag != Tag.PROPN and word[1:].islower()


def _infinitives(patterns: Sequence[Pattern], side: Side, index: InvertedIndex) -> list[str]:
    """Each pattern as `extract` would print it."""
    distinct = sorted({(each.words, each.slots) for each in patterns})
    if not distinct:
        return []
    rows = Patterns.of([Pattern(*each) for each in distinct], index.lemmas.ids.__getitem__)
    padded = np.pad(rows.words, ((0, 0), (0, 2)), constant_values=-1)
    table = count_candidates(index, Patterns(padded, rows.slots))
    texts = expressions(table, side.corpus, index)
    by_text = dict(zip(table.patterns.spell(index.lemmas.strings), texts, strict=True))
    lone = index.lemmas.profile.infinitive
    return [
        by_text.get(str(each), "") if each.words[1:] else rewrite(each.words[0], lone) for each in patterns
    ]
