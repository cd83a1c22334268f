"""The options of matching, alignment, mining and ranking. `api/keywords.py` makes settings of them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from mwe_align.base import settings
from mwe_align.base.settings import KINDS, MAX_POINTS, Gaps, Mining, Ranking, Scoring
from mwe_align.cli import options
from mwe_align.cli.console import loader_of
from mwe_align.cli.options import number, together

if TYPE_CHECKING:
    from mwe_align.api.extract import Extraction

_MEASURES = {
    "score": "A fitted model's judgement of how like an expression the row is.",
    "frequency": "Its count.",
    "tmi": "Total mutual information: pmi, times the share of the corpus that the expression makes up.",
    "me": "Mutual expectation: how well the other words predict each one, times that share.",
    "rankratio": "Rank ratio: how much higher it ranks among each word's contexts than their counts predict.",
    "loglik": "Log-likelihood (G²): how sure it is that the words do not meet by chance.",
    "pmi": "Pointwise mutual information: how many times more often than by chance they meet, as log2.",
    "logdice": "The share of its words' uses that lie within it, on a scale that ends at 14.",
    "cvalue": "C-value: its count outside longer expressions, weighted by its length.",
    "tscore": "How far its count lies above chance, in standard errors.",
    "keyness": "With --reference: its rate here over its rate there.",
    "keyness_loglik": "With --reference: how sure it is that the two rates differ.",
    "log_ratio": "With --reference: log2 of the ratio of the two rates.",
}
MEASURE_NOTES = ("Measures, for --rank-by", list(_MEASURES.items()))
PAPER = (
    "The alignment, its repair of gaps, and the columns tmi, me and rankratio follow Duan, Lu, Wu, Hu and "
    'Tian (2006), "A Bio-inspired Approach for Multi-Word Expression Extraction".'
)


def _read_kinds(_: click.Context, __: click.Parameter, values: Sequence[str]) -> tuple[str, ...]:
    kinds = tuple(kind.strip().lower() for value in values for kind in value.split(","))
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise click.BadParameter(f"{unknown[0]!r} is not one of {', '.join(KINDS)}")
    return kinds


gaps = together(
    number("--max-gap", "Most words in a gap.", Gaps.max_gap, 0, settings.MAX_GAP),
    click.option("--grammar", metavar="FILE", help="The phrases that may fill a gap, as an NLTK grammar."),
    click.option(
        "--no-repair",
        "repair",
        flag_value=False,
        default=True,
        help="No grammar: a gap holds any two words.",
    ),
    click.option(
        "--fixed-order",
        is_flag=True,
        help="Only the pattern's own word order: no passives, no verb brackets.",
    ),
)

scoring = together(
    number("--content-match", "Points for a shared content word.", Scoring.content_match, 1, MAX_POINTS),
    number("--function-match", "Points for a shared function word.", Scoring.function_match, 1, MAX_POINTS),
    number("--mismatch", "Penalty for two different words.", Scoring.mismatch, 1, MAX_POINTS),
    number("--gap-open", "Penalty for a gap.", Scoring.gap_open, 0, MAX_POINTS),
    number("--gap-extend", "Penalty for each word of a gap.", Scoring.gap_extend, 1, MAX_POINTS),
    number("--repair-penalty", "Penalty for a gap of base phrases.", Scoring.repair_penalty, 0, MAX_POINTS),
)

ranking = together(
    number("--top", "The best N.  [default: all that are likely to be expressions]"),
    click.option("--keep-all", is_flag=True, help="Also the rows that are more likely noise."),
    click.option(
        "--rank-by",
        type=click.Choice(settings.MEASURES + settings.KEYNESS_MEASURES, case_sensitive=False),
        default=Ranking.rank_by,
        metavar="MEASURE",
        help=f"One of the measures below.  [default: {Ranking.rank_by}]",
    ),
    click.option(
        "--kind",
        multiple=True,
        callback=_read_kinds,
        metavar="KINDS",
        help=f"Only these kinds: {', '.join(KINDS)}.",
    ),
    click.option("--gappy", is_flag=True, help="Only expressions that other words often interrupt."),
    click.option("--terms", is_flag=True, help="Rank for terminologists: domain terms and names."),
    click.option("--by", metavar="FIELD", help="Count for each value of a field, such as genre or folder."),
    click.option("--range", is_flag=True, help="Add how many documents, such as files or rows, hold each."),
    number("--min-range", "Only what N documents hold."),
    click.option(
        "--known",
        metavar="FILE",
        help="Refit the ranking to this glossary or review, and mark the rows that are new.",
    ),
    click.option(
        "--reference",
        multiple=True,
        metavar="CORPUS",
        help="Add counts, rates and keyness against this corpus.",
    ),
)

min_length = number("--min-length", "Fewest words; 1 lets single words in.", Mining.min_length)

mining = together(
    gaps,
    scoring,
    number("--min-count", "Fewest occurrences.  [default: from 2 in a small corpus to 5 in a large one]"),
    min_length,
    number("--max-length", "Most words in an expression.", Mining.max_length, 1, settings.MAX_LENGTH),
    number("--min-score", "Lowest score of an alignment that counts.", Mining.min_score, 0),
    click.option(
        "--method",
        type=click.Choice(settings.MINING_METHODS),
        default=Mining.method,
        show_default=True,
        help="ngram counts only adjacent words, as a baseline.",
    ),
    click.option(
        "--frames", is_flag=True, help="List frames, such as `not only […] but also`, and nothing else."
    ),
    click.option("--bundles", is_flag=True, help="List all recurring runs of word forms, by frequency."),
    click.option("--exhaustive", is_flag=True, help="Align all pairs of sentences; for small corpora."),
    click.option(
        "--unpruned", is_flag=True, help="Only the filters of Duan et al.: keep variants and fragments."
    ),
    click.option("--never-first", metavar="FILE", help="Lemmas or tags that may not start one."),
    click.option("--never-last", metavar="FILE", help="Lemmas or tags that may not end one."),
    options.lexicon,
    options.corpus,
)


def mining_of(flags: Mapping[str, Any]) -> Mining:
    """The settings that the options `mining` ask for."""
    from mwe_align.api import keywords

    paths = {name: flags[name] for name in keywords.EDGE_LISTS if flags[name] is not None}
    lists = {name: keywords.read_edge_words(path, loader_of(flags).reading) for name, path in paths.items()}
    return keywords.mining_of({**flags, **lists})


def extraction_of(corpus: Sequence[str], flags: Mapping[str, Any]) -> "Extraction":
    """The run that the options `ranking` and `mining` ask for."""
    from mwe_align.api.corpus import CorpusFiles
    from mwe_align.api.extract import Extraction
    from mwe_align.api.keywords import ranking_of

    reference = CorpusFiles(flags["reference"]) if flags["reference"] else None
    chosen = mining_of(flags), ranking_of(flags), flags["known"], reference, flags.get("scheduler")
    return Extraction(loader_of(flags), CorpusFiles(corpus), *chosen)
