#!/usr/bin/env python3
"""What a user of NLTK or gensim would write to list a corpus's collocations, for the benchmark.

python bin/bench/peer_extract.py nltk|gensim CORPUS
"""

import functools
import re
import sys

import simplemma
from xopen import xopen

MIN_COUNT = 5


def read_clauses(path):
    lemma = functools.cache(lambda word: simplemma.lemmatize(word, lang="en"))
    with xopen(path, "rt", encoding="utf-8") as file:
        for line in file:
            for clause in re.split(r'[.,;:!?()"]', line.lower()):
                if words := re.findall(r"\w+", clause):
                    yield list(map(lemma, words))


def nltk(clauses):
    from nltk.collocations import BigramCollocationFinder, TrigramCollocationFinder
    from nltk.metrics import BigramAssocMeasures, TrigramAssocMeasures

    kinds = (BigramCollocationFinder, BigramAssocMeasures), (TrigramCollocationFinder, TrigramAssocMeasures)
    for kind, measures in kinds:
        finder = kind.from_documents(clauses)
        finder.apply_freq_filter(MIN_COUNT)
        yield from (
            (" ".join(words), score) for words, score in finder.score_ngrams(measures.likelihood_ratio)
        )


def gensim(clauses):
    from gensim.models import phrases

    options = {"threshold": 0.3, "scoring": "npmi", "connector_words": phrases.ENGLISH_CONNECTOR_WORDS}
    pairs = phrases.Phrases(clauses, MIN_COUNT, **options).freeze()
    longer = phrases.Phrases(pairs[clauses], MIN_COUNT, **options).freeze()
    return (pairs.phrasegrams | longer.phrasegrams).items()


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ("nltk", "gensim"):
        sys.exit(__doc__)
    found = {"nltk": nltk, "gensim": gensim}[sys.argv[1]](list(read_clauses(sys.argv[2])))
    sys.stdout.writelines(f"{text}\t{score}\n" for text, score in sorted(found, key=lambda row: -row[1]))
