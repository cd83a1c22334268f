import csv
import gzip
import json
import pickle
import random
import socket
import subprocess
import sys

import pytest

from mwe_align.cluster import tagging
from mwe_align.formats.corpora.pairs import PairFiles

pytest.importorskip("distributed", reason="needs the extra cluster")

MWE = [sys.executable, "-m", "mwe_align", "bio-tag"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """`src` and `tgt.gz` are long enough for several tasks a worker, and `shards` has tables of each kind."""
    folder, rng = tmp_path_factory.mktemp("pairs"), random.Random(0)
    words = [f"wörd-{number:03}" for number in range(200)]
    sources = [" ".join(rng.choices(words, k=400)) for _ in range(97)]
    pairs = [(sources[number % 97], " ".join(rng.choices(words, k=9))) for number in range(12_000)]
    (folder / "src").write_text("".join(source + "\n" for source, _ in pairs), "utf-8")
    (folder / "tgt.gz").write_bytes(gzip.compress("".join(target + "\n" for _, target in pairs).encode()))
    (folder / "shards" / "c").mkdir(parents=True)
    rows = "".join(json.dumps({"source": source, "target": target}) + "\n" for source, target in pairs[:300])
    for name in "a.jsonl", "c/1.jsonl", "c.jsonl":
        (folder / "shards" / name).write_text(rows.replace("-0", name))
    with (folder / "shards" / "b.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("Target", "Source"), ("a\nb", 'a, "b"'), *pairs[300:310]])
    (folder / "shards" / "d.tsv").touch()
    (folder / "shards" / ".hidden").write_text("\0")
    return folder


@pytest.fixture(autouse=True)
def _inside(folder, monkeypatch):
    monkeypatch.chdir(folder)


@pytest.mark.parametrize(
    "arguments",
    [
        "src tgt.gz --show",
        "shards --format jsonl --method fragments --tokenizer word --ignore-case --show",
        "shards/b.csv --format conll --min-span 2",
        "shards --format html --fuzzy --source-field source --source-field source",
    ],
)
def test_the_output_is_that_of_a_local_run(mwe, cluster, arguments):
    local = mwe("bio-tag", *arguments.split())
    remote = mwe("bio-tag", *arguments.split(), "--scheduler", cluster.address)
    assert local.stdout_bytes and remote.stdout_bytes == local.stdout_bytes
    assert remote.stderr.splitlines()[-4:] == local.stderr.splitlines()[-4:]


def test_workers_read_urls_and_the_client_reads_nothing(mwe, cluster, folder, monkeypatch):
    expected = mwe("bio-tag", "shards").stdout
    monkeypatch.delattr("mwe_align.formats.corpora.pairs.read_table")
    monkeypatch.delattr("mwe_align.formats.corpora.pairs._files_at")
    assert mwe("bio-tag", (folder / "shards").as_uri(), "--scheduler", cluster.address).stdout == expected


def test_a_tokenizer_in_a_relative_folder(mwe, cluster, folder):
    hub = pytest.importorskip("huggingface_hub", reason="needs the extra hf")
    hub.hf_hub_download("google-t5/t5-small", "tokenizer.json", local_dir=folder / "t5")
    arguments = "bio-tag", "shards/b.csv", "--tokenizer", "hf:t5", "--format", "jsonl"
    assert mwe(*arguments, "--scheduler", cluster.address).stdout == mwe(*arguments).stdout


def test_local_workers(mwe):
    run = subprocess.run(
        [*MWE, "shards", "--scheduler", "local", "-j2", "-q"], capture_output=True, timeout=300
    )
    assert (run.returncode, run.stderr, run.stdout) == (0, b"", mwe("bio-tag", "shards").stdout_bytes)


def test_a_worker_is_killed_after_the_first_output(mwe, cluster):
    arguments = ["src", "tgt.gz", "--format", "conll"]
    with subprocess.Popen([*MWE, *arguments, "--scheduler", cluster.address], stdout=subprocess.PIPE) as run:
        first = run.stdout.read(1)  # the full pipe now holds the run up
        cluster.kill_busy_worker()
        assert first + run.stdout.read() == mwe("bio-tag", *arguments).stdout_bytes
    assert run.returncode == 0 and len(cluster.client.nthreads()) == 1


def test_a_reader_finds_its_place_on_another_worker():
    def numbers(reader):
        chunks, following = reader.take()
        return [chunk.number for chunk in chunks], following

    first, reader = numbers(tagging._Reader(PairFiles(["src", "tgt.gz"]), 16, 32))
    moved = pickle.loads(pickle.dumps(reader))
    assert first == list(range(16, 32))
    assert numbers(reader)[0] == numbers(moved)[0] == numbers(reader)[0] == list(range(48, 64))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("src shards/a.jsonl", "src has 12,000 and"),
        ("src missing", "missing: No such file"),
        ("shards --source-field article", "a.jsonl:1: no field 'article'"),
        ("nonsense://pairs", "nonsense://pairs: cannot be opened"),
        ("src -", "cannot read a stream"),
    ],
)
def test_bad_input_is_told_in_one_line(mwe, cluster, folder, arguments, message):
    result = mwe("bio-tag", *arguments.split(), "--scheduler", cluster.address, "-o", "out", "-q", code=1)
    assert message in result.stderr and result.stderr.count("\n") == 1
    assert not (folder / "out").exists()


def test_no_scheduler(folder):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
        command = [*MWE, "shards", "--scheduler", address, "-o", "out"]
        run = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert run.returncode == 1 and run.stderr.count("\n") == 1 and "no Dask scheduler answered" in run.stderr
    assert not (folder / "out").exists()
