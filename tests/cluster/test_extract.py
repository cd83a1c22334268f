import gzip
import random
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from fuzzing import CONLLU
from prose import TEXT

pytest.importorskip("distributed", reason="needs the extra cluster")

SAMPLE = (Path(__file__).parents[2] / "data" / "sample.txt").read_text("utf-8")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, mwe):
    """Shards that share words and whole sentences, each of which becomes a part of its own."""
    rng, sentences = (
        random.Random(0),
        [each.split() for each in SAMPLE.replace(". ", ".\n").splitlines() if each],
    )
    (tmp_path / "shards").mkdir()
    for number in range(4):
        lines = (" ".join(rng.choice(sentences)[:9] + rng.choice(sentences)[9:]) + "\n" for _ in range(300))
        (tmp_path / "shards" / f"{number}.txt.gz").write_bytes(gzip.compress("".join(lines).encode()))
    for name, text in {
        "shards/4.conllu": CONLLU,
        "shards/5.txt": "",
        "shards/6.html": "<p>The city council (CC) met.<p>The city-council, or <b>CC</b>, left.",
        "other.txt": TEXT,
        "known": "city council",
    }.items():
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("mwe_align.cluster.store.PART_CHARACTERS", 2000)
    monkeypatch.setattr("mwe_align.extraction.index.RANGE_WORDS", 5000)
    monkeypatch.setattr("mwe_align.cluster.store._MEMORY_SHARE", 1e-9)  # so that workers get excerpts
    return tmp_path


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--unpruned --rank-by loglik --format jsonl",
        "--method ngram --top 50",
        "--lang xx",
        "--terms --min-length 1 --reference other.txt --known known",
        "--reference other.txt --known known",
        "--min-range 2",
        "--bundles --range --reference other.txt",
    ],
)
def test_the_output_is_that_of_a_local_run(mwe, cluster, flags):
    local = mwe("extract", "shards", *flags.split())
    remote = mwe("extract", "shards", *flags.split(), "--scheduler", cluster.address)
    assert local.stdout.count("\n") > 50 and remote.stdout_bytes == local.stdout_bytes
    assert "skipped as empty" in remote.stderr


@pytest.mark.parametrize("flags", ["", "--range --reference other.txt --rank-by cvalue"])
def test_frames_are_those_of_a_local_run(mwe, cluster, flags):
    arguments = "extract", "shards", "--frames", "--min-count", "3", *flags.split()
    local, remote = mwe(*arguments), mwe(*arguments, "--scheduler", cluster.address)
    assert local.stdout.count("[…]") > 20 and remote.stdout_bytes == local.stdout_bytes


@pytest.mark.parametrize("flags", ["", "--frames --min-count 3"])
def test_workers_with_room_for_all_words_take_no_excerpts(mwe, cluster, monkeypatch, flags):
    monkeypatch.setattr("mwe_align.cluster.store._MEMORY_SHARE", 0.3)
    monkeypatch.delattr("mwe_align.cluster.shards.around_lemmas")
    arguments = "extract", "shards", *flags.split()
    assert mwe(*arguments, "--scheduler", cluster.address).stdout == mwe(*arguments).stdout


def test_a_long_file_and_an_index_are_cut_into_parts(mwe, cluster, shared, monkeypatch):
    monkeypatch.setattr("mwe_align.cluster.store.PART_CHARACTERS", 1_000_000)
    monkeypatch.setattr("mwe_align.extraction.index.RANGE_WORDS", 100_000)
    with gzip.open(shared / "data/corpus/oanc-144k.txt.gz") as file:
        Path("long.txt").write_bytes(b"".join(file.readlines(3_500_000)))
    mwe("index", "long.txt", "-o", "long.mwi")
    expected = mwe("extract", "long.txt").stdout
    for name in "long.txt", Path("long.mwi").absolute().as_uri():
        assert mwe("extract", name, "--scheduler", cluster.address).stdout == expected
    frames = mwe("extract", "long.mwi", "--frames").stdout
    assert "not only […] but" in frames
    assert mwe("extract", "long.mwi", "--frames", "--scheduler", cluster.address).stdout == frames


def test_the_client_reads_nothing(mwe, cluster, folder, monkeypatch):
    expected = mwe("extract", "shards").stdout
    monkeypatch.delattr("mwe_align.formats.corpora.sources.entries_at")
    monkeypatch.delattr("mwe_align.formats.reading._may_be_compressed")
    assert mwe("extract", (folder / "shards").as_uri(), "--scheduler", cluster.address).stdout == expected


@pytest.mark.parametrize("stage", ["merging", "aligning"])
def test_a_worker_is_killed(mwe, cluster, monkeypatch, stage):
    expected, killed = mwe("extract", "shards").stdout, []

    def track(self, items, label, total=None):
        for item in items:
            if label == stage and not killed:
                with ThreadPoolExecutor(1) as beside:
                    killed.append(beside.submit(cluster.kill_busy_worker).result())
            yield item

    monkeypatch.setattr("mwe_align.base.parallel.Workers.track", track)
    assert mwe("extract", "shards", "--scheduler", cluster.address).stdout == expected
    assert killed and len(cluster.client.nthreads()) == 1


def test_local_workers(mwe, monkeypatch):
    command = [sys.executable, "-m", "mwe_align", "extract", "shards", "--scheduler", "local", "-j2", "-q"]
    run = subprocess.run(command, capture_output=True, timeout=300)
    monkeypatch.setattr("mwe_align.extraction.index.RANGE_WORDS", 100_000)
    assert (run.returncode, run.stderr, run.stdout) == (0, b"", mwe("extract", "shards").stdout_bytes)


def test_refusals(mwe, cluster, folder):
    (folder / "shards" / "6.txt").write_bytes(b"caf\xe9 au lait")
    for arguments, code, message in [
        ("shards", 1, "6.txt:1: byte 0xe9"),
        ("absent", 1, "No such file"),
        ("-", 1, "cannot read a stream"),
        ("other.txt --exhaustive", 2, "leave out --scheduler"),
        ("other.txt --format html", 2, "leave out --scheduler"),
    ]:
        assert message in mwe("extract", *arguments.split(), "--scheduler", cluster.address, code=code).stderr


@pytest.mark.parametrize(
    "url",
    [
        "file://{}/shards/[0-3].txt.gz",
        "zip://*/*.gz::all.zip",
        "zip://shards::file://{}/all.zip",
        "zip://::all.zip",
    ],
)
def test_globs_and_archives(mwe, cluster, folder, url):
    files = sorted(Path("shards").glob("*.gz"))
    with zipfile.ZipFile("all.zip", "w") as archive:
        for file in files:
            archive.write(file)
    expected = mwe("extract", *files).stdout
    assert mwe("extract", url.format(folder)).stdout == expected
    assert mwe("extract", url.format(folder), "--scheduler", cluster.address).stdout == expected


def test_a_glob_that_matches_nothing(mwe, cluster, folder):
    result = mwe("extract", f"file://{folder}/*.none", "--scheduler", cluster.address, code=1)
    assert "no file matches" in result.stderr


def test_files_in_any_order(mwe, cluster):
    files = sorted(Path("shards").glob("*.gz"))
    mwe("index", *files[::-1], "-o", "index")
    for given in files[::-1], ["index"]:
        assert mwe("extract", *given, "--scheduler", cluster.address).stdout == mwe("extract", *files).stdout
