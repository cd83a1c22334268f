"""`mwe explain`"""

from typing import Any

import click

from mwe_align.cli import mining_options, options
from mwe_align.formats.writing import format_by_suffix, open_output


@click.command("explain", cls=options.GroupedCommand, groups=mining_options.HELP_GROUPS)
@click.argument("expression")
@click.argument("corpus", nargs=-1, required=True)
@options.output
@mining_options.ranking
@mining_options.mining
@options.quiet
def command(expression: str, corpus: tuple[str, ...], output: str, **flags: Any) -> None:
    """Show an expression's counts, or why it is not listed.

    Put EXPRESSION in quotes, in any inflection, with ... or * for a slot.
    With the settings that you gave extract, the numbers are those of its row.
    A word may be open, as in '[ADJ] decision', to list what fills it.
    """
    from mwe_align.api.explore import explain_in

    extraction = mining_options.extraction_of(corpus, flags)
    format_by_suffix(output, {"txt": "text"}, "text")
    extraction.check(output)
    explanation = explain_in(extraction, expression)
    with open_output(output) as file:
        file.write(f"{explanation}\n")
