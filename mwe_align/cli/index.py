"""`mwe index`"""

from typing import TYPE_CHECKING

import click

from mwe_align.base.errors import notices
from mwe_align.base.settings import Analysis
from mwe_align.cli.console import jobs_option, quiet_option, workers
from mwe_align.cli.corpus_options import corpus_options

if TYPE_CHECKING:
    from mwe_align.formats.corpora import Reading


@click.command("index")
@click.argument("corpus", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="FILE", help="Write the index here.")
@corpus_options
@jobs_option
@quiet_option
def command(
    corpus: tuple[str, ...], output: str, reading: "Reading", analysis: Analysis, jobs: int | None
) -> None:
    """Store an analysed corpus, for a quick second look.

    Every command takes the file as its CORPUS. It holds the text too, so it works without the original files.
    """
    from mwe_align.api.loading import load_corpus
    from mwe_align.formats.corpora import corpus_files
    from mwe_align.formats.index import write_index
    from mwe_align.formats.writing import STDOUT, check_output, open_binary_output

    if output == STDOUT:
        raise click.UsageError("an index is a binary file; give -o a file name")
    check_output(output, corpus_files(corpus))
    analysed = load_corpus(corpus, reading, analysis, workers(jobs))
    with open_binary_output(output) as file:
        write_index(analysed, file)
    notices.info(
        f"indexed {len(analysed.form):,} tokens in {len(analysed.sentence_bounds) - 1:,} sentences; "
        f"lang={analysed.lang} analyser=({analysed.analyser})"
    )
