"""`mwe align`"""

from typing import Any

import click

from mwe_align.base.settings import ALIGNMENT_METHODS, Analysis
from mwe_align.cli import console, mining_options, options
from mwe_align.cli.help import Command
from mwe_align.formats.writing import STDOUT, check_output


@click.command(
    "align",
    cls=Command,
    common="lang method",
    examples=['mwe align "They took it into account." "Take the costs into account."'],
    epilog=mining_options.PAPER,
)
@click.argument("sentences", metavar="SENTENCE SENTENCE...", nargs=-1)
@click.option(
    "--method",
    type=click.Choice(ALIGNMENT_METHODS),
    help="lcs: a longest common subsequence.  [default: local for two sentences, star for more]",
)
@options.language(
    "--lang", "Language, such as fr or zh, or its folder.", default=Analysis.lang, show_default=True
)
@options.model
@mining_options.gaps
@mining_options.scoring
@options.quiet
def command(sentences: tuple[str, ...], **flags: Any) -> None:
    """Draw the alignment of two or more sentences.

    Put each sentence in quotes. | marks a match, - a blank, and ~ a gap that holds a whole phrase.
    """
    from mwe_align.api.align import align

    check_output(STDOUT)
    console.write_lines([str(align(sentences, **flags))], STDOUT)
