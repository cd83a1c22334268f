"""`mwe extract`"""

import shutil
import sys
from typing import TYPE_CHECKING

import click

from mwe_align.base.errors import notices
from mwe_align.base.settings import ENTRY_FORMATS, REPORT_ROWS, RESULT_FORMATS, Analysis, Mining, Ranking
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
    from mwe_align.formats.corpora.sources import Reading

_DEFAULT_ROWS = {"table": 40, "html": REPORT_ROWS}


@click.command("extract", cls=GroupedCommand)
@click.argument("corpus", nargs=-1, required=True)
@output_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(ENTRY_FORMATS, case_sensitive=False),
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
    from mwe_align.api.corpus import CorpusFiles, Loader
    from mwe_align.api.extract import Extraction
    from mwe_align.api.saving import save_result
    from mwe_align.formats.results.writers import result_format, write_table
    from mwe_align.formats.writing import STDOUT, open_output

    on_screen = output == STDOUT and sys.stdout.isatty()
    output_format = "table" if on_screen and not output_format else result_format(output_format, output)
    if scheduler is not None and output_format == "html":
        raise click.UsageError("a report needs the corpus on this machine; leave out --scheduler")
    loader, compared = Loader(reading, analysis, workers(jobs)), CorpusFiles(reference) if reference else None
    extraction = Extraction(loader, CorpusFiles(corpus), mining, ranking, known, compared, scheduler)
    extraction.check(output)
    default_top = _DEFAULT_ROWS.get(output_format)
    with extraction.run(default_top, for_report=output_format == "html") as listing:
        mined = listing.mined
        if output_format in RESULT_FORMATS:
            save_result(listing.batches(), output, output_format, loader.stated_language(mined.lemmas.lang))
        else:
            with open_output(output) as file:
                if output_format == "html":
                    extraction.write_report(listing, file)
                elif len(listing):
                    write_table(listing.entries(), file, ranking.rank_by, shutil.get_terminal_size().columns)
    if len(listing):
        is_cut = len(listing) == default_top and not ranking.top
        more = "; --top N shows more, and -o FILE.tsv saves all" * is_cut
        notices.info(
            f"{len(listing):,} of {len(mined.kept):,} expressions in {mined.lemmas.size:,} words{more}"
        )
