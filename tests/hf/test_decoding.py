import gc

import pytest

from mwe_align import InputError, allowed_tokens, bio_tags
from mwe_align.spans.labels import METHODS

hf = pytest.importorskip("mwe_align.hf", reason="needs the extra model")

FIGURE_1 = "SpaceX launches Falcon 9 as NASA launches Orion"
SEARCHES = {
    "greedy": {},
    "sampling": {"do_sample": True, "num_return_sequences": 2},
    "beams": {"num_beams": 4, "num_return_sequences": 3},
    "beams with bans": {"num_beams": 3, "no_repeat_ngram_size": 2, "min_length": 6, "forced_bos_token_id": 0},
    "no cache": {"num_beams": 2, "use_cache": False},
}


@pytest.fixture
def steps(torch, tiny):
    """Feeds a processor the given tags and tokens, and returns the ids that it allowed at each step."""

    def run(tokenizer, source, tags, target, banned=(), **settings):
        model = hf.add_tag_head(tiny(len(tokenizer)), **settings)
        mask, allowed = hf.BioCopyLogitsProcessor(model, tokenizer, [source], tag_rule="paper"), []
        for place, tag in enumerate(tags):
            model.biocopy_head.bias.data = torch.tensor([float(tag == each) for each in "OBI"])
            model.get_output_embeddings()(torch.ones(1, 1, 32))
            scores = torch.zeros(1, len(tokenizer))
            if place == len(tags) - 1:
                scores[0, list(banned)] = -torch.inf
            scores = mask(torch.tensor([[1, *target[:place]]]), scores)
            allowed.append(set(scores[0].isfinite().nonzero().flatten().tolist()))
        return allowed

    return run


@pytest.mark.parametrize(
    ("tags", "emitted", "banned", "allowed"),
    [
        ("BII", "SpaceX launches", "", "Falcon"),
        ("BI", "launches", "", "Falcon Orion"),
        ("BBI", "SpaceX launches", "", "Falcon Orion"),
        ("B", "", "", FIGURE_1),
        ("O", "", "", None),
        ("BI", "Orion", "", FIGURE_1),
        ("BI", "Falcon", "9", FIGURE_1),
        ("BI", "Falcon", FIGURE_1, None),
    ],
)
def test_the_papers_figure_and_the_fallbacks(steps, tokenizer, tags, emitted, banned, allowed):
    def ids(text):
        return tokenizer.convert_tokens_to_ids(text.split())

    found = steps(tokenizer, tokenizer(f"{FIGURE_1} unknown").input_ids, tags, ids(emitted), ids(banned))
    assert found[-1] == set(ids(allowed) if allowed else range(len(tokenizer))) - set(ids(banned))


def test_the_prompt_cannot_be_copied(steps, tokenizer):
    (allowed,) = steps(tokenizer, tokenizer("say : NASA").input_ids, "B", [], prefix="say : ")
    assert tokenizer.convert_ids_to_tokens(list(allowed)) == ["NASA"]


@pytest.mark.parametrize("method", METHODS)
def test_the_processor_equals_the_plain_mask(steps, tokenizer, pairs, method):
    for (first, _), (second, _) in zip(pairs[:5], pairs[5:], strict=False):
        source, target = (
            tokenizer(text).input_ids[:-1] for text in (f"{first} {second}", f"{second} {first}")
        )
        tags, start = bio_tags(source, target, method=method), 0
        for place, allowed in enumerate(steps(tokenizer, source, tags, target)):
            assert allowed == (allowed_tokens(source, tags[place], target[start:place]) or allowed)
            assert target[place] in allowed
            start = start if tags[place] == "I" else place


@pytest.mark.parametrize("name", ["google-t5/t5-small", "facebook/bart-large-cnn"])
def test_real_subwords_pass_the_mask_under_their_labels(steps, tiny, name):
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name)
    row = tokenizer("They flew to Paris via Reykjavik", text_target="Paris via Reykjavik, they say")
    collate = hf.BioCopyCollator(tokenizer, hf.add_tag_head(tiny(len(tokenizer))))
    tags = "".join("OBI"[tag] for tag in collate([row])["copy_labels"][0])
    assert tags.lstrip("O").startswith("BIII")
    assert all(map(set.__contains__, steps(tokenizer, row.input_ids, tags, row.labels), row.labels))


def generate(model, tokenizer, sources, tag_rule="paper", **search):
    batch = tokenizer(sources, padding=True, return_tensors="pt")
    mask = hf.BioCopyLogitsProcessor(model, tokenizer, batch.input_ids, tag_rule=tag_rule)
    outputs = model.generate(**batch, logits_processor=[mask], max_length=12, **search)
    return outputs.tolist(), mask.copied_spans(outputs)


