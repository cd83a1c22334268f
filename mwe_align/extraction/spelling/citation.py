"""Which words of an expression a dictionary prints otherwise than a sentence does, and how."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.tags import NOUNS, Tag
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.index import InvertedIndex
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.mining.kinds import VERBAL, Kind, ends_in_verb, opens_with_modifier
from mwe_align.extraction.words import may_lack_article
from mwe_align.kernels.statistics import LEFT, RIGHT, Stat
from mwe_align.languages.profile import Profile, rewrite
from mwe_align.patterns.words import Words
from mwe_align.text.analysis.unwrapping import plain_text
from mwe_align.text.corpus import Corpus

if TYPE_CHECKING:
    from mwe_align.text.analysis.agreement import NounPhrase

NO_VERB = -1
FROZEN_SHARE = 0.9
FROZEN_COUNT = 20
VARIED_SHARE = 0.7
PARTICIPLE_INFINITIVE_SHARE = 0.1
MOVED_SHARE = 0.2  # a verb that moves so often is no participle
AUXILIARY_SHARE = 0.25  # with one after it, a participle is no frozen form: `ins Leben gerufen wurde`


def changed_words(
    table: Candidates, corpus: Corpus, index: InvertedIndex, verb: Ints
) -> dict[int, dict[int, str]]:
    """By row and place, the words that are not printed as in the model. `verb` is from `verb_places`."""
    words, lemmas, profile = index.words, index.lemmas, index.lemmas.profile
    changed, first, last = (
        defaultdict[int, dict[int, str]](dict),
        table.model[:, 0],
        table.at_end(table.model),
    )
    # A last `du` or `d'` is printed as `de`, and a first word that is the second half of `au` as `le`.
    is_cut = (words.token[last + 1] == words.token[last]) & (words.tag[last] == Tag.ADP)
    if profile.elisions:
        spellings = map(corpus.forms.strings.__getitem__, corpus.form[words.token[last]].tolist())
        is_cut |= np.fromiter(map(profile.elisions.__contains__, spellings), np.bool_)
    is_verb = (verb != NO_VERB) & (table.tags[np.arange(len(table)), verb] != Tag.ADJ)
    for has_lemma, places, rewrites in (
        (is_verb, verb, profile.infinitive),
        ((verb != NO_VERB) & ~is_verb, verb, ()),
        (is_cut, table.length - 1, ()),
        (words.token[first - 1] == words.token[first], np.zeros_like(verb), ()),
    ):
        rows = np.flatnonzero(has_lemma)
        cells = np.column_stack([rows, places[rows], table.words[rows, places[rows]]])
        for row, place, lemma in cells.tolist():
            changed[row][place] = rewrite(lemmas.strings[lemma], rewrites)
    if profile.analyser:
        for row, form in _in_our_lemmas(table, corpus, words, verb):
            changed[row][int(verb[row])] = form
    if profile.hide_article:
        for row, form in _with_articles(table, corpus, words, profile):
            changed[row][0] = form
    if profile.any_possessive:
        for row, place in np.argwhere(table.words == lemmas.possessive).tolist():
            changed[row][place] = profile.any_possessive
    declined = np.flatnonzero(is_declined(table, profile) & bool(profile.tagger))
    for row, forms in zip(declined.tolist(), _nominatives(table[declined], corpus, words), strict=True):
        if forms:
            changed[row] |= forms
    single = np.flatnonzero((table.length == 1) & (verb == NO_VERB))
    for row, form in zip(single.tolist(), _base_forms(table[single], corpus, index), strict=True):
        if form:
            changed[row][0] = form
    return changed


def _in_our_lemmas(table: Candidates, corpus: Corpus, words: Words, verb: Ints) -> Iterator[tuple[int, str]]:
    """Each row with its verb as our analyser cites it, if a treebank has it otherwise: `為る`, `하+었+다`."""
    from mwe_align.text.analysis.external_lemmas import dictionary_lemma, has_external_lemmas
    from mwe_align.text.analysis.language import language_of

    language = language_of(corpus.lang)
    if has_external_lemmas(corpus, language):
        for row in np.flatnonzero(verb != NO_VERB).tolist():
            # Its neighbours tell which verb it is.
            token = int(words.token[table.model[row, verb[row]]])
            first = int(words.token[table.model[row, 0]])
            has_ending = not language.profile.spaces and Tag.AUX in corpus.tag[token + 1 : token + 2]
            lemma = dictionary_lemma(
                language, plain_text(corpus.text(first, token + has_ending), corpus.lang)
            )
            before = plain_text(corpus.text(first, token - 1), corpus.lang) if first < token else ""
            yield row, lemma[len(before) :].strip() or corpus.forms.strings[corpus.form[token]]


def _with_articles(
    table: Candidates, corpus: Corpus, words: Words, profile: Profile
) -> Iterator[tuple[int, str]]:
    """The rows whose first word's article is hidden in a prefix, each with that word: `ב|מזרח התיכון`."""
    tokens, article = words.token[table.model[:, :2]], profile.bound_article
    is_noun = np.isin(table.tags[:, 0], NOUNS) & (table.length > 1)
    for row in np.flatnonzero(is_noun & may_lack_article(corpus, tokens[:, 0])).tolist():
        prefix, first, second = (
            corpus.forms.strings[each] for each in corpus.form[[tokens[row, 0] - 1, *tokens[row]]]
        )
        agrees = table.tags[row, :2].tolist() == [Tag.NOUN, Tag.ADJ] and second.startswith(article)
        if prefix in profile.contractions or (agrees and not first.startswith(article)):
            yield row, article + first


