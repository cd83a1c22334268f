import functools
import json
import re
from pathlib import Path

import pytest

from mwe_align import InputError

hf = pytest.importorskip("mwe_align.hf", reason="needs the extra model")

T5, GPT2, CHAT = "google-t5/t5-small", "openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"
SOURCES = [["Giuliani (of Malmö) paid 1,500 euros.", "Dvořák didn't"], ["基础建设 costs 9f86d081884c7d65"]]
SEARCHES = [
    {},
    {"do_sample": True, "num_return_sequences": 3},
    {"num_beams": 3, "num_return_sequences": 2},
    {"num_beams": 2, "no_repeat_ngram_size": 1},
]


@functools.cache
def load(name):
    import transformers
    from tokenizers import Tokenizer, decoders, models, normalizers

    if name == "bytes":
        return transformers.ByT5Tokenizer()
    if name != "byte fallback":
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        return tokenizer
    pieces = ["<unk>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256)), "▁", "a", '"', '▁"']
    backend = Tokenizer(
        models.BPE(
            dict(zip(pieces, range(999), strict=False)), [("▁", '"')], unk_token="<unk>", byte_fallback=True
        )
    )
    backend.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    steps = decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(" ", 1)
    backend.decoder = decoders.Sequence(list(steps))
    return transformers.PreTrainedTokenizerFast(tokenizer_object=backend, eos_token="</s>", pad_token="</s>")


def passes(torch, tokenizer, sources, text, prompt="Say:", **marks):
    """Whether the mask allows the tokenizer's own ids for the text."""
    mask = hf.QuoteLogitsProcessor(tokenizer, sources, **marks)
    tokens = tokenizer(prompt, add_special_tokens=False).input_ids
    for token in tokenizer(text, add_special_tokens=False).input_ids:
        if mask(torch.tensor([tokens]), torch.zeros(1, len(tokenizer)))[0, token].isinf():
            return False
        tokens.append(token)
    return True


@pytest.mark.parametrize("name", [T5, GPT2, CHAT, "bytes", "byte fallback"])
@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ('He ("Giuliani") said "paid 1,500 euros.", and "(of Malmö)".', True),
        ('Anything at all, " paid" too', True),
        ('"paid "', False),
        ('"("', False),
        ('"paid 1,501"', False),
        ('"paid 1"', False),
        ('"uliani"', False),
        ('"Giul"', False),
        ('"euros. Dv', False),
        ('""', False),
    ],
)
def test_what_may_stand_between_the_marks(torch, name, text, allowed):
    assert passes(torch, load(name), SOURCES[0], text) == allowed


@pytest.mark.parametrize("name", [GPT2, CHAT, "bytes", "byte fallback"])
def test_characters_and_marks_of_several_tokens(torch, name):
    check = functools.partial(passes, torch, load(name), "基础建设’s", opener="「", closer="」")
    assert check('他说"好"「础建」。') and not check("「建础」") and not check("「基基」")


def test_a_tokenizer_of_whole_words(torch, tokenizer):
    check = functools.partial(passes, torch, tokenizer, "SpaceX launches Falcon", opener="[", closer="]")
    assert check("NASA [ launches Falcon ] waits") and not check("[ SpaceX Falcon ]")


def test_only_a_prompt_that_ends_with_the_opener_starts_inside(torch):
    check = functools.partial(passes, torch, load(GPT2), SOURCES[0])
    assert check('paid" so', prompt='Say "') and not check("anything", prompt='Say "')
    assert check("anything", prompt='A 5" nail:')


