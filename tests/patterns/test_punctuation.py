"""Typed terms that hold punctuation."""

import json

import pytest
import spacy

from mwe_align import Annotator, concordance

TERMS = [
    "(S)-lactic acid",
    "No. 2 pencil",
    "poly(vinyl chloride)",
    "Yahoo! Answers",
    "N,N-dimethyl amine",
    "lock, stock and barrel",
    "“as is” basis",
    "type 2 (adult) diabetes",
]


@pytest.mark.parametrize("term", TERMS)
def test_a_term_is_marked_and_concorded_whole(mwe, save, term):
    text = f"We like it. They named {term} today."
    output = mwe("annotate", save("list.txt", f'"{term}"'), "-", "--format", "jsonl", stdin=text).stdout
    _, sentence = map(json.loads, output.splitlines())
    ((start, end),) = sentence["expressions"][0]["spans"]
    assert (sentence["text"], sentence["text"][start:end]) == (f"They named {term} today.", term)
    (line,) = concordance(term, [text])
    assert (line.left, line.match, line.right) == ("They named", term, "today.")


@pytest.mark.parametrize(
    ("text", "joined"),
    [
        ("Two no. 2 pencils broke.", "Two no._2_pencils broke."),
        ("A NO. 2 PENCIL", "A NO._2_PENCIL"),
        ("No, 2 pencils will do.", None),
        ("No.\n\n2 pencils will do.", None),
    ],
)
def test_the_text_has_no_other_mark(text, joined):
    assert Annotator(["No. 2 pencil"]).join(text) == (joined or text)


def test_no_match_runs_into_the_next_line_or_file(mwe, save):
    files = save("list.txt", "No. 2 pencil"), save("a.txt", "No.\n2 pencils. No."), save("b.txt", "2 pencils")
    assert "_" not in mwe("annotate", *files, "--format", "joined").stdout


def test_no_other_entry_crosses_the_mark():
    assert Annotator(["salt, pepper", "oil vinegar"]).join("salt, pepper, oil, vinegar, salt pepper") == (
        "salt,_pepper, oil, vinegar, salt pepper"
    )


def test_in_another_language_and_with_a_slot_or_a_possessive():
    assert Annotator(["Sv. Mikuláš"], lang="cs").join("Přijde Sv. Mikuláš.") == "Přijde Sv._Mikuláš."
    marker = Annotator(["the more ..., the more", "cut one's losses, move on"])
    assert marker.join("The more we eat, the more we want.") == "The_more we eat, the_more we want."
    assert marker.join("We cut our losses, moved on.") == "We cut_our_losses,_moved_on."


def test_in_tokenised_text_and_in_a_spacy_doc(mwe, save):
    lexicon = save("list.txt", "No. 2 pencil\n(S)-lactic acid")
    for text in "a No. 2 pencil and (S)-lactic acid", "a No . 2 pencil and ( S ) - lactic acid":
        assert "2 of 2 entries" in mwe("annotate", lexicon, "-", "--pretokenized", stdin=text).stderr
    nlp = spacy.blank("en")
    nlp.add_pipe("mwe_align", config={"lexicon": str(lexicon)})
    doc = nlp("Use a No. 2 pencil.")
    assert [span.text for span in doc.spans["mwe"]] == ["No. 2 pencil"]


def test_each_cause_of_an_unusable_entry_is_named(mwe, save):
    lexicon = save("list.txt", "\n".join(["wine", "beer", "red wine", "?!", "la " * 31]))
    single, empty, long, _ = mwe("annotate", lexicon, "-", stdin="red wine").stderr.splitlines()
    assert "'wine' and 1 more cannot match, with just one word; --min-length 1" in single
    assert "'?!' cannot match, with no word" in empty and "with over 30 words; shorten" in long
    said = mwe("annotate", save("pair.txt", "red wine"), "-", "--min-length", 3, stdin="red wine").stderr
    assert "'red wine' cannot match, with under 3 words; lower --min-length" in said
