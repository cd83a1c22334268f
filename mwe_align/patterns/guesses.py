"""What a dictionary leaves unsaid of an entry: the slot after its verb, its particle, its other persons."""

import functools
from collections.abc import Container, Iterator

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.tags import VERBS, Tag
from mwe_align.languages.profile import Profile
from mwe_align.patterns.columns import among, at, for_each_word, without
from mwe_align.patterns.pattern import NO_WORD, Needs, Pattern, Patterns, Reading
from mwe_align.patterns.tokens import Tokens
from mwe_align.text.analysis.external_lemmas import dictionary_lemma
from mwe_align.text.analysis.language import Language
from mwe_align.text.corpus import Vocabulary

_SHORTEST_VERB = 3  # letters after a particle
_MOST_SYLLABLES = 10  # for which every way to join them is tried; each one more doubles the ways


def with_verbs_first(tokens: Tokens, is_verbal: Flags) -> Tokens:
    """The tokens, with a pair read as verb and object if its kind `is_verbal` or its second word is plural.

    Out of context, `cause problems` looks like a noun. But a term is cited in the singular, so
    `control group` stays one, and is not found in `controls the group`.
    """
    tags, is_base = tokens.tags.copy(), tokens.forms == tokens.lemmas
    is_pair = (tokens.length == 2) & np.isin(tags[:, 0], (Tag.NOUN, Tag.ADJ)) & is_base[:, 0]
    is_plural = (tags[:, 0] == Tag.NOUN) & (at(tags, 1) == Tag.NOUN) & ~is_base.all(axis=1)
    tags[is_pair & (is_verbal | is_plural), 0] = Tag.VERB
    return tokens.adding(tags=tags)


def needs_of(tokens: Tokens) -> Ints:
    """Each entry's Needs: `deal with` is not in `a deal with`, nor `have questions` in `has questioned`."""
    first, second, is_pair = tokens.tags[:, 0], at(tokens.tags, 1), tokens.length == 2
    is_verbal = (first == Tag.VERB) & (tokens.forms[:, 0] == tokens.lemmas[:, 0])
    has_particle = is_pair & is_verbal & np.isin(second, (Tag.ADP, Tag.ADV))
    has_object = is_pair & np.isin(first, VERBS) & (second == Tag.NOUN)
    return np.select([has_object, has_particle], [Needs.NO_AUXILIARY, Needs.NO_NOUN]).astype(np.int8)


def loosened(
    patterns: Patterns, tokens: Tokens, profile: Profile, vocabulary: Vocabulary, moves: bool
) -> Patterns:
    """The patterns for which a slot is likely, with that slot, and without an article in its place.

    Dictionaries omit the slot after a verb: `give up`, `take into account`, `play a role`, `jouer un rôle`.
    `tokens` has the lexicon's rows. Without `moves`, only a language that `omits_slots` gets a guess.
    """
    is_whole = (patterns.slots == 0) & ~patterns.frame & (patterns.length >= 2)
    patterns = patterns[is_whole & (moves or profile.omits_slots)].adding(reading=Reading.LOOSENED)
    if profile.verb_last:
        return _loosened_before_verb(patterns, tokens[patterns.row], profile, vocabulary)
    return _loosened_after_verb(patterns, tokens[patterns.row], profile, vocabulary, moves)


def _loosened_after_verb(
    patterns: Patterns, tokens: Tokens, profile: Profile, vocabulary: Vocabulary, moves: bool
) -> Patterns:
    words, tags = patterns.words, tokens.tags
    verb = ((tags != Tag.PRON) & (tags != NO_WORD)).argmax(axis=1) * moves  # its place, after any clitics
    second, next_tag = at(words, verb + 1), at(tags, verb + 1)
    may_open = (np.isin(at(tags, verb), VERBS) | profile.omits_slots) & (second != NO_WORD)

    optional = profile.articles | profile.possessives
    is_determiner = (next_tag == Tag.DET) & among(at(tokens.forms, verb + 1), optional, vocabulary)
    has_article = (patterns.length > verb + 2) & (among(second, optional, vocabulary) | is_determiner)

    form, endings = at(tokens.forms, verb), tuple(profile.participle_endings)
    is_participle = for_each_word(form, vocabulary, lambda word: word.endswith(endings)) > 0
    is_participle &= form != at(tokens.lemmas, verb)
    # Out of context, a noun is often tagged as a verb: `have look`. An adjective may follow an object too.
    verbs, nouns = (VERBS, (Tag.NOUN, Tag.PROPN, Tag.VERB, Tag.ADJ)) if moves else ((Tag.VERB,), (Tag.NOUN,))
    has_noun = (np.isin(tags, nouns) & (np.arange(tags.shape[1]) > verb[:, None])).any(axis=1)
    has_noun &= np.isin(at(tags, verb), verbs) & ~is_participle
    ends_in_noun = (next_tag == Tag.ADP) & (at(tags, -1) == Tag.NOUN)
    ends_in_noun &= ~among(second, profile.never_first, vocabulary)
    has_object = among(second, profile.particles, vocabulary) | has_noun | ends_in_noun

    may_be_particle = (tokens.length == verb + 2) & np.isin(next_tag, (Tag.ADP, Tag.ADV))
    needs = np.select(
        [has_article, has_object, may_be_particle & moves & bool(profile.particles)],
        [Needs.VERB, Needs.VERB | Needs.NO_AUXILIARY * moves, Needs.VERB | Needs.PARTICLE],
    )
    guesses = patterns.adding(words=_without_word(words, has_article, verb + 1), slots=1 << verb, needs=needs)
    return guesses[may_open & (needs > 0)]


