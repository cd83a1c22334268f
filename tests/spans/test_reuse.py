"""`reuse` on planted copies. The sentences are model-written."""

import json
import random
import subprocess
import sys
import tarfile
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mwe_align import InputError, analyse, read_corpus, reuse

SENTENCES = [
    "The old stone bridge over the river was opened to traffic in 1932, after eight years of work.",
    "Some fourteen hundred men had carried its granite down from the quarry in flat wooden barges.",
    "A brass band led the first carts across to the eastern bank, where the mayor cut a ribbon.",
    "Tolls were charged on every wheel and hoof until the council had repaid its loan in full.",
]
PASSAGE = " ".join(SENTENCES)
GERMAN = (
    "Die alten Brücken über die großen Flüsse wurden nach langen Jahren mit schweren Steinen aus den nahen "
    "Bergen gebaut und mit frohen Liedern eröffnet.",
    "Die alte Brücke über den großen Fluss wird nach langem Jahr mit schwerem Stein aus dem nahen "
    "Berg gebaut und mit frohem Lied eröffnet.",
)
CHINESE = (
    "这座横跨大河的石桥经过八年的艰苦施工，终于在1932年正式通车，一千四百名工人从采石场运来了全部花岗岩。",
    "这座横跨大江的石桥经八年艰苦的施工，终于在1932年通车，共有一千四百名工人从采石场运来了所有花岗岩。",
)


def filler(seed, size=60):
    chance = random.Random(seed)
    return " ".join(
        "".join(chance.choices("abcdefghiklmnoprstuvw", k=chance.randint(3, 7))) for _ in range(size)
    )


def planted(seed, text):
    return f"{filler(seed)} {text} {filler(-seed)}"


@pytest.mark.parametrize(
    ("copy", "least"),
    [
        (PASSAGE, 1),
        (PASSAGE.upper().replace(" THE ", "\nTHE "), 0.95),
        (PASSAGE.replace("opened", "given over").replace("flat wooden ", "").replace("mayor", "bishop"), 0.9),
        (" ".join(SENTENCES[at] for at in (1, 3, 0, 2)), 0.95),
        (PASSAGE.replace("he ", "be ").replace("Tbe", "The").replace("rr", "n").replace("nd ", "n d "), 0.6),
    ],
    ids=["verbatim", "capitals", "edited", "reordered", "scanned"],
)
def test_a_copy_is_one_row(copy, least):
    texts = [planted(1, PASSAGE), filler(5), planted(2, copy)]
    (row,) = reuse(texts)
    assert (row.line, row.other_line, row.cluster, row.text, row.other_text) == (3, 1, 1, copy, PASSAGE)
    assert texts[2][row.start : row.end] == copy and texts[0][row.other_start : row.other_end] == PASSAGE
    assert least <= row.identity <= 1 and abs(row.words - len(copy.split())) <= 1


@pytest.mark.parametrize(
    ("texts", "lang"), [(GERMAN, "de"), (CHINESE, "zh"), (CHINESE, "en"), (CHINESE, "xx")]
)
def test_other_languages(texts, lang):
    (row,) = reuse(texts, lang=lang)
    assert (row.other_text, row.text) == texts and row.identity > 0.8


def test_the_shortest_passage():
    texts = [planted(seed, SENTENCES[0]) for seed in (1, 2)]
    assert [len(reuse(texts, min_words=least)) for least in (4, 18, 19)] == [1, 1, 0]
    assert reuse(["We take the costs into account.", "They take the costs into account"], min_words=5)
    with pytest.raises(InputError, match="min_words is 0"):
        reuse(texts, min_words=0)


