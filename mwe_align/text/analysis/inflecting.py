"""Puts the noun phrases of a termbase into the nominative, and into the singular where that is wanted."""

import functools
from collections.abc import Sequence

from mwe_align.base.tags import Tag
from mwe_align.text.analysis.agreement import NounPhrase, agreeing_words, nominatives, respelled
from mwe_align.text.analysis.external_lemmas import lemmas_under
from mwe_align.text.analysis.language import Language

_SHORTEST_PART = 3  # letters


def inflect(phrases: Sequence[NounPhrase], language: Language) -> list[dict[int, str]]:
    """For each phrase, the words that change, by their places: `{0: "mot", 1: "clé"}` for `mots clés`."""
    if not language.tagger or not phrases:
        return [{} for _ in phrases]
    if language.morphology and language.profile.declines:
        return _nominatives(phrases, language)
    return [_singular(each, language) if each.number == "Sing" and each.insists else {} for each in phrases]


def _nominatives(phrases: Sequence[NounPhrase], language: Language) -> list[dict[int, str]]:
    """`nominatives`, with a compound that the dictionary lacks inflected as its last part is."""
    knows = language.knows
    assert language.morphology

    @functools.cache
    def cut_of(form: str) -> int:
        if not knows or not language.profile.capital_nouns or not form.istitle() or knows(form):
            return 0
        return next(
            (cut for cut in range(_SHORTEST_PART, len(form) - _SHORTEST_PART) if knows(form[cut:])), 0
        )

    def may_change(phrase: NounPhrase) -> bool:
        """False for a lone noun of which the dictionary knows no part, as rules may cut off too much."""
        (form, *others) = phrase.forms
        return bool(others or not knows or not language.profile.capital_nouns or knows(form) or cut_of(form))

    shortened = [
        each._replace(
            forms=[form[cut:].capitalize() if (cut := cut_of(form)) else form for form in each.forms]
        )
        for each in phrases
    ]
    return [
        {
            place: phrase.forms[place][:cut] + form.lower() if (cut := cut_of(phrase.forms[place])) else form
            for place, form in changed.items()
            if may_change(phrase)
        }
        for phrase, changed in zip(phrases, nominatives(shortened, language.morphology), strict=True)
    ]


def _singular(phrase: NounPhrase, language: Language) -> dict[int, str]:
    """`inflect` for a language without cases. An adjective keeps its gender: `vertes` gives `verte`."""
    changed = {}
    # A noun right after the head is in apposition, or is a mistagged adjective: `mots clés`.
    tags = [
        Tag.ADJ
        if place == 1 and phrase.tags[0] == tag == Tag.NOUN and not language.profile.head_last
        else tag
        for place, tag in enumerate(phrase.tags)
    ]
    for place, tag in agreeing_words(phrase._replace(tags=tags), set(), language.profile).items():
        if tag == Tag.ADJ and not language.morphology:  # so it does not agree
            continue
        form = phrase.forms[place]
        (lemma,) = lemmas_under(language, [(form, tag)])
        is_shorter_alike = len(form) > len(lemma) + 1 and language.knows and language.knows(form[:-1])
        if tag == Tag.ADJ and is_shorter_alike:
            changed[place] = form[:-1]
        elif tag != Tag.PROPN:
            changed[place] = respelled(form, lemma, "", language.profile)
    return changed
