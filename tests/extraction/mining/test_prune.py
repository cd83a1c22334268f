"""Each rule of `prune`, with a candidate on either side of each threshold."""

import pytest
from candidates import CORPUS_WORDS, candidate, tables

from mwe_align.extraction.mining.kinds import kinds_of
from mwe_align.extraction.mining.prune import PruneReason, prune, soft_filter


def reasons(*candidates, **corpus):
    """Each reason's name, followed by the row that caused it if there is one."""
    table, lemmas = tables(*candidates, **corpus)
    table = prune(soft_filter(table.adding(kind=kinds_of(table, lemmas)), lemmas), lemmas)
    pairs = zip(table.reason, table.cause, strict=True)
    return [PruneReason(one).name + f" {row}" * int(row >= 0) for one, row in pairs]


def reason(pattern, bits=None, **given):
    """`bits` sets the PMI for each joint, by making the words common enough."""
    words, *_ = made = candidate(pattern, **given)
    if bits is None:
        return reasons(made)[0]
    expected = 100 / CORPUS_WORDS / 2 ** (bits * (len(words) - 1))
    return reasons(made, lemma_count=round(CORPUS_WORDS * expected ** (1 / len(words))))[0]


def test_a_slot_belongs_after_a_verb_that_takes_an_object():
    assert reason("make/VERB … decision/NOUN") == "KEPT"
    assert reason("big/ADJ … house/NOUN") == "LOOSE"
    assert reason("court/NOUN make/VERB … decision/NOUN") == "LOOSE"
    assert reason("exist/VERB … rule/NOUN", left={"DET": 1}) == "LOOSE"


@pytest.mark.parametrize("pattern", ["and/CCONJ white/ADJ", "first/ADJ of/ADP all/DET"])
def test_a_function_word_at_an_edge_is_ragged_unless_set_off(pattern):
    assert reason(pattern, left={"PUNCT": 0.4}, right={"PUNCT": 0.6}) == "KEPT"
    assert reason(pattern, left={"PUNCT": 0.39}, right={"PUNCT": 0.6}) == "RAGGED"
    assert reason(pattern, left={"PUNCT": 0.4}, right={"PUNCT": 0.59}) == "RAGGED"


def test_the_particle_of_an_infinitive_is_ragged_after_a_slot():
    assert (reason("ask/VERB … to/PART"), reason("use/VERB to/PART")) == ("RAGGED", "KEPT")


@pytest.mark.parametrize("pattern", ["in/ADP new/ADJ", "of/ADP tax/NOUN"])
def test_a_candidate_that_stops_short_of_its_noun_is_ragged(pattern):
    assert reason(pattern, right={"NOUN": 0.85}, hyphenated=29, capital_last=89) == "RAGGED"
    assert reason(pattern, right={"NOUN": 0.84}) == "KEPT"
    assert reason(pattern, right={"NOUN": 1}, hyphenated=30) == "KEPT"
    assert reason(pattern, right={"NOUN": 1}, capital_last=90) == "KEPT"
    assert reason("income/NOUN tax/NOUN", right={"NOUN": 1}) == "KEPT"


def test_a_subject_and_its_verb_are_a_clause_unless_they_make_a_compound():
    assert reason("spokesman/NOUN say/VERB", last={"NOUN": 0.19}) == "CLAUSE"
    assert reason("money/NOUN launder/VERB", last={"NOUN": 0.2}) == "KEPT"
    assert reason("state/NOUN own/VERB", hyphenated=30) == "KEPT"


def test_two_verbs_are_a_clause_unless_they_are_a_pair_or_closely_bound():
    assert reason("get/VERB rid/VERB of/ADP", bits=4.9) == "CLAUSE"
    assert reason("get/VERB rid/VERB of/ADP", bits=5.1) == "KEPT"
    assert reason("let/VERB go/VERB", bits=3) == "KEPT"


@pytest.mark.parametrize(
    ("slotted", "fixed", "expected"),
    [
        ("give/VERB … up/ADV", "give/VERB it/PRON up/ADV", "VARIANT 0"),
        ("give/VERB up/ADV", "give/VERB it/PRON up/ADV", "KEPT"),
        ("play/VERB … role/NOUN", "play/VERB key/ADJ role/NOUN", "VARIANT 0"),
        ("play/VERB … role/NOUN", "play/VERB in/ADP role/NOUN", "KEPT"),
        ("play/VERB … role/NOUN", "play/VERB king/NOUN 's/PART role/NOUN", "VARIANT 0"),
        ("take/VERB … of/ADP", "take/VERB care/NOUN of/ADP", "KEPT"),
    ],
)
def test_a_spelled_out_filler_is_a_variant(slotted, fixed, expected):
    assert reasons(candidate(slotted), candidate(fixed, 60)) == ["KEPT", expected]