def verb_places(table: Candidates, lemmas: Lemmas) -> Ints:
    """The place of the verb that is printed in the infinitive, or NO_VERB.

    A verb that keeps one form is printed in it: `based on`, `ehrlich gesagt`.
    """
    is_frozen = (table.share(Stat.FIRST_FORM_TOP) >= FROZEN_SHARE) & (table.distinct >= FROZEN_COUNT)
    varies = table.share(Stat.FIRST_FORM_TOP) < VARIED_SHARE
    is_first = np.isin(table.kind, VERBAL) | ((table.kind == Kind.OTHER) & ((table.slots != 0) | varies))
    is_first &= (table.tags[:, 0] == Tag.VERB) & ((table.kind != Kind.VERB_PREPOSITION) | ~is_frozen)
    is_first &= ~opens_with_modifier(table, lemmas)
    is_first |= (table.tags[:, 0] == Tag.VERB) & (table.length == 1) & ~is_frozen
    is_participle = table.share(Stat.LAST_IS_LEMMA) < PARTICIPLE_INFINITIVE_SHARE
    is_participle &= (table.kind == Kind.OTHER) | (table.share(Stat.SPELLING_TOP) >= FROZEN_SHARE)
    is_participle &= table.tag_share(RIGHT, Tag.AUX) < AUXILIARY_SHARE
    is_participle &= (table.at_end(table.tags) != Tag.AUX) & (table.reordered < MOVED_SHARE * table.count)
    is_last = ends_in_verb(table, lemmas) & (~is_participle | (table.kind == Kind.VERB_OBJECT))
    return np.select([is_last, is_first], [table.length - 1, 0], NO_VERB)


REFLEXIVE_SHARE = 0.7
THIRD_PERSON_SHARE = 0.2  # `me` is an object too: `me gusta`


def needs_reflexive(table: Candidates, lemmas: Lemmas) -> Flags:
    """Whether the verb mostly has a reflexive that is not among the candidate's words."""
    profile, third_person = lemmas.profile, table.share(Stat.REFLEXIVE)
    is_usual = third_person + table.share(Stat.PERSONAL_REFLEXIVE) >= REFLEXIVE_SHARE
    is_listed = lemmas.listed(profile.reflexives | profile.personal_reflexives)[table.words] & table.is_word
    needs: Flags = is_usual & (third_person >= THIRD_PERSON_SHARE) & ~is_listed.any(axis=1)
    return needs


FIXED_CASE_SHARE = 0.7
FIXED_CASE_OPENS_SHARE = 0.5


