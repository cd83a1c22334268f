#!/usr/bin/env python3
"""Fit a language's tagger, lemmas and agreement to Universal Dependencies treebanks.

    bin/fit_tagger.py LANG FILE.conllu ...
    bin/fit_tagger.py LANG FILE.conllu ... --held-out [--model SPACY_PIPELINE]

LANG is a built-in code, or a folder with a profile.toml. The result is tagger.npz in that folder.
"""

import json
import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import click
import numpy as np
from treebank import (
    Sentence,
    as_given,
    as_we_cut,
    as_written,
    given_passage,
    read_treebanks,
    verbs_with_clitics,
    with_contractions,
    with_participles_as_adjectives,
    with_prefixes,
)

from mwe_align.base.arrays import expand_ranges
from mwe_align.base.errors import InputError
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import language_code
from mwe_align.base.tags import Tag
from mwe_align.formats.writing import open_binary_output
from mwe_align.kernels.softmax import CLASSES, learn_softmax
from mwe_align.kernels.tagger import TAG_COLUMNS, WORD, learn_tags
from mwe_align.kernels.tokens import OPENS_CLAUSE
from mwe_align.languages.profile import BUILT_IN, TAGGER_FILE, Profile
from mwe_align.text.analysis.adapted import analyser_for
from mwe_align.text.analysis.agreement import AGREEING, CELLS, cell_of, rules_names
from mwe_align.text.analysis.builtin import BuiltinAnalyser
from mwe_align.text.analysis.dictionary import Dictionary
from mwe_align.text.analysis.language import TEXTBLOB, Language, load_language, untrained_language
from mwe_align.text.analysis.morphology import INFLECTING, SCALE, Fitted, Morphology, tagger_columns
from mwe_align.text.analysis.prefixes import IS_PREFIX, Prefixes
from mwe_align.text.analysis.suffix_rules import edit_between, learn_rules
from mwe_align.text.analysis.tagger import FORMAT_VERSION, WordTagger
from mwe_align.text.analysis.word_features import WORD_ROWS, look_up, without_accents, word_features
from mwe_align.text.corpus import Vocabulary
from mwe_align.text.spelling import tag_by_spelling

FOLDS = 8
CAPITALS_EVERY = 3  # one sentence in this many is also learned in capitals
WORD_PASSES, WORD_RATE, HIDDEN_FEATURES = 20, 0.1, 0.15
LONGEST_INFLECTION = 4
RARE_GENDER = 12
RIVAL_SHARE = 0.15  # of `à`, above which `A` is left for the tagger to tell


class Training(NamedTuple):
    """The settings of `fit_context`."""

    rows: int = 1 << 18
    passes: int = 10
    margin: int = 80
    hidden_words: float = 0.2  # a share; it teaches the tagger to trust context in a domain it has not seen


