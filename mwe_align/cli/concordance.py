"""`mwe concordance`"""

from typing import Any

import click

from mwe_align.base.entry import Entries
from mwe_align.base.errors import notices
from mwe_align.base.settings import CONCORDANCE_CONTEXT, CONCORDANCE_SORTS, MAX_CONTEXT
from mwe_align.cli import console, mining_options, options
from mwe_align.cli.help import Command
from mwe_align.formats.writing import check_output, format_by_suffix, open_output, screen_width


@click.command(
    "concordance",
    cls=Command,
    common="lang output sort context exact show where",
    examples=[
        'mwe concordance "take ... into account" corpus.txt --sort filler',
        "mwe concordance '[ADJ] decision' corpus.txt",
        'mwe concordance \'[lemma="make|take"] []{1,2} [word="decision.*"]\' corpus.txt',
    ],
)
@click.argument("expression")
@click.argument("corpus", nargs=-1, required=True)
@options.output_in(("tsv", "csv", "table"))
@click.option(
    "--sort",
    type=click.Choice(CONCORDANCE_SORTS, case_sensitive=False),
    default="position",
    help="Order of the lines.  [default: position in the corpus]",
)
@options.number(
    "--context", "Most characters of the sentence on each side.", CONCORDANCE_CONTEXT, 0, MAX_CONTEXT
)
@click.option("--exact", is_flag=True, help="Just the words and gaps that you type, not extract's pattern.")
@click.option("--show", multiple=True, metavar="FIELD", help="Add this field of each line's document.")
@mining_options.mining
@options.quiet
def command(
    expression: str, corpus: tuple[str, ...], output: str, output_format: str | None, **flags: Any
) -> None:
    """Show each occurrence of an expression in context.

    Put EXPRESSION in quotes, in any inflection, with ... or * for a gap.
    Any word may be open, in the query language CQL.
    With the settings that you gave extract, there is one line for each occurrence that it counted.
    """
    from mwe_align.api.corpus import CorpusFiles
    from mwe_align.api.explore import concordance_in
    from mwe_align.formats.results.concordances import ConcordanceLine, DescribedLine
    from mwe_align.formats.results.screens import concordance_table
    from mwe_align.formats.results.writers import WRITERS

    mining, loader = mining_options.mining_of(flags), console.loader_of(flags)
    on_screen = console.is_screen(output)
    check_output(output)
    default = "table" if on_screen else "tsv"
    output_format = output_format or format_by_suffix(output, {"tsv": "tsv", "csv": "csv"}, default)
    choices = flags["sort"], flags["context"], flags["exact"], flags["show"]
    lines, matches, titles = concordance_in(loader, CorpusFiles(corpus), expression, mining, *choices)
    if output_format == "table":
        highlight = console.highlight if on_screen else str
        console.write_lines(concordance_table(lines, screen_width(), highlight), output)
    else:
        header = Entries({**Entries.of([], ConcordanceLine).columns, **{title: [] for title in titles}})
        rows = Entries.of(lines, DescribedLine if titles else ConcordanceLine)
        with open_output(output) as file:
            WRITERS[output_format]([header, rows], file)
    files = {line.file for line in lines} if output_format == "table" else ()  # a table omits a lone file
    where = f"; the line numbers are those of {min(files)}" if len(files) == 1 else ""
    reordered = f" and {matches.reordered.sum():,} reordered" * bool(matches.reordered.any())
    notices.info(
        f"{matches.pattern}: count {len(matches):,}, of which {matches.gapped:,} with a gap{reordered}{where}"
    )
