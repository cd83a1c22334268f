"""`mwe align`"""

import click

from mwe_align.base.settings import ALIGNMENT_METHODS, Analysis, Gaps, Mining, Scoring
from mwe_align.cli.console import quiet_option
from mwe_align.cli.mining_options import GroupedCommand, gap_options, scoring_options


@click.command("align", cls=GroupedCommand)
@click.argument("sentences", metavar="SENTENCE SENTENCE...", nargs=-1)
@click.option(
    "--method",
    type=click.Choice(ALIGNMENT_METHODS),
    help="lcs: a longest common subsequence.  [default: local for two sentences, star for more]",
)
@click.option(
    "--lang",
    default=Analysis.lang,
    show_default=True,
    metavar="CODE",
    help="Language, such as fr or zh, or its folder.",
)
@click.option("--model", metavar="NAME_OR_PATH", help="Analyse with this spaCy pipeline.")
@gap_options
@scoring_options
@quiet_option
def command(
    sentences: tuple[str, ...], method: str | None, lang: str, model: str | None, gaps: Gaps, scoring: Scoring
) -> None:
    """Draw the alignment of two or more sentences.

    Put each sentence in quotes. | marks a match, - a blank, and ~ a gap that repair has bridged.
    """
    from mwe_align.api.align import align_sentences
    from mwe_align.base.parallel import Workers
    from mwe_align.formats.writing import STDOUT, check_output

    check_output(STDOUT, ())
    mining = Mining(gaps=gaps, scoring=scoring)
    click.echo(align_sentences(sentences, method, Analysis(lang, model), mining, Workers(1)))
