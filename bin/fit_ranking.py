#!/usr/bin/env python3
"""Fit the ranking model to a corpus and a dictionary, or cross-validate it.

    bin/fit_ranking.py CORPUS DICTIONARY -o mwe_align/ranking/model.json
    bin/fit_ranking.py CORPUS DICTIONARY --cross-validate -o ranked.txt

The dictionary is any list that `mwe evaluate` reads. Needs the extra `dev`.
"""

import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import click
import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from mwe_align.api.corpus import CorpusFiles, Loader
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis, Mining
from mwe_align.base.tags import CONTENT_TAGS, Tag
from mwe_align.evaluation.gold import Gold, gold_of
from mwe_align.evaluation.keys import key_of
from mwe_align.formats.corpora import Reading
from mwe_align.formats.lexicons import read_lexicon
from mwe_align.formats.writing import open_output
from mwe_align.mining.stages import expressions_of, mine
from mwe_align.ranking.association import Association
from mwe_align.ranking.features import Features, features_of
from mwe_align.ranking.model import Forest
from mwe_align.ranking.score import general_score
from mwe_align.text.corpus import Corpus

FOLDS = 5
DEPTH = 5
# So that the model knows small corpora too: (parts of the corpus, step between those used, minimum count).
SLICES = ((8, 3, 4), (64, 8, 2))


@dataclass(frozen=True)
class Examples:
    """The candidates of one run, and whether the dictionary lists each."""

    expressions: list[str]
    features: Features
    kinds: np.ndarray
    listed: np.ndarray
    fold: np.ndarray  # the same for an expression in every run


def examples_of(corpus: Corpus, gold: Gold, settings: Mining) -> Examples:
    mined = mine(corpus, settings, Workers())
    expressions = expressions_of(mined, mined.kept)
    keys = [key_of(expression, corpus.lang) for expression in expressions]
    return Examples(
        expressions,
        features_of(mined, Association(mined)),
        mined.kinds[mined.kept],
        np.array([key in gold.entries for key in keys]),
        np.array([zlib.crc32(" ".join(key).encode()) % FOLDS for key in keys]),
    )


def part_of(corpus: Corpus, first: int, last: int) -> Corpus:
    """Sentences `first:last`, with every token where it was."""
    return replace(corpus, sentence_bounds=corpus.sentence_bounds[first : last + 1])


def training_runs(corpus: Corpus, gold: Gold) -> Iterator[Examples]:
    yield examples_of(corpus, gold, Mining())
    sentences = len(corpus.sentence_bounds) - 1
    for parts, step, min_count in SLICES:
        for part in range(step // 2, parts, step):
            sliced = part_of(corpus, sentences * part // parts, sentences * (part + 1) // parts)
            if len((run := examples_of(sliced, gold, Mining(min_count=min_count))).listed):
                yield run


def without_tags(corpus: Corpus) -> Corpus:
    """As a language without a tagger has it: each lemma is a stop word or not."""
    is_content = np.isin(corpus.tag, CONTENT_TAGS)
    usually_content = 2 * np.bincount(corpus.lemma, is_content) > np.bincount(corpus.lemma)
    tag = np.where(usually_content[corpus.lemma], Tag.WORD, Tag.STOP).astype(np.uint8)
    return replace(
        corpus, tag=np.where(np.isin(corpus.tag, (Tag.PUNCT, Tag.HYPHEN, Tag.NUM, Tag.SYM)), corpus.tag, tag)
    )


def fit(runs: Sequence[Examples], held_out: int = -1, trees: int = 250) -> dict[str, Any]:
    """The data of a Forest that has seen no expression of the fold `held_out`."""
    names = list(runs[0].features)
    rows = np.vstack(
        [np.column_stack([run.features[name] for name in names])[run.fold != held_out] for run in runs]
    )
    listed = np.concatenate([run.listed[run.fold != held_out] for run in runs])
    if listed.all() or not listed.any():
        raise click.ClickException("the dictionary must list some of the corpus's candidates, but not all")
    booster = HistGradientBoostingClassifier(
        max_iter=trees,
        learning_rate=0.07,
        max_depth=DEPTH,
        min_samples_leaf=60,
        l2_regularization=20,
        max_features=0.3,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    ).fit(rows, listed)
    data = {
        "features": names,
        "bias": round(booster._baseline_prediction.item(), 4),
        "trees": [_full_tree(predictor.nodes) for (predictor,) in booster._predictors],
    }
    # scikit-learn has no public way to its trees, so check that they were read rightly.
    copied = Forest.from_data(data).log_odds(dict(zip(names, rows.T, strict=True)), Workers())
    if np.median(np.abs(copied - booster.decision_function(rows))) > 0.02:
        raise click.ClickException("this scikit-learn lays out its trees in another way; use version 1.9")
    return data


def _full_tree(nodes: np.ndarray) -> list[list[float]]:
    """Level by level, with an early leaf repeated down to the last level."""
    level, features, thresholds = [nodes[0]], [], []
    for _ in range(DEPTH):
        features += [0 if node["is_leaf"] else int(node["feature_idx"]) for node in level]
        # Rounded upwards, because a threshold often equals a value that many candidates have.
        thresholds += [
            0 if node["is_leaf"] else round(float(node["num_threshold"]) + 1e-5, 5) for node in level
        ]
        level = [
            node if node["is_leaf"] else nodes[node[side]] for node in level for side in ("left", "right")
        ]
    return [features, thresholds, [round(float(node["value"]), 4) for node in level]]


def fold_forests(runs: Sequence[Examples]) -> list[Forest]:
    return [Forest.from_data(fit(runs, fold)) for fold in range(FOLDS)]


def rank_unseen(run: Examples, forests: Sequence[Forest]) -> list[str]:
    """Best first, each expression scored by the forest that never saw it."""
    log_odds = np.choose(run.fold, [forest.log_odds(run.features, Workers()) for forest in forests])
    score = general_score(log_odds, run.features, run.kinds, tagged="is noun" in run.features)
    return [run.expressions[row] for row in np.argsort(-score, kind="stable")]


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True))
@click.argument("dictionary", type=click.Path(exists=True))
@click.option("-o", "--output", required=True, metavar="FILE")
@click.option("--lang", default="en", show_default=True)
@click.option("--model", help="A spaCy pipeline, for a language with no built-in tagger.")
@click.option("--cross-validate", is_flag=True, help="Write the corpus's ranked list instead of a model.")
def main(
    corpus: str, dictionary: str, output: str, lang: str, model: str | None, cross_validate: bool
) -> None:
    text = Loader(Reading(), Analysis(lang, model), Workers()).load(CorpusFiles([corpus]))
    gold = gold_of(read_lexicon(dictionary), text.lang)
    runs = list(training_runs(text, gold))
    with open_output(output) as file:
        if cross_validate:
            file.writelines(f"{expression}\n" for expression in rank_unseen(runs[0], fold_forests(runs)))
        else:
            untagged = fit(list(training_runs(without_tags(text), gold)), trees=150)
            file.write(json.dumps({"tagged": fit(runs), "untagged": untagged}, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
