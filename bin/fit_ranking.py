#!/usr/bin/env python3
"""Fit the ranking model to corpora and their gold lists, or rank one corpus by a model that is fair to it.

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
from mwe_align.base.rows import Table
from mwe_align.base.settings import Analysis, Mining
from mwe_align.base.tags import CONTENT_TAGS, Tag
from mwe_align.extraction.candidates import Candidates, Features
from mwe_align.extraction.driver.mining import mine
from mwe_align.extraction.driver.scoring import Phrases
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.mining.kinds import VERBAL, Kind
from mwe_align.extraction.mining.prune import PruneReason
from mwe_align.extraction.ranking.features import is_general, without_general
from mwe_align.extraction.ranking.model import Forest
from mwe_align.extraction.ranking.score import general_score, is_written_as_one
from mwe_align.formats.corpora.sources import Reading
from mwe_align.formats.lists.lexicons import read_lexicon
from mwe_align.formats.writing import open_output
from mwe_align.languages.profile import profile_of
from mwe_align.marking.evaluation.keys import Key, key_of
from mwe_align.text.corpus import Corpus

FOLDS = 5
DEPTH, TREES, ROUGH_TREES, LEARNING_RATE = 5, 600, 150, 0.06
UNLISTED_SHARE = 0.25  # of the candidates that no list has, so many are seen; half as many of no kind
WITHOUT_GENERAL_SHARE = 0.15  # so many examples lack general word frequencies, as some languages do
SLICES = ((8, 3), (64, 8), (512, 32))  # for small corpora: (parts of a corpus, step between those used)
SLICE_WEIGHT = 0.15  # they repeat the commonest entries

# The lists are incomplete, and more so for some kinds. These weights are all that makes up for it.
PRIOR_ODDS = 0.85  # a list's entries together weigh so much against the other candidates, however thin it is
SLICE_PRIOR = 0.7  # times that, as more of a small corpus's candidates recur by chance
PARTICLE_WEIGHT = 0.3  # of an entry: dictionaries have nearly every phrasal verb
PREPOSITIONAL_WEIGHT = 1.8  # and few phrases like `in erster Linie`, unless a list of formulas adds them
COPULA_WEIGHT = 0.25  # a bilingual dictionary has `müde sein`, which is no expression to a reader
COMMON_RATE = 2e-4  # lists have nearly every common formula, so at this rate one weighs half
# A row that is like the few entries of these sorts counts as part of one: (times its odds, at most).
VERB_PHRASES = 17.0, 0.31  # verbs with a noun, but for fixed pairs; half as much in a small corpus
FORMULAS = 13.0, 0.3
TOPICS = 5.0, 0.2  # the noun phrases of a small corpus, however rare their words are elsewhere
NAME_SHARE = 0.08  # and there any name counts as this much of one, besides
LEAST_SHARE = 0.003  # less is not worth a second copy of the row
FITTED_ODDS = 0.2  # trees fit best with entries this heavy; the rest of PRIOR_ODDS is added afterwards


@dataclass(frozen=True)
class Gold:
    """The keys of a language's lists."""

    listed: Collection[Key]
    formulas: Collection[Key] = ()


@dataclass(frozen=True)
class Examples:
    """The phrases of one run, and what the lists say of each."""

    lemmas: Lemmas
    table: Candidates
    expressions: list[str]
    features: Features
    listed: np.ndarray
    is_formula: np.ndarray
    weight: np.ndarray  # 0 where the lists cannot tell
    fold: np.ndarray  # the same for an expression in every run
    is_slice: bool = False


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


def examples_of(corpus: Corpus, gold: Gold, settings: Mining) -> Examples:
    mined = mine(corpus, settings, Workers())
    phrases = Phrases(mined)
    table, expressions = phrases.table, mined.expressions(phrases.rows)
    keys = [label_key(expression, corpus.lang) for expression in expressions]
    is_formula, listed = (
        np.array([key in own for key in keys], bool) for own in (gold.formulas, gold.listed)
    )
    listed = (listed | is_formula) & (table.reason != PruneReason.ONE_WORD)
    # `in the part` has the key of `in part`, so an entry is taken to mean only its commonest row.
    commonest = {keys[row]: row for row in np.argsort(table.count, kind="stable").tolist()}
    is_example = ~listed | np.isin(np.arange(len(keys)), list(commonest.values()))
    has_copula = (table.kind == Kind.OTHER) & (table.at_end(table.tags) == Tag.AUX)
    cases = {
        PARTICLE_WEIGHT: table.kind == Kind.VERB_PARTICLE,
        PREPOSITIONAL_WEIGHT: (table.kind == Kind.PREPOSITIONAL) & (not gold.formulas),
        COPULA_WEIGHT: has_copula,
    }
    weight = np.select([listed & each for each in cases.values()], list(cases), 1.0)
    weight *= is_example & ~is_written_as_one(table.kind, mined.lemmas)
    fold = np.array([zlib.crc32(" ".join(key).encode()) % FOLDS for key in keys])
    features = phrases.features() if keys else {}
    return Examples(mined.lemmas, table, expressions, features, listed, is_formula, weight, fold)


