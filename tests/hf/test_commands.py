import json

import pytest

QUICK = ["--max-steps", 3, "--batch-size", 4, "-j1"]


@pytest.fixture(autouse=True)
def files(tiny, tokenizer, pairs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tiny().save_pretrained("base")
    tokenizer.save_pretrained("base")
    for name, texts in zip(("src", "tgt"), zip(*pairs, strict=True), strict=True):
        (tmp_path / name).write_text("\n".join(texts) + "\n")


def test_a_model_learns_to_copy_and_says_from_where(mwe, pairs):
    schedule = "--epochs", 50, "--learning-rate", 1e-2, "--prefix", "say : ", "--max-target-length", 9, "-j1"
    log = mwe("train", "src", "tgt", "--base", "base", "-o", "model", *schedule).stderr
    assert "tag loss" in log and "tag accuracy O 100.0% B 100.0% I 100.0%" in log
    table = "".join(json.dumps({"id": 7, "text": source}) + "\n" for source, _ in [*pairs, ("", "")])
    options = "--source-field", "text", "--format", "jsonl", "--beams", 2
    *rows, empty = map(json.loads, mwe("generate", "model", "-", *options, stdin=table).stdout.splitlines())
    assert empty == {"id": 7, "text": "", "output": "", "copy_spans": []}
    right = [row for row, (_, target) in zip(rows, pairs, strict=True) if row["output"] == target]
    assert len(right) > len(rows) / 2
    for row in right:
        text = row["output"][2:-2]
        span = {"text": text, "source_chars": [0, len(text)], "output_chars": [2, 2 + len(text)]}
        assert row["copy_spans"] == [span]
    unmasked = mwe("generate", "model", "-", *options, "--no-mask", stdin=table).stdout
    assert unmasked.count('"copy_spans": []') == len(rows) + 1


def test_a_head_that_always_leans_to_copying_on_does_no_harm(mwe, torch, pairs):
    from mwe_align.hf import load_biocopy

    def right(*options):
        outputs = mwe("generate", "model", "src", *options).stdout.splitlines()
        return sum(output == target for output, (_, target) in zip(outputs, pairs, strict=True))

    schedule = "--epochs", 50, "--learning-rate", 1e-2, "--max-target-length", 9, "-j1"
    mwe("train", "src", "tgt", "--base", "base", "-o", "model", *schedule)
    model = load_biocopy("model")
    model.biocopy_head.weight.data.zero_()
    model.biocopy_head.bias.data = torch.tensor([0.0, 1.0, 2.5])
    model.save_pretrained("model")
    for search in [], ["--beams", 3]:
        assert right(*search) >= right(*search, "--no-mask") > len(pairs) / 2
    assert right("--tag-rule", "paper") == 0


def test_further_training_keeps_the_settings_that_are_not_given(mwe, tmp_path):
    labels = "--method", "fragments", "--whole-words", "--prefix", "say : ", "--max-target-length", 9
    mwe("train", "src", "tgt", "--base", "base", "-o", "first", *QUICK, *labels)
    mwe("train", "src", "tgt", "--base", "first", "-o", "second", *QUICK, "--min-span", 2)
    first, second = (
        json.loads((tmp_path / name / "config.json").read_text()) for name in ("first", "second")
    )
    assert second["biocopy"] == first["biocopy"] | {"min_span": 2} and first["biocopy"]["whole_words"]
    assert second["mwe_align"] == first["mwe_align"]


def test_bans_that_the_targets_break_are_lifted(mwe, tiny, tmp_path):
    model = tiny()
    model.generation_config.update(min_length=56, no_repeat_ngram_size=3)
    model.save_pretrained("base")
    (tmp_path / "twice").write_text("NASA and Boeing and NASA and Boeing\n" * 64)
    for targets, size in ("tgt", 3), ("twice", 0):
        mwe("train", "src", targets, "--base", "base", "-o", f"{targets}-model", *QUICK)
        saved = json.loads((tmp_path / f"{targets}-model/generation_config.json").read_text())
        assert (saved["min_length"], saved["no_repeat_ngram_size"]) == (0, size)


def test_seeds_and_the_plain_baseline(mwe, tmp_path):
    def weights(name, *options):
        mwe("train", "src", "tgt", "--base", "base", "-o", name, *QUICK, "--max-target-length", 8, *options)
        return (tmp_path / name / "model.safetensors").read_bytes()

    assert weights("first") == weights("again") != weights("other", "--seed", 1)
    assert b"biocopy_head" not in weights("plain", "--no-copy")
    assert "has no tag head" in mwe("generate", "plain", "src").stderr
    samples = [mwe("generate", "first", "src", "--sample", "--seed", seed).stdout for seed in (1, 1, 2)]
    assert samples[0] == samples[1] != samples[2] and samples[0].count("\n") == 64


def test_a_folder_of_sources_decodes_as_one_file(mwe, tmp_path):
    mwe("train", "src", "tgt", "--base", "base", "-o", "model", *QUICK, "--max-target-length", 8, "--bf16")
    lines = (tmp_path / "src").read_text().splitlines(keepends=True)
    (tmp_path / "shards").mkdir()
    for name, part in ("a", lines[:20]), ("b", lines[20:]):
        (tmp_path / "shards" / name).write_text("".join(part))
    whole, sharded = (
        mwe("generate", "model", path, "--format", "jsonl").stdout for path in ("src", "shards")
    )
    assert whole == sharded and whole.count("\n") == len(lines)


@pytest.mark.parametrize("beams", [1, 3])
def test_the_text_of_every_span_is_in_its_source(mwe, restless, family, beams):
    from transformers import AutoTokenizer

    name = {"t5": "google-t5/t5-small", "bart": "facebook/bart-large-cnn"}[family]
    tokenizer = AutoTokenizer.from_pretrained(name)
    ids = {"pad_token_id": tokenizer.pad_token_id, "eos_token_id": tokenizer.eos_token_id}
    model = restless(size=len(tokenizer), **ids)
    model.biocopy_head.bias.data *= 100
    model.save_pretrained("model")
    tokenizer.save_pretrained("model")
    sources = (
        'in the end it is a man or an inn\nNew York, "New York" at one time\nA to-do list is on it , too\n'
    ) + "基础建设的建议\n" * (family == "bart")
    options = "--format", "jsonl", "--beams", beams, "--max-target-length", 24
    rows = list(map(json.loads, mwe("generate", "model", "-", *options, stdin=sources).stdout.splitlines()))
    assert any(row["copy_spans"] for row in rows)
    for row in rows:
        for span in row["copy_spans"]:
            assert span["text"] == row["source"][slice(*span["source_chars"])]
            assert span["text"] == row["output"][slice(*span["output_chars"])]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("train src tgt --base base -o base", 1, "base: is in use"),
        ("train src tgt --base base -o no/model", 1, "does not exist"),
        ("train src tgt --base . -o model", 1, "cannot load it"),
        ("train src base/config.json --base base -o model", 1, "line counts differ"),
        ("train src tgt --base base -o model --max-source-length 1", 1, "leaves no room"),
        ("train src tgt --base base -o model --learning-rate nan", 2, "finite"),
        ("generate base missing", 1, "missing: No such file"),
        ("generate base src --top-p 0.5", 2, "need --sample"),
        ("generate base src --opener <", 2, "need --quotes"),
        ("generate base src --quotes", 1, "cannot spell the mark"),
        ("generate base src --prompt {", 2, "not a template"),
        ("generate base src --prompt {passage}", 1, "no column"),
        ("generate base src --target-lang de_DE", 1, "has no language tokens"),
        ("generate base src -o base/config.json", 1, "is also an input"),
    ],
)
def test_failures_leave_nothing(mwe, tmp_path, arguments, code, message):
    assert message in mwe(*arguments.split(), code=code).stderr.splitlines()[-1]
    assert {path.name for path in tmp_path.iterdir()} == {"base", "src", "tgt"}
