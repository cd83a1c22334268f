"""Models such as mBART, whose texts carry a token for their language."""

import json

import pytest

transformers = pytest.importorskip("transformers", reason="needs the extra model")

PAIR = json.dumps({"source": "a b", "target": "b a"})
QUICK = "--max-steps", 1, "--max-target-length", 4, "-j1"


@pytest.fixture(params=["MBartTokenizer", "MBart50Tokenizer"])
def tokenizer(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    from transformers.models.mbart50.tokenization_mbart50 import FAIRSEQ_LANGUAGE_CODES

    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", "▁a", "▁b", *FAIRSEQ_LANGUAGE_CODES, "<mask>"]
    tokenizer = getattr(transformers, request.param)(vocab=[(piece, 0.0) for piece in pieces])
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 16}
    shape = {f"{side}_{name}": sizes[name] for side in ("encoder", "decoder") for name in sizes}
    config = transformers.MBartConfig(
        vocab_size=len(tokenizer), d_model=16, decoder_start_token_id=2, **shape
    )
    transformers.MBartForConditionalGeneration(config).save_pretrained("base")
    tokenizer.save_pretrained("base")
    return tokenizer


@pytest.mark.parametrize("how", ["flags", "saved"])
def test_labels_and_outputs_carry_the_target_language(mwe, tokenizer, how):
    flags = ["--source-lang", "fr_XX", "--target-lang", "de_DE"]
    tokenizer.src_lang, tokenizer.tgt_lang = flags[1::2]
    if how == "saved":
        tokenizer.save_pretrained("base")
        flags = []
    row = json.loads(
        mwe("bio-tag", "-", "--tokenizer", "hf:base", "--format", "jsonl", *flags, stdin=PAIR).stdout
    )
    expected = tokenizer("a b", text_target="b a")
    assert (row["input_ids"], row["labels"]) == (expected.input_ids, expected.labels)

    mwe("train", "-", "--base", "base", "-o", "model", *QUICK, *flags, stdin=PAIR)
    assert transformers.AutoTokenizer.from_pretrained("model")("a b", text_target="b a") == expected
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained("model")
    output = model.generate(**tokenizer("a b", return_tensors="pt"), max_new_tokens=3)[0].tolist()
    taught = model.prepare_decoder_input_ids_from_labels(
        tokenizer(text_target="b a", return_tensors="pt").input_ids
    )
    start = taught[0].tolist().index(tokenizer.convert_tokens_to_ids("de_DE")) + 1
    assert output[:start] == taught[0, :start].tolist()


def test_a_missing_or_wrong_code(mwe, tokenizer):
    train = "train", "-", "--base", "base", "-o", "model", *QUICK
    for command in train, ("bio-tag", "-", "--tokenizer", "hf:base"):
        assert "such as de_DE" in mwe(*command, "--target-lang", "de", stdin=PAIR, code=1).stderr
    assert "targets are marked as en_XX" in mwe(*train, stdin=PAIR).stderr
