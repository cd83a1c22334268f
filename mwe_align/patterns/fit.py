"""Whether a row's pattern still has the words of its expression, and whose lemmas they are.

A row does not say which analyser wrote it, or whether somebody has edited it. Its two cells do.
"""

import functools
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from enum import IntEnum
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mwe_align.base.arrays import Ints
from mwe_align.base.settings import BUNDLE_KIND
from mwe_align.base.tags import CONTENT_TAGS, Tag
from mwe_align.languages.profile import Profile, rewrite
from mwe_align.patterns.migration import could_be_untagged, is_odd_with_tags, once_written
from mwe_align.patterns.notation import mark_slots, words_in
from mwe_align.patterns.pattern import NO_WORD, POSSESSIVE, SLOT, Pattern, Patterns, widened
from mwe_align.patterns.tokens import Tokens
from mwe_align.text.analysis.external_lemmas import dictionary_lemma
from mwe_align.text.analysis.language import Language
from mwe_align.text.corpus import Vocabulary
from mwe_align.text.spelling import fold_case

ALIKE_LETTERS = 0.5  # of the shorter, which a form and its lemma share
_STEM = 2  # letters or jamo, which no ending changes
_ENDING = 1  # letters in which they may differ at the end, in a language that inflects much
# Analysers disagree wholly on the lemmas of these: `him` may have `he`, and `would` `will`.
_GRAMMATICAL = (Tag.PRON, Tag.DET, Tag.AUX, Tag.PART, Tag.STOP)
_UNTAGGED_KINDS = ("other", "name")
_REGULAR = (Tag.NOUN, Tag.VERB, Tag.ADP)  # and they agree on these, if the dictionary has them


class Fit(IntEnum):
    """How a row's pattern stands to its expression."""

    NO_PATTERN = 0
    OUR_LEMMAS = 1  # `asked him`, `ask him`
    OTHER_LEMMAS = 2  # `asked him`, `ask he`: of spaCy, of a treebank or of an earlier release
    OTHER_WORDS = 3  # `safety valve`, `buffer tank`
    UNTAGGED = 4  # `junge Mann`, `jung mann`, of the kind `other`: listed before German had a tagger


class _Word(NamedTuple):
    """A word of an expression."""

    form: str
    tag: int
    lemmas: set[str]  # all that our analyser may give it in some sentence


def fit_of(
    expressions: Sequence[str],
    kinds: NDArray[Any],
    tokens: Tokens,
    patterns: Patterns,
    language: Language,
    vocabulary: Vocabulary,
) -> Ints:
    """The Fit of each row, from the tokens of its expression and from its pattern, which may be empty."""
    profile, strings = language.profile, vocabulary.strings
    width = max(patterns.words.shape[1], tokens.lemmas.shape[1])
    fit = np.where(patterns.length > 0, Fit.OUR_LEMMAS, Fit.NO_PATTERN)
    if not fit.any():
        return fit
    differs = (widened(patterns.words, width) != widened(tokens.lemmas, width)).any(axis=1)
    rows = np.flatnonzero(differs & (fit > 0))
    written = np.setdiff1d(tokens.written[rows], [NO_WORD]).tolist()
    possible = dict(
        zip(written, _possible_lemmas([strings[each] for each in written], language), strict=True)
    )
    columns = (each[rows].tolist() for each in (tokens.written, tokens.forms, tokens.lemmas, tokens.tags))
    for row, pattern, *cells in zip(rows.tolist(), patterns[rows].unpacked(strings), *columns, strict=True):
        words = [
            _Word(strings[form], tag, possible[as_written].union(strings[lemma].split()))
            for as_written, form, lemma, tag in zip(*cells, strict=True)
            if form != NO_WORD
        ]
        fit[row] = _fit(expressions[row], kinds[row], words, pattern, language)
    fit[(kinds == BUNDLE_KIND) & (fit == Fit.OUR_LEMMAS)] = Fit.OTHER_LEMMAS  # which are forms
    if language.morphology:
        has_such_kind = np.isin(kinds, _UNTAGGED_KINDS)
        fit[has_such_kind & (fit == Fit.OTHER_LEMMAS)] = Fit.UNTAGGED
        is_odd = differs | ((kinds == "other") & is_odd_with_tags(tokens, patterns, profile))
        rows = np.flatnonzero(has_such_kind & (fit == Fit.OUR_LEMMAS) & is_odd)
        fit[rows[could_be_untagged(tokens[rows], patterns[rows], language.morphology, vocabulary)]] = (
            Fit.UNTAGGED
        )
    elif language.adapter:  # `extract` writes no slot now, and few rows of these kinds
        is_old = np.isin(kinds, (*_UNTAGGED_KINDS, "function")) | (patterns.slots > 0)
        fit[is_old & np.isin(fit, (Fit.OUR_LEMMAS, Fit.OTHER_LEMMAS))] = Fit.UNTAGGED
    return fit


