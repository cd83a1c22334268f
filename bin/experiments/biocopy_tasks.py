"""The data, models and measures of each experiment that biocopy.py runs."""

import json
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from types import SimpleNamespace

import transformers
from rouge_score.rouge_scorer import RougeScorer
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, processors, trainers

Row = dict

T5 = "google-t5/t5-small"
SPECIAL = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
SIZES = {"layers": 2, "attention_heads": 4, "ffn_dim": 512}
SMALL = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in SIZES.items()}
SMALL |= {"d_model": 128, "max_position_embeddings": 256, "forced_eos_token_id": None}
SMALL["init_std"] = 0.06  # from the usual 0.02, a model this narrow did not learn to copy


@dataclass(frozen=True)
class Experiment:
    """A plain model and a masked one, made alike from each seed and scored on the same rows."""

    rows: dict[str, list[Row]]  # "test", and for a model that trains, "validation" and those of each stage
    measures: Sequence[str]
    count: Callable[[Row], list[float]]  # each measure's numerator and denominator, for one output
    base: str | Callable[[int, Path], None]  # a name on the Hub, or what saves a seed's first model
    stages: dict[str, str] = field(default_factory=dict)  # flags of `mwe train`; the last stage is "train"
    labels: str = ""
    decoding: Sequence[str] = ()
    seeds: int = 1
    floor: Callable[[Row], str] | None = None  # an output that needs no model


def read_rows(path: Path) -> list[Row]:
    return list(map(json.loads, path.read_bytes().splitlines()))


def save_untrained(tokenizer: Tokenizer, family: str, changes: dict, seed: int, folder: Path) -> None:
    """Save an encoder-decoder with random weights."""
    tokenizer.post_processor = processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", 1)])
    ids = {"pad_token_id": 0, "bos_token_id": 0, "decoder_start_token_id": 0, "eos_token_id": 1}
    config = transformers.AutoConfig.for_model(
        family, vocab_size=tokenizer.get_vocab_size(), **ids, **SMALL, **changes
    )
    transformers.set_seed(seed)
    transformers.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **SPECIAL).save_pretrained(folder)


def save_t5(seed: int, folder: Path) -> None:
    """Without dropout, which is of little use in so few passes, and slow on a CPU."""
    transformers.AutoModelForSeq2SeqLM.from_pretrained(T5, dropout_rate=0.0).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(T5).save_pretrained(folder)


# Relations: the paper's Tables 3 and 4


def read_triples(stem: Path) -> list[Row]:
    """Each distinct sentence and its distinct triples, with `/people/person/place_lived` as `place lived`."""
    sources, targets = (stem.with_suffix(end).read_text("utf-8").splitlines() for end in (".src", ".tgt"))
    found: dict[str, dict[str, None]] = {}
    for source, target in zip(sources, targets, strict=True):
        for head, tail, relation in (triple.strip().split(" ; ") for triple in target.split(" | ")):
            name = relation.rpartition("/")[2].replace("_", " ")
            found.setdefault(source, {})[f"{head}; {tail}; {name}"] = None
    return [{"source": source, "target": " | ".join(triples)} for source, triples in found.items()]


def parse_triples(text: str) -> set[tuple[str, ...]]:
    """A malformed triple stays, and so counts against precision."""
    triples = filter(str.strip, text.split("|"))
    return {tuple(" ".join(part.split()) for part in triple.split(";")) for triple in triples}


def count_triples(row: Row) -> list[float]:
    gold, found = parse_triples(row["target"]), parse_triples(row["output"])
    wanted, written = ({entity for triple in each for entity in triple[:2]} for each in (gold, found))
    invented = [entity for entity in written if f" {entity} " not in f" {row['source']} "]
    counts = [2 * len(gold & found), len(gold) + len(found), len(invented), len(written)]
    for length in 1, 2, 3:
        entities = {entity for entity in wanted if min(len(entity.split()), 3) == length}
        counts += [len(entities - written), len(entities)]
    return counts


