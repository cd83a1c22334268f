"""`mwe index`"""

from typing import TYPE_CHECKING

import click

from mwe_align.base.errors import notices
from mwe_align.base.settings import Analysis
from mwe_align.cli.console import jobs_option, quiet_option, workers
from mwe_align.cli.corpus_options import corpus_options

if TYPE_CHECKING:
    from mwe_align.formats.corpora.sources import Reading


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
    from mwe_align.api.corpus import CorpusFiles, Loader, check_index_path

    check_index_path(output, CorpusFiles(corpus))
    analysed = Loader(reading, analysis, workers(jobs)).analysed(CorpusFiles(corpus))
    analysed.save(output)
    notices.info(
        f"indexed {analysed.tokens:,} tokens in {analysed.sentences:,} sentences; "
        f"lang={analysed.lang} analyser=({analysed.analyser})"
    )
