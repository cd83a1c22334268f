"""`mwe concordance`"""

import shutil
import sys
from typing import TYPE_CHECKING

import click

from mwe_align.base.errors import notices
from mwe_align.base.settings import Analysis, Mining
from mwe_align.cli.console import jobs_option, output_option, quiet_option, workers
from mwe_align.cli.corpus_options import corpus_options
from mwe_align.cli.mining_options import GroupedCommand, mining_options

if TYPE_CHECKING:
    from mwe_align.formats.corpora import Reading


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
    type=click.Choice(("position", "left", "right", "filler"), case_sensitive=False),
    default="position",
    help="Order of the lines.  [default: position in the corpus]",
)
@click.option(
    "--context",
    type=click.IntRange(0, 10_000),
    default=80,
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
    from mwe_align.api.loading import load_corpus
    from mwe_align.exploration.concordance import ConcordanceLine, in_columns, lines_of
    from mwe_align.exploration.lookup import as_typed, look_up, pattern_choices
    from mwe_align.formats.corpora import corpus_files
    from mwe_align.formats.grid import write_rows
    from mwe_align.formats.reading import format_suffix
    from mwe_align.formats.writing import STDOUT, check_output, open_output
    from mwe_align.mining.pool import gaps_of

    check_output(output, corpus_files(corpus))
    pool = workers(jobs)
    analysed = load_corpus(corpus, reading, analysis, pool)
    if exact:
        matches = as_typed(pattern_choices(expression, analysed), analysed, gaps_of(mining))
    else:
        matches = look_up(expression, analysed, mining, pool)
    lines = lines_of(matches, context, sort)
    on_screen = output == STDOUT and sys.stdout.isatty()
    output_format = output_format or (
        "table" if on_screen else "csv" if format_suffix(output) == "csv" else "tsv"
    )
    with open_output(output) as file:
        if output_format == "table":
            for before, match, after in in_columns(lines, shutil.get_terminal_size((120, 24)).columns):
                file.write(f"{before}{click.style(match, bold=True) if on_screen else match}{after}\n")
        else:
            write_rows([ConcordanceLine._fields, *lines], file, output_format)
    notices.info(f"{matches.pattern}: count {len(matches):,}, of which {matches.gapped:,} with a gap")
