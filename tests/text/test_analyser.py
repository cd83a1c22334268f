"""Tokens, sentences, lemmas and tags of short texts."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis
from mwe_align.base.tags import Tag
from mwe_align.languages.profile import profile_of
from mwe_align.text.analysis.analyser import Analyser, analyse_passages
from mwe_align.text.analysis.identification import other_language
from mwe_align.text.analysis.language import load_language
from mwe_align.text.corpus import GivenToken, Passage, by_passage, join_corpora
from mwe_align.text.spelling import fold_case, normalise


def analysed(text, sentences=None, wrapped=False, **settings):
    passage = Passage("test", text, wrapped=wrapped, sentences=sentences)
    return analyse_passages([passage], Analysis(**settings), Workers(1))


def forms(corpus):
    return [corpus.forms.strings[form] for form in corpus.form]


def lemmas(corpus):
    return " ".join(corpus.lemmas.strings[lemma] for lemma in corpus.lemma)


def tags(corpus):
    return " ".join(Tag(tag).name for tag in corpus.tag)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She doesn’t pay (much).", "She does n't pay ( much ) ."),
        ("Dr. Lee paid $1,200.50, e.g. in May", "Dr. Lee paid $ 1,200.50 , e.g. in May"),
        ("a long-term ﬁx", "a long - term fix"),
        ("see https://example.org/a?b", "see https://example.org/a ? b"),
    ],
)
def test_english_tokens(text, expected):
    assert forms(analysed(text)) == expected.split()


def test_pretokenized_text_is_cut_at_spaces_alone():
    assert forms(analysed("don't (stop) long-term", pretokenized=True)) == ["don't", "(stop)", "long-term"]


@given(st.text("ab é'’.,-1\n\u00adﬁ中", max_size=40))
def test_offsets_lead_back_to_the_text(text):
    corpus = analysed(text)
    assert [normalise(text[start:end]) for start, end in zip(corpus.start, corpus.end, strict=True)] == forms(
        corpus
    )


@pytest.mark.parametrize(
    ("text", "wrapped", "expected"),
    [
        ('He left. "Why?" She knew.', False, ["He left.", '"Why?"', "She knew."]),
        ("The U.S. Army left the U.S. It rained.", False, ["The U.S. Army left the U.S.", "It rained."]),
        ("one line\nand more", False, ["one line", "and more"]),
        ("one line\nand more\n\nthe end", True, ["one line\nand more", "the end"]),
    ],
)
def test_sentences(text, wrapped, expected):
    corpus = analysed(text, wrapped=wrapped)
    assert [corpus.text(low, high - 1) for low, high in pairwise(corpus.sentence_bounds)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The children took boxes", "the child take box"),
        ("She was hoping and he was hopping", "she be hope and he be hop"),
        ("They studied higher taxes", "they study higher tax"),
        ("She left on the left", "she leave on the left"),
        ("the workers' rights", "the worker 's right"),
    ],
)
def test_english_lemmas(text, expected):
    assert lemmas(analysed(text)) == expected


def test_the_tagger_goes_by_context():
    assert tags(analysed("They plan a long-term plan.")) == "PRON VERB DET ADJ HYPHEN NOUN NOUN PUNCT"


def test_a_language_without_a_tagger_has_stop_words():
    corpus = analysed("A piros házak, 12", lang="hu")
    assert (lemmas(corpus), tags(corpus)) == ("a piros ház , 12", "STOP WORD WORD PUNCT NUM")


def test_given_lemmas_and_tags_are_kept_but_punctuation_stays_a_barrier():
    given_tokens = [GivenToken(0, 3, "saw", "Saw", Tag.NOUN), GivenToken(3, 4, ",", "x", Tag.NOUN)]
    corpus = analysed("saw,", [given_tokens])
    assert (lemmas(corpus), tags(corpus)) == ("saw ,", "NOUN PUNCT")


def test_text_in_another_language_is_noticed():
    german = "Der Hund ist mit dem Ball in den Garten gelaufen und die Katze auch nicht. " * 3
    english = "The dog ran into the garden with the ball and the cat was not at home. " * 3
    assert other_language(german, load_language("en")).endswith("try --lang de")
    assert other_language("今天的天气很好我们去公园散步" * 3, load_language("en")).endswith("try --lang zh")
    assert (
        other_language(english, load_language("en"))
        is other_language(german[:40], load_language("en"))
        is None
    )


def columns(corpus):
    arrays = corpus.tag, corpus.start, corpus.end[:], corpus.sentence_bounds, corpus.passage_bounds
    return forms(corpus), lemmas(corpus), *(array.tolist() for array in arrays)


FRAGMENTS = [
    "vitamin C.",
    "The",
    "long",
    "-",
    "term",
    "workers",
    "'",
    "*",
    "left",
    ",",
    " ",
    "\n",
    "\r",
    "\u00ad",
]


@given(st.lists(st.tuples(st.lists(st.sampled_from(FRAGMENTS), max_size=8), st.booleans()), min_size=1))
def test_short_passages_are_analysed_together_as_each_is_alone(texts):
    passages = [Passage("test", "".join(parts), wrapped=wrapped) for parts, wrapped in texts]
    passages.insert(1, Passage("test", "saw", sentences=[[GivenToken(0, 3, "saw", None, None)]]))
    parts = list(Analyser(Analysis()).stream(passages, Workers(1)))
    alone = [analyse_passages([passage], Analysis(), Workers(1)) for passage in passages]
    assert len(parts) <= 3
    assert list(map(columns, by_passage(join_corpora(parts)))) == list(map(columns, alone))


def test_the_ends_of_tokens_survive_one_that_is_very_long():
    parts = list(map(analysed, ["a bc", "d" * 300, "", "e " + "f" * 70_000, "g"]))
    ends = join_corpora(parts).end
    assert np.asarray(ends).tolist() == [1, 4, 300, 1, 70_002, 1]
    assert (ends[4], ends[[2, 0]].tolist(), ends[1:3].dtype) == (70_002, [300, 1], np.int32)


def test_words_get_the_same_ids_on_any_number_of_cores():
    passages = [Passage("test", f"Häuser{'x' * size} {size} " + " " * (1 << 19)) for size in range(8)]
    one, two = (analyse_passages(passages, Analysis("de"), Workers(jobs)) for jobs in (1, 2))
    assert one.lemmas.strings == two.lemmas.strings


@pytest.mark.parametrize(
    ("lang", "one", "other"), [(None, "Straße", "STRASSE"), (None, "İzmir", "izmir"), ("tr", "IŞIK", "ışık")]
)
def test_texts_that_differ_in_letter_case_fold_alike(lang, one, other):
    profile = lang and profile_of(lang)
    assert fold_case(one, profile) == fold_case(other, profile) != fold_case(other[1:], profile)