@pytest.mark.parametrize("search", SEARCHES, ids=str)
@pytest.mark.parametrize("name", [T5, GPT2])
def test_every_closed_quote_of_a_random_model_is_in_its_own_sources(torch, tiny_decoder, name, search):
    import transformers

    tokenizer, prompts = load(name), ['Quote it now, please: "', 'Quote: "']
    if name == T5:
        config = transformers.T5Config(
            vocab_size=len(tokenizer), d_model=16, num_layers=1, decoder_start_token_id=0
        )
        model, batch = (
            transformers.T5ForConditionalGeneration(config).eval(),
            tokenizer(prompts, padding=True),
        )
        batch["decoder_input_ids"] = [[0, *tokenizer('"').input_ids[:-1]]] * 2
    else:
        model, batch = (
            tiny_decoder(tokenizer=tokenizer),
            tokenizer(prompts, padding=True, padding_side="left"),
        )
    batch = {key: torch.tensor(values) for key, values in batch.items()}
    marks = [token for piece, token in tokenizer.get_vocab().items() if '"' in piece]

    def favour_marks(_, scores):
        return scores.index_add(1, torch.tensor(marks), torch.full((len(scores), len(marks)), 9.0))

    mask, quotes = hf.QuoteLogitsProcessor(tokenizer, SOURCES), []
    for _ in "12":  # it may serve another call
        outputs = model.generate(**batch, **search, logits_processor=[favour_marks, mask], max_new_tokens=16)
        for row, text in enumerate(tokenizer.batch_decode(outputs, skip_special_tokens=True)):
            for quote in text.split('"')[1:-1:2]:
                quotes.append(re.compile(rf"(?<![A-Za-z0-9]){re.escape(quote.strip())}(?![A-Za-z0-9])"))
                assert quote.strip() and any(map(quotes[-1].search, SOURCES[2 * row // len(outputs)]))
    assert len(quotes) >= 4


def test_a_model_that_wants_to_stop_closes_its_quote(torch):
    tokenizer = load(GPT2)
    mask, tokens = hf.QuoteLogitsProcessor(tokenizer, "one two"), tokenizer('"one').input_ids
    scores = torch.zeros(1, len(tokenizer))
    scores[0, [tokenizer.eos_token_id, *tokenizer(" two").input_ids]] = torch.tensor([9.0, 3.0])
    mask(torch.tensor([tokens[:1]]), scores)
    assert tokenizer.decode(mask(torch.tensor([tokens]), scores).argmax()) == '"'


def test_sources_that_do_not_fit(torch):
    with pytest.raises(InputError, match="for each row"):
        hf.QuoteLogitsProcessor(load(GPT2), ["a", ["b"]])
    with pytest.raises(InputError, match="sources for 2 rows"):
        hf.QuoteLogitsProcessor(load(GPT2), SOURCES)(torch.ones(3, 1, dtype=torch.long), torch.zeros(3, 9))


@pytest.mark.parametrize("name", [T5, GPT2, CHAT])
def test_the_command_with_a_model_from_the_hub(mwe, name):
    rows = [
        {"passage": ["Nothing else.", "The bridge opened in 1932."], "question": "When did the bridge open?"},
        {"passage": "The tower is 300 metres tall. " * 9, "question": "How tall is the tower?"},
        {"passage": "", "question": ""},
    ]
    options = (
        "--quotes",
        "--source-field",
        "passage",
        "--prompt",
        r'{passage}\n{question} Quote the answer: "',
    )
    limits = "--max-source-length", 64, "--max-target-length", 14, "--format", "jsonl"
    result = mwe("generate", name, "-", *options, *limits, stdin="\n".join(map(json.dumps, rows)))
    first, second, empty = map(json.loads, result.stdout.splitlines())
    span = first["copy_spans"][0]
    assert first["output"].startswith(f'"{span["text"]}"') and second["output"].startswith('"')
    assert span["text"] == first["passage"][span["source"]][slice(*span["source_chars"])]
    assert not empty["output"] and "1 of 2 prompts have a field cut" in result.stderr


def test_the_lines_in_the_docs(tiny_decoder):
    page = (Path(__file__).parents[2] / "docs/guides/quotes.md").read_text("utf-8")
    script = {"model": tiny_decoder(tokenizer=load(GPT2)), "tokenizer": load(GPT2)}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], script)
    quote = load(GPT2).decode(script["output"][0]).split('"')[1].strip()
    assert quote and any(quote in passage for passage in script["passages"])
