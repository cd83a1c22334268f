#!/usr/bin/env python3
"""The tables for each language in docs/explanation/quality.md.

    bin/bench/languages.py SHARED taggers [--model LANG PIPELINE ...]
    bin/bench/languages.py SHARED ranking
    bin/bench/languages.py SHARED speed

SHARED is the folder of real data that data/README.md describes.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import click
from measuring import MWE, medians

from mwe_align.extraction.ranking.model import Forest
from mwe_align.extraction.ranking.score import CUT
from mwe_align.languages.profile import known_profiles

sys.path.append(str(Path(__file__).parents[1]))
from fit_ranking import FOLDS, fit, fold_forests, load, ranked, scores_unseen, training_runs

CORPORA = {"en": "mixed-200k", "de": "de-mixed", "fr": "fr-mixed", "es": "es-mixed", "ru": "ru-mixed"}
OTHERS = list(CORPORA)[1:]
REPEATS = 3
EXAMPLES = Path(__file__).parents[2] / "data" / "tagger-examples"


def treebanks(shared: Path, lang: str) -> list[Path]:
    folder = shared / "data" / "treebanks" / {"nb": "no"}.get(lang, lang)
    return [
        *sorted(folder.iterdir()),
        *shared.glob(f"data/conllu/{lang}_gsdsimp*"),
        *EXAMPLES.glob(f"{lang}.*"),
    ]


def corpus_of(shared: Path, lang: str) -> Path:
    return shared / "data" / "corpus" / f"{CORPORA[lang]}.txt.gz"


def gold_of(shared: Path, lang: str) -> Path:
    return shared / "yardstick" / f"gold-{CORPORA[lang]}.tsv"


@click.group(help=__doc__)
@click.argument("shared", type=click.Path(exists=True, path_type=Path))
@click.pass_context
def main(context: click.Context, shared: Path) -> None:
    context.obj = shared


@main.command()
@click.option("--model", "models", nargs=2, multiple=True, metavar="LANG PIPELINE")
@click.option("--refit", is_flag=True, help="Write each tagger anew, and test none.")
@click.pass_obj
def taggers(shared: Path, models: list[tuple[str, str]], refit: bool) -> None:
    """Each tagger's accuracy on every tenth sentence of its treebanks, fitted on the rest."""
    for profile in known_profiles():
        is_fitted = profile.tagger and profile.dictionary != "textblob"
        if is_fitted or (not refit and (profile.tagger or profile.analyser)):
            model = [each for lang, path in models if lang == profile.lang for each in ("--model", path)]
            command = [sys.executable, Path(__file__).parents[1] / "fit_tagger.py", profile.lang]
            flags = [] if refit else ["--held-out", *model]
            subprocess.run([*command, *treebanks(shared, profile.lang), *flags], check=True)


@main.command()
@click.pass_obj
def ranking(shared: Path) -> None:
    """Each language's scores: cross-validated, and then by a model that was fitted on the other four."""
    formulas = {"en": shared / "yardstick" / "gold-phrases-mixed-200k.tsv"}
    sources = {
        lang: [corpus_of(shared, lang), gold_of(shared, lang), formulas.get(lang, "")] for lang in CORPORA
    }
    runs = {lang: list(training_runs(*load(lang, *map(str, own)))) for lang, own in sources.items()}

    def score(lang: str, forests: list[Forest], method: str) -> None:
        run = runs[lang][0]
        log_odds, final = scores_unseen(run, forests)
        rows = int((final >= CUT).sum())
        lists = {"trees": ranked(run, log_odds), "score": ranked(run, final)}
        lists[f"cut-at-{rows}"] = lists["score"][:rows]
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, f"{lang}-{method}-{name}") for name in lists]
            for path, lines in zip(paths, lists.values(), strict=True):
                path.write_text("\n".join(lines), "utf-8")
            scorer = [sys.executable, shared / "yardstick" / "score.py", "--lang", lang]
            for gold in filter(None, sources[lang][1:]):
                subprocess.run([*scorer, gold, *paths], check=True)
        share = run.listed[final >= CUT].sum() / run.listed.sum()
        print(f"{rows:,} of {len(final):,} rows are above the cut, with {share:.3f} of the gold", flush=True)

    by_fold = fold_forests([run for own in runs.values() for run in own])
    for lang in CORPORA:
        score(lang, by_fold, "cross-validated")
    for lang in CORPORA:
        others = [run for other in runs if other != lang for run in runs[other]]
        score(lang, [Forest.from_data(fit(others))] * FOLDS, "unseen")


@main.command()
@click.pass_obj
def speed(shared: Path) -> None:
    """The time of `mwe extract` beside that of NLTK."""
    for lang in OTHERS:
        corpus = corpus_of(shared, lang)
        commands = {
            "NLTK": [sys.executable, shared / "yardstick" / "peers.py", f"nltk-{lang}", corpus],
            "mwe": [*MWE, "extract", corpus, "--lang", lang, "--quiet"],
        }
        usages = medians(commands, REPEATS)
        for name, usage in usages.items():
            print(f"{lang} {name:5}", usage.beside(usages["NLTK"].seconds), flush=True)


if __name__ == "__main__":
    main()