def relations(pairs: Path) -> Experiment:
    train = read_triples(pairs / "nyt24-dev")
    seen = {row["source"] for row in train}
    unseen = [row for row in read_triples(pairs / "nyt24-test") if row["source"] not in seen]
    random.Random(0).shuffle(unseen)
    subwords = Tokenizer(models.BPE())
    subwords.pre_tokenizer, subwords.decoder = pre_tokenizers.ByteLevel(), decoders.ByteLevel()
    learning = {
        "special_tokens": [*SPECIAL.values()],
        "initial_alphabet": pre_tokenizers.ByteLevel.alphabet(),
    }
    subwords.train_from_iterator(
        (text for row in train for text in row.values()),
        trainers.BpeTrainer(vocab_size=6000, show_progress=False, **learning),
    )
    return Experiment(
        {"train": train, "validation": unseen[:300], "test": unseen[300:3300]},
        ("F1", "Entities not in the source", "Wrong, of 1 word", "Of 2 words", "Of 3 or more"),
        count_triples,
        partial(save_untrained, subwords, "bart", {}),
        {"train": "--max-steps 2500 --learning-rate 1e-3 --max-target-length 64"},
        "--method fragments --whole-words",
        ["--batch-size", "64"],
        seeds=3,
    )


def relations_t5(pairs: Path) -> Experiment:
    small = relations(pairs)
    rows = small.rows | {"test": small.rows["test"][:1000]}
    stages = {"train": "--max-steps 900 --batch-size 8 --learning-rate 7e-4 --max-target-length 64 --bf16"}
    return replace(small, rows=rows, base=save_t5, stages=stages, seeds=1)


# Titles: the paper's Table 5

ROUGE_WEIGHTS = {"rouge1": 0.2, "rouge2": 0.4, "rougeL": 0.4}
# The library's own tokenizer keeps only Latin letters and digits.
ROUGE = RougeScorer(list(ROUGE_WEIGHTS), tokenizer=SimpleNamespace(tokenize=list))


def read_titles(path: Path) -> list[Row]:
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    return [{"source": "".join(text.split()), "target": "".join(title.split())} for _, text, title in rows]


def count_rouge(row: Row) -> list[float]:
    scores = {name: each.fmeasure for name, each in ROUGE.score(row["target"], row["output"]).items()}
    total = sum(weight * scores[name] for name, weight in ROUGE_WEIGHTS.items())
    return [part for value in (*scores.values(), total) for part in (value, 1)]


def span_to_rebuild(text: str, rng: random.Random) -> Row:
    """A stretch of unlabelled text. Its target is six pieces of it in a row, each left out now and then."""
    size = rng.randint(24, 112)
    start = rng.randrange(max(len(text) - size, 1))
    source = text[start : start + size]
    cuts = list(accumulate((rng.randint(2, 8) for _ in source), initial=0))
    pieces = [source[start:end] for start, end in pairwise(cuts) if start < len(source)]
    first = rng.randrange(max(len(pieces) - 5, 1))
    kept = [piece for piece in pieces[first : first + 6] if rng.random() > 0.25]
    return {"source": source, "target": "".join(kept) or pieces[first]}


def titles(pairs: Path) -> Experiment:
    others = read_titles(pairs / "csl-zh-test.tsv")
    train = read_titles(pairs / "csl-zh.tsv") + others[500:]
    rng = random.Random(0)
    rebuild = [span_to_rebuild(rng.choice(train)["source"], rng) for _ in range(72_000)]
    known = sorted({character for row in train for character in row["source"] + row["target"]})
    numbers = {token: number for number, token in enumerate([*SPECIAL.values(), *known])}
    characters = Tokenizer(models.WordLevel(numbers, SPECIAL["unk_token"]))
    characters.pre_tokenizer, characters.decoder = (
        pre_tokenizers.Split(Regex("."), "isolated"),
        decoders.Fuse(),
    )
    length = round(sum(len(row["target"]) for row in train) / len(train))
    return Experiment(
        {"rebuild": rebuild, "train": train, "validation": others[300:500], "test": others[:300]},
        ("ROUGE-1", "ROUGE-2", "ROUGE-L", "Total"),
        count_rouge,
        # Its positions are sinusoids, so what it learns on short stretches holds for whole abstracts.
        partial(save_untrained, characters, "pegasus", {"dropout": 0.0, "scale_embedding": True}),
        {
            "rebuild": "--epochs 1 --learning-rate 2e-3",
            "train": "--epochs 4 --learning-rate 1e-3 --max-source-length 128 --max-target-length 48",
        },
        "--method fragments",
        seeds=3,
        floor=lambda row: row["source"][:length],
    )


