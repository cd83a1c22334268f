"""`mwe concordance`"""

import shutil
import sys
from dataclasses import fields
from operator import attrgetter
from typing import TYPE_CHECKING

import click

from mwe_align.base.errors import notices
from mwe_align.base.settings import CONCORDANCE_CONTEXT, CONCORDANCE_SORTS, MAX_CONTEXT, Analysis, Mining
from mwe_align.cli.console import jobs_option, output_option, quiet_option, workers
from mwe_align.cli.corpus_options import corpus_options
from mwe_align.cli.mining_options import GroupedCommand, mining_options

if TYPE_CHECKING:
    from mwe_align.formats.corpora.sources import Reading


class _Command(GroupedCommand):
    GROUPS = (
        ("Common options", "sort context exact output format min-count lang model quiet help"),
        *GroupedCommand.GROUPS[1:],
    )


@click.command("concordance", cls=_Command)
@click.argument("expression")
@click.argument("corpus", nargs=-1, required=True)
@output_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(("tsv", "csv", "table"), case_sensitive=False),
    help="[default: by -o's suffix, or tsv; a table on a terminal]",
)
@click.option(
    "--sort",
    type=click.Choice(CONCORDANCE_SORTS, case_sensitive=False),
    default="position",
    help="Order of the lines.  [default: position in the corpus]",
)
@click.option(
    "--context",
    type=click.IntRange(0, MAX_CONTEXT),
    default=CONCORDANCE_CONTEXT,
    show_default=True,
    metavar="N",
    help="Most characters of the sentence on each side.",
)
@click.option("--exact", is_flag=True, help="Just the words and slots that you type, not extract's pattern.")
@mining_options
@corpus_options
@jobs_option
@quiet_option
def command(
    expression: str,
    corpus: tuple[str, ...],
    output: str,
    output_format: str | None,
    sort: str,
    context: int,
    exact: bool,
    mining: Mining,
    reading: "Reading",
    analysis: Analysis,
    jobs: int | None,
) -> None:
    """Show each occurrence of an expression in context.

    Put EXPRESSION in quotes, in any inflection, with ... or * for a slot.
    With the settings that you gave extract, there is one line for each occurrence that it counted.
    """
    from mwe_align.api.corpus import CorpusFiles, Loader, check_files
    from mwe_align.api.explore import concordance_in
    from mwe_align.formats.results.concordances import ConcordanceLine, in_columns
    from mwe_align.formats.results.grid import write_rows
    from mwe_align.formats.suffixes import format_by_suffix
    from mwe_align.formats.writing import STDOUT, open_output

    check_files(output, corpus)
    on_screen = output == STDOUT and sys.stdout.isatty()
    output_format = output_format or format_by_suffix(
        output, {"tsv": "tsv", "csv": "csv"}, "table" if on_screen else "tsv"
    )
    loader = Loader(reading, analysis, workers(jobs))
    lines, matches = concordance_in(loader, CorpusFiles(corpus), expression, mining, sort, context, exact)
    with open_output(output) as file:
        if output_format == "table":
            for before, match, after in in_columns(lines, shutil.get_terminal_size((120, 24)).columns):
                file.write(f"{before}{click.style(match, bold=True) if on_screen else match}{after}\n")
        else:
            names = [field.name for field in fields(ConcordanceLine)]
            write_rows([names, *map(attrgetter(*names), lines)], file, output_format)
    reordered = f" and {matches.reordered.sum():,} reordered" * bool(matches.reordered.any())
    notices.info(
        f"{matches.pattern}: count {len(matches):,}, of which {matches.gapped:,} with a gap{reordered}"
    )
