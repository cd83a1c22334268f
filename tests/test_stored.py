"""What users stored with a release opens whole. `stored/README.md` says how each file was made."""

import csv
import json
import pickle
from pathlib import Path

import pytest
import spacy
from prose import needs_analyser

from mwe_align import Annotator, analyse, concordance, extract, read_corpus
from mwe_align.base.settings import Gaps
from mwe_align.formats.corpora.sources import Reading
from mwe_align.formats.lists.lexicons import read_lexicon
from mwe_align.marking.listed import ListedFinder
from mwe_align.text.analysis.quoting import Quoter

STORED = Path(__file__).parent / "stored"
RELEASE = STORED / "0.1.0"
GERMAN = RELEASE / "german"
LATER = STORED / "5f48732"
SAMPLE = Path(__file__).parents[1] / "data" / "sample.txt"
TEXT = "They took the costs into account"
FOUND = [{"expression": "take … into account", "kind": "verb-preposition", "tokens": [1, 4, 5]}]

each_release = pytest.mark.parametrize("release", [RELEASE, LATER], ids=lambda folder: folder.name)


def matches(jsonl):
    return [json.loads(line)["expressions"] for line in jsonl.splitlines()]


@each_release
def test_an_index(release):
    corpus = read_corpus(release / "corpus.mwi")
    text = "".join(SAMPLE.read_text("utf-8").splitlines(keepends=True)[:7])
    lines = concordance("take ... into account", corpus, exact=True)
    assert (corpus.lang, corpus.tokens) == ("en", analyse(text).tokens)
    assert len(lines) == text.count("into account") and {line.file for line in lines} == {"sample.txt"}
    assert all(line.right in text.splitlines()[line.line - 1] for line in lines)
    assert "take … into account" in [entry.pattern for entry in extract(corpus, min_count=2)]


@pytest.mark.parametrize(
    "path",
    [*sorted(STORED.glob("*/lexicon.*")), LATER / "annotator.pickle"],
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_a_lexicon(path):
    if path.suffix in (".xlsx", ".tbx"):
        pytest.importorskip("openpyxl", reason="needs the extra documents")
    annotator = pickle.loads(path.read_bytes()) if path.suffix == ".pickle" else Annotator(path)
    text = "We paid attention, took it into account, played a role, made a decision and "
    found = annotator.find(text + ("kept it in mind." if path.parent == RELEASE else "set it up."))
    assert [(match.expression, match.kind) for match in found] == [
        ("pay attention", "verb-object"),
        ("take … into account", "verb-preposition"),
        ("play a role", "verb-object"),
        ("make a decision", "verb-object"),
        ("keep … in mind", "verb-preposition") if path.parent == RELEASE else ("set up", "verb-particle"),
    ]


def test_a_review():
    text = "We paid attention, took it into account and set it up."
    assert [each.expression for each in Annotator(LATER / "review.tsv").find(text)] == [
        "pay attention",
        "take … into account",
    ]
    rows = extract(read_corpus(SAMPLE), min_count=3, known=LATER / "review.tsv")
    is_new = {row.expression: row.new for row in rows}
    assert "set up" not in is_new and is_new["play a role"] and not is_new["pay attention"]


def test_an_italian_lexicon_matches_what_it_matched(mwe):
    folder = RELEASE / "italian"
    result = mwe("annotate", folder / "lexicon.tsv", folder / "text.txt", "--lang", "it", "--format", "jsonl")
    assert matches(result.stdout) == matches((folder / "matches.jsonl").read_text("utf-8"))


def test_a_tagged_german_lexicon_and_index_give_each_row_its_count():
    corpus = read_corpus(LATER / "german.mwi")
    rows = list(csv.DictReader((LATER / "german.tsv").read_text("utf-8").splitlines(), delimiter="\t"))
    entries, text = extract(corpus, min_count=2), (GERMAN / "text.txt").read_text("utf-8")
    assert {each.pattern: each.count for each in entries} == {
        row["pattern"]: int(row["count"]) for row in rows
    }
    assert Annotator(LATER / "german.tsv", lang="de").find(text) == Annotator(entries, lang="de").find(text)


@pytest.mark.parametrize("corpus", ["text.txt", "corpus.mwi"])
def test_a_german_lexicon_and_index_match_what_they_matched(mwe, corpus):
    result = mwe("annotate", GERMAN / "lexicon.tsv", GERMAN / corpus, "--lang", "de", "--format", "jsonl")
    assert matches(result.stdout) == matches((GERMAN / "matches.jsonl").read_text("utf-8"))


@pytest.mark.parametrize("corpus", ["text.txt", "corpus.mwi"])
@pytest.mark.parametrize("lang", ["ar", "he", "ja", "ko", "zh"])
def test_files_from_before_words_were_cut_match_what_they_matched(lang, corpus):
    needs_analyser(lang)
    folder = LATER / lang
    text = read_corpus(folder / corpus, lang=lang)._corpus
    lexicon = read_lexicon(str(folder / "lexicon.tsv"), Reading(lang=lang))
    finder = ListedFinder(lexicon, lang, Gaps(), for_each=True)
    words, found, entry, *_ = finder.find(text)
    places = Quoter(text).places(words.token[found.positions[:, 0]])
    marked = {(lexicon.entries[row].expression, line) for row, (_, line) in zip(entry, places, strict=True)}
    before = enumerate(matches((folder / "marked.jsonl").read_text("utf-8")), 1)
    assert {(each["expression"], line) for line, own in before for each in own} <= marked
    assert not finder._compiled(False).corrected and not finder._compiled(False).unusable


@pytest.mark.parametrize("lang", ["ar", "he", "ja", "ko", "zh"])
def test_an_index_from_before_words_were_cut_finds_each_pattern(lang):
    needs_analyser(lang)
    corpus = read_corpus(LATER / lang / "corpus.mwi")
    for row in csv.DictReader((LATER / lang / "lexicon.tsv").read_text("utf-8").splitlines(), delimiter="\t"):
        assert len(concordance(row["pattern"], corpus, min_count=2)) == int(row["count"]), row["pattern"]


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


@each_release
def test_a_saved_spacy_pipeline(release):
    assert spacy.load(release / "pipeline")(TEXT)._.mwes == FOUND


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


def test_an_adapter(mwe, monkeypatch):
    pytest.importorskip("mwe_align.hf", reason="needs the extra model")
    monkeypatch.chdir(RELEASE)  # where its base model is
    result = mwe(
        "generate", "../5f48732/adapter", "-", "--format", "jsonl", stdin="the ferry leaves at dawn\n"
    )
    row = json.loads(result.stdout)
    assert row["output"] == "[ the ferry ]" and "tag-rule=joint" in result.stderr
    assert row["copy_spans"] == [{"text": "the ferry", "source_chars": [0, 9], "output_chars": [2, 11]}]
