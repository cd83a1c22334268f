import json

import pytest

from mwe_align import InputError

hf = pytest.importorskip("mwe_align.hf", reason="needs the extra model")

CHAT = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def chat():
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(CHAT)


def test_every_form_of_row_gives_one_batch(tiny_decoder, tokenizer):
    collate = hf.BioCopyCollator(tokenizer, hf.add_tag_head(tiny_decoder()))
    source, target = tokenizer(["SpaceX launches Falcon", "[ launches Falcon"]).input_ids
    rows = [
        {"input_ids": source, "labels": target},
        {"input_ids": source, "labels": target[:-1], "copy_labels": [0, 1, 2]},
        {"input_ids": source + target, "labels": [-100] * 4 + target},
        {"input_ids": [1, *source, *target], "labels": [-100] * 5 + target, "attention_mask": [0] + [1] * 8},
        {"source": "SpaceX launches Falcon", "target": "[ launches Falcon"},
    ]
    batch = collate([*rows, {"source": "NASA", "target": "NASA"}])
    assert batch.input_ids[:-1].tolist() == [source + target] * 5
    assert batch.labels[:-1].tolist() == [[-100] * 4 + target] * 5
    assert batch.copy_labels.tolist() == [[-100] * 4 + [0, 1, 2, 0]] * 5 + [[-100, -100, 1, 0] + [-100] * 4]
    assert batch.attention_mask[-1].tolist() == [1] * 4 + [0] * 4
    with pytest.raises(InputError, match="several turns"):
        collate([{"input_ids": [5, 6, 7, 8], "labels": [-100, 6, -100, 8]}])


def test_the_chat_template_is_used_and_never_copied(tiny_decoder, chat):
    collate = hf.BioCopyCollator(chat, hf.add_tag_head(tiny_decoder(tokenizer=chat), method="fragments"))
    turns = [
        {"role": "user", "content": "Go to Paris"},
        {"role": "assistant", "content": "helpful assistant Paris"},
    ]
    batch = collate([{"source": turns[0]["content"], "target": turns[1]["content"]}])
    assert chat.decode(batch.input_ids[0]) + "\n" == chat.apply_chat_template(turns, tokenize=False)
    assert chat.decode(batch.labels[batch.labels >= 0]) == "helpful assistant Paris<|im_end|>"
    assert chat.decode(batch.labels[batch.copy_labels > 0]) == " Paris"


def test_the_loss_is_on_the_target_and_each_state_predicts_the_next_tag(
    torch, tiny_decoder, tokenizer, arguments
):
    model, states = hf.add_tag_head(tiny_decoder()), []
    model.biocopy_head.weight.data.normal_()
    trainer = hf.BioCopyTrainer(model, arguments(), hf.BioCopyCollator(tokenizer, model))
    batch = trainer.data_collator([{"source": "SpaceX launches Falcon", "target": "[ launches Falcon"}])
    with model.lm_head.register_forward_pre_hook(lambda _, given: states.extend(given)):
        logits = model(batch.input_ids).logits[0, 3:-1]
    entropy = torch.nn.functional.cross_entropy
    tag_loss = entropy(model.biocopy_head(states[0][0, 3:-1]), torch.tensor([0, 1, 2, 0]))
    expected = entropy(logits, batch.input_ids[0, 4:]) + tag_loss
    assert trainer.compute_loss(model, batch).item() == pytest.approx(expected.item())


def test_evaluation_continues_the_prompts_under_the_mask(torch, tiny_decoder, tokenizer, pairs, arguments):
    model, rows = hf.add_tag_head(tiny_decoder()), [dict(tokenizer(s, text_target=t)) for s, t in pairs[:4]]
    model.biocopy_head.bias.data = torch.tensor([0.0, 1e3, 0.0])
    trainer = hf.BioCopyTrainer(
        model, arguments(predict_with_generate=True), hf.BioCopyCollator(tokenizer, model)
    )
    result = trainer.predict(rows, max_length=6)
    assert result.label_ids.tolist() == [row["labels"] for row in rows]
    for row, output in zip(rows, result.predictions, strict=True):
        assert len(output) == 6 and set(output) <= set(row["input_ids"][:-1])


@pytest.mark.parametrize("family", ["llama", "gpt2"])
def test_a_model_learns_to_copy_and_a_batch_equals_its_rows(
    mwe, tiny_decoder, tokenizer, pairs, tmp_path, family
):
    base, model = tmp_path / "base", tmp_path / "model"
    tiny_decoder(family).save_pretrained(base)
    tokenizer.save_pretrained(base)
    table = "".join(json.dumps({"source": source, "target": target}) + "\n" for source, target in pairs)
    schedule = "--epochs", 60, "--learning-rate", 1e-2, "--prefix", "say : ", "--max-target-length", 9, "-j1"
    mwe("train", "-", "--base", base, "-o", model, *schedule, stdin=table)
    options = "generate", model, "-", "--source-field", "source", "--format", "jsonl", "--beams", 2
    together = mwe(*options, stdin=table).stdout
    assert together == mwe(*options, "--batch-size", 1, stdin=table).stdout
    right = [row for row in map(json.loads, together.splitlines()) if row["output"] == row["target"]]
    assert len(right) > len(pairs) / 2
    for row in right:
        text = row["output"][2:-2]
        assert row["copy_spans"] == [
            {"text": text, "source_chars": [0, len(text)], "output_chars": [2, 2 + len(text)]}
        ]


def test_a_long_source_is_cut_inside_its_template(tiny_decoder, chat):
    from mwe_align.hf.encoding import layout_of, subwords_of
    from mwe_align.hf.head import CopySettings

    subwords = subwords_of(chat, CopySettings(), layout_of(tiny_decoder(tokenizer=chat), chat), 40)
    (tokens,) = subwords.encode_sources(["word " * 99])
    assert len(tokens.ids) == 40 and chat.decode(tokens.ids).endswith(
        "word<|im_end|>\n<|im_start|>assistant\n"
    )
