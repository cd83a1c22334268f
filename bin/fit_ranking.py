#!/usr/bin/env python3
"""Fit the ranking model to corpora and their dictionaries, or rank one corpus by a model that is fair to it.

    bin/fit_ranking.py CORPUS DICTIONARY [--also LANG CORPUS DICTIONARY ...] -o MODEL.json
    bin/fit_ranking.py CORPUS DICTIONARY [--also ...] --cross-validate -o ranked.txt
    bin/fit_ranking.py CORPUS DICTIONARY --lang LANG --also ... --unseen -o ranked.txt

A dictionary is any list that `mwe evaluate` reads, or several with commas between. Needs the extra `dev`.
"""

import json
import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import click
import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from mwe_align.api.corpus import CorpusFiles, Loader
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis, Mining
from mwe_align.base.tags import CONTENT_TAGS, Tag
from mwe_align.extraction.candidates import Features
from mwe_align.extraction.driver.mining import mine
from mwe_align.extraction.driver.ranking import Phrases
from mwe_align.extraction.ranking.model import Forest
from mwe_align.extraction.ranking.score import general_score, is_written_as_one, mixed
from mwe_align.formats.corpora.sources import Reading
from mwe_align.formats.lists.lexicons import read_lexicon
from mwe_align.formats.writing import open_output
from mwe_align.languages.profile import profile_of
from mwe_align.marking.evaluation.keys import Key, key_of
from mwe_align.text.corpus import Corpus

FOLDS = 5
DEPTH = 5
# The trees, and the share that they see of the candidates that the dictionary lacks.
SIZES = {"small": (150, 0.4), "medium": (300, 0.4), "large": (600, 0.7)}
# So that the model knows small corpora too: (parts of the corpus, step between those used, minimum count).
SLICES = ((8, 3, 4), (64, 8, 2))


@dataclass(frozen=True)
class Examples:
    """The candidates of one run, and whether the dictionary lists each."""

    lang: str
    size: int
    expressions: list[str]
    features: Features
    kinds: np.ndarray
    listed: np.ndarray
    keys: list[Key]
    fold: np.ndarray  # the same for an expression in every run


def label_key(expression: str, lang: str) -> Key:
    """What an expression must share with an entry. Where lists differ in word order, any will do."""
    profile = profile_of(lang)
    if profile.omits_slots:
        return key_of(expression, lang)
    optional = profile.articles - profile.contractions.keys() | profile.reflexives
    words = re.findall(r"\w+'?", profile.lower(expression).replace("œ", "oe"))
    kept = (profile.elisions.get(word, word) for word in words if word not in optional)
    return tuple(sorted(key_of(" ".join(kept), lang)))


def read_gold(paths: str, lang: str) -> set[Key]:
    rows = [row for path in paths.split(",") for row in read_lexicon(path).entries]
    return {label_key(row.expression, lang) for row in rows} | {tuple(row.expression.split()) for row in rows}


def examples_of(corpus: Corpus, gold: Collection[Key], settings: Mining) -> Examples:
    mined = mine(corpus, settings, Workers())
    expressions = mined.expressions(mined.kept)
    keys = [label_key(expression, corpus.lang) for expression in expressions]
    return Examples(
        corpus.lang,
        mined.lemmas.size,
        expressions,
        Phrases(mined).features(),
        mined.table.kind[mined.kept],
        np.array([key in gold for key in keys]),
        keys,
        np.array([zlib.crc32(" ".join(key).encode()) % FOLDS for key in keys]),
    )


def part_of(corpus: Corpus, first: int, last: int) -> Corpus:
    """Sentences `first:last`, with every token where it was."""
    return replace(corpus, sentence_bounds=corpus.sentence_bounds[first : last + 1])


def training_runs(corpus: Corpus, gold: Collection[Key]) -> Iterator[Examples]:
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


