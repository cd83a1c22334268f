#!/usr/bin/env python3
"""Makes a larger corpus from a real one, for the benchmark.

    python bin/bench/splice_corpus.py CORPUS TIMES > larger.txt

Each line is the first half of one sentence and the second half of another from nearby, so few repeat. Each
pass respells a share of the rare words, so that the vocabulary grows by Heaps' law, as real text's does.
"""

import random
import string
import sys
from collections import Counter

from xopen import xopen

HEAPS_EXPONENT = 0.55
NEARBY = 200  # lines, so that topics stay together


def spliced(lines, times):
    rng, sentences = random.Random(0), [line.split() for line in lines]
    counts = Counter(word for words in sentences for word in words if word.isalpha())
    rare = [word for word, count in counts.items() if count <= 3 and len(word) > 3]
    for done in range(times):
        growth = len(counts) * ((done + 1) ** HEAPS_EXPONENT - max(done, 1) ** HEAPS_EXPONENT)
        respelled = {
            word: word[:2] + "".join(rng.choices(string.ascii_lowercase, k=2)) + word[3:]
            for word in rng.sample(rare, min(len(rare), int(growth)))
        }
        for number, head in enumerate(sentences):
            tail = sentences[(number + rng.randint(1, NEARBY)) % len(sentences)]
            words = head[: (len(head) + 1) // 2] + tail[(len(tail) + 1) // 2 :]
            yield " ".join([respelled.get(word, word) for word in words]) + "\n"


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with xopen(sys.argv[1], "rt", encoding="utf-8") as file:
        sys.stdout.writelines(spliced(file, int(sys.argv[2])))
