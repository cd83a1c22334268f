"""Which pattern somebody means by what they typed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.errors import InputError
from mwe_align.base.settings import MAX_LENGTH, Gaps, Mining
from mwe_align.base.tags import Tag
from mwe_align.extraction.driver.mined import Mined
from mwe_align.extraction.mining.prune import DROPPED, PruneReason
from mwe_align.extraction.words import gaps_of
from mwe_align.languages.profile import Profile
from mwe_align.patterns.guesses import loosened, separated
from mwe_align.patterns.parser import (
    contracted_or_not,
    is_foreign,
    is_frame,
    language_of,
    mark_slots,
    most_words,
    parse_pattern,
    split_words,
    tokenise_expressions,
    with_possessive,
)
from mwe_align.patterns.pattern import NO_WORD, POSSESSIVE, Pattern
from mwe_align.text.analysis.language import Language
from mwe_align.text.analysis.written_words import written_key
from mwe_align.text.corpus import Corpus
from mwe_align.text.spelling import normalise
from mwe_align.workbench.exploration.matches import PatternMatches, match_each

# Mining only some first words gives these verdicts just as a whole run does, so a choice may rest on them.
_STOOD_FOR = (PruneReason.VARIANT, PruneReason.REORDERED)
_LONGEST_WORD = 20


@dataclass(frozen=True)
class PatternChoices:
    """The patterns that a typed text may mean, from the most literal to the most guessed."""

    text: str
    readings: list[Pattern]  # word for word, by each way of finding lemmas
    opened: list[Pattern]  # with POSSESSIVE for a possessive, or a slot in place of each inner article
    guesses: list[Pattern]  # with the slot after a verb that dictionaries leave out
    first_words: set[str]


def pattern_choices(text: str, corpus: Corpus, mining: Mining) -> PatternChoices:
    """The choices for a text, by the corpus's own lemmas. Raises InputError if it can be no expression."""
    language = language_of(corpus.lang)
    if mining.bundles:
        return _as_bundle(text, language)
    profile, by_tag = language.profile, language.morphology is not None and not is_foreign(corpus, language)
    stand_in, owners = with_possessive(text, profile)
    (tokens,) = tokenise_expressions([stand_in], language, not by_tag)
    frame = mining.frames or is_frame(text, tokens)
    if not 0 < len(tokens.forms) <= most_words(frame):
        raise InputError(f"{text[:60]!r} has {len(tokens.forms)} words; give from 1 to {most_words(frame)}")
    spaced, tokens = (
        split_words(mark_slots(stand_in).lower()),
        tokens._replace(broken=tokens.broken and not frame),
    )
    if tokens.broken and not all(word in corpus.lemmas.ids for word in spaced.words if not word.isalpha()):
        raise InputError(f"{text[:60]!r} holds punctuation, which no expression crosses; look for each part")
    usual = _lemmas_in_corpus(corpus, {*tokens.forms, *spaced.words})

    def as_in_corpus(forms: Iterable[str]) -> tuple[str, ...]:
        return tuple(usual.get(form, [form])[0] for form in forms)

    spellings = (
        [] if tokens.broken else [tokens.lemmas, as_in_corpus(tokens.forms), tokens.plain, tokens.forms]
    )
    own = [Pattern(words, tokens.slots) for words in spellings]
    # A corpus that came in tokens may keep `long-term` whole.
    readings = [*own, Pattern(as_in_corpus(spaced.words), spaced.slots), spaced]
    readings = [each for pattern in readings for each in contracted_or_not(pattern, profile)]
    readings = [
        each._replace(frame=frame) for each in dict.fromkeys(readings) if len(each.words) <= most_words(frame)
    ]
    general = [_with_owner(each, profile) for each in readings]
    readings = general if owners else readings
    if len(tokens.forms) <= 2:
        readings = [*(each for one in readings for each in separated(one, profile) if each.joined), *readings]
    first_words = {pattern.words[0] for pattern in readings}.union(usual.get(tokens.forms[0], ()))
    if profile.verb_last or profile.with_reflexive:  # a row may be printed with another word first
        first_words.update(*(pattern.words for pattern in readings))
    if not profile.spaces:  # the corpus may be cut into other words
        first_words.update(text[:end].lower() for end in range(1, min(len(text), _LONGEST_WORD)))
    if by_tag:  # `en été` must not be read as the commoner `en être`
        attested = [each.pattern for each in match_each(corpus, readings, gaps_of(mining)) if len(each)]
        readings, own = attested[:1] or readings, own[:1]
    optional = profile.articles | profile.possessives
    is_article = [
        (place > 0 or profile.verb_last)
        and place < len(tokens.forms) - 1
        and (form in optional or _is_determiner(corpus, form))
        for place, form in enumerate(tokens.forms)
    ]
    return PatternChoices(
        text,
        readings,
        [
            *general,
            *(contracted_or_not(_without(each, is_article), profile)[0] for each in own if any(is_article)),
        ],
        [
            Pattern(*guess[:2])
            for each in own * (not frame)
            for guess in loosened(each, tokens, profile, mining.gaps.moves)
        ],
        first_words,
    )


def _as_bundle(text: str, language: Language) -> PatternChoices:
    written = normalise(text).split()
    if not language.profile.spaces and len(written) == 1:
        written = list(next(iter(tokenise_expressions([text], language, False))).forms)
    if not 0 < len(written) <= MAX_LENGTH:
        raise InputError(f"{text[:60]!r} has {len(written)} words; give from 1 to {MAX_LENGTH}")
    words = tuple(written_key(word, language.profile) for word in written)
    return PatternChoices(text, [Pattern(words)], [], [], {words[0]})


