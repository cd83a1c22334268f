"""`mwe extract`"""

import shutil
import sys
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from mwe_align.cli.console import jobs_option, output_option, quiet_option, workers
from mwe_align.cli.corpus_options import corpus_options
from mwe_align.cli.mining_options import GroupedCommand, mining_options, ranking_options
from mwe_align.errors import notices
from mwe_align.settings import Analysis, Mining, Ranking

if TYPE_CHECKING:
    from mwe_align.formats.corpora import Reading

FORMATS = ("tsv", "csv", "jsonl")
SCREEN_ROWS = 40


@click.command("extract", cls=GroupedCommand)
@click.argument("corpus", nargs=-1, required=True)
@output_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="[default: by -o's suffix, or tsv; a table on a terminal]",
)
@click.option("--reference", multiple=True, metavar="CORPUS", help="Add keyness against this corpus.")
@ranking_options
@mining_options
@corpus_options
@jobs_option
@quiet_option
def command(
    corpus: tuple[str, ...],
    output: str,
    output_format: str | None,
    reference: tuple[str, ...],
    ranking: Ranking,
    mining: Mining,
    reading: "Reading",
    analysis: Analysis,
    jobs: int | None,
) -> None:
    """Rank the multi-word expressions of a corpus.

    CORPUS is one or more files or folders, or - for stdin.
    """
    if ranking.rank_by == "keyness" and not reference:
        raise click.UsageError("--rank-by keyness needs --reference")
    from mwe_align.formats.corpora import corpus_files
    from mwe_align.formats.reading import format_suffix
    from mwe_align.formats.results import WRITERS, write_table
    from mwe_align.formats.writing import STDOUT, check_output, open_output
    from mwe_align.loading import load_corpus
    from mwe_align.mining.stages import mine
    from mwe_align.mining.store import LocalStore
    from mwe_align.pipeline import lexicon_of, rank, signature

    check_output(output, corpus_files((*corpus, *reference)))
    on_screen = output == STDOUT and not output_format and sys.stdout.isatty()
    pool = workers(jobs)
    compared = None
    if reference:
        compared = LocalStore(load_corpus(reference, reading, analysis, pool), replace(mining, min_count=1), pool)
    mined = mine(load_corpus(corpus, reading, analysis, pool), mining, pool)
    notices.info(signature(mined, ranking))
    shown = replace(ranking, top=ranking.top or SCREEN_ROWS) if on_screen else ranking
    lexicon = lexicon_of(mined, rank(mined, shown, pool, compared))
    with open_output(output) as file:
        if not on_screen:
            WRITERS.get(output_format or format_suffix(output), WRITERS["tsv"])(lexicon, file)
        elif len(lexicon):
            write_table(lexicon, file, ranking.rank_by, shutil.get_terminal_size().columns)
    if len(lexicon):
        more = (
            "; --top N shows more, and -o FILE saves all" if len(lexicon) == shown.top != ranking.top else ""
        )
        notices.info(
            f"{len(lexicon):,} of {len(mined.kept):,} expressions in {mined.lemmas.size:,} words{more}"
        )
