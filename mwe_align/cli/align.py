"""`mwe align`"""

from typing import Any

import click

from mwe_align.base.settings import ALIGNMENT_METHODS
from mwe_align.cli import mining_options, options
from mwe_align.formats.writing import STDOUT, check_output, open_output


@click.command("align", cls=options.GroupedCommand, groups=mining_options.HELP_GROUPS)
@click.argument("sentences", metavar="SENTENCE SENTENCE...", nargs=-1)
@click.option(
    "--method",
    type=click.Choice(ALIGNMENT_METHODS),
    help="lcs: a longest common subsequence.  [default: local for two sentences, star for more]",
)
@options.language("Language, such as fr or zh, or its folder.")
@options.model
@mining_options.gaps
@mining_options.scoring
@options.quiet
def command(sentences: tuple[str, ...], **flags: Any) -> None:
    """Draw the alignment of two or more sentences.

    Put each sentence in quotes. | marks a match, - a blank, and ~ a gap that repair has bridged.
    """
    from mwe_align.api.align import align

    check_output(STDOUT)
    with open_output(STDOUT) as file:
        file.write(f"{align(sentences, **flags)}\n")
