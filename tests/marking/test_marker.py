"""Which matches are marked: by a list, and by what a .cupt file teaches."""

import pytest

from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis, Search
from mwe_align.formats.corpora.conllu import conllu_passages
from mwe_align.formats.corpora.sources import passages_from_texts
from mwe_align.formats.lists.lexicons import Lexicon, LexiconRow, cupt_lexicon, score_of
from mwe_align.marking.marker import Marker
from mwe_align.text.analysis.analyser import analyse_passages


def words_marked(lexicon, passages, lang="en"):
    corpus = analyse_passages(passages, Analysis(lang), Workers(1))
    matches = Marker(lexicon, lang, Search()).matches(corpus)
    return [" ".join(corpus.text(token, token) for token in match.tokens) for match in matches]


def listed(text, *expressions):
    return words_marked(Lexicon("list", list(map(LexiconRow, expressions))), passages_from_texts([text]))


@pytest.mark.parametrize(
    ("text", "expressions", "expected"),
    [
        ("ice cream cake", ["cream cake", "ice cream"], ["ice cream"]),
        ("red ice cream cake", ["red ice", "ice cream cake"], ["ice cream cake"]),
        ("take the red tape measure", ["take ... tape", "tape measure"], ["tape measure"]),
        (
            "take ice cream into account",
            ["take ... into account", "ice cream"],
            ["take into account", "ice cream"],
        ),
        ("take the dog out today", ["take ... out", "dog ... today"], ["take out"]),
    ],
    ids=["leftmost", "most words", "least gap", "inside a gap", "interlocked"],
)
def test_overlaps(text, expressions, expected):
    assert listed(text, *expressions) == listed(text, *expressions[::-1]) == expected


def test_a_literal_use_that_extract_counts_yields_to_any_other_match():
    rows = [LexiconRow("in public", "in public"), LexiconRow("public school", "public school")]
    marked = (
        words_marked(Lexicon("list", each), passages_from_texts(["in public schools"]))
        for each in (rows[:1], rows)
    )
    assert list(marked) == [["in public"], ["public schools"]]


def test_two_matches_never_share_a_token():
    rows = [LexiconRow("lieu de", "lieu de"), LexiconRow("le traité", "le traité")]
    assert words_marked(Lexicon("list", rows), passages_from_texts(["le lieu du traité"]), "fr") == [
        "lieu du"
    ]


def test_a_guessed_slot_needs_a_verb():
    assert listed("They plan the trip out", "plan out") == ["plan out"]
    assert listed("The plan this year out", "plan out") == []


def test_an_entry_matches_tokens_that_keep_its_words_whole():
    sentence = cupt("they/they/PRON cannot/cannot/AUX plan/plan/VERB long-term/long-term/ADJ aid/aid/NOUN")
    lexicon = Lexicon("list", [LexiconRow("cannot plan"), LexiconRow("long-term aid")])
    assert words_marked(lexicon, conllu_passages("test", sentence)) == ["cannot plan", "long-term aid"]


def test_entries_that_cannot_match_are_named_and_matches_are_counted():
    rows = list(map(LexiconRow, ["wine", "red wine", "red " * 31]))
    marker = Marker(Lexicon("list", rows), "en", Search())
    for _ in range(2):
        marker.matches(analyse_passages(passages_from_texts(["red wines"]), Analysis(), Workers(1)))
    assert (marker.unusable, marker.counts.tolist()) == (rows[::2], [0, 2, 0, 0])


def cupt(*sentences):
    """Lines of a file, from words such as `made/make/VERB/1:LVC`. The code may be left out."""
    lines = ["# global.columns = ID FORM LEMMA UPOS PARSEME:MWE"]
    for sentence in sentences:
        cells = ([*word.split("/"), "*"][:4] for word in sentence.split())
        lines += [*("\t".join([str(number), *row]) for number, row in enumerate(cells, 1)), ""]
    return lines


def learned(examples, sentence, lang="en"):
    return words_marked(cupt_lexicon("train", cupt(*examples)), conllu_passages("test", cupt(sentence)), lang)


DECISION = "made/make/VERB/1:LVC a/a/DET decision/decision/NOUN/1"
GIVE_UP = "gave/give/VERB/1:VPC up/up/ADP/1"
BY_FAR = "by/by/ADP/1:ADV far/far/ADV/1"


def test_a_learned_entry_that_differs_only_in_a_hyphen_can_match():
    examples = cupt("one/one/NUM/1:N star/star/NOUN/1", "one/one/NUM/1:N -/-/PUNCT/1 star/star/NOUN/1")
    assert not Marker(cupt_lexicon("train", examples), "en", Search()).unusable


def test_a_learned_expression_may_have_another_gap_or_order():
    assert learned([DECISION], "make/make/VERB two/two/NUM decisions/decision/NOUN") == ["make decisions"]
    assert learned([DECISION], "decision/decision/NOUN was/be/AUX made/make/VERB") == ["decision made"]