def fit(runs: Sequence[Examples], held_out: int = -1, size: str = "medium") -> dict[str, Any]:
    """The data of a Forest that has seen no expression of the fold `held_out`."""
    names = list(runs[0].features)
    (trees, unlisted_share), random = SIZES[size], np.random.default_rng(0)
    used = [
        (run.fold != held_out)
        & (run.listed | (random.random(len(run.fold)) < unlisted_share))
        & ~is_written_as_one(run.kinds, profile_of(run.lang))
        for run in runs
    ]
    pairs = list(zip(runs, used, strict=True))
    rows = np.vstack([np.column_stack([run.features[name][own] for name in names]) for run, own in pairs])
    listed = np.concatenate([run.listed[own] for run, own in pairs])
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
        "bias": round(booster._baseline_prediction.item() + np.log(unlisted_share), 4),
        "trees": [_full_tree(predictor.nodes) for (predictor,) in booster._predictors],
    }
    # scikit-learn has no public way to its trees, so check that they were read rightly.
    copied = Forest.from_data(data).log_odds(dict(zip(names, rows.T, strict=True)))
    if np.median(np.abs(copied - np.log(unlisted_share) - booster.decision_function(rows))) > 0.02:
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


def fold_forests(runs: Sequence[Examples], size: str = "medium") -> list[Forest]:
    return [Forest.from_data(fit(runs, fold, size)) for fold in range(FOLDS)]


def labelled_by(runs: Sequence[Examples], gold: Collection[Key]) -> list[Examples]:
    return [replace(run, listed=np.array([key in gold for key in run.keys])) for run in runs]


def rank_unseen(run: Examples, forests: Sequence[Forest], phrase_forests: Sequence[Forest] = ()) -> list[str]:
    """Best first, each expression scored by the forests for its fold, which never saw it."""

    def log_odds(by_fold: Sequence[Forest]) -> np.ndarray:
        return np.choose(run.fold, [forest.log_odds(run.features) for forest in by_fold])

    phrase_odds = log_odds(phrase_forests) if phrase_forests else None
    score = general_score(
        log_odds(forests), phrase_odds, run.features, run.kinds, profile_of(run.lang), run.size
    )
    score = mixed(score, run.kinds)
    return [run.expressions[row] for row in np.argsort(-score, kind="stable")]


def load(lang: str, corpus: str, dictionary: str, model: str | None = None) -> tuple[Corpus, set[Key]]:
    text = Loader(Reading(), Analysis(lang, model), Workers()).load(CorpusFiles([corpus]))
    return text, read_gold(dictionary, text.lang)


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True))
@click.argument("dictionary")
@click.option("-o", "--output", required=True, metavar="FILE")
@click.option("--lang", default="en", show_default=True)
@click.option("--model", help="A spaCy pipeline, for a language with no built-in tagger.")
@click.option("--also", "others", nargs=3, multiple=True, metavar="LANG CORPUS DICTIONARY")
@click.option("--cross-validate", "task", flag_value="folds", help="Write the first corpus's ranked list.")
@click.option(
    "--unseen", "task", flag_value="unseen", help="The same, by a model of the other corpora alone."
)
@click.option("--untagged", is_flag=True, help="Fit the model for text without tags, on the first corpus.")
@click.option("--size", type=click.Choice(SIZES), default="medium", show_default=True)
@click.option(
    "--phrases", metavar="LIST", help="With --cross-validate: a list of formulas, for a second model."
)
def main(corpus, dictionary, output, lang, model, others, task, untagged, size, phrases) -> None:
    if task == "unseen" and not others:
        raise click.UsageError("--unseen needs --also")
    text, gold = load(lang, corpus, dictionary, model)
    own = list(training_runs(without_tags(text) if untagged else text, gold))
    more = [] if untagged else [run for other in others for run in training_runs(*load(*other))]
    if task:
        forests = (
            fold_forests(own + more, size)
            if task == "folds"
            else [Forest.from_data(fit(more, size=size))] * FOLDS
        )
        phrase_forests = (
            fold_forests(labelled_by(own, read_gold(phrases, text.lang)), "small") if phrases else []
        )
        lines = rank_unseen(own[0], forests, phrase_forests)
    else:
        lines = [json.dumps(fit(own + more, size=size), separators=(",", ":"))]
    with open_output(output) as file:
        file.writelines(f"{line}\n" for line in lines)


if __name__ == "__main__":
    main()
