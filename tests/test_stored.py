"""What users stored with a release opens whole. `stored/README.md` says how each file was made."""

import csv
import json
import pickle
from pathlib import Path

import pytest
import spacy

from mwe_align import Annotator, analyse, concordance, extract, read_corpus

STORED = Path(__file__).parent / "stored"
RELEASE = STORED / "0.1.0"
GERMAN = RELEASE / "german"
SAMPLE = Path(__file__).parents[1] / "data" / "sample.txt"
TEXT = "They took the costs into account"
FOUND = [{"expression": "take … into account", "kind": "verb-preposition", "tokens": [1, 4, 5]}]


def test_an_index():
    corpus = read_corpus(RELEASE / "corpus.mwi")
    text = "".join(SAMPLE.read_text("utf-8").splitlines(keepends=True)[:7])
    lines = concordance("take ... into account", corpus, exact=True)
    assert (corpus.lang, corpus.tokens) == ("en", analyse(text).tokens)
    assert len(lines) == text.count("into account") and {line.file for line in lines} == {"sample.txt"}
    assert all(line.right in text.splitlines()[line.line - 1] for line in lines)
    assert "take … into account" in [entry.pattern for entry in extract(corpus, min_count=2)]


@pytest.mark.parametrize("suffix", ["tsv", "csv", "jsonl"])
def test_a_lexicon(suffix):
    text = "We paid attention, took it into account, played a role, made a decision and kept it in mind."
    assert [
        (match.expression, match.kind) for match in Annotator(RELEASE / f"lexicon.{suffix}").find(text)
    ] == [
        ("pay attention", "verb-object"),
        ("take … into account", "verb-preposition"),
        ("play a role", "verb-object"),
        ("make a decision", "verb-object"),
        ("keep … in mind", "verb-preposition"),
    ]


@pytest.mark.parametrize("corpus", ["text.txt", "corpus.mwi"])
def test_a_german_lexicon_and_index_match_what_they_matched(mwe, corpus):
    def matches(jsonl):
        return [json.loads(line)["expressions"] for line in jsonl.splitlines()]

    result = mwe("annotate", GERMAN / "lexicon.tsv", GERMAN / corpus, "--lang", "de", "--format", "jsonl")
    assert matches(result.stdout) == matches((GERMAN / "matches.jsonl").read_text("utf-8"))


def test_a_german_index_gives_each_row_its_count():
    corpus = read_corpus(GERMAN / "corpus.mwi")
    rows = list(csv.DictReader((GERMAN / "lexicon.tsv").read_text("utf-8").splitlines(), delimiter="\t"))
    counts = {row["pattern"]: int(row["count"]) for row in rows}
    listed = extract(corpus, min_count=2)
    assert {entry.pattern: entry.count for entry in listed if entry.kind != "function"} == counts
    for row in rows:
        for typed in row["expression"], row["pattern"]:
            assert len(concordance(typed, corpus, min_count=2)) == int(row["count"]), typed


def test_a_german_lexicon_allows_a_hyphenated_word_in_a_slot():
    found = Annotator(GERMAN / "lexicon.tsv", lang="de").find("Sie nehmen am Nord-Süd-Gipfel teil.")
    assert [match.expression for match in found] == ["nimmt … teil"]


def test_a_saved_spacy_pipeline():
    assert spacy.load(RELEASE / "pipeline")(TEXT)._.mwes == FOUND


def test_a_pickled_annotator():
    annotator = pickle.loads((STORED / "annotator-1.pickle").read_bytes())
    assert annotator.join_batch(["I like ice creams", TEXT, "They took the rising costs into account"]) == [
        "I like ice_creams",
        "They took the costs into_account",
        "They took the rising costs into account",  # it was made with max_gap=2
    ]


def test_a_trained_model(mwe):
    pytest.importorskip("mwe_align.hf", reason="needs the extra model")
    options = "--format", "jsonl", "--tag-rule", "paper"  # the only rule of that release
    result = mwe("generate", RELEASE / "model", "-", *options, stdin="the ferry leaves at dawn\n")
    row = json.loads(result.stdout)
    assert row["output"] == "[ the ferry leaves ]"
    assert row["copy_spans"] == [
        {"text": "the ferry leaves", "source_chars": [0, 16], "output_chars": [2, 18]}
    ]