def _loosened_before_verb(
    patterns: Patterns, tokens: Tokens, profile: Profile, vocabulary: Vocabulary
) -> Patterns:
    """`Rolle spielen` for `eine Rolle spielen`, and `in … Gefahr geraten` for `in Gefahr geraten`."""
    tags, length = tokens.tags, patterns.length
    has_article = among(tokens.forms[:, 0], profile.articles, vocabulary) & (tags == Tag.NOUN).any(axis=1)
    has_preposition = (at(tags, -3) == Tag.ADP) & (at(tags, -2) == Tag.NOUN)
    guesses = patterns.adding(
        words=_without_word(patterns.words, has_article, np.zeros_like(length)),
        slots=np.where(has_article, 0, 1 << length >> 3),
        needs=Needs.VERB,
    )
    return guesses[(length >= 3) & np.isin(at(tags, -1), VERBS) & (has_article | has_preposition)]


def _without_word(words: Ints, rows: Flags, place: Ints) -> Ints:
    return without(words, rows[:, None] & (np.arange(words.shape[1]) == place[:, None]))


def all_separated(patterns: Patterns, profile: Profile, vocabulary: Vocabulary) -> Patterns:
    """`separated` for each pattern."""
    words, particles = patterns.words, tuple(profile.particles)
    has_particle = for_each_word(at(words, -1), vocabulary, lambda word: word.startswith(particles)) > 0
    has_particle |= among(words[:, 0], particles, vocabulary) & (patterns.length == 2)
    return patterns[has_particle].derived(lambda pattern: separated(pattern, profile), vocabulary)


def separated(pattern: Pattern, profile: Profile) -> list[Pattern]:
    """The pattern with its separable verb in two parts, in a list that is empty if it has none.

    `anfangen`, `an fangen` and `fangen … an` all give the last, and `Arbeit aufnehmen` `arbeit auf nehmen`.
    """
    if not profile.separable_verbs or pattern.frame or not pattern.words:
        return []
    *before, last = pattern.words
    if len(before) == 1 and pattern.slots and last in profile.particles:
        return [Pattern(pattern.words, 1, Needs.PARTICLE, joined=last + before[0])]
    if len(before) == 1 and before[0] in profile.particles:
        return [Pattern((last, before[0]), 1, Needs.VERB | Needs.PARTICLE, joined=before[0] + last)]
    particle = max(filter(last[:-_SHORTEST_VERB].startswith, profile.particles), key=len, default="")
    verb = last.removeprefix(particle)
    if not particle:
        return []
    if before:
        return [Pattern((*before, particle, verb), pattern.slots, Needs.VERB)]
    return [Pattern((verb, particle), 1, Needs.VERB | Needs.PARTICLE, joined=last)]


def in_other_persons(patterns: Patterns, language: Language, vocabulary: Vocabulary) -> Patterns:
    """The patterns with each other reflexive in place of that of the third person: `me souvenir`."""
    profile = language.profile
    forms = list(profile.reflexive_agreement)

    @functools.cache
    def others() -> list[str]:
        lemmas = [*forms, *(dictionary_lemma(language, form) for form in forms)]
        if language.morphology:
            lemmas += language.morphology.lemmas(forms, [Tag.PRON] * len(forms))
        return [each for each in dict.fromkeys(lemmas) if each not in profile.reflexives]

    def with_others(pattern: Pattern) -> Iterator[Pattern]:
        place = next(place for place, word in enumerate(pattern.words) if word in profile.reflexives)
        for lemma in others():
            words = (*pattern.words[:place], lemma, *pattern.words[place + 1 :])
            yield pattern._replace(words=words, needs=pattern.needs | Needs.VERB | Needs.AGREEMENT)

    is_reflexive = among(patterns.words, profile.reflexives, vocabulary).any(axis=1) & ~patterns.frame
    return patterns[is_reflexive].derived(with_others, vocabulary).adding(reading=Reading.OTHER)


def with_spaced_words(pattern: Pattern, lemmas: Container[str] | None, start: int = 0) -> Iterator[Pattern]:
    """The pattern, and each way to join its words from `start` on, for a language whose words hold spaces.

    In Vietnamese, `học sinh giỏi` is the two words `học sinh` and `giỏi`. Only `lemmas` are tried, if given.
    """
    yield pattern
    words, slots = pattern.words, pattern.slots
    for low in range(start, len(words) if lemmas is not None or len(words) <= _MOST_SYLLABLES else 0):
        for high in range(low + 2, len(words) + 1):
            lemma, kept = " ".join(words[low:high]), slots & (1 << low) - 1 | slots >> high - 1 << low
            if kept.bit_count() == slots.bit_count() and (lemmas is None or lemma in lemmas):
                joined = pattern._replace(words=(*words[:low], lemma, *words[high:]), slots=kept)
                yield from with_spaced_words(joined, lemmas, low + 1)