def test_without_tags_a_filler_in_most_occurrences_is_part_of_the_phrase():
    slotted, fixed = candidate("point/WORD … vue/WORD"), "point/WORD de/STOP vue/WORD"
    assert reasons(slotted, candidate(fixed, 51)) == ["VARIANT 1", "KEPT"]
    assert reasons(slotted, candidate(fixed, 50)) == ["KEPT", "VARIANT 0"]


@pytest.mark.parametrize(
    ("shorter", "longer", "least"),
    [
        ("long/ADJ run/NOUN", "in/ADP the/DET long/ADJ run/NOUN", 35),
        ("first/ADJ glance/NOUN", "at/ADP first/ADJ glance/NOUN", 35),
        ("take/VERB care/NOUN", "take/VERB care/NOUN of/ADP", 30),
    ],
)
def test_a_function_word_must_be_a_usual_neighbour(shorter, longer, least):
    assert reasons(candidate(shorter), candidate(longer, least))[1] == "KEPT"
    assert reasons(candidate(shorter), candidate(longer, least - 1)) == ["KEPT", "STRAY 0"]


def test_a_preposition_that_links_two_nouns_is_stray():
    noun, linked = candidate("jeu/NOUN vidéo/NOUN"), "de/ADP jeu/NOUN vidéo/NOUN"
    found = [reasons(noun, candidate(linked, left={"NOUN": share}), lang="fr")[1] for share in (0.7, 0.69)]
    assert found == ["STRAY 0", "KEPT"]


@pytest.mark.parametrize("stat", ["one_word", "cuts_word"])
def test_hyphens_make_one_word_except_in_english(stat):
    def found(count, lang):
        return reasons(candidate("e/NOUN mail/NOUN", **{stat: count}), lang=lang)[0]

    assert [found(80, "de"), found(79, "de"), found(100, "en")] == ["ONE_WORD", "KEPT", "KEPT"]


def test_a_verb_and_its_clauses_conjunction_are_ragged():
    assert reason("dire/VERB que/SCONJ") == "RAGGED"
    assert reason("faire/VERB en/ADP sorte/NOUN que/SCONJ") == "KEPT"


def final(pattern, count=100):
    return candidate(pattern, count, right={"PUNCT": 1})


def test_only_the_cited_order_of_a_verb_phrase_is_listed():
    orders = candidate("treten/VERB in/ADP kraft/NOUN"), final("in/ADP kraft/NOUN treten/VERB")
    assert reasons(*orders, lang="de") == ["REORDERED 1", "KEPT"]
    assert reasons(orders[0], lang="de") == reasons(*orders, lang="fr")[:1] == ["KEPT"]
    assert reasons(final("rolle/NOUN zu/PART spielen/VERB"), lang="de") == ["RAGGED"]


def test_a_noun_and_its_verb_without_their_preposition_are_a_stump():
    stump, whole = final("kraft/NOUN setzen/VERB"), "in/ADP kraft/NOUN setzen/VERB"
    assert [reasons(stump, final(whole, count), lang="de")[0] for count in (60, 59)] == [
        "FRAGMENT 1",
        "KEPT",
    ]


def test_some_neighbours_are_stray_however_usual():
    name, in_name = candidate("new/ADJ york/PROPN", capital_last=100), "in/ADP new/ADJ york/PROPN"
    assert reasons(name, candidate(in_name)) == ["KEPT", "STRAY 0"]
    noun, with_article = candidate("long/ADJ run/NOUN", 12), "a/DET long/ADJ run/NOUN"
    assert [reasons(noun, candidate(with_article, count))[1] for count in (11, 12)] == ["STRAY 0", "KEPT"]


def test_a_rare_phrase_is_not_dropped_for_its_noun():
    noun, whole = candidate("other/ADJ hand/NOUN", 3), candidate("on/ADP the/DET other/ADJ hand/NOUN", 3)
    assert reasons(noun, whole) == ["KEPT", "KEPT"]