def fit_words(rows: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Weights that predict each form's classes from its features. `counts` is [form, class]."""
    random = np.random.default_rng(0)
    seen = counts.sum(axis=1)
    # Unknown words are rare ones, so a common word counts for less than its occurrences.
    counts = (counts / np.maximum(seen, 1)[:, None] ** 0.6).astype(np.float32)
    weights, squares = (
        np.zeros((WORD_ROWS, CLASSES), np.float32),
        np.full((WORD_ROWS, CLASSES), 0.1, np.float32),
    )
    for _ in range(WORD_PASSES):
        shown = np.where(random.random(rows.shape, np.float32) < HIDDEN_FEATURES, -1, rows)
        order = random.permutation(np.flatnonzero(seen))
        learn_softmax(shown, counts, order, WORD_RATE, weights, squares, np.empty(CLASSES))
    weights -= np.median(weights, axis=1, keepdims=True)  # which changes no odds, and leaves zeros to pack
    return np.round(weights * (1 - HIDDEN_FEATURES) * SCALE).clip(-127, 127).astype(np.int8)


def fit_context(
    attributes: np.ndarray, form: np.ndarray, marks: np.ndarray, truth: np.ndarray, training: Training
) -> np.ndarray:
    """The weights of the tagger's kernel, by an averaged perceptron."""
    random = np.random.default_rng(0)
    opens = marks & OPENS_CLAUSE
    bounds = np.flatnonzero(np.append(opens, True))
    weights, sums = (np.zeros((training.rows, TAG_COLUMNS), kind) for kind in (np.int32, np.int64))
    tags, step = np.zeros(len(truth), np.uint8), 1
    for _ in range(training.passes):
        shown = attributes.copy()
        shown[:, WORD][random.random(len(attributes)) < training.hidden_words] = 1
        clauses = random.permutation(len(bounds) - 1)
        order, _ = expand_ranges(bounds[clauses], np.diff(bounds)[clauses])
        step = learn_tags(shown, form, opens, order, truth, training.margin, weights, sums, tags, step)
    return np.round(weights - sums / step).clip(-127, 127).astype(np.int8)


def fit_tags(sentences: list[Sentence], language: Language, dictionary: Dictionary):
    """The weights for single words, and those for words in context."""
    profile, forms = language.profile, Vocabulary()
    analyser = BuiltinAnalyser(language, forms, Vocabulary(), pretokenized=False)
    views = [view(sentences, analyser) for view in (as_given, as_written)]
    form, marks = (np.concatenate([getattr(each[0], name) for each in views]) for name in ("form", "marks"))
    truth, number = (np.concatenate([each[column] for each in views]) for column in (1, 2))
    in_capitals = np.array(
        forms.add_all([without_accents(each.lower(), profile).upper() for each in forms.strings])
    )
    again = np.flatnonzero(number % (CAPITALS_EVERY * FOLDS) < FOLDS)
    form = np.concatenate([form, in_capitals[form[again]]])
    marks, truth, number = (np.concatenate([column, column[again]]) for column in (marks, truth, number))

    strings, fixed = forms.strings, [tag_by_spelling(each) for each in forms.strings]
    features = word_features(strings, look_up(strings, dictionary, profile), dictionary, profile)
    is_open = np.array([tag is None for tag in fixed])[form] & (truth > 0) & (truth < TAG_COLUMNS)

    def word_weights(tokens: np.ndarray) -> np.ndarray:
        cells = form[tokens & is_open] * CLASSES + truth[tokens & is_open]
        counts = np.bincount(cells, minlength=len(strings) * CLASSES).reshape(-1, CLASSES)
        return fit_words(np.vstack([features.uncased, features.as_written]), counts)

    # Each sentence's words are described by weights that never saw it, as those of new text will be.
    fold, tables = number % FOLDS, []
    for left_out in range(FOLDS):
        columns = tagger_columns(features, word_weights(fold != left_out))
        tables.append(WordTagger(lambda *_, columns=columns: columns, None).attributes(strings, [], fixed))
    form_in_fold = (form + fold * len(strings)).astype(np.int32)
    context = fit_context(np.vstack(tables), form_in_fold, marks, truth, Training())
    return word_weights(fold >= 0), context


def fit_accents(sentences: list[Sentence], language: Language, dictionary: Dictionary) -> dict[str, str]:
    """What a word in capitals stands for, where the dictionary alone would take `DU` for `dû`."""
    profile, spellings = language.profile, defaultdict(Counter)
    for sentence in sentences if profile.accents_lost_in_capitals else ():
        for word in filter(str.islower, re.findall(r"\w+", profile.fold(sentence.text))):
            spellings[without_accents(word, profile)][word] += 1
    keys = sorted(spellings)
    usual = []
    for bare in keys:
        ((word, count),) = spellings[bare].most_common(1)
        usual.append(word if spellings[bare][bare] < RIVAL_SHARE * count else bare)
    guessed = look_up(list(map(str.upper, keys)), dictionary, profile).words
    return {bare: word for bare, word, guess in zip(keys, usual, guessed, strict=True) if word != guess}


def fit_prefixes(sentences: list[Sentence], profile: Profile) -> np.ndarray:
    """Weights that tell whether a word's first letters are a prefix or the article."""
    prefixes, answers = Prefixes(profile), defaultdict(Counter)
    for word, cut, has_article in (each for own in sentences for each in with_prefixes(own, profile)):
        for before, wanted in zip(["", *cut], [*cut, ""], strict=True):
            for prefix in prefixes.candidates(word):
                answers[word, prefix, before][IS_PREFIX * (prefix == wanted)] += 1
                if prefix == wanted:
                    break
            word = word[len(wanted) :]
        for article in prefixes.candidates(word, article=True):
            answers[word, article, ""][IS_PREFIX * has_article] += 1
    rows = np.array([prefixes.features(*each) for each in answers], np.int32).T.copy()
    return fit_words(rows, np.array([[own[each] for each in range(CLASSES)] for own in answers.values()]))


def fit_lemmas(sentences: list[Sentence], language: Language, prefixes: Prefixes | None) -> dict:
    """For each name in INFLECTING, rules from a form to its lemma."""
    profile, pairs = language.profile, defaultdict(list)
    for word in (word for sentence in sentences for word in (*sentence.words, *verbs_with_clitics(sentence))):
        form, lemma = (profile.fold(profile.lower(each)) for each in (word.form, word.lemma))
        form = prefixes.without_article(form) if prefixes else form
        if word.tag in INFLECTING and lemma and form.replace("'", "").isalpha():
            pairs[INFLECTING[word.tag]].append((form, lemma))
    return {name: learn_rules(pairs[name]) for name in sorted(pairs)}


def fit_agreement(sentences: list[Sentence], language: Language, dictionary: Dictionary):
    """Weights for a form's gender and number, and rules from any form to the nominative of each."""
    profile, forms, cells = language.profile, Vocabulary(), []
    paradigms, nominatives = defaultdict(set), defaultdict(set)
    for sentence in sentences if profile.declines else ():
        determined = {word.head for word in sentence.words if word.tag == Tag.DET}
        determined -= {word.head for word in sentence.words if word.features.get("Definite") == "Ind"}
        for word in sentence.words:
            if word.tag in (*AGREEING, Tag.DET) and (cell := cell_of(word.features)) is not None:
                cells.append(forms.add(word.form) * CLASSES + cell)
                tag = Tag.ADJ if word.relation == "amod" else word.tag
                key = tag, word.lemma, *map(word.features.get, ("Degree", "VerbForm", "Variant"))
                form, lemma = (profile.fold(profile.lower(each)) for each in (word.form, word.lemma))
                paradigms[key] |= {form} if tag == Tag.ADJ else {form, lemma}
                is_weak = profile.weak_adjectives and tag == Tag.ADJ and word.head in determined
                if (
                    CELLS[cell].is_nominative
                    and word.lemma
                    and form.isalpha()
                    and tag in AGREEING
                    and not is_weak
                ):
                    nominatives[key].add((form, cell))
    pairs, last_letters = defaultdict(list), defaultdict(Counter)
    for key, cited in nominatives.items():
        for form, cell in sorted(cited):
            last_letters[key[0], cell][form[-1]] += 1
    for key, cited in nominatives.items():
        for form, (nominative, cell) in product(sorted(paradigms[key]), sorted(cited)):
            # A weak form whose article the treebank does not link to it.
            is_stray = profile.weak_adjectives and key[0] == Tag.ADJ
            is_stray = is_stray and nominative[-1] != last_letters[key[0], cell].most_common(1)[0][0]
            if edit_between(form, nominative)[0] <= LONGEST_INFLECTION and not is_stray:
                for name in rules_names(key[0], cell):
                    pairs[name].append((form, nominative))
    # In some languages, only a treebank's slips give a plural adjective a gender.
    pairs = {
        name: own
        for name, own in pairs.items()
        if len(own) * RARE_GENDER >= len(pairs.get(name.rpartition(" ")[0], ()))
    }
    if not cells:
        return np.zeros((WORD_ROWS, CLASSES), np.int8), {}
    features = word_features(forms.strings, look_up(forms.strings, dictionary, profile), dictionary, profile)
    counts = np.bincount(cells, minlength=len(forms) * CLASSES).reshape(-1, CLASSES)
    return fit_words(features.uncased, counts), {name: learn_rules(pairs[name]) for name in sorted(pairs)}


def fit(sentences: list[Sentence], language: Language) -> tuple[Language, np.ndarray]:
    """The language with all that is fitted, and the tagger's weights."""
    profile = language.profile
    dictionary, contractions = Dictionary(profile), profile.contractions
    sentences = [with_participles_as_adjectives(with_contractions(each, contractions)) for each in sentences]
    dictionary.accents = fit_accents(sentences, language, dictionary)
    cuts = fit_prefixes(sentences, profile) if profile.prefixes else None
    if prefixes := cuts is not None and Prefixes(profile, cuts):
        language = replace(language, split_piece=prefixes.splitter(language.split_piece))
    tag_weights, weights = fit_tags(sentences, language, dictionary)
    agreement_weights, inflections = fit_agreement(sentences, language, dictionary)
    rules = fit_lemmas(sentences, language, prefixes) | inflections
    morphology = Morphology(
        profile, dictionary, Fitted(tag_weights, agreement_weights, rules, dictionary.accents, cuts)
    )
    return replace(language, tagger=WordTagger(morphology.describe, weights), morphology=morphology), weights


def raw_accuracy(sentences: list[Sentence], language: Language) -> dict[str, float]:
    """On the raw text, the F1 of our tokens against the treebank's, and the share of those with its tag."""
    passage = given_passage([as_we_cut(each, language.profile) for each in sentences])
    gold = {(each.start, each.end): each.tag for own in passage.sentences for each in own}
    analyser = analyser_for(language, Vocabulary(), Vocabulary())
    (part,) = analyser.stream([replace(passage, sentences=None)], Workers(1))
    tags = np.where(part.tag == Tag.HYPHEN, Tag.PUNCT, part.tag).tolist()
    spans = zip(part.start.tolist(), part.end.tolist(), strict=True)
    is_right = [gold[span] == tag for span, tag in zip(spans, tags, strict=True) if span in gold]
    return {"raw tokens": 2 * len(is_right) / (len(gold) + len(tags)), "raw tags": np.mean(is_right)}


def accuracy(sentences: list[Sentence], language: Language, model: str | None) -> dict[str, float]:
    """The share of words with the treebank's tag, and of nouns, verbs and adjectives with its lemma."""
    analyser = analyser_for(language, Vocabulary(), Vocabulary())
    parts = {"": next(analyser.stream([given_passage(sentences)], Workers(1)))}
    if model:
        from mwe_align.text.analysis.model import Model

        parts["spaCy "] = next(Model(model).stream([parts[""]], Workers(1)))
    words, profile = [word for sentence in sentences for word in sentence.words], language.profile
    figures = {}
    for name, part in parts.items():
        tags = np.where(part.tag == Tag.HYPHEN, Tag.PUNCT, part.tag)
        figures[f"{name}tags"] = np.mean(tags == [word.tag for word in words])
        figures[f"{name}lemmas"] = np.mean(
            [
                profile.fold(part.lemmas.strings[lemma]) == profile.fold(profile.lower(word.lemma))
                for word, lemma in zip(words, part.lemma.tolist(), strict=True)
                if word.tag in (Tag.NOUN, Tag.VERB, Tag.ADJ)
            ]
        )
    return figures


@click.command(help=__doc__)
@click.argument("lang")
@click.argument("treebanks", nargs=-1, required=True)
@click.option("--held-out", is_flag=True, help="Write nothing, but test on every tenth sentence.")
@click.option("--model", help="With --held-out: a spaCy pipeline to test as well.")
def main(lang: str, treebanks: tuple[str, ...], held_out: bool, model: str | None) -> None:
    try:
        run(untrained_language(language_code(lang)), read_treebanks(treebanks), held_out, model)
    except InputError as error:
        raise click.ClickException(str(error)) from None


def run(language: Language, sentences: list[Sentence], held_out: bool, model: str | None) -> None:
    profile = language.profile
    if not any(word.tag == Tag.NOUN for sentence in sentences for word in sentence.words):
        raise InputError("the treebanks have no universal tags; give CoNLL-U files with the column UPOS")
    if profile.dictionary == TEXTBLOB or profile.analyser:  # whose weights are not from a treebank
        if not held_out:
            maker = profile.analyser or "bin/distil_tagger.py"
            raise InputError(f"{profile.lang}: its tags come from {maker}; give --held-out to test them")
        language = load_language(profile.lang)
    else:
        training = [each for number, each in enumerate(sentences, 1) if number % 10 or not held_out]
        language, weights = fit(training, language)
    if held_out:
        tested = sentences[9::10] or sentences
        figures = {} if profile.analyser else accuracy(tested, language, model)
        figures |= raw_accuracy(tested, language) if profile.cuts_words else {}
        size = sum(len(each.words) for each in sentences)
        click.echo(
            f"{profile.code}  words {size}  "
            + "  ".join(f"{name} {value:.3f}" for name, value in figures.items())
        )
        return
    arrays = {name: each for name, each in language.morphology.fitted._asdict().items() if each is not None}
    for name in ("rules", "accents"):
        arrays[name] = np.frombuffer(json.dumps(arrays[name], ensure_ascii=False).encode(), np.uint8)
    with open_binary_output(str(BUILT_IN / profile.lang / TAGGER_FILE)) as file:
        np.savez_compressed(file, version=FORMAT_VERSION, weights=weights, **arrays)


if __name__ == "__main__":
    main()
