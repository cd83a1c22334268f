"""`mwe explain`"""

import shutil
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from mwe_align.base.errors import notices
from mwe_align.base.settings import Analysis, Mining, Ranking
from mwe_align.cli.console import jobs_option, output_option, quiet_option, workers
from mwe_align.cli.corpus_options import corpus_options
from mwe_align.cli.mining_options import (
    GroupedCommand,
    known_option,
    mining_options,
    ranking_options,
    reference_option,
)

if TYPE_CHECKING:
    from mwe_align.formats.corpora import Reading


@click.command("explain", cls=GroupedCommand)
@click.argument("expression")
@click.argument("corpus", nargs=-1, required=True)
@output_option
@ranking_options
@known_option
@reference_option
@mining_options
@corpus_options
@jobs_option
@quiet_option
def command(
    expression: str,
    corpus: tuple[str, ...],
    output: str,
    known: str | None,
    reference: tuple[str, ...],
    ranking: Ranking,
    mining: Mining,
    reading: "Reading",
    analysis: Analysis,
    jobs: int | None,
) -> None:
    """Show an expression's counts, or why it is not listed.

    Put EXPRESSION in quotes, in any inflection, with ... or * for a slot.
    With the settings that you gave extract, the numbers are those of its row.
    """
    from mwe_align.api.signature import signature
    from mwe_align.cli.ranked_run import RankedRun
    from mwe_align.exploration.explanation import Explanation
    from mwe_align.exploration.lookup import pattern_choices
    from mwe_align.formats.writing import open_output

    run = RankedRun(corpus, known, reference, ranking, mining, reading, analysis, workers(jobs))
    run.check(output)
    query = pattern_choices(expression, run.corpus)
    mined = run.mine()
    notices.info(signature(mined, ranking))
    explanation = Explanation(query, run.corpus, mined)
    ranked = run.rank(mined, replace(ranking, top=None)) if explanation.survives else None
    with open_output(output) as file:
        width = shutil.get_terminal_size((120, 24)).columns
        file.writelines(f"{line}\n" for line in explanation.lines(ranking, ranked, width))