@pytest.mark.parametrize(
    ("wholes", "expected"),
    [
        ({"take/VERB": 20, "bring/VERB": 60}, "KEPT 2"),
        ({"take/VERB": 80}, "KEPT 1"),
        ({"take/VERB": 20, "bring/VERB": 59}, "KEPT"),
        ({"take/VERB": 30, "bring/VERB": 30, "put/VERB": 30}, "KEPT"),
        ({"be/AUX": 80}, "KEPT"),
    ],
)
def test_a_phrase_that_needs_one_of_two_words_is_a_stump_of_the_commoner(wholes, expected):
    phrase = "into/ADP account/NOUN"
    longer = (candidate(f"{word} {phrase}", count) for word, count in wholes.items())
    assert reasons(candidate(phrase, 98), *longer)[0] == expected


def test_a_row_that_mostly_goes_on_is_a_stump_of_its_whole():
    stump, whole = candidate("lead/VERB up/ADV", 98), "lead/VERB up/ADV to/ADP"
    assert [reasons(stump, candidate(whole, count))[0] for count in (70, 69)] == ["KEPT 1", "KEPT"]
    assert reasons(stump, candidate("lead/VERB up/ADV stairs/NOUN", 80))[0] == "KEPT"


@pytest.mark.parametrize(
    ("shorter", "longer"),
    [
        ("put/VERB up/ADV", "put/VERB up/ADV with/ADP"),
        ("cut/VERB price/NOUN", "at/ADP cut/ADJ price/NOUN"),
        ("interest/NOUN rate/NOUN", "real/ADJ interest/NOUN rate/NOUN"),
    ],
)
def test_some_neighbours_belong_however_rare(shorter, longer):
    assert reasons(candidate(shorter), candidate(longer, 5)) == ["KEPT", "KEPT"]


def test_hyphenated_uses_do_not_count_against_a_neighbour():
    longer = candidate("in/ADP the/DET long/ADJ term/NOUN", 20)
    assert reasons(candidate("long/ADJ term/NOUN", hyphenated=60), longer)[1] == "KEPT"


def test_a_candidate_that_hardly_occurs_outside_a_longer_one_is_a_fragment():
    shorter, longer = candidate("domestic/ADJ product/NOUN"), "gross/ADJ domestic/ADJ product/NOUN"
    assert reasons(shorter, candidate(longer, 87)) == ["FRAGMENT 1", "KEPT"]
    assert reasons(shorter, candidate(longer, 86)) == ["KEPT 1", "KEPT"]


def test_only_some_kinds_absorb_a_name_or_a_noun_phrase():
    name, noun = candidate("new/ADJ york/PROPN", capital_last=100), "same/ADJ time/NOUN"
    assert reasons(name, candidate("new/ADJ york/PROPN city/PROPN", capital_last=100))[0] == "FRAGMENT 1"
    assert reasons(name, candidate("new/ADJ york/PROPN office/NOUN"))[0] == "KEPT"
    assert reasons(candidate(noun), candidate(f"take/VERB {noun}"))[0] == "KEPT"
    for count, expected in (12, "FRAGMENT 1"), (11, "KEPT 1"):
        assert reasons(candidate(noun, count), candidate(f"at/ADP {noun}", count))[0] == expected


@pytest.mark.parametrize(("adjectives", "expected"), [(0.29, "KEPT 1"), (0.3, "KEPT")])
def test_a_noun_is_no_stump_of_a_phrase_that_only_links_it_to_another(adjectives, expected):
    noun = "human/ADJ right/NOUN"
    phrase = candidate(f"of/ADP the/DET {noun}", 11, left={"NOUN": 0.4, "ADJ": adjectives})
    assert reasons(candidate(noun, 13), phrase)[0] == expected


@pytest.mark.parametrize(
    ("pattern", "given", "least"),
    [
        ("very/ADV good/ADJ", {}, 2),
        ("accuse/VERB … of/ADP", {"gapped": 50}, 3.5),
        ("accuse/VERB … of/ADP", {"gapped": 100, "gap_pronoun": 1}, 3.5),
        ("make/VERB … of/ADP", {"gapped": 100}, 4.5),
    ],
)
def test_words_must_meet_more_often_than_by_chance(pattern, given, least):
    assert [reason(pattern, least + step, **given) for step in (-0.1, 0.1)] == ["CHANCE", "KEPT"]


def test_chance_is_left_to_ranking_for_other_kinds():
    assert reason("have/VERB time/NOUN", bits=0) == reason("look/VERB at/ADP", bits=0) == "KEPT"


def test_words_that_seldom_part_are_spared_whatever_their_pmi():
    common = CORPUS_WORDS // 4
    found = [
        reasons(candidate("very/ADV good/ADJ", count), lemma_count=common)[0]
        for count in (common // 2, common // 2 - 1)
    ]
    assert found == ["KEPT", "CHANCE"]
