import json
import shutil

import pytest

from mwe_align import InputError

hf = pytest.importorskip("mwe_align.hf", reason="needs the extra model")
peft = pytest.importorskip("peft", reason="needs the extra model")

QUICK = ["--max-steps", 3, "--batch-size", 4, "--max-target-length", 8, "-j1"]


@pytest.fixture
def base(tiny, tiny_decoder, family, tokenizer, pairs, tmp_path, monkeypatch):
    """T5 stands for the encoder-decoders, and Llama takes BART's turn."""
    monkeypatch.chdir(tmp_path)
    model = tiny() if family == "t5" else tiny_decoder()
    model.save_pretrained("base")
    tokenizer.save_pretrained("base")
    for name, texts in zip(("src", "tgt"), zip(*pairs, strict=True), strict=True):
        (tmp_path / name).write_text("\n".join(texts) + "\n")
    return lambda: type(model).from_pretrained("base")


@pytest.mark.parametrize("order", ["head first", "adapter first", "add_adapter"])
def test_the_head_trains_saves_and_loads_with_a_users_adapter(
    torch, base, tokenizer, pairs, arguments, order
):
    model, settings = base(), {"method": "fragments", "prefix": "say : "}
    task = "SEQ_2_SEQ_LM" if model.config.is_encoder_decoder else "CAUSAL_LM"
    config = peft.LoraConfig(task_type=task, target_modules="all-linear")
    if order == "adapter first":
        model = hf.add_tag_head(peft.get_peft_model(model, config), **settings)
    elif order == "head first":
        model = peft.get_peft_model(hf.add_tag_head(model, **settings), config)
    else:
        hf.add_tag_head(model, **settings).add_adapter(config)
    rows = [{"source": source, "target": target} for source, target in pairs]
    collator = hf.BioCopyCollator(tokenizer, model)
    trainer = hf.BioCopyTrainer(model, arguments(max_steps=3, learning_rate=1e-2), collator, rows)
    trainer.train()
    trainer.save_model("adapter")
    loaded = hf.load_biocopy("adapter")
    assert loaded.biocopy_head.weight.any() and torch.equal(
        loaded.biocopy_head.weight, model.biocopy_head.weight
    )
    assert loaded.config.biocopy == model.config.biocopy
    batch = {name: values for name, values in collator(rows[:2]).items() if name != "copy_labels"}
    plain = peft.PeftModel.from_pretrained(base(), "adapter")
    assert loaded(**batch).loss == model.eval()(**batch).loss == plain(**batch).loss != base()(**batch).loss


def test_the_commands(mwe, base, pairs, tmp_path, monkeypatch):
    schedule = "--epochs", 40, "--learning-rate", 1e-2, "--max-target-length", 9, "--prefix", "say : ", "-j1"
    mwe("train", "src", "tgt", "--base", "base", "-o", "adapter", "--lora", *schedule)
    assert not (tmp_path / "adapter/model.safetensors").exists()
    monkeypatch.chdir(tmp_path / "adapter")
    rows = list(map(json.loads, mwe("generate", ".", "../src", "--format", "jsonl").stdout.splitlines()))
    copied = [row["copy_spans"][0]["text"] for row in rows if row["copy_spans"]]
    assert len(copied) > len(pairs) / 2
    assert sum(row["output"].startswith("[") for row in rows) > len(pairs) / 2


def test_an_adapter_trains_on_and_is_the_same_each_time(mwe, torch, base, tmp_path):
    def train(start, name, *options):
        mwe("train", "src", "tgt", "--base", start, "-o", name, *QUICK, *options)
        return {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}

    assert train("base", "first", "--lora-rank", 2, "--min-span", 2) == train(
        "base", "again", "--lora-rank", 2, "--min-span", 2
    )
    assert "adapter_model.safetensors" in train("first", "more", "--lora")
    assert "model.safetensors" in train("first", "merged")
    first, *others = map(hf.load_biocopy, ("first", "more", "merged"))
    for model in others:
        assert model.config.biocopy["min_span"] == 2
        assert not torch.equal(model.biocopy_head.weight, first.biocopy_head.weight)
    train("first", "plain", "--lora", "--no-copy")
    assert "has no tag head" in mwe("generate", "plain", "src").stderr


def test_adapters_that_cannot_be_loaded(mwe, base, tmp_path):
    mwe("train", "src", "tgt", "--base", "base", "-o", "adapter", "--lora", *QUICK)
    shutil.rmtree("base")
    assert "adapter: cannot load its base model" in mwe("generate", "adapter", "src", code=1).stderr
    (tmp_path / "adapter/adapter_model.safetensors").rename("adapter/adapter_model.bin")
    with pytest.raises(InputError, match="has no adapter_model"):
        hf.load_biocopy("adapter")