def is_declined(table: Candidates, profile: Profile) -> Flags:
    """Whether a candidate is a noun phrase whose spelling may be in another case than a dictionary's.

    One that opens its clauses with one spelling keeps it: `guten Morgen`.
    """
    is_fixed = table.share(Stat.SPELLING_TOP) >= FIXED_CASE_SHARE
    is_fixed &= table.tag_share(LEFT, Tag.PUNCT) >= FIXED_CASE_OPENS_SHARE
    declined: Flags = np.isin(table.kind, (Kind.NOUN, Kind.NAME)) & profile.declines
    declined &= ~is_fixed & ~table.holds(Tag.VERB)
    declined &= ~(table.holds(Tag.CCONJ) & np.isin(table.tags[:, 0], NOUNS))  # it has two heads
    return declined


def _base_forms(table: Candidates, corpus: Corpus, index: InvertedIndex) -> list[str]:
    """For each single word whose model is inflected, its lemma with the model's capitals, or else "".

    A name keeps its form. So does a word that the dictionary lacks, as its lemma is only a guess, unless it
    is a compound of a known noun.
    """
    if not len(table):
        return []
    from mwe_align.text.analysis.agreement import NounPhrase, respelled  # slow to load, and seldom needed
    from mwe_align.text.analysis.inflecting import inflect
    from mwe_align.text.analysis.language import language_of

    language, strings = language_of(corpus.lang), index.lemmas.strings
    forms = [
        corpus.forms.strings[each] for each in corpus.form[index.words.token[table.model[:, 0]]].tolist()
    ]
    lemmas, knows = [strings[each] for each in table.words[:, 0].tolist()], language.knows or bool
    is_common = np.isin(table.tags[:, 0], (Tag.NOUN, Tag.ADJ, Tag.WORD)).tolist()
    cited = [
        respelled(form, lemma, "", language.profile) if common and form[1:].islower() and knows(lemma) else ""
        for form, lemma, common in zip(forms, lemmas, is_common, strict=True)
    ]
    is_noun = (table.tags[:, 0] == Tag.NOUN) & language.profile.capital_nouns & language.profile.declines
    rows = [row for row in np.flatnonzero(is_noun).tolist() if not knows(forms[row]) and not cited[row]]
    compounds = [NounPhrase([forms[row]], [Tag.NOUN], "", "Sing", insists=True) for row in rows]
    for row, changed in zip(rows, inflect(compounds, language), strict=True):
        cited[row] = changed.get(0, "")
    return cited


def _nominatives(table: Candidates, corpus: Corpus, words: Words) -> list[dict[int, str]]:
    """For each noun phrase, the words that are otherwise in the nominative than in its model, by place."""
    if not len(table):
        return []
    from mwe_align.text.analysis.agreement import nominatives
    from mwe_align.text.analysis.language import load_language

    # The first part of `военно-морской` does not change.
    is_bound = corpus.tag[np.minimum(words.token[table.model] + 1, len(corpus.tag) - 1)] == Tag.HYPHEN
    phrases = noun_phrases(
        table.model, table.length, np.where(is_bound, Tag.HYPHEN, table.tags), corpus, words
    )
    morphology = load_language(corpus.lang).morphology
    return nominatives(phrases, morphology) if morphology else [{} for _ in phrases]


def noun_phrases(
    positions: Ints, length: Ints, tags: Ints, corpus: Corpus, words: Words
) -> list["NounPhrase"]:
    """Each row of `positions` as a phrase to inflect, with these tags and any determiner before it."""
    from mwe_align.text.analysis.agreement import NounPhrase

    strings, before = corpus.forms.strings, positions[:, 0] - 1
    determiner = np.where(words.tag[before] == Tag.DET, corpus.form[words.token[before]], -1)
    columns = corpus.form[words.token[positions]], tags, length, determiner
    return [
        NounPhrase([strings[each] for each in form[:size]], tag[:size], strings[one] * (one >= 0))
        for form, tag, size, one in zip(*(each.tolist() for each in columns), strict=True)
    ]
