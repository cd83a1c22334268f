import random

import pytest

WORDS = "SpaceX launches Falcon 9 as NASA Orion from Florida on Monday and Boeing waits say : [ ]".split()


@pytest.fixture(scope="session", autouse=True)
def torch():
    pytest.importorskip("mwe_align.hf", reason="needs the extra model")
    import torch

    torch.set_num_threads(1)
    return torch


@pytest.fixture(scope="session")
def tokenizer(torch):
    """A token for each of WORDS, and BART's special tokens."""
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import PreTrainedTokenizerFast

    special = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    numbers = {word: number for number, word in enumerate([*special.values(), *WORDS])}
    words = Tokenizer(models.WordLevel(numbers, "<unk>"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    words.post_processor = processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", 2)])
    return PreTrainedTokenizerFast(tokenizer_object=words, **special)


@pytest.fixture(scope="session", params=["t5", "bart"])
def family(request):
    return request.param


@pytest.fixture(scope="session")
def tiny(family, torch, tokenizer):
    """Makes a model with random weights, the same each time."""
    import transformers

    def make(size=None, **changes):
        common = {"vocab_size": size or len(tokenizer), "d_model": 32, "pad_token_id": 1, "eos_token_id": 2}
        if family == "t5":
            shape = {"d_kv": 8, "d_ff": 64, "num_layers": 1, "num_heads": 4, "dropout_rate": 0.0}
            shape |= {"decoder_start_token_id": 1}
        else:
            sizes = {"layers": 1, "attention_heads": 4, "ffn_dim": 64}
            shape = {f"{side}_{name}": sizes[name] for side in ("encoder", "decoder") for name in sizes}
            shape |= {"dropout": 0.0, "init_std": 0.2, "forced_eos_token_id": None}
        torch.manual_seed(0)
        config = transformers.AutoConfig.for_model(family, **common | shape | changes)
        return transformers.AutoModelForSeq2SeqLM.from_config(config).eval()

    return make


@pytest.fixture(scope="session")
def restless(torch, tiny):
    """Makes a model whose random head uses every tag, so that only the mask keeps its spans in the source."""
    from mwe_align.hf import add_tag_head

    def make(**changes):
        model = add_tag_head(tiny(**changes))
        with torch.no_grad():
            model.biocopy_head.weight.normal_(std=0.2)
            model.biocopy_head.bias.copy_(torch.tensor([0.0, 1.0, 1.5]))
        return model

    return make


@pytest.fixture(scope="session")
def pairs():
    """Each target quotes the start of its source."""
    rng = random.Random(0)
    sources = [rng.sample(WORDS[:14], rng.randint(3, 8)) for _ in range(64)]
    return [(" ".join(words), " ".join(["[", *words[:3], "]"])) for words in sources]


@pytest.fixture(scope="session")
def tiny_decoder(torch, tokenizer):
    """Makes a decoder-only model with random weights, the same each time."""
    import transformers

    def make(family="llama", tokenizer=tokenizer):
        shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 64}
        ids = {"eos_token_id": tokenizer.eos_token_id, "bos_token_id": 0}
        torch.manual_seed(0)
        config = transformers.AutoConfig.for_model(
            family, vocab_size=len(tokenizer), initializer_range=0.2, **shape, **ids
        )
        return transformers.AutoModelForCausalLM.from_config(config).eval()

    return make


@pytest.fixture
def arguments(tmp_path):
    from transformers import Seq2SeqTrainingArguments

    quiet = {"use_cpu": True, "report_to": "none", "save_strategy": "no", "disable_tqdm": True}
    return lambda **options: Seq2SeqTrainingArguments(tmp_path, **quiet | options)
