"""`mwe align`"""

import shutil

import click

from mwe_align.base.settings import Analysis, Gaps, Mining, Scoring
from mwe_align.cli.console import quiet_option
from mwe_align.cli.mining_options import GroupedCommand, gap_options, scoring_options


@click.command("align", cls=GroupedCommand)
@click.argument("sentences", metavar="SENTENCE SENTENCE...", nargs=-1)
@click.option(
    "--method",
    type=click.Choice(("local", "lcs", "star")),
    help="lcs: a longest common subsequence.  [default: local for two sentences, star for more]",
)
@click.option(
    "--lang", default=Analysis.lang, show_default=True, metavar="CODE", help="Language, such as fr or zh."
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
    method = method or ("local" if len(sentences) == 2 else "star")
    if len(sentences) < 2 or (method != "star" and len(sentences) > 2):
        raise click.UsageError("give two sentences, each in quotes, or more for a star alignment")
    from mwe_align.alignment.comparison import Comparison
    from mwe_align.analysis.analyser import analyse_passages
    from mwe_align.base.parallel import Workers
    from mwe_align.text.corpus import Passage

    passages = [Passage("arguments", sentence) for sentence in sentences]
    corpus = analyse_passages(passages, Analysis(lang, model), Workers(1))
    comparison = Comparison(corpus, Mining(gaps=gaps, scoring=scoring), shutil.get_terminal_size().columns)
    click.echo("\n".join(getattr(comparison, method)()))
