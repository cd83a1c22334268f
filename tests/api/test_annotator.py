import gc
import json
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mwe_align import Annotator, InputError, Match, write_lexicon
from mwe_align.text.analysis.builtin import BuiltinAnalyser

LISTED = ["ice cream", "take ... into account", "give up"]
TEXTS = ["I like ice cream.", "", "They took the costs into account.", "No match", "She gave it up.\n"]
JOINED = ["I like ice_cream.", "", "They took the costs into_account.", "No match", "She gave it up.\n"]


@pytest.fixture(scope="module")
def annotator():
    return Annotator(LISTED)


def test_find_and_join(annotator):
    assert annotator.find(TEXTS[2]) == [Match("take ... into account", "", ((5, 9), (20, 32)))]
    assert list(map(annotator.join, TEXTS)) == annotator.join_batch(iter(TEXTS)) == JOINED
    assert annotator.join(TEXTS[4], close_gaps=True) == "She gave_up it.\n"


def test_nothing_to_find(annotator):
    assert annotator.find_batch([None, " ", float("nan"), "…"]) == [[]] * 4 and annotator.find_batch([]) == []
    assert (annotator.join(None), annotator.join(" \n")) == ("", " \n")
    assert Annotator([]).join_batch(TEXTS) == TEXTS


@pytest.mark.parametrize(("before", "during"), [(700, 100_000), (0, 0), (500_000, 500_000)])
def test_a_batch_collects_garbage_seldom_and_restores_the_callers_setting(annotator, before, during):
    def texts():
        assert gc.get_threshold() == (during, 7, 9)
        yield from ["ice cream", 3.5]

    usual = gc.get_threshold()
    gc.set_threshold(before, 7, 9)
    try:
        with pytest.raises(InputError):
            annotator.join_batch(texts())
        assert gc.get_threshold() == (before, 7, 9)
    finally:
        gc.set_threshold(*usual)


PIECES = [
    "ice",
    "cream",
    "Ice-cream",
    "took",
    "it",
    "into",
    "account",
    "é😀",
    ".",
    " ",
    " ",
    " ",
    "\n",
    "\n\n",
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=14).map(" ".join), max_size=6))
def test_a_batch_is_its_texts_one_by_one(annotator, texts):
    found = annotator.find_batch(texts)
    assert found == list(map(annotator.find, texts))
    assert annotator.join_batch(texts) == list(map(annotator.join, texts))
    for text, matches in zip(texts, found, strict=True):
        for match in matches:
            words = " ".join(text[start:end] for start, end in match.spans).lower().replace("-", " ").split()
            assert words in (["ice", "cream"], ["took", "into", "account"])


def test_entries_and_their_file_mark_what_the_command_marks(mwe, sample, entries, tmp_path):
    write_lexicon(entries, path := tmp_path / "found.tsv")
    text = sample.read_text("utf-8")
    rows = map(json.loads, mwe("annotate", path, sample, "--format", "jsonl").stdout.splitlines())
    expected = [
        Match(each["expression"], each["kind"], tuple(map(tuple, each["source_spans"])))
        for row in rows
        for each in row["expressions"]
    ]
    for annotator in Annotator(entries), Annotator(path), Annotator(str(path)):
        assert annotator.find(text) == expected != []
        assert annotator.join(text) == mwe("annotate", path, sample, "--format", "joined").stdout


@pytest.mark.parametrize("name", ["marked.cupt", "marked.bio", "marked.jsonl", "marked.txt"])
def test_a_written_corpus_is_the_commands(mwe, sample, corpus, annotator, save, tmp_path, name):
    mwe("annotate", save("listed", "\n".join(LISTED)), sample, "-o", tmp_path / name)
    annotator.write(corpus, tmp_path / f"our-{name}")
    assert (tmp_path / f"our-{name}").read_bytes() == (tmp_path / name).read_bytes()


def test_a_batch_of_many_passages(annotator):
    texts = [f"{text} {'word ' * 2000}" for text in TEXTS] * 50
    assert annotator.join_batch(texts) == [f"{text} {'word ' * 2000}" for text in JOINED] * 50


def test_keywords_reach_the_analyser_and_the_matcher():
    assert Annotator(["vin rouge"], lang="fr").join("Des vins rouges.") == "Des vins_rouges."
    assert not Annotator(LISTED, max_gap=1).find(TEXTS[2])
    assert Annotator(LISTED, layout="wrapped").find("ice\ncream") and not Annotator(LISTED).find("ice\ncream")


def test_a_pickle_needs_no_lexicon_file(mwe, save, tmp_path):
    listed = save("listed.txt", "\n".join(LISTED))
    mwe("annotate", listed, "-", "-o", learned := tmp_path / "learned.cupt", stdin="\n".join(TEXTS))
    for path in listed, learned:
        stored = pickle.dumps(Annotator(path))
        path.unlink()
        assert pickle.loads(stored).join_batch(TEXTS) == JOINED
    with pytest.raises(InputError, match="upgrade"):
        pickle.loads(stored.replace(b'"format_version": 1', b'"format_version": 9'))


@pytest.mark.parametrize("start", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_in_a_pool_of_processes(annotator, start):
    with multiprocessing.get_context(start).Pool(2) as pool:
        assert pool.map(annotator.join, TEXTS, 1) == JOINED
        assert pool.map(annotator.find, TEXTS, 1) == annotator.find_batch(TEXTS)


def test_in_threads():
    texts = [f"word{number} other{number} ice cream" for number in range(400)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(Annotator(LISTED).join, texts)) == [f"{text[:-6]}_cream" for text in texts]


def test_in_a_hugging_face_dataset(annotator):
    datasets = pytest.importorskip("datasets", reason="needs the extra dev")
    data = datasets.Dataset.from_dict({"text": TEXTS})
    mapped = data.map(lambda rows: {"joined": annotator.join_batch(rows["text"])}, batched=True, num_proc=2)
    assert list(mapped["joined"]) == JOINED


def test_it_still_works_after_ctrl_c(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    annotator = Annotator(LISTED)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(BuiltinAnalyser, "_add_pieces", interrupt)
        annotator.join(TEXTS[0])
    assert annotator.join_batch(TEXTS) == JOINED


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Annotator(LISTED).find(TEXTS), "find_batch"),
        (lambda: Annotator(LISTED).join(3), "is int"),
        (lambda: Annotator("ice cream"), "ice cream: No such file"),
        (lambda: Annotator([("ice", "cream")]), "lexicon:1: is tuple"),
        (lambda: Annotator(LISTED, grammar="absent.cfg"), "No such file"),
        (lambda: Annotator(LISTED, max_gap=99), "max_gap is 99"),
        (lambda: Annotator(LISTED, lang="qq").find("a"), "no tokenizer"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(InputError, match=message):
        call()