@pytest.mark.parametrize("category", ["VPC", "IVPC.full"])
def test_a_separable_verb_is_learned_in_both_forms(category):
    examples = [
        f"anfangen/anfangen/VERB/1:{category}",
        f"hört/hören/VERB/1:{category} auf/auf/ADP/1",
        f"gibt/geben/VERB/1:{category} an/an/ADP/1",
    ]
    assert learned(examples, "fängt/fangen/VERB heute/heute/ADV an/an/ADP", "de") == ["fängt an"]
    assert learned(examples, "aufgehört/aufhören/VERB", "de") == ["aufgehört"]


@pytest.mark.parametrize(
    ("example", "sentence"),
    [
        (DECISION, "made/make/VERB ,/,/PUNCT decision/decision/NOUN"),
        (DECISION, "made/make/VERB them/they/PRON regret/regret/VERB decision/decision/NOUN"),
        (DECISION, "make/make/NOUN decision/decision/NOUN"),
        (GIVE_UP, "up/up/ADP he/he/PRON gave/give/VERB"),
        (BY_FAR, "by/by/ADP the/the/DET far/far/ADV"),
    ],
    ids=["comma in a gap", "verb in a gap", "no verb", "particle first", "gap in a fixed phrase"],
)
def test_words_that_meet_by_chance_are_not_marked(example, sentence):
    assert len(learned([example], example)) == 1
    assert learned([example], sentence) == []


def test_a_file_teaches_expressions_that_it_lacks_but_only_of_its_own_kinds():
    nouns = "decision choice promise call move remark".split()
    examples = [DECISION.replace("decision", noun) for noun in nouns]
    text = passages_from_texts(["Ada Lovelace took a long walk to the post office."])
    marker = Marker(cupt_lexicon("train", cupt(*examples)), "en", Search())
    (match,) = marker.matches(analyse_passages(text, Analysis(), Workers(1)))
    assert (match.tokens, match.entry.kind, marker.counts.tolist()) == ([2, 5], "LVC", [0] * 6 + [1])


def test_words_that_the_file_mostly_passes_over_are_not_marked():
    unmarked = "gave/give/VERB up/up/ADP"
    assert learned([GIVE_UP], unmarked) == ["gave up"]
    assert learned([GIVE_UP, *[unmarked] * 60], unmarked) == []


@pytest.mark.parametrize("start", ["", "extraordinarily unconventional internationalist "])
def test_a_shared_pattern_goes_to_the_entry_that_sorts_first(start):
    rows = [LexiconRow(f"{start}{words}") for words in ("ice creams", "ice cream", "ice-cream")]
    corpus = analyse_passages(passages_from_texts([f"{start}ice creams"]), Analysis(), Workers(1))
    for order in rows, rows[::-1]:
        assert Marker(Lexicon("list", order), "en", Search()).matches(corpus)[0].entry == rows[1]


def scored(text, **scores):
    """What is marked of rows such as `ice_cream=2`. None stands for no score."""
    rows = [LexiconRow(name.replace("_", " "), score=score_of(score)) for name, score in scores.items()]
    one, other = (
        words_marked(Lexicon("list", each), passages_from_texts([text])) for each in (rows, rows[::-1])
    )
    assert one == other
    return one


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ({"red_ice": 1, "ice_cream": 2}, ["ice cream"]),
        ({"red_ice": -2, "ice_cream": -1}, ["ice cream"]),
        ({"big_red_ice": 1, "ice_cream": 2}, ["ice cream"]),
        ({"red_ice_cream": 1, "ice_cream": 2}, ["red ice cream"]),
        ({"red_ice_cream_cake": 1, "red_ice": 2, "cream_cake": 3}, ["red ice cream cake"]),
        ({"red_ice_cream": 1, "red_ice": 3, "cream_cake": 2}, ["red ice", "cream cake"]),
        ({"red_ice": 2, "ice_cream": 2}, ["red ice"]),
        ({"red_ice": None, "ice_cream": 2}, ["red ice"]),
        ({"red_ice": 2, "ice_cream": None}, ["red ice"]),
        ({"big_red": 1, "red_ice": 2, "ice_cream_cake": None}, ["big red", "ice cream cake"]),
    ],
    ids=[
        *("higher", "negative", "higher than longer", "holder", "holder of two", "holder that would cut"),
        *("tie", "first has none", "second has none", "rival of one that is ousted"),
    ],
)
def test_overlaps_by_score(scores, expected):
    assert scored("big red ice cream cake", **scores) == expected


def test_scores_settle_matches_that_interlock_and_leave_a_gap_open():
    for score, expected in (1, "red measure"), (3, "the tape"):
        rows = {"the_..._tape": score, "red_..._measure": 2}
        assert scored("take the red tape measure", **rows) == [expected]
    rows = {"take_..._into_account": 1, "into_account": 2, "ice_cream": 3}
    assert scored("take ice cream into account", **rows) == ["take into account", "ice cream"]


def test_a_literal_use_comes_last_whatever_its_score():
    rows = [LexiconRow(text, text, score=score) for text, score in [("in public", 9), ("public school", 1)]]
    assert words_marked(Lexicon("list", rows), passages_from_texts(["in public schools"])) == [
        "public schools"
    ]
