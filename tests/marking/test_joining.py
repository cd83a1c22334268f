"""What token a match becomes."""

import pytest
from fuzzing import CUPT

from mwe_align import Annotator, InputError, extract

LISTED = ["long term", "New York", "interest rate", "took place", "make a decision", "take ... into account"]


@pytest.fixture(scope="module")
def annotator():
    return Annotator([*LISTED, "pre- and post-war", "at -5 degrees", "mg/kg dose"], layout="wrapped")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("long-term, long term, long\u2011term, long–term", "long_term, long_term, long_term, long_term"),
        (
            "New York-based, ex-New York, New-York-long-term",
            "New_York-based, ex-New_York, New_York-long_term",
        ),
        ("the long-\nterm plan, the long-\r\n  term plan", "the long_term plan, the long_term plan"),
        ("an inter-\nest-rate rise", "an interest_rate rise"),
        ("a New York-\nbased firm", "a New_York-\nbased firm"),
        ("pre- and post-war, pre-\nand post-war", "pre_and_post_war, pre_and_post_war"),
        ("one mg/kg dose at -5 degrees", "one mg/kg_dose at_-5_degrees"),
        ("short-term, long - term", "short-term, long - term"),
    ],
)
def test_a_hyphen_joins_as_a_space_does(annotator, text, expected):
    assert annotator.join(text) == expected


def test_a_hyphen_in_a_language_without_spaces():
    assert Annotator(["北京上海"], lang="zh").join("从北京-上海，北京上海") == "从北京_上海，北京_上海"


@pytest.mark.parametrize("delimiter", ["+", "", " ", "-", "\\1", "\u00a0"])
def test_a_delimiter(annotator, delimiter):
    expected = f"a_b: long{delimiter}term, took{delimiter}into{delimiter}account it"
    options = {"delimiter": delimiter, "close_gaps": True}
    assert annotator.join_batch(["a_b: long-term, took it into account"], **options) == [expected]


@pytest.mark.parametrize("delimiter", [None, 1, "\n"])
def test_a_bad_delimiter(annotator, delimiter):
    with pytest.raises(InputError, match="give a string"):
        annotator.join("long term", delimiter=delimiter)


def test_every_inflection_gives_the_lemmas_of_its_entry(annotator):
    texts = ["Talks took place.", "Taking place", "It takes place in New York-based Clubs."]
    expected = ["Talks take_place.", "take_place", "It take_place in new_york-based Clubs."]
    assert annotator.join_batch(texts, lemmas=True) == expected


def test_lemmas_across_a_gap(annotator):
    text = "She took the costs into account."
    assert annotator.join(text, lemmas=True) == "She take the costs into_account."
    assert annotator.join(text, lemmas=True, close_gaps=True) == "She take_into_account the costs."
    for text in "We made a decision.", "We made decisions.", "The decision was made.":
        assert "make_a_decision" in annotator.join(text, lemmas=True, close_gaps=True)


def test_the_lemmas_of_an_extracted_row_are_its_pattern():
    (entry,) = extract(["They drink red wines.", "Red wines stain.", "We bought red wines."], min_count=3)
    assert Annotator([entry]).join("Red wines", lemmas=True) == entry.pattern.replace(" ", "_") == "red_wine"


def test_the_lemmas_of_a_learned_entry(mwe, save):
    path = save("a.cupt", CUPT)
    plain, lemmas = (
        mwe("annotate", path, path, "--lang", "fr", "--format", "joined", "--close-gaps", *more).stdout
        for more in ([], ["--lemmas"])
    )
    assert "_" in lemmas and len(lemmas.split()) == len(plain.split())


def test_the_command_and_write(mwe, save, tmp_path):
    files = save("list.txt", "\n".join(LISTED)), save("a.csv", "id|text\n1|Talks took place.\n")
    flags = "--text-field text --delimiter | --format joined --join-with + --lemmas".split()
    Annotator(LISTED).write(["Talks took place."], path := tmp_path / "out.txt", delimiter="+", lemmas=True)
    assert mwe("annotate", *files, *flags).stdout == path.read_text() == "Talks take+place.\n"
    for flags in ["--lemmas"], ["--join-with", "+"]:
        assert f"{flags[0]} needs --format joined" in mwe("annotate", *files, *flags, code=2).stderr


def test_what_joins_the_words_is_no_input(mwe, save, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lexicon, output = save("list.txt", "long term"), save("out.txt", "")
    mwe("annotate", lexicon, "-", "--join-with", ".", "-o", output, stdin="long term")
    assert output.read_text() == "long.term"
    assert mwe("annotate", lexicon, "-", "--join-with", "-", "--format", "joined", stdin="long term").stdout
