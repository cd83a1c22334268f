import re
from pathlib import Path

import pytest

from mwe_align import InputError

hf = pytest.importorskip("mwe_align.hf", reason="needs the extra model")


@pytest.fixture
def rows(tokenizer, pairs):
    """Targets differ in length, so that a mean of batch means is not the mean over tokens."""
    return [
        dict(tokenizer(source, text_target=target + " and" * (number % 5)))
        for number, (source, target) in enumerate(pairs)
    ]


@pytest.fixture
def trainer(tiny, tokenizer, rows, arguments):
    def make(tag_weight=1.0, model=None, **options):
        model = model or hf.add_tag_head(tiny())
        collator = hf.BioCopyCollator(tokenizer, model)
        return hf.BioCopyTrainer(model, arguments(**options), collator, rows, tag_weight=tag_weight)

    return make


def test_the_collator_pads_given_labels_and_makes_missing_ones(tiny, tokenizer, monkeypatch):
    collate = hf.BioCopyCollator(tokenizer, hf.add_tag_head(tiny(), method="fragments"))
    given = {**tokenizer("NASA", text_target="NASA"), "copy_labels": [0, 0], "source": "NASA"}
    missing = tokenizer("on Monday from Florida", text_target="from Florida on Monday")
    assert collate([given, missing])["copy_labels"].tolist() == [[0, 0, -100, -100, -100], [1, 2, 1, 2, 0]]
    monkeypatch.setattr(tokenizer, "padding_side", "left")
    assert collate([given, missing])["copy_labels"][0].tolist() == [-100, -100, -100, 0, 0]
    with pytest.raises(InputError, match="1 copy_labels for 2 labels"):
        collate([given | {"copy_labels": [0]}])


@pytest.mark.parametrize("smoothing", [0.0, 0.2])
def test_the_loss_is_equation_3(torch, trainer, restless, rows, smoothing):
    made = trainer(2.0, restless(), label_smoothing_factor=smoothing)
    batch, states = made.data_collator(rows[:4]), []
    with made.model.get_output_embeddings().register_forward_pre_hook(lambda _, given: states.extend(given)):
        logits = made.model(batch.input_ids, batch.attention_mask, labels=batch.labels).logits
    entropy = torch.nn.functional.cross_entropy
    token_loss = entropy(logits.mT, batch.labels, label_smoothing=smoothing)
    tag_loss = entropy(made.model.biocopy_head(states[0]).mT, batch.copy_labels)
    assert made.compute_loss(made.model, batch).item() == pytest.approx((token_loss + 2 * tag_loss).item())


@pytest.mark.parametrize("smoothing", [0.0, 0.2])
def test_accumulating_gradients_equals_a_larger_batch(torch, trainer, smoothing):
    def weights(size, accumulated):
        plain_steps = {"optim": "sgd", "learning_rate": 0.1, "max_grad_norm": 0, "max_steps": 2}
        batches = {"per_device_train_batch_size": size, "gradient_accumulation_steps": accumulated}
        made = trainer(**plain_steps, **batches, label_smoothing_factor=smoothing)
        made.train()
        assert made.model.biocopy_head.weight.any()
        return made.model.state_dict()

    torch.testing.assert_close(weights(2, 4), weights(8, 1), atol=1e-5, rtol=1e-4)


def test_the_tag_loss_falls_and_evaluation_decodes_under_the_mask(torch, trainer, rows):
    made = trainer(max_steps=60, learning_rate=1e-2, logging_steps=10, predict_with_generate=True)
    made.train()
    losses = [entry["tag_loss"] for entry in made.state.log_history if "tag_loss" in entry]
    assert losses[-1] < losses[0] / 2
    made.model.biocopy_head.bias.data = torch.tensor([0.0, 1e3, 0.0])
    outputs = made.predict(rows[:4], max_length=6).predictions
    for row, output in zip(rows[:4], outputs, strict=True):
        assert set(output[1:6]) <= set(row["input_ids"][:-1])


def test_a_trainer_needs_the_head_and_the_collator(tiny, arguments):
    with pytest.raises(InputError, match="no tag head"):
        hf.BioCopyTrainer(tiny(), arguments())
    with pytest.raises(InputError, match="needs data_collator"):
        hf.BioCopyTrainer(hf.add_tag_head(tiny()), arguments())


def test_the_lines_in_the_docs(tiny, tokenizer, rows, arguments, tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/guides/biocopy.md").read_text("utf-8")
    code = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    monkeypatch.chdir(tmp_path)
    script = {"model": tiny(), "tokenizer": tokenizer, "train_dataset": rows, "args": arguments(max_steps=2)}
    exec(code, script)
    assert len([line for line in code.splitlines() if line]) <= 10
    assert script["model"].biocopy_head.weight.any() and len(script["output"]) == 1


def test_a_head_keeps_the_settings_that_are_not_given(tiny):
    model = hf.add_tag_head(tiny(), method="fragments", ignore_case=True, prefix="say : ")
    before, head = dict(model.config.biocopy), model.biocopy_head
    assert hf.add_tag_head(model).config.biocopy == before and model.biocopy_head is head
    assert hf.add_tag_head(model, ignore_case=False).config.biocopy == before | {"ignore_case": False}


def test_the_accuracy_for_each_tag(torch, trainer, rows):
    made = trainer()
    made.model.biocopy_head.bias.data = torch.tensor([0.0, 1.0, 0.0])
    figures = made.evaluate(rows)
    assert [figures[f"eval_tag_accuracy_{tag}"] for tag in "OBI"] == [0, 1, 0]
