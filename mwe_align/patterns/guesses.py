"""What a dictionary leaves unsaid of an entry: the slot after its verb, its particle, its other persons."""

from collections.abc import Iterator, Sequence

from mwe_align.analysis.language import Language
from mwe_align.base.tags import Tag
from mwe_align.languages.profile import Profile
from mwe_align.patterns.parser import ExpressionTokens, dictionary_lemma
from mwe_align.patterns.pattern import Needs, Pattern

_VERBS = (Tag.VERB, Tag.AUX)
_SHORTEST_VERB = 3  # letters after a particle


def as_verbs_in_a_list_of_verbs(entries: Sequence[ExpressionTokens]) -> list[ExpressionTokens]:
    """The entries, with each pair like `cause problems` read as verb and object if most open with a verb.

    In a list of terms, `control group` stays a noun, and is not found in `controls the group`.
    """
    if 2 * sum(each.tags[:1] in ((Tag.VERB,), (Tag.AUX,)) for each in entries) <= len(entries):
        return list(entries)
    return [
        each._replace(tags=(Tag.VERB, each.tags[1]))
        if len(each.tags) == 2 and each.tags[0] in (Tag.NOUN, Tag.ADJ) and each.forms[0] == each.lemmas[0]
        else each
        for each in entries
    ]


def loosened(pattern: Pattern, tokens: ExpressionTokens, profile: Profile, moves: bool) -> list[Pattern]:
    """The pattern with a guessed slot or without its article, in a list that is empty if neither is likely.

    Dictionaries omit the slot after a verb: `give up`, `take into account`, `play a role`, `jouer un rôle`.
    Without `moves`, only a language that `omits_slots` gets a guess.
    """
    if pattern.slots or pattern.frame or len(pattern.words) < 2 or not (moves or profile.omits_slots):
        return []
    if profile.verb_last:
        return _loosened_before_verb(pattern, tokens, profile)
    clitics = next((at for at, tag in enumerate(tokens.tags) if tag != Tag.PRON), 0) * moves
    if not profile.omits_slots and tokens.tags[clitics] not in _VERBS:
        return []
    if clitics + 2 > len(pattern.words):
        return []
    head, (second, *rest), slot = pattern.words[: clitics + 1], pattern.words[clitics + 1 :], 1 << clitics
    tags, forms = tokens.tags[clitics:], tokens.forms[clitics:]
    optional = profile.articles | profile.possessives
    if rest and (second in optional or (tags[1:2] == (Tag.DET,) and forms[1] in optional)):
        return [Pattern((*head, *rest), slot, Needs.VERB)]
    is_participle = (
        forms[0].endswith(tuple(profile.participle_endings)) and forms[0] != tokens.lemmas[clitics]
    )
    # Out of context, a noun is often tagged as a verb: `have look`. An adjective may follow an object too.
    verbs, nouns = (_VERBS, (Tag.NOUN, Tag.PROPN, Tag.VERB, Tag.ADJ)) if moves else ((Tag.VERB,), (Tag.NOUN,))
    has_noun = tags[0] in verbs and any(tag in nouns for tag in tags[1:]) and not is_participle
    ends_in_noun = tags[1:2] == (Tag.ADP,) and tags[-1] == Tag.NOUN and second not in profile.never_first
    if second in profile.particles or has_noun or ends_in_noun:
        return [Pattern(pattern.words, slot, Needs.VERB | Needs.NO_AUXILIARY * moves)]
    may_be_particle = moves and bool(profile.particles) and tags[1:] in ((Tag.ADP,), (Tag.ADV,))
    return [Pattern(pattern.words, slot, Needs.VERB | Needs.PARTICLE)] * may_be_particle


def _loosened_before_verb(pattern: Pattern, tokens: ExpressionTokens, profile: Profile) -> list[Pattern]:
    """`Rolle spielen` for `eine Rolle spielen`, and `in … Gefahr geraten` for `in Gefahr geraten`."""
    words, tags = pattern.words, tokens.tags
    if len(words) < 3 or tags[-1] not in _VERBS:
        return []
    if tokens.forms[0] in profile.articles and Tag.NOUN in tags:
        return [Pattern(words[1:], 0, Needs.VERB)]
    return [Pattern(words, 1 << len(words) - 3, Needs.VERB)] * (tags[-3:-1] == (Tag.ADP, Tag.NOUN))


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


def in_other_persons(pattern: Pattern, language: Language) -> Iterator[Pattern]:
    """The pattern with each other reflexive in place of that of the third person: `me souvenir`."""
    profile = language.profile
    place = next((at for at, word in enumerate(pattern.words) if word in profile.reflexives), None)
    if place is None or pattern.frame:
        return
    forms = list(profile.reflexive_agreement)
    lemmas = [*forms, *(dictionary_lemma(language, form) for form in forms)]
    if language.morphology:
        lemmas += language.morphology.lemmas(forms, [Tag.PRON] * len(forms))
    for lemma in dict.fromkeys(each for each in lemmas if each not in profile.reflexives):
        words = (*pattern.words[:place], lemma, *pattern.words[place + 1 :])
        yield pattern._replace(words=words, needs=pattern.needs | Needs.VERB | Needs.AGREEMENT)
