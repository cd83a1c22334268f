"""The patterns that the rows of a lexicon may stand for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mwe_align.analysis.language import Language
from mwe_align.base.settings import FRAME_KIND, WORD_KIND, Mining
from mwe_align.base.tags import Tag
from mwe_align.formats.lexicons import LexiconRow
from mwe_align.patterns.guesses import as_verbs_in_a_list_of_verbs, in_other_persons, loosened, separated
from mwe_align.patterns.parser import (
    ExpressionTokens,
    as_nouns,
    contracted_or_not,
    dictionary_lemma,
    has_wide_slot,
    is_frame,
    mark_slots,
    most_words,
    parse_pattern,
    spelling_key,
    split_words,
    tokenise_expressions,
    with_possessive,
)
from mwe_align.patterns.pattern import OWNER, Needs, Pattern
from mwe_align.text.spelling import LINKS


class RowReadings(NamedTuple):
    """The patterns that a row may stand for, its own one first."""

    patterns: list[Pattern]
    is_settled: bool  # `extract` wrote it, with our own analyser's lemmas, so it has no other pattern


def readings_of(
    entries: Sequence[LexiconRow],
    language: Language,
    foreign: bool = True,
    moves: bool = True,
    settles: bool = False,
    min_length: int = Mining.min_length,
) -> list[RowReadings]:
    """The readings of each row of a lexicon. Only with `settles` is any of them settled.

    With `foreign` they are for any analyser's lemmas. Without, they are for the built-in ones, and for the
    row's very spelling, so that a wrong tag loses no match. `moves` is whether words may move.
    There are none for a row that cannot match: fewer words than `min_length`, too many, or words parted by
    punctuation. At the usual length, a row of the kind `word` may have just one.
    """
    profile, found = language.profile, []
    texts = [with_possessive(each.expression, profile) for each in entries]
    all_tokens = analysed = tokenise_expressions((text for text, _ in texts), language, foreign)
    if moves and profile.omits_slots:
        all_tokens = as_verbs_in_a_list_of_verbs(all_tokens)
    nominal = as_nouns(all_tokens, 0, language)  # as in `fait divers` and `été indien`
    for row, (entry, tokens) in enumerate(zip(entries, all_tokens, strict=True)):
        own = parse_pattern(entry.pattern)
        is_marked = entry.kind.lower() == FRAME_KIND or has_wide_slot(f"{entry.pattern} {entry.expression}")
        own = own._replace(frame=is_marked or is_frame(entry.expression, tokens))
        patterns, possessive = [own], texts[row][1]
        is_settled = settles and entry.is_extracted and _has_lemmas(own, analysed[row])
        if possessive and not own.frame:
            patterns += [] if own.words else _with_owner(tokens, possessive, foreign)
        elif not is_settled and OWNER not in own.words and (own.frame or not tokens.broken):
            patterns += _as_written(entry, own, tokens, nominal.get(row, tokens), language, foreign, moves)
        if own.words and entry.expression.lower() == "".join(own.words[::-1]):
            patterns = separated(own, profile) or patterns
        elif not own.words and tokens.tags[-1:] != (Tag.NOUN,):
            parted = [each for one in patterns for each in separated(one, profile)]
            # `fangen … an` is a verb in two parts, but `verfügen … über` is none.
            is_verb = any(
                each.joined and (not language.knows or language.knows(each.joined)) for each in parted
            )
            patterns = parted if tokens.slots and is_verb else parted + patterns
        if moves and not own.words:
            patterns += [each for one in patterns for each in in_other_persons(one, language)]
        least = 1 if entry.kind.lower() == WORD_KIND and min_length == Mining.min_length else min_length
        usable = [
            each for each in dict.fromkeys(patterns) if least <= len(each.words) <= most_words(each.frame)
        ]
        found.append(RowReadings(usable, is_settled))
    return found


def _has_lemmas(own: Pattern, tokens: ExpressionTokens) -> bool:
    return {*own.words} <= {OWNER, *" ".join(tokens.lemmas).split()}


def _as_written(
    entry: LexiconRow,
    own: Pattern,
    tokens: ExpressionTokens,
    nominal: ExpressionTokens,
    language: Language,
    foreign: bool,
    moves: bool,
) -> Iterator[Pattern]:
    """The patterns of a row's expression, by each way of finding its lemmas. `own` may have no words."""
    profile = language.profile
    # `deal with` is not in `a deal with`.
    is_verbal = (
        tokens.tags in ((Tag.VERB, Tag.ADP), (Tag.VERB, Tag.ADV)) and tokens.forms[0] == tokens.lemmas[0]
    )
    needs = Needs.NO_NOUN if is_verbal and moves else Needs.NOTHING
    # Nor is `have questions` in `has questioned`.
    if (
        moves
        and len(tokens.tags) == 2
        and tokens.tags[0] in (Tag.VERB, Tag.AUX)
        and tokens.tags[1] == Tag.NOUN
    ):
        needs = Needs.NO_AUXILIARY

    def patterns(words: tuple[str, ...]) -> list[Pattern]:
        return contracted_or_not(Pattern(words, tokens.slots, frame=own.frame), profile) if words else []

    spellings = [tokens.lemmas, tokens.plain, tokens.forms] if foreign else [tokens.lemmas]
    for words in dict.fromkeys([*spellings, *[nominal.lemmas] * (not own.words)]):
        for shown in patterns(words):
            if own.words:
                yield _fitted(shown, own)
            else:
                yield shown._replace(needs=needs)
                yield from loosened(shown, tokens, profile, moves)
    if not foreign:
        for shown in patterns(tokens.forms):
            yield shown._replace(
                words=tuple(spelling_key(word, profile) for word in shown.words), needs=needs
            )
    if (
        not own.words
        and not tokens.broken
        and (foreign or not profile.spaces or any(map(entry.expression.__contains__, LINKS)))
    ):
        # For tokenised input that keeps `long-term` whole, and Chinese that the user cut into words.
        spaced = split_words(mark_slots(entry.expression))._replace(needs=needs, frame=own.frame)
        yield spaced._replace(words=tuple(map(str.lower, spaced.words)))
        if foreign:
            yield spaced._replace(words=tuple(dictionary_lemma(language, word) for word in spaced.words))


def _with_owner(tokens: ExpressionTokens, possessive: str, foreign: bool) -> Iterator[Pattern]:
    """The patterns with OWNER where `possessive` stands in for it, and a slot after it: `his own mind`."""
    is_owner = [form == possessive for form in tokens.forms]
    slots = sum(1 << place for place, owner in enumerate(is_owner[:-1]) if owner) | tokens.slots
    for words in [] if tokens.broken else [tokens.lemmas, tokens.plain, tokens.forms][: 3 if foreign else 1]:
        yield Pattern(
            tuple(OWNER if owner else word for word, owner in zip(words, is_owner, strict=True)), slots
        )


def _fitted(shown: Pattern, pattern: Pattern) -> Pattern:
    """`shown` with the slots of `pattern`. In `make a decision`, one takes the place of the article."""
    extra = len(shown.words) - len(pattern.words)
    if not pattern.slots or extra < 0 or pattern.frame:
        return shown
    words: list[str] = []
    at = 0
    for place in range(len(pattern.words)):
        words.append(shown.words[at])
        spelled_out = extra > 0 and pattern.slots >> place & 1 and not shown.slots >> at & 1
        at, extra = at + 1 + spelled_out, extra - spelled_out
    return shown if extra else Pattern(tuple(words), pattern.slots)
