"""The part of speech of a whole expression, as a termbase states it."""

from collections.abc import Sequence
from itertools import pairwise, starmap

from mwe_align.base.settings import VERBAL_KINDS
from mwe_align.base.tags import Tag
from mwe_align.patterns.tokens import analyse_lines, tokenise_expressions
from mwe_align.text.analysis.language import language_of

_OF_KIND = {"noun": "noun", "name": "properNoun"}
_OF_KIND |= dict.fromkeys(VERBAL_KINDS, "verb")
_OF_KIND |= dict.fromkeys(("prepositional", "function", "frame", "bundle"), "other")
_OF_HEAD = {
    Tag.NOUN: "noun",
    Tag.PROPN: "properNoun",
    Tag.VERB: "verb",
    Tag.ADJ: "adjective",
    Tag.ADV: "adverb",
}


def parts_of_speech(
    expressions: Sequence[str], examples: Sequence[str], kinds: Sequence[str], lang: str
) -> list[str]:
    """Each expression's, by its kind or else by the tags that its words have in its example."""
    found = [_OF_KIND.get(kind, "") for kind in kinds or [""] * len(expressions)]
    rows, language = [row for row, known in enumerate(found) if not known], language_of(lang)
    lines = [" ".join(examples[row].split()) for row in rows]
    text, bounds = analyse_lines(lines, language)
    forms = list(map(language.profile.lower, text.forms.strings))
    typed = tokenise_expressions((expressions[row] for row in rows), language)
    for row, own, tokens in zip(rows, starmap(range, pairwise(bounds)), typed, strict=True):
        tag_of = {text.lemmas.strings[text.lemma[at]]: text.tag[at] for at in own}
        tag_of |= {forms[text.form[at]]: text.tag[at] for at in own}
        words = zip(tokens.forms, tokens.lemmas, tokens.tags, strict=True)
        tags = [Tag(tag_of.get(form, tag_of.get(lemma, tag))) for form, lemma, tag in words]
        found[row] = _OF_HEAD.get(_head_tag(tags, language.profile.verb_last), "other")
    return found


def _head_tag(tags: Sequence[Tag], verb_last: bool) -> Tag:
    if not tags:
        return Tag.X
    if tags[-1 if verb_last else 0] == Tag.VERB:
        return Tag.VERB
    if tags[0] in (Tag.ADP, Tag.SCONJ):
        return tags[0]
    return next((tag for tag in (Tag.NOUN, Tag.PROPN) if tag in tags), tags[-1])
