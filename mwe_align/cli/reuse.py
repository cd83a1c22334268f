"""`mwe reuse`"""

from typing import Any

import click

from mwe_align.base.errors import notices
from mwe_align.base.settings import FEWEST_WORDS, MIN_WORDS, REUSE_FORMATS
from mwe_align.cli import console, options
from mwe_align.cli.help import Command
from mwe_align.formats.writing import check_output, screen_width


@click.command(
    "reuse",
    cls=Command,
    common="lang output against min-words text-field",
    examples=[
        "mwe reuse articles/",
        "mwe reuse articles/ -o shared.html",
        "mwe reuse test.jsonl --against train/ --text-field text",
    ],
)
@click.argument("corpus", nargs=-1, required=True)
@click.option(
    "--against", multiple=True, metavar="CORPUS", help="Compare with this corpus only. May be repeated."
)
@options.number("--min-words", "The fewest words in a passage.", MIN_WORDS, FEWEST_WORDS)
@options.output_in(REUSE_FORMATS)
@options.corpus
@options.scheduler
@options.quiet
def command(
    corpus: tuple[str, ...], against: tuple[str, ...], output: str, output_format: str | None, **flags: Any
) -> None:
    """Find the passages that documents share.

    A document is a file or a table's row. Copies are found through edits, reordered sentences, OCR errors and
    changed inflection.
    """
    from mwe_align.api.corpus import CorpusFiles
    from mwe_align.api.reuse import find_reuse, save_passages
    from mwe_align.formats.results.screens import passage_table
    from mwe_align.formats.results.writers import result_format

    on_screen = console.is_screen(output) and not output_format
    output_format = result_format(output_format, output, REUSE_FORMATS)
    check_output(output)
    sides = CorpusFiles(corpus), CorpusFiles(against) if against else None
    findings = find_reuse(console.loader_of(flags), *sides, flags["min_words"], flags["scheduler"])
    if not on_screen:
        save_passages(findings.passages(), output, output_format, corpus + against, findings.summary())
    elif findings:
        console.write_lines(passage_table(findings.passages(), screen_width()), output)
    notices.info(findings.summary())
