"""Names an expression that no lexicon has, as a dictionary would: `took a long walk` is `take … walk`."""

import functools

import numpy as np

from mwe_align.base.settings import FOUND_KINDS
from mwe_align.base.tags import Tag
from mwe_align.formats.lists.lexicons import LexiconRow
from mwe_align.languages.profile import Profile, profile_of, rewrite
from mwe_align.marking.judging.candidates import Candidates, Group
from mwe_align.marking.judging.scene import Scene
from mwe_align.marking.judging.stock import stock_of
from mwe_align.patterns.pattern import SLOT

_SPAN, _NOUN, _PROPN, _HYPHEN = Group.SPAN.value, Tag.NOUN.value, Tag.PROPN.value, Tag.HYPHEN.value


def entries_of(scene: Scene, found: Candidates) -> list[LexiconRow]:
    """Each candidate's built-in entry, or else one that is made for it."""
    corpus, words, last = scene.corpus, scene.words, found.last
    built_in, profile = stock_of(corpus.lang).entries, profile_of(corpus.lang)
    forms, lemmas = corpus.forms.strings, corpus.lemmas.strings
    is_spaced = np.append(False, corpus.start[1:] > corpus.end[:-1])
    tokens = np.column_stack([corpus.form, corpus.lemma, corpus.tag, is_spaced])

    def cite(groups: int, kind: int, low: int, high: int, verb: int, other: int) -> LexiconRow:
        if not groups & _SPAN:
            return _cite_pair(lemmas[verb], lemmas[other], FOUND_KINDS[kind], profile)
        own = [
            (forms[form], lemmas[lemma], tag, space)
            for form, lemma, tag, space in tokens[low : high + 1].tolist()
        ]
        return _cite_span(tuple(own), FOUND_KINDS[kind], profile)

    pair = words.lemma[found.head], words.lemma[found.first + last - found.head]
    columns = found.entry, found.groups, found.kind, words.token[found.first], words.token[last], *pair
    rows = zip(*(each.tolist() for each in columns), strict=True)
    return [built_in[entry] if entry >= 0 else cite(*cells) for entry, *cells in rows]


def _cite_pair(verb: str, other: str, kind: str, profile: Profile) -> LexiconRow:
    """From the lemmas of a verb and its particle, noun or reflexive."""
    if kind == "verb-particle":
        text = other + verb if profile.separable_verbs else f"{verb} {other}"
    elif kind != "verb-object":
        text = rewrite(verb, profile.with_reflexive) if profile.with_reflexive else f"{verb} {other}"
    elif profile.verb_last:
        text = f"{other.capitalize() if profile.capital_nouns else other} {verb}"
    else:
        text = f"{verb} {SLOT} {other}"
    return LexiconRow(text, f"{verb} {other}", kind)


@functools.lru_cache(1 << 14)
def _cite_span(tokens: tuple[tuple[str, str, int, int], ...], kind: str, profile: Profile) -> LexiconRow:
    """From each token's form, lemma and tag, and whether a space is before it. A name stays as written."""
    forms, lemmas, tags, spaces = map(list, zip(*tokens, strict=True))
    if kind != "name" and not profile.capital_nouns:
        forms = [form.lower() if form.istitle() and tag != _PROPN else form for form, _, tag, _ in tokens]
        if profile.head_last and tags[-1] == _NOUN and forms[-1].islower():
            forms[-1] = lemmas[-1]
    text = "".join([" " * space + form for form, space in zip(forms, spaces, strict=True)]).lstrip()
    return LexiconRow(text, " ".join([lemma for _, lemma, tag, _ in tokens if tag != _HYPHEN]), kind)
