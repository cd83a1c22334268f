import gzip
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from fuzzing import CONLLU, CUPT

from mwe_align.cluster import annotating, reading

pytest.importorskip("distributed", reason="needs the extra cluster")

SAMPLE = (Path(__file__).parents[2] / "data" / "sample.txt").read_text("utf-8")
LEXICON = (
    "take ... into account\npay attention\ngive up\ncity council\nmouse ... bite\nred, white\ndecision\n"
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Files that become parts of their own."""
    (tmp_path / "shards").mkdir()
    for number in range(5):
        text = (SAMPLE * (120_000 // len(SAMPLE))).rstrip("\n") + "\n" * (number % 2)
        (tmp_path / "shards" / f"{number}.txt.gz").write_bytes(gzip.compress(text.encode()))
    for name, text in {
        "shards/2a.conllu": CONLLU * 20,
        "shards/5.txt": "",
        "shards/6 é.html": "<p>The city council met.<p>The <b>city-council</b> gave it up.",
        "other.txt": SAMPLE,
        "lexicon.txt": LEXICON,
        "phrases.cfg": "NP -> 'PRON'",
    }.items():
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(reading, "PART_CHARACTERS", 500)
    return tmp_path


@pytest.fixture
def same(mwe, cluster):
    """Runs annotate here and on the cluster, checks that the two agree, and returns the cluster's result."""

    def run(*arguments, command="annotate"):
        local, remote = (mwe(command, *arguments, *more) for more in ([], ["--scheduler", cluster.address]))
        is_same = remote.stdout_bytes == local.stdout_bytes  # pytest would take minutes to show a difference
        assert is_same and remote.stderr.splitlines()[-1] == local.stderr.splitlines()[-1]
        assert "mwe: 0 of" not in remote.stderr
        return remote

    return run


def test_absolute_paths_and_indexes_get_the_names_of_a_local_run(same, mwe, save, folder):
    for name in "one", "two":
        mwe("index", save(f"{name}/other.txt", SAMPLE), "-o", f"{name}.mwi")
    paths = [folder / name for name in ("one", "two/other.txt", "one.mwi", "shards/2a.conllu")]
    lines = same("lexicon.txt", *paths, "two.mwi", "other.txt", "--format", "jsonl").stdout.splitlines()
    assert list(dict.fromkeys(json.loads(line)["file"] for line in lines)) == [
        *(f"{name}/other.txt" for name in ("one", "two", "one.mwi")),
        "2a.conllu",
        "two.mwi/other.txt",
        "other.txt",
    ]


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--format jsonl --fixed-order --max-gap 1",
        "--format joined --close-gaps --grammar phrases.cfg",
        "--format joined --lemmas --join-with +",
        "--format joined --lang xx --pretokenized --layout lines",
    ],
)
def test_the_output_is_that_of_a_local_run(same, flags):
    stderr = same("lexicon.txt", "./other.txt", "shards/", *flags.split()).stderr
    assert stderr.count("cannot match") == stderr.count("skipped as empty") == 1


def test_matches_that_bio_leaves_out_are_counted_over_all_parts(mwe, same):
    arguments = "lexicon.txt", "shards", "--format", "bio", "--min-length", "1"
    warning = mwe("annotate", *arguments).stderr.splitlines()[-2]
    assert "left out" in warning and warning in same(*arguments).stderr


def test_a_row_matches_alike_in_every_part(same, save):
    save("lexicon.tsv", "expression\tpattern\nplanning and\tplanning and\n")
    texts = [f"{'Good planning and luck.' * (number == 0)}\nThe war plans and maps.\n" for number in range(7)]
    files = [save(f"{number}.txt", text + "so it goes\n" * 7000) for number, text in enumerate(texts)]
    assert same("lexicon.tsv", *files, "--format", "joined").stdout.count("_and") == 1


