#!/usr/bin/env python3
"""Times decoding with and without BioCopy's mask, for the same number of tokens.

    python bin/bench_decoding.py MODEL_FOLDER SOURCES

MODEL_FOLDER is one that `mwe train` wrote, and SOURCES has one text a line.
"""

import argparse
import time
from pathlib import Path

import torch
from transformers import AutoTokenizer, BatchEncoding

from mwe_align.hf import BioCopyLogitsProcessor, load_biocopy

TOKENS = 16
REPEATS = 3


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("model")
    parser.add_argument("sources", type=Path)
    options = parser.parse_args()
    torch.set_num_threads(1)
    model, tokenizer = load_biocopy(options.model), AutoTokenizer.from_pretrained(options.model)
    sources = options.sources.read_text("utf-8").splitlines()

    def seconds(batch: BatchEncoding, beams: int, masked: bool) -> float:
        start = time.perf_counter()
        masks = [BioCopyLogitsProcessor(model, tokenizer, batch.input_ids)] if masked else []
        model.generate(
            **batch, logits_processor=masks, num_beams=beams, min_new_tokens=TOKENS, max_new_tokens=TOKENS
        )
        return time.perf_counter() - start

    first = tokenizer(sources[:1], truncation=True, return_tensors="pt")
    start = time.perf_counter()
    BioCopyLogitsProcessor(model, tokenizer, first.input_ids)
    print(f"Reading the vocabulary, once in a process: {time.perf_counter() - start:.2f} s")
    print(f"{TOKENS} tokens a source on one thread, best of {REPEATS}")
    for size, beams in (1, 1), (16, 1), (1, 4), (8, 4):
        batch = tokenizer(sources[:size], padding=True, truncation=True, return_tensors="pt")
        times = [[seconds(batch, beams, masked) for masked in (False, True)] for _ in range(REPEATS)]
        plain, masked = map(min, zip(*times, strict=True))
        print(f"  batch {size:2}, beams {beams}: plain {plain:.3f} s, masked {masked / plain:.3f}x")


if __name__ == "__main__":
    main()
