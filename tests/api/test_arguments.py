"""Arguments that Python would iterate over without a word: each does what was meant, or names the call."""

import pickle
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
import spacy

import mwe_align as mwe
from mwe_align import Annotator, InputError, bio_tags, extract

TEXTS = ["They drink red wine.", "Red wine stains.", "We bought red wine today."]
LONG = " ".join(TEXTS * 200)


@pytest.fixture(autouse=True)
def folder(save, tmp_path, monkeypatch):
    save("corpus.txt", "\n".join(TEXTS))
    save("data/a.txt", "\n".join(TEXTS))
    save("review.tsv", "expression\tstatus\nred wine\taccepted\n")
    save("edges", "red\n")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: extract("corpus.txt"), r"read_corpus\('corpus.txt'\)"),
        (lambda: extract("data"), r"read_corpus\('data'\)"),
        (lambda: extract("misspelt.txt"), "read_corpus"),
        (lambda: extract(iter(["corpus.txt", "data/a.txt"])), "read_corpus"),
        (lambda: extract(TEXTS, reference="corpus.txt"), "reference: .* read_corpus"),
        (lambda: extract(TEXTS, known=["review.tsv"]), "known: .* not in a list"),
        (lambda: extract(TEXTS, known="misspelt.tsv"), "No such file"),
        (lambda: mwe.analyse("corpus.txt"), "read_corpus"),
        (lambda: mwe.sketch("wine", "corpus.txt"), "read_corpus"),
        (lambda: mwe.explain("red wine", "corpus.txt"), "read_corpus"),
        (lambda: mwe.concordance("red wine", "corpus.txt"), "read_corpus"),
        (lambda: mwe.evaluate(["red wine"], ["red wine"], corpus="corpus.txt"), "read_corpus"),
        (lambda: Annotator([]).write("corpus.txt", "out.cupt"), "read_corpus"),
        (lambda: Annotator([]).find("corpus.txt"), "read_text"),
        (lambda: Annotator([]).join_batch(["corpus.txt"]), "read_text"),
        (lambda: mwe.align(["corpus.txt", "data/a.txt"]), "read_text"),
        (lambda: mwe.copy_spans("corpus.txt", "red wine"), "read_text"),
        (lambda: bio_tags("corpus.txt", "red"), "read_text"),
        (lambda: mwe.copy_spans({"doc1": "red wine"}, "red wine"), r"sources.values\(\)"),
        (lambda: Annotator([]).join_batch({"text": TEXTS}), r'texts\["text"\]'),
        (lambda: extract([{"text": TEXTS[0]}]), r'row\["text"\]'),
        (lambda: Annotator({"drinks": ["red wine"]}), "is a mapping"),
        (lambda: Annotator({"t1": "red wine"}), "is a mapping"),
        (lambda: mwe.read_corpus({"corpus.txt": "a"}), "is a mapping"),
        (lambda: mwe.equivalents(["a b"], [{"en": "a b", "de": "c"}], target_lang="de"), "is a mapping"),
        (lambda: bio_tags({"input_ids": [1]}, [1]), r'source\["input_ids"\]'),
        (lambda: mwe.bio_tags_batch({"input_ids": [[1]]}, [[1]]), "is a mapping"),
        (lambda: bio_tags(np.ones((1, 3), int), [1]), "give one row"),
        (lambda: mwe.allowed_tokens({1, 2}, "I", [1]), "no order"),
        (lambda: Annotator([]).find_batch(set(TEXTS)), "no order"),
        (lambda: mwe.evaluate(["red wine"], {"red wine", "cold tea"}), "no order"),
        (lambda: mwe.read_corpus(LONG), "give text to analyse"),
        (lambda: mwe.read_corpus(["a\0b"]), "is no path"),
        (lambda: Annotator("red wine\ncold tea"), "is no path"),
        (lambda: Annotator([], grammar=LONG), "is no path"),
        (lambda: mwe.analyse(TEXTS, model="a\0"), "is no path"),
        (lambda: mwe.analyse(TEXTS).save(LONG), "is no path"),
        (lambda: mwe.write_lexicon([], "a\0.tsv"), "is no path"),
        (lambda: mwe.evaluate(LONG, ["red wine"]), "is no path"),
        (lambda: extract(TEXTS, min_count=True), "whole number"),
        (lambda: extract(TEXTS, frames="no"), "True or False"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(InputError, match=message) as caught:
        call()
    assert len(str(caught.value).splitlines()) == 1 and len(str(caught.value)) < 200


def test_a_list_is_read_from_the_file_that_a_string_names():
    assert [entry.new for entry in extract(TEXTS, min_count=3, known="review.tsv")] == [False]
    assert extract(TEXTS, min_count=3, never_first="edges") == []


def test_words_that_are_also_files_stay_text():
    assert extract([*TEXTS, "corpus.txt"], min_count=3, never_last="data")
    assert Annotator(["red wine"]).join_batch(["data", "."]) == ["data", "."]
    assert Annotator(["red wine"]).join("edges") == "edges"


def test_a_set_will_do_where_order_does_not_matter():
    assert extract(set(TEXTS), min_count=3, kind={"noun"}) == extract(sorted(TEXTS), min_count=3) != []


def test_numpy_settings():
    settings = {"min_count": np.int64(3), "top": np.array(5), "terms": np.False_, "jobs": np.uint8(1)}
    assert extract(np.array(TEXTS), **settings) == extract(TEXTS, min_count=3)
    annotator = Annotator(np.array(["red wine"]), max_gap=np.int32(2), repair=np.True_)
    assert pickle.loads(pickle.dumps(annotator)).join("red wine") == "red_wine"
    assert mwe.evaluate(["red wine"], ["red wine"], at=np.arange(1, 3))["all"]["p@1"] == 1


def test_tokens_of_other_libraries():
    torch = pytest.importorskip("torch", reason="needs the extra model")
    source, target, nlp = torch.tensor([5, 6, 7]), torch.tensor([1, 6, 7]), spacy.blank("en")
    assert bio_tags(list(source), list(target)) == bio_tags(nlp("a b c"), nlp("x b c")) == ["O", "B", "I"]
    assert mwe.bio_tags_batch(source[None], [list(target.numpy())]) == [["O", "B", "I"]]
    assert mwe.allowed_tokens(list(source), torch.tensor(2), [source[1]]) == {7}


@pytest.mark.parametrize("form", ["frame", "rows", "columns", "tuples", "arrow", "dataset"])
def test_a_table_of_entries_is_a_lexicon(pandas, corpus, entries, form):
    rows = [asdict(entry) | {"status": None} for entry in entries]
    next(row for row in rows if row["expression"] == "take … into account")["status"] = "rejected"
    others = [entry for entry in entries if entry.expression != "take … into account"]
    frame = pandas.DataFrame(rows)
    table = {
        "frame": lambda: frame,
        "rows": lambda: rows,
        "columns": lambda: frame.to_dict("list"),
        "tuples": lambda: list(frame.itertuples()),
        "arrow": lambda: pytest.importorskip("pyarrow", reason="needs an extra").Table.from_pylist(rows),
        "dataset": lambda: pytest.importorskip("datasets", reason="needs an extra").Dataset.from_list(rows),
    }[form]()
    text = "We paid attention, and took the costs into account."
    assert Annotator(table).find(text) == Annotator(others).find(text) != Annotator(entries).find(text)
    frame.to_csv("saved.csv", index=False)
    assert extract(corpus, min_count=3, known=table) == extract(corpus, min_count=3, known=Path("saved.csv"))


def test_a_column_of_a_table_is_chosen_as_in_a_file(pandas):
    frame = pandas.DataFrame({"Term": ["red wine", None], "German": ["roter Wein", "kalter Tee"]})
    assert Annotator(frame).join("red wine") == "red_wine"
    for field in "german", 2:
        assert Annotator(frame, lexicon_field=field).join("kalter Tee") == "kalter_Tee"