def part_of(corpus: Corpus, first: int, last: int) -> Corpus:
    """Sentences `first:last`, with every token where it was."""
    return replace(corpus, sentence_bounds=corpus.sentence_bounds[first : last + 1])


def training_runs(corpus: Corpus, gold: Gold) -> Iterator[Examples]:
    yield examples_of(corpus, gold, Mining())
    sentences = len(corpus.sentence_bounds) - 1
    for parts, step in SLICES:
        for part in range(step // 2, parts, step):
            sliced = part_of(corpus, sentences * part // parts, sentences * (part + 1) // parts)
            if len((run := examples_of(sliced, gold, Mining())).listed):
                yield replace(run, is_slice=True)


def without_tags(corpus: Corpus) -> Corpus:
    """As a language without a tagger has it: each lemma is a stop word or not."""
    is_content = np.isin(corpus.tag, CONTENT_TAGS)
    usually_content = 2 * np.bincount(corpus.lemma, is_content) > np.bincount(corpus.lemma)
    tag = np.where(usually_content[corpus.lemma], Tag.WORD, Tag.STOP).astype(np.uint8)
    return replace(
        corpus, tag=np.where(np.isin(corpus.tag, (Tag.PUNCT, Tag.HYPHEN, Tag.NUM, Tag.SYM)), corpus.tag, tag)
    )


def _sample(run: Examples, held_out: int, random: np.random.Generator) -> Table:
    """Some of a run's examples, each with the weight of those that it stands for."""
    table, size = run.table, len(run.listed)
    share = UNLISTED_SHARE / np.where(table.kind == Kind.OTHER, 2, 1) / (2 if run.is_slice else 1)
    share = np.where(run.listed, 1, share)
    is_pair = (table.length == 2) & (2 * (table.gapped + table.reordered) < table.count)
    used = (run.weight > 0) & (run.fold != held_out) & (random.random(size) < share)
    lacks, bare = random.random(size) < WITHOUT_GENERAL_SHARE, without_general(run.features)
    rate = np.isin(table.kind, (Kind.FUNCTION, Kind.OTHER)) * table.count / run.lemmas.size
    return Table(
        rows=np.column_stack([np.where(lacks, bare[name], own) for name, own in run.features.items()]),
        listed=run.listed,
        weight=run.weight * np.where(run.listed, 1, UNLISTED_SHARE / share) * SLICE_WEIGHT**run.is_slice,
        rarity=1 / (1 + rate / COMMON_RATE),
        kind=table.kind,
        is_verb_phrase=np.isin(table.kind, VERBAL) & table.holds(Tag.NOUN) & ~is_pair,
        is_formula=run.is_formula,
        has_formulas=np.full(size, run.is_formula.any()),
        is_slice=np.full(size, run.is_slice),
        lang=np.full(size, zlib.crc32(run.lemmas.lang.encode())),
    )[used]


def _boosted(rows: np.ndarray, listed: np.ndarray, weight: np.ndarray, trees: int) -> Any:
    return HistGradientBoostingClassifier(
        max_iter=trees,
        learning_rate=LEARNING_RATE,
        max_depth=DEPTH,
        min_samples_leaf=40,
        l2_regularization=20,
        max_features=0.15,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    ).fit(rows, listed, weight)


def _unlisted_share(
    seen: Table, among: np.ndarray, listed: np.ndarray, times: float, most: float, columns: Any = slice(None)
) -> np.ndarray:
    """For each example, how much of a listed one it counts as, by a rough model of those `among`."""
    share, rows = np.zeros(len(seen)), seen.rows[among][:, columns]
    if listed[among].any() and not listed[among].all():
        rough = _boosted(rows, listed[among], seen.weight[among], ROUGH_TREES)
        odds = times * UNLISTED_SHARE * np.exp(rough.decision_function(rows))
        share[among] = odds / (1 + odds / most)
    return share * ~seen.listed


def _weights(seen: Table, names: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each example's weight as an expression, and as noise. It may have both."""
    is_topic, own = (
        seen.is_slice & np.isin(seen.kind, (Kind.NOUN, Kind.NAME)),
        [not is_general(name) for name in names],
    )
    share = _unlisted_share(seen, seen.has_formulas & ~seen.is_slice, seen.is_formula, *FORMULAS)
    share += _unlisted_share(seen, seen.is_verb_phrase, seen.listed, *VERB_PHRASES) / (1 + seen.is_slice)
    share += _unlisted_share(seen, is_topic, seen.listed, *TOPICS, own)
    share += NAME_SHARE * (seen.is_slice & (seen.kind == Kind.NAME))
    share[share < LEAST_SHARE] = 0
    expression = seen.weight * seen.rarity * np.where(seen.listed, 1, share / UNLISTED_SHARE)
    noise, group = (
        seen.weight * ~seen.listed,
        np.unique(2 * seen.lang + seen.is_slice, return_inverse=True)[1],
    )
    odds = np.bincount(group, expression) / np.bincount(group, noise)
    return expression, noise * odds[group] / (FITTED_ODDS * SLICE_PRIOR**seen.is_slice)


def fit(runs: Sequence[Examples], held_out: int = -1) -> dict[str, Any]:
    """The data of a Forest that has seen no expression of the fold `held_out`."""
    names, random = list(runs[0].features), np.random.default_rng(0)
    seen = Table.join([_sample(run, held_out, random) for run in runs])
    if seen.listed.all() or not seen.listed.any():
        raise click.ClickException("the dictionary must list some of the corpus's candidates, but not all")
    weight = np.concatenate(_weights(seen, names))
    used = np.flatnonzero(weight)
    rows = seen.rows[used % len(seen)]
    booster = _boosted(rows, used < len(seen), weight[used], TREES)
    shift = np.log(PRIOR_ODDS / FITTED_ODDS)
    data = {
        "features": names,
        "bias": round(booster._baseline_prediction.item() + shift, 4),
        "trees": [_full_tree(predictor.nodes) for (predictor,) in booster._predictors],
    }
    # scikit-learn has no public way to its trees, so check that they were read rightly.
    copied = Forest.from_data(data).log_odds(dict(zip(names, rows.T, strict=True)))
    if np.median(np.abs(copied - shift - booster.decision_function(rows))) > 0.02:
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


def scores_unseen(run: Examples, forests: Sequence[Forest]) -> tuple[np.ndarray, np.ndarray]:
    """Each phrase's log odds by the forest for its fold, which never saw it, and its score."""
    log_odds = np.choose(run.fold, [forest.log_odds(run.features) for forest in forests])
    return log_odds, general_score(log_odds, run.features["evidence"], run.table, run.lemmas)


def ranked(run: Examples, score: np.ndarray) -> list[str]:
    """The expressions, best first, and each text once."""
    return list(dict.fromkeys(run.expressions[row] for row in np.argsort(-score, kind="stable").tolist()))


def rank_unseen(run: Examples, forests: Sequence[Forest]) -> list[str]:
    return ranked(run, scores_unseen(run, forests)[1])


def load(
    lang: str, corpus: str, dictionary: str, formulas: str | None = None, model: str | None = None
) -> tuple[Corpus, Gold]:
    text = Loader(Reading(), Analysis(lang, model), Workers()).load(CorpusFiles([corpus]))
    return text, Gold(*(read_gold(paths, text.lang) for paths in (dictionary, formulas) if paths))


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
@click.option("--untagged", is_flag=True, help="Fit the model for text without tags.")
@click.option(
    "--phrases", metavar="LIST", help="A short list of the first corpus's formulas, which weigh more."
)
def main(corpus, dictionary, output, lang, model, others, task, untagged, phrases) -> None:
    if task == "unseen" and not others:
        raise click.UsageError("--unseen needs --also")

    def runs_of(*source: str | None) -> list[Examples]:
        text, gold = load(*source)
        return list(training_runs(without_tags(text) if untagged else text, gold))

    own = runs_of(lang, corpus, dictionary, phrases, model)
    more = [run for other in others for run in runs_of(*other)]
    if task:
        forests = fold_forests(own + more) if task == "folds" else [Forest.from_data(fit(more))] * FOLDS
        lines = rank_unseen(own[0], forests)
    else:
        lines = [json.dumps(fit(own + more), separators=(",", ":"))]
    with open_output(output) as file:
        file.writelines(f"{line}\n" for line in lines)


if __name__ == "__main__":
    main()