def is_separable_verb(expression: str, pattern: Pattern, profile: Profile) -> bool:
    """Whether the expression has the pattern's two words as one: `sich anpassen` for `passen … an`."""
    has_particle = (
        profile.separable_verbs and len(pattern.words) == 2 and pattern.words[1] in profile.particles
    )
    return has_particle and expression.lower().rpartition(" ")[2] == "".join(pattern.words[::-1])


def _possible_lemmas(forms: Sequence[str], language: Language) -> list[set[str]]:
    if language.morphology:
        return language.morphology.possible_lemmas(forms) if forms else []
    if language.adapter:
        return [set() for _ in forms]
    # A row may open with `'ve`, whose apostrophe is then taken for a quotation mark.
    both = ((language.lemmatise(form), language.lemmatise(f"'{form}")) for form in forms)
    return [
        {lemma for each in own for lemma in ([each] if isinstance(each, str) else each) if lemma}
        for own in both
    ]


def _fit(expression: str, kind: str, words: list[_Word], pattern: Pattern, language: Language) -> Fit:
    """One row's Fit, by pairing the words of its expression with those of its pattern."""
    profile = language.profile
    if language.adapter:
        return _fit_by_letters(kind, words, pattern, profile)
    if is_separable_verb(expression, pattern, profile):
        return Fit.OUR_LEMMAS
    if kind.startswith("verb"):  # it is cited as its lemma, which may be another verb's form: `found`
        for word in words if profile.verb_last else words[:1]:
            word.lemmas.add(word.form)
    lemmas = [each for each in pattern.words if each != POSSESSIVE]
    if not all(any(lemma in word.lemmas for word in words) for lemma in lemmas):
        # The tokens lack what would be notation in a typed entry: the slot `something`, the number `18.`
        unread = set(expression.lower().split()) - set(mark_slots(expression).lower().split())
        lemmas = [each for each in lemmas if each not in unread]
    unmatched = [lemma for lemma in lemmas if not any(lemma in word.lemmas for word in words)]
    extra = _without_citation_words(
        [word for word in words if word.lemmas.isdisjoint(lemmas)], pattern, profile
    )
    if not unmatched and not extra:  # the same words, which must be in the same order unless a verb goes last
        remaining = (lemma for word in words for lemma in [word.lemmas] * len(words_in(word.form, profile)))
        is_in_order = profile.verb_last or all(any(lemma in own for own in remaining) for lemma in lemmas)
        if not is_in_order:
            return Fit.OTHER_WORDS
        is_ours = kind != "noun" or not lemmas or _fits_modifier(lemmas[0], words, language)
        return Fit.OUR_LEMMAS if is_ours else Fit.OTHER_LEMMAS
    if _letters("".join(pattern.words), profile) == _letters(expression, profile):
        return Fit.OTHER_LEMMAS  # cut into other tokens
    written = expression.replace(SLOT, " ").split()
    if profile.prefixes and len(written) == len(pattern.words) < len(words):  # each with its prefixes
        is_same = all(_are_alike(*pair, profile) for pair in zip(pattern.words, written, strict=True))
    elif len(unmatched) == len(extra):
        is_same = all(_may_be_lemma(*pair, language) for pair in zip(unmatched, extra, strict=True))
    else:  # a word was added or removed, unless an analyser has cut one in two
        inflected = [word for word in words if word.form not in lemmas]
        is_same = bool(unmatched) and all(
            word.tag in _GRAMMATICAL or any(_are_alike(each, word.form, profile) for each in lemmas)
            for word in extra
        )
        is_same &= all(any(_may_be_clitic(each, word, language) for word in inflected) for each in unmatched)
    return Fit.OTHER_LEMMAS if is_same else Fit.OTHER_WORDS