def titles_alone(pairs: Path) -> Experiment:
    """The same with no stage before the titles, and so with more passes over them."""
    both = titles(pairs)
    rows = {name: each for name, each in both.rows.items() if name != "rebuild"}
    return replace(both, rows=rows, stages={"train": both.stages["train"] + " --epochs 10"})


# Long spans and quotes, from XQuAD


def count_answers(row: Row) -> list[float]:
    """T5 keeps no white space but single spaces."""
    output, quote, passage = (" ".join(row[name].split()) for name in ("output", "target", "passage"))
    return [output == quote, 1, output not in passage, 1]


def answers_t5(pairs: Path) -> Experiment:
    """From a German question and a passage, write the sentence that answers."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(T5)
    rows: dict[str, list[Row]] = {}
    for row in read_rows(pairs / "xquad-de.jsonl"):
        pair = {"source": f"{row['question']}\n{row['passage']}", "target": row["quote"]}
        if len(tokenizer(pair["source"]).input_ids) < 256 and len(tokenizer(pair["target"]).input_ids) < 128:
            rows.setdefault(row["split"], []).append(pair | {"passage": row["passage"]})
    return Experiment(
        {"train": rows["train"][:-48], "validation": rows["train"][-48:], "test": rows["test"]},
        ("Exact match", "Not in the passage"),
        count_answers,
        save_t5,
        {"train": "--max-steps 120 --batch-size 8 --learning-rate 5e-4 --bf16"},
        "--whole-words",
    )


def count_quotes(row: Row) -> list[float]:
    """It trusts nothing but the output's text."""
    parts = [part.strip() for part in row["output"].split('"')]
    quotes, first = parts[1:-1:2], "".join(parts[1:2])  # the first counts even if it is never closed
    holds = row["answer"] in first
    return [
        *(bool(quotes), 1),
        *(sum(bool(quote) and quote in row["passage"] for quote in quotes), len(quotes)),
        *(holds, 1),
        *(holds and first in row["passage"], 1),
        *(len(first.split()), 100),
    ]


def quotes(model: str, pairs: Path) -> Experiment:
    """How well a model that was not trained for it quotes a passage, with `--quotes` and without."""
    prompt = r'{passage}\n\nQuestion: {question}\nQuote the words of the passage that answer the question: "'
    flags = "--quotes --source-field passage --max-target-length 96 --batch-size 16 --prompt"
    return Experiment(
        {"test": [row for row in read_rows(pairs / "xquad-en.jsonl") if row["split"] == "test"]},
        (
            "First quote closed",
            "Closed quotes in the passage",
            "First quote holds the answer",
            "Holds it, and is in the passage",
            "Mean words in the first quote",
        ),
        count_quotes,
        model,
        decoding=[*flags.split(), prompt],
    )


EXPERIMENTS: dict[str, Callable[[Path], Experiment]] = {
    "relations": relations,
    "titles": titles,
    "titles-alone": titles_alone,
    "relations-t5": relations_t5,
    "answers-t5": answers_t5,
    "quotes-smollm": partial(quotes, "HuggingFaceTB/SmolLM2-135M-Instruct"),
    "quotes-flan-t5": partial(quotes, "google/flan-t5-base"),
}