def test_a_small_cluster_has_all_pairs_and_a_large_one_a_row_for_each_copy():
    texts = [planted(seed, f"{SENTENCES[0]} {SENTENCES[1]}") for seed in range(1, 4)]
    texts += [planted(seed, f"{SENTENCES[2]} {SENTENCES[3]}") for seed in range(4, 1004)]
    rows = reuse(texts)
    assert [(row.line, row.other_line, row.cluster) for row in rows[:3]] == [(2, 1, 1), (3, 1, 1), (3, 2, 1)]
    assert len(rows) == 3 + 999 and {row.cluster for row in rows[3:]} == {2}
    assert {line for row in rows for line in (row.line, row.other_line)} == set(range(1, 1004))
    assert rows.reused == pytest.approx(35 / 155, abs=0.005)


def test_against_reports_every_copy_on_either_side_and_none_within_one():
    tests, trained = (
        [planted(seed + at, PASSAGE) for at in range(size)] for seed, size in ((1, 30), (100, 40))
    )
    rows = reuse(tests, against=analyse([filler(0), *trained]))
    assert {row.line for row in rows} == set(range(1, 31)) and len(rows) == 69
    assert {row.other_line for row in rows} == set(range(2, 42))
    assert not reuse(tests, against=[filler(0)])


def test_a_passage_on_every_page_of_a_long_document():
    pages = " ".join(f"{filler(seed, 700)} {PASSAGE}" for seed in range(60))
    rows = reuse([pages], against=[PASSAGE])
    assert [row.text for row in rows] == [PASSAGE] * 60


def test_a_copy_runs_through_the_parts_of_a_large_file(save):
    text = "".join(f"{filler(seed, 12)}.\n" for seed in range(17_000))
    save("texts/a.txt", text)
    (row,) = reuse(read_corpus(save("texts/b.txt", f"A title\r\n{text}").parent))
    assert (row.line, row.start, row.other_start, row.identity) == (2, 9, 0, 1) and row.text == text.strip()


@given(
    st.lists(
        st.lists(st.sampled_from([*"abcdefg", ".", "桥", "\n"]), max_size=30).map(" ".join),
        min_size=2,
        max_size=4,
    )
)
def test_rows_point_at_their_texts(texts):
    texts = [*texts, "x"]
    for row in reuse(texts, min_words=4):
        assert row.other_line < row.line and row.words >= 4 and 0 < row.identity <= 1
        assert texts[row.line - 1][row.start : row.end] == row.text
        assert texts[row.other_line - 1][row.other_start : row.other_end] == row.other_text


def test_rows_are_saved_as_the_command_writes_them(mwe, save, tmp_path):
    table = save("a.jsonl", "".join(json.dumps({"text": planted(seed, PASSAGE)}) + "\n" for seed in (1, 2)))
    rows = reuse(read_corpus(table, text_field="text"))
    for form in "tsv", "csv", "jsonl", "html":
        rows.save(path := tmp_path / f"shared.{form}")
        assert path.read_bytes() == mwe("reuse", table, "--text-field", "text", "--format", form).stdout_bytes
    assert json.loads((tmp_path / "shared.jsonl").read_text()) == asdict(rows[0])
    with pytest.raises(InputError, match="is also an input"):
        rows.save(table)


def test_news_on_other_subjects_shares_nothing(shared):
    lines = (shared / "data/pairs/cnndm.jsonl").read_bytes().splitlines()
    passages = {
        json.loads(line)["passage"]
        for line in (shared / "data/pairs/xquad-en.jsonl").read_bytes().splitlines()
    }
    assert not reuse([json.loads(line)["article"] for line in lines], against=passages)


def test_plagiarism_of_pan(shared, tmp_path):
    with tarfile.open(shared / "data/reuse/pan13-train.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    python = {"cwd": tmp_path, "check": True, "capture_output": True}
    subprocess.run(
        [sys.executable, "-m", "mwe_align", *"reuse susp --against src -o found.tsv".split()], **python
    )
    scored = subprocess.run(
        [sys.executable, shared / "yardstick/reused.py", "score", ".", "found.tsv"], **python
    )
    assert float(scored.stdout.split()[1]) >= 0.875
