"""`mwe extract`"""

import shutil
import sys
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from mwe_align.base.errors import notices
from mwe_align.base.settings import Analysis, Mining, Ranking
from mwe_align.cli.console import jobs_option, output_option, quiet_option, workers
from mwe_align.cli.corpus_options import corpus_options
from mwe_align.cli.mining_options import (
    GroupedCommand,
    known_option,
    mining_options,
    ranking_options,
    reference_option,
)
from mwe_align.cli.scheduler_option import scheduler_option

if TYPE_CHECKING:
    from mwe_align.formats.corpora import Reading

FORMATS = ("tsv", "csv", "jsonl", "html")
DEFAULT_ROWS = {"table": 40, "html": 10_000}


@click.command("extract", cls=GroupedCommand)
@click.argument("corpus", nargs=-1, required=True)
@output_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="[default: by -o's suffix, or tsv; a table on a terminal]",
)
@ranking_options
@known_option
@reference_option
@mining_options
@corpus_options
@jobs_option
@scheduler_option
@quiet_option
def command(
    corpus: tuple[str, ...],
    output: str,
    output_format: str | None,
    known: str | None,
    reference: tuple[str, ...],
    ranking: Ranking,
    mining: Mining,
    reading: "Reading",
    analysis: Analysis,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Rank the multi-word expressions of a corpus.

    CORPUS is one or more files or folders, or - for stdin.
    """
    from mwe_align.api.signature import signature
    from mwe_align.cli.ranked_run import RankedRun
    from mwe_align.formats.reading import format_suffix
    from mwe_align.formats.results import ENTRY_WRITERS, write_table
    from mwe_align.formats.writing import STDOUT, open_output
    from mwe_align.ranking.entries import ranked_entries

    if output == STDOUT and not output_format and sys.stdout.isatty():
        output_format = "table"
    elif not output_format:
        suffix = format_suffix(output)
        output_format = suffix if suffix in FORMATS else {"htm": "html", "ndjson": "jsonl"}.get(suffix, "tsv")
    if scheduler is not None and output_format == "html":
        raise click.UsageError("a report needs the corpus on this machine; leave out --scheduler")
    shown = replace(ranking, top=ranking.top or DEFAULT_ROWS.get(output_format))

    run = RankedRun(corpus, known, reference, ranking, mining, reading, analysis, workers(jobs), scheduler)
    run.check(output)
    with run:
        mined = run.mine()
        notices.info(settings := signature(mined, ranking))
        ranked, entries = ranked_entries(mined, shown, lambda: run.rank(mined, shown))
    with open_output(output) as file:
        if output_format == "html":
            from mwe_align.report.page import write_report

            write_report(run.corpus, mined, ranked.rows, entries, settings, run.workers, file)
        elif output_format != "table":
            ENTRY_WRITERS[output_format](entries, file)
        elif len(entries):
            write_table(entries, file, ranking.rank_by, shutil.get_terminal_size().columns)
    if len(entries):
        more = "; --top N shows more, and -o FILE.tsv saves all" * (len(entries) == shown.top != ranking.top)
        notices.info(
            f"{len(entries):,} of {len(mined.kept):,} expressions in {mined.lemmas.size:,} words{more}"
        )
