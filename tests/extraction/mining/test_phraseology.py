"""Function words, governed prepositions, possessives and slots, on text that is made for each."""

from itertools import product

import pytest

from mwe_align import Annotator, concordance, explain, extract, read_corpus

SUBJECTS, THINGS = ["We", "They", "Farmers", "Doctors"], ["cats", "old people", "money", "trees"]


def listed(texts, **keywords):
    return {entry.expression: entry for entry in extract(texts, min_count=3, **keywords)}


def test_function_words_are_listed_but_not_with_the_article_of_the_next_noun():
    texts = [f"{who} left because of the {what}, of course." for who, what in product(SUBJECTS, THINGS)]
    entries = listed(
        [*texts, *(f"{who} sat in a {what}." for who in SUBJECTS for what in ("bus", "car", "van"))]
    )
    assert entries["because of"].kind == entries["of course"].kind == "function"
    assert not [each for each in entries if each.endswith((" the", " a"))]
    assert "of course" not in listed(texts, never_first=["of"]) | listed(texts, unpruned=True)


def test_a_verb_phrase_is_listed_with_its_preposition_and_alone():
    texts = [f"{who} take care of {what}." for who, what in zip(SUBJECTS, THINGS, strict=True)]
    assert "take care" not in listed(texts)
    entries = listed([*texts, "Take care!", "Please take care.", "You must take care."])
    assert (entries["take care of"].count, entries["take care"].count) == (4, 7)


def test_any_possessive_is_one_entry():
    texts = [
        f"{what} in {whose} hand." for what, whose in product(("Keys lay", "It was"), ("his", "my", "her"))
    ]
    entries = listed([*texts, "Rain fell in the hand."])
    assert [(each.pattern, each.count) for name, each in entries.items() if name.startswith("in ")] == [
        ("in one's hand", 6)
    ]
    assert (
        len(concordance("in her hand", texts, min_count=3))
        == explain("in one's hand", texts, min_count=3).count
        == 6
    )
    annotator = Annotator([entries["in one's hand"]])
    assert [len(annotator.find(f"It is in {word} hand.")) for word in ("our", "the")] == [1, 0]


def test_a_possessive_that_never_varies_is_fixed():
    entries = listed([f"In my view, {what} matter." for what in THINGS])
    assert "in my view" in entries and "in one's view" not in entries


def test_a_noun_without_modifiers_has_no_slot():
    texts = [
        f"The {what} took place {when}."
        for what in ("vote", "war", "talks")
        for when in ("today", "there", "again")
    ]
    texts += ["He took my place.", "She took a place."]
    entries = listed(texts)
    assert (entries["take place"].pattern, entries["take place"].count) == ("take place", 9)
    assert Annotator([entries["take place"]]).join(texts[-2], close_gaps=True) == texts[-2]
    assert listed([*texts, "He took second place."])["take place"].pattern == "take … place"


def test_a_verbs_row_counts_only_verbs():
    texts = [f"{who} will hand {what} over." for who, what in zip(SUBJECTS, THINGS, strict=True)]
    texts.append(literal := "She put her hand over the mouthpiece.")
    (entry,) = extract(texts, min_count=3, kind="verb-particle,verb-preposition".split(","), reference=texts)
    assert (entry.pattern, entry.count, entry.reference_count) == ("hand … over", 4, 4)
    assert len(concordance("hand ... over", texts, min_count=3)) == 4
    assert [len(Annotator([entry]).find(text)) for text in (texts[0], literal)] == [1, 0]


def test_a_noun_that_mostly_has_an_article_is_cited_with_one():
    objects = [f"{each} move" for each in ("a", "a bold", "the", "the first", "the next")]
    objects += [f"{each} moves" for each in ("bold", "small", "odd", "good")]
    objects += ["no move", "any move", "moves", "quick moves"]
    texts = [f"{who} made {what}." for who, what in zip(SUBJECTS * 4, objects, strict=False)]
    assert "make a move" in listed(texts)
    assert "make moves" in listed([*texts, "He made big moves.", "She made moves."])


def test_the_article_is_found_after_an_indirect_object():
    people = zip(SUBJECTS, ["him", "us", "me", "them"], strict=True)
    assert "tell the truth" in listed([f"{who} told {whom} the truth." for who, whom in people])


def test_a_singular_after_a_numeral_is_not_cited_as_bare():
    objects = ["one more move", "strange moves", "any moves", "odd moves"]
    assert "make moves" in listed(
        [f"{who} made {what}." for who, what in zip(SUBJECTS, objects, strict=True)]
    )


def test_of_two_rows_that_are_written_alike_the_same_one_stands_in_any_top(shared):
    corpus = read_corpus(shared / "data/terms/wind-fr.txt", lang="fr")
    every = extract(corpus, keep_all=True)
    assert len({entry.expression for entry in every}) == len(every)
    for top in 100, len(extract(corpus)), 2000:
        assert extract(corpus, top=top) == every[:top]


def test_a_doubtful_row_sinks_and_is_explained():
    texts = [
        f"{when} the spokesman said {what}."
        for when, what in zip(("Today", "Then", "Later", "Now"), THINGS, strict=True)
    ]
    texts += [
        f"{who} {verb} red wine." for who, verb in zip(SUBJECTS, ("sell", "buy", "like", "make"), strict=True)
    ]
    found = explain("spokesman said", texts, min_count=3)
    assert found.rank > explain("red wine", texts, min_count=3).rank and found.reason is None
    assert "it holds a subject or a second verb" in str(found)


@pytest.mark.parametrize("names", [["Ann"], ["Ann", "Bob", "Cem", "Dan", "Eve"]])
def test_one_repeated_template_is_listed_in_pieces(mwe, names):
    lines = (
        f"The monthly payment of customer {name} has been credited to the main savings account.\n"
        for name in names * 5
    )
    result = mwe("extract", "-", stdin="".join(lines))
    assert "--frames" in result.stderr and "no expression" not in result.stderr
    assert "main savings account" in result.stdout


def test_rows_that_differ_in_case_or_hyphens_are_one(mwe):
    def sentence(*words):
        rows = (
            f"{at}\t{form}\t{lemma}\tNOUN\t_\t_\t0\t_\t_\t_\n" for at, (form, lemma) in enumerate(words, 1)
        )
        return "".join(rows) + "\n"

    text = (
        sentence(("Data", "datum"), ("Bank", "bank")) * 6 + sentence(("data", "data"), ("bank", "bank")) * 5
    )
    assert mwe("extract", "-", "--unpruned", stdin=text).stdout.lower().count("\ndata bank\t") == 2
    assert mwe("extract", "-", stdin=text).stdout.lower().count("\ndata bank\t") == 1