def resolve(choices: PatternChoices, corpus: Corpus, mined: Mined) -> tuple[int | None, PatternMatches]:
    """The row of the candidate that is meant, or None if none fits, and the matches of the pattern."""
    gaps = gaps_of(mined.settings)
    first_words = [mined.lemmas.ids.get(word, NO_WORD) for word in choices.first_words]
    rows = np.flatnonzero(np.isin(mined.table.words[:, 0], first_words))
    # Frames are few, and one may be printed with any form of its first word.
    row = _printed_as(choices.text, mined, mined.kept if mined.settings.frames else rows)
    if row is None:
        row = _with_words_of(choices, mined, rows)
    if row is None:
        matches = _commonest(choices, corpus, gaps)
        if len(matches) or not may_be_cited_otherwise(corpus):
            return None, matches
        if (row := _printed_as(choices.text, mined, mined.kept)) is None:
            return None, matches
    return row, match_each(corpus, [mined.pattern(row)], gaps)[0]


def may_be_cited_otherwise(corpus: Corpus) -> bool:
    """Whether a row may be printed so that the typed words lead to none of its lemmas."""
    language = language_of(corpus.lang)
    return language.morphology is not None or corpus.analyser != language.description


def as_typed(choices: PatternChoices, corpus: Corpus, gaps: Gaps) -> PatternMatches:
    """The matches of just the words and slots that were typed, under the reading that has most."""
    return max(match_each(corpus, choices.readings, gaps), key=len)


def is_ambiguous(choices: PatternChoices, mined: Mined) -> bool:
    """Whether several candidates are printed as the text. Only a whole run tells which of them is listed."""
    return len(_all_printed_as(choices.text, mined, np.arange(len(mined.table)))) > 1


def _printed_as(text: str, mined: Mined, rows: Ints) -> int | None:
    """The candidate whose pattern or expression is the text: a listed one, or else the commonest."""
    return min(
        _all_printed_as(text, mined, rows), key=lambda row: mined.table.reason[row] in DROPPED, default=None
    )


def _all_printed_as(text: str, mined: Mined, rows: Ints) -> list[int]:
    rows = rows[~np.isin(mined.table.reason[rows], _STOOD_FOR)]
    if not len(rows):
        return []
    rows = rows[np.lexsort((mined.table.position[rows], -mined.table.count[rows]))]
    shown = list(zip(rows.tolist(), mined.expressions(rows), strict=True))
    exact = [
        row for row, pattern in zip(rows.tolist(), mined.pattern_texts(rows), strict=True) if pattern == text
    ]
    exact += [row for row, expression in shown if expression == text and row not in exact]
    wanted = parse_pattern(text)
    return exact or [row for row, expression in shown if parse_pattern(expression) == wanted]


def _with_words_of(choices: PatternChoices, mined: Mined, rows: Ints) -> int | None:
    by_words = {mined.pattern(row).words: row for row in rows.tolist()}

    def candidates(patterns: Iterable[Pattern]) -> Iterator[int]:
        for pattern in patterns:
            row = by_words.get(pattern.words)
            if row is not None and not pattern.slots & ~mined.table.slots[row]:
                yield row

    literal, opened = list(candidates(choices.readings)), list(candidates(choices.opened))
    own_rows = (
        [row for row in each if mined.table.reason[row] not in _STOOD_FOR] for each in (literal, opened)
    )
    return max(next(filter(None, own_rows), literal), key=mined.table.count.__getitem__, default=None)


def _commonest(choices: PatternChoices, corpus: Corpus, gaps: Gaps) -> PatternMatches:
    found = match_each(corpus, list(dict.fromkeys(choices.readings + choices.guesses)), gaps)
    plausible = (
        matches
        for matches in found
        if matches.pattern in choices.readings
        or 2 * (corpus.tag[matches.tokens] == Tag.VERB).any(axis=1).sum() > len(matches)
    )
    return max(plausible, key=len)


def _lemmas_in_corpus(corpus: Corpus, forms: set[str]) -> dict[str, list[str]]:
    """For each form in lower case that occurs, its lemmas, commonest first."""
    is_wanted = np.array([form.lower() in forms for form in corpus.forms.strings], np.bool_)
    tokens = np.flatnonzero(is_wanted[corpus.form])
    pairs, counts = np.unique(
        corpus.form[tokens].astype(np.int64) << 32 | corpus.lemma[tokens], return_counts=True
    )
    lemmas: dict[str, list[str]] = {}
    for _, lemma, form in sorted(
        (-count, corpus.lemmas.strings[pair & 0xFFFFFFFF], corpus.forms.strings[pair >> 32].lower())
        for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True)
    ):
        lemmas.setdefault(form, []).append(lemma)
    return lemmas


def _with_owner(pattern: Pattern, profile: Profile) -> Pattern:
    first, *rest = pattern.words
    return pattern._replace(
        words=(first, *(POSSESSIVE if word in profile.possessives else word for word in rest))
    )


def _is_determiner(corpus: Corpus, form: str) -> bool:
    tags = corpus.tag[corpus.form == corpus.forms.ids.get(form, NO_WORD)]
    return 2 * int(np.sum(tags == Tag.DET)) > len(tags)


def _without(pattern: Pattern, is_dropped: list[bool]) -> Pattern:
    words: list[str] = []
    slots = 0
    for place, (word, dropped) in enumerate(zip(pattern.words, is_dropped, strict=True)):
        if not dropped:
            words.append(word)
        slots |= (dropped or pattern.slots >> place & 1) << len(words) >> 1
    return Pattern(tuple(words), slots)
