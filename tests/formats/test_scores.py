"""A lexicon's scores reach the marker from every form that holds them."""

import json
import pickle
from dataclasses import asdict, replace

import pytest
import spacy

from mwe_align import Annotator, Entry, extract, write_lexicon
from mwe_align.formats.lists.lexicons import NO_SCORE, score_of

TEXT, BY_SCORE, BY_SHAPE = "an ice cream cake", "an ice cream_cake", "an ice_cream cake"
MEASURES = {"kind": "noun", "count": 5, "gapped": 0, "tmi": 1.0, "me": 1.0, "rankratio": 1.0, "example": TEXT}
ENTRIES = [
    Entry(expression=text, pattern=text, score=score, **MEASURES)
    for text, score in [("ice cream", 9.25), ("cream cake", 10.5)]
]


@pytest.mark.parametrize(
    ("cell", "score"),
    [
        *((cell, 1234.5) for cell in (1234.5, " 1234,5", "1.234,5", "1,234.5", "1\u00a0234,5", "1,2345E+03")),
        *((cell, NO_SCORE) for cell in ("", None, "high", "#N/A", float("nan"), "inf", True, [1])),
        (0, 0),
        ("-0,5", -0.5),
    ],
)
def test_a_cell(cell, score):
    assert score_of(cell) == score


@pytest.mark.parametrize("suffix", ["tsv", "csv", "jsonl", "xlsx", "tbx"])
def test_a_written_result(tmp_path, suffix):
    if suffix in ("xlsx", "tbx"):
        pytest.importorskip("xlsxwriter", reason="needs the extra documents")
    close = [ENTRIES[0], replace(ENTRIES[1], score=9.2500001)]  # which a file rounds to a tie
    for entries, expected in (ENTRIES, BY_SCORE), (close, BY_SHAPE):
        write_lexicon(entries, path := tmp_path / f"found.{suffix}")
        assert Annotator(path).join(TEXT) == Annotator(entries).join(TEXT) == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Term;Score\nice cream;9,25\ncream cake;9,5\n", BY_SCORE),
        ('term,score\nice cream,"9,25"\ncream cake,"9,5"\n', BY_SCORE),
        ("term,score\nice cream,\ncream cake,2\n", BY_SHAPE),
        ("term,score\nice cream\ncream cake,high\n", BY_SHAPE),
        ("term,score,status\nice cream,1,accepted\ncream cake,2,\n", BY_SCORE),
        ("ice cream\tice cream\tnoun\t9\t0\t1.5\ncream cake\tcream cake\tnoun\t5\t0\t2\n", BY_SCORE),
        ('{"expression": "ice cream", "Score": "1,5"}\n{"expression": "cream cake", "Score": 2}\n', BY_SCORE),
        ('{"expression": "ice cream", "score": null}\n{"expression": "cream cake", "score": 2}\n', BY_SHAPE),
    ],
)
def test_a_saved_table(save, content, expected):
    assert Annotator(save("list.txt", content)).join(TEXT) == expected


def test_a_table_in_memory():
    frame = pytest.importorskip("pandas", reason="needs the extra test").DataFrame(ENTRIES)
    for table in frame, frame.assign(status="accepted"), list(map(asdict, ENTRIES)):
        assert Annotator(table).join(TEXT) == BY_SCORE
    assert Annotator(frame.assign(score=[None, 1.0])).join(TEXT) == BY_SHAPE


def test_a_pickle_and_a_saved_pipeline(tmp_path):
    assert pickle.loads(pickle.dumps(Annotator([*ENTRIES, "hot dog"]))).join(TEXT) == BY_SCORE
    write_lexicon(ENTRIES, path := tmp_path / "found.tsv")
    nlp = spacy.blank("en")
    nlp.add_pipe("mwe_align", config={"lexicon": str(path)})
    nlp.to_disk(tmp_path / "saved")
    path.unlink()
    assert [each["expression"] for each in spacy.load(tmp_path / "saved")(TEXT)._.mwes] == ["cream cake"]


def test_names_in_the_news_are_not_split(shared):
    lines = (shared / "data/pairs/cnndm.jsonl").read_bytes().splitlines()
    texts = [json.loads(line)["article"] for line in lines]
    whole, joined = "\n".join(texts), "\n".join(Annotator(extract(texts)).join_batch(texts))
    for name in "United States", "New York":
        assert joined.count(name) < whole.count(name) / 100
