"""`mwe evaluate`"""

import sys
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from mwe_align.base.settings import PRECISION_DEPTHS, Analysis, Gaps, Mining
from mwe_align.cli.console import jobs_option, output_option, quiet_option, workers
from mwe_align.cli.corpus_options import corpus_options, lexicon_options
from mwe_align.cli.mining_options import GroupedCommand, gap_options, min_length_option

if TYPE_CHECKING:
    from mwe_align.formats.corpora.sources import Reading


class _Command(GroupedCommand):
    GROUPS = (("Common options", "output top at corpus min-count lang quiet help"),)


def _read_depths(_: click.Context, __: click.Parameter, value: str) -> list[int]:
    depths = value.replace(",", " ").split()
    if not depths or not all(each.isdecimal() and len(each) < 13 and int(each) for each in depths):
        raise click.BadParameter("give numbers of rows, such as 50,500")
    return list(dict.fromkeys(map(int, depths)))


@click.command("evaluate", cls=_Command)
@click.argument("gold")
@click.argument("result")
@output_option
@click.option("--top", type=click.IntRange(1), metavar="N", help="Score only a list's first N rows.")
@click.option(
    "--at",
    "depths",
    default=",".join(map(str, PRECISION_DEPTHS)),
    show_default=True,
    callback=_read_depths,
    metavar="K,K...",
    help="Give the precision of a list's first K rows.",
)
@click.option("--corpus", multiple=True, metavar="CORPUS", help="Keep only the gold that occurs here.")
@click.option(
    "--min-count",
    type=click.IntRange(1),
    default=Mining.min_count,
    show_default=True,
    metavar="N",
    help="Fewest occurrences in --corpus.",
)
@min_length_option
@gap_options
@lexicon_options
@corpus_options
@jobs_option
@quiet_option
def command(
    gold: str,
    result: str,
    output: str,
    top: int | None,
    depths: list[int],
    corpus: tuple[str, ...],
    min_count: int,
    min_length: int,
    gaps: Gaps,
    reading: "Reading",
    analysis: Analysis,
    jobs: int | None,
) -> None:
    """Score a ranked list, or a .cupt file, against gold.

    For a list, best first, GOLD is a list, a .cupt file or the word wordnet.
    For a .cupt file, GOLD is a .cupt file of the same text, and the scores are PARSEME's.
    """
    from mwe_align.api.corpus import CorpusFiles, Loader, check_files
    from mwe_align.api.evaluate import Evaluation
    from mwe_align.formats.results.grid import aligned, tsv_line
    from mwe_align.formats.suffixes import format_by_suffix
    from mwe_align.formats.writing import STDOUT, open_output

    evaluation = Evaluation(
        Loader(reading, analysis, workers(jobs)),
        gaps,
        top,
        depths if _is_given("depths") else None,
        CorpusFiles(corpus) if corpus else None,
        min_count if _is_given("min_count") else None,
        min_length,
    )
    format_by_suffix(output, {"tsv": "tsv"}, "tsv")
    check_files(output, [gold, result, *corpus])
    figures = evaluation.figures(gold, result)
    rows = [["scope", *next(iter(figures.values()))]]
    for scope, row in figures.items():
        rows.append(
            [scope, *(f"{each:.4f}" if isinstance(each, float) else str(each) for each in row.values())]
        )
    on_screen = output == STDOUT and sys.stdout.isatty()
    with open_output(output) as file:
        file.writelines(f"{line}\n" for line in (aligned(rows, "<>") if on_screen else map(tsv_line, rows)))


def _is_given(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) != ParameterSource.DEFAULT