def _fit_by_letters(kind: str, words: list[_Word], pattern: Pattern, profile: Profile) -> Fit:
    """`_fit` for an analyser that may cut an expression otherwise alone than in a sentence."""
    written, (*others, last) = "".join(word.form for word in words), pattern.words
    if written == "".join([*others, cited := rewrite(last, profile.infinitive)]) and cited != last:
        return Fit.OUR_LEMMAS
    spellings = {
        lemma: [_letters(each, profile) for each in once_written(lemma, profile)] for lemma in pattern.words
    }
    written, spelled = _letters(written, profile), "".join(chain(*spellings.values()))
    content = (word for word in words if word.tag in CONTENT_TAGS and word.lemmas.isdisjoint(pattern.words))
    is_same = all(
        _letters(word.form, profile)[: None if kind in ("noun", "name") else _STEM] in spelled
        for word in content
    )
    lemmas = set(pattern.words).difference(profile.function_words, *(word.lemmas for word in words))
    is_same &= all(any(each[:_STEM] in written for each in spellings[lemma]) for lemma in lemmas)
    is_same |= sorted(written) == sorted(_letters("".join(pattern.words), profile))
    return Fit.OTHER_LEMMAS if is_same else Fit.OTHER_WORDS


def _fits_modifier(lemma: str, words: list[_Word], language: Language) -> bool:
    """Whether the first word has the one lemma that it gets before a noun: `work` in `working group`."""
    if language.morphology or len(words) < 2 or words[1].tag != Tag.NOUN:
        return True
    choice = language.lemmatise(words[0].form)
    return isinstance(choice, str) or choice.before_noun in (None, lemma)


def _without_citation_words(extra: list[_Word], pattern: Pattern, profile: Profile) -> list[_Word]:
    """Without the words that `extract` adds to a pattern: a reflexive, and a determiner for each slot."""
    kept, slots = [], pattern.slots.bit_count() + pattern.words.count(POSSESSIVE)
    determiners = _determiners(profile)
    for word in extra:
        form = profile.elisions.get(word.form, word.form)
        if profile.with_reflexive and form in profile.reflexives:
            continue
        if slots and (word.tag in _GRAMMATICAL or form in determiners):
            slots -= 1
        else:
            kept.append(word)
    return kept


@functools.cache
def _determiners(profile: Profile) -> frozenset[str]:
    listed = " ".join(profile.lemmas.get(Tag.DET.name, {}).values()).split()
    parts = (part for article in profile.articles for part in words_in(article, profile))  # the `de` of `du`
    return frozenset([*profile.articles, *profile.possessives, *listed, *parts])


def _may_be_lemma(lemma: str, word: _Word, language: Language) -> bool:
    """Whether some analyser may give a word this lemma, though ours does not."""
    profile, knows = language.profile, language.knows
    own, form = _letters(lemma, profile), _letters(word.form, profile)
    stem = max(min(len(own), len(form)) - _ENDING, 0)
    if word.tag in _GRAMMATICAL or word.form in profile.disputed_forms or own == form:
        return True
    if language.morphology and own[:stem] == form[:stem]:
        return not form.isdecimal()
    if form.isdecimal() or (
        word.tag in _REGULAR and lemma.isalpha() and knows and knows(lemma) and knows(word.form)
    ):
        ours = (dictionary_lemma(language, each) for each in (word.form, word.form.capitalize()))
        return not word.lemmas.union(ours).isdisjoint([lemma, dictionary_lemma(language, lemma)])
    return _are_alike(lemma, word.form, profile)


def _may_be_clitic(lemma: str, host: _Word, language: Language) -> bool:
    """Whether a treebank may have cut a word with this lemma off a form: `gdybym` is `gdyby być`."""
    if host.tag in _GRAMMATICAL or _are_alike(lemma, host.form, language.profile):
        return True
    return bool(language.morphology and language.morphology.usual_tags([lemma])[0] in (Tag.PRON, Tag.AUX))


def _are_alike(lemma: str, form: str, profile: Profile) -> bool:
    lemma, form = _letters(lemma, profile), _letters(form, profile)
    shared = sum(block.size for block in SequenceMatcher(None, lemma, form).get_matching_blocks())
    return shared >= ALIKE_LETTERS * min(len(lemma), len(form))


def _letters(text: str, profile: Profile) -> str:
    """Without accents, vowel points and the marks that treebanks put in lemmas."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", profile.fold(fold_case(text, profile)))))
