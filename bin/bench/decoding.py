#!/usr/bin/env python3
"""Times decoding with and without a mask, for the same number of tokens.

    python bin/bench/decoding.py MODEL_FOLDER SOURCES
    python bin/bench/decoding.py --quotes MODEL SOURCES

SOURCES has one text a line. The first form times the tag head's mask, with a folder that `mwe train` wrote.
The second times the mask for quotes with any model, which starts inside a quote. Making a mask is timed too.
"""

import argparse
import time
from pathlib import Path

import torch
from transformers import AutoTokenizer

from mwe_align.hf import BioCopyLogitsProcessor, QuoteLogitsProcessor
from mwe_align.hf.loading import load_generator

TOKENS = 24
REPEATS = 3


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("model")
    parser.add_argument("sources", type=Path)
    parser.add_argument("--quotes", action="store_true")
    options = parser.parse_args()
    torch.set_num_threads(1)
    model, tokenizer = (
        load_generator(options.model, dtype="float32"),
        AutoTokenizer.from_pretrained(options.model),
    )
    tokenizer.padding_side = "right" if model.config.is_encoder_decoder else "left"
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    sources = options.sources.read_text("utf-8").splitlines()

    def encode(texts: list[str]) -> dict:
        if not options.quotes:
            return dict(tokenizer(texts, padding=True, truncation=True, return_tensors="pt"))
        batch = dict(tokenizer([f'{text}\nQuote: "' for text in texts], padding=True, return_tensors="pt"))
        if model.config.is_encoder_decoder:
            start = [model.config.decoder_start_token_id, *tokenizer('"', add_special_tokens=False).input_ids]
            batch["decoder_input_ids"] = torch.tensor([start] * len(texts))
        return batch

    def make_mask(texts: list[str], batch: dict) -> object:
        if options.quotes:
            return QuoteLogitsProcessor(tokenizer, [[text] for text in texts])
        return BioCopyLogitsProcessor(model, tokenizer, batch["input_ids"])

    def seconds(texts: list[str], beams: int, masked: bool) -> float:
        batch, start = encode(texts), time.perf_counter()
        masks = [make_mask(texts, batch)] if masked else []
        model.generate(
            **batch, logits_processor=masks, num_beams=beams, min_new_tokens=TOKENS, max_new_tokens=TOKENS
        )
        return time.perf_counter() - start

    start = time.perf_counter()
    make_mask(sources[:1], encode(sources[:1]))
    print(f"Reading the vocabulary, once in a process: {time.perf_counter() - start:.2f} s")
    print(f"{TOKENS} tokens a source on one thread, best of {REPEATS}")
    for size, beams in (1, 1), (8, 1), (1, 4), (4, 4):
        times = [[seconds(sources[:size], beams, masked) for masked in (False, True)] for _ in range(REPEATS)]
        plain, masked = map(min, zip(*times, strict=True))
        print(f"  batch {size:2}, beams {beams}: plain {plain:.3f} s, masked {masked / plain:.3f}x")


if __name__ == "__main__":
    main()
