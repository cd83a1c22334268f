import pytest

from mwe_align.formats.corpora.several_texts import SeveralTexts
from mwe_align.spans.judging import judge, own_words

PAIR = ("Bobby Fischer left New York for Jersey City.", "Bobby Fischer; New York; lived")
OWN = {";", "lived"}


@pytest.mark.parametrize(
    ("output", "shared", "spans", "strays"),
    [
        (PAIR[1], 7, 2, 0),
        ("bobby fischer ; Jersey City ; lived", 5, 2, 0),  # wrong, but a copy
        ("Bobby Fisher; New York; lived", 6, 2, 1),
        ("Bobby Fischer; New Jersey; lived", 6, 2, 1),  # each word is in the source
        ("Bobby Fischer; New Yor; lived", 6, 2, 1),
        ("; ; ; ; lived lived", 3, 0, 0),
        ("", 0, 0, 0),
    ],
)
def test_words_and_spans(output, shared, spans, strays):
    assert judge([PAIR], [output], OWN)[2:] == (7, shared, spans, strays)


def test_the_score_loses_the_share_of_stray_spans():
    judged = judge([PAIR, PAIR], [PAIR[1], "Bobby Fisher; New York; lived"], OWN)
    assert (judged.word_f1, judged.score) == pytest.approx((100 * 13 / 14, 100 * 13 / 14 * 3 / 4))


def test_an_output_that_runs_on_loses_to_a_short_copy_with_fewer_right_words():
    pair = ("She left at dawn. He stayed in bed.", "She left at dawn.")
    runs_on, short = (judge([pair], [text], set()) for text in ("She left at dawn. She left", "She left"))
    assert runs_on.word_f1 > short.word_f1
    assert runs_on.score < short.score


def test_a_lone_span_among_many_outputs_weighs_little():
    judged = judge([("oui", "yes")] * 100, ["yes"] * 99 + ["yes Bob"], {"yes"})
    assert (judged.spans, judged.stray_spans) == (1, 1)
    assert judged.score == pytest.approx(0.99 * judged.word_f1)


def test_a_span_may_be_the_targets_but_may_not_join_two_sources():
    source = SeveralTexts(["He left New", "York is old"])
    assert judge([(source, "Old York")] * 3, ["New York", "York is", "old York"], set()).stray_spans == 1


def test_chinese_goes_by_characters():
    assert judge([("基础建设的建议", "建设建议")], ["建设的议建"], {"的"}) == (1, 5, 4, 4, 2, 1)


def test_a_rare_slip_makes_no_word_the_models_own():
    pairs = [("in York", "York; place")] * 40 + [("in Yrok", "York; place"), ("a place", "a; place")]
    assert own_words(pairs) == {";", "place"}
