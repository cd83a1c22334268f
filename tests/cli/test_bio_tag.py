import gzip
import json
import random
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def file(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return file


def test_only_lf_ends_a_line_and_empty_lines_keep_their_place(mwe, write):
    source = write("s.gz", gzip.compress("\ufeffa\u2028b\r\n\r\nc\rd\r\ne".encode()))
    result = mwe("bio-tag", source, "-", stdin="a b\nx\nc d\n\n")
    assert result.stdout == "B I\nO\nB I\n\n"
    assert "4 pairs (1 with an empty target)" in result.stderr


@pytest.mark.parametrize(
    ("options", "tags"),
    [
        ([], "O O B I"),
        (["--method", "fragments"], "O B B I"),
        (["--method", "fragments", "--ignore-case"], "B I B I"),
        (["--method", "fragments", "--min-span", 2], "O O B I"),
        (["--max-source-length", 1], "O O B O"),
        (["--tokenizer", "char", "--max-source-length", 2], "O O O O O O O O B I O O O O O"),
    ],
)
def test_options(mwe, write, options, tags):
    pair = write("s", "in paris on monday"), write("t", "On monday in paris")
    assert mwe("bio-tag", *pair, *options).stdout == tags + "\n"


def test_jsonl_keeps_fields_and_gives_offsets(mwe, write, tmp_path):
    table = write("p.csv", "id;Text;Title\n7;It is ß New  York, now;new York\u2028wins\n")
    fields = "--source-field", "text", "--target-field", "3"
    mwe("bio-tag", table, *fields, "--tokenizer", "word", "--ignore-case", "-o", "out.jsonl")
    (line,) = (tmp_path / "out.jsonl").read_text("utf-8").splitlines()
    assert json.loads(line) == {
        "id": "7",
        "Text": "It is ß New  York, now",
        "Title": "new York\u2028wins",
        "target_tokens": ["new", "York", "wins"],
        "copy_tags": ["B", "I", "O"],
        "copy_spans": [
            {
                "source_tokens": [3, 5],
                "target_tokens": [0, 2],
                "source_chars": [8, 17],
                "target_chars": [0, 8],
            }
        ],
        "copy_coverage": 2 / 3,
        "copy_unsupported": [{"text": "wins", "target_chars": [9, 13]}],
        "sentences": [
            {
                "target_chars": [0, 13],
                "source": 0,
                "source_chars": [0, 22],
                "support": 0.75,
                "supported": True,
            }
        ],
    }


@pytest.mark.parametrize(
    "model", ["google-t5/t5-small", "openai-community/gpt2", "google-bert/bert-base-uncased"]
)
def test_hf_rows_are_ready_to_train_on(mwe, model):
    pytest.importorskip("tokenizers", reason="needs the extra hf")
    pair = {"source": "They met in Reykjavik , again \ud800", "target": "Reykjavik ; yes"}
    result = mwe("bio-tag", "-", "--tokenizer", f"hf:{model}", "--format", "jsonl", stdin=json.dumps(pair))
    row = json.loads(result.stdout)
    assert len(row["labels"]) == len(row["copy_labels"]) and row["input_ids"]
    assert row["copy_labels"] == ["OBI".index(tag) for tag in row["copy_tags"]]
    (span,) = row["copy_spans"]
    assert (span["source_chars"], span["target_chars"]) == ([12, 21], [0, 9])


def test_the_suffix_of_the_output_gives_its_format_and_compression(mwe, write, tmp_path):
    mwe("bio-tag", write("s", "a b"), write("t", "b"), "-o", "out.jsonl.gz")
    assert json.loads(gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()))["copy_tags"] == ["B"]


