"""`mwe index`"""

from typing import Any

import click

from mwe_align.base.errors import notices
from mwe_align.cli import console, options
from mwe_align.cli.help import Command


@click.command(
    "index",
    cls=Command,
    common="lang output text-field",
    examples=["mwe index articles/ --lang fr -o articles.mwi", "mwe sketch décision articles.mwi"],
)
@click.argument("corpus", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="FILE", help="Write the index here.")
@options.corpus
@options.quiet
def command(corpus: tuple[str, ...], output: str, **flags: Any) -> None:
    """Store an analysed corpus, for a quick second look.

    Every command takes the file as its CORPUS. It holds the text and the documents' fields too, so it
    works without the original files.
    """
    from mwe_align.api.corpus import CorpusFiles, check_index_path

    check_index_path(output)
    analysed = console.loader_of({**flags, "keeps_fields": True}).analysed(CorpusFiles(corpus))
    analysed.save(output)
    notices.info(
        f"indexed {analysed.tokens:,} tokens in {analysed.sentences:,} sentences; "
        f"lang={analysed.lang} analyser=({analysed.analyser})"
    )
