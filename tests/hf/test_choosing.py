import json
import re

import pytest

from mwe_align import InputError

hf = pytest.importorskip("mwe_align.hf", reason="needs the extra model")

LEARN = "--epochs 50 --learning-rate 1e-2 --max-target-length 9 -j1".split()
STILL = "--max-steps 1 --learning-rate 1e-12 --max-target-length 9 -j1".split()  # leaves the weights
HELD_OUT = "--validation dev.src --validation dev.tgt".split()


@pytest.fixture(scope="session")
def family():
    return "bart"


@pytest.fixture(autouse=True)
def files(tiny, tokenizer, pairs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tiny().save_pretrained("base")
    tokenizer.save_pretrained("base")
    for stem, part in ("", pairs[:48]), ("dev.", pairs[48:]):
        for name, texts in zip(("src", "tgt"), zip(*part, strict=True), strict=True):
            (tmp_path / f"{stem}{name}").write_text("\n".join(texts) + "\n")


def scores(table):
    return {line.split()[0]: float(line.split()[-1]) for line in table.splitlines()[1:]}


def stored_rule(folder):
    return hf.load_biocopy(folder).config.biocopy.get("tag_rule")


@pytest.mark.parametrize("options", [[], ["--lora"]])
def test_the_best_rule_becomes_the_default(mwe, torch, tokenizer, tmp_path, options):
    """The model is sure of a word that no source has, and only the head knows to copy."""
    model = hf.add_tag_head(hf.loading.load_generator("base"))
    model.final_logits_bias[0, tokenizer.convert_tokens_to_ids("say")] = 50
    model.biocopy_head.bias.data = torch.tensor([0.0, 1.0, 2.0])
    model.save_pretrained("base")
    result = mwe("train", "src", "tgt", "--base", "base", "-o", "model", *STILL, *HELD_OUT, *options)
    judged = scores(result.stdout)
    assert list(judged) == ["joint", "paper", "none"] and judged["paper"] > judged["joint"]
    assert stored_rule("model") == "paper" and "--tag-rule paper did best on 16" in result.stderr

    default, paper, joint = (
        mwe("generate", "model", "dev.src", *rule)
        for rule in ([], ["--tag-rule", "paper"], ["--tag-rule", "joint"])
    )
    assert default.stdout == paper.stdout != joint.stdout and "tag-rule=paper" in default.stderr
    loaded, batch = hf.load_biocopy("model"), tokenizer(["NASA waits"], return_tensors="pt")
    mask = hf.BioCopyLogitsProcessor(loaded, tokenizer, batch.input_ids)
    assert "say" not in tokenizer.decode(
        loaded.generate(**batch, logits_processor=[mask], max_new_tokens=4)[0]
    )

    log = mwe("train", "src", "tgt", "--base", "model", "-o", "further", *STILL, *options).stderr
    assert stored_rule("further") is None and "the base model had paper" in log


def test_a_head_that_does_harm_is_left_out(mwe, torch):
    mwe("train", "src", "tgt", "--base", "base", "-o", "first", *LEARN)
    model = hf.load_biocopy("first")
    model.biocopy_head.weight.data.zero_()
    model.biocopy_head.bias.data = torch.tensor([0.0, 100.0, 200.0])
    model.save_pretrained("first")
    judged = scores(mwe("train", "src", "tgt", "--base", "first", "-o", "model", *STILL, *HELD_OUT).stdout)
    assert stored_rule("model") == "none" and judged["none"] > max(judged["joint"], judged["paper"])
    assert mwe("generate", "model", "src").stdout == mwe("generate", "model", "src", "--no-mask").stdout
    rows = list(map(json.loads, mwe("generate", "model", "src", "--format", "jsonl").stdout.splitlines()))
    spans = [(row, span) for row in rows for span in row["copy_spans"]]
    assert spans and all(span["text"] == row["source"][slice(*span["source_chars"])] for row, span in spans)


def test_held_out_pairs_are_reported_on_and_change_no_weight(mwe, tmp_path):
    with_pairs = mwe("train", "src", "tgt", "--base", "base", "-o", "judged", *LEARN, *HELD_OUT)
    without = mwe("train", "src", "tgt", "--base", "base", "-o", "model", *LEARN)
    reports = re.findall(
        r"step (\d+) of 150: held-out loss .*, tag loss .*, tag accuracy O", with_pairs.stderr
    )
    assert reports == ["30", "60", "90", "120", "150"] and "not chosen" not in with_pairs.stderr
    assert len({(tmp_path / name / "model.safetensors").read_bytes() for name in ("judged", "model")}) == 1
    assert not without.stdout and stored_rule("model") is None
    assert re.search("tag rule was not chosen.*paper may do better", without.stderr.splitlines()[-1])


def test_a_poor_head_gets_no_advice_and_a_plain_model_no_rule(mwe):
    assert "not chosen" not in mwe("train", "src", "tgt", "--base", "base", "-o", "model", *STILL).stderr
    plain = mwe("train", "src", "tgt", "--base", "base", "-o", "plain", "--no-copy", *STILL, *HELD_OUT)
    assert "held-out loss" in plain.stderr and "tag loss" not in plain.stderr and not plain.stdout


def test_a_table_is_held_out_as_two_files_are(mwe, pairs, tmp_path):
    for name, part in ("train.csv", pairs[:48]), ("dev.csv", pairs[48:]):
        (tmp_path / name).write_text("".join(f"{a};{b}\r\n" for a, b in [("Text", "Quote"), *part]))
    fields = "--source-field text --target-field quote"
    runs = [
        "src tgt --validation dev.src --validation dev.tgt",
        f"src tgt --validation dev.csv {fields}",
        f"train.csv --validation dev.csv {fields}",
        f"train.csv --validation dev.src --validation dev.tgt {fields}",
    ]
    tables = {
        mwe("train", *run.split(), "--base", "base", "-o", number, *STILL).stdout
        for number, run in enumerate(runs)
    }
    assert len(tables) == 1 and "joint" in tables.pop()


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("--validation dev.src dev.tgt", 2, "put it before each"),
        ("--validation dev.src", 2, "put it before each"),
        ("--validation missing.jsonl", 1, "missing.jsonl: No such file"),
        ("--validation dev.src --validation tgt", 1, "line counts differ"),
        ("--validation src --validation tgt", 0, "48 of 48 held-out pairs are trained on too"),
    ],
)
def test_held_out_pairs_that_do_not_serve(mwe, arguments, code, message):
    command = "train", "src", "tgt", "--base", "base", "-o", "model", *STILL, *arguments.split()
    assert message in mwe(*command, code=code).stderr


def test_a_stored_rule_that_is_unknown_is_refused(tiny):
    model = hf.add_tag_head(tiny())
    model.config.biocopy["tag_rule"] = "newer"
    model.save_pretrained("model")
    with pytest.raises(InputError, match="tag_rule"):
        hf.load_biocopy("model")