def test_a_long_file_and_an_index_are_cut_into_parts(mwe, same, save):
    save("long.txt", SAMPLE * (2_300_000 // len(SAMPLE)))
    mwe("index", "other.txt", "long.txt", "-o", "long.mwi")
    for corpus in ["long.txt"], ["long.mwi"], ["other.txt", Path("long.mwi").absolute().as_uri()]:
        same("lexicon.txt", *corpus, "--format", "jsonl")


@pytest.mark.parametrize(
    "flags", ["--format html", "--format text --kind verb-particle,noun --lexicon lexicon.txt"]
)
def test_find(same, flags):
    assert "give up" in same("shards", "other.txt", *flags.split(), command="find").stdout


def test_a_cupt_lexicon_and_a_table(same, save):
    files = [save(f"{number}.cupt", CUPT * 5) for number in range(3)]
    assert same(*files, "--lang", "fr").stdout.count("1:VID") == 10
    save("rows.jsonl", json.dumps({"text": "They pay attention \ud800 now."}) + "\n")
    same("lexicon.txt", "rows.jsonl", "--text-field", "text", "--format", "joined")


def test_files_keep_the_names_that_were_given(same, folder, monkeypatch):
    with zipfile.ZipFile("all.zip", "w") as archive:
        archive.write("other.txt")
    for name in "here", "there":
        (folder / name).mkdir()
        (folder / name / "a.txt").write_text("Pay attention.", "utf-8")
    monkeypatch.chdir("here")
    corpus = ".", "../there", "zip://::../all.zip", folder / "other.txt", (folder / "there").as_uri()
    rows = same("../lexicon.txt", *corpus, "--format", "jsonl").stdout.splitlines()
    assert len({json.loads(row)["file"] for row in rows}) == len(corpus)


def test_the_client_reads_nothing(mwe, cluster, folder, monkeypatch):
    arguments = "annotate", (folder / "lexicon.txt").as_uri(), (folder / "other.txt").as_uri()
    expected = mwe(*arguments).stdout
    monkeypatch.delattr("mwe_align.formats.corpora.sources.entries_at")
    monkeypatch.delattr("mwe_align.formats.lists.lexicons.peek_bytes")
    assert mwe(*arguments, "--scheduler", cluster.address).stdout == expected


def test_a_worker_parses_the_lexicon_once_and_then_forgets_it(mwe, cluster, monkeypatch):
    said, told = [], reading.Cluster.told

    def noted(self, future):
        said.extend(message for _, message in future.result()[1])
        return told(self, future)

    monkeypatch.setattr(reading.Cluster, "told", noted)
    mwe("annotate", "lexicon.txt", "shards", "shards", "--scheduler", cluster.address)
    assert 1 <= sum("cannot match" in message for message in said) <= len(cluster.workers)
    held = cluster.client.run(lambda: len(annotating._lexicons))
    assert set(held.values()) == {0}


def test_only_a_few_parts_are_under_way(mwe, cluster, monkeypatch):
    started, read = [], reading.RemoteCorpus._read
    monkeypatch.setattr(
        reading.RemoteCorpus, "_read", lambda *given: (started.append(1) or each for each in read(*given))
    )
    monkeypatch.setattr(reading, "_PARTS_AHEAD", 1)

    def first_text(self, written, texts=annotating._Run.texts):
        yield next(texts(self, written))

    monkeypatch.setattr(annotating._Run, "texts", first_text)
    mwe("annotate", "lexicon.txt", *["shards"] * 6, "--scheduler", cluster.address)
    assert 0 < len(started) < 15


def test_a_worker_is_killed(mwe, cluster, monkeypatch):
    expected = mwe("annotate", "lexicon.txt", "shards", "shards").stdout

    def track(self, items, label, total=None):
        for number, item in enumerate(items):
            if (label, number) == ("marking", 5):
                cluster.kill_busy_worker()
            yield item

    monkeypatch.setattr("mwe_align.base.parallel.Workers.track", track)
    is_same = (
        mwe("annotate", "lexicon.txt", "shards", "shards", "--scheduler", cluster.address).stdout == expected
    )
    assert is_same and len(cluster.client.nthreads()) == 1


def test_local_workers(mwe):
    arguments = "annotate", "lexicon.txt", "other.txt", "shards/0.txt.gz"
    command = [sys.executable, "-m", "mwe_align", *arguments, "--scheduler", "local", "-j2", "-q"]
    run = subprocess.run(command, capture_output=True, timeout=300)
    assert (run.returncode, run.stderr, run.stdout == mwe(*arguments).stdout_bytes) == (0, b"", True)


def test_refusals(mwe, cluster, folder):
    (folder / "bad.txt").write_bytes(b"caf\xe9 au lait")
    (folder / "blank").mkdir()
    (folder / "blank" / "a.txt").write_text("\n\n")
    (folder / "few.cupt").write_text("# global.columns = ID FORM\n1\tSo\n\n")
    mwe("index", "other.txt", "--lang", "fr", "-o", "fr.mwi")
    for arguments, message in [
        ("lexicon.txt other.txt bad.txt", "bad.txt:1: byte 0xe9"),
        ("bad.txt other.txt", "--lexicon-encoding"),
        ("absent other.txt", "No such file"),
        ("lexicon.txt absent", "No such file"),
        ("lexicon.txt blank", "holds no text"),
        ("lexicon.txt -", "cannot read a stream"),
        ("- other.txt", "cannot read a stream"),
        ("lexicon.txt other.txt ./other.txt", "is also given as other.txt"),
        ("lexicon.txt other.txt few.cupt", "few.cupt: has other columns"),
        ("lexicon.txt other.txt fr.mwi", "is read as fr"),
        ("lexicon.txt other.txt --grammar absent.cfg", "absent.cfg"),
    ]:
        result = mwe("annotate", *arguments.split(), "-o", "out.cupt", "--scheduler", cluster.address, code=1)
        assert message in result.stderr.splitlines()[-1] and not (folder / "out.cupt").exists()


def test_scores_reach_the_workers(same, save):
    save("scored.csv", "term;score\nice cream;1,5\ncream cake;2\n")
    assert (
        same("scored.csv", save("a.txt", "ice cream cake"), "--format", "joined").stdout == "ice cream_cake"
    )


def test_a_rows_other_fields_are_kept(same, save):
    rows = "".join(json.dumps({"id": number, "body": "They pay attention."}) + "\n" for number in range(20))
    files = save("a.jsonl", rows), save("b.csv", "id,body\nlast,We gave up.\n")
    lines = same("lexicon.txt", *files, "--text-field", "body", "--format", "jsonl").stdout.splitlines()
    assert [json.loads(line)["id"] for line in lines] == [*range(20), "last"]
