"""Each rule of `kinds`, with a candidate on either side of each threshold."""

import pytest
from candidates import candidate, tables

from mwe_align.extraction.mining.kinds import Kind, is_gappy, kinds_of


def kind(pattern, lang="en", stranded=None, **given):
    (found,) = kinds_of(*tables(candidate(pattern, **given), lang=lang, stranded=stranded))
    return Kind(found)


@pytest.mark.parametrize(
    ("pattern", "lang", "expected"),
    [
        ("interest/NOUN rate/NOUN", "en", Kind.NOUN),
        ("red/ADJ wine/NOUN", "en", Kind.NOUN),
        ("vin/NOUN rouge/ADJ", "fr", Kind.NOUN),
        ("year/NOUN old/ADJ", "en", Kind.OTHER),
        ("thing/NOUN we/PRON need/NOUN", "en", Kind.OTHER),
        ("in/ADP fact/NOUN", "en", Kind.PREPOSITIONAL),
        ("pay/VERB … attention/NOUN", "en", Kind.VERB_OBJECT),
        ("take/VERB … into/ADP account/NOUN", "en", Kind.VERB_PREPOSITION),
        ("give/VERB up/ADV", "en", Kind.VERB_PARTICLE),
        ("give/VERB up/ADP hope/NOUN", "en", Kind.VERB_OBJECT),
        ("help/VERB pay/VERB tax/NOUN", "en", Kind.OTHER),
        ("数据/NOUN 分析/VERB", "zh", Kind.NOUN),
        ("role/NOUN play/VERB", "en", Kind.OTHER),
    ],
)
def test_kinds_by_tags_alone(pattern, lang, expected):
    assert kind(pattern, lang) == expected


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("rolle/NOUN spielen/VERB", Kind.VERB_OBJECT),
        ("in/ADP kraft/NOUN treten/VERB", Kind.VERB_PREPOSITION),
        ("tom/PROPN sagen/VERB", Kind.OTHER),
    ],
)
def test_a_last_verb_that_ends_its_clause_heads_the_phrase(pattern, expected):
    assert kind(pattern, "de", right={"PUNCT": 0.5}) == expected
    assert kind(pattern, "de", right={"PUNCT": 0.49}) in (Kind.OTHER, Kind.PREPOSITIONAL)
    assert kind(pattern, "fr", right={"PUNCT": 1}) in (Kind.OTHER, Kind.PREPOSITIONAL)


def test_a_verb_in_one_form_is_no_modifier_where_participles_are_adjectives():
    assert kind("одержать/VERB победа/NOUN", "ru", first_is_lemma=0) == Kind.VERB_OBJECT


def test_a_name_has_capitals_at_both_ends_and_a_proper_noun():
    name, capitals = "new/ADJ york/PROPN", {"mid_clause": 50, "capital_first": 40, "capital_last": 80}
    assert kind(name, **capitals) == kind(name, capital_last=80) == Kind.NAME
    assert kind(name, **capitals | {"capital_first": 39}) == Kind.NOUN
    assert kind(name, **capitals | {"capital_last": 79}) == Kind.NOUN
    assert kind("new/ADJ town/NOUN", **capitals) == Kind.NOUN


def test_without_tags_capitals_make_a_name_unless_all_nouns_have_them():
    assert kind("la/WORD paz/WORD", "es", capital_last=100) == Kind.NAME
    assert kind("la/WORD paz/WORD", "es") == Kind.OTHER
    assert kind("tasse/WORD tee/WORD", "de", capital_last=100) == Kind.OTHER


def test_hyphens_make_a_verb_part_of_a_noun():
    assert kind("state/NOUN own/VERB bank/NOUN", hyphenated=30) == Kind.NOUN
    assert kind("state/NOUN own/VERB bank/NOUN", hyphenated=29) == Kind.OTHER


def test_a_preposition_that_often_lacks_an_object_is_a_particle():
    pair = "hand/VERB over/ADP"
    assert kind(pair, stranded={"over": 0.3}) == kind(pair, right={"PUNCT": 0.4}) == Kind.VERB_PARTICLE
    assert kind(pair, stranded={"over": 0.29}, right={"PUNCT": 0.39}) == Kind.VERB_PREPOSITION
    assert kind("hand/VERB over/ADP here/ADV", right={"PUNCT": 1}) == Kind.VERB_PREPOSITION


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, Kind.PREPOSITIONAL),
        ({"first_form_top": 89}, Kind.VERB_PREPOSITION),
        ({"first_is_lemma": 5}, Kind.VERB_PREPOSITION),
        ({"left": {"PUNCT": 0.49}}, Kind.VERB_PREPOSITION),
        ({"left": {"PUNCT": 0.5, "AUX": 0.1}}, Kind.VERB_PREPOSITION),
    ],
)
def test_a_participle_that_opens_clauses_is_a_preposition(change, expected):
    usual = {"first_form_top": 90, "first_is_lemma": 4, "left": {"PUNCT": 0.5, "AUX": 0.09}}
    assert kind("accord/VERB to/ADP", **usual | change) == expected


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, Kind.NOUN),
        ({"first_form_top": 69}, Kind.VERB_OBJECT),
        ({"first_is_lemma": 20}, Kind.VERB_OBJECT),
        ({"gap_determiner": 25}, Kind.VERB_OBJECT),
        ({"left": {"PRON": 0.4}}, Kind.VERB_OBJECT),
        ({"first_form_top": 0, "first_is_lemma": 0}, Kind.NOUN),
        ({"first_form_top": 0, "first_is_lemma": 0, "gapped": 1}, Kind.VERB_OBJECT),
        ({"first_form_top": 0, "left": {"DET": 0.3}}, Kind.NOUN),
        ({"first_form_top": 0, "left": {"DET": 0.29}}, Kind.VERB_OBJECT),
    ],
)
def test_a_verb_that_modifies_its_noun_opens_a_noun_phrase(change, expected):
    usual = {"first_form_top": 70, "first_is_lemma": 19, "gap_determiner": 24, "left": {"PRON": 0.39}}
    assert kind("develop/VERB country/NOUN", **usual | change) == expected


@pytest.mark.parametrize(("pattern", "least"), [("give/VERB … up/ADV", 10), ("rely/VERB … on/ADP", 30)])
def test_an_expression_is_gappy_if_its_slot_is_in_regular_use(pattern, least):
    table, lemmas = tables(candidate(pattern, gapped=least), candidate(pattern, gapped=least - 1))
    assert is_gappy(table, kinds_of(table, lemmas)).tolist() == [True, False]