@pytest.mark.parametrize("search", SEARCHES)
def test_each_token_obeys_the_tag_that_its_own_history_predicts(torch, restless, tokenizer, pairs, search):
    """The tags are worked out anew from a full forward pass, which knows nothing of rows or beams."""
    model, sources = restless(), [source for source, _ in pairs[:8]]
    outputs, spans = generate(model, tokenizer, sources, **SEARCHES[search])
    for row, (output, copied) in enumerate(zip(outputs, spans, strict=True)):
        source = tokenizer(sources[row * len(sources) // len(outputs)]).input_ids
        for span in copied:
            assert output[span.output_start : span.output_end] == source[span.source_start : span.source_end]
        if "bans" not in search:
            assert [list(span[:2]) for span in copied] == replay(torch, model, source, output)
    assert any(span.output_end - span.output_start > 1 for copied in spans for span in copied)


def replay(torch, model, source, output):
    states, spans, run = [], [], []
    with model.get_output_embeddings().register_forward_pre_hook(lambda _, given: states.extend(given[0][0])):
        model(torch.tensor([source]), decoder_input_ids=torch.tensor([output]))
    for place, (state, token) in enumerate(zip(states, output[1:], strict=False), 1):
        tag = "OBI"[model.biocopy_head(state)[: 3 if run else 2].argmax()]
        if tag == "I" and (following := allowed_tokens(source[:-1], "I", run)):
            assert token in following
            run.append(token)
            spans[-1][1] += 1
        elif tag == "O":
            run = []
        else:
            assert token in source[:-1]
            run = [token]
            spans.append([place, place + 1])
        if token == 2:
            break
    return spans


@pytest.mark.parametrize(
    ("head", "likely", "allowed"),
    [
        ([0, 0, 3], {"launches": 0.5, "</s>": 0.5}, "launches"),
        ([0, 0, 3], {"launches": 0.06, "</s>": 0.94}, "launches"),
        ([0, 0, 3], {"launches": 0.04, "</s>": 0.96}, None),
        ([0, 2, 3], {"launches": 0.1, "Orion": 0.4, "</s>": 0.5}, FIGURE_1),
    ],
)
def test_the_joint_rule_weighs_the_head_against_the_model(torch, tiny, tokenizer, head, likely, allowed):
    model, ids = hf.add_tag_head(tiny()), tokenizer.convert_tokens_to_ids
    mask = hf.BioCopyLogitsProcessor(model, tokenizer, [tokenizer(FIGURE_1).input_ids])
    for tokens, bias, shares in ([1], [0, 9, 0], {"SpaceX": 1}), ([1, ids("SpaceX")], head, likely):
        model.biocopy_head.bias.data = torch.tensor(bias).float()
        model.get_output_embeddings()(torch.ones(1, 1, 32))
        scores = torch.full((1, len(tokenizer)), -20.0)
        scores[0, ids(list(shares))] = torch.tensor(list(shares.values())).log() + 5
        masked = mask(torch.tensor([tokens]), scores)[0]
    kept = sorted(set(ids(allowed.split()))) if allowed else list(range(len(tokenizer)))
    assert masked.isfinite().nonzero().flatten().tolist() == kept
    assert torch.equal(masked[kept], scores[0, kept])


@pytest.mark.parametrize("tag_rule", ["joint", "paper"])
@pytest.mark.parametrize("search", ["greedy", "beams", "beams with bans"])
def test_a_batch_equals_its_sources_one_by_one(restless, tokenizer, pairs, search, tag_rule):
    def results(sources):
        outputs, spans = generate(model, tokenizer, sources, tag_rule, **SEARCHES[search])
        return list(zip(tokenizer.batch_decode(outputs, skip_special_tokens=True), spans, strict=True))

    model, sources = restless(), [source for source, _ in pairs[:5]] + [""]
    assert results(sources) == [each for source in sources for each in results([source])]


@pytest.mark.parametrize("shard_size", ["1GB", "20KB"])
def test_a_saved_model_reloads_and_opens_in_plain_transformers(
    torch, restless, tokenizer, pairs, tmp_path, shard_size
):
    from transformers import AutoModelForSeq2SeqLM

    model, sources = restless(), [source for source, _ in pairs[:5]]
    model.save_pretrained(tmp_path, max_shard_size=shard_size)
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".safetensors"}
    assert generate(hf.load_biocopy(tmp_path), tokenizer, sources) == generate(model, tokenizer, sources)
    row = tokenizer(sources[0], text_target=sources[1], return_tensors="pt")
    assert torch.equal(AutoModelForSeq2SeqLM.from_pretrained(tmp_path)(**row).logits, model(**row).logits)


def test_models_that_cannot_be_loaded(restless, tiny, tmp_path):
    newer, headless = restless(), restless()
    newer.config.biocopy["format_version"] = 2
    del headless.biocopy_head
    for model, message in (newer, "upgrade"), (headless, "without its tag head"), (tiny(), "has no tag head"):
        model.save_pretrained(tmp_path / message)
        with pytest.raises(InputError, match=f"{message}: .*{message}"):
            hf.load_biocopy(tmp_path / message)


def test_a_processor_serves_one_batch_and_leaves_no_hook(restless, tokenizer):
    model, batch = restless(), tokenizer([FIGURE_1, FIGURE_1], return_tensors="pt")
    masks = [hf.BioCopyLogitsProcessor(model, tokenizer, batch.input_ids)]
    first, again = (model.generate(**batch, logits_processor=masks, max_length=9).tolist() for _ in "12")
    assert first == again
    with pytest.raises(InputError, match="for each batch"):
        model.generate(batch.input_ids[:1], logits_processor=masks, max_length=9)
    masks.clear()
    gc.collect()
    assert not model.get_output_embeddings()._forward_pre_hooks
