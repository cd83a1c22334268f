"""Which rows of `extract` need no reading but their pattern, as the analyser at hand has the same lemmas."""

from collections.abc import Sequence

from mwe_align.analysis.language import Language
from mwe_align.base.tags import Tag
from mwe_align.formats.lexicons import LexiconRow
from mwe_align.patterns.parser import dictionary_lemma, parse_pattern, tokenise_expressions
from mwe_align.patterns.pattern import OWNER

_WORD_TAGS = [tag for tag in Tag if tag < Tag.WORD and tag not in (Tag.PUNCT, Tag.HYPHEN)]


def has_built_in_lemmas(entries: Sequence[LexiconRow], language: Language) -> list[bool]:
    """For each row: whether `extract` wrote it, with lemmas that the built-in analyser can give its words."""
    rows = [row for row, entry in enumerate(entries) if entry.is_extracted and entry.pattern]
    analysed = tokenise_expressions((entries[row].expression for row in rows), language, False)
    wanted = {row: {*parse_pattern(entries[row].pattern).words} - {OWNER} for row in rows}
    # Most lemmas are those that the expression gets on its own, so few forms need every tag tried.
    missing = {
        row: wanted[row] - {*" ".join(own.lemmas).split()} for row, own in zip(rows, analysed, strict=True)
    }
    forms = {row: own.forms for row, own in zip(rows, analysed, strict=True) if missing[row]}
    possible = _possible_lemmas(sorted({form for own in forms.values() for form in own}), language)
    return [
        row in missing and not missing[row].difference(*(possible[form] for form in forms.get(row, ())))
        for row in range(len(entries))
    ]


def _possible_lemmas(forms: Sequence[str], language: Language) -> dict[str, set[str]]:
    possible: dict[str, set[str]] = {form: set() for form in forms}
    for tag in _WORD_TAGS if language.morphology and forms else ():
        assert language.morphology
        for form, lemma in zip(forms, language.morphology.lemmas(forms, [tag] * len(forms)), strict=True):
            possible[form].update(lemma.split())
    for form in () if language.morphology else forms:
        choice = language.lemmatise(form)
        possible[form].update(
            [dictionary_lemma(language, form)] if isinstance(choice, str) else filter(None, choice)
        )
    return possible