def test_folders_of_shards(mwe, write, tmp_path):
    for folder in "src", "tgt", "pairs", "empty":
        (tmp_path / folder).mkdir()
    (
        write("src/2.en", "c\n"),
        write("src/1.en", "a b"),
        write("src/.DS_Store", "\0"),
        write("src/_SUCCESS", ""),
    )
    write("tgt/1.fr", "a b\n"), write("tgt/2.fr", "x\n")
    assert mwe("bio-tag", "src", "tgt").stdout == "B I\nO\n"
    write("pairs/1.csv", "source,target\na b,a b\n"), write("pairs/2.jsonl", '{"source": "c", "target": "x"}')
    assert mwe("bio-tag", "pairs").stdout == "B I\nO\n"
    assert "src has 2 and tgt/1.fr has 1" in mwe("bio-tag", "src", "tgt/1.fr", code=1).stderr
    assert "empty: holds no files" in mwe("bio-tag", "empty", code=1).stderr
    assert "put shards of pairs in a folder" in mwe("bio-tag", "pairs/2.jsonl", "pairs/2.jsonl").stderr


def test_conll(mwe):
    result = mwe("bio-tag", "-", "--format", "conll", stdin="source\ttarget\na b\tb \x1b\nc\tc\n")
    assert result.stdout == "b\tB\n\\x1b\tO\n\nc\tB\n\n"


def test_summary_and_show(mwe, write):
    pair = write("s", "a b c d e f \x1b h\n"), write("t", "d e f a\n")
    result = mwe("bio-tag", *pair, "--show")
    assert result.stdout == "B I I O\n"
    assert "  source: a b c [d e f] \\x1b h\n  target: [d e f] a\n" in result.stderr
    assert "4 target tokens, 75.0% copied" in result.stderr and "100% of 2-3" in result.stderr
    assert "coverage 1.000, density 2.50, compression 2.00" in result.stderr
    assert mwe("bio-tag", *pair, "-q").stderr == ""


def test_a_notice_names_a_better_tokenizer(mwe, write):
    pair = write("s", "北京今天下雨\n"), write("t", "北京下雨\n")
    assert "--tokenizer char" in mwe("bio-tag", *pair).stderr
    result = mwe("bio-tag", *pair, "--tokenizer", "char")
    assert result.stdout == "B I B I\n" and "try" not in result.stderr


def test_jobs_do_not_change_a_byte(mwe, write):
    rng = random.Random(0)
    pair = [
        write(name, "".join(" ".join(rng.choices("abcde", k=size)) + "\n" for _ in range(6000)))
        for name, size in (("s", 90), ("t", 9))
    ]
    one, three = (mwe("bio-tag", *pair, "--jobs", jobs) for jobs in (1, 3))
    assert (one.stdout, one.stderr) == (three.stdout, three.stderr)
    assert one.stdout.count("\n") == 6000


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("three one", 1, "three has 3 and one has 1"),
        ("one three", 1, "one has 1 and three has 3"),
        ("long long", 1, "long:2: 30,000 source by 30,000 target tokens"),
        ("one missing", 1, "missing: No such file"),
        ("one", 1, "one:1: no column 'source', 'target'"),
        ("one one -o one", 1, "is also an input"),
        ("one one --tokenizer hf:.", 1, "hf:"),
        ("one one --tokenizer chars", 2, "unknown --tokenizer"),
        ("one one --source-field a", 2, "need a single table"),
        ("one one --prefix a", 2, "needs --tokenizer hf:NAME"),
        (". .", 1, "out: is inside the input folder ."),
        ("one --delimiter ab", 2, "one character"),
        ("one one one", 2, "got 3 files"),
        ("- -", 2, "only one"),
    ],
)
def test_failures_leave_no_file(mwe, write, tmp_path, arguments, code, message):
    names = {write("one", "a\n"), write("three", "a\n\nb\n"), write("long", "a\n" + "a " * 30_000)}
    assert message in mwe("bio-tag", "-o", "out", *arguments.split(), code=code).stderr.splitlines()[-1]
    assert {path.name for path in tmp_path.iterdir()} == names


@pytest.mark.parametrize("tokenizer", ["whitespace", "word", "hf:google-t5/t5-small"])
def test_nothing_heavy_is_imported(write, tokenizer):
    if tokenizer.startswith("hf:"):
        pytest.importorskip("tokenizers", reason="needs the extra hf")
    script = (
        "import sys; from mwe_align.cli import main; main(standalone_mode=False);"
        "print(*{'spacy', 'nltk', 'torch', 'transformers'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, "bio-tag", write("s", "one"), "s", "--tokenizer", tokenizer]
    assert set(subprocess.check_output(command, text=True).split()) - {"O"} == {"B"}
