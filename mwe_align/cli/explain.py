"""`mwe explain`"""

from typing import TYPE_CHECKING

import click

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
    from mwe_align.formats.corpora.sources import Reading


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
    from mwe_align.api.corpus import CorpusFiles, Loader
    from mwe_align.api.explore import explain_in
    from mwe_align.api.extract import Extraction
    from mwe_align.formats.suffixes import format_by_suffix
    from mwe_align.formats.writing import open_output

    loader, compared = Loader(reading, analysis, workers(jobs)), CorpusFiles(reference) if reference else None
    extraction = Extraction(loader, CorpusFiles(corpus), mining, ranking, known, compared)
    format_by_suffix(output, {"txt": "text"}, "text")
    extraction.check(output)
    explanation = explain_in(extraction, expression)
    with open_output(output) as file:
        file.write(f"{explanation}\n")
