"""What a dictionary leaves unsaid of an entry: the slot after its verb, its particle, its other persons."""

import functools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.tags import Tag
from mwe_align.languages.profile import Profile
from mwe_align.patterns.columns import PatternColumns, TokenColumns
from mwe_align.patterns.parser import ExpressionTokens, dictionary_lemma
from mwe_align.patterns.pattern import NO_WORD, Needs, Pattern
from mwe_align.patterns.ragged import Ragged, among, for_each_word
from mwe_align.text.analysis.language import Language
from mwe_align.text.corpus import Vocabulary

_VERBS = (Tag.VERB, Tag.AUX)
_AGREEING = Needs.VERB | Needs.AGREEMENT
_SHORTEST_VERB = 3  # letters after a particle


def as_verbs_in_a_list_of_verbs(tokens: TokenColumns) -> TokenColumns:
    """The entries, with each pair like `cause problems` read as verb and object if most open with a verb.

    In a list of terms, `control group` stays a noun, and is not found in `controls the group`.
    """
    first, tags = tokens.tags.at(0), tokens.tags.values.copy()
    if 2 * np.isin(first, _VERBS).sum() <= len(first):
        return tokens
    is_pair = (tokens.tags.length == 2) & np.isin(first, (Tag.NOUN, Tag.ADJ))
    tags[tokens.tags.bounds[:-1][is_pair & (tokens.forms.at(0) == tokens.lemmas.at(0))]] = Tag.VERB
    return replace(tokens, tags=tokens.tags.holding(tags))


def loosened(pattern: Pattern, tokens: ExpressionTokens, profile: Profile, moves: bool) -> list[Pattern]:
    """`all_loosened` for one pattern, in a list that is empty if there is no guess."""
    vocabulary = Vocabulary()
    forms, lemmas, plain = (Ragged.of([words], vocabulary) for words in tokens[:3])
    tags, slots, broken = np.array(tokens.tags, np.int8), np.array([tokens.slots]), np.array([tokens.broken])
    columns = TokenColumns(vocabulary, forms, lemmas, plain, forms.holding(tags), slots, broken)
    guesses = all_loosened(PatternColumns.of([(0, pattern)], vocabulary), columns, profile, moves)
    return [guess for _, guess in guesses.numbered()]


def all_loosened(
    patterns: PatternColumns, tokens: TokenColumns, profile: Profile, moves: bool
) -> PatternColumns:
    """The patterns for which a slot is likely, with that slot, and without an article in its place.

    Dictionaries omit the slot after a verb: `give up`, `take into account`, `play a role`, `jouer un rôle`.
    Without `moves`, only a language that `omits_slots` gets a guess.
    """
    is_whole = (patterns.slots == 0) & ~patterns.frame & (patterns.words.length >= 2)
    patterns = patterns[is_whole & (moves or profile.omits_slots)]
    if profile.verb_last:
        return _loosened_before_verb(patterns, tokens[patterns.row], profile)
    return _loosened_after_verb(patterns, tokens[patterns.row], profile, moves)


def _loosened_after_verb(
    patterns: PatternColumns, tokens: TokenColumns, profile: Profile, moves: bool
) -> PatternColumns:
    words, tags, vocabulary = patterns.words, tokens.tags, patterns.vocabulary
    verb = tags.first(tags.values != Tag.PRON) * moves  # its place, after any clitics
    second, next_tag = words.at(verb + 1), tags.at(verb + 1)
    may_open = (np.isin(tags.at(verb), _VERBS) | profile.omits_slots) & (second != NO_WORD)

    optional = profile.articles | profile.possessives
    is_determiner = (next_tag == Tag.DET) & among(tokens.forms.at(verb + 1), optional, vocabulary)
    has_article = (words.length > verb + 2) & (among(second, optional, vocabulary) | is_determiner)

    form, endings = tokens.forms.at(verb), tuple(profile.participle_endings)
    is_participle = for_each_word(form, vocabulary, lambda word: word.endswith(endings)) > 0
    is_participle &= form != tokens.lemmas.at(verb)
    # Out of context, a noun is often tagged as a verb: `have look`. An adjective may follow an object too.
    verbs, nouns = (_VERBS, (Tag.NOUN, Tag.PROPN, Tag.VERB, Tag.ADJ)) if moves else ((Tag.VERB,), (Tag.NOUN,))
    has_noun = tags.any(np.isin(tags.values, nouns) & (tags.place > verb[tags.row]))
    has_noun &= np.isin(tags.at(verb), verbs) & ~is_participle
    ends_in_noun = (next_tag == Tag.ADP) & (tags.at(-1) == Tag.NOUN)
    ends_in_noun &= ~among(second, profile.never_first, vocabulary)
    has_object = among(second, profile.particles, vocabulary) | has_noun | ends_in_noun

    may_be_particle = (tags.length == verb + 2) & np.isin(next_tag, (Tag.ADP, Tag.ADV))
    needs = np.select(
        [has_article, has_object, may_be_particle & moves & bool(profile.particles)],
        [Needs.VERB, Needs.VERB | Needs.NO_AUXILIARY * moves, Needs.VERB | Needs.PARTICLE],
    )
    guesses = replace(
        patterns, words=_without_word(words, has_article, verb + 1), slots=1 << verb, needs=needs
    )
    return guesses[may_open & (needs > 0)]


def _loosened_before_verb(patterns: PatternColumns, tokens: TokenColumns, profile: Profile) -> PatternColumns:
    """`Rolle spielen` for `eine Rolle spielen`, and `in … Gefahr geraten` for `in Gefahr geraten`."""
    words, tags = patterns.words, tokens.tags
    has_article = among(tokens.forms.at(0), profile.articles, patterns.vocabulary)
    has_article &= tags.any(tags.values == Tag.NOUN)
    has_preposition = (tags.at(-3) == Tag.ADP) & (tags.at(-2) == Tag.NOUN)
    guesses = replace(
        patterns,
        words=_without_word(words, has_article, 0),
        slots=np.where(has_article, 0, 1 << words.length >> 3),
        needs=np.full(len(words), Needs.VERB),
    )
    return guesses[(words.length >= 3) & np.isin(tags.at(-1), _VERBS) & (has_article | has_preposition)]


def _without_word(words: Ragged, rows: Flags, place: int | Ints) -> Ragged:
    is_dropped = np.zeros(len(words.values), np.bool_)
    is_dropped[(words.bounds[:-1] + place)[rows]] = True
    return words.without(is_dropped)


def all_separated(patterns: PatternColumns, profile: Profile) -> PatternColumns:
    """`separated` for each pattern."""
    words, vocabulary, particles = patterns.words, patterns.vocabulary, tuple(profile.particles)
    has_particle = for_each_word(words.at(-1), vocabulary, lambda word: word.startswith(particles)) > 0
    has_particle |= among(words.at(0), particles, vocabulary) & (words.length == 2)
    return patterns[has_particle].derived(lambda pattern: separated(pattern, profile))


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


def in_other_persons(patterns: PatternColumns, language: Language) -> PatternColumns:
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
        place = next(at for at, word in enumerate(pattern.words) if word in profile.reflexives)
        for lemma in others():
            words = (*pattern.words[:place], lemma, *pattern.words[place + 1 :])
            yield Pattern(words, pattern.slots, pattern.needs | _AGREEING, joined=pattern.joined)

    is_reflexive = among(patterns.words.values, profile.reflexives, patterns.vocabulary)
    return patterns[patterns.words.any(is_reflexive) & ~patterns.frame].derived(with_others)
