"""`mwe explain`"""

from typing import Any

import click

from mwe_align.cli import console, mining_options, options
from mwe_align.cli.help import Command
from mwe_align.formats.writing import format_by_suffix


@click.command(
    "explain",
    cls=Command,
    common="lang output min-count",
    examples=['mwe explain "took into account" corpus.txt', "mwe explain '[ADJ] decision' corpus.txt"],
    notes=[mining_options.MEASURE_NOTES],
    epilog=mining_options.PAPER,
)
@click.argument("expression")
@click.argument("corpus", nargs=-1, required=True)
@options.output
@mining_options.ranking
@mining_options.mining
@options.quiet
def command(expression: str, corpus: tuple[str, ...], output: str, **flags: Any) -> None:
    """Show an expression's counts, or why it is not listed.

    Put EXPRESSION in quotes, in any inflection, with ... or * for a gap.
    With the settings that you gave extract, the numbers are those of its row.
    A word may be open, as in '[ADJ] decision', to list what fills it.
    """
    from mwe_align.api.explore import explain_in

    extraction = mining_options.extraction_of(corpus, flags)
    format_by_suffix(output, {"txt": "text"}, "text")
    extraction.check(output)
    console.write_lines([str(explain_in(extraction, expression))], output)
